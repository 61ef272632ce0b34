"""Accents, symbols, spaces and boxes, and what is done with a command that is not known."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from referee.manuscript.latex import vocabulary
from referee.manuscript.latex.conditionals import looks_conditional, skip_branch
from referee.manuscript.latex.counters import assign_count, assign_length
from referee.manuscript.latex.engine import UNKNOWN, Engine
from referee.manuscript.latex.inputs import later
from referee.manuscript.latex.meanings import (
    COMMANDS,
    Handler,
    Macro,
    by_name,
    command,
    environment,
    parse_signature,
)
from referee.manuscript.latex.output import LINE, PARAGRAPH, SPACE
from referee.manuscript.latex.quantities import read_dimension, read_number
from referee.manuscript.latex.source import WORD_END, sealed
from referee.manuscript.latex.units import SUPERSCRIPTS

_LAYOUT = by_name(vocabulary.LAYOUT)
_LAYOUT_IN_MATHS = by_name(vocabulary.LAYOUT_IN_MATHS)
_WRAPPERS = by_name(vocabulary.WRAPPERS)
_GAPS = {"_": SPACE, "/": LINE, "|": PARAGRAPH}
_BOX_SIZE = re.compile("to|spread|width|height|depth")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PROSE = re.compile(r"(?:\b[a-zA-Z]++[,.;]?\s++){12}")
_OPTIONS = re.compile(r"\*?\[[^][\n]{0,200}(?:=|\]\{)")
_BRANCHES = r"(?:\s*+\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}){1,5}"
_DOTLESS = str.maketrans("ıȷ", "ij")
_ASSIGNMENT = re.compile(r"=\s*+(?=[-+.\d\\])")

COMMANDS.update(
    {
        name: Macro(parse_signature(signature), body)
        for names, (signature, body) in vocabulary.MACROS.items()
        for name in names.split()
    }
)


@command(" ".join(_LAYOUT_IN_MATHS), pure=True)
@command(" ".join(_LAYOUT))
def _layout(tex: Engine, name: str) -> None:
    _follow(tex, name, _LAYOUT.get(name) or _LAYOUT_IN_MATHS[name])


@environment(" ".join(_WRAPPERS))
def _wrapper(tex: Engine, name: str) -> None:
    signature = _WRAPPERS.get(name) or _WRAPPERS[name.removesuffix("*")]
    _follow(tex, name, signature)
    if "|" in signature:
        tex.on_close(lambda: tex.out.gap(PARAGRAPH))


def _follow(tex: Engine, name: str, signature: str) -> None:
    """Reads a command's arguments as its signature in the vocabulary says."""
    arguments = []
    for letter in signature:
        if letter in "mt":
            piece = tex.argument()
            arguments.append(piece)
            if letter == "t":
                if name in vocabulary.RECORDED:
                    tex.record(name, piece.code)
                tex.run_group(piece)
                return
            tex.dropped(piece.text)
        elif letter in _GAPS:
            if tex.formula:
                tex.write(" ")
            else:
                tex.out.gap(_GAPS[letter])
        elif letter in _SKIPS:
            _SKIPS[letter](tex)
    if name in vocabulary.RECORDED:
        tex.record(name, *(piece.code.strip() for piece in arguments))


def _skip_box_size(tex: Engine) -> None:
    while tex.peek().isalpha() and tex.match(_BOX_SIZE):
        read_dimension(tex)


_SKIPS: dict[str, Callable[[Engine], object]] = {
    "s": lambda tex: tex.accept("*"),
    "o": lambda tex: tex.dropped(tex.optional_code()),
    "p": lambda tex: tex.optional("(", r"\)"),
    "g": lambda tex: tex.peek() == "{" and tex.argument(),
    "=": lambda tex: tex.accept("="),
    "n": read_number,
    "b": _skip_box_size,
}


