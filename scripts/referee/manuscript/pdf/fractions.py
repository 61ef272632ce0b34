"""Reads a stack of words around a bar as a fraction, so that one half does not become 12."""

import re
from itertools import pairwise

from msgspec.structs import replace

from referee.manuscript.pdf.lines import WIDE_GAP, Line, written
from referee.manuscript.pdf.words import Box, Word

MAX_BARS = 400  # on one page; more are a drawing

_MAX_WORDS = 80
_SLACK = 2.5  # points
_AXIS = 0.25  # the bar's height over the baseline, in ems
_FACTOR = re.compile(r"[\w(\[∑∏∫√]")
_SIMPLE = re.compile(r"[\d.]+|[^\W\d](?:[_^]\w|[⁰¹²³⁴-⁹])*|[^\W\d_]{3,}")


def with_fractions(words: list[Word], bars: list[Box]) -> list[Word]:
    words = list(words)
    # An inner fraction has the shorter bar.
    for bar in sorted(bars[:MAX_BARS], key=lambda box: box[2] - box[0]):
        left, right, level = bar[0] - _SLACK, bar[2] + _SLACK, -(bar[1] + bar[3]) / 2
        near = [
            at
            for at, word in enumerate(words)
            if abs(word.baseline - level) < 2 * word.style.size
            and left < word.left < word.right < right
        ]
        for at, following in pairwise(near):
            if following == at + 1 and words[at].baseline < level < words[following].baseline:
                _merge(words, set(near), following, bar)
                break
    return words


def _merge(words: list[Word], near: set[int], middle: int, bar: Box) -> None:
    """The numerator is drawn just before `middle`, and the denominator from it on."""
    level = -(bar[1] + bar[3]) / 2
    start, end = middle - 1, middle + 1
    while start - 1 in near and words[start - 1].baseline < level + 1:
        start -= 1
    while end in near and words[end].baseline > level:
        end += 1
    if end - start > _MAX_WORDS:
        return
    halves = words[start:middle], words[middle:end]
    extents = [(min(w.left for w in half), max(w.right for w in half)) for half in halves]
    centred = all(abs(left + right - bar[0] - bar[2]) < 2 * _SLACK for left, right in extents)
    spanned = any(right - left > bar[2] - bar[0] - 2 * _SLACK for left, right in extents)
    parted = any(
        after.left - word.right > WIDE_GAP * word.style.size
        for half in halves
        for word, after in pairwise(half)
    )
    if not centred or not spanned or parted:
        return
    spaced = words[start].spaced
    largest = max(words[start:end], key=lambda word: (word.style.size, word.style.font.maths))
    text = "/".join(_operand(written(Line(half).words)) for half in halves)
    # "1/2 x" would leave it open whether x is below the bar.
    following = words[end] if end < len(words) else None
    if (
        following
        and following.left - bar[2] < largest.style.size / 2
        and _FACTOR.match(following.text)
    ):
        text = f"({text})"
    tops, bottoms = ([word.box[side] for word in words[start:end]] for side in (3, 1))
    words[start:end] = [
        replace(
            largest,
            text=text,
            box=(bar[0], min(bottoms), bar[2], max(tops)),
            left=bar[0],
            right=bar[2],
            baseline=level + _AXIS * largest.style.size,
            spaced=spaced or (start > 0 and words[start - 1].text[-1].isdigit()) or None,
        )
    ]


def _operand(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"
