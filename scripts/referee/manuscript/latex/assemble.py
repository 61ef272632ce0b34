"""Runs the engine over a paper, and turns its draft into a Manuscript."""

import re
from collections.abc import Iterator

from referee.manuscript.files import Files, Format
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.inputs import find_quietly, load, read_file
from referee.manuscript.latex.reference_list import gather_bibliography
from referee.manuscript.latex.references import reference_text
from referee.manuscript.latex.state import Draft, Target
from referee.manuscript.latex.workdir import read_workdir
from referee.manuscript.model import (
    Aside,
    AsideKind,
    Bibliography,
    Block,
    Manuscript,
    Span,
    close_sections,
)
from referee.manuscript.sourcemap import SourceSpan

_BOLD_MATHS = re.compile(r"\\(?:mathbf|textbf|boldsymbol|bm|bf|pmb)(?![a-zA-Z])")
_AUX_LABEL = re.compile(r"\\newlabel\{([^{}]+)\}\{\{([^{}]*)")
_FOOTNOTE = re.compile(r" ?\[Footnote: .*\]")


def read_latex(files: Files) -> Manuscript:
    tex = _read(files, files.paper.main)
    draft = tex.draft
    bibliography = gather_bibliography(tex, files)
    _set_titles(tex)
    _resolve_references(tex, files)
    _set_titles(tex)
    for entry, span in draft.items:
        entry.fields["text"] = _text_of(tex, Span(span.start, max(span.end, span.start)))
    _add_items(tex, bibliography)
    title = _FOOTNOTE.sub("", _text_of(tex, draft.title)) if draft.title else ""
    text, source_map, offsets = tex.out.finish()
    _to_offsets(draft, text, offsets)
    for table in draft.tables:
        for cell in (cell for row in table.rows for cell in row):
            cell.bold |= _BOLD_MATHS.search(text, cell.start, cell.end) is not None
    close_sections(draft.sections, len(text))
    return Manuscript(
        format=Format.LATEX,
        main=files.paper.main,
        text=text,
        source_map=source_map,
        sources=draft.sources,
        files=list(draft.files),
        title=title,
        sections=draft.sections,
        blocks=sorted(filter(_has_text, draft.blocks), key=_outermost_first),
        maths=sorted(filter(_has_text, draft.maths), key=_outermost_first),
        tables=sorted(filter(_has_text, draft.tables), key=_outermost_first),
        labels=[label for label, _ in draft.labels],
        references=[mention for reference in draft.references for mention in reference.mentions],
        citations=draft.citations,
        cites_everything=draft.cites_everything,
        bibliography=bibliography,
        graphics=draft.graphics,
        asides=_asides(tex),
        commands=draft.commands,
        notices=list(draft.notices.values()),
    )


def _read(files: Files, main: str) -> Engine:
    tex = Engine(files, main)
    body = tex.open_group("")
    if files.paper.suite and main == files.paper.main:
        read_workdir(tex, files)
    else:
        read_file(tex, main)
        # A section that is read alone may refer to the rest of its paper.
        tex.draft.incomplete |= not tex.setup.has_class
        if tex.setup.has_class and not (tex.finished or tex.setup.in_preamble):
            tex.notice("unbalanced", "there is no \\end{document}")
    if tex.setup.in_preamble:
        tex.notice("unbalanced", "there is no \\begin{document}")
    tex.finished = False
    body.saved.clear()
    tex.close_through(body)
    for origin in tex.unclosed:
        tex.notice("unbalanced", "{ is never closed", origin)
    return tex


def _text_of(tex: Engine, span: Span) -> str:
    return " ".join("".join(tex.out.parts[span.start : span.end]).split())


def _set_titles(tex: Engine) -> None:
    for owner, span in tex.draft.titles:
        owner.title = _FOOTNOTE.sub("", _text_of(tex, span))


