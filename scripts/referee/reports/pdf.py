"""A copy of the author's PDF, with each issue as a highlight and a note."""

import ctypes
import io
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from referee.findings import Finding, Severity
from referee.manuscript.model import Manuscript
from referee.manuscript.pdf import Reading, read_pages
from referee.manuscript.pdf.document import open_pdf
from referee.manuscript.pdf.words import Box, Word
from referee.manuscript.quotes import QuoteIndex
from referee.reports.text import one_line, printable

_COLOURS = {
    Severity.BLOCKER: (255, 150, 150),
    Severity.MAJOR: (255, 195, 120),
    Severity.MINOR: (255, 240, 130),
    Severity.NIT: (190, 220, 255),
}
_NOTE_SIZE = 20
_NOTE_STEP = 24


def annotated_pdf(
    manuscript: Manuscript, findings: Mapping[str, Finding], original: bytes
) -> bytes:
    """`findings` are by issue id. One with no passage to highlight becomes a note in the margin."""
    passages = _Passages(manuscript, read_pages(original, manuscript.main))
    notes: Counter[int] = Counter()
    with open_pdf(original, manuscript.main) as document:
        for issue, finding in findings.items():
            text, colour = _note_text(issue, finding), _COLOURS[finding.severity]
            words = passages.words(finding.span)
            _highlight(document, words, text, colour)
            for site in finding.sites:
                also = f"{issue}, another passage: {one_line(finding.title or finding.summary)}"
                _highlight(document, passages.words(site.span), also, colour)
            if not words:
                stated = finding.location.page if finding.location else None
                number = min(stated or 1, len(document)) - 1
                quote = one_line(finding.evidence_quote)
                text += f"\n\nNot in the visible text: “{quote}”" if quote else ""
                with closing(document[number]) as page:
                    _margin_note(page, notes[number], text, colour)
                notes[number] += 1
        copy = io.BytesIO()
        document.save(copy)
    return copy.getvalue()


class _Passages:
    """Finds the words on the page for a span of a manuscript's reading text."""

    def __init__(self, manuscript: Manuscript, reading: Reading) -> None:
        self._text, self._placed = manuscript.text, reading.words
        self._offsets = [offset for offset, _ in reading.words]
        same = manuscript.text == reading.manuscript.text
        self._quotes = None if same else QuoteIndex(reading.manuscript)

    def words(self, span: tuple[int, int] | None) -> list[Word]:
        if span and self._quotes:
            match = self._quotes.find(self._text[span[0] : span[1]])
            span = (match.start, match.end) if match else None
        if not span or span[0] >= span[1]:
            return []
        first = max(bisect_right(self._offsets, span[0]) - 1, 0)
        placed = self._placed[first : bisect_left(self._offsets, span[1])]
        return [word for offset, word in placed if offset + len(word.text) > span[0]]


def _note_text(issue: str, finding: Finding) -> str:
    heading = f"{issue} ({finding.severity})" + (f": {finding.title}" if finding.title else "")
    parts = [heading, finding.summary]
    parts += [f"To close: {finding.close_criterion}"] if finding.close_criterion else []
    return printable("\n\n".join(parts))


def _highlight(
    document: pdfium.PdfDocument, words: list[Word], text: str, colour: tuple[int, int, int]
) -> None:
    for number, on_page in groupby(words, lambda word: word.page):
        boxes = _line_boxes(list(on_page))
        with (
            closing(document[number]) as page,
            _annotation(page, raw.FPDF_ANNOT_HIGHLIGHT, _union(boxes), text, colour) as annotation,
        ):
            for left, bottom, right, top in boxes:
                corners = raw.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
                raw.FPDFAnnot_AppendAttachmentPoints(annotation, corners)


def _line_boxes(words: list[Word]) -> list[Box]:
    lines = [words[:1]]
    for word in words[1:]:
        before = lines[-1][-1]
        size = max(word.style.size, before.style.size)
        if abs(word.baseline - before.baseline) < 0.7 * size:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [_union([word.box for word in line]) for line in lines]


def _union(boxes: list[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _margin_note(
    page: pdfium.PdfPage, earlier: int, text: str, colour: tuple[int, int, int]
) -> None:
    left, bottom, _, top = page.get_bbox()
    column, row = divmod(earlier, max(int((top - bottom) / _NOTE_STEP) - 1, 1))
    x, y = left + _NOTE_STEP * (column + 0.5), top - _NOTE_STEP * (row + 0.5)
    box = x, y - _NOTE_SIZE, x + _NOTE_SIZE, y
    with _annotation(page, raw.FPDF_ANNOT_TEXT, box, text, colour) as annotation:
        raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT | raw.FPDF_ANNOT_FLAG_NOZOOM)


@contextmanager
def _annotation(
    page: pdfium.PdfPage, kind: int, box: Box, text: str, colour: tuple[int, int, int]
) -> Iterator[Any]:
    annotation = raw.FPDFPage_CreateAnnot(page, kind)
    left, bottom, right, top = box
    raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(left, top, right, bottom))
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *colour, 255)
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT)
    _set_text(annotation, b"T", "Referee")
    _set_text(annotation, b"Contents", text)
    yield annotation
    raw.FPDFPage_CloseAnnot(annotation)


def _set_text(annotation: Any, key: bytes, text: str) -> None:
    wide = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le", "replace"))
    raw.FPDFAnnot_SetStringValue(annotation, key, ctypes.cast(wide, raw.FPDF_WIDESTRING))
