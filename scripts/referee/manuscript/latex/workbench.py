"""Groups, and the ways in which commands write to the text and the draft."""

import re
from collections.abc import Callable
from functools import partial

from referee.errors import RefereeError
from referee.manuscript.latex.limits import MAX_NOTICES, MAX_OPEN_GROUPS
from referee.manuscript.latex.output import PARAGRAPH, Output
from referee.manuscript.latex.scanner import Scanner
from referee.manuscript.latex.source import Buffer, Origin, Piece, made
from referee.manuscript.latex.state import Draft, Formula, Group, Scope, Setup
from referee.manuscript.model import Aside, AsideKind, Block, BlockKind, Command, Notice
from referee.manuscript.sourcemap import SourceSpan

_ARGUMENTS = re.compile(r"\*?(?:\[[^][]{0,500}\]|\{[^{}]{0,200}\}){1,5}")
_LABEL_IN_CODE = r"(?:\\label\s*+\{|(?:label|to name)\s*+=\s*+\{?)([^][{},]++)"


class Workbench(Scanner):
    def __init__(self, main: str) -> None:
        super().__init__(main)
        self.out = Output()
        self.draft = Draft()
        self.setup = Setup()
        self.scope = Scope()
        self.groups = [Group("", None)]
        self.formula: Formula | None = None
        self.at_is_letter = False
        self.finished = False

    def open_group(self, name: str, origin: Origin | None = None) -> Group:
        if len(self.groups) > MAX_OPEN_GROUPS:
            raise RefereeError(
                f"{self.here()[0]} has over {MAX_OPEN_GROUPS} braces or environments open at once"
            )
        group = Group(name, origin)
        self.groups.append(group)
        return group

    def close_through(self, group: Group) -> None:
        """Ends a group, and any that the author left open inside it."""
        groups = self.groups
        while groups[-1] is group or group in groups:
            inner = groups[-1]
            while inner.closers:
                inner.closers.pop()()
            while inner.saved:
                inner.saved.pop()()
            if groups[-1] is inner:
                groups.pop()
            if inner is group:
                return
            if inner.origin:
                opener = (
                    inner.name
                    if inner.name.startswith(("{", "$", "\\"))
                    else f"\\begin{{{inner.name}}}"
                )
                self.notice("unbalanced", f"{opener} is never closed", inner.origin)

    def find_group(self, name: str) -> Group | None:
        return next((group for group in reversed(self.groups) if group.name == name), None)

    def close_brace(self) -> None:
        if self.groups[-1].name == "{":
            self.close_through(self.groups[-1])
        elif group := self.find_group("{"):
            # Ending the environments above it would lose more than leaving them open does.
            group.origin, group.name = None, ""
        else:
            self.notice("unbalanced", "a } has no opening brace")

    def on_close(self, closer: Callable[[], None]) -> None:
        self.groups[-1].closers.append(closer)

    def set_local(self, holder: object, **values: object) -> None:
        """Sets attributes until the current group ends."""
        for name, value in values.items():
            self.groups[-1].saved.append(partial(setattr, holder, name, getattr(holder, name)))
            setattr(holder, name, value)

    def environment_body(self, *, verbatim: bool = False) -> Piece:
        """Reads up to the `\\end` of this environment, or of the author's own that wraps it."""
        names = "|".join(re.escape(group.name) for group in self.groups[-2:] if group.name)
        pattern = rf"\\(end|begin)\s*\{{(?:{names})\}}"
        boundary = re.compile(pattern if verbatim else rf"{pattern}|\\.|%[^\n]*+")
        depth = 0
        for index in range(len(self.stack) - 1, -1, -1):
            frame = self.stack[index]
            for found in boundary.finditer(frame.buffer.text, frame.start, frame.end):
                if found[1] == "end" and not depth:
                    return self.read_through(index, found.start(), found.start())
                if found[1] and not verbatim:
                    depth += 1 if found[1] == "begin" else -1
            self.spend(frame.end - frame.start)
        return made("", self.here())

    def write(self, text: str, origin: Origin | None = None) -> None:
        if self.formula:
            self.formula.parts.append(text)
        else:
            self.out.write(text, origin or self.here())

    def write_source(self, buffer: Buffer, start: int, text: str) -> None:
        """Writes text that stands, character for character, for a buffer's from `start` on."""
        if buffer.is_file:
            self.out.write(text, (buffer.origin[0], start, start + len(text)))
            return
        done = 0
        while done < len(text):
            origin, length = buffer.locate(start + done, start + len(text))
            self.out.write(text[done : done + length], origin)
            done += length

    def open_block(self, kind: BlockKind, gap: int = PARAGRAPH) -> Block:
        """Starts a block that lasts as long as the current group."""
        self.out.force(gap)
        block = Block(self.out.mark, self.out.mark, kind)
        self.draft.blocks.append(block)

        def close() -> None:
            block.end = block.end if block.end > block.start else self.out.mark
            self.out.force(gap)

        self.on_close(close)
        return block

    def notice(self, kind: str, message: str, origin: Origin | None = None) -> None:
        origin = origin or self.here()
        notices = self.draft.notices
        if kind == "unbalanced" and any(noted == "unsupported" for noted, _ in notices):
            kind = "unclear"  # The missing half may be in the code that was not followed.
        if not self.setup.in_style and len(notices) < MAX_NOTICES:
            notices.setdefault((kind, message), Notice(kind, message, SourceSpan(*origin)))

    def note_possible_labels(self) -> None:
        """What an unknown command is given may become a label, so is no proof of a fault."""
        frame = self.frame
        if found := _ARGUMENTS.match(frame.buffer.text, frame.start, frame.end):
            self.draft.possible_labels.update(map(str.strip, re.split(r"[][{},=]", found[0])))

    def dropped(self, code: str) -> str:
        """Code that is not carried out here may still set labels when TeX runs it."""
        if "label" in code or "to name" in code:
            self.draft.possible_labels.update(map(str.strip, re.findall(_LABEL_IN_CODE, code)))
        return code

    def set_aside(self, kind: AsideKind, origin: Origin, text: str = "", reason: str = "") -> None:
        if not self.setup.in_style and origin[2] > origin[1]:
            self.draft.asides.append(Aside(kind, SourceSpan(*origin), text, reason))

    def leave_unused(self, piece: Piece) -> None:
        origin, length = piece.buffer.locate(piece.start, piece.end)
        written_there = length == piece.end - piece.start == origin[2] - origin[1]
        if written_there and origin is not piece.buffer.origin and piece.text.strip():
            self.set_aside(AsideKind.UNUSED, origin)

    def record(self, name: str, *arguments: str) -> None:
        """Notes the author's use of a command that rules ask about."""
        if not self.setup.in_style:
            source = SourceSpan(*self.here())
            self.draft.commands.append(Command(name, self.out.mark, source, list(arguments)))
