"""Gathers a page's lines into paragraphs, and tells prose from what is set among it."""

import re
from collections import Counter, defaultdict
from enum import Enum, auto
from itertools import groupby, pairwise

from msgspec import Struct

from referee.manuscript.outline import CAPTION
from referee.manuscript.pdf.displays import (
    equation_number,
    is_formula,
    is_row,
    is_stretched,
    opens_item,
    share_columns,
    wraps,
)
from referee.manuscript.pdf.lines import Line, same_size
from referee.manuscript.pdf.words import Word

NOTE_MARK = re.compile(r"\d{1,3}|[*∗⋆†‡§¶‖]{1,3}")

_SUBSECTION_NUMBER = re.compile(r"(\d{1,2}|[A-Z])(\.\d{1,2}){1,3}\.? [A-Z]")
_STOP = re.compile(r"[.?!:。？！][\"”’')\]]{0,2}\Z")


class Kind(Enum):
    TEXT = auto()
    HEADING = auto()
    CAPTION = auto()
    GRID = auto()
    EQUATION = auto()
    LABELS = auto()  # the words inside a figure
    FOOTNOTE = auto()
    REFERENCE = auto()


class Paragraph(Struct, eq=False):
    lines: list[Line]
    kind: Kind = Kind.TEXT
    level: int = 0  # of a heading

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def page(self) -> int:
        return self.lines[0].page


