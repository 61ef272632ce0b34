"""Arithmetic on the paper's own numbers, which is the only way for an edit to add a new one."""

import ast
import operator
import re
from collections.abc import Callable
from decimal import Decimal

_NUMBER = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?")
_LONGEST = 300
_PLAIN_CONSTANTS = {*map(Decimal, range(11)), Decimal(100), Decimal(1000)}
_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def is_derived(number: str, derivation: str | None, paper: str) -> bool:
    """Whether a derivation gives a number, once rounded, from numbers that are in the paper.

    It is one or more expressions, such as `100 * (0.50 - 0.35) / 0.50`, between semicolons.
    """
    if not derivation:
        return False
    known = _numbers_in(paper) | _PLAIN_CONSTANTS
    values = (_value(part[:_LONGEST], known) for part in derivation.split(";"))
    wanted = _numbers_in(number)
    return any(_rounds_to(abs(value), n) for value in values if value is not None for n in wanted)


def adds_no_new_number(added: str, derivation: str | None, paper: str) -> bool:
    wanted = _numbers_in(added) - _PLAIN_CONSTANTS
    new = wanted and wanted - _numbers_in(paper)
    return all(is_derived(str(number), derivation, paper) for number in new)


def _numbers_in(text: str) -> set[Decimal]:
    return {Decimal(number.replace(",", "")) for number in _NUMBER.findall(text)}


def _rounds_to(value: Decimal, number: Decimal) -> bool:
    return abs(value - number) <= Decimal(5).scaleb(int(number.as_tuple().exponent) - 1)


def _value(expression: str, known: set[Decimal]) -> Decimal | None:
    def evaluate(node: ast.expr) -> Decimal:
        match node:
            case ast.Constant(int() | float() as value) if Decimal(str(value)) in known:
                return Decimal(str(value))
            case ast.UnaryOp(ast.USub(), operand):
                return -evaluate(operand)
            case ast.BinOp(left, symbol, right) if type(symbol) in _OPERATORS:
                return _OPERATORS[type(symbol)](evaluate(left), evaluate(right))
        raise ValueError("not arithmetic on the paper's numbers")

    try:
        return evaluate(ast.parse(expression.strip(), mode="eval").body)
    except SyntaxError, ValueError, ArithmeticError:
        return None
