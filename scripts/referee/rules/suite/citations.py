"""A workdir's citations against its bibliography, its claims map and its template."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from referee.errors import RefereeError
from referee.findings import Severity
from referee.manuscript.model import Entry, Mention
from referee.rules.entries import undefined_citation
from referee.rules.numbers.facts import read_json
from referee.rules.registry import CannotRunError, Group, Hit, rule
from referee.rules.subject import Subject
from referee.rules.suite.workdir import workdir

CLAIMS_MAP = "claims_map.json"
GOOD_LABELS = (
    "direct_core", "same_line_support", "core", "context", "baseline", "dataset", "metric",
    "dataset_metric", "definition",
)  # fmt: skip

_NEEDED = {
    "author": ("author", "editor"),
    "year": ("year", "date"),
    "venue": (
        "journal", "journaltitle", "booktitle", "publisher", "howpublished", "school",
        "institution",
    ),
    "doi/url": ("doi", "url", "eprint"),
}  # fmt: skip
_NEED_EVIDENCE = ("introduction", "related_work", "method", "experiments", "analysis")
_NEED_NONE = ("abstract", "conclusion", "future_work", "acknowledgments", "appendix")


def first_entries(subject: Subject) -> dict[str, Entry]:
    """The entries that BibTeX keeps, by their keys in lower case."""
    entries: dict[str, Entry] = {}
    for entry in workdir(subject).entries:
        entries.setdefault(entry.key.lower(), entry)
    return entries


def _first_citations(subject: Subject) -> dict[str, Mention]:
    first: dict[str, Mention] = {}
    for citation in subject.manuscript.citations:
        first.setdefault(citation.key, citation)
    return first


def _claims(subject: Subject) -> dict[str, Any] | str:
    """The claims map, or why there is none."""
    if not subject.files.exists(CLAIMS_MAP):
        return f"{CLAIMS_MAP} is missing"
    try:
        claims = read_json(subject.files, CLAIMS_MAP)
    except RefereeError as error:
        return str(error)
    return claims if isinstance(claims, dict) else f"{CLAIMS_MAP} is not an object of keys"


def _justifications(subject: Subject) -> Iterator[tuple[Mention, dict[str, Any] | None]]:
    """Each cited key with its record, or None if that names no claim."""
    claims = _claims(subject)
    if isinstance(claims, dict):
        for key, citation in _first_citations(subject).items():
            record = claims.get(key)
            claimed = isinstance(record, dict) and str(record.get("claim") or "").strip()
            yield citation, record if claimed else None


@rule(Group.SUITE, Severity.MAJOR, replaces=("duplicate_entry",))
def duplicate_key(subject: Subject) -> Iterator[Hit]:
    """A key that `refs.bib` defines twice, in any letter case."""
    first = first_entries(subject)
    again = {e.key: e for e in workdir(subject).entries if e is not first[e.key.lower()]}
    for key, entry in again.items():
        summary = f"The key “{key}” is defined again."
        original = first[key.lower()].source
        yield Hit(entry.source, summary, "Keep one entry.", related=[original], data={"key": key})


@rule(Group.SUITE, Severity.MAJOR, replaces=("stub_entry",))
def stub_or_incomplete(subject: Subject) -> Iterator[Hit]:
    """An entry without an author, a year, a venue, or one of doi, url and eprint."""
    for entry in first_entries(subject).values():
        filled = {name for name, value in entry.fields.items() if value.strip("{} \t\r\n")}
        if missing := [need for need, fields in _NEEDED.items() if filled.isdisjoint(fields)]:
            yield Hit(
                entry.source,
                f"The entry “{entry.key}” has no {', '.join(missing)}.",
                "Complete the entry from the work itself.",
                data={"key": entry.key, "missing": missing},
            )


@rule(Group.SUITE, Severity.BLOCKER, replaces=("undefined_citation",))
def cite_without_entry(subject: Subject) -> Iterator[Hit]:
    """A citation, by any command, of a key that `refs.bib` does not have."""
    keys = {entry.key for entry in workdir(subject).entries}
    fixes = {}
    with suppress(CannotRunError):  # With no refs.bib there is no fix, and every key is missing.
        fixes = {hit.summary: hit.edits for hit in undefined_citation(subject)}
    for key, citation in _first_citations(subject).items():
        if key not in keys:
            hit = Hit(
                citation,
                f"The bibliography has no entry “{key}”.",
                "Correct the key, or add the entry.",
                data={"key": key},
            )
            yield replace(hit, edits=fixes.get(hit.summary, []))


@rule(Group.SUITE, Severity.MAJOR, replaces=("unused_entry",))
def orphan_entry(subject: Subject) -> Iterator[Hit]:
    """An entry of `refs.bib` that no section cites."""
    cited = {citation.key.lower() for citation in subject.manuscript.citations}
    for key, entry in first_entries(subject).items():
        if key not in cited:
            summary = f"The entry “{entry.key}” is never cited."
            yield Hit(entry.source, summary, "Cite it, or remove it.", data={"key": entry.key})


@rule(Group.SUITE, Severity.MAJOR)
def missing_claims_map(subject: Subject) -> Iterator[Hit]:
    """A workdir without a readable `claims_map.json`."""
    if isinstance(problem := _claims(subject), str):
        advice = "Record for each cited key its claim, support_label and section."
        yield Hit(subject.manuscript.main, f"{problem}.", advice, data={"key": problem})


@rule(Group.SUITE, Severity.MAJOR)
def cite_without_claim_justification(subject: Subject) -> Iterator[Hit]:
    """A cited key for which the claims map gives no claim."""
    for citation, record in _justifications(subject):
        if record is None:
            summary = f"{CLAIMS_MAP} gives no claim for “{citation.key}”."
            yield Hit(citation, summary, "Record what it supports.", data={"key": citation.key})


@rule(Group.SUITE, Severity.MAJOR)
def weak_claim_match(subject: Subject) -> Iterator[Hit]:
    """A cited key whose `support_label` is not one of the good labels."""
    for citation, record in _justifications(subject):
        label = str((record or {}).get("support_label") or "missing").strip().lower()
        if record and label not in GOOD_LABELS:
            yield Hit(
                citation,
                f"The support label of “{citation.key}” is {label}.",
                f"Cite a work that supports the claim; good labels are {', '.join(GOOD_LABELS)}.",
                data={"key": citation.key, "label": label},
            )


@rule(Group.SUITE, Severity.MAJOR)
def claims_map_section_mismatch(subject: Subject) -> Iterator[Hit]:
    """A key that is not cited in the section that the claims map names."""
    cited = workdir(subject).cited
    for citation, record in _justifications(subject):
        written = (record or {}).get("section") or []
        names = written if isinstance(written, list) else [written]
        claimed = [str(name).strip().removesuffix(".tex").removesuffix(".proc") for name in names]
        actual = sorted(name for name, keys in cited.items() if citation.key in keys)
        if any(claimed) and set(claimed).isdisjoint(actual):
            yield Hit(
                citation,
                f"“{citation.key}” is cited in {', '.join(actual)}, not in {', '.join(claimed)}.",
                f"Correct its section in {CLAIMS_MAP}.",
                data={"key": citation.key, "claimed": ", ".join(claimed), "actual": actual},
            )


@rule(Group.SUITE, Severity.MAJOR)
def coverage_below_floor(subject: Subject) -> Iterator[Hit]:
    """Fewer cited works than the template's floor, which is 40 unless it says otherwise."""
    count, floor = len(_first_citations(subject)), workdir(subject).contract.citations.floor
    if count < floor:
        summary = f"The paper cites {count} works (want at least {floor})."
        advice = "Search for more real work that bears on the paper."
        yield Hit(subject.manuscript.main, summary, advice, data={"key": summary})


