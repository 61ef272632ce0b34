"""Lays Markdown's blocks out as reading text, numbering what the renderer would."""

import re
from dataclasses import dataclass

from referee.manuscript.files import Format, SourceFile
from referee.manuscript.markdown import draft as inline
from referee.manuscript.markdown.attributes import (
    BRACES,
    Attributes,
    attributes,
    background,
    hiding,
)
from referee.manuscript.markdown.blocks import Kind, Node
from referee.manuscript.markdown.chunks import read_chunk
from referee.manuscript.markdown.crossrefs import FLOATS, STATEMENTS, noun_of
from referee.manuscript.markdown.draft import Draft, Mark
from referee.manuscript.markdown.headings import Headings
from referee.manuscript.markdown.inlines import write_inlines
from referee.manuscript.markdown.metadata import Metadata
from referee.manuscript.markdown.passage import Passage, Range
from referee.manuscript.markdown.tables import Grid
from referee.manuscript.markdown.tex import Context
from referee.manuscript.markdown.tokens import tokens_of
from referee.manuscript.markdown.veils import Veil
from referee.manuscript.model import AsideKind, Block, BlockKind, Span
from referee.manuscript.numerals import alphabetic
from referee.manuscript.outline import CAPTION, Outline, Piece
from referee.manuscript.visibility import WHITE

_FINAL_BRACES = re.compile(rf"{BRACES}\Z")
_CLOSING_HASHES = re.compile(r"(?<!\S)#++\s*+\Z")
_TABLE_CAPTION = re.compile(r"(?:[Tt]able)?:(?!:)\s*+")
_DEFINITION = re.compile(r"[:~]\s++")
_BOLD = re.compile(r"\*\*[^*]++\*\*|__.+__|<(b|strong)>.+</\1>")
_CLASS_NOUNS = {
    noun.lower(): noun for noun in (*STATEMENTS.values(), "Assumption", "Claim", "Axiom", "Proof")
}
_RAW_FORMATS = ("{=latex}", "{=tex}", "{=html}")


@dataclass
class _Div:
    start: int  # in the reading text
    source: Range
    background: str
    block: Block | None = None
    in_float: Block | None = None  # the outermost figure or table around its content
    veil: Veil | None = None


