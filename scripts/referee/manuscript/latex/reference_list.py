"""Finds the cited works, and lists them at the end of the text so that a key can be looked up."""

import posixpath
import re

from referee.manuscript.bibliography import read_bibliography
from referee.manuscript.files import Files
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.inputs import find_quietly, load, locate
from referee.manuscript.latex.output import LINE
from referee.manuscript.latex.source import made
from referee.manuscript.latex.structure import write_heading
from referee.manuscript.model import Bibliography, BlockKind, Entry
from referee.manuscript.sourcemap import SourceSpan

# Installed with TeX, and holding only abbreviations.
_INSTALLED = re.compile(r"(IEEE(abrv|full)|abbrev|mrabbrev|apj-jour|biblatex-examples)\.bib")
_COMPILED_ENTRY = re.compile(r"\\entry\{([^{}]+)\}\{([^{}]*)\}|\\field\{(title|year)\}\{(.*)\}")
_VENUES = ("journal", "journaltitle", "booktitle", "publisher", "school", "institution")
# The others stand in where there is no title.
_TITLES = ("title", "text", "note", "howpublished", "url", "doi", "eprint")
_MAX_AUTHORS = 3


def gather_bibliography(tex: Engine, files: Files) -> Bibliography:
    draft = tex.draft
    cited = list(dict.fromkeys(citation.key for citation in draft.citations))
    compiled = _compiled_entries(tex) if not draft.items else {}
    names = _databases(tex, substitute=bool(draft.items or compiled))
    written = {name: draft.written[name] for name in names if name in draft.written}
    overlay = {name: piece.text.encode() for name, piece in written.items()}
    bibliography = read_bibliography(
        Files(files.paper, overlay) if overlay else files,
        names,
        cited,
        everything=draft.cites_everything,
        ignore_case="biblatex" not in tex.setup.packages,
    )
    for entry in (*bibliography.entries.values(), *bibliography.duplicates):
        if piece := written.get(entry.source.file):
            entry.source = SourceSpan(*piece.origin)
    bibliography.files = [name for name in bibliography.files if name not in written]
    draft.sources.update({name: files.source(name) for name in bibliography.files})
    if not names:
        bibliography.entries = {key: compiled[key] for key in cited if key in compiled}
    if not draft.items:
        _write_list(tex, bibliography.entries)
    return bibliography


def _databases(tex: Engine, *, substitute: bool) -> list[str]:
    """The `.bib` files that exist. `substitute` says that a compiled list stands in for them."""
    names = []
    for written, origin in tex.draft.databases.items():
        tex.frame, tex.start = made("", origin), 0
        optional = substitute or _INSTALLED.fullmatch(written) or not tex.draft.citations
        if name := find_quietly(tex, [written]) if optional else locate(tex, written, written):
            names.append(name)
        elif not optional:
            tex.draft.unread_bibliography = True
    return names


def _compiled_entries(tex: Engine) -> dict[str, Entry]:
    """The entries of Biber's `.bbl`, which arXiv's sources hold in place of a `.bib`."""
    if "biblatex" not in tex.setup.packages or any(
        find_quietly(tex, [name]) for name in tex.draft.databases
    ):
        return {}
    name = find_quietly(tex, [f"{posixpath.splitext(tex.main)[0]}.bbl"])
    entries: list[Entry] = []
    for found in _COMPILED_ENTRY.finditer(load(tex, name).text) if name else ():
        if found[1]:
            entries.append(
                Entry(found[1], SourceSpan(name or "", *found.span()), fields={"text": ""})
            )
        elif entries:
            entries[-1].fields["text"] += f"{found[4]}. "
    return {entry.key: entry for entry in entries}


def _write_list(tex: Engine, entries: dict[str, Entry]) -> None:
    if not entries:
        return
    first = next(iter(entries.values())).source
    origin = next(iter(tex.draft.databases.values()), (first.file, first.start, first.end))
    tex.frame, tex.start = made("", origin), 0
    tex.setup.appendix = False
    top = min((section.level for section in tex.draft.sections if section.level >= 0), default=1)
    write_heading(tex, min(top, 1), "", made("References", origin))
    group = tex.open_group("")
    tex.open_block(BlockKind.BIBLIOGRAPHY)
    for key, entry in entries.items():
        origin = (entry.source.file, entry.source.start, entry.source.end)
        tex.out.write(f"[{key}] {_brief(entry)}".rstrip(), origin)
        tex.out.gap(LINE)
    tex.close_through(group)


def _brief(entry: Entry) -> str:
    fields = entry.fields
    authors = re.split(r"\s+and\s+", fields.get("author") or fields.get("editor", ""))
    parts = [
        "; ".join(authors[:_MAX_AUTHORS]) + (" et al" if len(authors) > _MAX_AUTHORS else ""),
        next((fields[name] for name in _TITLES if fields.get(name)), ""),
        next((fields[venue] for venue in _VENUES if fields.get(venue)), ""),
        fields.get("year") or fields.get("date", ""),
    ]
    texts = (fragment_text(part).rstrip(".") for part in parts)
    return " ".join(f"{text}." for text in texts if text)


def fragment_text(latex: str) -> str:
    """The reading text of a fragment, such as a `.bib` field, where `%` and `&` are themselves."""
    if not re.search(r"[\\$~`']|--", latex):
        return " ".join(latex.replace("{", "").replace("}", "").split())
    tex = Engine(None, "")
    return tex.render(re.sub(r"(?<!\\)[%&]", r"\\\g<0>", latex))
