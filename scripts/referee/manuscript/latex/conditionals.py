"""TeX's conditionals, and those of ifthen, etoolbox and the kernel that take braced branches."""

import operator
import re
from collections.abc import Callable

from referee.manuscript.latex.definitions import (
    control_name,
    control_sequence,
    is_defined,
    meaning_of,
)
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.meanings import COMMANDS, Character, Macro, Primitive, command
from referee.manuscript.latex.quantities import dimension_in, number_in, read_dimension, read_number
from referee.manuscript.latex.scanner import split_list
from referee.manuscript.latex.source import WORD_END, Piece

_TRUE = "iftrue ifpdf ifpdftex ifPDFTeX ifhmode if@filesw if@mainmatter"
_FALSE = """iffalse ifxetex ifluatex ifXeTeX ifLuaTeX iftutex ifvtex ifvmode ifinner if@twocolumn
    if@twoside if@titlepage if@compatibility"""
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_RELATION = re.compile("[<=>]")
_SKIPPED = re.compile(r"\\(if[a-zA-Z@]*+|(?:fi|else|or)(?![a-zA-Z@]))(\s*+\{)?|\\.|%[^\n]*+")
_NOT_CONDITIONALS = {"iff", "ifthenelse"}
_NAMED_ONLY = re.compile(r"\\(?:newif|let|def)\s*$")
_LOGIC = re.compile(r"\\(not|and|or|NOT|AND|OR)(?![a-zA-Z])|\\([()])")
_WORD_LOGIC = re.compile(r"(not|and|or)(?![a-zA-Z])|([()])")
_WORD = re.compile(r"\\?([a-zA-Z]{1,100})")
_MAX_PARENTHESES = 20


def _same_meaning(tex: Engine) -> bool:
    return _comparable(tex, tex.token().text) == _comparable(tex, tex.token().text)


def _comparable(tex: Engine, token: str) -> object:
    if not token.startswith("\\"):
        return token
    meaning = meaning_of(tex, token[1:])
    if isinstance(meaning, Character):
        return meaning.body
    if isinstance(meaning, Macro):
        return meaning.parameters, meaning.body.replace(WORD_END, "")
    return meaning.name if is_defined(tex, token[1:]) else None


def _same_character(tex: Engine) -> bool:
    tokens: list[str] = []
    while len(tokens) < 2:
        token = tex.token().text
        if not (token.startswith("\\") and tex.expand_once(token[1:])):
            tokens.append(token[:1])
    return tokens[0] == tokens[1]


def _compare(tex: Engine, read: Callable[[Engine], float]) -> bool:
    left, relation = read(tex), tex.match(_RELATION)
    return relation is not None and _RELATIONS[relation[0]](left, read(tex))


def _csname_defined(tex: Engine) -> bool:
    name = tex.until(r"\\endcsname")
    return name is not None and is_defined(tex, control_sequence(tex, name)[1:])


_TESTS: dict[str, Callable[[Engine], bool]] = {
    **dict.fromkeys(_TRUE.split(), lambda tex: True),
    **dict.fromkeys(_FALSE.split(), lambda tex: False),
    **dict.fromkeys(["ifvoid", "ifeof", "ifhbox", "ifvbox"], lambda tex: not tex.token()),
    "ifx": _same_meaning,
    "if": _same_character,
    "ifcat": _same_character,
    "ifnum": lambda tex: _compare(tex, read_number),
    "ifdim": lambda tex: _compare(tex, read_dimension),
    "ifodd": lambda tex: read_number(tex) % 2 == 1,
    "ifdefined": lambda tex: is_defined(tex, tex.token().text[1:]),
    "ifcsname": _csname_defined,
    "ifmmode": lambda tex: tex.formula is not None,
}


@command("ifmmode ifx", expandable=True, pure=True)
@command(" ".join(_TESTS), expandable=True)
def _conditional(tex: Engine, name: str) -> None:
    if not _TESTS[name](tex):
        skip_branch(tex, "else")


@command("unless", expandable=True)
def _unless(tex: Engine, name: str) -> None:
    test = tex.meanings.get(tex.token().text[1:])
    if isinstance(test, Primitive) and test.name in _TESTS and _TESTS[test.name](tex):
        skip_branch(tex, "else")


@command("ifcase", expandable=True)
def _ifcase(tex: Engine, name: str) -> None:
    case = read_number(tex)
    while case and skip_branch(tex, "or", "else") == "or":
        case -= 1


@command("else or fi", expandable=True, pure=True)
def _end_of_branch(tex: Engine, name: str) -> None:
    if name != "fi":
        skip_branch(tex)


