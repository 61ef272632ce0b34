"""Lays a document's content out as reading text, and notes where in the XML each part lies."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from referee.manuscript.files import Format
from referee.manuscript.model import (
    Aside,
    AsideKind,
    Block,
    BlockKind,
    Graphic,
    Label,
    Manuscript,
    Notice,
    Span,
)
from referee.manuscript.outline import Outline
from referee.manuscript.sourcemap import SourceSpan
from referee.manuscript.word.citations import add_mentions
from referee.manuscript.word.content import (
    Bit,
    Field,
    Grid,
    Item,
    Kind,
    Paragraph,
    paragraphs,
    run_together,
    trimmed,
)
from referee.manuscript.word.package import Package
from referee.manuscript.word.roles import Role, is_contents, roles
from referee.manuscript.word.walk import Walker

Placed = list[tuple[int, Bit]]  # each bit with its offset in the reading text

_EQUATIONS = (Kind.MATHS, Kind.DISPLAY)
_NUMBER = r"\(\s*[A-Z]?\.?\d[\d.-]*[a-z]?\s*\)"
_AFTER_EQUATION = re.compile(rf"[\s.,;]*+({_NUMBER})?")
_NUMBER_INSIDE = re.compile(rf"\\# ?({_NUMBER})\$$")
# Paragraphs of these kinds make one block when they follow each other.
_RUNNING_KINDS = (BlockKind.ABSTRACT, BlockKind.BIBLIOGRAPHY)


def read_package(package: Package) -> tuple[Manuscript, Placed]:
    walker = Walker(package)
    items = list(_unpacked(walker.read(package.main)))
    layout = _Layout(package.name)
    role_of = iter(roles([item for item in items if isinstance(item, Paragraph)]))
    for item in items:
        if isinstance(item, Grid):
            layout.add_grid(item)
        else:
            layout.add_paragraph(item, next(role_of))
    for part in dict.fromkeys([*package.parts("header"), *package.parts("footer")]):
        bits = (bit for paragraph in paragraphs(walker.read(part)) for bit in paragraph.bits)
        layout.placed += [(layout.outline.next_start, b) for b in bits if b.kind == Kind.HIDDEN]
    manuscript = _finished(layout, package)
    return manuscript, layout.placed


def _unpacked(items: list[Item]) -> Iterator[Item]:
    """Opens the tables that only lay out an equation, a figure or a box."""
    for item in items:
        if isinstance(item, Paragraph):
            if is_contents(item):
                item.bits = [bit for bit in item.bits if not bit.text]
            yield item
            continue
        rows = [[p for cell in row for p in cell.paragraphs] for row in item.rows]
        if all(len(row) <= 1 for row in item.rows) or not any(p.text for r in rows for p in r):
            yield from paragraphs([item])
        elif all(_equation_number([b for p in row for b in p.bits]) for row in rows):
            yield from (replace(row[0], bits=[b for p in row for b in p.bits]) for row in rows)
        else:
            yield item


def _equation_number(bits: list[Bit]) -> str:
    """The number, if the bits are one equation and its number."""
    if sum(bit.kind in _EQUATIONS for bit in bits) != 1:
        return ""
    rest = "".join(bit.text for bit in bits if bit.kind not in _EQUATIONS)
    match = _AFTER_EQUATION.fullmatch(rest.strip())
    return (match and match[1]) or ""


def _displayed(bits: list[Bit]) -> Iterator[Bit]:
    """Sets display equations on lines of their own, followed by their numbers."""
    shown = [bit for bit in bits if bit.text.strip()]
    numbered = bool(_equation_number(bits))
    after_display = False
    for bit in bits:
        if bit.kind == Kind.DISPLAY or (bit.kind == Kind.MATHS and (numbered or len(shown) == 1)):
            inside = _NUMBER_INSIDE.search(bit.text)
            latex = bit.text[1 : inside.start() if inside else -1]
            if bit is not shown[0]:
                yield Bit(Kind.TEXT, "\n")
            yield replace(bit, text=f"$$ {latex.strip()} $$")
            if inside:
                yield Bit(Kind.TEXT, f" {inside[1]}")
            after_display = True
        elif after_display and bit.text:
            kept = bit.text.lstrip(" \n.,;" if numbered else " \n")
            if kept:
                yield Bit(Kind.TEXT, " " if numbered else "\n")
                yield replace(bit, text=kept, offset=bit.offset + len(bit.text) - len(kept))
                after_display = False
        else:
            yield bit


def _text(bits: list[Bit]) -> str:
    return "".join(bit.text for bit in bits)


class _Layout:
    def __init__(self, name: str) -> None:
        self.outline = Outline(Format.WORD, name)
        self.placed: Placed = []
        self.title = ""
        self._running: Block | None = None

    def add_paragraph(self, paragraph: Paragraph, role: Role) -> None:
        bits = trimmed(paragraph.bits)
        if not paragraph.text:
            self._place(self.outline.next_start, bits)
            return
        if role.kind == BlockKind.HEADING:
            self._add_heading(paragraph, role.level)
            return
        if role.is_title and not self.title:
            self.title = _text(bits[: _first_note(bits)])
        bits = list(_displayed(bits))
        if paragraph.marker:
            bits.insert(0, Bit(Kind.TEXT, f"{paragraph.marker.text} "))
        running = role.kind if role.kind in _RUNNING_KINDS else None
        # Outline is told of every abstract paragraph; the first one's block grows to hold the rest.
        continues = self._running is not None and self._running.kind == running
        kind = None if continues or running == BlockKind.BIBLIOGRAPHY else role.kind
        span = self.outline.paragraph(_text(bits), kind)
        self._place(span.start, bits)
        if continues and self._running:
            self._running.end = span.end
        else:
            self._running = Block(span.start, span.end, running) if running else None
            self.outline.blocks += [self._running] if self._running else []

    def add_grid(self, grid: Grid) -> None:
        rows = [[run_together(cell.paragraphs) for cell in row] for row in grid.rows]
        texts = [[_text(bits) for bits in row] for row in rows]
        # An empty line would end the paragraph.
        kept = [index for index, row in enumerate(texts) if any(row)]
        table = self.outline.table([texts[index] for index in kept], grid.header_rows or 1)
        cells = dict(zip(kept, table.rows, strict=True))
        at = table.start
        for index, row in enumerate(rows):
            for column, bits in enumerate(row):
                if index in cells:
                    cell = cells[index][column]
                    at, cell.columns = cell.start, grid.rows[index][column].columns
                    words = [bit for bit in bits if bit.node is not None and bit.text.strip()]
                    cell.bold = bool(words) and all(bit.look.bold for bit in words)
                at = self._place(at, bits)
        self._running = None

    def _add_heading(self, paragraph: Paragraph, level: int) -> None:
        cut = _first_note(paragraph.bits)
        bits, notes = (
            run_together([replace(paragraph, bits=paragraph.bits[:cut])]),
            paragraph.bits[cut:],
        )
        self._place(self.outline.heading(_text(bits), level).start, bits)
        if notes:
            notes[0].text = notes[0].text.lstrip()
            self._place(self.outline.paragraph(_text(notes)).start, notes)
        self._running = None

    def _place(self, at: int, bits: list[Bit]) -> int:
        for bit in bits:
            self.placed.append((at, bit))
            at += len(bit.text)
        return at


def _first_note(bits: list[Bit]) -> int:
    return next((at for at, bit in enumerate(bits) if bit.kind == Kind.NOTE_START), len(bits))


def _finished(layout: _Layout, package: Package) -> Manuscript:
    outline, fields = layout.outline, dict[Field, Span]()
    note_start = 0
    for at, bit in layout.placed:
        end = at + len(bit.text)
        if bit.kind in _EQUATIONS:
            outline.maths.append(Span(at, end))
        elif bit.kind == Kind.NOTE_START:
            note_start = at + bit.text.index("[")
        elif bit.kind == Kind.NOTE_END:
            outline.blocks.append(Block(note_start, end, BlockKind.FOOTNOTE))
        elif bit.text and bit.look.code:
            last = outline.blocks[-1] if outline.blocks else None
            if last and last.kind == BlockKind.CODE and last.end == at:
                last.end = end
            else:
                outline.blocks.append(Block(at, end, BlockKind.CODE))
        for field in bit.fields if bit.text else ():
            fields.setdefault(field, Span(at, end)).end = end
    manuscript = outline.manuscript(layout.title, find_maths=False)
    _add_silent_parts(manuscript, layout.placed, package)
    add_mentions(manuscript, fields)
    return manuscript


def _add_silent_parts(manuscript: Manuscript, placed: Placed, package: Package) -> None:
    def source(at: int) -> SourceSpan:
        at = min(at, len(manuscript.text) - 1)
        return SourceSpan(manuscript.main, at, at + 1)

    bookmarks = set()
    for at, bit in placed:
        if bit.kind == Kind.COMMENT:
            manuscript.asides.append(Aside(AsideKind.COMMENT, source(at), bit.detail))
        elif bit.kind == Kind.UNREAD:
            manuscript.notices.append(Notice("unread-object", bit.detail, source(at)))
        elif bit.kind == Kind.IMAGE:
            file = manuscript.main if package.has(bit.detail) else None
            manuscript.graphics.append(Graphic(bit.detail, source(at).start, source(at), file))
        elif bit.kind == Kind.BOOKMARK and bit.detail not in bookmarks:
            bookmarks.add(bit.detail)
            at = source(at).start
            manuscript.labels.append(Label(bit.detail, at, source(at), manuscript.place(at)))
    manuscript.asides += [
        Aside(AsideKind.HIDDEN, source(at), text, reason) for at, text, reason in _hidden(placed)
    ]
    manuscript.asides.sort(key=lambda aside: aside.source.start)


def _hidden(placed: Placed) -> Iterator[tuple[int, str, str]]:
    """Each unbroken stretch of hidden text: Word cuts a sentence into many runs."""
    words = ((at, bit) for at, bit in placed if bit.kind == Kind.HIDDEN or bit.text)
    for reason, group in groupby(words, lambda placed_bit: placed_bit[1].look.hidden):
        stretch = list(group)
        text = " ".join("".join(bit.detail or bit.text for _, bit in stretch).split())
        if reason and text:
            yield stretch[0][0], text, reason
