"""Means that no set of whole numbers could have."""

import math
import re
from collections.abc import Iterator

from referee.findings import Severity
from referee.rules.numbers.printed import Range, number, passages
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Subject

_CUES = (
    r"M[}$~\s]{0,4}=[$~\s]{0,4}\d+\.\d",
    r"ean\b[^.\d]{0,60}\d+\.\d",
    r"verage\b[^.\d]{0,60}\d+\.\d",
)
_MEAN = (
    r"\b(?:M ?=|(?:[Mm]ean|[Aa]verage)(?: [a-z-]+){0,6}? ?(?:=|\bof|\bwas|\bis)) ?"
    r"(\d{1,6}\.\d{1,3})(?!\d| ?%)"
)
_SIZE = (
    r"\b[nN] ?= ?([1-9]\d{0,3})(?![.,]?\d)|(?<![\d,.])([1-9]\d{0,3}) "
    r"(?:participants|respondents|subjects|students|patients|people|children|raters)\b"
)
_WHOLE = (
    r"likert|[- ]point (?:\w+ )?(?:scale|item)|scale (?:of|from) \d"
    r"|\b[01] ?(?:[-–]|to) ?\d+ scale|integer|whole.number|mean (?:number|count) of"
)
_COMPOSITE = (
    r"\bitems\b|(?:\d|two|three|four|five|six|ten|multi)-item|composite|averaged|subscale|\bindex"
    r"|trials|questions|adjusted|weighted|marginal|\bper\b|imput|slider|half"
)


@rule(Group.NUMBERS, Severity.MINOR)
def impossible_mean(subject: Subject) -> Iterator[Hit]:
    """A mean of whole numbers that is impossible for its sample size.

    Twenty ratings cannot average 3.48 (the GRIM test). It runs only where the paragraph shows that
    each person gave one whole number, as on a Likert item, and one sample size stands with the
    mean. Scales of several items and adjusted means are left alone.
    """
    for passage in passages(subject.body, *_CUES):
        lower = passage.text.lower()
        if not re.search(_WHOLE, lower) or re.search(_COMPOSITE, lower):
            continue
        means = list(re.finditer(_MEAN, passage.text))
        for match in means:
            rest = re.split(r"[);]|\bM ?=", passage.text[match.end() : match.end() + 60])[0]
            opened = re.split(r"[();]", passage.before(match.start()))[-1]
            # Several means and one sample size are groups of unknown size.
            scopes = [opened[-30:] + rest, *([passage.text] if len(means) == 1 else [])]
            found = (re.findall(_SIZE, scope) for scope in scopes)
            sizes = {int(a or b) for a, b in next(filter(None, found), [])}
            if len(sizes) != 1:
                continue
            size, mean = sizes.pop(), number(match[1])
            below = math.floor(mean.value * size) / size
            nearest = below, below + 1 / size
            if not any(mean.range.meets(Range(value, value)) for value in nearest):
                places = len(match[1].partition(".")[2])
                yield Hit(
                    passage.span(*match.span()),
                    f"{size} whole numbers cannot have the mean {match[1]}; the nearest possible "
                    f"are {nearest[0]:.{places}f} and {nearest[1]:.{places}f}.",
                    "Check the mean and the sample size, and report any missing answers.",
                )
