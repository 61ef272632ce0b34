"""What fonts and their glyphs stand for."""

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

# TeX draws an accent as a glyph of its own, over or under the letter.
ACCENTS = {
    "`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "˘": "\u0306",
    "˙": "\u0307", "¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327",
    "˛": "\u0328", "\u0338": "\u0338", "\u20d7": "\u20d7",
}  # fmt: skip
# TeX's bitmap fonts name no glyphs. These are the slots where its T1 encoding is not Latin-1.
T1_SLOTS = {
    0x10: "“", 0x11: "”", 0x12: "„", 0x13: "«", 0x14: "»", 0x15: "–", 0x16: "—", 0x19: "ı",
    0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl", 0x27: "’", 0x60: "‘", 0x88: "•",
    0x8A: "Ł", 0x9F: "§", 0xA3: "č", 0xA7: "ğ", 0xAA: "ł", 0xAB: "ń", 0xAE: "ő", 0xB0: "ř",
    0xB1: "ś", 0xB2: "š", 0xB3: "ş", 0xBA: "ž", 0xF7: "œ", 0xFF: "ß",
}  # fmt: skip
# The large operators and delimiters of TeX's extension font, which often names no glyphs either.
EXTENSION_SLOTS = {
    slot: symbol
    for symbol, slots in {
        "(": (0, 16, 18, 32), ")": (1, 17, 19, 33), "[": (2, 20, 34, 104), "]": (3, 21, 35, 105),
        "{": (8, 26, 40, 110), "}": (9, 27, 41, 111), "|": (12,), "∑": (80, 88), "∏": (81, 89),
        "∫": (82, 90), "⋃": (83, 91), "⋂": (84, 92), "√": (112, 113, 114, 115),
        "": (122, 123, 124, 125),
    }.items()
    for slot in slots
}  # fmt: skip

_PLAIN = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x200B, 0xFEFF, 0xFFFF]),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    0xF0B7: "•",  # the bullets of Word's Symbol and Wingdings fonts
    0xF0A7: "•",
    # A tall bracket is drawn in pieces, of which the top one stands for all.
    **dict.fromkeys(range(0xF8E6, 0xF8FF)),
    **{0xF8EB: "(", 0xF8F6: ")", 0xF8EE: "[", 0xF8F9: "]", 0xF8F1: "{", 0xF8FC: "}"},
}
_DOTTED = {"ı": "i", "ȷ": "j"}

_BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmb|sf[bs]x|cmssbx|[ot]b[io]?$|\.b$", re.I)
_ITALIC = re.compile(r"ital|obli|-it$|cm(bx)?(ti|sl)|sf(ti|sl|bi)|[ot]b?i$|\.i$", re.I)
_MATHS = re.compile(r"math|cm(mi|b?sy|ex)|ms[ab]m|symbol|[tp]x(mi|sy|ex)|eu[fs]m|rsfs", re.I)
_EXTENSION = re.compile(r"cmex|mathextension|[tp]xex", re.I)
_MONOSPACED = re.compile(
    r"mono(?!type)|courier|mon[l]|cm(i|sl)?tt|sf[ist]t|consol|menlo|monaco|t1?xtt|code(pro)?\b|typewr",
    re.I,
)
_SMALL_CAPITALS = re.compile(r"csc|caps|sfcc", re.I)


class Font(Struct, frozen=True):
    name: str
    bold: bool
    italic: bool
    maths: bool
    monospaced: bool
    small_capitals: bool
    extension: bool


@lru_cache(maxsize=1024)
def font_named(name: str) -> Font:
    kinds = (_BOLD, _ITALIC, _MATHS, _MONOSPACED, _SMALL_CAPITALS, _EXTENSION)
    face = name.rpartition("+")[2]  # without the tag of a subset
    return Font(face, *(bool(kind.search(face)) for kind in kinds))


def accented(letter: str, accent: str) -> str:
    return unicodedata.normalize("NFC", _DOTTED.get(letter, letter) + ACCENTS[accent])


def plain(text: str) -> str:
    """Without ligatures and control characters, and with surrogate pairs joined."""
    if text.isascii() and text.isprintable():
        return text
    joined = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return unicodedata.normalize("NFC", joined.translate(_PLAIN))
