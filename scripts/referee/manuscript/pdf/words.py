"""The words of one page, in the order in which the file draws them."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
from msgspec import Struct
from pypdfium2 import raw

from referee.manuscript.pdf import glyphs
from referee.manuscript.pdf.glyphs import Font

Box = tuple[float, float, float, float]  # left, bottom, right, top, in the page's own space

_PDFIUM_HYPHEN = 2  # stands for a hyphen at the end of a line
_SPACES = frozenset(" \u00a0\u2002\u2003\u2009\u202f\t")
_BREAKS = frozenset("\r\n")
# PDFium may list an accent as far from its letter as the end of the line.
_ACCENT_REACH = [step for distance in range(1, 150) for step in (distance, -distance)]

_SLANT_TOLERANCE = 0.05  # in quarter turns


class Style(Struct, eq=False):
    """How one text object is drawn."""

    handle: Any
    font: Font
    size: float  # in points, as it appears on the page
    turns: int  # anticlockwise quarter turns
    slanted: bool  # at no right angle, as watermarks are
    colour: tuple[int, int, int]
    opacity: float


class Word(Struct, eq=False, gc=False):
    """Characters in one style with no space between them.

    `left`, `right` and `baseline` are measured with the word upright, and downwards.
    """

    text: str
    page: int  # from 0
    style: Style
    box: Box
    left: float
    right: float
    baseline: float
    spaced: bool | None  # whether a space precedes it; None where only its position can tell
    in_figure: bool = False
    rise: int = 0  # 1 for a superscript, -1 for a subscript


def address(pointer: Any) -> bytes:
    """A key that is equal for pointers to the same PDFium object."""
    return bytes(pointer)


def page_words(text_page: pdfium.PdfTextPage, page: int) -> list[Word]:
    handle = text_page.raw
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
    characters = [chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes]
    _attach_accents(text_page, characters)
    styles: dict[bytes, Style] = {}
    words: list[Word] = []
    rect, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    for first, last, key, spaced in _runs(handle, characters):
        style = styles.get(key) or styles.setdefault(key, _style(text_page, first))
        text = _spelling(handle, characters, first, last, style.font)
        if not text:
            continue
        raw.FPDFText_GetLooseCharBox(handle, first, rect)
        left, bottom, right, top = rect.left, rect.bottom, rect.right, rect.top
        raw.FPDFText_GetLooseCharBox(handle, last, rect)
        left, right = min(left, rect.left), max(right, rect.right)
        bottom, top = min(bottom, rect.bottom), max(top, rect.top)
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        upright = (
            (x.value, right, -y.value),
            (y.value, top, x.value),
            (-x.value, -left, y.value),
            (-y.value, -bottom, -x.value),
        )[style.turns]
        # A tall bar is drawn as a pile of short ones.
        if style.font.extension and words and words[-1].box[::2] == (left, right):
            continue
        if math.isfinite(left + bottom + right + top + x.value + y.value):
            words.append(Word(text, page, style, (left, bottom, right, top), *upright, spaced))
    return words


def _runs(handle: Any, characters: list[str]) -> Iterator[tuple[int, int, bytes, bool | None]]:
    """The first and last character of each word, its text object, and what precedes it."""
    first = last = -1
    current = b""
    spaced: bool | None = None
    for index, character in enumerate(characters):
        if not character:
            continue
        blank = character in _SPACES or character in _BREAKS
        key = b"" if blank else address(raw.FPDFText_GetTextObject(handle, index))
        if first >= 0 and key != current:
            yield first, last, current, spaced
            first, spaced = -1, None
        if blank:
            spaced = character in _SPACES or None
        else:
            first, last, current = index if first < 0 else first, index, key
    if first >= 0:
        yield first, last, current, spaced


def _spelling(handle: Any, characters: list[str], first: int, last: int, font: Font) -> str:
    text = "".join(characters[first : last + 1])
    if text[-1] == chr(_PDFIUM_HYPHEN) and raw.FPDFText_IsHyphen(handle, last):
        text = text[:-1] + "-"
    if font.extension:
        text = text.translate(glyphs.EXTENSION_SLOTS)
    elif not font.name and raw.FPDFText_HasUnicodeMapError(handle, first):
        text = text.translate(glyphs.T1_SLOTS)
    return glyphs.plain(text.replace("7→", "↦") if font.maths else text)  # TeX's \mapsto


def _attach_accents(text_page: pdfium.PdfTextPage, characters: list[str]) -> None:
    """Moves each accent onto the letter that it is drawn over, leaving "" in its place."""
    for index in [index for index, each in enumerate(characters) if each in glyphs.ACCENTS]:
        left, bottom, right, top = text_page.get_charbox(index)
        for other in (index + step for step in _ACCENT_REACH):
            letter = characters[other] if 0 <= other < len(characters) else ""
            if not letter.strip() or letter in glyphs.ACCENTS:
                continue
            start, low, end, high = text_page.get_charbox(other, loose=True)
            near = low - (high - low) / 4 < (bottom + top) / 2 < high + (high - low) / 4
            if near and start <= (left + right) / 2 <= end:
                characters[other] = glyphs.accented(letter, characters[index])
                characters[index] = ""
                # PDFium takes the step to an accent and back for a space or a new line.
                between = slice(min(index, other) + 1, max(index, other))
                if "".join(characters[between]).isspace():
                    characters[between] = [""] * len(characters[between])
                break


def _style(text_page: pdfium.PdfTextPage, index: int) -> Style:
    handle = text_page.raw
    text_object = raw.FPDFText_GetTextObject(handle, index)
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    width = math.hypot(matrix.a, matrix.b)
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / width if width else 0
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * height
    if not name.value:
        size = _bitmap_font_size(text_object, size, height)
    angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    mode = raw.FPDFTextObj_GetTextRenderMode(text_object)
    outlined = mode in (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
    unpainted = mode in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
    red, green, blue, alpha = (ctypes.c_uint(value) for value in (0, 0, 0, 255))
    get_colour = raw.FPDFText_GetStrokeColor if outlined else raw.FPDFText_GetFillColor
    get_colour(handle, index, red, green, blue, alpha)
    return Style(
        text_object,
        glyphs.font_named(name.value.decode("latin-1")),
        round(size, 1),
        round(angle) % 4,
        abs(angle - round(angle)) > _SLANT_TOLERANCE,
        (red.value, green.value, blue.value),
        0 if unpainted else alpha.value / 255,
    )


def _bitmap_font_size(text_object: Any, stated: float, scale: float) -> float:
    """A Type 3 font sets its own units, so its stated size may be far below what is drawn."""
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(text_object, left, bottom, right, top)
    drawn = min(top.value - bottom.value, right.value - left.value) * min(scale, 1)
    return drawn if drawn > 3 * stated else stated
