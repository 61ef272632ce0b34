"""Gathers words into lines."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby, pairwise

from referee.manuscript.pdf.glyphs import Font
from referee.manuscript.pdf.words import Word

# Distances are in ems.
WIDE_GAP = 0.9
_SPACE = 0.15
_SAME_LINE = 0.85
_SCRIPT_SIZE = 0.87

_RAISED = str.maketrans("0123456789+−-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_SELF_EVIDENT = frozenset("′″*∗⋆†‡§¶◦°®™,–")  # these read the same on the line
_ORDINALS = frozenset(["st", "nd", "rd", "th"])


class Line:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        sizes: dict[float, int] = {}
        for word in words:
            sizes[word.style.size] = sizes.get(word.style.size, 0) + len(word.text)
        # Scripts and small capitals can outnumber the letters that set a line's size.
        most = max(sizes.values())
        self.size = max(size for size, count in sizes.items() if 4 * count >= most)
        anchor = max(words, key=lambda word: (word.style.size == self.size, len(word.text)))
        self.baseline, self.page, self.turns = anchor.baseline, anchor.page, anchor.style.turns
        self.in_figure = anchor.in_figure
        self.left = min(word.left for word in words)
        self.right = max(word.right for word in words)
        self.gaps: list[int] = []  # the words that follow a wide gap
        self._space_words()
        self.text = "".join(" " + word.text if word.spaced else word.text for word in words)

    def _space_words(self) -> None:
        reach = self.left
        for index, word in enumerate(self.words):
            gap = word.left - reach
            word.spaced = index > 0 and gap > (-_SPACE if word.spaced else _SPACE) * self.size
            if index and gap > WIDE_GAP * self.size:
                self.gaps.append(index)
            reach = max(reach, word.right)
            rise = self.baseline - word.baseline
            small = word.style.size < _SCRIPT_SIZE * self.size
            word.rise = small * ((rise > 0.2 * self.size) - (rise < -0.08 * self.size))

    @property
    def width(self) -> float:
        return self.right - self.left

    def share(self, has: Callable[[Font], bool]) -> float:
        """How much of the line is in fonts of one kind."""
        total = sum(len(word.text) for word in self.words)
        return sum(len(word.text) for word in self.words if has(word.style.font)) / total

    def overlaps(self, other: Line) -> bool:
        return self.left < other.right and other.left < self.right

    def cells(self) -> list[list[Word]]:
        return [self.words[start:end] for start, end in pairwise([0, *self.gaps, len(self.words)])]


def build_lines(words: Iterable[Word]) -> list[Line]:
    groups: list[list[Word]] = []
    anchor = None
    for word in words:
        if anchor and _continues(anchor, groups[-1][-1], word):
            groups[-1].insert(len(groups[-1]) - _upper_limit(groups[-1], word), word)
            if _weight(word) > _weight(anchor):
                anchor = word
        else:
            groups.append([word])
            anchor = word
    return [Line(group) for group in groups]


def written(words: list[Word]) -> str:
    """Words of one line, with their scripts marked: ten to the fifth must not read as 105."""
    parts = []
    for rise, run in groupby(words, lambda word: word.rise):
        text = "".join(f" {word.text}" if word.spaced and not rise else word.text for word in run)
        if rise > 0 and all(ord(each) in _RAISED or each in _SELF_EVIDENT for each in text):
            text = text.translate(_RAISED)
        elif rise and text not in _ORDINALS:
            text = ("^" if rise > 0 else "_") + (text if len(text) == 1 else f"{{{text}}}")
        parts.append(text)
    return "".join(parts)


def body_size(lines: Iterable[Line]) -> float:
    """The size of the running text. References may outnumber it, but are never larger."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += 1 if line.in_figure else len(line.text)
    most = max(sizes.values())
    return max(size for size, count in sizes.items() if count >= 0.6 * most)


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.04 * max(one, other)


def _weight(word: Word) -> tuple[bool, int, int]:
    """How well a word shows where its line's baseline is. Large operators hang from theirs."""
    return not word.style.font.extension, round(word.style.size), len(word.text)


def _upper_limit(words: list[Word], operator: Word) -> int:
    """How many of the last words stand over a large operator: they are drawn before it."""
    count = 0
    while operator.style.font.extension and count < len(words):
        word = words[-1 - count]
        if word.right < operator.left + 1 or word.style.size >= _SCRIPT_SIZE * operator.style.size:
            break
        count += 1
    return count


def _continues(anchor: Word, previous: Word, word: Word) -> bool:
    if word.style.turns != anchor.style.turns or word.in_figure != anchor.in_figure:
        return False
    size = max(anchor.style.size, word.style.size)
    drop = abs(word.baseline - anchor.baseline)
    tall = word.style.font.extension or anchor.style.font.extension
    limit = word.style.size < 0.8 * anchor.style.size and drop < 1.6 * size
    if (tall or limit) and drop < 2 * size and abs(word.left - previous.right) < 3 * size:
        return True
    # Stacked scripts and fractions step back a little; a new line steps back all the way.
    stacked = abs(word.baseline - previous.baseline) > 0.2 * size
    if word.left < previous.left - (8 if stacked else 0.5) * size:
        return False
    return drop < (_SAME_LINE if word.left - previous.right < 3 * size else 0.5) * size
