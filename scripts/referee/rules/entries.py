"""Citations, and the bibliography entries that they cite."""

import re
import time
import unicodedata
from collections.abc import Iterator

from referee.findings import Severity
from referee.manuscript.files import Format
from referee.manuscript.identifiers import find_arxiv_id, find_doi
from referee.manuscript.model import Entry
from referee.rules.crossrefs import undefined
from referee.rules.phrases import shortened
from referee.rules.registry import MARKUP, CannotRunError, Group, Hit, rule
from referee.rules.subject import Subject, view

_CREATORS = ("author", "editor", "organization", "institution", "collaboration")
_LOCATORS = ("url", "doi", "eprint", "howpublished", "note", "isbn")
# The types that are published somewhere, and the fields that may say where.
_VENUES = {
    "article": ("journal", "journaltitle", "booktitle", "publisher"),
    "inproceedings": ("booktitle", "journal", "eventtitle", "series", "publisher"),
    "conference": ("booktitle", "journal", "eventtitle", "series", "publisher"),
    "incollection": ("booktitle", "publisher"),
}
_DATED = (*_VENUES, "book", "phdthesis", "mastersthesis", "thesis", "techreport", "report")
_PLACEHOLDERS = frozenset(
    ["", "todo", "tbd", "xxx", "xxxx", "unknown", "title", "author", "authors", "na", "none"]
)
_SHORTEST_TITLE = 12
_YEARS_AHEAD = 2


def _letters(latex: str) -> str:
    """Only the letters and digits, in lower case and without accents or markup."""
    plain = re.sub(r"\\(?:[a-zA-Z]{3,}|[a-zA-Z](?=[ {]))", "", latex)
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", plain.lower()))


@view
def _cited(subject: Subject) -> list[Entry]:
    """Each entry once, though it may be cited by several spellings of its key."""
    entries = subject.manuscript.bibliography.entries.values()
    return list({(entry.key, entry.source): entry for entry in entries}.values())


def _with_fields(subject: Subject) -> Iterator[Entry]:
    yield from (entry for entry in _cited(subject) if entry.type)
    if not all(entry.type for entry in _cited(subject)):
        raise CannotRunError("the reference list is free text, with no .bib behind it")


def _all_entries(subject: Subject) -> list[Entry]:
    # Only a fault or a request calls for the whole of a large .bib.
    from referee.manuscript.bibliography import all_entries

    names = [name for name in subject.manuscript.bibliography.files if not name.endswith(".bbl")]
    return all_entries(subject.files, names)


@rule(Group.REFERENCES, Severity.BLOCKER, formats=MARKUP | {Format.WORD})
def undefined_citation(subject: Subject) -> Iterator[Hit]:
    """A citation of a key that the bibliography does not have, which prints as "[?]".

    `--fix` corrects a key that differs from an entry's only in letter case. In Word, where "[31]"
    may be something else, a number that the reference list lacks is minor.
    """
    paper = subject.manuscript
    keys = list(paper.bibliography.entries) if paper.format in MARKUP else []
    if any(citation.defined is False for citation in paper.citations):
        keys += (entry.key for entry in _all_entries(subject))
    yield from undefined(
        subject,
        paper.citations,
        dict.fromkeys(keys),
        "The bibliography has no entry “{key}”.",
        "Correct the key, or add the entry.",
    )


@rule(
    Group.REFERENCES,
    Severity.MAJOR,
    formats=MARKUP,
    grouped="{count} cited keys are defined more than once: {items}.",
)
def duplicate_entry(subject: Subject) -> Iterator[Hit]:
    """A cited key that is defined twice, so that one of its entries is ignored.

    It is major when the two are different works, since the citation may show the wrong one.
    """
    first = {entry.key.lower(): entry for entry in _cited(subject)}
    for entry in subject.manuscript.bibliography.duplicates:
        original = first.get(entry.key.lower(), entry)
        one, other = _title(original), _title(entry)
        same = one.startswith(other) or other.startswith(one)
        yield Hit(
            entry.source,
            f"The key “{entry.key}” is defined again{'' if same else ', for another work'}.",
            "Delete one of the entries." if same else "Give each work a key of its own.",
            Severity.MINOR if same else None,
            related=[original.source],
            item=entry.key,
        )


