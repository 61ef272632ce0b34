"""The result of `check` for a terminal, as JSON, and as GitHub annotations."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from referee.findings import Finding, Severity
from referee.manuscript.files import Format
from referee.manuscript.model import Location
from referee.reports.text import counted, one_line, printable
from referee.rules.check import CheckResult

_SNIPPET_WIDTH = 100
_SNIPPET_LEAD = 40
_SITES_NAMED = 6
_GITHUB_LEVELS = {
    Severity.BLOCKER: "error",
    Severity.MAJOR: "error",
    Severity.MINOR: "warning",
    Severity.NIT: "notice",
}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def shown_path(checked: CheckResult, name: str) -> str:
    """A file's path from the working directory, which editors and CI can follow."""
    path = Path(os.path.normpath(checked.files.paper.folder / name))
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def has_lines(checked: CheckResult, at: Location) -> bool:
    """Lines of a Word file or a PDF are those of its reading text, which no editor shows."""
    paper = checked.manuscript
    return paper.format not in (Format.WORD, Format.PDF) or at.file != paper.main


def located(checked: CheckResult) -> Iterator[tuple[Finding, Location]]:
    return ((finding, finding.location) for finding in checked.findings if finding.location)


def check_text(checked: CheckResult) -> str:
    parts = ["\n".join(_diagnostic(checked, *pair)) for pair in located(checked)]
    return printable("\n\n".join([*parts, "\n".join(closing_lines(checked))]))


def _diagnostic(checked: CheckResult, finding: Finding, at: Location) -> Iterator[str]:
    number = str(at.line) if has_lines(checked, at) else ""
    gutter = " " * len(number)
    fixable = " [*]" if finding.edits else ""
    yield f"{finding.severity}[{finding.rule}]{fixable}: {one_line(finding.summary)}"
    place = f", in {one_line(at.place, 60)}" if at.place else ""
    yield f"{gutter}--> {_address(checked, at)}{place}"
    if finding.evidence_quote:
        line, underline = _snippet(checked, at)
        yield from (f"{gutter} |", f"{number} | {line}", f"{gutter} | {underline}")
    others = list(dict.fromkeys(_address(checked, site.location) for site in finding.sites))
    if others:
        more = len(others) - _SITES_NAMED
        listed = ", ".join(others[:_SITES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        yield f"{gutter} = also: {listed}"
    yield f"{gutter} = help: {one_line(finding.close_criterion)}"


def _address(checked: CheckResult, at: Location) -> str:
    path = one_line(shown_path(checked, at.file))
    if has_lines(checked, at):
        return f"{path}:{at.line}:{at.column}"
    return f"{path}, page {at.page}" if at.page else path


def _snippet(checked: CheckResult, at: Location) -> tuple[str, str]:
    """A finding's first line, cut to fit a terminal, and the marks that go under it."""
    source = checked.manuscript.sources.get(at.file) or checked.files.source(at.file)
    line = source.line(at.line).replace("\t", " ")
    start = at.column - 1
    end = at.end_column - 1 if at.end_line == at.line else len(line)
    first = max(start - _SNIPPET_LEAD, 0) if len(line) > _SNIPPET_WIDTH else 0
    last = first + _SNIPPET_WIDTH
    lead = ("…" if first else "") + line[first:start]
    shown = lead + line[start:last] + ("…" if last < len(line) else "")
    marks = "^" * max(_columns(line[start : min(end, last)]), 1)
    return shown.rstrip(), " " * _columns(lead) + marks


def _columns(text: str) -> int:
    spacing = (character for character in text if not unicodedata.combining(character))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in spacing)


def closing_lines(checked: CheckResult) -> list[str]:
    """What was not checked, what was silenced, and the count."""
    reasons: dict[str, list[str]] = {}
    for skipped in checked.not_run:
        reasons.setdefault(skipped.reason, []).append(skipped.rule)
    lines = [
        f"Not checked: {', '.join(rules)} ({one_line(why)})." for why, rules in reasons.items()
    ]
    if checked.ignored:
        rules = ", ".join(dict.fromkeys(placed.rule.id for placed in checked.ignored))
        lines.append(
            f"Comments in the paper silence {counted(len(checked.ignored), 'hit')}: {rules}."
        )
    main = one_line(
        shown_path(checked, "." if checked.files.paper.suite else checked.manuscript.main)
    )
    counts = Counter(finding.severity for finding in checked.findings)
    if not counts:
        return [*lines, f"{main}: no findings."]
    kinds = ", ".join(f"{counts[severity]} {severity}" for severity in Severity if counts[severity])
    lines.append(f"{main}: {counted(len(checked.findings), 'finding')} ({kinds}).")
    if fixable := sum(bool(finding.edits) for finding in checked.findings):
        lines.append(f"[*] {fixable} can be fixed with --fix.")
    return lines


def check_json(checked: CheckResult) -> dict[str, object]:
    """Paths are relative to the paper's folder."""
    findings = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "file": at.file,
            "line": at.line,
            "column": at.column,
            "end_line": at.end_line,
            "end_column": at.end_column,
            "page": at.page,
            "section": finding.section,
            "category": finding.category,
            "summary": finding.summary,
            "evidence_quote": finding.evidence_quote,
            "close_criterion": finding.close_criterion,
            "sites": [_site_json(site.location, site.quote) for site in finding.sites],
            "edits": finding.edits,
        }
        for finding, at in located(checked)
    ]
    return {
        "ok": checked.ok,
        "n": len(findings),
        "main": checked.manuscript.main,
        "findings": findings,
        "not_run": checked.not_run,
        "ignored": [
            {"rule": placed.rule.id, **_site_json(placed.site.location, placed.site.quote)}
            for placed in checked.ignored
        ],
    }


def _site_json(at: Location, quote: str) -> dict[str, object]:
    return {"file": at.file, "line": at.line, "column": at.column, "page": at.page, "quote": quote}


def check_annotations(checked: CheckResult) -> str:
    """Workflow commands, which GitHub shows beside the changed lines."""
    lines = []
    for finding, at in located(checked):
        properties: dict[str, object] = {
            "title": f"{finding.rule} ({finding.severity})",
            "file": shown_path(checked, at.file),
        }
        if has_lines(checked, at):
            properties |= {"line": at.line, "endLine": at.end_line}
            if at.line == at.end_line:  # GitHub takes columns only within one line.
                properties |= {"col": at.column, "endColumn": at.end_column}
        listed = ",".join(
            f"{name}={str(value).translate(_GITHUB_PROPERTY)}" for name, value in properties.items()
        )
        others = [_address(checked, site.location) for site in finding.sites[:_SITES_NAMED]]
        message = f"{_address(checked, at)}: {finding.summary}\n{finding.close_criterion}"
        message += f"\nAlso: {', '.join(others)}" if others else ""
        lines.append(
            f"::{_GITHUB_LEVELS[finding.severity]} {listed}::{message.translate(_GITHUB_MESSAGE)}"
        )
    # As a command's message, a line cannot be taken for a command of its own.
    closing = "\n".join(closing_lines(checked)).translate(_GITHUB_MESSAGE)
    return printable("\n".join([*lines, f"::notice title=referee::{closing}"]))
