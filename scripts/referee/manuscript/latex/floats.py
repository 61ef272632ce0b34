"""Figures, tables and algorithms, with their captions and parts."""

from functools import partial

from referee.manuscript.latex.counters import noun_of, number_next, shown, step, styled
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.meanings import ENVIRONMENTS, command
from referee.manuscript.latex.output import LINE, PARAGRAPH
from referee.manuscript.latex.quantities import counter_value
from referee.manuscript.latex.scanner import key_values
from referee.manuscript.latex.source import Piece
from referee.manuscript.latex.state import Target
from referee.manuscript.latex.structure import write_title
from referee.manuscript.model import Block, BlockKind

# Each environment's counter, and its arguments: o optional, m mandatory.
_FLOATS = {
    **dict.fromkeys(["figure", "sidewaysfigure", "marginfigure", "teaserfigure"], ("figure", "o")),
    **dict.fromkeys(["table", "sidewaystable", "margintable"], ("table", "o")),
    **{"wrapfigure": ("figure", "omom"), "wraptable": ("table", "omom")},
    **{"SCfigure": ("figure", "oo"), "SCtable": ("table", "oo"), "listing": ("listing", "o")},
    **dict.fromkeys(["subfigure", "subcaptionblock"], ("subfigure", "ooom")),
    "subtable": ("subtable", "ooom"),
}
_KINDS = {"table": BlockKind.TABLE, "subtable": BlockKind.TABLE, "algorithm": BlockKind.ALGORITHM}
_PARTS = ("subfigure", "subtable")


def skip_arguments(tex: Engine, letters: str) -> str:
    """Reads optional (o) and mandatory (m) arguments, and gives their text."""
    pieces = [tex.optional() if letter == "o" else tex.argument() for letter in letters]
    return tex.dropped(",".join(piece.code for piece in pieces if piece))


def _float(tex: Engine, name: str, *, counter: str, arguments: str) -> None:
    skip_arguments(tex, arguments)
    open_float(tex, counter)


def open_float(tex: Engine, counter: str) -> None:
    outer = tex.scope.float
    if counter in _PARTS:
        blocks = [tex.open_block(_KINDS.get(counter, BlockKind.FIGURE), LINE)]
    else:
        tex.setup.counters.update(dict.fromkeys(_PARTS, 0))
        blocks, outer = [tex.open_block(_KINDS.get(counter, BlockKind.FIGURE))], None
    blocks[0].noun = noun_of(tex, counter)
    tex.set_local(tex.scope, float=(counter, blocks), outer_float=outer)
    tex.on_close(lambda: setattr(blocks[-1], "end", tex.out.mark))


ENVIRONMENTS.update(
    {
        name: partial(_float, counter=counter, arguments=arguments)
        for name, (counter, arguments) in _FLOATS.items()
    }
)


@command("newfloat DeclareFloatingEnvironment DeclareCaptionType")
def _newfloat(tex: Engine, name: str) -> None:
    keys, defined = key_values(tex.optional_code()), tex.name_argument()
    skip_arguments(tex, "mmo" if name == "newfloat" else "oo")
    tex.environments[defined] = partial(_float, counter=defined, arguments="o")
    if "name" in keys:
        tex.setup.nouns[defined] = tex.render(keys["name"])


@command("floatname")
def _floatname(tex: Engine, name: str) -> None:
    counter = tex.name_argument()
    tex.setup.nouns[counter] = tex.render(tex.argument())


@command("caption captionof subcaption tablecaption topcaption bottomcaption tabcaption figcaption")
def _caption(tex: Engine, name: str) -> None:
    starred = tex.accept("*")
    counter = tex.name_argument() if name == "captionof" else ""
    tex.optional()
    text, current = tex.argument(), tex.scope.float
    if tex.out.muted:
        return
    if name == "subcaption" and current and current[0] not in _PARTS:
        counter = f"sub{current[0]}"
    if current and counter in ("", current[0]):
        write_caption(tex, text, numbered=not starred)
        return
    group = tex.open_group("")
    open_float(tex, counter or ("figure" if name in ("caption", "figcaption") else "table"))
    write_caption(tex, text, numbered=not starred)
    target = tex.scope.target
    tex.close_through(group)
    tex.set_local(tex.scope, target=target)