@command("vskip hskip kern mkern mskip raise lower", pure=True)
def _glue(tex: Engine, name: str) -> None:
    size = read_dimension(tex)
    if name == "vskip":
        tex.record(name, f"{size:g}pt")
        tex.out.gap(PARAGRAPH)
    elif name == "hskip" and size > 1:
        _follow(tex, name, "_")


@command(vocabulary.LENGTHS)
def _length(tex: Engine, name: str) -> None:
    frame, start = tex.frame, tex.frame.start
    assign_length(tex, name)
    if frame.start > start:
        tex.record("setlength", f"\\{name}", frame.buffer.text[start : frame.start].strip("= \n"))


command(vocabulary.COUNTS)(assign_count)


@command(" ".join(vocabulary.SYMBOLS))
def _symbol(tex: Engine, name: str) -> None:
    tex.write(vocabulary.SYMBOLS[name])


@command(" ".join(vocabulary.ACCENTS))
def _accent(tex: Engine, name: str) -> None:
    piece = tex.argument()
    letters = piece.text if piece.text.isalpha() else tex.render(piece).translate(_DOTLESS)
    if letters:
        accented = letters[0] + vocabulary.ACCENTS[name] + letters[1:]
        tex.write(unicodedata.normalize("NFC", accented))
    elif not name.isalpha():
        tex.write(name)


@command("textsuperscript tnote textsubscript")
def _raised(tex: Engine, name: str) -> None:
    """Raised digits must not join the number before them."""
    start, parts = tex.out.mark, tex.out.parts
    tex.run_group(tex.argument())
    digits = _SUBSCRIPTS if "sub" in name else SUPERSCRIPTS
    parts[start:] = [part if part[:1] in "$[" else part.translate(digits) for part in parts[start:]]


@command("char symbol ding")
def _character(tex: Engine, name: str) -> None:
    if name != "char":
        tex.push(tex.argument())
    code = read_number(tex)
    if name == "ding":
        tex.write(chr(0x2700 + code - 32) if 33 <= code <= 126 else "•")
    elif 32 < code < 0xD800:
        tex.write(chr(code))


@command("MakeUppercase uppercase MakeTextUppercase MakeLowercase lowercase")
def _change_case(tex: Engine, name: str) -> None:
    start, parts = tex.out.mark, tex.out.parts
    tex.run(tex.argument())
    change = str.upper if "pper" in name else str.lower
    parts[start:] = [part if part[:1] in "$[" else change(part) for part in parts[start:]]


@command("xspace", pure=True)
def _xspace(tex: Engine, name: str) -> None:
    following = tex.peek()
    frame = next((frame for frame in reversed(tex.stack) if frame.start < frame.end), None)
    tight = frame and frame.buffer.text.startswith(("\\footnote", "\\/", "\\%"), frame.start)
    if not (tex.formula or tight or following in ",.'/?;:!~-){}]"):
        tex.out.gap(SPACE)


@command("ignorespaces")
def _ignorespaces(tex: Engine, name: str) -> None:
    tex.next_frame()


@command("unskip")
def _unskip(tex: Engine, name: str) -> None:
    if tex.out.pending < PARAGRAPH and tex.out.parts and not tex.scope.grid:
        tex.out.pending = 0


@command("ce ch")
def _chemistry(tex: Engine, name: str) -> None:
    tex.write(" ".join(tex.expand(tex.argument()).replace(WORD_END, " ").split()))


@command("newtcolorbox newmdenv DeclareTColorBox NewTColorBox")
def _new_box(tex: Engine, name: str) -> None:
    tex.optional()
    defined = tex.name_argument()
    if name.endswith("TColorBox"):
        signature = tex.argument().code
    else:
        count, default = tex.optional_code().strip(), tex.optional()
        signature = "m" * int(count) if re.fullmatch("[1-9]", count) else ""
        signature = "o" + signature[1:] if default else signature
    options = sealed(tex.argument().code) if name != "newmdenv" else ""
    tex.define(defined, Macro(parse_signature(signature), f"\\begin{{tcolorbox}}[{{{options}}}]"))
    tex.define(f"end{defined}", Macro((), "\\end{tcolorbox}"))


