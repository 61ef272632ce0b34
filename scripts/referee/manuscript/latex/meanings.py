"""What a control sequence can mean, and the tables of those that are built in."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from referee.manuscript.latex.source import Buffer, Origin, Piece, made, sealed

if TYPE_CHECKING:
    from referee.manuscript.latex.engine import Engine

Handler = Callable[["Engine", str], None]
# How to read one argument: a letter as in xparse, and what that letter needs to know.
Parameter = tuple[str, str, str]

MANDATORY: Parameter = ("m", "", "")
NO_VALUE = "-NoValue-"
_MAX_TRACED_DEPTH = 20
_PARAMETER_USE = re.compile(r"(\\.)|#([1-9#])", re.DOTALL)
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_SPECIFIER = re.compile(
    rf"[>=]\s*{_BRACED}|([dDrR]..|t(?:\\[a-zA-Z]+|.)|[a-zA-Z])(?:(?<=[OGueE]){_BRACED}"
    rf"|(?<=[DR]..){_BRACED})?(?:{_BRACED})?"
)
# A macro that draws its symbol reads better by its name.
_DRAWING = re.compile(
    r"\\(?:ooalign|[io]align|setbox|sbox|tikz|mathpalette|vrule|hrule|mathchar|mathaccent|put"
    r"|includegraphics|fontfamily|usefont|pdfliteral|vbox|vcenter)(?![a-zA-Z])|\{tikzpicture\}"
)


class Primitive:
    """A command that Python carries out."""

    __slots__ = ("expandable", "in_maths", "name", "pure", "run")

    def __init__(
        self, name: str, run: Handler, *, in_maths: bool, expandable: bool, pure: bool
    ) -> None:
        self.name = name
        self.run = run
        self.in_maths = in_maths or expandable or pure  # otherwise a formula keeps it as written
        self.expandable = expandable  # it only rearranges the input
        self.pure = pure  # in a formula, its result depends on definitions alone


class Macro:
    __slots__ = ("body", "drawn", "parameters", "template")

    def __init__(self, parameters: tuple[Parameter, ...], body: str) -> None:
        self.parameters = parameters
        self.body = body
        self.template: list[str | int] | None = None
        self.drawn = _DRAWING.search(body) is not None

    def substitute(self, arguments: list[Piece], origin: Origin, *, traced: bool) -> Piece:
        """The body with its arguments in place; `traced` ones keep their own origins."""
        if self.template is None:
            self.template = _template(self.body, len(arguments))
        buffer, parts, length = Buffer("", origin), [], 0
        for part in self.template:
            if isinstance(part, int):
                argument = arguments[part]
                source = argument.buffer
                text = source.text[argument.start : argument.end]
                if traced and text and source.depth < _MAX_TRACED_DEPTH:
                    buffer.inserts.append((length, length + len(text), source, argument.start))
                    buffer.depth = max(buffer.depth, source.depth + 1)
                part = sealed(text)
            parts.append(part)
            length += len(part)
        buffer.text = "".join(parts)
        return Piece(buffer, 0, length)


class Character(Macro):
    """A control sequence that was `\\let` to a character."""


Meaning = Primitive | Macro
COMMANDS: dict[str, Meaning] = {}
ENVIRONMENTS: dict[str, Handler] = {}


def command(
    names: str, *, in_maths: bool = False, expandable: bool = False, pure: bool = False
) -> Callable[[Handler], Handler]:
    def register(run: Handler) -> Handler:
        for name in names.split():
            COMMANDS[name] = Primitive(
                name, run, in_maths=in_maths, expandable=expandable, pure=pure
            )
        return run

    return register


def environment(names: str) -> Callable[[Handler], Handler]:
    def register(begin: Handler) -> Handler:
        ENVIRONMENTS.update(dict.fromkeys(names.split(), begin))
        return begin

    return register


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def by_name(table: dict[str, str]) -> dict[str, str]:
    """Turns a table of `value: names` into one of `name: value`."""
    return {name: value for value, names in table.items() for name in names.split()}


@lru_cache(maxsize=256)
def parse_signature(signature: str) -> tuple[Parameter, ...]:
    """The parameters of an xparse argument specification."""
    parameters: list[Parameter] = []
    for found in _SPECIFIER.finditer(signature):
        if not found[2]:
            continue
        letter, tokens = found[2][0], found[2][1:]
        given = found[3] if found[3] is not None else found[4]
        default = NO_VALUE if given is None else given
        if letter in "eE":
            parameters += [("e", token, NO_VALUE) for token in default]
        elif letter in "oOdDrR":
            parameters.append(("d", tokens or "[]", default))
        elif letter in "st":
            parameters.append(("t", tokens or "*", ""))
        elif letter == "u":
            parameters.append(("u", re.escape(default), ""))
        else:
            parameters.append((letter.lower(), "", default))
    return tuple(parameters)


def read_arguments(tex: Engine, parameters: tuple[Parameter, ...]) -> list[Piece]:
    arguments = []
    for letter, tokens, default in parameters:
        piece: Piece | None
        if letter == "m":
            piece = tex.argument()
        elif letter == "d":
            piece = tex.optional(tokens[0], re.escape(tokens[1]))
        elif letter == "t":
            piece, default = None, "\\BooleanTrue" if tex.accept(tokens) else "\\BooleanFalse"
        elif letter == "u":
            piece = tex.until(tokens)
        elif letter == "prefix":
            tex.match(re.compile(tokens))
            continue
        elif letter == "v":
            piece = tex.literal()
        elif letter == "b":
            piece = tex.environment_body()
        else:
            present = tex.accept(tokens) if letter == "e" else tex.peek() == "{"
            piece = tex.argument() if present else None
        arguments.append(piece or made(default, tex.here()))
    return arguments


def _template(body: str, count: int) -> list[str | int]:
    template: list[str | int] = []
    start = 0
    for found in _PARAMETER_USE.finditer(body):
        if found[2] == "#":
            template.append(body[start : found.start() + 1])
        elif found[2] and int(found[2]) <= count:
            template += [sealed(body[start : found.start()]), int(found[2]) - 1]
        else:
            continue
        start = found.end()
    return [*template, body[start:]]
