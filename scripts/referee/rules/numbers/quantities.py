"""Every number of a paper, with the part that it plays in its sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from referee.manuscript.model import BlockKind, Manuscript, Span
from referee.rules.numbers.grid import HIGHER, LOWER
from referee.rules.numbers.printed import UNSIGNED, Number, Passage, number, passages, plain
from referee.rules.subject import Regions, mask

_REACH = 70
_LONGEST_BARE_MATHS = 200
_TOKEN = (
    rf"(?<![A-Za-z\d_.^@])(?<!\^-)(?<![A-Za-z]-)(?P<sign>(?<![\w)%\]-])[-+])?(?P<digits>{UNSIGNED})"
    r"(?P<mark> ?%| per ?cent\b| ?[x×](?! ?[\d\\]|[A-Za-z])|-fold)?"
)
_LIST = r"(?:[\d.e^×%-]++(?:,? and|,? or|,| to|–) ?){0,8}"
_NAMED = (
    r"(?:\b(?:sections?|secs?|chapters?|appendix|tables?|fig(?:ure)?s?|eq(?:uation|n)?s?|theorems?"
    r"|lemmas?|propositions?|corollary|definitions?|algorithm|assumption|step|versions?|v"
    r"|release|python|pytorch|tensorflow|cuda|ubuntu|matlab|numpy|scipy|scikit-learn|jax|llama"
    r"|gemini|claude|qwen|gpt|opengl|usb|bluetooth|apache|cc.by"
    rf"|arxiv:?|doi:?)|(?:sec|fig|eqn?)s?\.|§) ?\(?{_LIST}$"
)
_SETTINGS = (
    r"learning.?rates?|lr|dropout|momentum|decay|temperatures?|smoothing|warm.?up|step.?sizes?"
    r"|epsilon|thresholds?|tolerance|clipping|coefficient of the \w+|(?:loss|penalty) weights?"
    r"|discount|scal(?:e|ing)|regulari[sz]ation|significance level|top-p|alpha|beta|gamma|lambda"
)
_SET_BEFORE = (
    rf"(?:\b(?:{_SETTINGS})(?: (?:rate|factor|probability|ratio|value|strength|parameter))?"
    r"(?: ?(?:\\?\w{1,8}(?:_\w)? ?=|of|to|at|is|was|be|will|are|in|from|set|fixed|[=:(\[{])){0,4}"
    rf"|\b(?:set|fix)\w* (?:\S+ ){{0,5}}(?:to|at)|(?:\\in|∈) ?[\[({{]|\bhold out) ?{_LIST}$"
)
_SET_AFTER = (
    rf" ?(?:(?:{_SETTINGS})\b|(?:up|down).?sampl|(?:zoom|magnification)\b"
    r"|(?:of the \w+ )?(?:for|as) (?:the |a )?(?:train|valid|test|calibrat)"
    r"|of the training (?:data|set))"
)
_LEVEL = r" ?(?:CIs?\b|CrI|(?:\w+ )?(?:confidence|credible) [ilb]|significance|level\b)"
_UNITS = (
    r"[ -]?(?:[kMGT]?Hz|dBm?|[mµμn]?s|sec(?:ond)?s?|min(?:ute)?s?|h|hours?|days?|[kcmµμn]?m"
    r"|[KkMGT]i?B|[km]?[WVg]|°|\^\\circ|degrees?|pixels?|px|inch(?:es)?)(?![A-Za-z])"
)
_RESULT_BEFORE = (
    rf"(?:\b(?:{HIGHER}|{LOWER}|score|[tf] ?\([\d, ]+\))(?:[_@]\w+)? ?[=≈<>≤≥]"
    r"|\b(?:achiev|reach|attain|obtain|yield)\w* (?:\S+ ){0,2}\S+ ?[=≈]|\bp ?=(?= ?$)) ?$"
)


class Role(StrEnum):
    RESULT = "result"  # stated as a fact, for all that can be told
    SETTING = "setting"  # a hyperparameter, named as one
    MEASURE = "measure"  # it has a physical unit
    FORMULA = "formula"  # a part of a formula, or the value of a symbol


class Quantity(Struct):
    span: Span
    text: str
    number: Number
    role: Role
    decimal: bool
    percent: bool
    multiplier: bool
    signed: bool
    in_maths: bool
    before: str
    after: str

    @property
    def result_like(self) -> bool:
        return self.decimal or self.percent


class Quantities:
    """Reads the numbers of a paper, without those that only name a thing, as in Section 2.1."""

    def __init__(self, paper: Manuscript) -> None:
        apart = paper.blocks_of(BlockKind.CODE, BlockKind.BIBLIOGRAPHY, BlockKind.FRONT_MATTER)
        names = [*paper.citations, *paper.references, *_own_numbers(paper)]
        self.text = mask(paper.text, [*apart, *names])
        self._maths = paper.maths
        self._algorithms = Regions(paper.blocks_of(BlockKind.ALGORITHM))

    def __iter__(self) -> Iterator[Quantity]:
        for passage in passages(self.text, r"\d+"):
            yield from self.of(passage)

    def values(self) -> Iterator[float]:
        """The values alone, which is much quicker."""
        for passage in passages(self.text, r"\d+"):
            yield from (number(match["digits"]).value for match, _, _ in _tokens(passage))

    def of(self, passage: Passage) -> Iterator[Quantity]:
        for match, before, after in _tokens(passage):
            mark = (match["mark"] or "").strip()
            percent = mark.startswith(("%", "per"))
            span = passage.span(*match.span())
            maths = self._maths_at(span.start)
            role = self._role(span, maths, before, after, marked=bool(mark))
            value = number(match["digits"])
            multiplier = bool(mark) and not percent
            yield Quantity(
                span, match[0], value, role, value.step < 1, percent, multiplier,
                bool(match["sign"]), bool(maths), before, after,
            )  # fmt: skip

    def _maths_at(self, offset: int) -> str:
        index = bisect_right(self._maths, offset, key=lambda span: span.start) - 1
        if index < 0 or offset >= self._maths[index].end:
            return ""
        span = self._maths[index]
        return self.text[span.start : min(span.end, span.start + _LONGEST_BARE_MATHS)]

    def _role(self, span: Span, maths: str, before: str, after: str, *, marked: bool) -> Role:
        if re.search(_SET_BEFORE, before) or re.match(_SET_AFTER, after):
            return Role.SETTING
        if not marked and re.match(_UNITS, after):
            return Role.MEASURE
        if span.start in self._algorithms:
            return Role.FORMULA
        if (
            re.search(_RESULT_BEFORE, before)
            or re.match(r" ?± ?\d", after)
            or re.search(r"\d%? ?± ?$", before)
        ):
            return Role.RESULT
        symbolic = re.search(r"[^\W\d]|[\[{]", re.sub(r"(?<=\d)e(?=-?\d)", "", plain(maths)))
        return Role.FORMULA if symbolic or re.search(r"\b\w ?[=<>≤≥] ?$", before) else Role.RESULT


def _tokens(passage: Passage) -> Iterator[tuple[re.Match[str], str, str]]:
    """Each number that is no name or confidence level, with the text before and after it."""
    for match in re.finditer(_TOKEN, passage.text):
        before = passage.text[max(match.start() - _REACH, 0) : match.start()].lower()
        after = passage.text[match.end() : match.end() + _REACH]
        if not (re.match(_LEVEL, after) if match["mark"] else re.search(_NAMED, before)):
            yield match, before, after


def _own_numbers(paper: Manuscript) -> Iterator[Span]:
    """Where sections and equations print their own numbers."""
    for section in paper.sections:
        at = paper.text.find(section.number, section.start, section.start + 20)
        if section.number and at >= 0:
            yield Span(at, at + len(section.number))
        typed = re.match(r"\d[\d.]*(?= )", section.title)
        at = paper.text.find(section.title, section.start, section.start + 20 + len(section.title))
        if typed and at >= 0:
            yield Span(at, at + typed.end())
    for match in re.finditer(r"\$\$\s?(\([\w.]{1,12}\))", paper.text):
        yield Span(*match.span(1))
    for block in paper.blocks:
        if block.number and paper.text.startswith(block.name, block.start):
            yield Span(block.start, block.start + len(block.name))
