"""Text that is typeset but that no reader sees, and the authors' notes to themselves."""

import re

from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.meanings import command, environment
from referee.manuscript.latex.output import LINE
from referee.manuscript.latex.quantities import dimension_in
from referee.manuscript.latex.references import label_from_options
from referee.manuscript.latex.scanner import key_values, unbraced
from referee.manuscript.latex.source import Origin, Piece, made
from referee.manuscript.latex.structure import write_note
from referee.manuscript.model import AsideKind, BlockKind

_INVISIBLE_LIGHTNESS = 0.95
_PALE_LIGHTNESS = 0.85  # of a background on which white cannot be read
_INVISIBLE_POINTS = 2.0
_INVISIBLE_SCALE = 0.15
_MAX_SPACER_WORDS = 5
# A phantom or a white dot that only makes room holds no sentence.
_SENTENCE = re.compile(r"(?:(?<![^\W\d_])[^\W\d_]{2,}+[^\w$]++){2}[^\W\d_]{2}|[^\x00-\xff\W]{6}")
_NUMBER = re.compile(r"\d*\.?\d+")
_CHANNEL_SCALE = {"rgb": 1, "gray": 1, "RGB": 255, "Gray": 15}


def _set_hidden(tex: Engine, text: str, origin: Origin, reason: str) -> None:
    if _SENTENCE.search(re.sub(r"\$[^$]*\$", "", text)):
        tex.set_aside(AsideKind.HIDDEN, origin, text, reason)


def _hide(tex: Engine, piece: Piece, reason: str) -> None:
    origin = tex.here()
    text = re.sub(r"\\[a-zA-Z]+|[{}]", "", piece.code) if tex.formula else tex.render(piece)
    _set_hidden(tex, text, origin, reason)


def _hide_from_here(tex: Engine, reason: str) -> None:
    """Hides what follows, until the group ends or the setting is undone."""
    out, (file, start, _) = tex.out, tex.here()
    mark, gap, ended = out.mark, out.pending, False

    def reveal() -> None:
        nonlocal ended
        if not ended and out.mark > mark and not (reason == "white" and tex.scope.background):
            last = out.origins[-1]
            origin = (file, start, max(start, last[2]) if last[0] == file else start + 1)
            _set_hidden(tex, out.take(mark), origin, reason)
            out.gap(gap)
        ended = True

    if not tex.formula and not tex.setup.in_preamble:
        tex.set_local(tex.scope, hiding=(reason, reveal))
        tex.on_close(reveal)


def _switch(tex: Engine, reason: str, *, invisible: bool) -> None:
    if tex.scope.hiding and tex.scope.hiding[0] == reason:
        tex.scope.hiding[1]()
    if invisible:
        _hide_from_here(tex, reason)


def _lightness(tex: Engine, model: str, value: str) -> float:
    """Of the darkest channel: 1 is white."""
    if model == "HTML" and re.fullmatch("[0-9a-fA-F]{6}", value):
        return min(bytes.fromhex(value)) / 255
    numbers = [float(number) for number in _NUMBER.findall(value)]
    if model in _CHANNEL_SCALE and numbers:
        return min(numbers) / _CHANNEL_SCALE[model]
    if model.startswith("cmy") and numbers:
        return 1 - max(numbers)
    first, *mixture = value.split("!")
    lightness = tex.setup.colours.get(first, 0.0)
    for share, other in zip(mixture[::2], [*mixture[1::2], "white"], strict=False):
        weight = float(share) / 100 if _NUMBER.fullmatch(share) else 1
        lightness = weight * lightness + (1 - weight) * tex.setup.colours.get(other, 0.0)
    return lightness


def _read_colour(tex: Engine) -> float:
    return _lightness(tex, tex.optional_code().strip(), tex.name_argument())


def _cannot_be_seen(tex: Engine) -> bool:
    lightness = _read_colour(tex)
    return not tex.scope.background and lightness >= min(_INVISIBLE_LIGHTNESS, tex.setup.page)


@command("definecolor providecolor colorlet")
def _definecolor(tex: Engine, name: str) -> None:
    tex.optional()
    colour = tex.name_argument()
    model = tex.optional_code() if name == "colorlet" else tex.name_argument()
    tex.setup.colours[colour] = _lightness(tex, model, tex.name_argument())


@command("color", pure=True)
def _color(tex: Engine, name: str) -> None:
    _switch(tex, "white", invisible=_cannot_be_seen(tex))


@command("normalcolor", pure=True)
def _normalcolor(tex: Engine, name: str) -> None:
    _switch(tex, "white", invisible=False)


