"""A paragraph of reading text in the making, with what is known about its parts."""

from enum import Enum, auto
from typing import NamedTuple

from referee.manuscript.markdown.passage import Range
from referee.manuscript.outline import Piece


class Kind(Enum):
    MATHS = auto()
    CODE = auto()
    FOOTNOTE = auto()
    CITATION = auto()
    REFERENCE = auto()
    LABEL = auto()
    IMAGE = auto()
    HIDDEN = auto()
    MISSING_NOTE = auto()


class Mark(NamedTuple):
    kind: Kind
    start: int  # in the draft, and once that is placed, in the reading text
    end: int
    source: Range
    key: str = ""
    detail: str = ""


class Draft:
    """White space is held back until text follows, so none stands at an end or doubles."""

    def __init__(self, *, one_line: bool = False) -> None:
        self.pieces: list[Piece] = []
        self.marks: list[Mark] = []
        self.one_line = one_line
        self.length = 0
        self.in_note = False
        self._space: Piece | None = None

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def write(self, *pieces: Piece) -> Range:
        """Adds text, and gives the range of what is not white space."""
        first = None
        for text, start, end in pieces:
            words = text.strip()
            copy = len(text) == end - start
            lead = len(text) - len(text.lstrip())
            if lead:
                self._hold(text[:lead], start, start + lead if copy else end)
            if not words:
                continue
            if self._space:
                self._append(self._space)
                self._space = None
            first = self.length if first is None else first
            stop = lead + len(words)
            shown = (words.replace("\n", " ") if self.one_line else words).replace("\xa0", " ")
            self._append(
                Piece(shown, start + lead, start + stop) if copy else Piece(shown, start, end)
            )
            if stop < len(text):
                self._hold(text[stop:], start + stop if copy else end, end)
        return self.length if first is None else first, self.length

    def insert(self, text: str, at: int) -> Range:
        """Adds text that the source does not spell out."""
        return self.write(Piece(text, at, at))

    def mark(
        self, kind: Kind, span: Range | None, source: Range, key: str = "", detail: str = ""
    ) -> None:
        self.marks.append(Mark(kind, *(span or (self.length, self.length)), source, key, detail))

    def _hold(self, space: str, start: int, end: int) -> None:
        breaks = "\n" in space and not self.one_line
        if self.pieces and (self._space is None or breaks):
            self._space = Piece("\n" if breaks else " ", start, end)

    def _append(self, piece: Piece) -> None:
        self.pieces.append(piece)
        self.length += len(piece.text)
