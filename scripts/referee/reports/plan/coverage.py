"""How far the review goes: where it falls short, what it left out, and what it may have missed."""

from collections.abc import Iterator

from referee.findings import Severity
from referee.manuscript.files import Format
from referee.manuscript.model import BlockKind
from referee.panel.settings import ResultsMode, Tier
from referee.reports.model import Readiness, Report, RunSummary
from referee.reports.plan.model import Remarks
from referee.reports.plan.phrases import Phrases

_MOST_NAMED = 6
_RULES_NAMED = 3
_NOTES_SHOWN = 1
# What the panel leaves out, and the assessment that then says for itself how far it got.
_TAKEN_UP_BY = {"pictures": "figures-tables", "references": "references"}


def standing_runs(report: Report) -> list[RunSummary]:
    """The last full run of the panel and of each assessment, and those on changes since."""
    standing: dict[tuple[str, ...], list[RunSummary]] = {}
    for run in report.runs:
        if run.result.done:
            earlier = standing.get(tuple(run.assessments), []) if run.changed_passages else []
            standing[tuple(run.assessments)] = [*earlier, run]
    return sorted((run for runs in standing.values() for run in runs), key=lambda run: run.number)


def panel_runs(report: Report) -> list[RunSummary]:
    return [run for run in standing_runs(report) if not run.assessments]


def warnings_of(report: Report, say: Phrases) -> list[str]:
    if not report.runs:
        return [say("warning.no_review")]
    return [say("warning.incomplete", gap=gap) for gap in gaps_of(report)]


def gaps_of(report: Report) -> list[str]:
    return [o.text for o in report.gate.obstacles if o.cause == Readiness.INCOMPLETE_REVIEW]


def outlook_of(report: Report, say: Phrases) -> list[str]:
    """Whether more is likely to be found, from how far independent reviewers overlapped."""
    runs = panel_runs(report)
    if not runs or not runs[0].result.complete:
        return []
    unfound = runs[0].result.likely_unfound
    if unfound is None:
        return []
    return [say("overview.more_likely", n=unfound) if unfound else say("overview.little_more")]


def not_checked_of(report: Report, say: Phrases, whole: bool) -> Remarks:
    """Our own account, and then the reviewers' notes: a few, and the rest counted."""
    limits = dict.fromkeys((*_limits_of_runs(report, say), *_limits_of_scope(report, say)))
    notes = [note for run in reversed(standing_runs(report)) for note in run.result.not_checked]
    notes.sort(key=lambda note: note.by not in _TAKEN_UP_BY.values())
    # What a close reader could not check from its one part, the other reviewers mostly could.
    others = {note.text: note for note in notes if not note.by.startswith("close-reader-")}
    folded = {note.text: note for note in notes if note.text not in others}
    ordered = (others | folded).values()
    lines = [*limits, *(say("limit.note", by=note.by, text=note.text) for note in ordered)]
    room = _NOTES_SHOWN + min(len(report.assessed), len(_TAKEN_UP_BY))
    shown = len(limits) + min(room, len(others))
    return Remarks(say("title.not_checked"), lines, len(lines) if whole else shown)


def _limits_of_runs(report: Report, say: Phrases) -> Iterator[str]:
    runs = standing_runs(report)
    if (panel := panel_runs(report)) and panel[-1].changed_passages:
        yield say("limit.only_changes", n=panel[-1].changed_passages)
    for run in runs:
        settings = run.result.settings
        if run.tier == Tier.IN_CONTEXT:
            yield say("limit.no_isolation")
        elif run.tier in (Tier.MCP, Tier.UNSTATED):
            yield say("limit.unknown_isolation")
        if not settings.verify:
            yield say("limit.no_skeptics")
        if settings.results_mode == ResultsMode.PROPOSAL:
            yield say("limit.proposal")
        yield from run.limits
    unusable = {
        dropped.summary
        for result in (run.result for run in runs)
        for dropped in result.dropped_no_quote
        + result.dropped_no_criterion
        + result.dropped_malformed
        if dropped.severity in (Severity.BLOCKER, Severity.MAJOR)
    }
    if unusable:
        yield say("limit.unusable", n=len(unusable))
    unverified = [issue.id for issue in report.open_issues if issue.unverified]
    if unverified and all(run.result.settings.verify for run in runs):
        yield say("limit.unverified", ids=say.listed(unverified, _MOST_NAMED))


def _limits_of_scope(report: Report, say: Phrases) -> Iterator[str]:
    manuscript = report.manuscript
    present = {
        "pictures": manuscript.graphics or manuscript.blocks_of(BlockKind.FIGURE),
        "references": manuscript.bibliography.entries
        or manuscript.blocks_of(BlockKind.BIBLIOGRAPHY),
    }
    for part, assessment in _TAKEN_UP_BY.items():
        if present[part] and standing_runs(report) and assessment not in report.assessed:
            yield say(f"limit.{part}")
    if manuscript.format == Format.LATEX and report.gate.pages is None:
        yield say("limit.build")
    by_reason: dict[str, list[str]] = {}
    for rule, reason in report.rules_not_run.items():
        by_reason.setdefault(reason, []).append(rule)
    for reason, rules in by_reason.items():
        yield say("limit.rules", rules=say.listed(rules, _RULES_NAMED), reason=reason)