@command("textcolor mathcolor", in_maths=True)
def _textcolor(tex: Engine, name: str) -> None:
    _show_unless(tex, "white", invisible=_cannot_be_seen(tex))


def _show_unless(tex: Engine, reason: str, *, invisible: bool) -> None:
    text = tex.argument()
    if invisible and not (reason == "white" and "\\cellcolor" in text.text):
        _hide(tex, text, reason)
    else:
        tex.run_group(text)


@command("colorbox fcolorbox", in_maths=True)
def _colorbox(tex: Engine, name: str) -> None:
    if name == "fcolorbox":
        _read_colour(tex)
    coloured = _read_colour(tex) < _PALE_LIGHTNESS
    tex.run_group(tex.argument(), lambda: tex.set_local(tex.scope, background=coloured))


@command("tcbox")
def _tcbox(tex: Engine, name: str) -> None:
    tex.optional()
    tex.run_group(tex.argument(), lambda: tex.set_local(tex.scope, background=True))


@command("pagecolor")
def _pagecolor(tex: Engine, name: str) -> None:
    lightness = _read_colour(tex)
    tex.scope.background = lightness < _PALE_LIGHTNESS
    tex.setup.page = max(lightness, _PALE_LIGHTNESS)


@environment("tcolorbox mdframed shaded snugshade overpic")
def _box(tex: Engine, name: str) -> None:
    options = unbraced(tex.optional_code().strip())
    label_from_options(tex, options)
    tex.set_local(tex.scope, background=True)
    tex.perform("par")
    keys = key_values(options)
    if title := keys.get("title") or keys.get("frametitle"):
        tex.run_group(made(title, tex.here()), lambda: tex.set_local(tex.setup, quiet=True))
        tex.out.gap(LINE)
    tex.on_close(lambda: tex.perform("par"))


@command("phantom hphantom vphantom", pure=True)
def _phantom(tex: Engine, name: str) -> None:
    text = tex.argument()
    # In a table, a phantom copies a neighbour's few words to match its width.
    if not tex.scope.grid or len(text.text.split()) > _MAX_SPACER_WORDS:
        _hide(tex, text, "phantom")


@command("fontsize")
def _fontsize(tex: Engine, name: str) -> None:
    size = _points(tex, tex.argument())
    tex.argument()
    _switch(tex, "tiny", invisible=size < _INVISIBLE_POINTS)


@command("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge", pure=True)
def _size(tex: Engine, name: str) -> None:
    if not tex.formula:
        tex.record(name)
        _switch(tex, "tiny", invisible=False)


def _points(tex: Engine, piece: Piece) -> float:
    text = tex.expand(piece).strip()
    if _NUMBER.fullmatch(text):
        return float(text)
    return abs(dimension_in(tex, piece)) if re.fullmatch(r"[\d. ]+[a-z]{2}", text) else 10.0


@command("scalebox resizebox texttransparent", in_maths=True)
def _scaled(tex: Engine, name: str) -> None:
    tex.accept("*")
    size = _points(tex, tex.argument())
    if name == "resizebox":
        invisible = min(size, _points(tex, tex.argument())) < _INVISIBLE_POINTS
    else:
        tex.optional()
        invisible = size < _INVISIBLE_SCALE
    _show_unless(tex, "tiny" if "box" in name else "transparent", invisible=invisible)


@command("transparent pdfliteral pdfrender")
def _rendering(tex: Engine, name: str) -> None:
    if tex.peek() != "{":
        tex.until(r"(?=\{)")
    setting = tex.name_argument()
    hides = re.search(r"^0*\.?0\d?$|\b3 Tr\b|Mode *= *(3|Invisible)", setting)
    _switch(tex, "transparent", invisible=hides is not None)


@command("todo missingfigure fxnote fxwarning fxerror fxfatal pdfcomment marginnote marginpar")
def _note(tex: Engine, name: str) -> None:
    tex.accept("*")
    tex.optional()
    note = tex.argument()
    origin = tex.here()
    # A margin holds a printed gloss as often as a note, which authors colour or mark.
    if (
        name.startswith("margin")
        and not tex.formula
        and not re.search("(?i)color|to.?do", note.code)
    ):
        write_note(tex, note, BlockKind.FOOTNOTE, origin)
    elif "disable" in tex.setup.packages.get("todonotes", ""):
        tex.leave_unused(note)
    else:
        tex.set_aside(AsideKind.NOTE, origin, tex.render(note))
