"""Results that only the abstract states."""

import re
from collections.abc import Iterator

from referee.errors import RefereeError
from referee.findings import Severity
from referee.manuscript.model import BlockKind
from referee.rules.numbers.facts import load_facts
from referee.rules.numbers.grid import Grid, value_of
from referee.rules.numbers.printed import APART, UNSIGNED, Number, Passage, Range, number, passages
from referee.rules.numbers.quantities import Quantities, Quantity, Role
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Subject, mask

_NEIGHBOURS = 12
_CHANGE = r"gain|improve|increase|reduc|decrease|drop|saving|speed-?up|margin|boost|fewer|less|more"
_DERIVED_BEFORE = (
    rf"(?:\bby|(?:{_CHANGE}|factor)\w* of)(?: [a-z]+){{0,3}} (?:[\d.]+%?(?:–| to | and ))?$"
)
_DERIVED_AFTER = (
    rf"[ -]?(?:\S+ ){{0,2}}(?:{_CHANGE}|\w+er than|higher|lower|better|faster|points?\b|pp\b|times)"
)
_HEDGE = (
    r"\b(?:over|than|above|below|under|least|most|within|nearly|almost"
    r"|about|around|roughly|approximately) $|[≈<>≤≥] ?$"
)
_HEDGED_BY = 0.1


def _series(subject: Subject, rest: str) -> Iterator[list[Number]]:
    """Numbers that a reader could compare: those of a paragraph, a table's row or its column."""
    for passage in passages(rest, r"\.\d", "%", r"\d ?(?:of|out|/|to)\b", r"\d\$?(?:x|×|\\times)"):
        yield [number(found) for found in re.findall(APART + UNSIGNED, passage.text)]
    for table in subject.manuscript.tables:
        grid = Grid(subject.body, table)
        lines: dict[tuple[str, int], list[Number]] = {}
        for row, column, cell in grid.data():
            if value := value_of(grid.text(cell)):
                lines.setdefault(("row", row), []).append(value)
                lines.setdefault(("column", column), []).append(value)
        yield from lines.values()


def _candidates(quantity: Quantity, series: list[Number]) -> Iterator[Range]:
    """All that a series offers as the source of a number."""
    derived = (
        quantity.multiplier
        or quantity.signed
        or re.search(_DERIVED_BEFORE, quantity.before)
        or re.match(_DERIVED_AFTER, quantity.after)
    )
    for value in series:
        if value.step < 1:
            yield from (Number(value.value * scale, 0).size for scale in (100, 0.01))
        if value.step < 1 or not quantity.decimal:
            # The body may round one place further than the abstract.
            coarser = quantity.number.step < value.step < min(11 * quantity.number.step, 1)
            yield value.size if coarser else Number(value.value, 0).size
    if series and re.search(r"average|\bmean\b", quantity.before + quantity.after):
        mean = sum(value.value for value in series) / len(series)
        yield from (Number(mean * scale, 0).size for scale in (1, 100))
    for at, first in enumerate(series):
        for second in series[at + 1 : at + (_NEIGHBOURS if derived else 2)]:
            low, high = sorted((abs(first.value), abs(second.value)))
            if derived and low:
                gap = high - low
                changes = [gap, *([100 * gap] if high <= 1 else [])]
                if quantity.percent:
                    changes += (100 * gap / low, 100 * gap / high)
                yield from (
                    Range(x, x) for x in (changes if quantity.percent else [*changes, high / low])
                )
            if quantity.percent and high and first.step == second.step == 1:
                yield Number(100 * low / high, 0).size


@rule(Group.NUMBERS, Severity.MINOR)
def abstract_only_number(subject: Subject) -> Iterator[Hit]:
    """A result in the abstract that appears nowhere else.

    It is often left over from an earlier run. A decimal, percentage or factor counts as found if
    the text or a table has it, rounded or as a fraction, or if it is a difference, ratio, share or
    mean of numbers that stand together. Figures are not read, so it is minor.
    """
    paper = subject.manuscript
    abstracts = paper.blocks_of(BlockKind.ABSTRACT)
    written = " ".join(subject.body[block.start : block.end] for block in abstracts)
    if not re.search(r"\d(?:\.\d|[\s$\\,]{0,4}(?:%|x\b|×|times|-fold|per ?cent))", written):
        return
    reader = Quantities(paper)
    rest = mask(reader.text, abstracts)
    if not re.search(r"[a-z] [a-z]", rest[abstracts[0].end :]):
        return
    stated = [
        q for block in abstracts for q in reader.of(Passage(reader.text, block.start, block.end))
    ]
    missing = [
        quantity
        for quantity in stated
        if (quantity.result_like or quantity.multiplier)
        and quantity.role in (Role.RESULT, Role.MEASURE)
        and not _repeated(quantity, rest)
        and _is_ours(quantity, subject)
    ]
    if not missing:
        return
    for series in _series(subject, rest):
        missing = [quantity for quantity in missing if not _follows_from(series, quantity)]
        if not missing:
            return
    for quantity in missing:
        yield Hit(
            quantity.span,
            f"The abstract gives {quantity.text}, which no text or table repeats or implies.",
            "Report the same result in the body, or correct the abstract.",
        )


def _follows_from(series: list[Number], quantity: Quantity) -> bool:
    wanted = quantity.number.size
    if re.search(_HEDGE, quantity.before):
        wanted = Range(wanted.low * (1 - _HEDGED_BY), wanted.high * (1 + _HEDGED_BY))
    return any(map(wanted.meets, _candidates(quantity, series)))


def _repeated(quantity: Quantity, rest: str) -> bool:
    """The quick and common case: the very same digits."""
    digits = re.escape(re.sub(r"^[-+]|[^\d]+$", "", quantity.text))
    ending = r"(?!\d)" if quantity.decimal else r"[\s$\\,]{0,4}(?:%|x\b|×|times)"
    return bool(re.search(rf"{digits}(?<![\d.]{digits}){ending}", rest))


def _is_ours(quantity: Quantity, subject: Subject) -> bool:
    """False for a number that the audit or a proposal's rules report already."""
    try:
        facts = load_facts(subject.files)
    except RefereeError:
        return False
    return facts.hold(quantity) if facts else not subject.files.paper.suite
