"""Sums that a sentence does in the open."""

import re
from collections.abc import Iterator

from referee.findings import Severity
from referee.rules.numbers.printed import APART, NUMBER, Number, Range, number, passages
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Subject

_UNIT = r"(?: ?%| (?!to\b|by\b|an?\b|and\b|or\b|in\b|on\b|for\b|with\b|which\b)[A-Za-zµ/]{1,12}\b)?"
# "(baseline)", "on the test set"
_ASIDE = (
    r"(?: \((?!an? )[A-Za-z][^()]{0,25}\)"
    r"| (?:on|for|with|in|at)(?: [A-Za-z][\w-]{0,20}){1,3}(?=,| to | \())?"
)
_ENDS = (
    rf"[Ff]rom (?P<a>{NUMBER})(?P<a_unit>{_UNIT}){_ASIDE}"
    rf" to (?P<b>{NUMBER})(?P<b_unit>{_UNIT}){_ASIDE}"
)
_NOUN = (
    r"(?:gain|improvement|increase|rise|boost|jump|reduction|decrease"
    r"|drop|decline|fall|saving|speed-?up|difference|change)"
)
_HEDGE = r"(?:(?:about|roughly|nearly|almost|approximately|around|over|more than|at least) |≈ ?)?"
_POINTS = r"percentage[- ]points?|% points?|points?|pp|p\.p\.|pts"
_AMOUNT = (
    rf"({_HEDGE})({NUMBER})[- ]?({_POINTS}|%|percent\b|×|x\b|fold|times|[A-Za-zµ/]{{1,12}}\b)?"
)
_KIND = r"(?:(?:relative|absolute|net) )?"
_LINK = r" ?[,(—–:;] ?(?:(?:i\.e\.|that is|which is|or|representing|corresponding to|for),? )?"
# What may follow the two ends, and what may come before them.
_AFTER = (
    rf"{_LINK}an? {_KIND}{_NOUN} of (?:a factor of )?{_AMOUNT}",
    rf"{_LINK}an? {_AMOUNT} ?{_KIND}{_NOUN}",
    rf" ?\((?=[-+]){_AMOUNT}(?: relative| absolute)?\)",
)
_BEFORE = (
    rf"(?:\bby|{_NOUN} of) (?:a factor of )?{_AMOUNT}(?: relative| absolute)?,? ?\(?$",
    rf"\ban? {_AMOUNT} ?{_KIND}{_NOUN},? ?\(?$",
)
_NOT_A_CHANGE = r"\b(?:rang|var[yi]|span|swe[ep])\w* (?:\S+ ){0,3}$|\b(?:as|when) (?:\S+ ){1,5}$"
_HEDGED_BY = 0.15
_SHARE = r"(?P<part>\d[\d,]{0,11})(?: ?/ ?| (?:out )?of (?:the )?)(?P<whole>[1-9][\d,]{0,11})(?<!,)"
_PERCENT = r"(?P<percent>\d{1,3}(?:\.\d{1,6})?) ?%"
_SHARES = (
    rf"{APART}(?<![,/]){_SHARE}(?: [a-z]+s| people| children| women| men)? \({_PERCENT}\)",
    rf"{APART}(?<![,±]){_PERCENT} \({_SHARE}\)",
)


def _ratio(top: Range, bottom: Range) -> Range:
    return Range(top.low / bottom.high, top.high / bottom.low if bottom.low else float("inf"))


def _changes(ends: re.Match[str], unit: str, wording: str) -> list[Range]:
    """What the amount could rightly be, the plainest first; none if it measures another thing."""
    a, b = number(ends["a"]), number(ends["b"])
    gap = Number(b.value - a.value, a.step + b.step).size
    small, large = sorted((a.size, b.size), key=lambda size: size.high)
    own_unit = ends["b_unit"].strip()
    absolute = [gap, *([gap.times(100)] if large.low <= 1 and own_unit != "%" else [])]
    if unit in ("×", "x", "fold", "times") or "factor" in wording:
        return [_ratio(large, small), _ratio(gap, small), _ratio(small, large)]
    if unit in ("%", "percent"):
        relative = [_ratio(gap, a.size)]
        if "speed" in wording or "faster" in wording:
            relative.append(_ratio(gap, b.size))
        if "error" in wording or (b.value > a.value and re.search("reduc|decreas", wording)):
            full = 1 if large.low <= 1 else 100
            relative.append(_ratio(gap, Number(full - a.value, a.step).size))
        relative = [ratio.times(100) for ratio in relative]
        if "relative" in wording or (own_unit != "%" and large.low > 100):
            return relative
        return absolute + relative if own_unit == "%" else relative + absolute
    if (
        re.fullmatch(_POINTS, unit)
        or unit in ("", own_unit)
        or re.fullmatch("in|on|over|and|for", unit)
    ):
        return absolute
    return absolute if unit.isupper() and not own_unit else []


