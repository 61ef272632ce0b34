"""Tells the words that a person sees from those that only a program reads.

The page is drawn with its text and without. A word that changes no pixel is hidden, whatever the
trick; one whose colour matches what lies behind it is hidden even under other text.
"""

import ctypes
import re
from collections import Counter
from collections.abc import Iterable
from itertools import cycle, groupby
from typing import Any

import pypdfium2 as pdfium
from msgspec import Struct
from pypdfium2 import raw

from referee.manuscript.pdf.fractions import with_fractions
from referee.manuscript.pdf.lines import build_lines
from referee.manuscript.pdf.words import Box, Style, Word, address, page_words
from referee.manuscript.visibility import FAINTEST_LEGIBLE_DIFFERENCE, SMALLEST_LEGIBLE_POINTS

MAX_FORM_DEPTH = 64
SPECK_POINTS = 2.0  # a figure's labels and a shrunken table may be tiny, but not this small

_MAX_PIXELS = 1600  # along a page's longer side
_SCAN_COVERAGE = 0.7
_STRIPS = 8
_INK = 40  # of 255
_LINES_OF_A_PAGE = 20
_STAMP_WORDS = 25  # what a library or a scanner prints on a scanned page
_SENTENCE_WORDS = 5
_MAX_COVERS = 200
_CAPTION = re.compile(r"(?i)fig|tab")
_WORD = re.compile(r"[^\W\d_]{2,}")


class Hidden(Struct):
    page: int
    text: str
    reason: str


class Page(Struct):
    words: list[Word]  # the visible ones
    hidden: list[Hidden]
    box: Box
    scanned: bool  # a picture, with no text to read
    recognised: bool  # a picture, read through its OCR layer


