"""Runs the rules on a paper."""

from msgspec import Struct

from referee.findings import Finding
from referee.manuscript.files import Files
from referee.manuscript.model import Manuscript
from referee.manuscript.read import read_manuscript
from referee.rules.folding import Placed, fold, place
from referee.rules.ignores import directives
from referee.rules.registry import CannotRunError, Hit, Rule, format_names, load_rules
from referee.rules.selection import Selection, chosen_rules, named_rules
from referee.rules.settings import Settings, read_settings
from referee.rules.subject import Subject

__all__ = ["CheckResult", "NotRun", "Placed", "Selection", "check_paper"]

# A rule, a file, and a line of it or None for all of it.
_Silenced = set[tuple[str, str, int | None]]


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
    ignored: list[Placed]  # hits that a comment in the paper silenced

    @property
    def ok(self) -> bool:
        return not any(finding.severity.serious for finding in self.findings)


def check_paper(
    files: Files, selection: Selection | None = None, *, pages: int | None = None
) -> CheckResult:
    """Check a paper. `pages` is the page count of a compile, for the page limit."""
    settings = read_settings(files)
    known = load_rules(suite=files.paper.suite)
    rules = chosen_rules(known, settings, selection or Selection())
    subject = Subject(read_manuscript(files), files, settings, pages)
    silenced = _silenced(subject.manuscript, known)
    hits: list[Placed] = []
    ignored: list[Placed] = []
    not_run: list[NotRun] = []
    for rule in rules:
        found, reason = _run(rule, subject)
        for placed in (place(rule, hit, subject) for hit in found):
            (ignored if _is_silenced(placed, silenced) else hits).append(placed)
        if reason:
            not_run.append(NotRun(rule.id, reason))
    findings = fold(hits, subject.manuscript)
    return CheckResult(subject.manuscript, files, settings, findings, hits, not_run, ignored)


def _run(rule: Rule, subject: Subject) -> tuple[list[Hit], str]:
    """A rule's hits, and why it could not run or finish."""
    if subject.manuscript.format not in rule.formats:
        return [], f"needs the source in {format_names(rule.formats, 'or')}"
    hits: list[Hit] = []
    try:
        for hit in rule.check(subject):
            hits.append(hit)
    except CannotRunError as error:
        return hits, str(error)
    return hits, ""


def _silenced(manuscript: Manuscript, rules: dict[str, Rule]) -> _Silenced:
    return {
        (rule, directive.source.file, directive.line)
        for directive in directives(manuscript)
        for name in directive.names
        for rule in named_rules(name, rules) or ()
    }


def _is_silenced(placed: Placed, silenced: _Silenced) -> bool:
    at = placed.site.location
    lines = (None, *range(at.line, at.end_line + 1)) if silenced else ()
    return any((placed.rule.id, at.file, line) in silenced for line in lines)
