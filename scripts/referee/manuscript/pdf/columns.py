"""Puts a page's lines in reading order.

Typesetters draw a page in the order in which it is read, and know that order better than geometry
can. So it is kept unless it climbs within a column or keeps crossing between columns.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise

from referee.manuscript.pdf.lines import Line

_LONG_LINE = 20  # characters
_MAX_CROSSINGS = 6
_MIN_ROWS = 3
_MAX_SPLITS = 3


def reading_order(lines: list[Line], body: float) -> list[Line]:
    if not lines:
        return lines
    turns = lines[0].turns
    main = _split_rows([line for line in lines if line.turns == turns])
    if not _drawn_in_order(main, body):
        main = _by_position(main, _MAX_SPLITS)
    return main + [line for line in lines if line.turns != turns]


def _split_rows(lines: list[Line]) -> list[Line]:
    """Parts two columns of prose that were drawn a row at a time."""
    starts: Counter[int] = Counter()
    for line in lines:
        cells = line.cells()
        widths = [cell[-1].right - cell[0].left for cell in cells]
        if 2 <= len(cells) <= 3 and min(map(len, cells)) >= 3 and min(widths) > 0.6 * max(widths):
            starts.update(round(cell[0].left) for cell in cells[1:])
    for gutter, rows in starts.most_common(2):
        if rows >= max(_MIN_ROWS, 0.25 * len(lines)):
            lines = [part for line in lines for part in _cut(line, gutter)]
    return lines


def _cut(line: Line, gutter: float) -> list[Line]:
    for index in line.gaps:
        if line.words[index - 1].right < gutter <= line.words[index].left + 1:
            return [Line(line.words[:index]), Line(line.words[index:])]
    return [line]


def _drawn_in_order(lines: list[Line], body: float) -> bool:
    telling = [
        line
        for line in lines
        if not line.in_figure
        and line.share(lambda font: font.maths) < 0.1
        and (len(line.text) >= _LONG_LINE or line.size > 1.1 * body)
    ]
    crossings = 0
    for line, following in pairwise(telling):
        climbs = following.baseline < line.baseline - line.size
        if climbs and following.left < line.left + line.width / 2:
            return False
        prose = min(line.size, following.size) > 0.95 * body
        crossings += prose and not line.overlaps(following)
    return crossings <= max(_MAX_CROSSINGS, len(telling) / 3) and not _alternates(telling)


def _alternates(lines: list[Line]) -> bool:
    level = sum(abs(a.baseline - b.baseline) < 1 for a, b in pairwise(lines))
    return level >= max(_MIN_ROWS, len(lines) / 4)


def _by_position(lines: list[Line], splits: int) -> list[Line]:
    """Top to bottom; between lines that span the gutter, the left column and then the right."""
    lines = sorted(lines, key=lambda line: (round(line.baseline), line.left))
    gutter = _gutter(lines) if splits else None
    if gutter is None:
        return lines
    ordered: list[Line] = []
    left: list[Line] = []
    right: list[Line] = []
    for line in lines:
        if line.left >= gutter:
            right.append(line)
        elif line.right <= gutter + line.size:
            left.append(line)
        else:
            ordered += [*_by_position(left, splits - 1), *_by_position(right, splits - 1), line]
            left, right = [], []
    return ordered + _by_position(left, splits - 1) + _by_position(right, splits - 1)


def _gutter(lines: list[Line]) -> float | None:
    """Just left of the right column: the cut with the most long lines wholly on each side."""
    long = [line for line in lines if len(line.text) >= _LONG_LINE]
    lefts = sorted(line.left - 1 for line in long)
    rights = sorted(line.right for line in long)

    def sides(x: float) -> tuple[int, int]:
        before, after = bisect_right(rights, x), len(lefts) - bisect_left(lefts, x)
        return min(before, after), before + after

    best = max(lefts, key=sides, default=None)
    return best if best is not None and sides(best)[0] >= 2 else None
