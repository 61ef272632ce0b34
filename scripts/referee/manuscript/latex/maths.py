"""Inline and displayed maths, kept as LaTeX with the author's macros expanded."""

import re

from referee.manuscript.latex.counters import number_next
from referee.manuscript.latex.engine import BLANK_LINE, DOLLAR, Engine
from referee.manuscript.latex.meanings import Macro, command, environment
from referee.manuscript.latex.output import LINE, NONE, PARAGRAPH, SPACE
from referee.manuscript.latex.source import Origin
from referee.manuscript.latex.state import Display, Formula, Target
from referee.manuscript.model import Block, BlockKind, Label, Span
from referee.manuscript.sourcemap import SourceSpan

_INLINE = re.compile(r"(?:[^$\\%\n]++|\\.|\n(?![ \t]*+\n))++\$", re.DOTALL)
_NEEDS_READING = re.compile(r"[\\~\n\t\x01]|  |^ | \$")
_ONE_NUMBER = "equation multline dmath empheq"
_NUMBERED_ROWS = "align gather eqnarray flalign alignat xalignat IEEEeqnarray numcases subnumcases"
_UNNUMBERED = "displaymath mathpar mathparpagebreakable xxalignat"
_DIAGRAMS = "tikzcd quantikz prooftree"
_COLUMN_ARGUMENT = {"alignat", "xalignat", "xxalignat", "IEEEeqnarray"}


@command(DOLLAR)
def _dollar(tex: Engine, name: str) -> None:
    frame, formula = tex.frame, tex.formula
    text, start = frame.buffer.text, frame.start
    doubled = text.startswith("$", start, frame.end)
    if formula:
        if formula.group.name != ("$$" if doubled and formula.display else "$") or (
            formula.in_braces()
        ):
            formula.parts.append("$")
        else:
            frame.start += formula.display is not None
            tex.close_through(formula.group)
    elif doubled:
        frame.start += 1
        tex.open_group("$$", tex.here())
        _open_display(tex, Display(numbered=False, rows=False))
    else:
        found = _INLINE.match(text, start, frame.end)
        source = found[0] if found else ""
        plain = found and not _NEEDS_READING.search(source)
        if known := f"${source}" if plain else tex.known_formulas.get(source):
            frame.start += len(source)
            _write_inline(tex, known, tex.here())
        else:
            tex.open_group("$", tex.here())
            _open_inline(tex, source)


def _write_inline(tex: Engine, text: str, origin: Origin) -> None:
    out = tex.out
    out.write(text, origin)
    if not out.muted:
        tex.draft.maths.append(Span(len(out.parts) - 1, len(out.parts)))


def _open_inline(tex: Engine, source: str = "") -> None:
    """`source` is the formula as written up to its closing `$`, under which it is remembered."""
    formula = tex.formula = Formula(tex.groups[-1], tex.here())
    frame, end = tex.frame, tex.frame.start + len(source)

    def close() -> None:
        if formula.opened is not None:
            flush(tex, formula)
            _close_delimiter(tex, formula, "$")
        elif text := formula.drain():
            _write_inline(tex, f"${text}$", _unwritten(tex, formula))
            if source and formula.pure and frame.start == end:
                tex.known_formulas[source] = f"${text}$"
        tex.formula = None

    tex.on_close(close)


def _unwritten(tex: Engine, formula: Formula) -> Origin:
    """The source of what was collected since the last write."""
    file, start, end = formula.origin
    now = tex.here()
    formula.origin = (now[0], now[2], now[2])
    return (file, start, max(end, now[2]) if now[0] == file else end)


def flush(tex: Engine, formula: Formula) -> None:
    """Writes what has been collected, so that a reference can follow as a part of its own."""
    text, origin = formula.drain(), _unwritten(tex, formula)
    if formula.opened is None:
        if formula.display:
            tex.out.force(LINE)
        formula.opened = tex.out.mark
        tex.out.opener("$$" if formula.display else "$", origin, SPACE if formula.display else NONE)
    tex.out.write(text, _trimmed(tex, origin))


