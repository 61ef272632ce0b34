"""Writes paragraphs out as the reading text, remembering where each word went."""

from itertools import groupby

from referee.manuscript.files import Format
from referee.manuscript.model import Block, BlockKind, Manuscript
from referee.manuscript.outline import ABSTRACT_TITLE, Outline
from referee.manuscript.pdf.displays import BULLET, equation_number, grid_rows
from referee.manuscript.pdf.headings import APPENDIX_LETTER
from referee.manuscript.pdf.hyphens import Spelling
from referee.manuscript.pdf.lines import Line, written
from referee.manuscript.pdf.paragraphs import Kind, Paragraph
from referee.manuscript.pdf.words import Word

Placed = list[tuple[int, Word]]  # each word, after its offset in the text

_ABSTRACT_CHARACTERS = 300
_MOST_CODE = 0.7  # of the words
_UNBROKEN = (Kind.LABELS, Kind.EQUATION)  # their lines end where they mean to
_BLOCKS = {Kind.FOOTNOTE: BlockKind.FOOTNOTE, Kind.LABELS: BlockKind.FIGURE}


class _Text:
    """The text of one paragraph or cell, with offsets from its start."""

    def __init__(self, spelling: Spelling, notes: dict[Word, Paragraph]) -> None:
        self._spelling, self._notes = spelling, notes
        self._parts: list[str] = []
        self._length = 0
        self.placed: Placed = []
        self.footnotes: list[tuple[int, int]] = []

    def __str__(self) -> str:
        return "".join(self._parts)

    def add_lines(self, lines: list[Line], separator: str | None = None) -> None:
        for before, line in zip([None, *lines], lines, strict=False):
            if before and separator:
                self._add(separator)
            elif before:
                mended, joint = self._spelling.joint(before.text, line.text)
                if mended:
                    self._parts[-1] = self._parts[-1][:-1]
                    self._length -= 1
                self._add(joint)
            self.add_words(line.words)

    def add_words(self, words: list[Word]) -> None:
        for (rise, note), group in groupby(words, lambda word: (word.rise, self._notes.get(word))):
            run = list(group)
            if note:
                self.add_footnote(note)
            elif rise:
                self._add(" " if run[0].spaced and run[0] is not words[0] and rise > 0 else "")
                self.placed += [(self._length, word) for word in run]
                self._add(written(run))
            else:
                for word in run:
                    self._add(" " if word.spaced and word is not words[0] else "")
                    self.placed.append((self._length, word))
                    self._add(word.text)

    def add_footnote(self, note: Paragraph) -> None:
        self._add(" " if self._length else "")
        start = self._length
        first, *rest = note.lines
        self._add("[Footnote: ")
        self.add_lines([Line(first.words[1:]), *rest] if first.words[1:] else rest)
        self._add("]")
        self.footnotes.append((start, self._length))

    def _add(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._length += len(text)


class Writer:
    def __init__(self, main: str, spelling: Spelling, notes: dict[Word, Paragraph]) -> None:
        self._outline = Outline(Format.PDF, main)
        self._spelling, self._notes = spelling, notes
        self.placed: Placed = []

    def write(self, paragraphs: list[Paragraph], title: Paragraph | None) -> Manuscript:
        abstract = _untitled_abstract(paragraphs)
        for listed, group in groupby(paragraphs, lambda p: p.kind == Kind.REFERENCE):
            start = self._outline.next_start
            for paragraph in group:
                if paragraph.kind == Kind.GRID:
                    self._grid(paragraph)
                else:
                    self._paragraph(
                        paragraph, BlockKind.ABSTRACT if paragraph is abstract else None
                    )
            if listed:
                end = self._outline.next_start - 2
                self._outline.blocks.append(Block(start, end, BlockKind.BIBLIOGRAPHY))
        self._outline.blocks += _code(self.placed)
        name = _Text(self._spelling, {})
        name.add_lines(
            [Line([w for w in line.words if w.rise <= 0]) for line in title.lines] if title else []
        )
        manuscript = self._outline.manuscript(str(name), find_maths=False)
        _letter_appendices(manuscript)
        return manuscript

    def _paragraph(self, paragraph: Paragraph, kind: BlockKind | None) -> None:
        text = _Text(self._spelling, self._notes)
        if paragraph.kind == Kind.FOOTNOTE:
            text.add_footnote(paragraph)
        else:
            text.add_lines(paragraph.lines, " " if paragraph.kind in _UNBROKEN else None)
        content = str(text)
        if paragraph.kind == Kind.HEADING:
            span = self._outline.heading(content.rstrip("."), paragraph.level)
        elif paragraph.kind == Kind.TEXT and BULLET.match(content):
            span = self._outline.paragraph(f"-{content[1:]}", BlockKind.LIST)
        else:
            span = self._outline.paragraph(content, kind or _BLOCKS.get(paragraph.kind))
        if paragraph.kind == Kind.EQUATION:
            number = next(filter(None, map(equation_number, paragraph.lines)), "")
            noun = "Equation" if number else ""
            self._outline.blocks.append(
                Block(span.start, span.end, BlockKind.EQUATION, noun, number)
            )
        self._place(text, span.start)

    def _grid(self, grid: Paragraph) -> None:
        rows = [[self._cell(lines) for lines in row] for row in grid_rows(grid.lines)]
        table = self._outline.table([[str(text) for text in row] for row in rows], header_rows=0)
        for texts, cells in zip(rows, table.rows, strict=True):
            for text, cell in zip(texts, cells, strict=True):
                self._place(text, cell.start)

    def _cell(self, lines: list[Line]) -> _Text:
        text = _Text(self._spelling, self._notes)
        text.add_lines(lines)
        return text

    def _place(self, text: _Text, start: int) -> None:
        self.placed += [(start + offset, word) for offset, word in text.placed]
        self._outline.blocks += [
            Block(start + first, start + last, BlockKind.FOOTNOTE) for first, last in text.footnotes
        ]


def _code(placed: Placed) -> list[Block]:
    """The runs of words in a typewriter font, unless that is the font of the prose."""
    if sum(word.style.font.monospaced for _, word in placed) > _MOST_CODE * len(placed):
        return []
    runs = groupby(placed, lambda each: each[1].style.font.monospaced)
    # A hyphen that was mended is in the word and no longer in the text.
    return [
        Block(run[0][0], run[-1][0] + len(run[-1][1].text.removesuffix("-")), BlockKind.CODE)
        for run in (list(words) for monospaced, words in runs if monospaced)
    ]


def _untitled_abstract(paragraphs: list[Paragraph]) -> Paragraph | None:
    """Some journals print no "Abstract": it is the long paragraph before the first heading."""
    opening: list[Paragraph] = []
    for paragraph in paragraphs:
        if ABSTRACT_TITLE.match(paragraph.text) or paragraph.page > 1:
            return None
        if paragraph.kind == Kind.HEADING:
            return opening[0] if len(opening) == 1 else None
        text = paragraph.text
        if paragraph.kind == Kind.TEXT and len(text) > _ABSTRACT_CHARACTERS and text.endswith("."):
            opening.append(paragraph)
    return None


def _letter_appendices(manuscript: Manuscript) -> None:
    """In "A Proofs", only the numbered sections before it show that "A" is not a word."""
    numbered, letter = False, "A"
    for section in manuscript.sections:
        numbered = numbered or section.number[:1].isdigit()
        match = APPENDIX_LETTER.match(section.title)
        if numbered and not section.number and match and match[1] == letter:
            section.number, section.title = letter, section.title[match.end() :]
            letter = chr(ord(letter) + 1)
        section.appendix |= numbered and section.number[:1].isalpha()
