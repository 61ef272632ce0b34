"""Counters and registers, so that things get the numbers that TeX would give them."""

import re

from referee.manuscript.latex.definitions import control_name
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.meanings import Macro, Primitive, command
from referee.manuscript.latex.quantities import (
    MAX_INTEGER,
    counter_value,
    number_in,
    read_dimension,
    read_number,
    register_counter,
)
from referee.manuscript.latex.state import Target
from referee.manuscript.model import Block
from referee.manuscript.numerals import roman

_BY = re.compile("by")
_PLAIN_NUMBER = re.compile(r"[\w.()]*")
NOUNS = {
    **dict.fromkeys(["section", "subsection", "subsubsection", "paragraph"], "Section"),
    **dict.fromkeys(["enumi", "enumii", "enumiii", "enumiv"], "Item"),
    **{"subfigure": "Figure", "subtable": "Table", "lstlisting": "Listing", "ALG@line": "Line"},
}


def noun_of(tex: Engine, counter: str) -> str:
    return tex.setup.nouns.get(counter) or NOUNS.get(counter, counter.capitalize())


def step(tex: Engine, counter: str) -> None:
    setup = tex.setup
    counter = setup.counter_aliases.get(counter, counter)
    setup.counters[counter] = setup.counters.get(counter, 0) + 1
    tex.spend(len(setup.counter_parents))
    stepped = [counter]
    for parent in stepped:
        for child, its_parent in setup.counter_parents.items():
            if its_parent == parent and child not in stepped:
                setup.counters[child] = 0
                stepped.append(child)


def shown(tex: Engine, counter: str, prefix: str = "the") -> str:
    """The text of `\\thecounter`."""
    macro = tex.meanings.get(prefix + counter)
    if not isinstance(macro, Macro):
        return str(counter_value(tex, counter)) if prefix == "the" else ""
    text = tex.expand(macro.substitute([], tex.here(), traced=False))
    return text if _PLAIN_NUMBER.fullmatch(text) else tex.render(text)


def number_next(tex: Engine, counter: str, owner: Block | None = None, noun: str = "") -> str:
    """Steps a counter and makes it what labels name, as `\\refstepcounter` does."""
    step(tex, counter)
    number = shown(tex, counter)
    target = Target(
        counter, shown(tex, counter, "p@") + number, noun or noun_of(tex, counter), owner
    )
    tex.set_local(tex.scope, target=target)
    return number


def define_counter(tex: Engine, counter: str, parent: str = "", *, prefixed: bool = False) -> None:
    """With `prefixed`, its numbers begin with the parent's."""
    if parent:
        tex.setup.counter_parents[counter] = parent
    prefix = f"\\the{parent}." if parent and prefixed else ""
    tex.define(f"the{counter}", Macro((), f"{prefix}\\arabic{{{counter}}}"), everywhere=True)


def styled(style: str, value: int) -> str:
    if style.lower() == "alph":
        text = chr(ord("a") + value - 1) if 1 <= value <= 26 else ""
    elif style.lower().startswith("roman"):
        text = roman(value).lower() if value > 0 else ""
    else:
        return str(value)
    return text.upper() if style[0].isupper() else text


@command("arabic alph Alph roman Roman fnsymbol", expandable=True)
def _show_counter(tex: Engine, name: str) -> None:
    tex.push_text(styled(name, counter_value(tex, tex.name_argument())))


@command("the number romannumeral @arabic @alph @Alph @roman @Roman", expandable=True)
def _show_number(tex: Engine, name: str) -> None:
    value = number_in(tex, tex.argument()) if tex.peek() == "{" else read_number(tex)
    tex.push_text(styled(name.lstrip("@"), value))


@command("newcounter")
def _newcounter(tex: Engine, name: str) -> None:
    counter = tex.name_argument()
    if not (tex.setup.in_style and f"the{counter}" in tex.meanings):
        define_counter(tex, counter, tex.optional_code().strip())


@command("newaliascnt")
def _alias(tex: Engine, name: str) -> None:
    share_counter(tex, tex.name_argument(), tex.name_argument())


def share_counter(tex: Engine, counter: str, original: str) -> None:
    aliases = tex.setup.counter_aliases
    if counter != original:
        aliases[counter] = aliases.get(original, original)
        if f"the{original}" not in tex.meanings:
            define_counter(tex, original)
        tex.define(f"the{counter}", Macro((), f"\\the{original}"), everywhere=True)


@command("setcounter addtocounter", in_maths=True)
def _setcounter(tex: Engine, name: str) -> None:
    counter = tex.name_argument()
    counter = tex.setup.counter_aliases.get(counter, counter)
    before = counter_value(tex, counter) if name == "addtocounter" else 0
    tex.setup.counters[counter] = before + number_in(tex, tex.argument())


@command("stepcounter refstepcounter", in_maths=True)
def _stepcounter(tex: Engine, name: str) -> None:
    counter = tex.name_argument()
    if not tex.setup.in_style:
        (step if name == "stepcounter" else number_next)(tex, counter)


@command("numberwithin counterwithin counterwithout @addtoreset")
def _number_within(tex: Engine, name: str) -> None:
    keep_format = tex.accept("*") or name == "@addtoreset"
    tex.optional()
    counter, parent = tex.name_argument(), tex.name_argument()
    if name == "counterwithout":
        parent = ""
    tex.setup.counter_parents[counter] = parent
    if not keep_format:
        define_counter(tex, counter, parent, prefixed=True)


@command("newcount newlength newdimen newskip newmuskip newtoks")
def _new_register(tex: Engine, name: str) -> None:
    register = control_name(tex)
    run = assign_count if name == "newcount" else assign_length
    meaning = Primitive(register, run, in_maths=False, expandable=False, pure=False)
    tex.define(register, meaning, everywhere=True)


def assign_count(tex: Engine, name: str) -> None:
    tex.accept("=")
    tex.setup.counters[register_counter(name)] = read_number(tex)


def assign_length(tex: Engine, name: str) -> None:
    if tex.accept("=") or tex.peek() in set("0123456789.-"):
        read_dimension(tex)


@command("advance multiply divide")
def _arithmetic(tex: Engine, name: str) -> None:
    register = control_name(tex)
    tex.match(_BY)
    counters, key = tex.setup.counters, register_counter(register)
    meaning = tex.meanings.get(register)
    if not (key in counters or (isinstance(meaning, Primitive) and meaning.run is assign_count)):
        read_dimension(tex)
        return
    value, operand = counters.get(key, 0), read_number(tex)
    results = {"advance": value + operand, "multiply": value * operand}
    counters[key] = max(-MAX_INTEGER, min(results.get(name, value // (operand or 1)), MAX_INTEGER))
