"""Tables: one line a row, with the cells, spans and rules on record."""

from referee.manuscript.latex.engine import AMPERSAND, Engine
from referee.manuscript.latex.floats import open_float, skip_arguments, write_caption
from referee.manuscript.latex.maths import at_top_level, break_row
from referee.manuscript.latex.meanings import by_name, command, environment
from referee.manuscript.latex.output import LINE, PARAGRAPH, SPACE
from referee.manuscript.latex.quantities import number_in
from referee.manuscript.latex.references import label_from_options
from referee.manuscript.latex.scanner import key_values
from referee.manuscript.latex.source import made
from referee.manuscript.latex.state import Grid
from referee.manuscript.model import Cell, Table

_GRIDS = by_name(
    {
        "om": """tabular longtable supertabular xtabular tblr longtblr talltblr deluxetable tabu
            longtabu booktabs""",
        "mom": "tabular* tabularx tabulary xltabular supertabular*",
        "omo": "NiceTabular",
    }
)
_CAPTIONED = {"longtable", "xltabular", "longtabu", "deluxetable"}
_RULES = by_name(
    {
        "": "hline tableline colrule botrule",
        "o": "toprule midrule bottomrule hdashline",
        "m": "cline hhline Xhline cdashline",
        "mmm": "specialrule",
    }
)
_CELL = "<cell>"
_MAX_SPAN = 100


@environment(" ".join(_GRIDS))
def _tabular(tex: Engine, name: str) -> None:
    if "tabu" in name and tex.peek() in ("t", "s"):
        tex.until(r"(?=\{)")
    layout = skip_arguments(tex, _GRIDS.get(name) or _GRIDS[name.removesuffix("*")])
    if "color" in layout or "bg" in layout:
        tex.set_local(tex.scope, background=True)
    out = tex.out
    if name.removesuffix("*") in _CAPTIONED:
        open_float(tex, "table")
    if name in ("longtblr", "talltblr"):
        open_float(tex, "table")
        write_caption(tex, made(key_values(layout).get("caption", ""), tex.here()))
        label_from_options(tex, layout)
    out.force(LINE)
    grid = Grid(Table(out.mark, out.mark, []), nested=out.widest == SPACE)
    tex.set_local(tex.scope, grid=grid)

    def close() -> None:
        _end_row(tex, grid)
        grid.table.end = out.mark
        stacked_lines = grid.nested and all(len(row) == 1 for row in grid.table.rows)
        if grid.table.rows and not stacked_lines:
            tex.draft.tables.append(grid.table)

    tex.on_close(close)
    _open_cell(tex, grid)


def _open_cell(tex: Engine, grid: Grid) -> None:
    cell = grid.cell = Cell(tex.out.mark, tex.out.mark)
    tex.open_group(_CELL)
    tex.set_local(tex.out, widest=SPACE)
    tex.set_local(tex.scope, background=grid.coloured_row or tex.scope.background)

    def close() -> None:
        cell.end = tex.out.mark
        grid.row.append(cell)

    tex.on_close(close)


def _close_cell(tex: Engine) -> Grid | None:
    """Ends the cell, unless braces or another environment stand in between."""
    if tex.groups[-1].name != _CELL:
        return None
    tex.close_through(tex.groups[-1])
    return tex.scope.grid


def _end_row(tex: Engine, grid: Grid) -> None:
    row, grid.row, grid.coloured_row = grid.row, [], False
    if len(row) > 1 or (row and any(tex.out.parts[row[0].start : row[0].end])):
        grid.table.rows.append(row)
    tex.out.gap(LINE)


@command(AMPERSAND)
def _next_cell(tex: Engine, name: str) -> None:
    if formula := tex.formula:
        aligns = formula.display and formula.display.rows and at_top_level(tex, formula)
        formula.parts.append(" " if aligns else "&")
    elif grid := _close_cell(tex):
        tex.out.gap(SPACE)
        tex.out.write("|", tex.here())
        tex.out.gap(SPACE)
        _open_cell(tex, grid)
    else:
        tex.out.gap(SPACE)


@command("\\ tabularnewline cr", pure=True)
def _next_row(tex: Engine, name: str) -> None:
    if tex.formula:
        break_row(tex, tex.formula)
        return
    tex.accept("*")
    tex.optional()
    if grid := _close_cell(tex):
        _end_row(tex, grid)
        _open_cell(tex, grid)
    else:
        tex.out.gap(LINE)


@command(" ".join(_RULES) + " cmidrule")
def _rule(tex: Engine, name: str) -> None:
    if name == "cmidrule":
        tex.optional()
        tex.optional("(", r"\)")
    skip_arguments(tex, _RULES.get(name, "m"))
    if (grid := tex.scope.grid) and len(grid.table.rows) not in grid.table.rules[-1:]:
        grid.table.rules.append(len(grid.table.rows))


@command("multicolumn")
def _multicolumn(tex: Engine, name: str) -> None:
    columns, layout, text = number_in(tex, tex.argument()), tex.argument(), tex.argument()
    if grid := tex.scope.grid:
        tex.scope.background |= "color" in layout.text
        grid.cell.columns = max(1, min(columns, _MAX_SPAN))
    tex.run_group(text)


@command("endfirsthead")
def _repeated_head(tex: Engine, name: str) -> None:
    """The head and foot of later pages repeat what has been read."""
    tex.until(r"\\endhead(?![a-zA-Z])")


@command("cellcolor rowcolor rowcolors columncolor", in_maths=True)
def _colour_cells(tex: Engine, name: str) -> None:
    skip_arguments(tex, {"rowcolors": "ommm", "rowcolor": "omoo"}.get(name, "om"))
    if tex.scope.grid:
        tex.scope.background = True  # until the cell ends, whatever braces stand around this
    else:
        tex.set_local(tex.scope, background=True)
    if name == "rowcolor" and tex.scope.grid:
        tex.scope.grid.coloured_row = True


@command("textbf bfseries bf boldmath")
def _bold(tex: Engine, name: str) -> None:
    grid = tex.scope.grid
    if grid:
        grid.cell.bold = True
    if name == "textbf":
        text = tex.argument()
        tex.record(name, text.code)
        tex.run_group(text)


@command("par")
def _par(tex: Engine, name: str) -> None:
    tex.out.gap(PARAGRAPH)