def _title(entry: Entry) -> str:
    return _letters(entry.fields.get("title") or entry.fields.get("text", ""))


@rule(Group.REFERENCES, Severity.MINOR, formats=MARKUP)
def broken_entry(subject: Subject) -> Iterator[Hit]:
    """A cited entry that BibTeX cannot read as it was meant.

    For example a missing comma or brace, an undefined string, or authors separated by commas.
    """
    for entry in _cited(subject):
        authors = re.sub(r"\{[^{}]*\}|\\,", "", entry.fields.get("author", ""))
        if entry.problem:
            summary = f"The entry “{entry.key}” is broken: {entry.problem}."
            yield Hit(entry.source, summary, "Repair the entry.")
        elif any(name.strip(", ").count(",") > 2 for name in re.split("(?i) and ", authors)):
            summary = f"The authors of “{entry.key}” are separated by commas, and read as one name."
            yield Hit(entry.source, summary, "Put “and” between each two authors.")


@rule(
    Group.REFERENCES,
    Severity.MINOR,
    formats=MARKUP,
    grouped="{count} cited entries are incomplete: {items}.",
)
def stub_entry(subject: Subject) -> Iterator[Hit]:
    """A cited entry that lacks what a reader needs to find the work.

    A publication needs an author and a year, and a title and a venue unless it can be found
    without them. For software, web pages and the like, a link or a note is enough.
    """
    for entry in _with_fields(subject):
        if not entry.problem and (missing := " or ".join(_missing(entry))):
            summary = f"The entry “{entry.key}” has no {missing}."
            item = f"{entry.key} (no {missing})"
            yield Hit(entry.source, summary, "Complete the entry from the work itself.", item=item)


def _missing(entry: Entry) -> list[str]:
    def has(*names: str) -> bool:
        values = (entry.fields.get(name, "") for name in names)
        return any(value.strip("{}.?- ").lower() not in _PLACEHOLDERS for value in values)

    if entry.type == "set" or (entry.type not in _DATED and has(*_LOCATORS)):
        return []
    present = {
        "author": has(*_CREATORS),
        # Physics journals cite by journal, volume and page alone.
        "title": has("title", "booktitle")
        or ("title" not in entry.fields and has("volume", "pages", *_LOCATORS)),
        "year": has("year", "date", "pubstate", "note"),
        "venue": entry.type not in _VENUES or has(*_VENUES[entry.type], *_LOCATORS),
    }
    return [part for part, there in present.items() if not there]


@rule(Group.REFERENCES, Severity.MINOR)
def duplicate_work(subject: Subject) -> Iterator[Hit]:
    """One work cited under two keys, so that it is listed twice.

    Two entries are one work if they share a title and either a DOI, an arXiv id or their first
    author; a preprint and its published version count. Other volumes and editions do not.
    """
    seen: dict[tuple[str, str], Entry] = {}
    for entry in _cited(subject):
        marks = _identities(entry)
        if other := next((seen[mark] for mark in marks if mark in seen), None):
            title = shortened(re.sub(r"[{}]", "", entry.fields.get("title") or _text(entry)))
            summary = f"“{other.key}” and “{entry.key}” are the same work, “{title}”."
            yield Hit(entry.source, summary, "Cite one of them throughout.", related=[other.source])
        for mark in marks:
            seen.setdefault(mark, entry)


def _doi(entry: Entry) -> str:
    written = entry.fields.get("doi", "")
    short = re.search(r"\b10/[a-z0-9]{3,10}$", written.lower())
    return short[0] if short else find_doi(written)


def _text(entry: Entry) -> str:
    return entry.fields.get("text", "")


