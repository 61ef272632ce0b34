"""The result of `check` as SARIF 2.1.0, which code-scanning services and editors read."""

import re
from pathlib import Path
from urllib.parse import quote

from referee import __version__
from referee.findings import Finding, Severity
from referee.manuscript.model import Location
from referee.reports.diagnostics import has_lines, located, shown_path
from referee.rules.check import CheckResult
from referee.rules.reference import description
from referee.rules.registry import Rule

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {
    Severity.BLOCKER: "error",
    Severity.MAJOR: "error",
    Severity.MINOR: "warning",
    Severity.NIT: "note",
}
# GitHub refuses a result with more.
_MOST_LOCATIONS = 1000

Json = dict[str, object]


def check_sarif(checked: CheckResult) -> Json:
    rules = {placed.rule.id: placed.rule for placed in checked.hits}
    driver = {
        "name": "Referee",
        "version": __version__,
        "rules": [_rule(rule) for rule in rules.values()],
    }
    notifications = [
        {"level": "note", "message": _message(f"Not checked: {skipped.rule}: {skipped.reason}.")}
        for skipped in checked.not_run
    ]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(checked, *pair) for pair in located(checked)],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> Json:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": " ".join(description(rule).split())},
        "help": {"text": description(rule), "markdown": description(rule)},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"tags": [rule.group]},
    }


def _result(checked: CheckResult, finding: Finding, at: Location) -> Json:
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message(f"{finding.summary} {finding.close_criterion}"),
        "locations": [_location(checked, at)],
        "relatedLocations": [
            {"id": number, **_location(checked, site.location)}
            for number, site in enumerate(finding.sites[: _MOST_LOCATIONS - 1], 1)
        ],
        "properties": {"severity": finding.severity},
    }


def _message(text: str) -> Json:
    """In a message `[words](target)` is a link, which a paper's text must not become."""
    return {"text": re.sub(r"\](?=\()", "] ", text)}


def _location(checked: CheckResult, at: Location) -> Json:
    path = Path(shown_path(checked, at.file))
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    physical: Json = {"artifactLocation": {"uri": uri}}
    if has_lines(checked, at):
        physical["region"] = {
            "startLine": at.line,
            "startColumn": at.column,
            "endLine": at.end_line,
            "endColumn": at.end_column,
        }
    return {"physicalLocation": physical}
