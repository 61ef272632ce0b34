"""Tables as pandoc reads them: pipe, simple, multiline, grid and HTML."""

import re
from collections.abc import Callable, Iterator
from itertools import count, groupby, pairwise, takewhile
from typing import NamedTuple

from referee.manuscript.markdown.passage import Range
from referee.manuscript.markdown.veils import CODE_SPAN, INLINE_MATHS

Cell = list[Range]  # its lines
# The line so many below the first, with its indent; None past the end of what holds the table.
Lines = Callable[[int], Range | None]

_PIPE_RULE = re.compile(r"\s*+\|?(?:\s*+:?-++:?\s*+(?:[|+]|$))++\s*+")
_PIPE_WALL = re.compile(rf"\\.|{CODE_SPAN}|`++|{INLINE_MATHS}|(?P<wall>\|)")
_DASHES = re.compile(r" *+-{2,}+(?: ++-++)*+\s*+")
_GRID_RULE = re.compile(r"\s*+\+(?:[-=:]++\+)++\s*+")
_HTML_PART = re.compile(r"<(/?)(tr|t[dh]|caption|table)\b[^<>]*+>", re.IGNORECASE)
_MOST_HEADER_LINES = 10


class Grid(NamedTuple):
    rows: list[list[Cell]]
    header_rows: int
    line_count: int
    caption: Cell | None = None


class _View:
    def __init__(self, source: str, lines: Lines) -> None:
        self.source, self._lines = source, lines

    def range(self, index: int) -> Range:
        return self._lines(index) or (0, 0)

    def text(self, index: int) -> str:
        start, end = self.range(index)
        return self.source[start:end].rstrip()

    def run(self, first: int, keep: Callable[[str], object]) -> list[int]:
        """The lines from one on, for as long as they pass a test."""
        return list(takewhile(lambda i: self._lines(i) and keep(self.text(i)), count(first)))

    def slices(self, rows: list[int], edges: list[int], inset: int = 0) -> list[Cell]:
        """The cells between some columns of characters."""
        ranges = [self.range(index) for index in rows]
        return [
            [(min(start + left + inset, end), min(start + right, end)) for start, end in ranges]
            for left, right in pairwise(edges)
        ]


def table_at(source: str, lines: Lines) -> Grid | None:
    view = _View(source, lines)
    first, second = view.text(0), view.text(1)
    if _GRID_RULE.fullmatch(first):
        return _grid_table(view)
    if "|" in first and "|" in second and _PIPE_RULE.fullmatch(second):
        rows = [0, *view.run(2, lambda line: "|" in line)]
        return Grid([list(_pipe_cells(source, view.range(row))) for row in rows], 1, len(rows) + 1)
    if first.lstrip()[:6].lower() == "<table":
        return _html_table(view)
    if _DASHES.fullmatch(first) and second:
        return _ruled_table(view)
    if _has_columns(second) and (body := view.run(2, lambda s: s and not _DASHES.fullmatch(s))):
        closed = bool(_DASHES.fullmatch(view.text(body[-1] + 1)))
        rows = [0, *body]
        return Grid([_cells(view, [row], second) for row in rows], 1, body[-1] + 1 + closed)
    return None


def _has_columns(line: str) -> bool:
    return bool(_DASHES.fullmatch(line)) and " " in line.strip()


def _cells(view: _View, rows: list[int], rule: str) -> list[Cell]:
    starts = [dashes.start() for dashes in re.finditer("-+", rule)]
    return view.slices(rows, [0, *starts[1:], len(view.source)])


def _pipe_cells(source: str, line: Range) -> Iterator[Cell]:
    walls = [match.start() for match in _PIPE_WALL.finditer(source, *line) if match["wall"]]
    edges = [line[0] - 1, *walls, line[1]]
    for index, (left, right) in enumerate(pairwise(edges)):
        if 0 < index < len(walls) or source[left + 1 : right].strip():
            yield [(left + 1, right)]


def _ruled_table(view: _View) -> Grid | None:
    """A table between two rules, whose rows may take several lines with a blank one between."""
    header: list[int] = []
    if not _has_columns(view.text(0)):
        header = view.run(1, lambda line: line and not _DASHES.fullmatch(line))
        if not header or len(header) > _MOST_HEADER_LINES:
            return None
    rule_at = header[-1] + 1 if header else 0
    rule = view.text(rule_at)
    if not _has_columns(rule):
        return None
    body = view.run(rule_at + 1, lambda line: not _DASHES.fullmatch(line))
    if not body or not view.text(body[-1] + 1):
        return None
    rows = [list(run) for filled, run in groupby(body, lambda i: bool(view.text(i))) if filled]
    if not header and len(rows) == 1 and view.text(body[-1]):
        rows = [[index] for index in body]
    cells = [_cells(view, row, rule) for row in (header, *rows) if row]
    return Grid(cells, int(bool(header)), body[-1] + 2)


def _grid_table(view: _View) -> Grid | None:
    lines = view.run(0, lambda line: line.lstrip()[:1] in ("+", "|"))
    corners = {at for i in lines if _GRID_RULE.fullmatch(view.text(i)) for at in _corners(view, i)}
    rows, header_rows = [], 0
    for is_rule, group in groupby(lines, lambda i: bool(_GRID_RULE.fullmatch(view.text(i)))):
        run = list(group)
        if not is_rule:
            text = view.text(run[0])
            edges = [at for at in sorted(corners) if text[at : at + 1] in ("|", "+")]
            if len(edges) < text.count(" | ") + 2:  # Wide characters have moved the walls.
                columns = zip(*(_pipe_cells(view.source, view.range(i)) for i in run), strict=False)
                rows.append([[line for part in column for line in part] for column in columns])
            else:
                rows.append(view.slices(run, edges, inset=1))
        elif "=" in view.text(run[0]) and not header_rows:
            header_rows = len(rows)
    return Grid(rows, header_rows, len(lines)) if rows else None


def _corners(view: _View, index: int) -> Iterator[int]:
    return (at for at, character in enumerate(view.text(index)) if character == "+")


def _html_table(view: _View) -> Grid | None:
    inside = view.run(
        1, lambda line: "table" not in line.lower() or not re.search("(?i)</?table", line)
    )
    last = 0 if "</table" in view.text(0).lower() else len(inside) + 1
    if not view.text(last).lower().endswith("</table>"):
        return None
    rows: list[list[Cell]] = []
    caption = None
    parts = _HTML_PART.finditer(view.source, view.range(0)[0], view.range(last)[1])
    for part, following in pairwise(parts):
        tag, content = part[2].lower(), [(part.end(), following.start())]
        if part[1] or tag == "table":
            continue
        if tag == "tr":
            rows.append([])
        elif tag == "caption":
            caption = content
        elif rows:
            rows[-1].append(content)
    return Grid(rows, 1, last + 1, caption) if any(rows) else None