def _trimmed(tex: Engine, origin: Origin) -> Origin:
    """Starts a row's source at its first character rather than on the line before."""
    file, start, end = origin
    buffer = tex.frame.buffer
    if buffer.is_file and buffer.origin[0] == file:
        source = buffer.text[start:end]
        start = end - len(source.lstrip()) if source.strip() else start
    return file, start, end


def _close_delimiter(tex: Engine, formula: Formula, delimiter: str) -> Span:
    tex.out.closer(delimiter, tex.here())
    span = Span(formula.opened or 0, tex.out.mark)
    tex.draft.maths.append(span)
    formula.opened = None
    return span


def _open_display(tex: Engine, display: Display) -> None:
    file, _, end = tex.here()
    formula = tex.formula = Formula(tex.groups[-1], (file, end, end))
    if not tex.frame.buffer.is_file:
        formula.origin = tex.here()
    formula.display = display

    def close() -> None:
        _end_equation(tex, formula, display)
        tex.formula = None

    tex.on_close(close)


def _end_equation(tex: Engine, formula: Formula, display: Display) -> None:
    """Closes the rows so far, and gives them their number and labels."""
    block = Block(tex.out.mark, tex.out.mark, BlockKind.EQUATION, "Equation", display.tag)
    target = Target("equation", display.tag, "Equation", block) if display.tag else tex.scope.target
    if display.numbered and not display.skip_number and not display.tag:
        block.number = number_next(tex, "equation", block)
        target = tex.scope.target
    if not tex.out.muted and (formula.opened is not None or "".join(formula.parts).strip()):
        flush(tex, formula)
        tex.out.parts[-1] = tex.out.parts[-1].removesuffix("\\\\").rstrip()
        block.start = _close_delimiter(tex, formula, " $$").start
        tex.out.write(f" ({block.number})" if block.number else "", tex.here())
        block.end = tex.out.mark
        tex.draft.blocks.append(block)
        tex.out.gap(LINE)
    for key, origin in display.labels:
        add_label(tex, key, origin, target, block.start)
    display.labels, display.tag, display.skip_number = [], "", False


def add_label(tex: Engine, key: str, origin: Origin, target: Target, mark: int) -> None:
    if not (tex.scope.restating or tex.setup.in_style):
        tex.draft.labels.append((Label(key, mark, SourceSpan(*origin)), target))


def break_row(tex: Engine, formula: Formula) -> None:
    """Carries out `\\\\` in maths."""
    display = formula.display
    # Unlike the one in text, this `\\` does not look past a space for its argument.
    if tex.frame.buffer.text.startswith(("[", "*"), tex.frame.start):
        tex.accept("*")
        tex.optional()
    if not display or not at_top_level(tex, formula):
        formula.parts.append(" \\\\ ")
    elif display.rows and (display.tag or (display.numbered and not display.skip_number)):
        _end_equation(tex, formula, display)
    else:
        display.skip_number &= not display.rows
        formula.parts.append(" \\\\")
        flush(tex, formula)
        tex.out.gap(LINE)


def at_top_level(tex: Engine, formula: Formula) -> bool:
    return tex.groups[-1] is formula.group and not formula.in_braces()


@command(BLANK_LINE)
def _blank_line(tex: Engine, name: str) -> None:
    formula = tex.formula
    if formula and formula.group.name in ("$", "$$", "\\(", "\\["):
        tex.notice("unbalanced", f"{formula.group.name} is never closed", formula.group.origin)
        tex.close_through(formula.group)
        tex.out.gap(PARAGRAPH)
    else:
        tex.write(" ")


@command("( [", pure=True)
def _open(tex: Engine, name: str) -> None:
    if tex.formula:
        tex.write("$")
        return
    tex.open_group(f"\\{name}", tex.here())
    if name == "(":
        _open_inline(tex)
    else:
        _open_display(tex, Display(numbered=False, rows=False))


