"""The suite linters' JSON, as two views of one check."""

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any

from referee.manuscript.bibliography import all_entries
from referee.manuscript.files import Files, Format
from referee.manuscript.identifiers import find_doi
from referee.manuscript.model import Manuscript
from referee.manuscript.sourcemap import SourceMap
from referee.rules.check import CheckResult, Placed, check_paper
from referee.rules.folding import fold, place
from referee.rules.registry import Group, load_rules
from referee.rules.settings import Settings
from referee.rules.subject import Subject
from referee.rules.suite import citations
from referee.rules.suite.contract import TEMPLATE, load_contract
from referee.rules.suite.workdir import BIBLIOGRAPHY, Workdir

_LONGEST_SNIPPET = 160


def check_workdir(files: Files) -> CheckResult:
    """Like `check_paper`, but a workdir that has no section yet is at fault, not unreadable."""
    load_contract(files)
    if any(
        not path.name.endswith(".proc.tex") for path in files.path("sections").glob("[!.]*.tex")
    ):
        return check_paper(files)
    paper = Manuscript(
        format=Format.LATEX, main=TEMPLATE, text="", source_map=SourceMap(), sources={}, files=[]
    )
    subject = Subject(paper, files, Settings())
    rules = [rule for rule in load_rules(suite=True).values() if rule.group == Group.SUITE]
    hits = [place(rule, hit, subject) for rule in rules for hit in rule.check(subject)]
    return CheckResult(paper, files, subject.settings, fold(hits, paper), hits, [], [])


def _own(checked: CheckResult, *, cites: bool, serious: bool) -> Iterable[Placed]:
    return (
        placed
        for placed in checked.hits
        if placed.rule.group == Group.SUITE
        and (placed.rule.check.__module__ == citations.__name__) == cites
        and placed.severity.serious == serious
    )


def _violation(placed: Placed) -> dict[str, Any]:
    at, hit = placed.site.location, placed.hit
    return {
        "file": "(paper)" if at.file == TEMPLATE else PurePosixPath(at.file).name,
        "rule": placed.rule.id,
        "snippet": (
            hit.summary if placed.rule.id == "suspicious_number" else hit.item or hit.summary
        )[:_LONGEST_SNIPPET],
        "line": at.line,
        **hit.data,
    }


def draft_report(checked: CheckResult) -> dict[str, Any]:
    violations = [_violation(placed) for placed in _own(checked, cites=False, serious=True)]
    report = {
        "ok": not violations,
        "template": load_contract(checked.files).name,
        "n": len(violations),
        "violations": violations,
    }
    warnings = [_violation(placed) for placed in _own(checked, cites=False, serious=False)]
    return report | {"warnings": warnings} if warnings else report


def entry_dois(files: Files) -> dict[str, str]:
    """Each entry's DOI; as written where it is malformed."""
    written = {e.key: e.fields.get("doi", "").strip() for e in all_entries(files, [BIBLIOGRAPHY])}
    return {key: find_doi(doi) or doi for key, doi in written.items() if doi}


def citations_report(
    checked: CheckResult, resolved: Mapping[str, bool | None] | None = None
) -> dict[str, Any]:
    """`resolved` says of each DOI whether it resolves, or None if that could not be learned."""
    issues, warnings = (
        [
            {"rule": placed.rule.id, **placed.hit.data}
            for placed in _own(checked, cites=True, serious=serious)
        ]
        for serious in (True, False)
    )
    if resolved is not None:
        for key, doi in entry_dois(checked.files).items():
            if resolved.get(doi) is None:
                note = "The registry could not be asked."
                warnings.append({"rule": "doi_unverified", "key": key, "doi": doi, "note": note})
            elif not resolved[doi]:
                issues.append({"rule": "doi_unresolved", "key": key, "doi": doi})
    folder = Workdir(Subject(checked.manuscript, checked.files, checked.settings))
    return {
        "ok": not issues,
        "n": len(issues),
        "n_entries": len({entry.key.lower() for entry in folder.entries}),
        "n_cited": len({citation.key for citation in checked.manuscript.citations}),
        "n_issues": len(issues),
        "issues": issues,
        "cites_per_section": {name: len(keys) for name, keys in sorted(folder.cited.items())},
        "n_warnings": len(warnings),
        "warnings": warnings,
    }
