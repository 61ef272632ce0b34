"""Reads Markdown as pandoc, Quarto and R Markdown do, with an exact map to the source."""

import re
from urllib.parse import unquote

from referee.manuscript.files import Files, OutsideProjectError
from referee.manuscript.markdown import blocks
from referee.manuscript.markdown.attributes import TAG
from referee.manuscript.markdown.crossrefs import Numbers
from referee.manuscript.markdown.draft import Kind, Mark
from referee.manuscript.markdown.includes import Document
from referee.manuscript.markdown.layout import Layout
from referee.manuscript.markdown.metadata import Metadata
from referee.manuscript.markdown.passage import Passage
from referee.manuscript.markdown.sources import add_bibliography
from referee.manuscript.markdown.tex import Context
from referee.manuscript.markdown.veils import GAP, Veil, veiled
from referee.manuscript.model import (
    Aside,
    AsideKind,
    Block,
    BlockKind,
    Graphic,
    Label,
    Manuscript,
    Mention,
    Notice,
    Span,
)

_PROJECT_FILES = ("_metadata.yml", "_quarto.yml")
_BLOCK_KINDS = {Kind.CODE: BlockKind.CODE, Kind.FOOTNOTE: BlockKind.FOOTNOTE}
_MARKUP = re.compile(rf"{TAG}|^<!--|-->$|:::++$")
_ADDRESS = re.compile(r"[A-Za-z][\w+.-]++:")
_IMAGE_SUFFIXES = ("", ".pdf", ".png", ".jpg", ".svg")


def read_markdown(files: Files) -> Manuscript:
    name = files.paper.main
    document = Document(files)
    source = veiled(document.text)
    parsed = blocks.parse_blocks(source, name)
    text = source.for_inlines
    metadata = _metadata(files, text, parsed.nodes)
    notes = {
        node.info: Passage.of_lines(text, node.lines, " ")
        for node in reversed(parsed.nodes)
        if node.kind == blocks.Kind.NOTE
    }
    cites = bool(metadata.strings("bibliography") or metadata.strings("references", "id"))
    cites = cites or "[@" in text

    def lay_out(numbers: Numbers) -> tuple[Layout, Context]:
        context = Context(name, numbers, parsed.link_names, notes, cites)
        return Layout(text, parsed.nodes, metadata, context), context

    layout, context = lay_out(Numbers())
    if context.numbers.missed:  # Something is referred to before it is numbered.
        layout, context = lay_out(Numbers(context.numbers))
    unread = [note for key, note in notes.items() if key not in context.read_notes and note.text]
    veils = [*source.asides, *layout.asides, *(Veil(*n.source(), AsideKind.UNUSED) for n in unread)]

    manuscript = _manuscript(layout, document)
    for mark in sorted(layout.marks, key=lambda mark: mark.start):
        _record(mark, manuscript, document, files)
    manuscript.asides += [_aside(veil, document) for veil in veils]
    manuscript.asides.sort(
        key=lambda aside: (manuscript.files.index(aside.source.file), aside.source.start)
    )
    known = {label.key for label in manuscript.labels} | context.numbers.given.keys()
    for reference in manuscript.references:
        # How an anchor is made from a heading differs between renderers.
        unsure = reference.command == "link" or document.notices
        defined = reference.key in known or reference.key in layout.anchors
        reference.defined = defined or (None if unsure else False)
    for cause, where in metadata.problems:
        message = f"the front matter was not read: {cause}"
        manuscript.notices.append(Notice("front-matter", message, document.span(*where)))
    if layout.chunks:
        message = "code is not run, so what it prints or draws was not read"
        manuscript.notices.append(Notice("unrun-code", message, document.span(*layout.chunks[0])))
    add_bibliography(manuscript, files, metadata)
    return manuscript


def _metadata(files: Files, text: str, nodes: list[blocks.Node]) -> Metadata:
    metadata = Metadata(text)
    for node in nodes:
        if node.kind == blocks.Kind.METADATA:
            start, end = node.lines[0]
            metadata.add(text[start:end].replace(GAP, " "), start)
    for name in _PROJECT_FILES:
        if files.paper.main.lower().endswith(".qmd") and files.exists(name):
            metadata.inherit(files.source(name).text)
    return metadata


def _manuscript(layout: Layout, document: Document) -> Manuscript:
    outline = layout.outline
    for mark in layout.marks:
        if mark.kind == Kind.MATHS:
            outline.maths.append(Span(mark.start, mark.end))
        elif mark.kind in _BLOCK_KINDS and mark.end > mark.start:
            outline.blocks.append(Block(mark.start, mark.end, _BLOCK_KINDS[mark.kind]))
    manuscript = outline.manuscript(layout.title, find_maths=False)
    manuscript.source_map = document.relocated(manuscript.source_map)
    manuscript.sources, manuscript.files = dict(document.sources), list(document.sources)
    manuscript.notices += document.notices
    for entry in manuscript.bibliography.entries.values():
        entry.source = document.span(entry.source.start, entry.source.end)
    return manuscript


def _record(mark: Mark, manuscript: Manuscript, document: Document, files: Files) -> None:
    source, at = document.span(*mark.source), min(mark.start, len(manuscript.text) - 1)
    if mark.kind in (Kind.CITATION, Kind.REFERENCE):
        mentions = manuscript.citations if mark.kind == Kind.CITATION else manuscript.references
        end = min(mark.end, len(manuscript.text))
        mentions.append(Mention(at, end, mark.key, source, mark.detail))
    elif mark.kind == Kind.LABEL:
        manuscript.labels.append(Label(mark.key, at, source, manuscript.place(at)))
    elif mark.kind == Kind.IMAGE and mark.key and not _ADDRESS.match(mark.key):
        manuscript.graphics.append(Graphic(mark.key, at, source, _image_file(files, mark.key)))
    elif mark.kind == Kind.HIDDEN:
        manuscript.asides.append(Aside(AsideKind.HIDDEN, source, mark.key, mark.detail))
    elif mark.kind == Kind.MISSING_NOTE:
        message = f"the footnote [^{mark.key}] is not defined"
        manuscript.notices.append(Notice("missing-footnote", message, source))


def _image_file(files: Files, written: str) -> str | None:
    names = (unquote(written).lstrip("/") + suffix for suffix in _IMAGE_SUFFIXES)
    try:
        return next((files.name(name) for name in names if files.exists(name)), None)
    except OutsideProjectError:
        return written  # It may well be there, but is not ours to look at.


def _aside(veil: Veil, document: Document) -> Aside:
    source = document.span(veil.start, veil.end)
    words = " ".join(_MARKUP.sub(" ", document.text[veil.start : veil.end].strip()).split())
    # A hidden div is Quarto's way to define macros.
    if veil.kind != AsideKind.HIDDEN or not words or re.fullmatch(r"\$\$[^$]*+\$\$", words):
        return Aside(
            AsideKind.COMMENT if veil.kind == AsideKind.COMMENT else AsideKind.UNUSED, source
        )
    return Aside(AsideKind.HIDDEN, source, words, veil.reason)
