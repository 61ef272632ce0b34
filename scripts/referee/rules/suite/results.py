"""A proposal may state no result, and a paper with data only those among its facts."""

import re
from collections.abc import Iterator

from referee.errors import RefereeError
from referee.findings import Severity
from referee.manuscript.model import Span
from referee.rules.numbers.audit import audit
from referee.rules.numbers.facts import FACTS_FILES, load_facts
from referee.rules.numbers.grid import HIGHER, LOWER, Grid, floats_and_tables
from referee.rules.numbers.quantities import Quantity, Role
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Regions, Subject
from referee.rules.suite.workdir import workdir

_HELP = "Say what will be measured instead, or set results_mode to data_aware and give the facts."
_MEASURES = rf"{HIGHER}|{LOWER}|performance|speed|score|fps|results?"
_COUNTS = "two|three|four|five|six|seven|eight|nine|ten"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred"
_IN_WORDS = (
    rf"\b(?:(?:doubl|tripl|quadrupl|halv)e[sd]?\s(?:the\s)?(?:{_MEASURES})"
    rf"|(?:{_COUNTS}|{_TENS})\stimes\s(?:faster|slower|better|worse|higher|lower|more|less|fewer"
    r"|larger|smaller|greater)|twice\sas\s(?:fast|accurate|efficient)"
    rf"|(?:{_COUNTS})-?fold\s(?:gain|improvement|speed-?up|reduction)"
    rf"|(?:(?:{_TENS})(?:[-\s](?:one|{_COUNTS}))?|{_COUNTS}|eleven|twelve|[a-z]{{3,5}}teen)"
    r"\sper\s?cent(?:age\spoints)?(?!\sconfidence))\b"
)


def _is_proposal(subject: Subject) -> bool:
    return workdir(subject).contract.results_mode == "proposal"


def _form(quantity: Quantity) -> str:
    """One form for each number, so that it is reported once."""
    if quantity.multiplier and not (quantity.in_maths and quantity.text.endswith("x")):
        return "multiplier"
    # A whole number in maths, such as the label -1, is a change only if a unit says so.
    changed = (
        quantity.result_like
        or not quantity.in_maths
        or re.match(r" ?(?:points?|pp)\b", quantity.after)
    )
    if quantity.signed and changed:
        return "delta"
    return "percent" if quantity.percent else "decimal" if quantity.decimal else ""


def _stated(subject: Subject, form: str) -> Iterator[Hit]:
    if not _is_proposal(subject):
        return
    tables = Regions(subject.manuscript.tables)
    for quantity in workdir(subject).quantities:
        stated = quantity.role == Role.RESULT and quantity.span.start not in tables
        if stated and _form(quantity) == form:
            summary = f"A proposal states the result {quantity.text}."
            yield Hit(quantity.span, summary, _HELP, item=quantity.text)


@rule(Group.SUITE, Severity.MAJOR)
def percent_in_prose(subject: Subject) -> Iterator[Hit]:
    """A percentage in a proposal, other than a confidence level, a data split or a setting."""
    return _stated(subject, "percent")


@rule(Group.SUITE, Severity.MAJOR)
def decimal_in_prose(subject: Subject) -> Iterator[Hit]:
    """A decimal in a proposal's text or maths that reads as a result.

    Named hyperparameters, values with a unit, constants in formulas, and section and version
    numbers are fine.
    """
    return _stated(subject, "decimal")


@rule(Group.SUITE, Severity.MAJOR)
def delta_in_prose(subject: Subject) -> Iterator[Hit]:
    """A signed change in a proposal, such as +3.2."""
    return _stated(subject, "delta")


@rule(Group.SUITE, Severity.MAJOR)
def multiplier_in_prose(subject: Subject) -> Iterator[Hit]:
    """A factor in a proposal, such as 3x faster; a 3×3 kernel is fine."""
    return _stated(subject, "multiplier")


@rule(Group.SUITE, Severity.MAJOR)
def word_form_number_in_prose(subject: Subject) -> Iterator[Hit]:
    """A result spelled out in a proposal, such as "doubles the throughput"."""
    if _is_proposal(subject):
        for match in re.finditer(_IN_WORDS, subject.lower_prose):
            words = " ".join(match[0].split())
            yield Hit(
                Span(*match.span()), f"A proposal states the result “{words}”.", _HELP, item=words
            )


@rule(Group.SUITE, Severity.MAJOR)
def fabricated_number_in_result_table(subject: Subject) -> Iterator[Hit]:
    """A number in a proposal's result table, whose data cells must be `--`.

    A result table is one that the template lists. In any other, only columns that are headed by a
    measure such as accuracy count.
    """
    if not _is_proposal(subject):
        return
    folder = workdir(subject)
    listed = {f"tab:{name}" for _, recipe in folder.recipes() for name in recipe.result_tables}
    for around, table in floats_and_tables(subject.manuscript):
        label = next((key for key in around.labels if key in listed), "") if around else ""
        grid = Grid(subject.body, table)
        for _, column, cell in grid.data():
            shown = grid.text(cell)
            measured = re.search(
                rf"\b(?:{HIGHER}|{LOWER})\b(?! weight)", " ".join(grid.headings(column)).lower()
            )
            if (label or measured) and re.search(
                r"(?<![\w.@-])[-+]?\.?\d+(?![\d-]*[A-Za-wyz]{3})", shown
            ):
                summary = f"A proposal's result table holds {shown}."
                yield Hit(
                    cell, summary, "Write -- in the cell.", item=f"{label or 'table'}: {shown}"
                )


@rule(Group.SUITE, Severity.BLOCKER)
def missing_results_facts(subject: Subject) -> Iterator[Hit]:
    """A workdir in `data_aware` mode without a readable facts file."""
    if _is_proposal(subject):
        return
    try:
        problem = "" if load_facts(subject.files) else f"there is no {FACTS_FILES[0]}"
    except RefereeError as error:
        problem = str(error)
    if problem:
        summary = f"No number can be checked: {problem}."
        yield Hit(subject.manuscript.main, summary, f"Put the real numbers in {FACTS_FILES[0]}.")


@rule(Group.SUITE, Severity.MAJOR, replaces=("unsourced_number",))
def suspicious_number(subject: Subject) -> Iterator[Hit]:
    """In `data_aware` mode, a decimal or percentage that is not among the facts.

    It covers prose, maths and table cells, and allows rounding and percent scaling. Constants in
    formulas and whole numbers in tables are minor, since their source cannot be told.
    """
    usable = not _is_proposal(subject) and not any(missing_results_facts(subject))
    if usable and (facts := load_facts(subject.files)):
        yield from audit(subject, facts)
