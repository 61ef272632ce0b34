"""Drops what the page adds to the paper: line numbers, headers, footers, stamps, watermarks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from referee.manuscript.pdf.lines import Line, build_lines
from referee.manuscript.pdf.words import Box, Word

_MIN_NUMBERED_LINES = 8
_MARGIN = 0.22  # of the page's height
_EDGE_ROWS = 3
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(page |p\. ?)?([A-Z]?-?\d{1,5}|[ivx]{1,6})( ?(of|/) ?\d{1,5})?[-–—\]) ]*", re.I
)
_DIGITS = re.compile(r"[0-9]{1,6}")
_FLOAT = re.compile(r"(fig(ure|\.)|table|algorithm) ?\w", re.I)


def without_line_numbers(pages: list[list[Word]]) -> list[list[Word]]:
    """Line numbers count evenly down a strip that the text leaves free, on page after page."""
    strips = [_free_strips(words) for words in pages]
    counting = [[strip for strip in page if _counts_lines(strip)] for page in strips]
    if 3 * sum(map(bool, counting)) < sum(map(bool, pages)):
        return pages
    # A page of floats may have too few numbers to show the count.
    known = {_place(word) for page in counting for strip in page for word in strip}
    numbers = {word for page in strips for strip in page for word in strip if _place(word) in known}
    return [[word for word in words if word not in numbers] for words in pages]


def _place(word: Word) -> tuple[int, float]:
    return round(word.right / 3), word.style.size


def _free_strips(words: list[Word]) -> list[list[Word]]:
    """The whole numbers that have next to no text above or below them, by vertical strip."""
    numbers = []
    covered: Counter[int] = Counter()
    for word in words:
        if _DIGITS.fullmatch(word.text):
            numbers.append(word)
        elif not word.style.turns and word.right - word.left < 1000:
            covered.update(range(int(word.left / 2), int(word.right / 2) + 1))
    limit = 0.2 * max(covered.values(), default=0)
    strips: list[list[Word]] = []
    for word in sorted(numbers, key=lambda word: word.left):
        if word.in_figure or covered[int((word.left + word.right) / 4)] > limit:
            continue
        last = strips[-1][-1] if strips else None
        if last and word.left < last.right:
            strips[-1].append(word)
        else:
            strips.append([word])
    return strips


def _counts_lines(strip: list[Word]) -> bool:
    values = [int(word.text) for word in sorted(strip, key=lambda word: word.baseline)]
    steps = Counter(after - before for before, after in pairwise(values))
    return any(
        steps[step] >= max(2, 0.6 * steps.total())
        and (steps[step] + 1) * step >= _MIN_NUMBERED_LINES
        for step in (1, 2, 5, 10)
    )


def page_lines(words: list[Word]) -> list[Line]:
    """The page's lines; those that run another way come last, as a figure's labels."""
    if not words:
        return []
    turns = Counter(word.style.turns for word in words).most_common(1)[0][0]
    size = Counter(word.style.size for word in words).most_common(1)[0][0]
    main, turned = [], []
    for word in words:
        upright = word.style.turns == turns and not word.style.slanted
        if upright:
            main.append(word)
        elif word.style.size < 1.5 * size:  # larger ones are stamps and watermarks
            word.in_figure = word.in_figure or word.style.slanted
            turned.append(word)
    return build_lines(main) + build_lines(turned)


def without_running_lines(
    pages: list[list[Line]], boxes: list[Box], body: float
) -> list[list[Line]]:
    """Headers and footers stand apart at a page's edge, and repeat or count the pages."""
    edges = [
        rows
        for lines, box in zip(pages, boxes, strict=True)
        for rows in _edges([line for line in lines if not line.in_figure], box, body)
    ]
    seen: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
    for line in (line for rows in edges for row in rows for line in row):
        for height, mark in _marks(line):
            for near in (height - 1, height, height + 1):
                seen[near, mark].add(line.page)
    enough = 2 if len(pages) <= 6 else 3
    dropped: set[Line] = set()
    for rows in edges:
        for depth, row in enumerate(rows):
            repeats = any(len(seen[mark]) >= enough for line in row for mark in _marks(line))
            if not repeats and not (depth == 0 and _PAGE_NUMBER.fullmatch(row[0].text)):
                break
            dropped.update(row)
    for line in (line for lines in pages for line in lines if _DIGITS.fullmatch(line.text)):
        # The text of an overfull page comes right down to its number.
        if any(mark[1] and len(seen[mark]) >= enough for mark in _marks(line)):
            dropped.add(line)
    return [[line for line in lines if line not in dropped] for lines in pages]


def _marks(line: Line) -> Iterator[tuple[int, str]]:
    """What a running line shares with those on other pages: its words, or its page count."""
    height = round(line.baseline / 2)
    if _FLOAT.match(line.text):
        return
    yield height, _DIGITS.sub("", line.text).strip() if len(line.gaps) < 3 else line.text
    for word in (line.words[0], line.words[-1]):
        if _DIGITS.fullmatch(word.text) and not word.rise:
            yield height, f"page {int(word.text) - line.page}"


def _edges(lines: list[Line], box: Box, body: float) -> Iterator[list[list[Line]]]:
    """The rows at the top, then at the bottom, that a gap sets off from the rest."""
    rows: list[list[Line]] = []
    for line in sorted((line for line in lines if not line.turns), key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 0.5 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    # A sideways table leaves the header upright, and a landscape page turns it with the text.
    margin = _MARGIN * (box[3] - box[1])
    for ordered, edge in ((rows, box[3]), (rows[::-1], box[1])):
        apart = 0
        for depth, row in enumerate(ordered[:_EDGE_ROWS], 1):
            if abs(row[0].baseline + edge) > margin or row[0].size > 1.25 * body:
                break
            inner = ordered[depth : depth + 1]
            gap = 1.3 if _PAGE_NUMBER.fullmatch(row[0].text) else 1.5
            if not inner or abs(inner[0][0].baseline - row[0].baseline) > gap * body:
                apart = depth
        yield ordered[:apart]
