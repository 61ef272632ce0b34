"""Finds a phrase in one text: by its letters and digits first, and then exactly."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, compress, count, islice
from typing import NamedTuple

from referee.manuscript.model import Span
from referee.manuscript.quotes.agreement import agrees
from referee.manuscript.quotes.spelling import CITATION, SPELLINGS, TOKEN, respell
from referee.manuscript.quotes.tiles import TILE, Tiles

# Only a text that repeats itself endlessly has more near misses of one quote than this.
MAX_REJECTED_LETTERS = 200_000

_WORDS = re.compile(r"[^\W_]+")
# Enough of a gap, or of the word beyond it, to judge the end of a quote.
_CONTEXT = 200
_BLOCK = 64  # characters, within which letters are counted afresh
_SHORT_PIECES = 6
_PLACES_PER_PIECE = 20
_CLEAR_START = re.compile(r"[^\W_]\s|[.,:;)]\s|\n\n")
_CLEAR_END = re.compile(r"[.,;:]?(?:\n\n|\s[^\W_])")
_ASCII_GAPS = bytes(code for code in range(128) if not chr(code).isalnum())
_OTHER_GAPS = re.compile(r"\W++")
_OTHER_LETTER = re.compile(r"[^\x00-\x7f\W]")
_IS_LETTER = bytes(chr(code).isalnum() for code in range(256))


class Phrase(NamedTuple):
    spelled: str
    key: str  # its letters and digits, in lower case
    opening: str  # what precedes the first of them
    closing: str


class Hit(NamedTuple):
    start: int
    end: int
    key_start: int
    key_end: int


@lru_cache(maxsize=64)
def phrase(text: str) -> Phrase:
    spelled = respell(text).strip()
    letters = _letters(spelled)
    if not letters:
        return Phrase(spelled, "", "", "")
    opening = spelled[: spelled.index(letters[0])]
    return Phrase(spelled, _lower(letters), opening, spelled[spelled.rindex(letters[-1]) + 1 :])


def _letters(text: str) -> str:
    """Deleting bytes is much quicker than a pattern, and leaves it only the rare other gaps."""
    data = text.encode(errors="ignore").translate(None, _ASCII_GAPS)
    return data.decode() if data.isascii() else _OTHER_GAPS.sub("", data.decode())


def _lower(letters: str) -> str:
    return letters.lower().replace("ς", "σ")


class Passages:
    """A text that is respelled once, with the way back to its own offsets.

    Offsets are kept in arrays, which take a tenth of the memory of lists.
    """

    def __init__(self, text: str, in_maths: Callable[[int], bool]) -> None:
        self.text = text
        self._in_maths = in_maths
        # Even parts are unchanged text, and odd ones tokens.
        parts = TOKEN.split(text)
        self._text_starts = array("i", accumulate(map(len, parts), initial=0))
        parts[1::2] = map(SPELLINGS.__getitem__, parts[1::2])
        self._spelled_starts = array("i", accumulate(map(len, parts), initial=0))
        self._spelled = "".join(parts)
        self.key = _lower(_letters(self._spelled))
        # A byte for each character, which is 1 for a letter or a digit.
        marked = _OTHER_LETTER.sub("a", self._spelled).encode("ascii", "replace")
        self._is_letter = marked.translate(_IS_LETTER) + b"\0"
        blocks = range(0, len(marked), _BLOCK)
        counts = (self._is_letter.count(1, at, at + _BLOCK) for at in blocks)
        self._letters_before = array("i", accumulate(counts, initial=0))
        self._tiles = Tiles(self.key)

    def find(self, wanted: Phrase, start: int = 0, end: int | None = None) -> Iterator[Hit]:
        """Each occurrence within a range of the key."""
        tries = MAX_REJECTED_LETTERS // max(len(wanted.key), 1)
        for at in self._candidates(wanted.key, start, end):
            if at < start:
                continue
            if hit := self._checked(wanted, at, at + len(wanted.key)):
                yield hit
                start = hit.key_end
            elif not (tries := tries - 1):
                return

    def alignments(self, key: str) -> list[int]:
        """The likeliest places for a key that is not there in full to start."""
        votes = Counter(self._tiles.starts(key, min(len(key), _CONTEXT), _PLACES_PER_PIECE))
        if not votes:
            votes.update(self._places_of_short_pieces(key))
        return [max(start, 0) for start, _ in votes.most_common(_PLACES_PER_PIECE)]

    def _places_of_short_pieces(self, key: str) -> Iterator[int]:
        length = min(max(len(key) // 3, 1), TILE // 2)
        for offset in range(0, len(key) - length + 1, max(len(key) // _SHORT_PIECES, length)):
            places = self._scan(key[offset : offset + length], 0, None)
            yield from (at - offset for at in islice(places, _PLACES_PER_PIECE))

    def _candidates(self, key: str, start: int, end: int | None) -> Iterable[int]:
        if len(key) < 2 * TILE:
            return self._scan(key, start, end)
        places = sorted(self._tiles.starts(key, TILE, len(self.key)))
        return (at for at in places if at >= start and self.key.startswith(key, at, end))

    def _scan(self, key: str, start: int, end: int | None) -> Iterator[int]:
        at = start - 1
        while key and (at := self.key.find(key, at + 1, end)) >= 0:
            yield at

    def words_around(self, key_start: int, key_end: int) -> Span:
        """The whole words that cover a range of the key."""
        start = self._is_letter.rfind(0, 0, self._spelled_at(key_start)) + 1
        end = self._is_letter.find(0, self._spelled_at(key_end - 1))
        return Span(self._text_start(start), self._text_end(end))

    def _checked(self, wanted: Phrase, key_start: int, key_end: int) -> Hit | None:
        start, end = self._spelled_at(key_start), self._spelled_at(key_end - 1) + 1
        spelled = self._spelled
        lead = spelled[max(self._spelled_at(key_start - 1) + 1, start - _CONTEXT) : start]
        tail = spelled[end : min(self._spelled_at(key_end), end + _CONTEXT)]
        opened = start - len(wanted.opening)
        closed = end + len(wanted.closing)
        if not self._stands_alone(wanted.spelled, opened, closed):
            before = spelled[start - len(lead) - 1 : start - len(lead)] if key_start else ""
            after = _WORDS.match(spelled, end + len(tail), end + len(tail) + _CONTEXT)

            def in_maths(position: int) -> bool:
                return self._in_maths(self._text_start(self._spelled_at(key_start + position)))

            passage = lead + spelled[start:end] + tail
            if not agrees(wanted.spelled, passage, before, after[0] if after else "", in_maths):
                return None
            opened = start - _reach(wanted.opening[::-1], lead[::-1])
            closed = end + _reach(wanted.closing, tail)
        # The mark for a citation is shorter than the citation, so a match stops before it.
        if CITATION in spelled[opened:start]:
            opened = start - len(spelled[opened:start].rpartition(CITATION)[2].lstrip())
        if CITATION in spelled[end:closed]:
            closed = end + len(spelled[end:closed].partition(CITATION)[0].rstrip())
        return Hit(self._text_start(opened), self._text_end(closed), key_start, key_end)

    def _stands_alone(self, spelled: str, start: int, end: int) -> bool:
        """The usual case, which needs no judging: a copy that runs from a space to a space."""
        return (
            start > 1
            and bool(_CLEAR_START.match(self._spelled, start - 2))
            and bool(_CLEAR_END.match(self._spelled, end))
            and self._spelled[start:end].replace("\n", " ") == spelled.replace("\n", " ")
        )

    def _spelled_at(self, key_offset: int) -> int:
        if key_offset < 0:
            return -1
        if key_offset >= len(self.key):
            return len(self._spelled)
        block = bisect_right(self._letters_before, key_offset) - 1
        at = block * _BLOCK
        letters = compress(count(at), self._is_letter[at : at + _BLOCK])
        return next(islice(letters, key_offset - self._letters_before[block], None))

    def _text_start(self, offset: int) -> int:
        part = bisect_right(self._spelled_starts, offset) - 1
        return self._text_starts[part] + (0 if part % 2 else offset - self._spelled_starts[part])

    def _text_end(self, offset: int) -> int:
        part = bisect_left(self._spelled_starts, offset) - 1
        if part % 2:
            return self._text_starts[part + 1]
        return self._text_starts[part] + offset - self._spelled_starts[part]


def _reach(ours: str, theirs: str) -> int:
    """How much of the gap beyond its first or last letter a quote takes in."""
    if theirs.startswith(ours):
        return len(ours)

    return len(theirs.split()[0]) if theirs[:1].strip() else 0
