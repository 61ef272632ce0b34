"""Cuts the reading text into sentences, leaving out the reference list."""

import re
from collections.abc import Iterator, Sequence

from referee.manuscript.model import BlockKind, Manuscript, Span

_ABBREVIATIONS = "al approx cf Ch Dr e.g eq Eq eqs Eqs Fig fig Figs i.e No pp Prof Ref ref Refs "
_ABBREVIATIONS += "refs resp Sec Sect Tab Thm viz vol vs"
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS.split())
# Journals with raised numbers put the citation after the full stop; it is masked as \x01.
_END = re.compile(
    rf"[.?!](?<!\b[A-Z]\.)(?<!\bp\.){_NOT_ABBREVIATED}[”’\")\]]{{0,3}}"
    r"(?: ?\[?\x01++\]?(?=\s+[A-Z]|\s*\n\n))?(?=\s++(?![a-z]))|[。？！]|\n\n|\n(?=- )"
)
_CITATION = re.compile(r"\[[^\[\]\n\x01]{0,60}\x01[^\[\]\n]{0,600}\]")


def sentences(manuscript: Manuscript) -> Iterator[Span]:
    text = _masked(manuscript)
    start = 0
    for end in [*(match.end() for match in _END.finditer(text)), len(text)]:
        piece = text[start:end]
        if piece.strip():
            yield Span(end - len(piece.lstrip()), start + len(piece.rstrip()))
        start = end


def _masked(manuscript: Manuscript) -> str:
    """The text with the same offsets, and no full stops but those of its prose."""
    letters = list(manuscript.text)
    masks: list[tuple[Sequence[Span], str]] = [
        (manuscript.maths, "x"),
        (manuscript.citations, "\x01"),
        (manuscript.blocks_of(BlockKind.BIBLIOGRAPHY), "\n"),
    ]
    for spans, mask in masks:
        for span in spans:
            letters[span.start : span.end] = mask * (span.end - span.start)
    return _CITATION.sub(lambda citation: "\x01" * len(citation[0]), "".join(letters))
