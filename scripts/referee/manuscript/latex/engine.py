"""The tokenizer and expander: one loop over the input, in text or in maths."""

import re
from collections.abc import Callable
from functools import cache

from referee.errors import RefereeError
from referee.manuscript.files import Files
from referee.manuscript.latex import limits
from referee.manuscript.latex.meanings import (
    COMMANDS,
    ENVIRONMENTS,
    Macro,
    Meaning,
    read_arguments,
)
from referee.manuscript.latex.output import LINE, PARAGRAPH, SPACE
from referee.manuscript.latex.source import CONTROL, WORD_END, Piece, made, sealed
from referee.manuscript.latex.state import Formula
from referee.manuscript.latex.workbench import Workbench

# Characters and events that are not control sequences are carried out under these names.
UNKNOWN, DOLLAR, AMPERSAND, BLANK_LINE = "<unknown>", "<dollar>", "<ampersand>", "<blank-line>"

_WORD, _SYMBOL, _WHITE, _RUN, _COMMENT, _OTHER = range(1, 7)
_MATHS_TOKEN = re.compile(
    rf"((?:[^\\$%&~\n]++|\n(?![ \t]*+\n))*+)(?:{CONTROL}|(%[^\n]*+|\n\s*+|.))?", re.DOTALL
)
_CONTROL = re.compile(rf"{CONTROL}|%[^\n]*+\n?[ \t]*+", re.DOTALL)
_PLAIN_MATHS = re.compile(
    r"\\ensuremath\{((?:[^{}$&~#@]|\{[^{}$&~#@]*+\})*+)\}(?:\\xspace)?|([^$&~#@]*+)"
)
_NEXT_LINE = re.compile(r"(?:\n[ \t]*+)?")
_LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”"}


@cache
def _text_token(short_verbs: str) -> re.Pattern[str]:
    plain = rf"[^\\{{}}$%&~`'\-\s\x01{re.escape(short_verbs)}]"
    words = rf"(?:[ \n~]?+{plain}++|-(?!-)|'(?!')|`(?!`))++"
    return re.compile(rf"{CONTROL}|([\s~]++)|({words})|(%[^\n]*+)|(---?|``|''|.)", re.DOTALL)