class _Picture:
    """A page as drawn with the objects that are active now."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.box = left, bottom, right, top = page.get_bbox()
        self._scale = min(1, _MAX_PIXELS / max(right - left, top - bottom, 1))
        bitmap = page.render(
            self._scale,
            draw_annots=False,
            rev_byteorder=True,
            force_bitmap_format=raw.FPDFBitmap_BGR,
        )
        self._width, self._height, self._stride = bitmap.width, bitmap.height, bitmap.stride
        self._pixels = bytes(bitmap.buffer)
        bitmap.close()

    def rows(self, box: Box) -> list[slice]:
        """Where a box's RGB pixels are, in any picture of this page."""
        left, bottom, right, top = box
        first = 3 * self._index(left - self.box[0], self._width)
        last = 3 * self._index(right - self.box[0], self._width) + 3
        upper = self._stride * self._index(self.box[3] - top, self._height)
        lower = self._stride * self._index(self.box[3] - bottom, self._height)
        return [slice(row + first, row + last) for row in range(upper, lower + 1, self._stride)]

    def differs(self, other: _Picture, rows: list[slice]) -> bool:
        return any(self._pixels[row] != other._pixels[row] for row in rows)

    def contrast(self, style: Style, row: slice) -> float:
        pixels = self._pixels[row]
        if pixels == pixels[:3] * (len(pixels) // 3):
            pixels = pixels[:3]
        differences = (abs(a - b) for a, b in zip(pixels, cycle(style.colour)))
        return style.opacity * max(differences)

    def inked(self, box: Box) -> bool:
        greens = b"".join(self._pixels[row][1::3] for row in self.rows(box))
        return max(greens) - min(greens) > FAINTEST_LEGIBLE_DIFFERENCE

    def has_lines(self) -> bool:
        """Whether some strip of it has the many bands of ink and paper that running text makes."""
        left, bottom, right, top = self.box
        step = (right - left) / _STRIPS
        for strip in range(_STRIPS):
            rows = self.rows((left + strip * step, bottom, left + (strip + 1) * step, top))
            greens = (self._pixels[row][1::3] for row in rows)
            inked = (max(row) - min(row) > _INK for row in greens)
            if sum(band for band, _ in groupby(inked)) >= _LINES_OF_A_PAGE:
                return True
        return False

    def _index(self, points: float, limit: int) -> int:
        return min(max(int(points * self._scale), 0), limit - 1)


class _Objects:
    """What a page is made of. A form is a group of objects, such as an included figure."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.texts: dict[bytes, tuple[Any, int]] = {}  # with its top-level object's position
        self.forms: set[int] = set()
        self.covers: list[tuple[int, Box]] = []
        self.bars: list[Box] = []
        self.has_images = False
        for position in range(raw.FPDFPage_CountObjects(page)):
            item = raw.FPDFPage_GetObject(page, position)
            if self._visit(item, position, 0) != raw.FPDF_PAGEOBJ_TEXT:
                left, bottom, right, top = box = _bounds(item)
                if min(right - left, top - bottom) > SMALLEST_LEGIBLE_POINTS:
                    self.covers.append((position, box))
                elif top - bottom < min(right - left, 2):
                    self.bars.append(box)
        self.covers = sorted(self.covers, key=lambda cover: -_area(cover[1]))[:_MAX_COVERS]

    def _visit(self, item: Any, position: int, depth: int) -> int:
        kind: int = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            self.texts[address(item)] = item, position
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            self.has_images = True
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
            self.forms.add(position)
            for index in range(raw.FPDFFormObj_CountObjects(item)):
                self._visit(raw.FPDFFormObj_GetObject(item, index), position, depth + 1)
        return kind

    def position(self, word: Word) -> int:
        return self.texts.get(address(word.style.handle), (None, -1))[1]

    def overdrawn(self, word: Word) -> bool:
        x, y, position = *_centre(word.box), self.position(word)
        return any(
            later > position and left <= x <= right and bottom <= y <= top
            for later, (left, bottom, right, top) in self.covers
        )


def read_page(page: pdfium.PdfPage, number: int) -> Page:
    """Leaves the page changed in memory: unrotated, and with its text switched off."""
    words = page_words(page.get_textpage(), number)
    page.set_rotation(0)
    objects = _Objects(page)
    _mark_figures(words, objects)
    shown = _Picture(page)
    _activate((item for item, _ in objects.texts.values()), False)
    bare = _Picture(page)
    # Visible text may stand on the very box that covers a word, so these are drawn alone.
    overdrawn = {word for word in words if objects.overdrawn(word)} if objects.covers else set()
    _activate((word.style.handle for word in overdrawn), True)
    alone = _Picture(page) if overdrawn else shown
    reasons = {word: _reason(word, alone if word in overdrawn else shown, bare) for word in words}

    typed = [word.text for word, reason in reasons.items() if not reason]
    pictured = objects.has_images and (
        sum(_area(box) for _, box in objects.covers) > _SCAN_COVERAGE * _area(bare.box)
        # A scan may be set within the margins, as a figure is. But it has no caption.
        or (len(typed) <= _STAMP_WORDS and not any(map(_CAPTION.match, typed)) and bare.has_lines())
    )
    recognised = []
    if pictured and len(typed) <= _STAMP_WORDS:
        unseen = (word for word in words if reasons[word] not in ("", "off the page"))
        recognised = [word for word in unseen if bare.inked(word.box)]
        reasons.update(dict.fromkeys(recognised, ""))
    visible, hidden = _separate(words, reasons, bare)
    unreadable = (
        len(visible) <= _STAMP_WORDS if pictured else not visible and bool(objects.covers)
    ) and bare.inked(bare.box)
    visible = with_fractions(visible, objects.bars)
    return Page(visible, hidden, bare.box, unreadable and not recognised, bool(recognised))


def _reason(word: Word, shown: _Picture, bare: _Picture) -> str:
    """Why a word cannot be seen, or nothing."""
    x, y = _centre(word.box)
    left, bottom, right, top = bare.box
    if not (left <= x <= right and bottom <= y <= top):
        return "off the page"
    if word.style.opacity * 255 < FAINTEST_LEGIBLE_DIFFERENCE:
        return "transparent"
    rows = bare.rows(word.box)
    if bare.contrast(word.style, rows[len(rows) // 2]) < FAINTEST_LEGIBLE_DIFFERENCE:
        return "white" if min(word.style.colour) > 200 else "the colour of its background"
    if word.style.size < SMALLEST_LEGIBLE_POINTS:
        return "tiny"
    return "" if shown.differs(bare, rows) else "covered"


def _separate(
    words: list[Word], reasons: dict[Word, str], bare: _Picture
) -> tuple[list[Word], list[Hidden]]:
    visible: list[Word] = []
    hidden = []
    for reason, group in groupby(words, reasons.__getitem__):
        passage = list(group)
        if not reason:
            visible += passage
            continue
        texts = [line.text for line in build_lines(passage)]
        sentence = any(len(_WORD.findall(text)) >= _SENTENCE_WORDS for text in texts)
        # Figures are full of stray labels: cropped away, painted over, or laid on their picture.
        label = all(word.in_figure for word in passage) or (
            reason == "transparent" and all(bare.inked(word.box) for word in passage)
        )
        legible = max(word.style.size for word in passage) >= SPECK_POINTS
        if reason == "tiny" and legible and (label or not sentence):
            visible += passage
        elif sentence or (not label and any(map(_WORD.search, texts))):
            hidden.append(Hidden(passage[0].page, " ".join(texts), reason))
    return visible, hidden


def _mark_figures(words: list[Word], objects: _Objects) -> None:
    """Text in a form belongs to a figure, unless the form is a whole page placed on this one."""
    if not objects.forms:
        return
    lengths: Counter[int] = Counter()
    for word in words:
        if word.text.islower():
            lengths[objects.position(word)] += len(word.text)
    pages = {form for form, length in lengths.items() if length > max(500, 0.8 * lengths.total())}
    figures = objects.forms - pages
    for word in words:
        word.in_figure = objects.position(word) in figures


def _activate(items: Iterable[Any], active: bool) -> None:
    for item in items:
        raw.FPDFPageObj_SetIsActive(item, active)


def _bounds(item: Any) -> Box:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
    return left.value, bottom.value, right.value, top.value


def _centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
