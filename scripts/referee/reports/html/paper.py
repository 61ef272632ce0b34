"""The reading text as rows, each beginning at a paragraph that has notes in the margin."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from html import escape

from markupsafe import Markup
from msgspec import Struct

from referee.findings import Finding
from referee.manuscript.model import Block, BlockKind, Manuscript, Table
from referee.reports.html.inline import Passages

# The browser lays out and typesets a row only when it comes near the screen.
_ROW_CHARACTERS = 4000
_CHARACTERS_A_LINE = 50
_LINE_END = re.compile(r"\n(?P<apart>\n+|(?= *(?:-|\d+\.) ))?")
_ITEM = re.compile(r"-(?= )|\d+\.(?= )")
_HASHES = re.compile(r"#+ ")
_NAME = re.compile(r"[^\W\d]{1,20}\.?(?: [A-Z]{0,4}[\d.]{0,12}\b)?[.:]?(?= )")  # "Lemma 4."
_NAMED = (BlockKind.THEOREM, BlockKind.PROOF, BlockKind.CAPTION, BlockKind.ALGORITHM)
_STYLED = (
    *_NAMED,
    BlockKind.FRONT_MATTER,
    BlockKind.QUOTATION,
    BlockKind.CODE,
    BlockKind.BIBLIOGRAPHY,
)


class Row(Struct):
    notes: list[str]  # ids
    paragraphs: list[Markup] = []
    characters: int = 0

    @property
    def lines(self) -> int:
        """A guess at its height, which stands in until it is laid out."""
        return self.characters // _CHARACTERS_A_LINE + len(self.paragraphs)


def rows_of(manuscript: Manuscript, findings: Mapping[str, Finding], text: Passages) -> list[Row]:
    paragraphs = list(_Setter(manuscript, text).paragraphs())
    ends = [end for _, end, _ in paragraphs]
    notes: dict[int, list[str]] = {}
    for span, name in sorted((f.span, name) for name, f in findings.items() if f.span):
        notes.setdefault(min(bisect_right(ends, span[0]), len(ends) - 1), []).append(name)
    rows: list[Row] = []
    for index, (start, end, html) in enumerate(paragraphs):
        if index in notes or not rows or rows[-1].characters > _ROW_CHARACTERS:
            rows.append(Row(notes.get(index, [])))
        rows[-1].paragraphs.append(Markup(html))
        rows[-1].characters += end - start
    return rows


class _Setter:
    def __init__(self, manuscript: Manuscript, passages: Passages) -> None:
        self._manuscript, self._text, self._passages = manuscript, manuscript.text, passages
        self._headings = {block.start for block in manuscript.blocks_of(BlockKind.HEADING)}
        captions = manuscript.blocks_of(BlockKind.CAPTION)
        self._caption_edges = {edge for block in captions for edge in (block.start, block.end)}
        self._blocks = manuscript.blocks_of(*_STYLED)
        self._next_block = 0
        self._open_blocks: list[Block] = []

    def paragraphs(self) -> Iterator[tuple[int, int, str]]:
        at = 0
        for table in self._manuscript.tables:
            if table.start >= at and any(table.rows) and not self._passages.in_formula(table.start):
                yield from self._running_text(at, table.start)
                yield table.start, table.end, self._table(table)
                at = table.end
        yield from self._running_text(at, len(self._text))

    def _running_text(self, start: int, end: int) -> Iterator[tuple[int, int, str]]:
        # Other line ends are only where the source happened to wrap.
        breaks = (
            gap.span()
            for gap in _LINE_END.finditer(self._text, start, end)
            if gap["apart"] is not None or not self._caption_edges.isdisjoint(gap.span())
        )
        for stop, following in (*breaks, (end, end)):
            if self._passages.in_formula(stop):
                continue
            stretch = self._text[start:stop]
            if words := stretch.strip("\n").rstrip():
                start += len(stretch) - len(stretch.lstrip("\n"))
                yield start, stop, self._paragraph(start, start + len(words))
            start = following

    def _paragraph(self, start: int, end: int) -> str:
        marked = self._passages.marked
        if start in self._headings and (hashes := _HASHES.match(self._text, start)):
            level = min(len(hashes[0]) + 1, 6)
            return f"<h{level}>{marked(hashes.end(), end)}</h{level}>"
        if not start and self._text[:end] == self._manuscript.title:
            return f'<h2 class="title">{marked(start, end)}</h2>'
        blocks = self._blocks_around(start, end)
        classes = [block.kind.value for block in blocks]
        classes += ["item"] * bool(_ITEM.match(self._text, start))
        opening = f'<p class="{escape(" ".join(classes))}">' if classes else "<p>"
        opens = any(block.start == start and block.kind in _NAMED for block in blocks)
        if opens and (name := _NAME.match(self._text, start, end)):
            named = name.end()
            return f"{opening}<b>{marked(start, named)}</b>{marked(named, end)}</p>"
        return f"{opening}{marked(start, end)}</p>"

    def _blocks_around(self, start: int, end: int) -> list[Block]:
        """Paragraphs come in reading order, so each block is opened and closed once."""
        blocks = self._blocks
        while self._next_block < len(blocks) and blocks[self._next_block].start <= start:
            self._open_blocks.append(blocks[self._next_block])
            self._next_block += 1
        self._open_blocks = [block for block in self._open_blocks if block.end >= end]
        return self._open_blocks

    def _table(self, table: Table) -> str:
        rows = []
        for number, cells in enumerate(table.rows):
            row = ['<tr class="ruled">' if number in table.rules else "<tr>"]
            for cell in cells:
                html = self._passages.marked(cell.start, cell.end)
                content = f"<b>{html}</b>" if cell.bold else html
                row.append(f'<td colspan="{cell.columns}">{content}</td>')
            rows.append("".join([*row, "</tr>"]))
        return f'<div class="grid" tabindex="0"><table>{"".join(rows)}</table></div>'
