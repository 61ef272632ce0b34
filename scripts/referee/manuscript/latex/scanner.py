"""Reads arguments from a stack of pieces, without expanding anything."""

import re
from functools import lru_cache

from referee.errors import RefereeError
from referee.manuscript.latex.limits import BASE_WORK
from referee.manuscript.latex.source import CONTROL, WORD_END, Origin, Piece, made

_BLANK = r"[ \t\x01]*+"
# Spaces, comments and one line end; a blank line is a token of its own.
_GAP = re.compile(rf"{_BLANK}(?:(?:%[^\n]*+)?\n{_BLANK}(?!\n)|%[^\n]*+)*+")
_AFTER_WORD = re.compile(r"\x01|[ \t]*+(?:\n[ \t]*+(?!\n))?")
_TOKEN = re.compile(rf"{CONTROL}|.", re.DOTALL)
_COMMENT = re.compile("%.*")
_FAST_DEPTH = 6
_GROUP = re.compile(
    r"\{[^{}\\%]*+(?:(?:\\.|" * _FAST_DEPTH + "(?!)" + r")[^{}\\%]*+)*+\}" * _FAST_DEPTH, re.DOTALL
)
_ADDRESS = r"\\(?:url|href|path|nolinkurl)\{[^{}\s]*+\}"
_BRACE = re.compile(r"\\.|[{}]")


@lru_cache(maxsize=256)
def _delimited(delimiter: str) -> re.Pattern[str]:
    # Where every branch opens with a literal, `re` skips straight to the next such character.
    return re.compile(rf"(?:{delimiter})(?P<end>)|{_ADDRESS}|\\.|\{{|\}}|%[^\n]*+", re.DOTALL)