def _identities(entry: Entry) -> list[tuple[str, str]]:
    """What two entries for the same work may have in common."""
    fields = entry.fields
    title = _title(entry)
    if not entry.type:
        marks = [("arxiv", find_arxiv_id(_text(entry))), ("doi", find_doi(_text(entry)))]
        marks.append(("text", title if len(title) > 2 * _SHORTEST_TITLE else ""))
        return [mark for mark in marks if mark[1]]
    marks = []
    if doi := _doi(entry):
        # The chapters of a book may share its DOI.
        marks.append((doi, title[:_SHORTEST_TITLE]))
    places = " ".join(fields.get(name, "") for name in ("journal", "url", "note"))
    if "eprint" in fields or "rxiv" in places.lower():
        arxiv = find_arxiv_id(fields.get("eprint", ""), bare=True) or find_arxiv_id(places)
        marks += [("arxiv", arxiv)] if arxiv else []
    if len(title) >= _SHORTEST_TITLE:
        author = (fields.get("author") or fields.get("editor", "")).partition(" and ")[0]
        surname = author.partition(",")[0].strip().rpartition(" ")[2]
        part = [fields.get(name, "") for name in ("edition", "version", "chapter")]
        if entry.type in ("book", "inbook", "misc", "online", "software", "manual"):
            part.append(fields.get("volume", ""))
        marks.append((title, _letters(surname + "".join(part))))
    return marks


@rule(
    Group.REFERENCES,
    Severity.MINOR,
    formats=MARKUP,
    grouped="{count} cited entries have a malformed DOI: {items}.",
)
def malformed_doi(subject: Subject) -> Iterator[Hit]:
    """A `doi` field that does not hold a DOI, so that its link is dead.

    A DOI is "10.", a registrant's number, a slash and a suffix without spaces. A link to one
    and a shortDOI such as 10/abcd are fine.
    """
    for entry in _with_fields(subject):
        written = entry.fields.get("doi", "").strip("{} ")
        if written and (
            not _doi(entry) or re.search(r"/\S{0,200}(?<!underscore) \S|(?i:x{4})", written)
        ):
            summary = f"The DOI of “{entry.key}”, “{shortened(written)}”, is malformed."
            yield Hit(entry.source, summary, "Copy the DOI from the work's page.", item=entry.key)


@rule(Group.REFERENCES, Severity.MINOR, formats=MARKUP)
def impossible_year(subject: Subject) -> Iterator[Hit]:
    """A cited entry dated more than two years ahead, or with a digit too few or too many.

    Words such as "in press" and "380 BC" are left alone.
    """
    latest = time.gmtime().tm_year + _YEARS_AHEAD
    for entry in _with_fields(subject):
        year = (entry.fields.get("year") or entry.fields.get("date", "").split("-")[0]).strip("{} ")
        if year.isdecimal() and not (len(year) == 4 and 1000 <= int(year) <= latest):
            summary = f"The entry “{entry.key}” is dated {shortened(year)}."
            yield Hit(entry.source, summary, "Correct the year.")


@rule(
    Group.PEDANTIC,
    Severity.NIT,
    default=False,
    formats=MARKUP,
    grouped="{count} entries are never cited: {items}.",
)
def unused_entry(subject: Subject) -> Iterator[Hit]:
    """A `.bib` entry that is never cited, as most are in a shared library."""
    used = {entry.key for entry in _cited(subject)}
    used |= {entry.fields.get("crossref", "") for entry in _cited(subject)}
    for entry in _all_entries(subject):
        if entry.key not in used:
            summary = f"The entry “{entry.key}” is never cited."
            yield Hit(entry.source, summary, "Cite it, or delete it.", item=entry.key)


@rule(
    Group.PEDANTIC,
    Severity.NIT,
    default=False,
    formats=MARKUP,
    grouped="{count} cited publications have no DOI: {items}.",
)
def missing_doi(subject: Subject) -> Iterator[Hit]:
    """A cited article, chapter or conference paper without a DOI."""
    for entry in _with_fields(subject):
        if entry.type in _VENUES and not find_doi(" ".join(entry.fields.values())):
            summary = f"The entry “{entry.key}” has no DOI."
            yield Hit(entry.source, summary, "Add its DOI, if it has one.", item=entry.key)
