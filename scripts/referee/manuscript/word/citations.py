"""Citations and cross-references in a Word document: fields, links, and numbers typed by hand."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator

from referee.manuscript.model import BlockKind, Manuscript, Mention, Span
from referee.manuscript.sourcemap import SourceSpan
from referee.manuscript.word.content import Field

_LONGEST_RANGE = 100
_CITATION_FIELD = re.compile(
    r"\s*(?:CITATION\b|MENDELEY_CITATION|CitaviPlaceholder"
    r"|ADDIN (?:ZOTERO_ITEM|CSL_CITATION|EN\.CITE|paperpile_citation|PAPERS2_CITATIONS))"
)
_REFERENCE_FIELD = re.compile(r'\s*(REF|PAGEREF|NOTEREF|HYPERLINK\s+\\l)\s+"?([^\s"]+)')
_NUMBERS = r"\d{1,3}(?:\s?[-–−,;]\s?\d{1,3})*+"
_NUMERIC = re.compile(rf"[\[(]?{_NUMBERS}(?:[\])][-–,; ]{{1,2}}[\[(]{_NUMBERS})*+[\])]?")
_TYPED = re.compile(rf"(?<![\w)])\[({_NUMBERS})\]")
_RANGE = re.compile(r"(\d+)(?:\W*?[-–−]\W*(\d+))?")


def add_mentions(manuscript: Manuscript, spans: dict[Field, Span]) -> None:
    """`spans` holds where each field shows its result."""
    bookmarks = {label.key.lower() for label in manuscript.labels}
    for field, span in spans.items():
        if _CITATION_FIELD.match(field.instruction):
            manuscript.citations += _managed(manuscript, span)
        elif target := _REFERENCE_FIELD.match(field.instruction):
            defined = target[2].lower() in bookmarks or target[2] == "_top"
            command = target[1].split()[0]
            manuscript.references.append(_mention(manuscript, span, target[2], command, defined))
    taken = {citation.start for citation in manuscript.citations}
    manuscript.citations += [c for c in _typed(manuscript) if c.start not in taken]
    manuscript.citations.sort(key=lambda citation: citation.start)
    manuscript.references.sort(key=lambda reference: reference.start)


def _mention(
    paper: Manuscript, span: Span, key: str, command: str, defined: bool | None
) -> Mention:
    source = SourceSpan(paper.main, span.start, span.end)
    return Mention(span.start, span.end, key, source, command, defined)


def _numbers(text: str) -> list[str]:
    numbers: list[str] = []
    for first, last in _RANGE.findall(text):
        if last and 0 < int(last) - int(first) <= _LONGEST_RANGE:
            numbers += map(str, range(int(first), int(last) + 1))
        else:
            numbers += filter(None, (first, last))
    return numbers


def _managed(manuscript: Manuscript, span: Span) -> Iterator[Mention]:
    """Only a number says which entry of the list is meant."""
    shown = unicodedata.normalize("NFKC", manuscript.text[span.start : span.end]).strip()
    entries = manuscript.bibliography.entries
    if _NUMERIC.fullmatch(shown):
        for key in _numbers(shown):
            yield _mention(manuscript, span, key, "cite", key in entries if entries else None)
    else:
        for work in filter(None, map(str.strip, shown.strip("()[]").split(";"))):
            yield _mention(manuscript, span, work, "cite", None)


def _typed(manuscript: Manuscript) -> Iterator[Mention]:
    """`[3, 5-7]`, where the list is numbered. With a number past the list, it may be a range."""
    text, entries = manuscript.text, manuscript.bibliography.entries
    lists = manuscript.blocks_of(BlockKind.BIBLIOGRAPHY)
    if not any(text.startswith(("[1]", "1."), block.start) for block in lists):
        return
    others = [*lists, *manuscript.maths, *manuscript.tables, *manuscript.blocks_of(BlockKind.CODE)]
    starts, ends = sorted(span.start for span in others), sorted(span.end for span in others)
    for match in _TYPED.finditer(text):
        if bisect_right(starts, match.start()) > bisect_right(ends, match.start()):
            continue
        keys = _numbers(match[1])
        if all(key in entries for key in keys) or (len(keys) == 1 and keys != ["0"]):
            for key in keys:
                yield _mention(manuscript, Span(*match.span()), key, "cite", key in entries)
