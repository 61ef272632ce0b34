"""The reading text as a Word document, for a paper that was not written in Word."""

import io
import re
from collections.abc import Iterator

import docx
from lxml import etree

from referee.manuscript.model import BlockKind, Manuscript, Table
from referee.manuscript.word.content import Bit, Kind
from referee.manuscript.word.package import Package
from referee.manuscript.word.reader import Placed
from referee.manuscript.word.xml import VAL, Element, W
from referee.reports.word.markup import bold, new_run

_TABLE_WIDTH = 8640  # twentieths of a point, between the template's margins
_STYLES = {BlockKind.CAPTION: "Caption", BlockKind.QUOTATION: "Quote", BlockKind.CODE: "MacroText"}
_HEADING = re.compile(r"(#{1,9}) ")
# Other line breaks are only where the source happened to wrap.
_PARAGRAPH_END = re.compile(
    r"(?P<display>\$\$[^$]++\$\$(?: \(\S++)?)\n*+|\n\n++|\n(?=- |\d++\. |\$\$)|(?<=^Abstract)\n",
    re.MULTILINE,
)


def rendered(manuscript: Manuscript) -> tuple[Package, Placed]:
    package = Package(_blank_document(), manuscript.main)
    body = package.xml(package.main)[0]
    page_settings = body[-1]
    page = _Page(manuscript, body)
    at = 0
    for table in manuscript.tables:
        if table.start >= at and any(table.rows):
            page.add_text(at, table.start)
            page.add_table(table)
            at = table.end
    page.add_text(at, len(manuscript.text))
    body.append(page_settings)
    package.mark_changed(body)
    return package, page.placed


def _blank_document() -> bytes:
    document, data = docx.Document(), io.BytesIO()
    document.core_properties.author = document.core_properties.comments = ""
    document.save(data)
    return data.getvalue()


class _Page:
    def __init__(self, manuscript: Manuscript, body: Element) -> None:
        self.placed: Placed = []
        self._text, self._title, self._body = manuscript.text, manuscript.title, body
        self._blocks = {block.start: block for block in manuscript.blocks_of(*_STYLES)}
        self._headings = {section.start for section in manuscript.sections}

    def add_text(self, start: int, end: int) -> None:
        for first, last in self._paragraphs(start, end):
            block = self._blocks.get(first)
            style = _STYLES[block.kind] if block and block.end >= last else ""
            if first in self._headings and (hashes := _HEADING.match(self._text, first)):
                first, style = hashes.end(), f"Heading{len(hashes[1])}"
            elif not first and self._text[first:last] == self._title:
                style = "Title"
            lines = style == _STYLES[BlockKind.CODE]
            for line in re.compile(".+" if lines else "(?s).+").finditer(self._text, first, last):
                self._add_paragraph(self._body, *line.span(), style)

    def add_table(self, table: Table) -> None:
        columns = max(sum(cell.columns for cell in row) for row in table.rows)
        element = etree.SubElement(self._body, f"{W}tbl")
        etree.SubElement(etree.SubElement(element, f"{W}tblPr"), f"{W}tblStyle", {VAL: "TableGrid"})
        grid = etree.SubElement(element, f"{W}tblGrid")
        for _ in range(columns):
            etree.SubElement(grid, f"{W}gridCol", {f"{W}w": str(_TABLE_WIDTH // columns)})
        for cells in filter(None, table.rows):
            row = etree.SubElement(element, f"{W}tr")
            for cell in cells:
                box = etree.SubElement(row, f"{W}tc")
                settings = etree.SubElement(box, f"{W}tcPr")
                etree.SubElement(settings, f"{W}gridSpan", {VAL: str(cell.columns)})
                self._add_paragraph(box, cell.start, cell.end, "", bold() if cell.bold else None)
        etree.SubElement(self._body, f"{W}p")

    def _paragraphs(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        ends = _PARAGRAPH_END.finditer(self._text, start, end)
        gaps = [(max(gap.start(), gap.end("display")), gap.end()) for gap in ends]
        for stop, following in (*gaps, (end, end)):
            if self._text[start:stop].strip():
                yield start, stop
            start = following

    def _add_paragraph(
        self, parent: Element, start: int, end: int, style: str, look: Element | None = None
    ) -> None:
        paragraph = etree.SubElement(parent, f"{W}p")
        if style:
            etree.SubElement(etree.SubElement(paragraph, f"{W}pPr"), f"{W}pStyle", {VAL: style})
        text = self._text[start:end].replace("\n", " ")
        run = new_run(text, look)
        paragraph.append(run)
        self.placed.append((start, Bit(Kind.TEXT, text, element=run, node=run[-1])))
