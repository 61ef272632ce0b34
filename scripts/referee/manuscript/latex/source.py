"""Stretches of LaTeX that know where they came from."""

import re
from bisect import bisect_right

# A file, and offsets into its text.
Origin = tuple[str, int, int]

# Ends a control word where joining two texts would otherwise lengthen it.
WORD_END = "\x01"
CONTROL = r"\\(?:([a-zA-Z][a-zA-Z@]*+|@[a-zA-Z@]++)|(.?))"
_COMMENT = re.compile(r"(\\[a-zA-Z@]++)?%[^\n]*+\n?[ \t]*+|(\\[a-zA-Z@]++|\\.)", re.DOTALL)


class Buffer:
    """A file's text, or an expansion that stands for the call at `origin`.

    `inserts` lists where an expansion holds the call's arguments, which keep their own origins.
    """

    __slots__ = ("depth", "inserts", "is_file", "origin", "text")

    def __init__(self, text: str, origin: Origin, *, is_file: bool = False) -> None:
        self.text = text
        self.origin = origin
        self.is_file = is_file
        self.inserts: list[tuple[int, int, Buffer, int]] = []  # start, end, from where
        self.depth = 0

    def locate(self, start: int, end: int) -> tuple[Origin, int]:
        """The origin of the text at `start`, and for how many characters, up to `end`, it holds."""
        buffer, length = self, end - start
        while not buffer.is_file:
            inserts = buffer.inserts
            after = bisect_right(inserts, start, key=_first)
            if not after or start >= inserts[after - 1][1]:
                if after < len(inserts):
                    length = min(length, inserts[after][0] - start)
                return buffer.origin, length
            begin, finish, buffer, offset = inserts[after - 1]
            length = min(length, finish - start)
            start += offset - begin
        return (buffer.origin[0], start, start + length), length


class Piece:
    """Part of a buffer. On the input stack, `start` advances as it is read."""

    __slots__ = ("buffer", "end", "start")

    def __init__(self, buffer: Buffer, start: int, end: int) -> None:
        self.buffer = buffer
        self.start = start
        self.end = end

    @property
    def text(self) -> str:
        return self.buffer.text[self.start : self.end]

    @property
    def code(self) -> str:
        """The text without its comments."""
        text = self.text
        return _COMMENT.sub(_without_comment, text) if "%" in text else text

    @property
    def origin(self) -> Origin:
        origin, length = self.buffer.locate(self.start, self.end)
        return origin if length == self.end - self.start else self.buffer.origin


def made(text: str, origin: Origin) -> Piece:
    """Text that is in no file, standing for the source at `origin`."""
    return Piece(Buffer(text, origin), 0, len(text))


def whole_file(name: str, text: str) -> Piece:
    """A file with its line ends made uniform and every offset kept."""
    uniform = text.replace("\r\n", " \n").replace("\r", "\n").replace(WORD_END, " ")
    return Piece(Buffer(uniform, (name, 0, 0), is_file=True), 0, len(uniform))


def sealed(text: str) -> str:
    """The text, safe to put a letter after."""
    if text[-1:].isalpha():
        word = text.rfind("\\")
        if word >= 0 and text[word + 1 :].replace("@", "").isalpha():
            return text + WORD_END
    return text


def _first(insert: tuple[int, int, Buffer, int]) -> int:
    return insert[0]


def _without_comment(match: re.Match[str]) -> str:
    return match[2] or (match[1] + WORD_END if match[1] else "")
