"""p-values, recomputed from their test statistics."""

import math
import re
from collections.abc import Iterator
from functools import cache, cached_property

from msgspec import Struct

from referee.findings import Severity
from referee.rules.numbers.printed import NUMBER, Number, Passage, Range, number, passages
from referee.rules.registry import CannotRunError, Group, Hit, rule
from referee.rules.subject import Subject

ALPHA = 0.05
# Past these, the series behind the tail areas take seconds or more.
MAX_EFFECT_DEGREES = 200
MAX_ERROR_DEGREES = 10_000_000
_REACH = 1000  # how far off in its paragraph a remark still covers a test
_NEGLIGIBLE = 1e-100
_NEGLIGIBLE_EXPONENT = 1200

_CUE = (
    r"[\s$~\\,;}]{0,8}(?:[=<>≤≥]|\\[lg][a-z]{1,7})"
    r"[\s$~\\,;]{0,8}(?:\d?(?:[.,·]|\{,\})\d|\d ?[e×\\]|10\^)"
)
_CUES = (rf"p(?:\$?-values?|_\S{{1,24}})?{_CUE}", rf"P(?:\$?[- ]values?)?{_CUE}", r",\sn\.?s\b")
_DF = r"\d[\d.,]{0,11}"
_TEST = (
    r"(?<![\w\\^])(?P<test>[tFrzZ]|[χX] ?\^? ?2|[Cc]hi-squared?)"
    rf"(?: ?[(\[_] ?\(?(?:df ?= ?)?(?P<df>{_DF}(?:;? {_DF})?)(?:[,;]? ?[Nn] ?= ?[\d,]+)? ?[)\]]?)?"
    rf" ?(?P<sign>[=<>]) ?(?P<value>-?\d+,\d\d?(?!\d)|{NUMBER})"
    r"(?P<between>(?:[,;]? ?(?:[,;(] ?(?![tFzZχpP]\b)[^=,;.()|]{1,12}= ?-?[\d.]{1,12}"
    r"|\d\d ?% CI[ =:]{0,3}[\[(][^\])]{1,30}[\])]|\(?(?:one|two)-(?:tailed|sided)\)?)){0,4})"
    r"(?:[,;]| and| with)? ?\(?(?:(?P<ns>n\.?s\b)|[pP](?:[- ]value|_\w{1,12})? ?"
    rf"(?P<relation>[=<>≤≥]) ?(?P<p>0?,\d+|{NUMBER}))"
)
_ONE_TAILED = r"(?:\b1|one|single)[- ](?:tail|side)|directional (?:test|hypothes)"
_TWO_TAILED = r"(?:\b2|two)[- ](?:tail|side)"
_METHODS = r"bonferroni|\bholm\b|\bfdr\b|false.discovery|tukey|[sš]id[aá]k|scheff|dunnett|hochberg"
_CORRECTED = (
    rf"{_METHODS}|greenhouse|huynh|(?<!un)corrected|(?<!un)adjusted|\bp_|multiple (?:compar|test)"
)
_ALL_CORRECTED = r"\bp[- ]values (?:\S+ ){0,6}(?:\w+-)?(?:corrected|adjusted)"
_RESAMPLED = r"permut|bootstrap(?!\w* (?:\S+ )?(?:ci|confid))|monte carlo|exact (?:test|p)|spearman"


class _Test(Struct):
    kind: str
    degrees: list[float]
    statistic: Range  # without its sign

    @property
    def is_too_large(self) -> bool:
        most = MAX_EFFECT_DEGREES if self.kind in ("F", "χ") else MAX_ERROR_DEGREES
        limits = (most, MAX_ERROR_DEGREES)
        return any(count > limit for count, limit in zip(self.degrees, limits, strict=False))

    @property
    def p(self) -> Range:
        size = self.statistic
        # Authors put both n and n - 2 in the brackets after r.
        fewer = [max(self.degrees[0] - 2, 1)] if self.kind == "r" else self.degrees
        return Range(_tail(self.kind, size.high, *self.degrees), _tail(self.kind, size.low, *fewer))


