"""Plain terminal text for issues, runs and the gate."""

import re
import shutil

from referee.findings import Replacement
from referee.panel.issue import Issue, Status
from referee.panel.result import Result
from referee.panel.tasks import Usage
from referee.reports.model import Gate, Start
from referee.reports.text import counted, one_line

_WIDEST = 100
_MOST_OBSTACLES = 12
_CJK = r"\u3000-\u9fff\uff00-\uff60"
_WIDE = re.compile(f"[{_CJK}]")
_UNBREAKABLE = re.compile(f" ?(?:[{_CJK}]|[^ {_CJK}]+)[，。；：、）？！]*")


def wrapped(text: str, indent: str = "", first: str | None = None) -> str:
    """Chinese and Japanese take two columns a character, and break without a space."""
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    lines, empty = [indent if first is None else first], True
    for piece in _UNBREAKABLE.findall(one_line(text)):
        if not empty and _columns(lines[-1] + piece) > width:
            lines.append(indent + piece.lstrip())
        else:
            lines[-1] += piece
        empty = False
    return "\n".join(lines)


def _columns(text: str) -> int:
    return len(text) + len(_WIDE.findall(text))


def issue_line(issue: Issue) -> str:
    state = issue.bucket if issue.status == Status.OPEN else issue.status
    tags = ", ".join([state, *["unverified"] * issue.unverified])
    place = issue.location or issue.section
    return f"{issue.id}  {issue.severity:7}  {one_line(f'{place}')}  [{tags}]\n" + wrapped(
        issue.headline, " " * 6
    )


def issue_details(issue: Issue) -> str:
    rows = [("Summary", issue.summary)] if issue.title else []
    rows.append(("Quote", f"“{issue.evidence_quote}”" + ("" if issue.span else " (since edited)")))
    rows += [("Also", f"{site.location}: “{site.quote}”") for site in issue.sites]
    rows += [
        ("Closes when", issue.close_criterion),
        (f"Decided by {issue.decided_by or 'default'}", issue.reason),
        ("Same cause as", issue.cause or ""),
        ("Falls with it", ", ".join(issue.falls_with)),
        ("Raised by", ", ".join(issue.raised_by)),
    ]
    rows += [
        (
            f"Skeptic, {verdict.angle}",
            f"{'refuted' if verdict.refuted else 'stands'}. {verdict.reason}",
        )
        for verdict in issue.verdicts
    ]
    rows += [(f"Remark by {remark.by}", remark.text) for remark in issue.remarks]
    if issue.status == Status.CLOSED and issue.closure:
        rows += [("Now reads", f"“{snippet}”") for snippet in issue.closure.snippets]
    if issue.resolution:
        rows.append(("Resolved", issue.resolution.text))
    lines = [wrapped(f"{label}: {text}", " " * 6) for label, text in rows if text]
    return "\n".join([issue_line(issue), *lines, *map(edit_text, issue.edits)])


def offer_text(issue: Issue) -> str:
    """An issue with its edits, for the author to accept or skip."""
    summary = [wrapped(issue.summary, " " * 6)] if issue.title else []
    return "\n".join([issue_line(issue), *summary, *map(edit_text, issue.edits)])


def edit_text(edit: Replacement) -> str:
    return f"      - {one_line(edit.old)}\n      + {one_line(edit.new)}"


def start_text(start: Start) -> str:
    settings, estimate = start.settings, start.estimate
    rounds = (
        "1 round" if start.changed_passages else f"up to {counted(settings.max_rounds, 'round')}"
    )
    scope = f"{settings.preset}, {settings.results_mode}, {rounds}"
    action = (
        "Estimate"
        if start.run is None
        else f"{'Resuming run' if start.resumed else 'Run'} {start.run}"
    )
    lines = [
        f"{action} ({scope}): about {counted(estimate.calls, 'model call')} "
        f"and {round(estimate.tokens, -3) or estimate.tokens:,} tokens."
    ]
    if start.changed_passages:
        lines.append(
            f"Only {counted(start.changed_passages, 'changed passage')}, with what depends on "
            "them, will be read; --full reads everything."
        )
    if settings.budget and settings.budget < estimate.tokens:
        lines.append(f"The budget of {settings.budget:,} tokens may end the review early.")
    if start.paper_changed:
        lines.append("The paper has changed since this run began; --restart reviews the new text.")
    return "\n".join(lines)


def usage_text(usage: Usage) -> str:
    about = "about " * usage.estimated
    cost = f", ${usage.cost:.2f}" if usage.cost else ""
    return (
        f"{counted(usage.calls, 'model call')}, {about}{usage.input_tokens:,} tokens in and "
        f"{usage.output_tokens:,} out{cost}"
    )


def result_text(result: Result) -> str:
    lines = [*map(issue_line, result.issues), ""] if result.done and result.issues else []
    dropped = len(result.dropped_no_quote + result.dropped_no_criterion + result.dropped_malformed)
    stop = f", stopped on {result.stop_reason}" if result.stop_reason else ""
    lines.append(
        f"{counted(len(result.issues), 'issue')}, {len(result.refuted)} refuted, "
        f"{dropped} unusable. "
        f"{counted(result.rounds_run, 'round')}{stop}; {usage_text(result.usage)}."
    )
    return "\n".join(
        [*lines, *(wrapped(f"Incomplete: {gap}.") for gap in result.incomplete_because)]
    )


def gate_text(gate: Gate) -> str:
    lines = [gate.verdict.value]
    lines += (wrapped(obstacle.text, "  ") for obstacle in gate.obstacles[:_MOST_OBSTACLES])
    if more := gate.obstacles[_MOST_OBSTACLES:]:
        lines.append(f"  and {len(more)} more; --json lists them all")
    scope = "Linters only; the panel was not consulted. " * gate.mechanical_only
    return "\n".join([*lines, f"{scope}Build: {one_line(gate.build)}. As of {gate.linters.at}."])
