"""Reads a paper that is plain text, whose structure shows only in how its lines are typed."""

import re
from collections.abc import Iterator
from itertools import groupby

from referee.manuscript.files import Files, Format
from referee.manuscript.model import Manuscript
from referee.manuscript.outline import (
    ABSTRACT_TITLE,
    REFERENCES_TITLE,
    Outline,
    Piece,
    split_heading,
)

_LONGEST_HEADING = 100
_LONGEST_TITLE = 200
_MOST_HEADING_WORDS = 12
_LINE = re.compile(r"([^\r\n\f]*+)(?:\r\n?|[\n\f]|\Z)")
_HASHES = re.compile(r"(#{1,6})[ \t]++(?=\S)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_USUAL_TITLE = re.compile(
    rf"{ABSTRACT_TITLE.pattern}|{REFERENCES_TITLE.pattern}|(?i:introduction|background"
    r"|related work|(?:materials and )?methods?|methodology|experiments|results(?: and discussion)?"
    r"|discussion|limitations|conclusions?|acknowledge?ments?|appendix|appendices|引言|结论)"
)


def read_plain(files: Files) -> Manuscript:
    source = files.source(files.paper.main)
    outline = Outline(Format.TEXT, source.name, source)
    headings = _Headings()
    title = ""
    for lines in _paragraphs(source.text):
        body: list[Piece] = []
        underlined = len(lines) > 1 and bool(_UNDERLINE.fullmatch(lines[1].text.strip()))
        for index, line in enumerate(lines):
            if underlined and index == 1 and not body:
                continue
            following = lines[index + 1].text if index + 1 < len(lines) else ""
            previous = body[-1].text if body else ""
            heading = headings.read(line, previous, following, underlined and index == 0)
            if not outline.next_start and not body:
                title = _title(heading[0] if heading else line)
            if heading:
                _add_paragraph(outline, body)
                body = []
                outline.heading([heading[0]], heading[1])
            else:
                body.append(line)
        _add_paragraph(outline, body)
    return outline.manuscript(title)


class _Headings:
    """Tells headings from list items and short sentences, by shape and by running number."""

    def __init__(self) -> None:
        self._last: tuple[int, ...] = ()

    def read(
        self, line: Piece, previous: str, following: str, underlined: bool
    ) -> tuple[Piece, int] | None:
        hashes = _HASHES.match(line.text)
        skipped = hashes.end() if hashes else len(line.text) - len(line.text.lstrip())
        words = Piece(line.text[skipped:], line.start + skipped, line.end)
        if hashes:
            # A comment in a code listing opens in lower case.
            is_comment = (previous or following) and split_heading(words.text)[1][:1].islower()
            return None if is_comment else (words, len(hashes[1]))
        if len(words.text) > _LONGEST_HEADING or previous[-1:] not in ".!?。":
            return None
        number, title, appendix = split_heading(words.text)
        usual = bool(_USUAL_TITLE.fullmatch(title.rstrip(":：")) and not title.islower())
        level = number.count(".") + 1
        if not (underlined or usual):
            if not _is_title(title) or following[:1].islower():
                return None
            next_number = split_heading(following)[0]
            if next_number and next_number.count(".") + 1 == level:
                return None  # The first item of a list.
            alone = not previous and not following
            if not (self._follows(number) or (alone and (appendix or number[:1].isalpha()))):
                return None
        self._last = _counters(number) or self._last
        return words, level

    def _follows(self, number: str) -> bool:
        """Whether a number could be the next heading's, allowing for one that was missed."""
        counters, last = _counters(number), (*self._last, 0, 0, 0, 0)
        for depth, (counter, before) in enumerate(zip(counters, last, strict=False)):
            if counter != before:
                return 0 < counter - before <= 2 and all(n <= 1 for n in counters[depth + 1 :])
        return False


def _counters(number: str) -> tuple[int, ...]:
    return tuple(map(int, number.split("."))) if number.replace(".", "").isdecimal() else ()


def _is_title(title: str) -> bool:
    return (
        title[:1].isalpha()
        and not title[0].islower()
        and title[-1] not in ".,;:。，；"
        and len(title.split()) <= _MOST_HEADING_WORDS
        and not any(mark in title for mark in "=|")
    )


def _title(first_line: Piece) -> str:
    number, words, _ = split_heading(first_line.text)
    return "" if number or _USUAL_TITLE.fullmatch(words) or len(words) > _LONGEST_TITLE else words


def _paragraphs(text: str) -> Iterator[list[Piece]]:
    lines = (
        Piece(words := match[1].rstrip(), match.start(), match.start() + len(words))
        for match in _LINE.finditer(text)
    )
    return (list(group) for filled, group in groupby(lines, lambda p: bool(p.text)) if filled)


def _add_paragraph(outline: Outline, lines: list[Piece]) -> None:
    if not lines:
        return
    first, *rest = lines
    words = first.text.lstrip()
    pieces = [Piece(words, first.end - len(words), first.end)]
    for line in rest:
        pieces += [Piece("\n", pieces[-1].end, line.start), line]
    outline.paragraph(pieces)
