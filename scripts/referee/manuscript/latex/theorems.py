"""Theorem-like environments and proofs, however they are declared."""

from functools import partial

from referee.manuscript.latex.counters import define_counter, number_next, share_counter
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.maths import add_label
from referee.manuscript.latex.meanings import ENVIRONMENTS, Macro, Primitive, command, environment
from referee.manuscript.latex.scanner import key_values
from referee.manuscript.latex.source import Piece, made
from referee.manuscript.latex.structure import write_title
from referee.manuscript.model import Block, BlockKind

# Many classes declare these themselves.
_USUAL = """theorem lemma corollary proposition definition remark example conjecture claim
    assumption observation exercise problem property question hypothesis fact case note solution"""
_NOTE_KEYS = ("name", "note", "title")


def _theorem(tex: Engine, name: str, *, heading: str, counter: str) -> None:
    note = tex.optional()
    keys = key_values(note.code) if note else {}
    if note and any(key in keys for key in (*_NOTE_KEYS, "label", "restate", "continues")):
        text = next((keys[key] for key in _NOTE_KEYS if key in keys), "")
        note = made(text, tex.here()) if text else None
    _state(tex, heading, "" if name.endswith("*") else counter, note, keys.get("label", ""))


def _state(tex: Engine, heading: str, counter: str, note: Piece | None, label: str) -> None:
    block = tex.open_block(BlockKind.THEOREM)
    block.noun = tex.render(heading) if "\\" in heading or "{" in heading else heading
    if counter:
        block.number = number_next(tex, counter, block, block.noun)
    if label:
        add_label(tex, label, tex.here(), tex.scope.target, block.start)
    _write_opening(tex, block, block.name, note)


def _write_opening(tex: Engine, block: Block, name: str, note: Piece | None) -> None:
    origin = tex.here()
    if note and note.code.strip():
        tex.out.opener(f"{name} (", origin, 0)
        write_title(tex, block, note)
        tex.out.held = 0
        tex.out.opener(").", origin)
    else:
        tex.out.opener(f"{name}.", origin)


ENVIRONMENTS.update(
    {name: partial(_theorem, heading=name.capitalize(), counter=name) for name in _USUAL.split()}
)


@environment("proof IEEEproof pf appendixproof proofsketch inlineproof proofE")
def _proof(tex: Engine, name: str) -> None:
    note = tex.optional()
    block = tex.open_block(BlockKind.PROOF)
    block.noun = "Proof"
    if note is None or "proof" not in note.code.lower():
        _write_opening(tex, block, "Proof", note)
        return
    write_title(tex, block, note)
    tex.out.held = 0
    tex.out.opener("" if note.code.rstrip().endswith(".") else ".", tex.here())
    tex.out.held = 1


def _declare(
    tex: Engine, name: str, heading: str, shared: str, parent: str, *, plain: bool
) -> None:
    """`plain` theorems have no number."""
    if shared:
        share_counter(tex, name, shared)
    elif not plain:
        tex.setup.counter_aliases.pop(name, None)
        define_counter(tex, name, parent, prefixed=True)
    tex.environments[name] = partial(_theorem, heading=heading, counter="" if plain else name)
    tex.define(name, None if f"end{name}" in tex.meanings else tex.meanings.get(name))
    tex.meanings.pop(f"end{name}", None)


@command("newtheorem spnewtheorem newmdtheoremenv newshadetheorem newproof newdefinition")
@command("newtheoremrep")
def _newtheorem(tex: Engine, name: str) -> None:
    plain = tex.accept("*")
    tex.optional()
    defined, shared = tex.name_argument(), tex.optional_code().strip()
    heading, parent = tex.argument().code.strip(), tex.optional_code().strip()
    if name == "spnewtheorem":
        tex.argument(), tex.argument()
    if name == "newproof" or defined == "proof":
        tex.environments[defined] = _proof
    else:
        _declare(tex, defined, heading, shared, parent, plain=plain)
    if name == "newtheoremrep":
        tex.environments[f"{defined}rep"] = tex.environments[defined]


@command("declaretheorem")
def _declaretheorem(tex: Engine, name: str) -> None:
    before, defined = tex.optional_code(), tex.name_argument()
    keys = key_values(f"{before},{tex.optional_code()}")

    def first(*names: str) -> str:
        return next((keys[key] for key in names if key in keys), "")

    heading = first("name", "title", "heading") or defined.capitalize()
    shared = first("sibling", "numberlike", "sharenumber")
    parent = first("parent", "numberwithin", "within")
    _declare(tex, defined, heading, shared, parent, plain=keys.get("numbered") == "no")


@command("newtcbtheorem NewTcbTheorem")
def _newtcbtheorem(tex: Engine, name: str) -> None:
    keys = key_values(tex.optional_code())
    defined, heading = tex.name_argument(), tex.argument().code
    tex.argument()
    prefix = tex.name_argument()
    shared = keys.get("use counter from") or keys.get("use counter", "")
    _declare(tex, defined, heading, shared, keys.get("number within", ""), plain=False)

    def begin(tex: Engine, name: str) -> None:
        options, note = key_values(tex.optional_code()), tex.argument()
        key = "" if name.endswith("*") else tex.name_argument()
        tex.set_local(tex.scope, background=True)
        label = f"{prefix}:{key}" if key and prefix else key or options.get("label", "")
        _state(tex, heading, "" if name.endswith("*") else defined, note, label)

    tex.environments[defined] = begin


@environment("restatable")
def _restatable(tex: Engine, name: str) -> None:
    note = tex.optional()
    kind, macro = tex.name_argument(), tex.name_argument()
    note = note or tex.optional()
    body = tex.environment_body()
    opening = f"\\begin{{{kind}}}" + ("[{#2}]" if note else "\\relax ")
    pieces = [body, note or body]
    statement = Macro((), f"{opening}#1\\end{{{kind}}}").substitute(pieces, tex.here(), traced=True)
    counters = dict(tex.setup.counters)

    def restate(tex: Engine, name: str) -> None:
        """The same numbers again, and no labels."""
        tex.accept("*")
        current, tex.setup.counters = tex.setup.counters, dict(counters)
        tex.run_group(statement, lambda: tex.set_local(tex.scope, restating=True))
        tex.setup.counters = current

    meaning = Primitive(macro, restate, in_maths=False, expandable=False, pure=False)
    tex.define(macro, meaning, everywhere=True)
    tex.push(statement)