def _resolve_references(tex: Engine, files: Files) -> None:
    draft = tex.draft
    targets = dict.fromkeys(draft.provided_labels, Target())
    for label, target in draft.labels:
        targets[label.key] = target
        label.name = f"{target.noun} {target.number}".strip()
        if isinstance(target.owner, Block):
            target.owner.labels.append(label.key)
    mentions = [mention for reference in draft.references for mention in reference.mentions]
    unread: list[str] = [""] if draft.incomplete else []
    for prefix, name, _ in draft.external_documents:
        if any(m.key not in targets and m.key.startswith(prefix) for m in mentions):
            external = _external_targets(tex, files, name)
            targets = {prefix + key: value for key, value in (external or {}).items()} | targets
            unread += [prefix] if external is None else []
    if "refstyle" in tex.setup.packages:
        targets = {key.removeprefix("eq:"): target for key, target in targets.items()} | targets
    # Past a command that is not known, the rest of a key could be anything.
    prefixes = (*unread, *{key.partition("\\")[0] for key in targets if "\\" in key})
    for mention in mentions:
        if (key := mention.key) not in targets:
            given = not draft.possible_labels.isdisjoint((key, key.partition(":")[2] or key))
            mention.defined = None if given or "\\" in key or key.startswith(prefixes) else False
    parts = tex.out.parts
    for reference in draft.references:
        if reference.mark >= 0 and parts[reference.mark]:
            parts[reference.mark] = reference_text(reference, targets, tex.setup)


def _external_targets(tex: Engine, files: Files, written: str) -> dict[str, Target] | None:
    """The labels of a document that xr imports; None if it is not there."""
    if name := find_quietly(tex, [f"{written}.tex"]):
        other = _read(files, name)
        _set_titles(other)
        return {label.key: target for label, target in other.draft.labels}
    if name := find_quietly(tex, [f"{written}.aux"]):
        labels = _AUX_LABEL.findall(load(tex, name).text)
        return {key: Target(number=number) for key, number in labels}
    return None


def _add_items(tex: Engine, bibliography: Bibliography) -> None:
    """Adds the cited `\\bibitem`s, and marks the citations that have no entry."""
    draft = tex.draft
    cited, listed = {citation.key for citation in draft.citations}, set()
    for entry, _ in draft.items:
        if entry.key in cited and entry.key in listed:
            bibliography.duplicates.append(entry)
        elif entry.key in cited:
            bibliography.entries.setdefault(entry.key, entry)
        listed.add(entry.key)
    has_source = bool(bibliography.files or draft.items)
    elsewhere = draft.incomplete or draft.external_documents
    unknowable = draft.unread_bibliography or (elsewhere and not has_source)
    for citation in draft.citations:
        if citation.key not in bibliography.entries:
            citation.defined = None if unknowable else False


def _spans(draft: Draft) -> Iterator[Span]:
    yield from (*draft.sections, *draft.blocks, *draft.maths, *draft.tables, *draft.citations)
    yield from (mention for reference in draft.references for mention in reference.mentions)
    yield from (cell for table in draft.tables for row in table.rows for cell in row)


def _to_offsets(draft: Draft, text: str, offsets: list[int]) -> None:
    """Turns marks into offsets. A span leaves out the gap that precedes its text."""
    for span in _spans(draft):
        start, end = offsets[span.start], offsets[max(span.start, span.end)]
        while start < end and text[start] in " \n":
            start += 1
        span.start, span.end = start, end
    last = max(len(text) - 1, 0)
    for label, _ in draft.labels:
        label.at = min(offsets[label.at], last)
    for graphic in draft.graphics:
        graphic.at = min(offsets[graphic.at], last)
    for used in draft.commands:
        used.at = min(offsets[used.at], last)


def _has_text(span: Span) -> bool:
    return span.end > span.start


def _outermost_first(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def _asides(tex: Engine) -> list[Aside]:
    comments = [Aside(AsideKind.COMMENT, SourceSpan(*origin)) for origin in tex.comments]
    order = {name: index for index, name in enumerate(tex.draft.sources)}
    asides = {(aside.kind, aside.source): aside for aside in (*tex.draft.asides, *comments)}
    return sorted(
        asides.values(), key=lambda aside: (order.get(aside.source.file, 0), aside.source.start)
    )
