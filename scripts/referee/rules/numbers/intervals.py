"""Estimates that lie outside their own intervals."""

import math
import re
from collections.abc import Iterator

from referee.findings import Severity
from referee.manuscript.model import Span
from referee.rules.numbers.grid import Grid
from referee.rules.numbers.printed import APART, NUMBER, Number, Range, number, passages
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Regions, Subject

_CUES = ("CI", "CrI", "HDI", r"onfidence\sinterval", r"redible\sinterval")
_NAME = r"\b(?:CI|CrI|HDI|[Cc](?:onfidence|redible) interval)s?\b"
_BOUNDS = (
    rf"(?P<low>{NUMBER}) ?%? ?(?:[,;]|to|[-–—]) ?(?P<high>{NUMBER})(?P<percent> ?%)?"
    r"(?! ?[-–,;] ?\d+(?![\d.]* ?%))"
)
_INTERVAL = (
    rf"(?:\d\d(?:\.\d)? ?%[- ]?(?:\w+ )?)?{_NAME}(?:_?\d\d%?)?(?: [(\[]CI[)\]])?"
    rf"(?:[ =:,]| of| from){{0,4}}[\[(]? ?{_BOUNDS}"
)
_CELL = rf"({NUMBER}) ?%?\*{{0,3}} ?[\[(] ?{_BOUNDS} ?[\])]"
_ESTIMATE = rf"{APART}(?<![\w)]-)({NUMBER})( ?%)?"
_STATISTIC = (
    r"(?:\b(?:[tFzZpPnNUW]|df|SEM?|SD|se)|χ\^?2)(?:_[\w,]+| ?\([^()]*\))? ?[=<>≤≥:] ?$|± ?$"
)
# These may stand beside an interval for a difference that is not itself reported.
_BYSTANDER = r"(?:\b(?:M|Mdn|d|g|dz|d_z)|eta\S*|η\S*) ?= ?$"
_LONGEST_UNIT = 25
_HELP = "Check the estimate and both bounds against the analysis."


def _bounds(match: re.Match[str]) -> Range:
    low, high = sorted((number(match["low"]), number(match["high"])), key=lambda end: end.value)
    return Range(low.range.low, high.range.high)


def _meanings(estimate: re.Match[str], interval: re.Match[str]) -> Iterator[Range]:
    """The estimate on each scale that its interval may be given on."""
    value, lead = number(estimate[1]), estimate.string[: estimate.start()]
    bounds, percent_bounds = _bounds(interval), interval["percent"]
    yield value.range
    if not lead.rstrip().endswith("="):
        yield Number(-value.value, value.step).range  # "fell by 5 (-7 to -3)"
    if estimate[2] and not percent_bounds:
        for ratio in (value.value, 100 - value.value, 100 + value.value):
            yield Number(ratio, value.step).range.times(0.01)
    if percent_bounds and not estimate[2]:
        yield value.range.times(100)
    if re.search(r"\b[bBβ] ?= ?$", lead) and bounds.low > 0:
        # Log odds, if they lie in the middle of the logarithms of the bounds.
        low, high = math.log(bounds.low), math.log(bounds.high)
        if abs(value.value - (low + high) / 2) <= (high - low) / 10 + value.step:
            yield bounds


def _outside(lead: str, interval: re.Match[str]) -> tuple[re.Match[str], bool] | None:
    """The estimate before an interval, if nothing there fits it, and whether it surely is that."""
    numbers = list(re.finditer(_ESTIMATE, lead))
    estimates = [
        match
        for match in numbers
        if not re.search(_STATISTIC, lead[: match.start()])
        and (
            "." in match[1] or match[2] or match is numbers[-1] or "=" in lead[: match.start()][-2:]
        )
    ]
    if not estimates:
        return None
    last, bounds = estimates[-1], _bounds(interval)
    gap = re.sub(rf"\S+ ?[=<>≤≥±] ?{NUMBER}", "", lead[last.end() :])
    if len(gap) > _LONGEST_UNIT or not re.search(r"[(\[,;]\W*(?:with )?(?:an? )?$", gap):
        return None
    adjacent = last is numbers[-1]
    if (
        "." not in last[1]
        and not last[2]
        and re.search(r"(?:[A-Z][a-z]+\.?|\bin) $", lead[: last.start()])
    ):
        return None  # "Study 2", "in 2020"
    ranges = [found for match in estimates for found in _meanings(match, interval)]
    bystander = re.search(_BYSTANDER, lead[: last.start()])
    if any(bounds.meets(found) for found in ranges) or (bystander and not adjacent):
        return None
    if re.search(r"differen|\bvs\b|versus|compared|than", lead):
        sizes = [number(match[1]).range for match in estimates]
        gaps = (Range(a.low - b.high, a.high - b.low) for a in sizes for b in sizes if a is not b)
        if any(bounds.meets(gap) for gap in gaps):
            return None
    return last, not (bystander and re.search(r"\b[tF] ?[(_]", lead)) and (
        "." in last[1] or bool(last[2])
    )


def _hit(where: Span, estimate: str, interval: re.Match[str], *, sure: bool) -> Hit:
    bounds = f"{interval['low']} to {interval['high']}"
    summary = f"The estimate {estimate.strip()} lies outside its own interval, {bounds}."
    return Hit(where, summary, _HELP, None if sure else Severity.MINOR)


def _in_tables(subject: Subject) -> Iterator[Hit]:
    for table in subject.manuscript.tables:
        if not any(
            re.search(cue, subject.body[max(table.start - 300, 0) : table.end + 300])
            for cue in _CUES
        ):
            continue
        grid = Grid(subject.body, table)
        for _, column, cell in grid.data():
            match = re.fullmatch(_CELL, grid.text(cell))
            if match and not _bounds(match).meets(number(match[1]).range):
                named = re.search(_NAME, " ".join(grid.headings(column)))
                if named or "." in match["low"]:
                    yield _hit(cell, match[1], match, sure=bool(named))


@rule(Group.NUMBERS, Severity.MAJOR)
def estimate_outside_interval(subject: Subject) -> Iterator[Hit]:
    """An estimate that lies outside its own confidence or credible interval.

    As in `OR = 2.4, 95% CI [0.9, 1.6]`, in prose or in a table cell. It stays quiet when any
    estimate of the clause fits, allowing for rounding, percentages and log odds. Minor when the
    interval may belong to something that is not reported.
    """
    tables = Regions(subject.manuscript.tables)
    for passage in passages(subject.body, *_CUES):
        done = 0
        for interval in re.finditer(_INTERVAL, passage.text):
            start = interval.start()
            lead = passage.before(start)[-(start - done) :] if start > done else ""
            done = interval.end()
            if found := _outside(lead, interval):
                estimate, sure = found
                where = passage.span(start - len(lead) + estimate.start(), interval.end())
                if where.start not in tables:
                    yield _hit(where, estimate[0], interval, sure=sure)
    yield from _in_tables(subject)
