"""Runs the rules on a paper."""

from msgspec import Struct

from referee.findings import Finding
from referee.manuscript.files import Files
from referee.manuscript.model import Manuscript
from referee.manuscript.read import read_manuscript
from referee.rules.folding import Placed, fold, place
from referee.rules.registry import CannotRunError, Hit, Rule, load_rules
from referee.rules.selection import Selection, chosen_rules
from referee.rules.settings import Settings, read_settings
from referee.rules.subject import Subject

__all__ = ["CheckResult", "NotRun", "Placed", "Selection", "check_paper"]


class NotRun(Struct, frozen=True):
    rule: str
    reason: str


class CheckResult(Struct):
    manuscript: Manuscript
    files: Files
    settings: Settings
    findings: list[Finding]  # the most severe first, then in reading order
    hits: list[Placed]  # the same faults, unfolded, rule by rule
    not_run: list[NotRun]
    ignored: int = 0  # hits that an inline comment silenced

    @property
    def ok(self) -> bool:
        return not any(finding.severity.serious for finding in self.findings)


def check_paper(
    files: Files, selection: Selection | None = None, *, pages: int | None = None
) -> CheckResult:
    """Check a paper. `pages` is the page count of a compile, for the page limit."""
    settings = read_settings(files)
    rules = chosen_rules(load_rules(suite=files.paper.suite), settings, selection or Selection())
    subject = Subject(read_manuscript(files), files, settings, pages)
    hits: list[Placed] = []
    not_run: list[NotRun] = []
    for rule in rules:
        found, reason = _run(rule, subject)
        hits += (place(rule, hit, subject) for hit in found)
        if reason:
            not_run.append(NotRun(rule.id, reason))
    findings = fold(hits, subject.manuscript)
    return CheckResult(subject.manuscript, files, settings, findings, hits, not_run)


def _run(rule: Rule, subject: Subject) -> tuple[list[Hit], str]:
    """A rule's hits, and why it could not run or finish."""
    if subject.manuscript.format not in rule.formats:
        return [], f"needs {' or '.join(sorted(rule.formats))} source"
    hits: list[Hit] = []
    try:
        for hit in rule.check(subject):
            hits.append(hit)
    except CannotRunError as error:
        return hits, str(error)
    return hits, ""