@cache
def _library_symbols() -> dict[str, str]:
    """Imported only by a paper that needs it, since that takes longer than reading a page."""
    from pylatexenc.latex2text import get_default_latex_context_db

    return {
        spec.macroname: spec.simplify_repl
        for spec in get_default_latex_context_db().iter_macro_specs()
        if isinstance(spec.simplify_repl, str) and len(spec.simplify_repl) == 1
    }


@command(UNKNOWN)
def _unknown(tex: Engine, name: str) -> None:
    """Keeps the text of its arguments, and says that it was not understood."""
    setup = tex.setup
    if name.isspace():
        tex.out.gap(SPACE)
    elif begin := _bare_environment(tex, name):
        begin(tex, name)
    elif name in tex.environments and f"the{name}" in tex.meanings and not setup.in_preamble:
        # TeX accepts `\definition[Name]{Text}`. It opens no group, so a label after it names it.
        group = tex.open_group("")
        tex.environments[name](tex, name)
        tex.run(tex.argument())
        target = tex.scope.target
        tex.close_through(group)
        tex.scope.target = target
    elif name.startswith("end") and name[3:].removesuffix("*") in tex.environments:
        return
    elif looks_conditional(name) and tex.peek() != "{":
        if "@" not in name:
            tex.notice("unknown-command", f"\\{name} is not known, and is taken to be false")
        skip_branch(tex, "else")
    elif tex.peek() == "=" and (setup.in_preamble or "@" in name) and tex.match(_ASSIGNMENT):
        read_dimension(tex)
    elif setup.in_preamble or setup.in_style:
        _skip_declaration(tex)
    elif "@" in name:
        assign_length(tex, name)
    elif symbol := _library_symbols().get(name) or _library_symbols().get(
        name.removeprefix("text")
    ):
        tex.write(symbol)
    else:
        # A command that refers to a label defines none.
        if "ref" not in name.lower():
            tex.note_possible_labels()
        if name[:2].lower() == "if":
            _doubt_references(tex)
        if not setup.quiet:
            tex.notice("unknown-command", f"\\{name} is not known; its arguments are kept as text")
        _skip_options(tex)


def _doubt_references(tex: Engine) -> None:
    """Every branch of an unknown test is read, so a reference in one may never be printed."""
    frame = tex.frame
    if branches := re.compile(_BRANCHES).match(frame.buffer.text, frame.start, frame.end):
        tex.spend(len(branches[0]))
        for keys in re.findall(r"ref\*?\{([^{}]*+)\}", branches[0]):
            tex.draft.possible_labels.update(keys.split(","))


def _bare_environment(tex: Engine, name: str) -> Handler | None:
    """An author's environment may be built on another's command, such as `\\equation`."""
    in_macro = not (tex.frame.buffer.is_file or tex.setup.in_preamble)
    if in_macro or name == "abstract":
        return tex.environments.get(name) or tex.environments.get(name.removesuffix("*"))
    return None


def _skip_declaration(tex: Engine) -> None:
    """Skips an unknown command of the preamble, but not the prose that a class may take there."""
    tex.accept("*")
    while tex.peek() == "{" or (tex.peek() == "[" and tex.optional()):
        argument = tex.argument() if tex.peek() == "{" else None
        if argument and not tex.setup.in_style and _PROSE.search(tex.dropped(argument.code)):
            later(tex, Macro((), "\\par #1\\par ").substitute([argument], tex.here(), traced=True))


def _skip_options(tex: Engine) -> None:
    frame = tex.frame
    if _OPTIONS.match(frame.buffer.text, frame.start):
        tex.accept("*")
        tex.optional()
