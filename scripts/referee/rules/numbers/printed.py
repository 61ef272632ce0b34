"""Numbers as papers print them, and passages with the typesetting taken out."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

from referee.manuscript.model import Span

_DIGITS = r"(?:(?:[1-9]\d{0,2}(?:,\d{3}){1,6}(?!\d)|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30})"
_POWER = r"(?:[eE][-+]?\d{1,3}| ?[×x·] ?10(?:\^ ?[-+]?|-)\d{1,3})?"
UNSIGNED = rf"(?:10\^ ?-?\d{{1,3}}|{_DIGITS}{_POWER})(?!\.?\d)"
NUMBER = rf"(?:[-+] ?)?{UNSIGNED}"
# What stands before a number of its own, as opposed to a piece of a name or of a longer number.
APART = r"(?<![\w.^])"

_SLACK = 1e-9  # for binary fractions
_PARAGRAPH_REACH = 2000
_SENTENCE_REACH = 400
_SENTENCE_END = r"(?<!\bvs)(?<!\bal)(?<!\b[ei]\.[ge])(?<!\bFig)[.?!] (?=[A-Z])|\|"
_TYPESETTING = (
    r"\{,\}|\}\{|[{}]|(?:[$~\u00a0\u2009\u202f\s]|\\[,;:! \n]|\\q?quad)+|\\[a-zA-Z]+|\\[%{}]"
    r"|[−⩽⩾％]|[⁻⁰¹²³⁴-⁹]+|(?<=\d)·(?=\d)(?!10\^)"
)
_SIGNS = {
    "{,}": ",", "}{": " ", "{": "", "}": "", "−": "-", "⩽": "≤", "⩾": "≥", "％": "%", "·": ".",
    r"\%": "%", r"\{": "{", r"\}": "}", r"\percent": "%", r"\chi": "χ", r"\times": "×",
    r"\cdot": "·", r"\pm": "±", r"\approx": "≈", r"\sim": "≈", r"\simeq": "≈", r"\lt": "<",
    r"\gt": ">", r"\ll": "<", r"\le": "≤", r"\leq": "≤", r"\leqslant": "≤", r"\ge": "≥",
    r"\geq": "≥", r"\geqslant": "≥", r"\uparrow": "↑", r"\downarrow": "↓", r"\to": "→",
    r"\rightarrow": "→", r"\beta": "β", r"\dagger": "†", r"\ddagger": "‡", r"\ast": "*",
}  # fmt: skip
_STYLES = (
    "\\text", "\\math", "\\left", "\\right", "\\big", "\\Big", "\\bm", "\\bold", "\\underline",
    "\\operatorname", "\\mbox", "\\num", "\\rm", "\\bf", "\\script", "\\tiny", "\\small",
)  # fmt: skip
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


class Range(Struct, frozen=True):
    low: float
    high: float

    def meets(self, other: Range) -> bool:
        slack = _SLACK * min(abs(self.high) + abs(self.low), abs(other.high) + abs(other.low))
        return self.low <= other.high + slack and other.low <= self.high + slack

    def times(self, factor: float) -> Range:
        return Range(self.low * factor, self.high * factor)


class Number(Struct, frozen=True):
    value: float
    step: float  # one unit of the last printed digit

    @property
    def range(self) -> Range:
        """All that rounds to it."""
        return Range(self.value - self.step / 2, self.value + self.step / 2)

    @property
    def size(self) -> Range:
        """The same, without its sign."""
        return Range(max(abs(self.value) - self.step / 2, 0), abs(self.value) + self.step / 2)


@lru_cache(maxsize=4096)
def number(written: str) -> Number:
    """The value of a match of NUMBER."""
    text = written.replace(",", "").replace(" ", "").lower()
    text = re.sub(r"^([-+]?)10\^", r"\g<1>1e", re.sub(r"[×x·]10\^?", "e", text))
    digits, _, power = text.partition("e")
    exponent = max(min(int(power or 0), 250), -250)
    decimals = len(digits.partition(".")[2])
    return Number(float(f"{digits}e{exponent}"), math.pow(10, exponent - decimals))


class Values:
    """Known magnitudes, quick to search."""

    def __init__(self, values: Iterable[float]) -> None:
        self._sorted = sorted({abs(value) for value in values})

    def hold(self, printed: Number, *, percent: bool) -> bool:
        """Whether one of them rounds to a number, as it is or as a percentage."""
        size = printed.size
        scales = (1, 0.01) if percent or abs(printed.value) > 1 else (1, 0.01, 100)
        return any(self._any_in(size.times(scale)) for scale in scales)

    def _any_in(self, wanted: Range) -> bool:
        at = bisect_left(self._sorted, wanted.low * (1 - _SLACK))
        return at < len(self._sorted) and self._sorted[at] <= wanted.high * (1 + _SLACK)


def _simplified(match: re.Match[str]) -> str:
    piece = match[0]
    if piece in _SIGNS:
        return _SIGNS[piece]
    if piece[0] in "⁻⁰¹²³⁴⁵⁶⁷⁸⁹":
        return "^" + piece.translate(_SUPERSCRIPTS)
    if piece[0] == "\\" and piece[1].isalpha() and "quad" not in piece:
        return "" if piece.startswith(_STYLES) else piece
    return " " if piece.strip("$") else ""


def plain(text: str) -> str:
    """`$p \\leq .05$` as `p ≤ .05`, so that one pattern serves every format."""
    return re.sub(_TYPESETTING, _simplified, text)


class Passage:
    """A stretch of the reading text made plain, which can still say where its parts are."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.start = start
        self._written = text[start:end]
        self.text = plain(self._written)

    def span(self, start: int, end: int) -> Span:
        return Span(self._offset(start), self._offset(end - 1) + 1)

    def before(self, offset: int) -> str:
        """The sentence up to an offset."""
        return re.split(_SENTENCE_END, self.text[max(offset - _SENTENCE_REACH, 0) : offset])[-1]

    def sentence(self, offset: int) -> str:
        rest = re.split(_SENTENCE_END, self.text[offset : offset + _SENTENCE_REACH], maxsplit=1)
        return self.before(offset) + rest[0]

    def _offset(self, offset: int) -> int:
        starts, shifts = self._shifts
        return self.start + offset + shifts[bisect_right(starts, offset) - 1]

    @cached_property
    def _shifts(self) -> tuple[list[int], list[int]]:
        starts, shifts = [0], [0]
        for match in re.finditer(_TYPESETTING, self._written):
            if lost := len(match[0]) - len(_simplified(match)):
                shifts.append(shifts[-1] + lost)
                starts.append(match.end() - shifts[-1])
        return starts, shifts


def passages(text: str, *cues: str) -> Iterator[Passage]:
    """The paragraphs that hold a cue. A cue that opens with a literal is searched fastest."""
    done = 0
    for at in sorted(match.start() for cue in cues for match in re.finditer(cue, text)):
        if at >= done:
            start = max(text.rfind("\n\n", done, at), done, at - _PARAGRAPH_REACH)
            end = text.find("\n\n", at)
            done = len(text) if end < 0 else end
            yield Passage(text, start, done)
