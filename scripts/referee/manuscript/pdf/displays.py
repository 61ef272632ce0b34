"""Knows by their shape the lines that are not running text: formulas, tables' rows, items."""

import re
from collections import Counter
from itertools import pairwise

from referee.manuscript.outline import CAPTION
from referee.manuscript.pdf.lines import Line, same_size

BULLET = re.compile(r"[•◦▪■●○‣∙·–∗*-](?= )")

_ITEM = re.compile(
    rf"{BULLET.pattern}|(\(?(\d{{1,3}}|[a-z]|[ivx]{{1,4}})[.)]|\d{{1,3}}:|\[[^\]\s]{{1,12}}\])(?= )"
)
_EQUATION_NUMBER = re.compile(r"\(((?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3}){0,2}[a-z]?)\)")
_PROSE_WORD = re.compile(r"[^\W\d_]{3,}")
_IN_SENTENCE = re.compile(r"[(“]?[a-z].*|.*[^\W\d][.,:]")
RELATION = re.compile(r"[=<>≤≥≡≈∼∈⊂⊆∧∨∑∏∫]")
_MAX_CELLS = 50


def opens_item(line: Line) -> bool:
    return bool(_ITEM.match(line.text))


def equation_number(line: Line) -> str:
    """On the right; or on the left, where only maths tells it from a list item's number."""
    cells = line.cells()
    for cell in (cells[-1], cells[0]):
        number = _EQUATION_NUMBER.fullmatch("".join(word.text for word in cell))
        if number and (cell is cells[-1] or RELATION.search(line.text)):
            return number[1]
    return ""


def is_formula(line: Line, full: bool) -> bool:
    maths = line.share(lambda font: font.maths or font.extension)
    if equation_number(line):
        return bool(maths or RELATION.search(line.text)) or not line.gaps
    words = (word.text for word in line.words if not word.style.font.maths and not word.rise)
    prose = sum(len(word) for word in words if _PROSE_WORD.match(word))
    return (
        maths > 0.25
        and prose < 0.3 * len(line.text)
        and not (full and prose and not line.gaps)
        and not opens_item(line)
    )


def is_row(line: Line, gaps: int = 2) -> bool:
    """Whether it has enough cells to be a table's row with no neighbour to show it."""
    return (
        len(_cell_gaps(line)) >= gaps
        and not CAPTION.match(line.text)
        and not _has_hanging_number(line)
    )


def is_stretched(rows: list[Line], margins: Counter[int]) -> bool:
    """Whether what looks like a small table is text, justified around an unbreakable address.

    `margins` counts the page's ordinary lines by their right edge.
    """
    gapped = [row for row in rows if row.gaps]
    cells = [cell for row in gapped for cell in row.cells()]
    numbers = sum(not any(map(str.isalpha, "".join(word.text for word in cell))) for cell in cells)
    flush = all(sum(margins[round(row.right) + by] for by in range(-2, 3)) >= 2 for row in gapped)
    return flush and len(gapped) <= 4 and 2 * numbers <= len(cells)


def share_columns(line: Line, below: Line) -> bool:
    if not (line.gaps and below.gaps and 0 < below.baseline - line.baseline < 3 * line.size):
        return False
    if any(
        len(each.gaps) < 3 and equation_number(each) and RELATION.search(each.text)
        for each in (line, below)
    ):
        return False
    fewer, more = sorted((_cell_gaps(line), _cell_gaps(below)), key=len)
    shared = sum(any(min(b, d) - max(a, c) > 2 for c, d in more) for a, b in fewer)
    if shared == 1 == len(more):
        # Two headings in a row, a section's and its subsection's, are not a table.
        return same_size(line.size, below.size) and not _has_hanging_number(line)
    return shared >= max(1, 0.6 * len(fewer))


def wraps(line: Line, below: Line) -> bool:
    """Whether `below` goes on with the last cell of `line`."""
    cell = line.cells()[-1]
    under = (
        abs(below.left - cell[0].left) < 1 and 0 < below.baseline - line.baseline < 1.4 * line.size
    )
    return under and len(cell) >= 3 and not below.gaps and same_size(line.size, below.size)


def grid_rows(lines: list[Line]) -> list[list[list[Line]]]:
    """Each row's cells, as their lines. After a cell that wraps, the row goes on from its top."""
    rows: list[list[list[Line]]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        cells = [[Line(words)] for words in line.cells()]
        if above and wraps(above, line):
            rows[-1][-1] += cells[0]
        elif above and line.baseline < above.baseline:
            rows[-1] += cells
        else:
            rows.append(cells)
    return rows


def _cell_gaps(line: Line) -> list[tuple[float, float]]:
    """The wide gaps, but for one after a list's mark and those of a loosely justified line."""
    words = line.words
    if not line.gaps:
        return []
    spaces = sorted(after.left - word.right for word, after in pairwise(words) if after.spaced)
    wordy = (
        len(spaces) > 2
        and sum(bool(_IN_SENTENCE.fullmatch(w.text)) for w in words) > len(words) / 3
    )
    # TeX stretches the space after a full stop up to three times as far as the others.
    usual = spaces[len(spaces) // 2] if wordy else 0
    marked = opens_item(line) or words[0].rise
    gaps = []
    for index in line.gaps[:_MAX_CELLS]:
        before, after = words[index - 1], words[index]
        stretched = after.left - before.right < usual * (3 if before.text[-1] in ".,;:?!" else 1.6)
        if not stretched and not (marked and not any(word.spaced for word in words[1:index])):
            gaps.append((before.right, after.left))
    return gaps


def _has_hanging_number(line: Line) -> bool:
    if len(line.gaps) != 1 or any(word.spaced for word in line.words[1 : line.gaps[0]]):
        return False
    number, title = line.words[line.gaps[0] - 1 : line.gaps[0] + 1]
    return title.left - number.right < 1.5 * line.size or bool(
        title.style.font.bold and number.text[0].isdigit() and title.text.isalpha()
    )
