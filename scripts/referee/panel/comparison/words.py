"""Word-level differences, to which line breaks, typography and renumbering make no difference."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from rapidfuzz.distance import Indel

from referee.manuscript.quotes.spelling import UNSPACED
from referee.panel.comparison.model import Edit
from referee.panel.comparison.version import Pointer, Version, kind_of
from referee.panel.inventory import Range
from referee.rules.subject import Regions

# Two passages with more words than this are shown as replaced whole.
MAX_COMPARED_WORDS = 40_000

_TOKEN = re.compile(rf"\\[A-Za-z]+|\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED}]+|\S")
_TYPOGRAPHY = str.maketrans("‘’“”−‐‑", "''\"\"---")
_SHORTEST_KEPT = 4  # characters; fewer between two edits make them one
_PROSE = re.compile(rf"[{UNSPACED}]|[^\W\d_]{{3,}}|\d+(?:[.,]\d+)*")
_LEAST_PROSE = 4  # words that an edit needs, beside notation, to count across formats
_LEAST_KNOWN = 0.75


class _Token(NamedTuple):
    key: str
    start: int
    end: int


class WordDiffer:
    def __init__(self, old: Version, new: Version) -> None:
        self._old, self._new = old, new
        self.renumbered: dict[tuple[str, str], str] = {}  # by kind and old number
        self.across_formats = old.manuscript.format != new.manuscript.format
        self._notation = {
            version: Regions([*version.manuscript.maths, *version.manuscript.citations])
            for version in (old, new)
        }

    def edits(self, old_span: Range, new_span: Range) -> list[Edit]:
        old_text, new_text = self._old.text, self._new.text
        if old_text[slice(*old_span)] == new_text[slice(*new_span)]:
            return []
        old, new = self._tokens(self._old, old_span), self._tokens(self._new, new_span)
        ranges: list[tuple[Range, Range]] = []
        for old_gap, new_gap in _gaps([t.key for t in old], [t.key for t in new]):
            was, now = _extent(old, old_gap, old_span), _extent(new, new_gap, new_span)
            if not self._matters(old[slice(*old_gap)], new[slice(*new_gap)], was, now):
                continue
            # In a list of such numbers, one may have been paired with its neighbour.
            if ranges and self._alike((ranges[-1][0][0], was[1]), (ranges[-1][1][0], now[1])):
                ranges.pop()
                continue
            between = new_text[ranges[-1][1][1] : now[0]].strip() if ranges else ""
            if ranges and len(between) < _SHORTEST_KEPT and between[:1].isalpha():
                earlier_was, earlier_now = ranges.pop()
                was, now = (earlier_was[0], was[1]), (earlier_now[0], now[1])
            ranges.append((was, now))
        return [Edit(was, now, old_text[slice(*was)], new_text[slice(*now)]) for was, now in ranges]

    def is_real(self, version: Version, span: Range) -> bool:
        """Whether a passage that one version lacks is more than a difference of format."""
        if not self.across_formats:
            return True
        words = self._prose(version, self._tokens(version, span))
        return len(words) >= _LEAST_PROSE and not self._elsewhere(version, words)

    def _alike(self, was: Range, now: Range) -> bool:
        return self._old.text[slice(*was)].split() == self._new.text[slice(*now)].split()

    def _matters(self, old: list[_Token], new: list[_Token], was: Range, now: Range) -> bool:
        # A typed number that stayed, while what it names was renumbered, is no edit.
        if self._alike(was, now):
            return False
        if not self.across_formats:
            return True
        sides = ((self._old, old), (self._new, new))
        prose = [(version, self._prose(version, tokens)) for version, tokens in sides]
        if all(not words or self._elsewhere(version, words) for version, words in prose):
            return _revalued(old, new)
        for (version, tokens), (_, words) in zip(sides, prose, strict=True):
            if any(token.start in self._notation[version] for token in tokens):
                return len(words) >= _LEAST_PROSE or _revalued(old, new)
        return len({kind_of("".join(words)) for _, words in prose}) > 1

    def _prose(self, version: Version, tokens: list[_Token]) -> list[str]:
        notation = self._notation[version]
        return [
            t.key.lower() for t in tokens if _PROSE.fullmatch(t.key) and t.start not in notation
        ]

    def _elsewhere(self, version: Version, words: list[str]) -> bool:
        """Whether the other version has these words too, where its layout put them."""
        other = self._word_pairs[self._new if version is self._old else self._old]
        known = sum(pair in other for pair in pairwise(words))
        return len(words) >= _LEAST_PROSE and known >= _LEAST_KNOWN * (len(words) - 1)

    @cached_property
    def _word_pairs(self) -> dict[Version, set[tuple[str, str]]]:
        return {
            version: set(
                pairwise(self._prose(version, [*_words(version.text, 0, len(version.text))]))
            )
            for version in (self._old, self._new)
        }

    def _tokens(self, version: Version, span: Range) -> list[_Token]:
        tokens: list[_Token] = []
        at = span[0]
        for pointer in version.pointers(span):
            tokens += _words(version.text, at, pointer.start)
            written = version.text[pointer.start : pointer.end]
            key = self._number_now(pointer, written) if version is self._old else written
            tokens.append(_Token(key, pointer.start, pointer.end))
            at = pointer.end
        return [*tokens, *_words(version.text, at, span[1])]

    def _number_now(self, pointer: Pointer, written: str) -> str:
        if pointer.label in self._new.labelled:
            return self._new.labelled[pointer.label][1]
        return self.renumbered.get((pointer.kind, written), written)


def _words(text: str, start: int, end: int) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text, start, end):
        word = match[0]
        key = word if word.isascii() else normalize("NFKC", word).translate(_TYPOGRAPHY)
        yield _Token(key, *match.span())


def _gaps(old: list[str], new: list[str]) -> Iterator[tuple[Range, Range]]:
    """The runs of indices that the longest common subsequence leaves out."""
    if min(len(old), len(new)) > MAX_COMPARED_WORDS:
        yield (0, len(old)), (0, len(new))
        return
    old_at = new_at = 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        if block.a > old_at or block.b > new_at:
            yield (old_at, block.a), (new_at, block.b)
        old_at, new_at = block.a + block.size, block.b + block.size


def _extent(tokens: list[_Token], gap: Range, whole: Range) -> Range:
    if gap[0] < gap[1]:
        return tokens[gap[0]].start, tokens[gap[1] - 1].end
    at = tokens[gap[0]].start if gap[0] < len(tokens) else whole[1]
    return at, at


def _revalued(old: list[_Token], new: list[_Token]) -> bool:
    """Whether both sides hold decimals, and other ones: every format writes those alike."""
    was, now = (
        [token.key for token in tokens if re.fullmatch(r"\d+\.\d+", token.key)]
        for tokens in (old, new)
    )
    return bool(was and now) and was != now
