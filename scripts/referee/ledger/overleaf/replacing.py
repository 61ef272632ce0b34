"""The difference between two texts as steps for an editor's find and replace."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel

_WORD = re.compile(r"\s+|\S+")
_LEAST_FOUND = 20  # characters, so that the author can see that the place is right


class Step(NamedTuple):
    line: int
    find: str
    replace: str
    unique: bool


def steps_between(old: str, new: str) -> Iterator[Step]:
    """In order: each holds for the text as those before it leave it."""
    was, now = (re.findall(r".*\n|.+", re.sub(r"\r\n?", "\n", text)) for text in (old, new))
    old_at = new_at = 0
    for block in Indel.opcodes(was, now).as_matching_blocks():
        removed, added = was[old_at : block.a], now[new_at : block.b]
        runs = [(removed, added)]
        if len(removed) == len(added):
            runs = [([one], [other]) for one, other in zip(removed, added, strict=True)]
        for gone, come in runs:
            before, after = "".join(now[:new_at]), "".join(was[old_at + len(gone) :])
            yield _step(before, "".join(gone), "".join(come), after)
            old_at, new_at = old_at + len(gone), new_at + len(come)
        old_at, new_at = block.a + block.size, block.b + block.size


def _step(before: str, old: str, new: str, after: str) -> Step:
    """The fewest whole words that occur once in any letter case, on one line if that can be."""
    text = before + old + after
    was, now = _WORD.findall(old), _WORD.findall(new)
    head = _common(was, now)
    tail = _common(was[head:][::-1], now[head:][::-1])
    first = len(before) + len("".join(was[:head]))
    last = first + len("".join(was[head : len(was) - tail]))
    words = "".join(now[head : len(now) - tail])
    start, end, folded = first, last, text.lower()

    def once() -> bool:
        found = text[start:end].lower()
        return folded.find(found) == folded.rfind(found)

    low, high = text.rfind("\n", 0, first) + 1, (text + "\n").find("\n", last)
    if not text[low:high].strip():
        low, high = len(text[:low].rstrip()), len(text) - len(text[high:].lstrip())
        low, high = text.rfind("\n", 0, low) + 1, (text + "\n").find("\n", high)
    while (start > low or end < high) and not (end - start >= _LEAST_FOUND and once()):
        start = max(text.rfind(" ", low, max(start - 1, low)) + 1, low)
        following = text.find(" ", end + 1, high)
        end = high if following < 0 else following
    replacement = text[start:first] + words + text[last:end]
    return Step(text.count("\n", 0, start) + 1, text[start:end], replacement, once())


def _common(one: list[str], other: list[str]) -> int:
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
