"""Labels, and references as the PDF shows them."""

import re
from collections.abc import Mapping

from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.maths import add_label, flush
from referee.manuscript.latex.meanings import by_name, command
from referee.manuscript.latex.quantities import read_number
from referee.manuscript.latex.scanner import split_list, unbraced
from referee.manuscript.latex.source import WORD_END, made
from referee.manuscript.latex.state import Reference, Setup, Target
from referee.manuscript.model import Mention
from referee.manuscript.sourcemap import SourceSpan

UNDEFINED = "??"
# How each command shows what it refers to.
_STYLES = by_name(
    {
        "number": "ref Ref vref fref zref lineref footref getrefnumber",
        "parenthesised": "eqref refeq",
        "named": "cref Cref autoref Autoref Vref thref fullref prettyref zcref",
        "range": "crefrange Crefrange vrefrange",
        "numbers": "labelcref",
        "noun": "namecref nameCref lcnamecref namecrefs nameCrefs",
        "title": "nameref Nameref titleref",
        "page": "pageref vpageref autopageref cpageref Cpageref labelcpageref zpageref",
        "letter": "subref",
    }
)
_LISTS = {"cref", "Cref", "labelcref", "cpageref", "Cpageref", "labelcpageref", "zcref"}
_WRITTEN_LABEL = re.compile(r"\\newlabel\s*\{([^{}]+)\}\s*\{\s*\{([^{}]*)")
_LABEL_OPTION = re.compile(r"(?:^|[,{\s])label\s*=\s*(?:\{([^{}]+)\}|([^\s,{}]+))")
_PLURALS = {"y": "ies", "x": "ces", "s": "ses"}
_WHITE = re.compile(r"\s+")
# What cleveref calls things unless it is told to capitalise or not to abbreviate.
_ABBREVIATED = {"Equation": "eq.", "Figure": "fig."}


def _key_argument(tex: Engine) -> str:
    """To TeX a space at either end is part of the key, even after the comma in `\\cref{a, b}`."""
    return _WHITE.sub(" ", tex.expand(tex.argument()).replace(WORD_END, ""))


@command("label ltx@label nllabel linelabel zlabel thlabel", in_maths=True)
def _label(tex: Engine, name: str) -> None:
    kind, key = tex.optional_code().strip(), _key_argument(tex)
    target = tex.scope.target
    if kind:
        target = Target(kind, target.number, kind.capitalize(), target.owner)
    if tex.formula and tex.formula.display:
        tex.formula.display.labels.append((key, tex.here()))
    elif key:
        add_label(tex, key, tex.here(), target, tex.out.mark)


@command("write protected@write")
def _write_to_file(tex: Engine, name: str) -> None:
    """An author may set a label by writing it to the `.aux` file."""
    tex.token()
    if name == "protected@write":
        tex.argument()
    elif tex.peek() != "{":
        read_number(tex)
    for key, number in _WRITTEN_LABEL.findall(tex.argument().code):
        key = tex.expand(made(key, tex.here()))
        add_label(tex, key, tex.here(), Target(number=tex.render(number)), tex.out.mark)


def label_from_options(tex: Engine, options: str) -> None:
    """Sets the label that a `label=` option gives."""
    if found := _LABEL_OPTION.search(options):
        key = tex.expand(made(found[1] or found[2], tex.here())).strip()
        add_label(tex, key, tex.here(), tex.scope.target, tex.out.mark)


@command("provided@label")
def _provided_label(tex: Engine, name: str) -> None:
    tex.draft.provided_labels.add(tex.name_argument())


@command(" ".join(_STYLES), in_maths=True)
def _reference(tex: Engine, name: str) -> None:
    tex.accept("*")
    tex.optional()
    written = _key_argument(tex)
    keys = [written]
    if _STYLES[name] == "range":
        keys.append(_key_argument(tex))
    elif name in _LISTS or (name in ("vref", "Vref") and "cleveref" in tex.setup.packages):
        exact = "{" not in written and name != "zcref"
        keys = [unbraced(key) for key in (written.split(",") if exact else split_list(written))]
        keys = [key for key in keys if key.strip()]
    if tex.out.muted:
        return
    write_in_place(tex, UNDEFINED)
    mark, source = tex.out.mark - 1, SourceSpan(*tex.here())
    mentions = [Mention(mark, mark + 1, key, source, name) for key in keys]
    tex.draft.references.append(Reference(mark, name, mentions))