def skip_branch(tex: Engine, *stops: str) -> str:
    """Skips to this conditional's `\\fi`, or to one of `stops`, and says which it met."""
    depth = 0
    for index in range(len(tex.stack) - 1, -1, -1):
        frame = tex.stack[index]
        for found in _SKIPPED.finditer(frame.buffer.text, frame.start, frame.end):
            word = found[1]
            if not word:
                continue
            if not depth and (word == "fi" or word in stops):
                tex.leave_unused(tex.read_through(index, found.start(), found.end(1)))
                if not tex.formula:
                    tex.skip_after_word(frame)
                return word
            depth += _opens_conditional(tex, found) - (word == "fi")
        tex.spend(frame.end - frame.start)
    if stops or tex.frame.buffer.is_file:
        tex.notice("unbalanced", "a conditional has no \\fi")
    return "fi"


def _opens_conditional(tex: Engine, found: re.Match[str]) -> bool:
    name = found[1]
    if meaning := tex.meanings.get(name):
        return isinstance(meaning, Primitive) and (meaning.name in _TESTS or name == "ifcase")
    before = found.string[max(found.start() - 12, 0) : found.start()]
    return looks_conditional(name) and not found[2] and not _NAMED_ONLY.search(before)


def looks_conditional(name: str) -> bool:
    return name.startswith("if") and name not in _NOT_CONDITIONALS


def _set_switch(tex: Engine, name: str, *, value: bool, everywhere: bool = False) -> None:
    tex.define(f"if{name}", COMMANDS["iftrue" if value else "iffalse"], everywhere=everywhere)


def _switch(tex: Engine, name: str) -> bool:
    meaning = tex.meanings.get(f"if{name}")
    return isinstance(meaning, Primitive) and meaning.name in _TRUE.split()


@command("newif newboolean provideboolean newbool providebool newtoggle providetoggle")
def _new_switch(tex: Engine, name: str) -> None:
    switch = control_name(tex)[2:] if name == "newif" else _switch_name(tex, name)
    if name.startswith("provide") and is_defined(tex, f"if{switch}"):
        return
    _set_switch(tex, switch, value=False, everywhere=True)
    for value in ("true", "false"):
        setter = Macro((), f"\\let\\if{switch}\\if{value}")
        tex.define(switch + value, setter, everywhere=True)


def _switch_name(tex: Engine, command_name: str) -> str:
    return ("toggle@" if "toggle" in command_name else "") + tex.name_argument()


@command("setboolean setbool settoggle booltrue boolfalse toggletrue togglefalse", in_maths=True)
def _change_switch(tex: Engine, name: str) -> None:
    switch = _switch_name(tex, name)
    value = tex.name_argument().lower() if name.startswith("set") else name
    _set_switch(tex, switch, value=value.endswith("true"))


def _macro_body(tex: Engine, name: str) -> str | None:
    meaning = tex.meanings.get(name)
    return meaning.body if isinstance(meaning, Macro) else None


def _named(tex: Engine) -> str:
    return control_sequence(tex, tex.argument())[1:]


def _compare_arguments(tex: Engine, relation: str = "") -> bool:
    left = number_in(tex, tex.argument())
    compare = _RELATIONS.get(relation or tex.name_argument(), operator.eq)
    return bool(compare(left, number_in(tex, tex.argument())))


def _within(tex: Engine, test: Callable[[Engine], bool]) -> bool:
    piece = tex.argument()
    stack, tex.stack = tex.stack, []
    tex.push(piece)
    holds = test(tex)
    tex.stack = stack
    return holds


def _logic(tex: Engine, connectives: re.Pattern[str], depth: int = 0) -> bool:
    """Evaluates from left to right, as ifthen and etoolbox do."""
    result, joiner, negated = True, "and", False
    while tex.peek():
        found = tex.match(connectives)
        word = (found[1] or found[2]).lower() if found else ""
        if word == ")":
            break
        if word in ("and", "or"):
            joiner = word
        elif word == "not":
            negated = not negated
        else:
            nested = word == "(" and depth < _MAX_PARENTHESES
            value = (_logic(tex, connectives, depth + 1) if nested else _atom(tex)) != negated
            result, negated = (result and value) if joiner == "and" else (result or value), False
    return result


def _atom(tex: Engine) -> bool:
    tex.spend(100)
    if tex.peek() == "{":
        tex.push(tex.argument())
    frame = tex.next_frame()
    if frame is None:
        return False
    start, word = frame.start, tex.match(_WORD)
    if word and word[1] in _ATOMS:
        return _ATOMS[word[1]](tex)
    if word and (word[1] in _BRACED_TESTS or word[1] == "test"):
        return _BRACED_TESTS[word[1]](tex) if word[1] != "test" else _within(tex, _atom)
    frame.start = start
    holds = _compare(tex, read_number)
    if frame.start == start:
        tex.token()
    return holds