def _wrong_change(ends: re.Match[str], amount: re.Match[str], sentence: str) -> str:
    hedge, written, unit = amount.groups("")
    changes, stated = _changes(ends, unit, sentence.lower()), number(written).size
    if hedge:
        high = float("inf") if re.match("over|more|at", hedge) else stated.high * (1 + _HEDGED_BY)
        stated = Range(stated.low * (1 - _HEDGED_BY), high)
    if not changes or any(stated.meets(change) for change in changes):
        return ""
    a, b = number(ends["a"]).value, number(ends["b"]).value
    truth = f"a difference of {abs(b - a):.4g}"
    if a and b:
        truth += f" ({abs((b - a) / a):.1%} of the first, a factor of {max(a / b, b / a):.3g})"
    claim = f"{written}{unit if unit in '%×x' else ' ' + unit}"
    return f"From {ends['a']} to {ends['b']} is {truth}, not {claim}."


@rule(Group.NUMBERS, Severity.MAJOR)
def change_mismatch(subject: Subject) -> Iterator[Hit]:
    """A stated gain or loss that does not follow from its two ends.

    As in `from 71.2 to 74.5, a gain of 5.3 points`. Differences, relative changes, percentage
    points and factors are each recomputed, allowing for rounding and for words such as "about".
    Minor when the ends are bare whole numbers, which may be settings.
    """
    for passage in passages(subject.body, r"rom[\s~]\$?[-−+]?\.?\d[\s\S]{0,50}?\sto\s"):
        for ends in re.finditer(_ENDS, passage.text):
            lead, rest = passage.before(ends.start())[-80:], passage.text[ends.end() :][:100]
            if not re.search(rf"{_NOUN}|\bby\b|\([-+]", lead + rest):
                continue
            years = all(re.fullmatch(r"(?:1[6-9]|2[01])\d\d", ends[end]) for end in "ab")
            if (
                years
                or ends["a_unit"] not in ("", ends["b_unit"])
                or re.search(_NOT_A_CHANGE, lead)
            ):
                continue
            measured = "." in ends["a"] + ends["b"] or "%" in ends["b_unit"] or ends["a_unit"]
            found = [re.match(pattern, rest) for pattern in _AFTER]
            if measured:
                found += (re.search(pattern, lead) for pattern in _BEFORE)
            amount = next(filter(None, found), None)
            if amount and (summary := _wrong_change(ends, amount, passage.sentence(ends.start()))):
                advice = "Correct whichever of the three numbers is wrong."
                yield Hit(
                    passage.span(*ends.span()),
                    summary,
                    advice,
                    None if measured else Severity.MINOR,
                )


@rule(Group.NUMBERS, Severity.MINOR)
def percentage_mismatch(subject: Subject) -> Iterator[Hit]:
    """A percentage that is not the share printed beside it.

    As in `12 of 40 patients (35%)` or `35% (12/40)`. It may be rounded or cut short.
    """
    for passage in passages(subject.body, r"%\$?\)", r"%\$?\s\(\$?\d"):
        if not re.search(r"\d(?: ?/ ?| of (?:the )?| out of )\d", passage.text):
            continue
        for match in (found for pattern in _SHARES for found in re.finditer(pattern, passage.text)):
            share = 100 * number(match["part"]).value / number(match["whole"]).value
            stated = number(match["percent"])
            if share <= 100 and not Range(
                stated.range.low, stated.value + stated.step * 0.999
            ).meets(Range(share, share)):
                yield Hit(
                    passage.span(*match.span()),
                    f"{match['part']} of {match['whole']} is {share:.3g}%, "
                    f"not {match['percent']}%.",
                    "Correct the counts or the percentage, or name the denominator.",
                )