class Layout:
    def __init__(
        self, source: str, nodes: list[Node], metadata: Metadata, context: Context
    ) -> None:
        self.outline = Outline(Format.MARKDOWN, context.name, SourceFile(context.name, source))
        self.marks: list[Mark] = []
        self.asides: list[Veil] = []
        self.chunks: list[Range] = []
        self.title = ""
        self._source, self._nodes, self._context = source, nodes, context
        self._headings = Headings(nodes, metadata, source)
        self._divs = [_Div(0, (0, 0), WHITE)]
        self._lead = ""  # what opens the next paragraph: "Theorem 1. "
        self._parts = 0  # of the current float
        self._echo = metadata.flag("echo") is not False
        typed = any(n.kind == Kind.PARAGRAPH and self._is_typed_caption(n) for n in nodes)
        # Pandoc numbers every caption; Quarto and plain Markdown only those with a label.
        self._numbers_all = bool(metadata) and not typed and not context.name.endswith(".qmd")
        self._front_matter(metadata)
        index = 0
        while index < len(nodes):
            index += self._add(index)
        while len(self._divs) > 1:
            self._close_div(len(source))

    def _front_matter(self, metadata: Metadata) -> None:
        for name, kind in (
            ("title", None),
            ("subtitle", None),
            ("author", BlockKind.FRONT_MATTER),
            ("authors", BlockKind.FRONT_MATTER),
            ("abstract", BlockKind.ABSTRACT),
        ):
            for passage in metadata.passages(name):
                draft = self._draft(passage, "Abstract\n" if name == "abstract" else "")
                self._paragraph(draft, kind)
                if name == "title":
                    self.title = _without_notes(draft)

    def _add(self, index: int) -> int:
        """Adds a node, and says how many it took."""
        node = self._nodes[index]
        if node.kind == Kind.DIV_START:
            return self._open_div(index)
        if node.kind == Kind.DIV_END and len(self._divs) > 1:
            self._close_div(node.lines[0][1])
        elif self._divs[-1].veil:
            if node.kind == Kind.PARAGRAPH and self._passage(node).text.startswith(("$$", "\\")):
                self._draft(self._passage(node))  # for the macros that it defines
        elif node.kind == Kind.HEADING:
            self._heading(node)
        elif node.kind == Kind.CODE:
            self._code(node)
        elif node.grid:
            caption = self._table_caption(index + 1)
            self._table(node.grid, caption)
            return 1 + bool(caption)
        elif node.kind == Kind.PARAGRAPH:
            following = self._node(index + 1)
            if following and following.grid and (caption := self._table_caption(index)):
                self._table(following.grid, caption)
                return 2
            self._text(node, closes_div=bool(following and following.kind == Kind.DIV_END))
        return 1

    def _node(self, index: int) -> Node | None:
        return self._nodes[index] if index < len(self._nodes) else None

    def _passage(self, node: Node) -> Passage:
        return Passage.of_lines(self._source, node.lines)

    def _is_typed_caption(self, node: Node) -> bool:
        start, end = node.lines[0]
        return bool(CAPTION.match(self._source[start : min(end, start + 40)].replace("*", "")))

    def _draft(self, passage: Passage, lead: str = "", *, one_line: bool = False) -> Draft:
        draft = Draft(one_line=one_line)
        if passage.text:
            draft.insert(lead, passage.source()[0])
            write_inlines(draft, passage, self._context)
        return draft

    def _place(self, draft: Draft, at: int) -> None:
        self.marks += [m._replace(start=m.start + at, end=m.end + at) for m in draft.marks]

    def _paragraph(self, draft: Draft, kind: BlockKind | None = None) -> Span:
        at = self.outline.next_start
        self._place(draft, at)
        return self.outline.paragraph(draft.pieces, kind) if draft.pieces else Span(at, at)

    def _label(self, key: str, source: Range, noun: str = "", number: str = "") -> None:
        if key:
            at = self.outline.next_start
            self.marks.append(Mark(inline.Kind.LABEL, at, at, source, key))
            if noun:
                self._context.numbers.define(key, noun, number)

    def _heading(self, node: Node) -> None:
        passage, element = _with_attributes(self._passage(node))
        if closing := _CLOSING_HASHES.search(passage.text):
            passage = passage.cut(0, closing.start())
        if not passage.text.strip():
            return
        if node is self._headings.title:
            draft = self._draft(passage, one_line=True)
            self._paragraph(draft)
            self.title = _without_notes(draft)
            return
        level, number, lead = self._headings.advance(node, element, passage.text)
        draft = self._draft(passage, lead, one_line=True)
        self._label(element.id, passage.source(), "Section", number)
        self._headings.name(passage.text)
        words = len(_without_notes(draft))
        whole = Passage(draft.pieces)
        span = self.outline.heading(whole.pieces(0, words), level)
        notes = whole.pieces(words + 1, draft.length)
        shift = self.outline.paragraph(notes).start - words - 1 if notes else span.start
        for mark in draft.marks:
            at = shift if mark.start > words else span.start
            self.marks.append(mark._replace(start=mark.start + at, end=mark.end + at))

    @property
    def anchors(self) -> set[str]:
        """The names that headings get without asking."""
        return self._headings.anchors

    def _text(self, node: Node, *, closes_div: bool) -> None:
        passage = self._passage(node)
        if definition := _DEFINITION.match(passage.text):
            passage = passage.cut(definition.end())
        if passage.text.startswith("![") and self._figures(passage):
            return
        div = self._divs[-1]
        if closes_div and div.block and div.block.kind in FLOATS.values():
            draft = self._draft(passage, self._lead_of(div.block))
            self._caption(draft, div.block)
            return
        draft = self._draft(passage, self._lead + node.marker)
        self._lead = ""
        kind = BlockKind.LIST if node.listed else BlockKind.QUOTATION if node.quoted else None
        self._paragraph(draft, kind)

    def _figures(self, passage: Passage) -> bool:
        """Adds the images that make up a whole paragraph, whose descriptions are captions."""
        tokens = tokens_of(passage.text, self._context.link_names)
        images, index, at = [], 0, 0
        while at < len(passage.text):
            opening = tokens[index] if index < len(tokens) else None
            if not opening or opening.destination is None or opening.match[0] != "![":
                return False
            if passage.text[at : opening.start].strip():
                return False
            images.append((opening, tokens[opening.partner]))
            index, at = opening.partner + 1, tokens[opening.partner].end
        labelled = any(noun_of(attributes(opening.braces).id) for opening, _ in images)
        if len(images) > 1 and not (labelled or self._divs[-1].in_float):
            return False  # Their descriptions are not shown.
        for opening, closing in images:
            source, at = passage.source(opening.start, closing.end), self.outline.next_start
            self.marks.append(Mark(inline.Kind.IMAGE, at, at, source, opening.destination or ""))
            caption = passage.cut(opening.end, closing.start)
            self._float("Figure", attributes(opening.braces).id, caption, source)
        return True

    def _new_float(self, noun: str, key: str, source: Range) -> Block:
        at = self.outline.next_start
        if outer := self._divs[-1].in_float:
            self._parts += 1
            noun, number = outer.noun, outer.number + alphabetic(self._parts).lower()
        else:
            self._parts, number = 0, self._context.numbers.next(noun)
        self._label(key, source, noun, number)
        return Block(at, at, FLOATS[noun], noun, number, labels=[key] if key else [])

    def _lead_of(self, block: Block) -> str:
        return f"{block.name}: " if block.number.isdigit() else f"({block.number[-1]}) "

    def _caption(self, draft: Draft, block: Block) -> None:
        block.end = self._paragraph(draft, BlockKind.CAPTION).end
        block.title = " ".join(draft.text[len(self._lead_of(block)) :].split())

    def _float(self, noun: str, key: str, caption: Passage, source: Range) -> Block | None:
        """Adds a caption, numbered if the renderer would number it."""
        counted = self._numbers_all or self._divs[-1].in_float
        wanted = noun_of(key) in FLOATS or (counted and caption.text)
        if not wanted or CAPTION.match(caption.text.replace("*", "")):
            self._label(key, source)
            self._paragraph(self._draft(caption), BlockKind.CAPTION)
            return None
        block = self._new_float(noun_of(key) if noun_of(key) in FLOATS else noun, key, source)
        draft = Draft()
        draft.insert(self._lead_of(block), source[0])
        write_inlines(draft, caption, self._context)
        self._caption(draft, block)
        self.outline.blocks.append(block)
        return block

    def _table_caption(self, index: int) -> Passage | None:
        node = self._node(index)
        passage = self._passage(node) if node and node.kind == Kind.PARAGRAPH else Passage([])
        match = _TABLE_CAPTION.match(passage.text)
        return passage.cut(match.end()) if match and passage.text[match.end() :] else None

    def _table(self, grid: Grid, caption: Passage | None) -> None:
        caption = caption or Passage.of_lines(self._source, grid.caption or [])
        block = None
        if caption.text:
            words, element = _with_attributes(caption)
            block = self._float("Table", element.id, words, caption.source())
        rows = []
        for row in grid.rows:
            cells = [Passage.of_lines(self._source, cell, " ") for cell in row]
            drafts = [self._draft(cell, one_line=True) for cell in cells]
            if any(draft.pieces for draft in drafts):
                rows.append(list(zip(cells, drafts, strict=True)))
            else:
                for draft in drafts:
                    self._place(draft, self.outline.next_start)
        if not rows:
            return
        table = self.outline.table([[d.pieces for _, d in row] for row in rows], grid.header_rows)
        for row_cells, placed in zip(rows, table.rows, strict=True):
            for (passage, draft), cell in zip(row_cells, placed, strict=True):
                cell.bold = bool(_BOLD.fullmatch(passage.text))
                self._place(draft, cell.start)
        if block:
            block.end = table.end

    def _code(self, node: Node) -> None:
        if node.info in _RAW_FORMATS:
            self._paragraph(self._draft(self._passage(node)))
            return
        lines, chunk = node.lines, read_chunk(self._source, node)
        if chunk:
            self.chunks.append(node.extent)
            self._echo = self._echo and not chunk.hides_the_rest
            lines = chunk.code if (self._echo if chunk.shown is None else chunk.shown) else []
        if not lines or node.info.startswith("{="):
            self.asides.append(Veil(*node.extent, AsideKind.UNUSED))
        else:
            key = attributes(node.info).id
            self._label(key, node.extent, "Listing", key and self._context.numbers.next("Listing"))
            pieces: list[Piece] = []
            for start, end in lines:
                words = self._source[start:end].rstrip()
                pieces += [Piece("\n", pieces[-1].end, start)] if pieces else []
                pieces.append(Piece(words, start, start + len(words)))
            self.outline.paragraph(pieces, BlockKind.CODE)
        if chunk and (chunk.caption or noun_of(chunk.key) in FLOATS):
            self._float("Figure", chunk.key, chunk.caption or Passage([]), node.extent)

    def _open_div(self, index: int) -> int:
        node, outer = self._nodes[index], self._divs[-1]
        element, source = attributes(node.info), node.lines[0]
        behind = background(element) or outer.background
        div = _Div(self.outline.next_start, source, behind, None, outer.in_float, outer.veil)
        taken = 1
        if outer.veil:
            pass
        elif reason := hiding(element, outer.background):
            div.veil = Veil(*source, AsideKind.HIDDEN, reason)
        elif "content-hidden" in element.classes and not element.values:
            div.veil = Veil(*source, AsideKind.UNUSED)
        elif noun_of(element.id) in FLOATS:
            div.block = self._new_float(noun_of(element.id), element.id, source)
            div.in_float = outer.in_float or div.block
        else:
            taken += self._open_statement(div, element, self._node(index + 1))
        self._divs.append(div)
        return taken

    def _open_statement(self, div: _Div, element: Attributes, first: Node | None) -> bool:
        """Opens a theorem, a proof or any other div. Says if its first node was its title."""
        classes = (_CLASS_NOUNS.get(name.lower()) for name in element.classes)
        noun = noun_of(element.id) or next(filter(None, classes), "")
        number = self._context.numbers.next(noun) if noun and noun != "Proof" else ""
        self._label(element.id, div.source, noun, number)
        if "abstract" in element.classes:
            div.block = Block(div.start, div.start, BlockKind.ABSTRACT)
        titled = bool(first and first.kind == Kind.HEADING)
        if noun.lower() not in _CLASS_NOUNS:
            callout = titled and any(name.startswith("callout") for name in element.classes)
            if callout and first:
                self._paragraph(self._draft(self._passage(first)))
            return callout
        note = element.values.get("name", "")
        if titled and first:
            note = self._draft(self._passage(first), one_line=True).text
        kind = BlockKind.PROOF if noun == "Proof" else BlockKind.THEOREM
        div.block = Block(
            div.start, div.start, kind, noun, number, note, [element.id] * bool(element.id)
        )
        # Pandoc's own output spells the opening out.
        typed = first and self._passage(first).text.lstrip("*_").startswith(noun)
        self._lead = "" if typed else f"{div.block.name}{f' ({note})' if note else ''}. "
        return titled

    def _close_div(self, source_end: int) -> None:
        div = self._divs.pop()
        if div.veil and not self._divs[-1].veil:
            self.asides.append(div.veil._replace(start=div.source[1], end=source_end))
        if div.block and self.outline.next_start > div.start:
            div.block.end = self.outline.next_start - len("\n\n")
            self.outline.blocks.append(div.block)
        self._lead = ""


def _with_attributes(passage: Passage) -> tuple[Passage, Attributes]:
    braces = _FINAL_BRACES.search(passage.text, max(passage.text.rfind("{"), 0))
    return (
        (passage.cut(0, braces.start()), attributes(braces[0]))
        if braces
        else (passage, attributes(""))
    )


def _without_notes(draft: Draft) -> str:
    starts = (mark.start for mark in draft.marks if mark.kind == inline.Kind.FOOTNOTE)
    return draft.text[: min(starts, default=draft.length)].rstrip()