_ATOMS: dict[str, Callable[[Engine], bool]] = {
    "boolean": lambda tex: _switch(tex, tex.name_argument()),
    "bool": lambda tex: _switch(tex, tex.name_argument()),
    "togl": lambda tex: _switch(tex, _switch_name(tex, "toggle")),
    "equal": lambda tex: tex.name_argument() == tex.name_argument(),
    "isempty": lambda tex: not tex.argument().code.strip(),
    "isundefined": lambda tex: not is_defined(tex, control_name(tex)),
    "isodd": lambda tex: number_in(tex, tex.argument()) % 2 == 1,
    "lengthtest": lambda tex: _within(tex, _TESTS["ifdim"]),
}
_BRACED_TESTS: dict[str, Callable[[Engine], bool]] = {
    "ifthenelse": lambda tex: _within(tex, lambda tex: _logic(tex, _LOGIC)),
    "ifboolexpr": lambda tex: _within(tex, lambda tex: _logic(tex, _WORD_LOGIC)),
    "ifbool": _ATOMS["bool"],
    "notbool": lambda tex: not _ATOMS["bool"](tex),
    "iftoggle": _ATOMS["togl"],
    "nottoggle": lambda tex: not _ATOMS["togl"](tex),
    "ifdef": lambda tex: is_defined(tex, control_name(tex)),
    "ifundef": _ATOMS["isundefined"],
    "ifcsdef": lambda tex: is_defined(tex, _named(tex)),
    "ifcsundef": lambda tex: not is_defined(tex, _named(tex)),
    "@ifundefined": lambda tex: not is_defined(tex, _named(tex)),
    "ifdefempty": lambda tex: _macro_body(tex, control_name(tex)) == "",
    "ifdefvoid": lambda tex: not _macro_body(tex, control_name(tex)),
    "ifdefstring": lambda tex: _macro_body(tex, control_name(tex)) == tex.argument().code,
    "ifstrequal": lambda tex: tex.argument().code == tex.argument().code,
    "IfStrEq": _ATOMS["equal"],
    "IfEq": _ATOMS["equal"],
    "IfSubStr": lambda tex: operator.contains(tex.name_argument(), tex.name_argument()),
    "IfBeginWith": lambda tex: tex.name_argument().startswith(tex.name_argument()),
    "IfEndWith": lambda tex: tex.name_argument().endswith(tex.name_argument()),
    "ifstrempty": _ATOMS["isempty"],
    "ifblank": _ATOMS["isempty"],
    "@ifmtarg": _ATOMS["isempty"],
    "notblank": lambda tex: not _ATOMS["isempty"](tex),
    "ifnumcomp": _compare_arguments,
    "ifnumequal": lambda tex: _compare_arguments(tex, "="),
    "ifnumgreater": lambda tex: _compare_arguments(tex, ">"),
    "ifnumless": lambda tex: _compare_arguments(tex, "<"),
    "ifnumodd": _ATOMS["isodd"],
    "ifoptiondraft": lambda tex: "draft" in split_list(tex.setup.class_options),
    "ifoptionfinal": lambda tex: "final" in split_list(tex.setup.class_options),
    "ifdimless": lambda tex: dimension_in(tex, tex.argument()) < dimension_in(tex, tex.argument()),
    "@ifpackageloaded": lambda tex: tex.name_argument() in tex.setup.packages,
    "@ifclassloaded": lambda tex: tex.name_argument() in tex.setup.packages,
    "IfPackageLoadedTF": lambda tex: tex.name_argument() in tex.setup.packages,
    "@ifpackagewith": lambda tex: _has_option(tex, tex.name_argument()),
    "@ifclasswith": lambda tex: _has_option(tex, tex.name_argument()),
    "TextOrMath": lambda tex: tex.formula is None,
}


def _has_option(tex: Engine, package: str) -> bool:
    given = split_list(tex.setup.packages.get(package, ""))
    return any(option in given for option in split_list(tex.name_argument()))


@command(" ".join(_BRACED_TESTS), expandable=True)
def _braced_conditional(tex: Engine, name: str) -> None:
    choose(tex, holds=_BRACED_TESTS[name](tex))


def choose(tex: Engine, *, holds: bool) -> None:
    """Reads two braced branches, and goes on with one."""
    branches: list[Piece] = [tex.argument(), tex.argument()]
    tex.leave_unused(branches[holds])
    tex.push(branches[not holds])


@command("opt")
def _optional_text(tex: Engine, name: str) -> None:
    holds = _has_option(tex, "optional")
    text = tex.argument()
    if holds:
        tex.push(text)
    else:
        tex.leave_unused(text)