def write_caption(tex: Engine, text: Piece, *, numbered: bool = True) -> None:
    origin, out = tex.here(), tex.out
    counter, blocks = tex.scope.float or ("figure", [Block(0, 0, BlockKind.FIGURE)])
    block, opening = blocks[-1], ""
    if numbered and block.number:
        # A second caption makes a second figure, which begins where the first caption ended.
        ends = (span.end for owner, span in reversed(tex.draft.titles) if owner is block)
        block.end = next(ends, out.mark)
        block = Block(block.end, block.end, block.kind, block.noun)
        blocks.append(block)
        tex.draft.blocks.append(block)
    if numbered and counter in _PARTS:
        opening = _number_part(tex, counter, block)
    elif numbered:
        block.number = number_next(tex, counter, block)
        opening = f"{_printed_noun(tex, counter)} {block.number}:"
    group = tex.open_group("")
    tex.set_local(out, widest=PARAGRAPH)
    caption = tex.open_block(BlockKind.CAPTION, LINE)
    out.opener(opening, origin)
    write_title(tex, block if numbered else caption, text)
    tex.close_through(group)
    if tex.scope.grid:
        tex.scope.grid.table.start = tex.scope.grid.cell.start = out.mark


def _printed_noun(tex: Engine, counter: str) -> str:
    renamed = counter in ("figure", "table") and tex.render(f"\\{counter}name")
    return renamed or noun_of(tex, counter)


def _number_part(tex: Engine, counter: str, block: Block) -> str:
    """A part's number begins with its parent's, whose caption may not have come yet."""
    parent, outer = counter.removeprefix("sub"), tex.scope.outer_float
    ahead = not (outer and outer[1][-1].number)
    counters = tex.setup.counters
    counters[parent] = counter_value(tex, parent) + ahead
    number = shown(tex, parent)
    counters[parent] -= ahead
    step(tex, counter)
    letter = styled("alph", counters[counter])
    block.number = number + letter
    tex.set_local(tex.scope, target=Target(counter, block.number, block.noun, block))
    return f"({letter})"


@command("phantomsubcaption phantomcaption captionlistentry")
def _unprinted_caption(tex: Engine, name: str) -> None:
    """It prints nothing, and gives the labels that follow a number."""
    skip_arguments(tex, "om" if name == "captionlistentry" else "")
    counter, blocks = tex.scope.float or ("figure", [Block(0, 0, BlockKind.FIGURE)])
    if name != "phantomsubcaption" and counter not in _PARTS:
        number_next(tex, counter, blocks[-1])
    elif counter in _PARTS:
        _number_part(tex, counter, blocks[-1])
    else:
        tex.set_local(tex.scope, outer_float=tex.scope.float)
        _number_part(tex, f"sub{counter}", Block(0, 0, blocks[-1].kind, blocks[-1].noun))


@command("subfloat subfigure subtable subcaptionbox")
def _subfloat(tex: Engine, name: str) -> None:
    caption = tex.argument() if name == "subcaptionbox" else tex.optional()
    second = tex.optional()
    tex.optional()
    content, current = tex.argument(), tex.scope.float
    group = tex.open_group("")
    open_float(tex, "subtable" if current and current[0] == "table" else "subfigure")
    if text := (caption if name == "subcaptionbox" else second or caption):
        write_caption(tex, text)
    tex.out.force(LINE)
    tex.run(content)
    tex.close_through(group)


@command("ContinuedFloat")
def _continued(tex: Engine, name: str) -> None:
    tex.accept("*")
    if current := tex.scope.float:
        tex.setup.counters[current[0]] = counter_value(tex, current[0]) - 1