def write_in_place(tex: Engine, text: str) -> None:
    """Writes a part of its own, even in the middle of a formula."""
    if formula := tex.formula:
        spaced = "".join(formula.parts[-2:])[-1:].isspace()
        flush(tex, formula)
        tex.out.gap(spaced)
    tex.out.write(text, tex.here())


@command("hyperref", in_maths=True)
def _hyperref(tex: Engine, name: str) -> None:
    key = tex.optional()
    if key is None:
        tex.argument(), tex.argument(), tex.argument()
    text, start = tex.argument(), tex.out.mark
    source = SourceSpan(*tex.here())
    tex.run_group(text)
    if key and not tex.out.muted:
        mention = Mention(start, tex.out.mark, tex.expand(key).strip(), source, name)
        tex.draft.references.append(Reference(-1, name, [mention]))


@command("crefname Crefname")
def _crefname(tex: Engine, name: str) -> None:
    counter = tex.name_argument()
    singular, plural = tex.render(tex.argument()), tex.render(tex.argument())
    tex.setup.reference_names[name[:4], counter] = singular, plural


@command("externaldocument externalcitedocument zexternaldocument")
def _external(tex: Engine, name: str) -> None:
    prefix = tex.optional_code().strip()
    tex.optional()
    tex.draft.external_documents.append((prefix, tex.name_argument(), tex.here()))
    tex.optional()


def reference_text(reference: Reference, targets: Mapping[str, Target], setup: Setup) -> str:
    found = [targets.get(mention.key) for mention in reference.mentions]
    known = [target for target in found if target]
    # Printing ?? would have reviewers report a fault that the PDF may not have.
    if not known and all(mention.defined is None for mention in reference.mentions):
        return "[reference]"
    if not known:
        return f"({UNDEFINED})" if reference.command == "eqref" else UNDEFINED
    style, first = _STYLES[reference.command], known[0]
    if style == "range" and len(known) == 2:
        noun = _noun(first, reference.command, setup, plural=True)
        return f"{noun} {_number(first)} to {_number(known[1])}"
    if style in ("named", "range"):
        kinds: dict[str, list[Target]] = {}
        for target in known:
            kinds.setdefault(target.noun, []).append(target)
        groups = [_named(same, reference.command, setup) for same in kinds.values()]
        return _listed(groups + [UNDEFINED] * (len(found) - len(known)))
    shown = {
        "number": first.number,
        "parenthesised": f"({first.number})",
        "numbers": _listed([_number(target) for target in known]),
        "noun": _noun(first, reference.command, setup, plural=reference.command.endswith("s")),
        "title": first.owner.title if first.owner else "",
        # Nothing is typeset, so the page is named by what stands on it.
        "page": f"[page of {first.noun} {first.number}]" if first.number else "[page]",
        "letter": re.sub(r"^.*?([a-z]+)$", r"(\1)", first.number),
    }
    return shown[style] or (first.owner.title if first.owner else "") or "[unnumbered]"


def _named(targets: list[Target], name: str, setup: Setup) -> str:
    noun = _noun(targets[0], name, setup, plural=len(targets) > 1)
    bare = name.lower() == "autoref"
    numbers = [target.number if bare else _number(target) for target in targets]
    return f"{noun} {_listed(numbers)}".strip() or "[unnumbered]"


def _number(target: Target) -> str:
    return f"({target.number})" if target.counter == "equation" else target.number


def _noun(target: Target, name: str, setup: Setup, *, plural: bool) -> str:
    cleveref = "cref" in name.lower()
    capital = "C" in name or "capitali" in setup.packages.get("cleveref", "") or not cleveref
    names = setup.reference_names
    if cleveref and target.noun != "Appendix":
        own, other = ("Cref", "cref") if "C" in name else ("cref", "Cref")
        if given := names.get((own, target.counter)):
            return given[plural]
        if given := names.get((other, target.counter)):
            return _cased(given[plural], capital=capital)
    noun = target.noun
    if name.startswith("cref") and "noabbrev" not in setup.packages.get("cleveref", ""):
        noun = _ABBREVIATED.get(noun, noun)
    if plural and noun:
        stem = noun.removesuffix(".")
        ending = _PLURALS.get(stem[-1:])
        noun = (stem[:-1] + ending if ending else f"{stem}s") + noun[len(stem) :]
    return _cased(noun, capital=capital)


def _cased(noun: str, *, capital: bool) -> str:
    return (noun[:1].upper() if capital else noun[:1].lower()) + noun[1:]


def _listed(items: list[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else items[0]