class Metrics:
    """How the paper is set: its running text's size and width, and each size's line spacing."""

    def __init__(self, pages: list[list[Line]], body: float) -> None:
        self.body = body
        steps: defaultdict[float, Counter[float]] = defaultdict(Counter)
        widths = []
        for line, below in (pair for lines in pages for pair in pairwise(lines)):
            step = below.baseline - line.baseline
            if line.size == below.size and line.size < step < 3 * line.size and len(line.text) > 30:
                # Only a sentence that runs on is sure not to cross a gap between paragraphs.
                steps[line.size][round(step * 2) / 2] += not ends_sentence(line)
                widths += [line.width] if same_size(line.size, body) else []
        common = {size: counts.most_common(1)[0] for size, counts in steps.items()}
        self._leading = {size: step for size, (step, count) in common.items() if count >= 2}
        self.width = sorted(widths)[len(widths) // 2] if widths else 0

    def leading(self, size: float) -> float:
        return self._leading.get(size, 1.3 * size)

    def is_full(self, line: Line) -> bool:
        return line.width > 0.8 * self.width


def ends_sentence(line: Line) -> bool:
    """Footnote marks and raised citations may follow the full stop."""
    level = [word.text for word in line.words[-4:] if word.rise <= 0]
    return bool(_STOP.search("".join(level)))


def cut(paragraph: Paragraph, count: int) -> list[Paragraph]:
    """The paragraph's first words, and the rest if there is any."""
    head, rest = [], []
    for line in paragraph.lines:
        if 0 < count < len(line.words):
            head.append(Line(line.words[:count]))
            rest.append(Line(line.words[count:]))
        else:
            (head if count > 0 else rest).append(line)
        count -= len(line.words)
    return [Paragraph(lines) for lines in (head, rest) if lines]


def page_paragraphs(lines: list[Line], metrics: Metrics) -> list[Paragraph]:
    kinds = _kinds(lines, metrics)
    runs: list[Paragraph] = []
    for line, kind in zip(lines, kinds, strict=True):
        if runs and runs[-1].kind == kind and _adjoins(runs[-1], line, metrics):
            runs[-1].lines.append(line)
        else:
            runs.append(Paragraph([line], kind))
    paragraphs = [part for run in runs for part in _split(run, metrics)]
    for paragraph in paragraphs:
        if paragraph.kind == Kind.TEXT and CAPTION.match(paragraph.text):
            paragraph.kind = Kind.CAPTION
    return paragraphs


def _kinds(lines: list[Line], metrics: Metrics) -> list[Kind]:
    kinds = [
        Kind.LABELS
        if line.in_figure or line.turns != lines[0].turns
        else Kind.EQUATION
        if is_formula(line, metrics.is_full(line))
        else Kind.GRID
        if is_row(line) and line.size < 1.1 * metrics.body
        else Kind.TEXT
        for line in lines
    ]
    for index, (line, below) in enumerate(pairwise(lines)):
        if Kind.LABELS in kinds[index : index + 2] or line.size > 1.15 * metrics.body:
            continue
        if share_columns(line, below) or (
            wraps(line, below) and (kinds[index] == Kind.GRID or is_row(line, 1))
        ):
            kinds[index : index + 2] = Kind.GRID, Kind.GRID
        elif kinds[index] == Kind.EQUATION and kinds[index + 1] == Kind.TEXT:
            # Limits, cases and the words under a brace belong to their formula.
            close = abs(below.baseline - line.baseline) < 2.5 * metrics.body
            small = below.size < 0.85 * line.size or below.size < 0.75 * metrics.body
            if close and small and not metrics.is_full(below) and not below.words[0].rise:
                kinds[index + 1] = Kind.EQUATION
    margins = Counter(round(line.right) for line in lines if not line.gaps and len(line.text) > 30)
    for kind, run in groupby(range(len(lines)), list(kinds).__getitem__):
        rows = list(run)
        if kind == Kind.GRID and is_stretched([lines[row] for row in rows], margins):
            kinds[rows[0] : rows[-1] + 1] = [Kind.TEXT] * len(rows)
    return kinds


def _adjoins(run: Paragraph, line: Line, metrics: Metrics) -> bool:
    """Whether a line is set directly under the one before it, and like it."""
    above = run.lines[-1]
    step = line.baseline - above.baseline
    if run.kind == Kind.LABELS:
        return True
    if run.kind == Kind.GRID:
        return step < 3 * line.size and (step > 0 or line.left > above.left)
    if run.kind == Kind.EQUATION:
        return abs(step) < 4 * metrics.body and not equation_number(above)
    if not (step > 0 and line.overlaps(above)):
        return False
    runs_on = not ends_sentence(above) and line.text[0].islower()
    prose = runs_on and metrics.is_full(above) and above.size < 1.05 * metrics.body
    if not same_size(line.size, above.size) and not prose:
        return False
    bold = [each.share(lambda font: font.bold) for each in (above, line)]
    italic = [each.share(lambda font: font.italic) for each in (above, line)]
    heads = sorted(bold) == [0, 1] or (italic == [1, 0] and len(run.lines) == 1)
    if heads and not metrics.is_full(above):
        return False
    unfinished = runs_on or (
        not ends_sentence(above) and metrics.is_full(above) and len(run.lines) > 1
    )
    slack = 0.6 if runs_on else 0.4 if unfinished else 0.2
    return step < metrics.leading(above.size) + slack * line.size


def _split(run: Paragraph, metrics: Metrics) -> list[Paragraph]:
    """Parts evenly spaced lines at indents, short lines and list marks."""
    if run.kind != Kind.TEXT:
        return [run]
    lines = run.lines
    parts = [Paragraph(lines[:1])]
    for index, line in enumerate(lines[1:], 1):
        margin = max(near.right for near in lines[max(index - 3, 0) : index + 2])
        below = lines[index + 1] if index + 1 < len(lines) else None
        if _opens_paragraph(parts[-1].lines, line, below, margin):
            parts.append(Paragraph([]))
        parts[-1].lines.append(line)
    return parts


def _opens_paragraph(before: list[Line], line: Line, below: Line | None, margin: float) -> bool:
    above, em = before[-1], line.size
    first_word = next((word.left for word in line.words if word.spaced), line.right) - line.left
    short = above.right + first_word + em < margin
    shift = line.left - above.left
    centred = abs(shift + line.right - above.right) < 2 < abs(shift)
    finished = ends_sentence(above)
    if line.words[0].rise > 0 and NOTE_MARK.fullmatch(line.words[0].text):
        return finished or short or before[0].words[0].rise > 0
    if _SUBSECTION_NUMBER.match(line.text) and line.share(lambda font: font.bold) == 1:
        return True
    if opens_item(line):
        in_list = opens_item(before[0]) and line.left < before[0].left + em
        return in_list or short or line.text[0] == "•" or (finished and abs(shift) > em / 2)
    if centred or (line.text[0].islower() and not finished):
        return False
    if short and (finished or above.right < margin - 8 * em):
        return True
    if shift < -em / 2:  # the next entry of a hanging list, unless `above` was an indented opening
        return len(before) > 1
    returns = below is not None and below.left < line.left - em / 2
    hanging = len(before) == 1 and (opens_item(above) or not returns or _ends_short(line, margin))
    return shift > em / 2 and finished and not hanging


def _ends_short(line: Line, margin: float) -> bool:
    return line.right < margin - 2 * line.size
