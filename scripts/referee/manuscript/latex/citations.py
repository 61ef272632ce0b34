"""Citation commands, and the commands and environments that supply a bibliography."""

import posixpath
import re

from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.inputs import find_quietly, read_file
from referee.manuscript.latex.meanings import command, environment
from referee.manuscript.latex.output import LINE, SPACE
from referee.manuscript.latex.references import write_in_place
from referee.manuscript.latex.scanner import split_list
from referee.manuscript.latex.source import Piece, made
from referee.manuscript.latex.structure import write_heading
from referee.manuscript.model import BlockKind, Entry, Mention, Span
from referee.manuscript.sourcemap import SourceSpan

_CAPITALISABLE = """cite citet citep citealt citealp citeauthor parencite textcite autocite
    smartcite footcite citetitle"""
_SINGLE = """citeyear citeyearpar citenum citeurl citedate citefullauthor citetalias citepalias
    fullcite footfullcite footcitetext supercite notecite pnotecite onlinecite shortcite shortciteA
    citeA citeN citeNP citeANP citeyearNP newcite citeasnoun possessivecite citeaffixed bibentry
    citeonline citen ocite ycite upcite yrcite citeposs"""
_AMSREFS_FIELDS = ("author", "title", "journal", "booktitle", "date", "year")
_MULTIPLE = "cites parencites textcites autocites smartcites footcites supercites"


def _with_capitals(names: str) -> str:
    return f"{names} {names.title()}"


@command(f"{_with_capitals(_CAPITALISABLE)} {_SINGLE}", in_maths=True)
def _cite(tex: Engine, name: str) -> None:
    tex.accept("*")
    before = tex.optional("<", ">")
    _citation(tex, name, before)
    if "amsrefs" in tex.setup.packages and tex.accept("*"):
        tex.out.gap(SPACE)


@command(_with_capitals(_MULTIPLE), in_maths=True)
def _cites(tex: Engine, name: str) -> None:
    tex.optional("(", r"\)")
    tex.optional("(", r"\)")
    _citation(tex, name, None)
    while tex.peek() in ("[", "{"):
        tex.out.gap(SPACE)
        if not _citation(tex, name, None):
            return


def _citation(tex: Engine, name: str, before: Piece | None) -> bool:
    """Reads the notes and keys of one citation, and says whether there were any keys."""
    after = tex.optional()
    if second := tex.optional():
        before, after = after, second
    keys = _keys(tex)
    if tex.out.muted or not keys:
        return False
    out, origin, formula = tex.out, tex.here(), tex.formula
    if "foot" in name:
        out.gap(SPACE)
    notes = [note if note and note.code.strip() else None for note in (before, after)]
    write_in_place(tex, "[" if notes[0] else f"[{', '.join(keys)}" + ("" if notes[1] else "]"))
    start, tex.formula = out.mark - 1, None
    if notes[0]:
        tex.run_group(notes[0])
        out.gap(SPACE)
        out.write(", ".join(keys) + ("" if notes[1] else "]"), origin)
    if notes[1]:
        out.opener(",", origin)
        tex.run_group(notes[1])
        out.closer("]", origin)
    tex.formula = formula
    tex.draft.citations += [
        Mention(start, out.mark, key, SourceSpan(*origin), name) for key in keys
    ]
    return True


def _keys(tex: Engine) -> list[str]:
    written = tex.name_argument().replace("\\_", "_")
    # REVTeX merges a key that is starred into the entry before it.
    keys = (key.strip().removeprefix("*") or key.strip() for key in written.split(","))
    return [key for key in keys if key]


@command("nocite")
def _nocite(tex: Engine, name: str) -> None:
    keys, mark = _keys(tex), tex.out.mark
    if tex.setup.in_style:
        return
    tex.draft.cites_everything |= "*" in keys
    source = SourceSpan(*tex.here())
    tex.draft.citations += [Mention(mark, mark, key, source, name) for key in keys if key != "*"]


@command("bibliography nobibliography addbibresource addglobalbib addsectionbib putbib")
def _bibliography(tex: Engine, name: str) -> None:
    options = tex.optional_code()
    written = options if name == "putbib" else tex.name_argument()
    if name in ("bibliography", "putbib"):
        tex.record("bibliography", written)
    for database in filter(None, map(str.strip, written.split(","))):
        exact = database.endswith(".bib") or name.startswith("add")
        tex.draft.databases.setdefault(database if exact else f"{database}.bib", tex.here())
    compiled = f"{posixpath.splitext(tex.main)[0]}.bbl"
    if (
        name == "bibliography"
        and "biblatex" not in tex.setup.packages
        and not tex.draft.items
        and not any(find_quietly(tex, [database]) for database in tex.draft.databases)
        and (found := find_quietly(tex, [compiled]))
    ):
        read_file(tex, found)


@command("newcites")
def _newcites(tex: Engine, name: str) -> None:
    for suffix in re.findall("[a-zA-Z]+", tex.name_argument()):
        for base in ("cite", "citep", "citet", "nocite", "bibliography", "bibliographystyle"):
            tex.define(base + suffix, tex.meanings[base])
    tex.argument()


@environment("thebibliography mcitethebibliography biblist")
def _thebibliography(tex: Engine, name: str) -> None:
    (tex.optional if name == "biblist" else tex.argument)()
    write_heading(tex, 1, "", made("References", tex.here()))
    # What precedes the first item is the style's definitions.
    tex.until(r"(?=\\(?:bib|bibitem|harvarditem)(?![a-zA-Z])|\\end\s*\{)")
    tex.open_block(BlockKind.BIBLIOGRAPHY)
    tex.on_close(lambda: _end_item(tex))
    tex.set_local(tex.out, widest=SPACE)
    tex.set_local(tex.setup, quiet=True)


@command("bibitem harvarditem")
def _bibitem(tex: Engine, name: str) -> None:
    tex.optional()
    if name == "harvarditem":
        tex.argument(), tex.argument()
    key, out = tex.name_argument(), tex.out
    _end_item(tex)
    if out.held is None:
        out.pending = max(out.pending, LINE)
    out.opener(f"[{key}]", tex.here())
    tex.draft.items.append((Entry(key, SourceSpan(*tex.here())), Span(out.mark, -1)))


@command("bib")
def _amsrefs_item(tex: Engine, name: str) -> None:
    tex.accept("*")
    _bibitem(tex, name)
    tex.argument()
    fields = (field.partition("=") for field in split_list(tex.argument().code))
    tex.run_text(". ".join(value for key, _, value in fields if key.strip() in _AMSREFS_FIELDS))


def _end_item(tex: Engine) -> None:
    if tex.draft.items and tex.draft.items[-1][1].end < 0:
        tex.draft.items[-1][1].end = tex.out.mark