@rule(Group.SUITE, Severity.MAJOR)
def section_zero_citations(subject: Subject) -> Iterator[Hit]:
    """A section that needs evidence and cites nothing.

    These are introduction, related_work, method, experiments, analysis, and any section with a
    citation band.
    """
    folder = workdir(subject)
    bands = folder.contract.citations.per_section_coverage
    needy = [name for name in _NEED_EVIDENCE if name in folder.parts]
    needy += (name for name, band in bands.items() if band[0] or name not in _NEED_NONE)
    for name in dict.fromkeys(needy):
        if not folder.cited.get(name):
            where = folder.parts[name].file if name in folder.parts else folder.paper.main
            advice = "Cite the work that its claims rest on."
            yield Hit(where, f"{name} cites nothing.", advice, data={"key": name, "note": advice})


@rule(Group.SUITE, Severity.MINOR)
def section_coverage_out_of_band(subject: Subject) -> Iterator[Hit]:
    """A section that cites fewer or more works than its band."""
    folder = workdir(subject)
    for name, (low, high) in folder.contract.citations.per_section_coverage.items():
        count = len(folder.cited.get(name, ()))
        if count and not low <= count <= high:
            advice = "Move citations between sections; keep all real support."
            yield Hit(
                folder.parts[name].file,
                f"{name} cites {count} works (want {low}-{high}).",
                advice,
                data={"key": name, "n": count, "band": [low, high], "note": advice},
            )
