"""The paper's numbers against its facts file."""

import re
from collections.abc import Iterator

from referee.findings import Severity
from referee.rules.numbers.facts import Facts, load_facts
from referee.rules.numbers.grid import Grid, value_of
from referee.rules.numbers.quantities import Quantities, Quantity, Role
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Regions, Subject


def audit(subject: Subject, facts: Facts) -> Iterator[Hit]:
    """A hit for each number without a source; minor where it may be no result at all."""
    source = " or ".join(facts.names)
    advice = f"Correct the number, or add it to {facts.names[0]} if it is real."
    cells, percentages = _data_cells(subject)
    for quantity in Quantities(subject.manuscript):
        in_cell = quantity.span.start in cells
        if not (quantity.result_like or quantity.multiplier or in_cell) or facts.hold(quantity):
            continue
        if quantity.role == Role.FORMULA and not quantity.result_like:
            continue
        doubt = next(
            (
                why
                for values, why in facts.doubts
                if values.hold(quantity.number, percent=quantity.percent)
            ),
            "",
        )
        if doubt:
            summary = f"The source of {quantity.text} cannot be told: {doubt}."
            yield Hit(
                quantity.span,
                summary,
                "Write that fact with a decimal point and no thousands mark.",
                item=quantity.text,
            )
        elif _is_claim(quantity, subject) or quantity.span.start in percentages:
            summary = f"{quantity.text} is not in {source}."
            yield Hit(quantity.span, summary, advice, item=quantity.text)
        else:
            summary = f"{quantity.text} is not in {source}; whether it is a result cannot be told."
            yield Hit(quantity.span, summary, advice, Severity.MINOR, item=quantity.text)


def _is_claim(quantity: Quantity, subject: Subject) -> bool:
    # The suite wants settings among the facts too.
    exempt = (Role.FORMULA,) if subject.files.paper.suite else (Role.FORMULA, Role.SETTING)
    return quantity.result_like and quantity.role not in exempt


def _data_cells(subject: Subject) -> tuple[Regions, Regions]:
    """The cells that hold a number, and those of them under a percent sign."""
    cells, percentages = [], []
    for table in subject.manuscript.tables:
        grid = Grid(subject.body, table)
        for _, column, cell in grid.data():
            if value_of(grid.text(cell)):
                cells.append(cell)
                if re.search(r"(?<!\d)%", " ".join(grid.headings(column))):
                    percentages.append(cell)
    return Regions(cells), Regions(percentages)


@rule(Group.NUMBERS, Severity.MAJOR, grouped="{count} numbers are not among the facts: {items}.")
def unsourced_number(subject: Subject) -> Iterator[Hit]:
    """A decimal or percentage that is not in the paper's facts file.

    Runs only when `results.facts.json`, `.csv` or `.tsv` stands beside the paper. It covers prose,
    maths and table cells, and allows rounding and percent scaling. Minor for settings, constants
    in formulas and whole numbers in tables, whose source cannot be told.
    """
    if facts := load_facts(subject.files):
        yield from audit(subject, facts)
