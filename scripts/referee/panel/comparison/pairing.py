"""Finds which texts of one version became which of the next."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct
from rapidfuzz.distance import Indel

from referee.manuscript.quotes.spelling import UNSPACED
from referee.panel.changes import changes_since, fingerprints

_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_LEAST_SHARED = 0.4  # of the shorter text's pairs of words
_LEAST_SHARED_PAIRS = 3
_LEAST_OF_THE_LONGER = 0.1
_COMMONPLACE = 30  # a pair of words that is in more texts than this tells nothing
_LEAST_LIKENESS = 0.5  # of two texts that stand in the same place
_MOST_IN_ONE_PLACE = 8
_COMPARED_CHARACTERS = 2000


class Pair(Struct):
    """Consecutive indices on each side; several where a paragraph was split or joined."""

    old: list[int]
    new: list[int]
    moved: bool = False


def pair_up(
    old: Sequence[str],
    new: Sequence[str],
    names: Sequence[tuple[Sequence[str], Sequence[str]]] = (),
    *,
    joins: bool = False,
) -> list[Pair]:
    """Every index once, in the new order, with what was removed where it stood.

    Each text is one line. `names` are ways to name the texts, such as by label: a name that each
    side has once pairs its bearers.
    """
    pairing = _Pairing(old, new)
    for old_names, new_names in names:
        pairing.by_name(old_names, new_names)
    pairing.by_equality()
    pairing.by_wording(joins)
    pairing.by_place()
    return pairing.in_order()


class _Pairing:
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self._old, self._new = old, new
        self._of_old: dict[int, Pair] = {}
        self._of_new: dict[int, Pair] = {}

    def by_name(self, old_names: Sequence[str], new_names: Sequence[str]) -> None:
        in_old, in_new = Counter(old_names), Counter(new_names)
        bearers = {old_names[index]: index for index in self._free_old()}
        for index in self._free_new():
            name = new_names[index]
            if name and name in bearers and in_old[name] == in_new[name] == 1:
                self._link(bearers[name], index)

    def by_equality(self) -> None:
        """First what kept its order, so that a repeated text is not taken to have moved."""
        olds, news = self._free_old(), self._free_new()
        changes = changes_since(
            fingerprints("\n\n".join(self._old[index] or "-" for index in olds)),
            "\n\n".join(self._new[index] or "-" for index in news),
        )
        gone = {at for change in changes for at in range(*change.old)}
        come = {at for change in changes for at in range(*change.new)}
        for one, other in zip(
            (index for at, index in enumerate(olds) if at not in gone),
            (index for at, index in enumerate(news) if at not in come),
            strict=True,
        ):
            self._link(one, other)
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for index in self._free_old():
            waiting[self._old[index]].append(index)
        for index in self._free_new():
            if equals := waiting.get(self._new[index]):
                self._link(equals.popleft(), index)

    def by_wording(self, joins: bool) -> None:
        olds = {index: _word_pairs(self._old[index]) for index in self._free_old()}
        news = {index: _word_pairs(self._new[index]) for index in self._free_new()}
        holders = defaultdict(list)
        for index, words in olds.items():
            for pair in words:
                holders[pair].append(index)
        likely = []
        for other, words in news.items():
            telling = (holders[pair] for pair in words if len(holders[pair]) <= _COMMONPLACE)
            for one, _ in Counter(at for found in telling for at in found).most_common(5):
                shared = len(olds[one] & words)
                shorter, longer = sorted((len(olds[one]), len(words)))
                if shared >= max(_LEAST_SHARED * shorter, _LEAST_SHARED_PAIRS):
                    likely.append((shared / longer, one, other))
        likely.sort(key=lambda entry: (-entry[0], entry[1]))
        for share, one, other in likely:
            free = one not in self._of_old and other not in self._of_new
            if free and share >= _LEAST_OF_THE_LONGER:
                self._link(one, other)
        # Pieces join outwards from the largest, which takes one pass in each direction.
        by_position = sorted(entry[1:] for entry in likely) if joins else []
        for one, other in (*by_position, *reversed(by_position)):
            self._join(one, other)

    def by_place(self) -> None:
        """Short texts share few words, but may stand between the same neighbours."""
        kept = [(pair.old, pair.new) for pair in self._in_new_order() if not pair.moved]
        bounds = [([-1], [-1]), *kept, ([len(self._old)], [len(self._new)])]
        for (old_before, new_before), (old_after, new_after) in pairwise(bounds):
            olds = [i for i in range(old_before[-1] + 1, old_after[0]) if i not in self._of_old]
            news = [i for i in range(new_before[-1] + 1, new_after[0]) if i not in self._of_new]
            if min(len(olds), len(news)) > _MOST_IN_ONE_PLACE:
                continue
            likeness = [(self._likeness(one, other), one, other) for one in olds for other in news]
            for score, one, other in sorted(likeness, reverse=True):
                free = one not in self._of_old and other not in self._of_new
                if free and score >= _LEAST_LIKENESS:
                    self._link(one, other)

    def in_order(self) -> list[Pair]:
        pairs = self._in_new_order() + [Pair([], [index]) for index in self._free_new()]
        placed = [((pair.new[0], 0), pair) for pair in pairs]
        after = -1
        for index in range(len(self._old)):
            pair = self._of_old.get(index)
            if pair is None:
                placed.append(((after, 1), Pair([index], [])))
            elif not pair.moved:
                after = pair.new[-1]
        return [pair for _, pair in sorted(placed, key=lambda entry: entry[0])]

    def _in_new_order(self) -> list[Pair]:
        """The pairs so far. The fewest that explain the new order are marked as moved."""
        pairs = [pair for index, pair in sorted(self._of_new.items()) if index == pair.new[0]]
        order = [pair.old[0] for pair in pairs]
        for opcode in Indel.opcodes(sorted(order), order):
            for pair in pairs[opcode.dest_start : opcode.dest_end]:
                pair.moved = opcode.tag != "equal"
        return pairs

    def _join(self, one: int, other: int) -> None:
        """Add a free text to the pair of its partner, if it stands next to that pair."""
        if (one in self._of_old) == (other in self._of_new):
            return
        pair = self._of_old.get(one) or self._of_new[other]
        index, side = (other, pair.new) if one in self._of_old else (one, pair.old)
        if index in (side[0] - 1, side[-1] + 1):
            side.insert(0 if index < side[0] else len(side), index)
            self._of_old[one] = self._of_new[other] = pair

    def _likeness(self, one: int, other: int) -> float:
        """By words; by letters only where there are too few words to tell."""
        texts = [text[:_COMPARED_CHARACTERS] for text in (self._old[one], self._new[other])]
        words = [_WORD.findall(text.lower()) for text in texts]
        if max(map(len, words)) <= 2 * _LEAST_SHARED_PAIRS:
            return Indel.normalized_similarity(*texts)
        return Indel.normalized_similarity(*words)

    def _link(self, one: int, other: int) -> None:
        self._of_old[one] = self._of_new[other] = Pair([one], [other])

    def _free_old(self) -> list[int]:
        return [index for index in range(len(self._old)) if index not in self._of_old]

    def _free_new(self) -> list[int]:
        return [index for index in range(len(self._new)) if index not in self._of_new]


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_WORD.findall(text.lower())))