class Engine(Workbench):
    def __init__(self, files: Files | None, main: str) -> None:
        super().__init__(main)
        self.files = files
        self.main = main
        self.meanings: dict[str, Meaning | None] = dict(COMMANDS)
        self.environments = dict(ENVIRONMENTS)
        self.known_formulas: dict[str, str] = {}
        self._symbols: dict[str, str | None] = {}
        self._nesting = 0
        self._expansions = 0
        self._runaways = 0

    def define(self, name: str, meaning: Meaning | None, *, everywhere: bool = False) -> None:
        before = self.meanings.get(name)

        def restore() -> None:
            if self.meanings.get(name) is meaning:
                self.define(name, before, everywhere=True)

        if not everywhere:
            self.groups[-1].saved.append(restore)
        self.meanings[name] = meaning
        self.known_formulas.clear()
        self._symbols.clear()

    def run(self, piece: Piece) -> None:
        """Reads a piece to its end, apart from what follows it."""
        self._apart(piece, self._read)

    def run_group(self, piece: Piece, prepare: Callable[[], None] | None = None) -> None:
        group = self.open_group("")
        if prepare:
            prepare()
        self.run(piece)
        self.close_through(group)

    def run_text(self, text: str) -> None:
        self.run(made(text, self.here()))

    def render(self, source: Piece | str) -> str:
        """The reading text of a piece, on one line and kept out of the paper's."""
        piece = made(source, self.here()) if isinstance(source, str) else source
        out = self.out
        saved = out.pending, out.held, out.muted, self.formula
        mark, out.muted, self.formula = out.mark, False, None
        self.run_group(piece)
        out.pending, out.held, out.muted, self.formula = saved
        return out.take(mark)

    def expand(self, piece: Piece) -> str:
        """The piece with its macros expanded and nothing carried out, as by `\\edef`."""
        if "\\" not in (code := piece.code):
            return code
        parts: list[str] = []
        self._apart(piece, lambda: self._expand_into(parts))
        return "".join(parts)

    def name_argument(self) -> str:
        """An argument that is a key, a path or the name of something."""
        return " ".join(self.expand(self.argument()).replace(WORD_END, "").split())

    def expand_once(self, name: str) -> bool:
        """Replaces a control sequence that was just read, if it can be expanded."""
        meaning = self.meanings.get(name)
        if isinstance(meaning, Macro):
            self.call(meaning, name)
        elif meaning and meaning.expandable:
            self.spend(limits.WORK_PER_EXPANSION)
            self._descend()
            meaning.run(self, meaning.name)
            self._nesting -= 1
        else:
            return False
        return True

    def call(self, macro: Macro, name: str) -> None:
        self._expansions = 0 if self.frame.buffer.is_file else self._expansions + 1
        arguments = read_arguments(self, macro.parameters) if macro.parameters else []
        if not macro.body:
            for argument in arguments:
                self.leave_unused(argument)
        piece = macro.substitute(arguments, self.here(), traced=self.formula is None)
        self.spend(limits.WORK_PER_EXPANSION * (1 + macro.body.count("\\")) + piece.end, name)
        stack = self.stack
        if stack and stack[-1].start >= stack[-1].end:
            stack.pop()
        stack.append(piece)
        if (
            self._expansions > limits.MAX_EXPANSIONS_IN_A_ROW
            or piece.end > limits.MAX_EXPANSION_CHARACTERS
        ):
            self._abandon(name)

    def perform(self, name: str, given: str = "") -> None:
        """Carries out a built-in command, whatever the author has made of its name."""
        meaning = COMMANDS[name]
        if not isinstance(meaning, Macro):
            meaning.run(self, given or name)

    def _abandon(self, name: str) -> None:
        self._runaways += 1
        if self._runaways > limits.MAX_RUNAWAY_MACROS:
            raise RefereeError(f"{self.here()[0]}: \\{name} and other macros expand without end")
        self.notice("runaway-macro", f"\\{name} expands without end, so it is left out")
        self.define(name, Macro((), ""), everywhere=True)
        self._expansions = 0
        while self.stack and not self.stack[-1].buffer.is_file:
            self.stack.pop()

    def _descend(self) -> None:
        self._nesting += 1
        if self._nesting > limits.MAX_NESTING:
            raise RefereeError(
                f"{self.here()[0]} nests commands or files over {limits.MAX_NESTING} deep"
            )

    def _apart(self, piece: Piece, read: Callable[[], None]) -> None:
        saved = self.stack, self.frame, self.start, self._nesting
        self.stack = [Piece(piece.buffer, piece.start, piece.end)]
        try:
            self._descend()
            read()
        finally:
            self.stack, self.frame, self.start, self._nesting = saved

    def _read(self) -> None:
        stack = self.stack
        while stack and not self.finished:
            frame = stack[-1]
            if frame.start >= frame.end:
                stack.pop()
            elif self.formula:
                self._read_maths(frame, self.formula)
            else:
                self._read_text(frame)

    def _read_text(self, frame: Piece) -> None:
        """Reads on until something happens that may change the input or the mode."""
        buffer, out = frame.buffer, self.out
        for found in _text_token(self.setup.short_verbs).finditer(
            buffer.text, frame.start, frame.end
        ):
            kind = found.lastindex
            start, frame.start = found.span()
            if kind == _RUN:
                text = found[0]
                if "'" in text or "`" in text or "~" in text:
                    text = text.replace("'", "’").replace("`", "‘").replace("~", " ")
                self.write_source(buffer, start, text)
            elif kind == _WHITE:
                lines = found[0].count("\n")
                out.gap(PARAGRAPH if lines > 1 else LINE if lines else SPACE)
            elif kind == _COMMENT:
                self._pass_comment(frame, start)
                return
            else:
                self.frame, self.start = frame, start
                if kind != _OTHER:
                    self._control(frame, found[_WORD] or found[_SYMBOL], is_word=kind == _WORD)
                    return
                if not self._character(found[0]):
                    return

    def _character(self, token: str) -> bool:
        """Whether reading may go on at the very next character."""
        if token == "{":
            self.open_group("{", self.here())
        elif token == "}":
            self.close_brace()
        elif token in _LIGATURES:
            self.out.write(_LIGATURES[token], self.here())
        elif token in self.setup.short_verbs:
            self.frame.start -= 1
            self.perform("spverb")
            return False
        elif token != WORD_END:
            self.perform(DOLLAR if token == "$" else AMPERSAND)
            return False
        return True

    def _pass_comment(self, frame: Piece, start: int) -> None:
        self.keep_comment(frame, start, frame.start)
        self.skip(_NEXT_LINE, frame)
        if frame.buffer.text.startswith("\n", frame.start, frame.end) and not self.formula:
            self.out.gap(PARAGRAPH)

    def _control(self, frame: Piece, name: str, *, is_word: bool) -> None:
        meaning = self.meanings.get(name)
        if meaning is None and "@" in name:
            name = self._before_at_sign(frame, name)
            meaning = self.meanings.get(name)
        if is_word:
            self.skip_after_word(frame)
        if meaning is None:
            self.perform(UNKNOWN, name or " ")
        elif isinstance(meaning, Macro):
            self.call(meaning, name)
        else:
            meaning.run(self, meaning.name)

    def _before_at_sign(self, frame: Piece, name: str) -> str:
        """In the document's body `@` is no letter, as in `\\model@5` or `etc.\\@and`."""
        short = name.partition("@")[0] or "@"
        if self.at_is_letter or not frame.buffer.is_file:
            return name
        frame.start -= len(name) - len(short)
        return short

    def _read_maths(self, frame: Piece, formula: Formula) -> None:
        parts, meanings = formula.parts, self.meanings
        for found in _MATHS_TOKEN.finditer(frame.buffer.text, frame.start, frame.end):
            run, word, symbol, other = found.groups()
            name = word or symbol
            meaning = meanings.get(name)
            if meaning is None and other is None and not (word and "@" in word):
                parts.append(found[0] + WORD_END if word else found[0])
                continue
            parts.append(run)
            if isinstance(meaning, Macro) and (text := self._symbol(name, meaning)) is not None:
                parts.append(text)
                continue
            self.frame, self.start, frame.start = frame, found.end(1), found.end()
            if other:
                self._maths_character(frame, other, parts)
                return
            if meaning is None:
                name = self._before_at_sign(frame, name)
                meaning = meanings.get(name)
            if isinstance(meaning, Macro) and not meaning.drawn:
                self.call(meaning, name)
            elif meaning is None or isinstance(meaning, Macro):
                parts.append(sealed(f"\\{name}"))
            elif meaning.in_maths:
                formula.pure &= meaning.pure
                meaning.run(self, meaning.name)
            else:
                parts.append(sealed(f"\\{meaning.name}"))
            return
        frame.start = frame.end

    def _symbol(self, name: str, macro: Macro) -> str | None:
        """The maths that a macro stands for, if there is nothing in it to carry out."""
        if name in self._symbols:
            return self._symbols[name]
        self._symbols[name] = None
        if macro.parameters or macro.drawn:
            return None
        body = _PLAIN_MATHS.fullmatch(macro.body)
        parts = re.split(r"\\([a-zA-Z]+|.)", body[1] or body[2] or "") if body else None
        if parts is None:
            return None
        for index in range(1, len(parts), 2):
            meaning = self.meanings.get(parts[index])
            if isinstance(meaning, Macro) or (meaning and meaning.in_maths):
                return None
            parts[index] = sealed(f"\\{meaning.name if meaning else parts[index]}")
        self._symbols[name] = "".join(parts)
        return self._symbols[name]

    def _maths_character(self, frame: Piece, token: str, parts: list[str]) -> None:
        if token[0] == "%":
            parts.append(" ")
            self._pass_comment(frame, self.start)
        elif token == "~":
            parts.append(" ")
        else:
            self.perform({"$": DOLLAR, "&": AMPERSAND, "\n": BLANK_LINE}[token[0]])

    def _expand_into(self, parts: list[str]) -> None:
        stack = self.stack
        while stack:
            frame = stack[-1]
            text = frame.buffer.text
            found = _CONTROL.search(text, frame.start, frame.end)
            parts.append(text[frame.start : found.start() if found else frame.end])
            if not found:
                stack.pop()
                continue
            self.frame, self.start, frame.start = frame, *found.span()
            if found[1]:
                self.skip_after_word(frame)
            if found[1] == "noexpand":
                parts.append(sealed(self.token().text))
            elif found[1] == "unexpanded":
                parts.append(self.argument().code)
            elif found.lastindex and not self.expand_once(found[found.lastindex]):
                parts.append(sealed(found[0]))
