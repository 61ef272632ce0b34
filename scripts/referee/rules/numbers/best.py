"""Bold cells that are not the best of those they are compared with."""

import re
from collections.abc import Callable, Hashable, Iterator
from functools import cache

from msgspec import Struct

from referee.findings import Severity
from referee.manuscript.model import Cell
from referee.rules.numbers.grid import HIGHER, LOWER, Grid, floats_and_tables, value_of
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Subject

_BOLD = r"\bbold|\bhighlight"
_BEST = r"\b(?:best|highest|lowest|top|largest|smallest|strongest|winn)"
_OTHER_MEANING = r"signific|\bp ?[<≤]|within|closest|nearest|second[- ]best\W+(?:\w+ ){0,3}bold"
_PARTIAL = r"reference|\bgr[ae]y|exclud|except|among|comparable|\beach (?:group|block|categ)"
_NO_RIVAL = (
    r"\b(?:oracle|humans?|experts?|upper.bound|ceiling|teacher|ground.truth|optimal|total|mean"
    r"|average|avg|overall|std|improv\w*|gain|diff\w*|p-value)\b|Δ|\\delta|δ"
)
_WORST_FIT = 0.6
_AS_GOOD_A_FIT = 0.15


class _Score(Struct):
    cell: Cell
    text: str
    value: float
    bold: bool
    row: int
    column: int
    label: str
    block: int  # how many rules lie above it
    family: str  # the last label in the first column
    variant: str  # the last label of its row
    headings: list[str]


# The ways in which authors group the cells that they compare: down a column or along a row.
_DOWN: tuple[Callable[[_Score], Hashable], ...] = (
    lambda score: score.column,
    lambda score: (score.column, score.block),
    lambda score: (score.column, score.family),
    lambda score: (score.column, score.variant),
)
_ALONG: tuple[Callable[[_Score], Hashable], ...] = (
    lambda score: score.row,
    lambda score: (score.row, score.headings[0]),
    lambda score: (score.row, score.headings[-1]),
)


class _Reading(Struct):
    """One way to group a table: how ill its bold cells fit, and which are then beaten."""

    misfit: float
    upheld: int
    beaten: list[tuple[_Score, _Score, int]]


@cache
def _direction(heading: str) -> int:
    """1 if higher is better, -1 if lower is, 0 if it does not say."""
    heading = heading.lower()
    stated = r"↑|(?:higher|larger) (?:\w+ ){1,3}better", r"↓|(?:lower|smaller) (?:\w+ ){1,3}better"
    for up, down in (stated, (rf"\b(?:{HIGHER})\b", rf"\b(?:{LOWER})\b")):
        higher, lower = bool(re.search(up, heading)), bool(re.search(down, heading))
        if higher or lower:
            return higher - lower
    return 0


@cache
def _competes(name: str) -> bool:
    return not re.search(_NO_RIVAL, name.lower())


def _scores(grid: Grid, text: str) -> list[_Score]:
    scores: list[_Score] = []
    headings = [grid.headings(column) for column in range(max(map(len, grid.rows)))]
    rules, block, family = set(grid.table.rules), 0, ""
    for index, row in list(enumerate(grid.rows))[grid.header_rows :]:
        texts = [grid.text(cell) for cell in row]
        block += index in rules or len(grid.table.rows[index]) == 1
        family = next(iter(texts), "") or family
        values = [value_of(shown) for shown in texts]
        names = (name for name, value in zip(texts, values, strict=True) if not value)
        labels = [name for name in names if name.strip("-–— ")] or [""]
        for column, (cell, shown, value) in enumerate(zip(row, texts, values, strict=True)):
            if column and cell.columns == 1 and value:
                place = index, column, " ".join(labels), block, family, labels[-1]
                bold = _is_bold(cell, text)
                scores.append(_Score(cell, shown, value.value, bold, *place, headings[column]))
    return scores


def _is_bold(cell: Cell, text: str) -> bool:
    written = text[cell.start : cell.end]
    return cell.bold or written.startswith(("$\\mathbf", "$\\bm", "$\\boldsymbol", "$\\textbf"))