class _Habits:
    """What the paper says anywhere about its tests."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    @cached_property
    def one_tailed(self) -> bool:
        return bool(re.search(_ONE_TAILED, self._subject.lower_prose))

    @cached_property
    def corrects(self) -> bool:
        return bool(re.search(_METHODS, self._subject.lower_prose))

    @cached_property
    def all_corrected(self) -> bool:
        about = passages(self._subject.body, "values")
        return any(re.search(_ALL_CORRECTED, passage.text.lower()) for passage in about)


@cache
def _tail(kind: str, size: float, first: float = 0, second: float = 0) -> float:
    """The p-value; two-tailed for z, t and r."""
    if size == 0 or math.isinf(size) or (kind == "r" and size >= 1):
        return float(size == 0)
    if kind == "z":
        return math.erfc(size / math.sqrt(2))
    if kind == "r":
        return _tail("F", first * size * size / (1 - size * size), 1, first)
    if kind == "t":
        return _tail("F", size * size, 1, first)
    # Importing it takes longer than checking a short paper.
    import mpmath

    exponent = second * math.log1p(first * size / second) if kind == "F" else size
    if exponent > _NEGLIGIBLE_EXPONENT:
        return 0
    if kind == "F":
        edge = second / (second + first * size)
        return float(mpmath.betainc(second / 2, first / 2, 0, edge, regularized=True))
    return float(mpmath.gammainc(first / 2, size / 2, regularized=True))


def _degrees(kind: str, match: re.Match[str]) -> list[float] | None:
    """None where they are absent, or can be read in two ways."""
    stated = re.search(r"\b(df|d\.f\.|[nN]) ?= ?(\d[\d.]*)", match["between"])
    written = match["df"] or ""
    if kind == "z":
        return None if written else []
    if not written and stated and (kind == "r" or stated[1].startswith("d")):
        written = stated[2]
    separator = r"[,;] " if " " in written else "," if kind == "F" else " "
    parts = re.split(separator, written.rstrip(",."))
    if len(parts) != (2 if kind == "F" else 1) or not all(re.fullmatch(NUMBER, p) for p in parts):
        return None
    degrees = [number(part).value for part in parts]
    return degrees if min(degrees) >= 1 else None


def _decimal(written: str) -> Number:
    """A number that may have a decimal comma."""
    return number(re.sub(r"^(-?0?),|,(?=\d\d?$)", r"\1.", written))


def _test(match: re.Match[str]) -> _Test | None:
    kind = match["test"].replace("Z", "z") if len(match["test"]) == 1 else "χ"
    degrees, value = _degrees(kind, match), _decimal(match["value"])
    # A whole z is a coordinate or a parameter.
    if degrees is None or (kind == "z" and value.step >= 1) or (kind == "r" and value.size.low > 1):
        return None
    sizes = {"=": value.size, "<": Range(0, value.size.high), ">": Range(value.size.low, math.inf)}
    return (
        _Test(kind, degrees, sizes[match["sign"]])
        if match["sign"] == "=" or value.value > 0
        else None
    )


def _claimed(match: re.Match[str]) -> Range | None:
    if match["ns"]:
        return Range(ALPHA, 1)
    p = _decimal(match["p"])
    if not 0 <= p.value <= 1:
        return None
    if match["relation"] == "=":
        return Range(p.size.low if p.value > _NEGLIGIBLE else 0, max(p.size.high, _NEGLIGIBLE))
    return Range(0, max(p.value, _NEGLIGIBLE)) if match["relation"] in "<≤" else Range(p.value, 1)


def _judged(habits: _Habits, passage: Passage, match: re.Match[str], test: _Test) -> Hit | None:
    claimed = _claimed(match)
    if claimed is None or (actual := test.p).meets(claimed):
        return None
    paragraph = passage.text[max(match.start() - _REACH, 0) : match.end() + _REACH].lower()
    sentence = passage.sentence(match.start()).lower()
    if re.search(_RESAMPLED, sentence):
        return None
    significant = (claimed.low + claimed.high) / 2 < ALPHA and claimed.low < ALPHA
    serious = actual.low > ALPHA if significant else actual.high < ALPHA < claimed.high
    advice = "Check the statistic, its degrees of freedom and the p-value against the analysis."
    half = actual.times(0.5)
    if test.kind in "tzr" or test.degrees[0] == 1:
        halved = half.meets(claimed)
        if not re.search(_TWO_TAILED, sentence) or re.search(_ONE_TAILED, sentence):
            if habits.one_tailed and (halved or Range(1 - half.high, 1 - half.low).meets(claimed)):
                return None
            if halved:
                serious, advice = False, "It fits a one-tailed test: say so, or correct it."
    if claimed.low > actual.high:
        if re.search(_CORRECTED, paragraph) or habits.all_corrected:
            return None
        if habits.corrects:
            serious, advice = False, "If this p-value is corrected, say so here; else check it."
    serious = serious and not re.search(_RESAMPLED, paragraph)
    middle = (
        test.statistic.low
        if math.isinf(test.statistic.high)
        else (test.statistic.low + test.statistic.high) / 2
    )
    p = _tail(test.kind, middle, *test.degrees)
    shown = f"p = {p:.2g}" if p > _NEGLIGIBLE else "p close to 0"
    crossing = f", on the other side of {ALPHA}" if serious else ""
    summary = f"“{match[0]}” does not add up: the statistic gives {shown}{crossing}."
    return Hit(passage.span(*match.span()), summary, advice, None if serious else Severity.MINOR)


@rule(Group.NUMBERS, Severity.MAJOR)
def p_value_mismatch(subject: Subject) -> Iterator[Hit]:
    """A p-value that does not follow from its test statistic.

    Recomputes t, F, chi-square, r and z tests, as in `t(28) = 1.20, p = .003`. It allows for the
    rounding of both numbers, inequalities, declared one-tailed tests, corrected p-values and
    resampling. Major when the right value lies on the other side of .05, else minor.
    """
    habits, skipped = _Habits(subject), []
    for passage in passages(subject.body, *_CUES):
        for match in re.finditer(_TEST, passage.text):
            test = _test(match)
            if test and test.is_too_large:
                skipped.append(passage.span(*match.span()))
            elif test and (hit := _judged(habits, passage, match, test)):
                yield hit
    if skipped:
        first = subject.manuscript.locate(skipped[0].start, skipped[0].end).address
        more = f", nor {len(skipped) - 1:,} more" if skipped[1:] else ""
        raise CannotRunError(
            f"{first}: a test with so many degrees of freedom is not recomputed{more}"
        )
