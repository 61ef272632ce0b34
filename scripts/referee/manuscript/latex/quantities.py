"""Reads TeX's numbers and dimensions."""

import re

from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.source import Piece

MAX_INTEGER = 2**31 - 1
_POINTS = {
    **{"pt": 1.0, "bp": 1.004, "px": 1.004, "pc": 12.0, "in": 72.27, "cm": 28.45, "mm": 2.845},
    **{"dd": 1.07, "cc": 12.84, "sp": 1 / 65536, "em": 10.0, "ex": 4.3, "mu": 0.56, "fil": 0.0},
}
_CONSTANTS = {"z@": 0, "@ne": 1, "tw@": 2, "thr@@": 3, "m@ne": -1, "p@": 1, "@M": 10_000}
# Nothing is typeset, so a length that is not known counts as an ordinary one.
_SOME_LENGTH = 100
_SIGNS = re.compile(r"[-+][-+\s]*+")
_DECIMAL = re.compile(r"(\d{1,12}(?:[.,]\d{0,20})?|[.,]\d{1,20}) ?")
_INTEGER = re.compile(r"(?:(\d{1,12})|\"([0-9A-F]{1,8})|'([0-7]{1,11})|`\\?(.))[ \n]?")
_UNIT = re.compile(rf"(?:true\s*)?({'|'.join(_POINTS)})(?:(?<=fil)l*)? ?", re.IGNORECASE)
_STRETCH = re.compile(r"plus|minus|\\@plus|\\@minus")
_OPERATOR = re.compile(r"[-+*/]")
_RELAX = re.compile(r"\\relax(?![a-zA-Z])\s*")
_CONTROL_WORD = re.compile(r"\\([a-zA-Z@]++)[\x01 ]?")
_MAX_PARENTHESES = 20


def read_number(tex: Engine, depth: int = 0) -> int:
    sign = _sign(tex)
    if found := tex.match(_INTEGER):
        decimal, hexadecimal, octal, character = found.groups()
        if character:
            return sign * ord(character)
        return sign * int(decimal or hexadecimal or octal, 10 if decimal else 8 if octal else 16)
    return sign * _register(tex, 0, depth)


def read_dimension(tex: Engine) -> float:
    """A length in points, with any stretch and shrink read and ignored."""
    size = _length(tex)
    while tex.peek() in "pm\\" and tex.match(_STRETCH):
        _length(tex)
    return size


def number_in(tex: Engine, piece: Piece) -> int:
    """The value of an argument, which may be a sum as the calc package allows."""
    stack, tex.stack = tex.stack, []
    tex.push(piece)
    value = _expression(tex, 0)
    tex.stack = stack
    return value


def dimension_in(tex: Engine, piece: Piece) -> float:
    stack, tex.stack = tex.stack, []
    tex.push(piece)
    value = _length(tex) if tex.peek() not in "!" else _SOME_LENGTH
    tex.stack = stack
    return value


def _length(tex: Engine) -> float:
    sign = _sign(tex)
    found = tex.match(_DECIMAL)
    factor = sign * float(found[1].replace(",", ".") if found else 1)
    _expand_ahead(tex)
    if unit := tex.match(_UNIT):
        return factor * _POINTS[unit[1].lower()]
    return factor * _register(tex, _SOME_LENGTH, 0)


def _sign(tex: Engine) -> int:
    _expand_ahead(tex)
    signs = tex.match(_SIGNS)
    _expand_ahead(tex)
    return -1 if signs and signs[0].count("-") % 2 else 1


def _expand_ahead(tex: Engine) -> None:
    while found := tex.match(_CONTROL_WORD):
        frame = tex.stack[-1]
        tex.frame, tex.start = frame, found.start()
        if found[1] in ("else", "fi") or not tex.expand_once(found[1]):
            frame.start = found.start()
            return


def _register(tex: Engine, unknown: int, depth: int) -> int:
    found = tex.match(_CONTROL_WORD)
    if not found:
        return 0
    name = found[1]
    if name in ("else", "fi"):
        tex.stack[-1].start = found.start()
        return 0
    if name == "value":
        return counter_value(tex, tex.name_argument())
    if name == "numexpr" and depth < _MAX_PARENTHESES:
        value = _expression(tex, depth + 1)
        tex.match(_RELAX)
        return value
    if name == "dimexpr":
        tex.until(r"\\relax")
    if name in ("wd", "ht", "dp"):
        tex.token()
    return tex.setup.counters.get(register_counter(name), _CONSTANTS.get(name, unknown))


def register_counter(name: str) -> str:
    """The key among the counters for a register such as `\\c@figure` or `\\mycount`."""
    return name[2:] if name.startswith("c@") else f"\\{name}"


def counter_value(tex: Engine, counter: str) -> int:
    return tex.setup.counters.get(tex.setup.counter_aliases.get(counter, counter), 0)


def _expression(tex: Engine, depth: int) -> int:
    total, term = 0, _factor(tex, depth)
    while operator := tex.match(_OPERATOR):
        operand = _factor(tex, depth)
        if operator[0] == "*":
            term = max(-MAX_INTEGER, min(term * operand, MAX_INTEGER))
        elif operator[0] == "/":
            term = int(term / operand + 0.5) if operand else 0
        else:
            total, term = total + term, operand if operator[0] == "+" else -operand
    return total + term


def _factor(tex: Engine, depth: int) -> int:
    if depth < _MAX_PARENTHESES and tex.accept("("):
        value = _expression(tex, depth + 1)
        tex.accept(")")
        return value
    return read_number(tex, depth)
