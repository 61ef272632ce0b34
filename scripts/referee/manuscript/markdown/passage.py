"""Stretches of Markdown that know where each of their characters came from."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from referee.manuscript.outline import Piece

Range = tuple[int, int]


class Passage:
    """Source text without the marks of what contains it: quotation marks, indents, cell walls."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._pieces = [piece for piece in pieces if piece.text]
        self._starts = [0, *accumulate(len(piece.text) for piece in self._pieces)]
        self.text = "".join(piece.text for piece in self._pieces)

    @classmethod
    def of_lines(cls, source: str, lines: Iterable[Range], joint: str = "\n") -> Passage:
        pieces: list[Piece] = []
        for start, end in lines:
            words = source[start:end].lstrip()
            start, words = end - len(words), words.rstrip()
            if words:
                pieces += [Piece(joint, pieces[-1].end, start)] if pieces else []
                pieces.append(Piece(words, start, start + len(words)))
        return cls(pieces)

    @classmethod
    def of_value(cls, source: str, value: str, start: int, end: int) -> Passage:
        """A YAML value, which its source spells with quotes, escapes and indents between."""
        pieces: list[Piece] = []
        at = start
        for index, word in enumerate(value.split()):
            if (found := source.find(word, at, end)) >= 0:
                located = [Piece(word, found, found + len(word))]
            else:
                located = []
                for letter in word:
                    found = source.find(letter, located[-1].end if located else at, end)
                    if found < 0:
                        return cls([Piece(" ".join(value.split()), start, end)])
                    located.append(Piece(letter, found, found + 1))
            pieces += [Piece(" ", at, located[0].start), *located] if index else located
            at = located[-1].end
        return cls(pieces)

    def pieces(self, start: int, end: int) -> list[Piece]:
        found = []
        index = bisect_right(self._starts, start) - 1
        while start < end:
            piece, base = self._pieces[index], self._starts[index]
            stop = min(end, self._starts[index + 1])
            text = self.text[start:stop]
            if len(piece.text) == piece.end - piece.start:
                found.append(Piece(text, piece.start + start - base, piece.start + stop - base))
            else:
                found.append(Piece(text, piece.start, piece.end))
            start, index = stop, index + 1
        return found

    def cut(self, start: int, end: int | None = None) -> Passage:
        return Passage(self.pieces(start, len(self.text) if end is None else end))

    def source(self, start: int = 0, end: int | None = None) -> Range:
        """The source of a part that is not empty."""
        end = len(self.text) if end is None else end
        return self.pieces(start, start + 1)[0].start, self.pieces(end - 1, end)[0].end
