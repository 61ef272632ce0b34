"""Gathers a page's lines into paragraphs, and tells prose from what is set among it."""

import re
from collections import Counter, defaultdict
from enum import Enum, auto
from itertools import pairwise

from msgspec import Struct

from referee.manuscript.outline import CAPTION
from referee.manuscript.pdf.lines import Line, same_size
from referee.manuscript.pdf.words import Word

BULLET = re.compile(r"[•◦▪■●○‣∙·–∗*-](?= )")
ENTRY_LABEL = re.compile(r"\[[^\]\s]{1,12}\](?= )")
EQUATION_NUMBER = re.compile(r"\(((?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3}){0,2}[a-z]?)\)")
NOTE_MARK = re.compile(r"\d{1,3}|[*∗⋆†‡§¶‖]{1,3}")

_ITEM = re.compile(rf"{BULLET.pattern}|(\(?(\d{{1,3}}|[a-z]|[ivx]{{1,4}})[.)]|\d{{1,3}}:)(?= )")
_STOP = re.compile(r"[.?!:。？！][\"”’')\]]{0,2}\Z")
_PROSE_WORD = re.compile(r"[^\W\d_]{3,}")
_RELATION = re.compile(r"[=<>≤≥≡≈∼∈⊂⊆→←↦∑∏∫]")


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


def opens_item(line: Line) -> bool:
    return bool(_ITEM.match(line.text) or ENTRY_LABEL.match(line.text))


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
        if _is_display(line, metrics)
        else Kind.TEXT
        for line in lines
    ]
    for index, (line, below) in enumerate(pairwise(lines)):
        if Kind.LABELS not in kinds[index : index + 2] and _share_columns(line, below):
            kinds[index : index + 2] = Kind.GRID, Kind.GRID
    return kinds


def equation_number(line: Line) -> str:
    cells = line.cells()
    for cell in (cells[-1], cells[0]):
        number = EQUATION_NUMBER.fullmatch("".join(word.text for word in cell))
        if number and (cell is cells[-1] or line.share(lambda font: font.maths) > 0.15):
            return number[1]
    return ""


def _is_display(line: Line, metrics: Metrics) -> bool:
    maths = line.share(lambda font: font.maths or font.extension)
    if equation_number(line):
        return bool(maths or _RELATION.search(line.text)) or not line.gaps
    prose = sum(
        len(w.text) for w in line.words if not w.style.font.maths and _PROSE_WORD.match(w.text)
    )
    return (
        maths > 0.25
        and prose < 0.3 * len(line.text)
        and not (metrics.is_full(line) and prose and not line.gaps)
        and not opens_item(line)
    )


def _cell_gaps(line: Line) -> list[tuple[float, float]]:
    """The wide gaps, but for one after a list's mark and those of a loosely justified line."""
    words = line.words
    spaces = [after.left - word.right for word, after in pairwise(words) if after.spaced]
    wordy = len(spaces) > 2 and sum(word.text.islower() for word in words) > len(words) / 2
    if wordy and max(spaces) < 1.6 * sorted(spaces)[len(spaces) // 2]:
        return []
    marked = opens_item(line) or words[0].rise
    return [
        (words[index - 1].right, words[index].left)
        for index in line.gaps
        if not (marked and not any(word.spaced for word in words[1:index]))
    ]


def _share_columns(line: Line, below: Line) -> bool:
    if not (line.gaps and below.gaps and 0 < below.baseline - line.baseline < 3 * line.size):
        return False
    if equation_number(line) and len(line.gaps) < 3 and _RELATION.search(line.text):
        return False
    upper, lower = sorted((_cell_gaps(line), _cell_gaps(below)), key=len)
    # Both lists run left to right, and a row has few cells.
    shared = sum(any(min(b, d) - max(a, c) > 2 for c, d in lower[:50]) for a, b in upper[:50])
    if shared == 1 == len(lower):
        # Two headings in a row, a section's and its subsection's, are not a table.
        return same_size(line.size, below.size) and not _has_hanging_number(line)
    return shared >= max(1, 0.6 * min(len(upper), 50))


def _has_hanging_number(line: Line) -> bool:
    return line.gaps == [1] and line.words[1].left - line.words[0].right < 1.5 * line.size


def _adjoins(run: Paragraph, line: Line, metrics: Metrics) -> bool:
    """Whether a line is set directly under the one before it, and like it."""
    above = run.lines[-1]
    step = line.baseline - above.baseline
    if run.kind == Kind.LABELS:
        return True
    if run.kind == Kind.GRID:
        return 0 < step < 3 * line.size
    if run.kind == Kind.EQUATION:
        return abs(step) < 3 * metrics.body and not equation_number(above)
    if not (step > 0 and line.overlaps(above)):
        return False
    runs_on = not ends_sentence(above) and line.text[0].islower()
    if not same_size(line.size, above.size) and not (runs_on and metrics.is_full(above)):
        return False
    bold = [each.share(lambda font: font.bold) for each in (above, line)]
    if max(bold) == 1 and min(bold) == 0 and not metrics.is_full(above):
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
