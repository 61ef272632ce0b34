"""From a paper's standing to its plan."""

from collections import Counter
from collections.abc import Iterator

from msgspec import structs

from referee.findings import Severity
from referee.manuscript.files import Format
from referee.reports.model import Gate, Readiness, Report
from referee.reports.plan.cards import groups_of
from referee.reports.plan.coverage import (
    gaps_of,
    not_checked_of,
    outlook_of,
    standing_runs,
    warnings_of,
)
from referee.reports.plan.model import Card, Kind, Plan, Remarks, Step
from referee.reports.plan.phrases import Phrases

_CONFIRMED_SHOWN = 5
_IDS_NAMED = 8
_STEPS_SHOWN = 3


def plan_of(report: Report, paper: str, *, language: str = "", whole: bool = False) -> Plan:
    """`paper` is what names the paper on a command line. `whole` lifts the limit of one page."""
    say = Phrases(language or (report.runs[-1].result.settings.language if report.runs else ""))
    groups = groups_of(report, say, whole)
    cards = [card for group in groups for card in group.cards]
    results = [run.result for run in standing_runs(report)]
    confirmed = list(dict.fromkeys(note.text for result in results for note in result.confirmed))
    return Plan(
        say=say,
        title=report.manuscript.title or report.manuscript.main,
        code=report.gate.verdict,
        verdict=_verdict(report.gate, say),
        warnings=warnings_of(report, say),
        overview=[*_tally(report, cards, say), *_history(report, say), *outlook_of(report, say)],
        groups=groups,
        reports=[(say("title.report", by=n.by), n.text) for r in results for n in r.reports],
        confirmed=Remarks(
            say("title.confirmed"), confirmed, len(confirmed) if whole else _CONFIRMED_SHOWN
        ),
        not_checked=not_checked_of(report, say, whole),
        steps=[
            Step(name, f"referee {command} {paper} {options}".strip(), say(f"step.{name}"))
            for name, command, options in _steps(report, cards)
        ][:_STEPS_SHOWN],
        whole=whole,
    )


def _verdict(gate: Gate, say: Phrases) -> str:
    if gate.verdict == Readiness.AFTER_MECHANICAL_FIXES and gate.awaits_export:
        return say("verdict.after_export")
    return say(f"verdict.{gate.verdict.name.lower()}")


def _tally(report: Report, cards: list[Card], say: Phrases) -> Iterator[str]:
    problems = Counter(card.severity for card in cards if card.kind != Kind.LINT)
    counts = say.listed([say(f"count.{s}", n=problems[s]) for s in Severity if problems[s]])
    issues = len(report.open_issues)
    if issues > problems.total():
        yield say("overview.causes", issues=issues, n=problems.total(), counts=counts)
    elif issues:
        yield say("overview.issues", n=issues, counts=counts)
    elif report.runs and not gaps_of(report):
        yield say("overview.no_issues")


def _history(report: Report, say: Phrases) -> Iterator[str]:
    if report.history:
        parts = [
            say(f"history.{fate}", n=len(ids))
            + (say("join.aside", text=say.listed(ids, _IDS_NAMED)) if ids else "")
            for fate, ids in structs.asdict(report.history).items()
        ]
        yield say("history.since", parts=say("join.clauses").join(parts))


def _steps(report: Report, cards: list[Card]) -> Iterator[tuple[str, str, str]]:
    """What to run next, the most pressing first: a phrase, a command and its options."""
    paper_format = report.manuscript.format
    editable = paper_format not in (Format.WORD, Format.PDF)
    kinds = {card.kind for card in cards}
    if not report.runs:
        yield "review", "review", ""
    elif not report.runs[-1].result.done:
        yield "resume", "review", ""
    if editable and report.acceptable:
        yield "accept", "accept", ""
    if editable and any(finding.edits for finding in report.findings):
        yield "lint", "check", "--fix"
    if Kind.EDITED in kinds:
        yield "close", "review", ""
    elif report.runs and report.runs[-1].result.done and gaps_of(report):
        yield "review_again", "review", ""
    if report.gate.awaits_export:
        yield "export", "export", ""
    if report.open_issues:
        if not editable:
            suffix = "docx" if paper_format == Format.WORD else "pdf"
            yield "annotate", "report", f"--output review.{suffix}"
        yield "serve", "serve", ""
    if report.gate.ready and paper_format == Format.LATEX:
        yield "compile", "gate", "--compile"