class Scanner:
    def __init__(self, main: str) -> None:
        self.stack: list[Piece] = []
        self.comments: set[Origin] = set()
        self.unclosed: list[Origin] = []  # commands whose argument has no closing brace
        self.work_left = BASE_WORK
        # Where the command that is being carried out began.
        self.frame = made("", (main, 0, 0))
        self.start = 0

    def here(self) -> Origin:
        """The source of the current command, with the arguments read so far."""
        buffer, start, end = self.frame.buffer, self.start, self.frame.start
        if not buffer.is_file:
            return buffer.locate(start, end)[0] if buffer.inserts else buffer.origin
        while end > start + 2 and buffer.text[end - 1] in " \t\n":
            end -= 1
        return buffer.origin[0], start, end

    def spend(self, work: int, macro: str = "") -> None:
        self.work_left -= work
        if self.work_left < 0:
            at = f" at \\{macro}" if macro else ""
            raise RefereeError(
                f"{self.here()[0]} takes too much work to read{at}: "
                "look for a macro that never ends, or braces that never close"
            )

    def push(self, piece: Piece) -> None:
        self.stack.append(Piece(piece.buffer, piece.start, piece.end))

    def push_text(self, text: str) -> None:
        self.stack.append(made(text, self.here()))

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        for frame in reversed(self.stack):
            text, at = frame.buffer.text, frame.start
            if at < frame.end and text[at] in " \t\n%\x01":
                at = _end(_GAP, frame)
            if at < frame.end:
                return text[at]
        return ""

    def next_frame(self) -> Piece | None:
        """Skips spaces and comments, and gives the piece that has more to read."""
        stack = self.stack
        while stack:
            frame = stack[-1]
            text = frame.buffer.text
            if frame.start < frame.end and text[frame.start] in " \t\n%\x01":
                start, frame.start = frame.start, _end(_GAP, frame)
                for comment in _COMMENT.finditer(text, start, frame.start):
                    self.keep_comment(frame, *comment.span())
            if frame.start < frame.end:
                return frame
            stack.pop()
        return None

    def accept(self, character: str) -> bool:
        if self.peek() != character or not (frame := self.next_frame()):
            return False
        frame.start += 1
        return True

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Reads what matches after any spaces."""
        frame = self.next_frame()
        found = pattern.match(frame.buffer.text, frame.start, frame.end) if frame else None
        if frame and found:
            frame.start = found.end()
        return found

    def skip(self, pattern: re.Pattern[str], frame: Piece) -> None:
        frame.start = _end(pattern, frame)

    def skip_after_word(self, frame: Piece) -> None:
        if frame.buffer.text[frame.start : frame.start + 1] in " \t\n\x01":
            frame.start = _end(_AFTER_WORD, frame)

    def token(self) -> Piece:
        """One character or control sequence."""
        frame = self.next_frame()
        found = frame and _TOKEN.match(frame.buffer.text, frame.start, frame.end)
        if not frame or not found:
            return made("", self.here())
        frame.start = found.end()
        if found[1]:
            self.skip_after_word(frame)
        return Piece(frame.buffer, *found.span())

    def argument(self) -> Piece:
        """A group without its braces, or one token."""
        frame = self.next_frame()
        first = frame.buffer.text[frame.start] if frame else "}"
        if frame is None or first in "}\n":
            return made("", self.here())
        if first != "{":
            return self.token()
        if group := _GROUP.match(frame.buffer.text, frame.start, frame.end):
            start, frame.start = group.span()
            return Piece(frame.buffer, start + 1, frame.start - 1)
        frame.start += 1
        return self.until(r"\}") or self._unclosed()

    def optional(self, opener: str = "[", closer: str = r"\]") -> Piece | None:
        if not self.accept(opener):
            return None
        frame = self.stack[-1]
        piece = self.until(closer)
        if piece is None:
            frame.start -= 1
        return piece

    def optional_code(self) -> str:
        piece = self.optional()
        return piece.code if piece else ""

    def literal(self) -> Piece:
        """An argument in which `%` is no comment, between braces or twice the same character."""
        frame = self.next_frame()
        if frame is None:
            return made("", self.here())
        text, start = frame.buffer.text, frame.start + 1
        line_end = text.find("\n", start, frame.end)
        end = frame.end if line_end < 0 else line_end
        if text[start - 1] != "{":
            close = text.find(text[start - 1], start, end)
        else:
            close, depth = -1, 1
            for brace in _BRACE.finditer(text, start, frame.end):
                depth += (brace[0] == "{") - (brace[0] == "}")
                if not depth:
                    close = brace.start()
                    break
            self.spend(frame.end - start if close < 0 else 0)
        frame.start = end if close < 0 else close + 1
        return Piece(frame.buffer, start, end if close < 0 else close)

    def until(self, delimiter: str) -> Piece | None:
        """Reads through a pattern that stands outside braces; reads nothing if there is none."""
        pattern, depth = _delimited(delimiter), 0
        for index in range(len(self.stack) - 1, -1, -1):
            frame = self.stack[index]
            for found in pattern.finditer(frame.buffer.text, frame.start, frame.end):
                token = found[0]
                if not depth and found["end"] is not None:
                    self.spend(found.end() - frame.start)
                    return self.read_through(index, *found.span())
                depth += (token == "{") - (token == "}")
                if depth < 0:
                    self.spend(found.end() - frame.start)
                    return None
                if token.startswith("%"):
                    self.keep_comment(frame, *found.span())
            self.spend(1 + frame.end - frame.start)
        return None

    def read_through(self, index: int, end: int, resume: int) -> Piece:
        """All up to `end` in the stack's piece at `index`, which then goes on at `resume`."""
        frame = self.stack[index]
        piece = Piece(frame.buffer, frame.start, end)
        above = "".join(passed.text for passed in reversed(self.stack[index + 1 :]))
        del self.stack[index + 1 :]
        frame.start = resume
        return made(above + piece.text, self.here()) if above.strip(WORD_END) else piece

    def keep_comment(self, frame: Piece, start: int, end: int) -> None:
        if frame.buffer.is_file and end > start + 1:
            self.comments.add((frame.buffer.origin[0], start, end))

    def _unclosed(self) -> Piece:
        self.unclosed.append(self.here())
        return made("", self.here())


def _end(pattern: re.Pattern[str], frame: Piece) -> int:
    found = pattern.match(frame.buffer.text, frame.start, frame.end)
    return found.end() if found else frame.start


def split_list(text: str, separator: str = ",") -> list[str]:
    """The items between the separators that stand outside braces."""
    items, depth = [[""]], 0
    for part in re.split(rf"(\\.|[{{}}{separator}])", text):
        depth += (part == "{") - (part == "}")
        if part == separator and depth <= 0:
            items.append([""])
        else:
            items[-1].append(part)
    return [item for parts in items if (item := "".join(parts).strip())]


def key_values(text: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in split_list(text))
    return {key.strip(): unbraced(value.strip()) for key, _, value in pairs}


def unbraced(text: str) -> str:
    return text[1:-1] if _GROUP.fullmatch(text) else text
