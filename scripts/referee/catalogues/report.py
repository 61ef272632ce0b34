"""Reference checks as sentences and as findings."""

from collections.abc import Iterator, Sequence

from referee.catalogues import openalex
from referee.catalogues.model import Difference, Outcome, ReferenceCheck
from referee.findings import Finding, Severity
from referee.manuscript.model import Manuscript, Mention
from referee.reports.text import counted, one_line

VALUE_WIDTH = 200
_IDENTIFIERS = {"doi": "DOI", "arxiv": "arXiv id"}
_SERIOUS_FIELDS = frozenset({"title", "authors", *_IDENTIFIERS})


def disclosure(entries: int) -> str:
    """What a user agrees to."""
    services = f"Crossref, arXiv{', OpenAlex' if openalex.api_key() else ''} and doi.org"
    return (
        f"This sends the titles, authors, venues, years and identifiers of "
        f"{counted(entries, 'cited work')} to {services}, and none of the paper's own text."
    )


def details(check: ReferenceCheck) -> list[str]:
    """All that there is to say of a check beside its outcome."""
    lines = _notices(check) + _differences(check)
    if check.reason:
        lines.append(check.reason)
    if check.record and check.outcome == Outcome.CONFIRMED and check.unverified:
        lines.append(f"{check.record.catalogue} does not settle: {', '.join(check.unverified)}")
    if lines and check.record and check.record.link:
        lines.append(check.record.link)
    return lines


def findings(manuscript: Manuscript, checks: Sequence[ReferenceCheck]) -> list[Finding]:
    """Each quotes the first citation of its entry, and is located at the entry itself."""
    first = {mention.key: mention for mention in reversed(manuscript.citations)}
    return [
        finding
        for check in checks
        for finding in _findings(manuscript, check, first.get(check.key))
    ]


def _findings(
    manuscript: Manuscript, check: ReferenceCheck, mention: Mention | None
) -> Iterator[Finding]:
    def finding(rule: str, severity: Severity, title: str, facts: list[str], fix: str) -> Finding:
        entry = manuscript.bibliography.entries[check.key]
        link = f" ({check.record.link})" if check.record and check.record.link else ""
        return Finding(
            severity=severity,
            section="References",
            title=title,
            summary=f"Reference {check.key}: {'; '.join(facts)}{link}.",
            evidence_quote=manuscript.text[mention.start : mention.end] if mention else check.key,
            close_criterion=fix,
            raised_by=["references"],
            category="references",
            rule=rule,
            location=manuscript.locate_source(entry.source, "References"),
            span=(mention.start, mention.end) if mention else None,
        )

    if check.updates:
        yield finding(
            "reference_retracted" if check.retracted else "reference_in_doubt",
            Severity.MAJOR if check.retracted else Severity.MINOR,
            f"{check.key} {'has been retracted' if check.retracted else 'is in doubt'}",
            _notices(check),
            "No claim rests on this work, or the text tells the reader of the notice.",
        )
    if check.differences:
        fields = [difference.field for difference in check.differences]
        yield finding(
            "reference_mismatch",
            Severity.MAJOR if _SERIOUS_FIELDS.intersection(fields) else Severity.MINOR,
            f"{check.key} differs from the catalogue in: {', '.join(fields)}",
            _differences(check),
            "The entry agrees with the published work.",
        )
    if check.outcome == Outcome.NOT_FOUND:
        yield finding(
            "reference_not_found",
            Severity.MAJOR,
            f"{check.key} was not found",
            [check.reason],
            "The entry gives a DOI or arXiv id that leads to the work, or it is no longer cited.",
        )


def _notices(check: ReferenceCheck) -> list[str]:
    return [
        f"notice on record: {update.kind}" + (f", doi:{update.doi}" if update.doi else "")
        for update in check.updates
    ]


def _differences(check: ReferenceCheck) -> list[str]:
    catalogue = check.record.catalogue if check.record else ""
    return [_sentence(difference, catalogue) for difference in check.differences]


def _sentence(difference: Difference, catalogue: str) -> str:
    cited, found = (one_line(value, VALUE_WIDTH) for value in (difference.cited, difference.found))
    if name := _IDENTIFIERS.get(difference.field):
        fault = f"belongs to another work, “{found}”" if found else "does not exist"
        return f"{name} {cited} {fault}"
    return f"{difference.field}: cited as “{cited}”, but {catalogue} has “{found}”"