@command(") ]", pure=True)
def _close(tex: Engine, name: str) -> None:
    formula = tex.formula
    if formula is None:
        tex.notice("unbalanced", f"\\{name} closes no maths")
    elif formula.in_braces() and name == ")":
        tex.write("$")
    else:
        tex.close_through(formula.group)


@command("ensuremath", pure=True)
def _ensuremath(tex: Engine, name: str) -> None:
    piece = tex.argument()
    if tex.formula:
        tex.push(piece)
    else:
        tex.run_group(piece, lambda: _open_inline(tex))


@environment("math")
def _math(tex: Engine, name: str) -> None:
    _open_inline(tex)


@environment(f"{_ONE_NUMBER} {_NUMBERED_ROWS} {_UNNUMBERED} {_DIAGRAMS}")
def _display(tex: Engine, name: str) -> None:
    kind = name.removesuffix("*")
    if kind in ("empheq", "dmath", "IEEEeqnarray"):
        tex.optional()
    if kind == "empheq":
        name = tex.name_argument()
        kind = name.removesuffix("*")
    if kind in _COLUMN_ARGUMENT:
        tex.argument()
    numbered = kind == name and kind in f"{_ONE_NUMBER} {_NUMBERED_ROWS}".split()
    _open_display(tex, Display(numbered=numbered, rows=kind in _NUMBERED_ROWS.split()))
    if kind in _DIAGRAMS.split() and (formula := tex.formula):
        formula.parts.append(f"\\begin{{{name}}}")
        tex.open_group("").closers.append(lambda: formula.parts.append(f"\\end{{{name}}}"))


@environment("subequations")
def _subequations(tex: Engine, name: str) -> None:
    counters = tex.setup.counters
    parent, value = number_next(tex, "equation"), counters["equation"]
    counters["equation"] = 0
    tex.define("theparentequation", Macro((), parent))
    tex.define("theequation", Macro((), f"{parent}\\alph{{equation}}"))
    tex.on_close(lambda: counters.update(equation=value))


@command("nonumber notag IEEEnonumber", in_maths=True)
def _nonumber(tex: Engine, name: str) -> None:
    if tex.formula and tex.formula.display:
        tex.formula.display.skip_number = True


@command("tag", in_maths=True)
def _tag(tex: Engine, name: str) -> None:
    tex.accept("*")
    tag = tex.render(tex.argument())
    if tex.formula and tex.formula.display:
        tex.formula.display.tag = tag


@command("intertext shortintertext", in_maths=True)
def _intertext(tex: Engine, name: str) -> None:
    piece, formula = tex.argument(), tex.formula
    if formula and formula.display and formula.opened is not None:
        formula.display.skip_number = True
        _end_equation(tex, formula, formula.display)
    tex.formula = None
    tex.run_group(piece)
    tex.formula = formula
    if formula:
        _unwritten(tex, formula)


@command("raisebox", pure=True)
def _raisebox(tex: Engine, name: str) -> None:
    tex.argument(), tex.optional(), tex.optional()
    piece = tex.argument()
    text = piece.code.strip()
    if not tex.formula:
        tex.run_group(piece)
    elif text.count("$") == 2 and text[0] == text[-1] == "$":
        tex.push_text(f" {text[1:-1]} ")
    else:
        tex.push_text(f"\\text{{{text}}}")


@command("eqno leqno", in_maths=True)
def _eqno(tex: Engine, name: str) -> None:
    if number := tex.until(r"(?=\$\$|\\\]|\\end\b)"):
        tex.push_text(f"\\tag{{{tex.render(number).strip('()')}}}")


@command("mathchoice", pure=True)
def _mathchoice(tex: Engine, name: str) -> None:
    tex.push([tex.argument() for _ in range(4)][1])
