"""Keeps the grouping that changes a formula's meaning, and drops every other brace.

`x^{2}` becomes `x^2`, while `x^{2n}` keeps its group; `\\frac{a+b}{c}` becomes `(a+b)/c`.
Letters and digits keep their order, so they still line up with the text's key.
"""

import re
from typing import NamedTuple

from referee.manuscript.quotes.spelling import ACCENT, FONTS, FRACTION, THIN_SPACE, WRAPPER

OPEN, CLOSE = "\ue010", "\ue011"
COMBINING = "\u0300-\u036f\u20d0-\u20ff"

_FONTS = "".join(FONTS)
_OPERATORS = f"^_√{FRACTION}{WRAPPER}{_FONTS}"
_STRUCTURED = re.compile(f"[{{}}{_OPERATORS}{ACCENT}]")
_TOKEN = re.compile(rf"{ACCENT}.|[{{}}{_OPERATORS}]|[^{{}}{_OPERATORS}{ACCENT}]+")
_SPACE = rf"[\s{THIN_SPACE}]*+"
_SYMBOL = rf"[{_FONTS}]*+\S[{COMBINING}]*+"
_ONE_SYMBOL = re.compile(rf"{_SPACE}{_SYMBOL}{_SPACE}")
_ONE_TERM = re.compile(rf"{_SPACE}(?:[\d.]++|\([^()]*+\)|{_SYMBOL}){_SPACE}")
# Nobody types a caret before these outside TeX.
_RAISED = re.compile(r"[\s'*†‡∘]+")


class _Waiting(NamedTuple):
    operator: str
    arguments: list[str]


class _Group:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.waiting: list[_Waiting] = []

    def take(self, argument: str) -> None:
        while self.waiting:
            operator, arguments = self.waiting[-1]
            arguments.append(argument)
            if operator == FRACTION and len(arguments) < 2:
                return
            self.waiting.pop()
            argument = _applied(operator, arguments)
        self.parts.append(argument)

    def take_text(self, text: str) -> None:
        at = 0
        while self.waiting and (symbol := _ONE_SYMBOL.match(text, at)):
            self.take(symbol[0].strip())
            at = symbol.start() + len(symbol[0].rstrip())
        if not self.waiting:
            self.parts.append(text[at:])

    def text(self) -> str:
        while self.waiting:
            self.take("")
        return "".join(self.parts)


def flatten(spelled: str) -> str:
    """A passage may begin or end inside a group."""
    if not _STRUCTURED.search(spelled):
        return spelled
    groups = [_Group()]
    for token in _TOKEN.findall(spelled):
        if token == "{":
            groups.append(_Group())
        elif token == "}":
            if len(groups) > 1:
                inner = groups.pop().text()
                groups[-1].take(inner)
        elif token[0] in _OPERATORS or token[0] == ACCENT:
            groups[-1].waiting.append(_Waiting(token, []))
        else:
            groups[-1].take_text(token)
    while len(groups) > 1:
        inner = groups.pop().text()
        groups[-1].take(inner)
    return groups[0].text()


def _applied(operator: str, arguments: list[str]) -> str:
    if operator == FRACTION:
        terms = (
            part if not part or _ONE_TERM.fullmatch(part) else f"({part})" for part in arguments
        )
        return f" {'/'.join(terms)} "
    (argument,) = arguments
    if operator == WRAPPER or (operator == "^" and _RAISED.fullmatch(argument)):
        return argument
    if operator in FONTS:
        return operator + argument
    if argument and not _ONE_SYMBOL.fullmatch(argument):
        argument = OPEN + argument + CLOSE
    return argument.strip() + operator[1] if operator[0] == ACCENT else operator + argument