def _rival(group: list[_Score], direction: int) -> tuple[_Score, _Score] | None:
    """The best bold cell and a cell that beats it."""
    bold = [score for score in group if score.bold]
    values = [score.value for score in group]
    extremes = {1: [max(values)], -1: [min(values)], 0: [min(values), max(values)]}[direction]
    if direction <= 0:
        extremes.append(min(values, key=abs))
    if any(score.value in extremes for score in bold):
        return None
    sign = direction or (1 if 2 * bold[0].value >= min(values) + max(values) else -1)
    return max(bold, key=lambda s: sign * s.value), max(group, key=lambda s: sign * s.value)


def _reading(
    scores: list[_Score], key: Callable[[_Score], Hashable], caption: str
) -> _Reading | None:
    down = key in _DOWN
    groups: dict[Hashable, list[_Score]] = {}
    for score in scores:
        name = score.label if down else " ".join(score.headings)
        if score.bold or _competes(name):
            groups.setdefault(key(score), []).append(score)
    misfits, upheld, beaten = 0, 0, []
    for group in groups.values():
        marked = {score.value for score in group if score.bold}
        crossed = {score.label if down else score.headings[-1] for score in group}
        # Different measures are not compared with each other.
        if len(group) < 2 or not marked or sum(bool(_direction(name)) for name in crossed) > 1:
            misfits += 1
            continue
        misfits += len(marked) > 1
        title = " ".join(group[0].headings) if down else group[0].label
        direction = _direction(title)
        if not direction and re.search("↑|↓|better", caption):
            direction = _direction(caption)
        if pair := _rival(group, direction):
            beaten.append((*pair, direction))
        else:
            upheld += 1
    return _Reading(misfits / len(groups), upheld, beaten) if upheld or beaten else None


def _likeliest(scores: list[_Score], caption: str) -> _Reading | None:
    readings = [found for key in (*_DOWN, *_ALONG) if (found := _reading(scores, key, caption))]
    least = min((reading.misfit for reading in readings), default=1)
    likely = [reading for reading in readings if reading.misfit <= least + _AS_GOOD_A_FIT]
    return min(likely, key=lambda reading: len(reading.beaten), default=None)


@rule(Group.NUMBERS, Severity.MAJOR)
def bold_not_best(subject: Subject) -> Iterator[Hit]:
    """A bold table cell that another cell beats.

    Works out from the bold cells whether rows, columns or groups of them are compared, and from
    arrows and the names of measures which way is better. Ties, reference rows such as an oracle,
    and tables whose caption gives bold another meaning are left alone. Major when the caption says
    that bold is best and the direction is known, else minor.
    """
    text = subject.body
    for around, table in floats_and_tables(subject.manuscript):
        grid = Grid(text, table)
        marked = (cell for row in table.rows[1:] for cell in row[1:] if _is_bold(cell, text))
        if not any(value_of(grid.text(cell)) for cell in marked):
            continue
        scores = _scores(grid, text)
        if not any(score.bold for score in scores):
            continue
        start, end = (around.start, around.end) if around else (table.start, table.end)
        near = text[max(table.start - 600, start) : table.start] + text[table.end : end][:600]
        caption = " ".join(near.lower().split())
        explained = " ".join(part for part in caption.split(". ") if re.search(_BOLD, part))
        declared = bool(re.search(_BEST, explained))
        if re.search(_OTHER_MEANING, explained) or (explained and not declared):
            continue
        reading = _likeliest(scores, caption)
        if reading is None or (reading.misfit > _WORST_FIT and not declared):
            continue
        # A row that is bold from end to end may only be the authors' own.
        rows = {score.row for score in scores if score.bold}
        emphasis = all(score.bold for score in scores if score.row in rows)
        lead = reading.upheld - len(reading.beaten)
        for bold, rival, direction in reading.beaten:
            if declared or (lead >= -1 if direction else lead > 0 and not emphasis):
                sure = declared and direction and not re.search(_PARTIAL, caption)
                yield _hit(bold, rival, None if sure else Severity.MINOR)


def _hit(bold: _Score, rival: _Score, severity: Severity | None) -> Hit:
    down = rival.column == bold.column
    name = (rival.label if down else rival.headings[-1]) or "another entry"
    line = "column" if down else "row"
    summary = f"{bold.text} is bold, but {name} has {rival.text} in the same {line}."
    advice = "Move the bold to the best value, or say in the caption what bold means."
    return Hit(bold.cell, summary, advice, severity, [rival.cell])
