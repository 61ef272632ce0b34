"""Headings, the title and its authors, the abstract, footnotes and lists."""

import re

from referee.manuscript.latex.counters import number_next, shown
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.inputs import later
from referee.manuscript.latex.meanings import Macro, by_name, command, environment
from referee.manuscript.latex.output import LINE, NONE, PARAGRAPH, SPACE
from referee.manuscript.latex.packages import CHAPTERS
from referee.manuscript.latex.scanner import key_values
from referee.manuscript.latex.source import Origin, Piece
from referee.manuscript.latex.state import Target
from referee.manuscript.model import Block, BlockKind, Section, Span

LEVELS = {
    **{"part": -1, "chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3},
    **{"paragraph": 4, "subparagraph": 5},
}
# Each front-matter command is recorded under the name of its kind.
_FRONT_MATTER = by_name(
    {
        "author": "author Author authors icmlauthor name",
        "affiliation": """affiliation affil address institute altaffiliation icmlaffiliation
            additionalaffiliation affiliations curraddr""",
        "email": "email emailAdd ead corres correspondence icmlcorrespondingauthor corrauthor",
        "thanks": "thanks authornote titlenote cortext fntext tnotetext IEEEcompsocitemizethanks",
    }
)
_TWO_ARGUMENTS = {"icmlauthor", "icmlaffiliation", "icmlcorrespondingauthor"}
_LIST_COUNTERS = ("enumi", "enumii", "enumiii", "enumiv")
_SHORT_STYLES = {"1": "arabic", "a": "alph", "A": "Alph", "i": "roman", "I": "Roman"}
_SHORT_LABEL = re.compile(r"\{[^{}]*\}|\\[a-zA-Z]+|([1aAiI])")


@command(" ".join(LEVELS))
def _section(tex: Engine, name: str) -> None:
    starred = tex.accept("*")
    tex.optional()
    title, setup = tex.argument(), tex.setup
    if tex.out.muted:
        return
    if name == "chapter" and not setup.has_chapters:
        tex.run_text(CHAPTERS)
    numbered = LEVELS[name] <= setup.counters["secnumdepth"] and (
        setup.main_matter or name != "chapter"
    )
    noun = "Appendix" if setup.appendix and name != "part" else ""
    number = ""
    if numbered and not starred:
        number_next(tex, name, noun=noun)
        number = tex.scope.target.number
    write_heading(tex, LEVELS[name], number, title)


def write_heading(tex: Engine, level: int, number: str, title: Piece) -> None:
    out, origin = tex.out, tex.here()
    top = 0 if tex.setup.has_chapters else 1
    group = tex.open_group("")
    block = tex.open_block(BlockKind.HEADING)
    section = Section(block.start, block.start, level, "", number, tex.setup.appendix)
    tex.draft.sections.append(section)
    out.opener(f"{'#' * max(level - top + 1, 1)} {number}".rstrip(), origin)
    outer = tex.scope.target
    target = Target(outer.counter, outer.number, outer.noun, section)
    tex.scope.target = target
    write_title(tex, section, title)
    section.end = out.mark  # for now, so that its start is moved past the gap
    tex.close_through(group)
    tex.set_local(tex.scope, target=target)


def write_title(tex: Engine, owner: Section | Block, title: Piece) -> None:
    """Writes a piece on one line, and makes it the owner's title."""
    start = tex.out.mark
    tex.run_group(title, lambda: tex.set_local(tex.out, widest=SPACE))
    tex.draft.titles.append((owner, Span(start, tex.out.mark)))


@command("appendix appendices")
def _appendix(tex: Engine, name: str) -> None:
    setup = tex.setup
    if setup.in_preamble:
        return
    top, second = ("section", "subsection")
    if setup.has_chapters:
        top, second = "chapter", "section"
    setup.appendix = True
    setup.counters.update({top: 0, second: 0})
    tex.define(f"the{top}", Macro((), f"\\Alph{{{top}}}"), everywhere=True)
    if any(package.startswith("revtex") for package in setup.packages):
        setup.counter_parents["equation"] = "section"
        tex.define("theequation", Macro((), "\\thesection\\arabic{equation}"), everywhere=True)


environment("appendices appendix")(_appendix)


@command("frontmatter mainmatter backmatter")
def _matter(tex: Engine, name: str) -> None:
    tex.setup.main_matter = name == "mainmatter" or tex.setup.in_preamble


def _postponed(tex: Engine, name: str, *pieces: Piece) -> bool:
    """Keeps a command of the preamble for the document's start, where its text belongs."""
    if tex.setup.in_style:
        return True
    if tex.setup.in_preamble:
        call = Macro((), f"\\front@{name}" + "".join(f"{{#{n + 1}}}" for n in range(len(pieces))))
        later(tex, call.substitute(list(pieces), tex.here(), traced=True))
    return tex.setup.in_preamble


def _front_command(names: str) -> str:
    return f"{names} " + " ".join(f"front@{name}" for name in names.split())


@command(_front_command("title Title TITLE icmltitle subtitle"))
def _title(tex: Engine, name: str) -> None:
    tex.optional()
    title = tex.argument()
    if _postponed(tex, name, title):
        return
    tex.out.gap(PARAGRAPH)
    start = tex.out.mark
    tex.run_group(title, lambda: tex.set_local(tex.out, widest=SPACE))
    if tex.draft.title is None and "sub" not in name:
        tex.draft.title = Span(start, tex.out.mark)
    tex.out.gap(PARAGRAPH)


@command(_front_command(" ".join(_FRONT_MATTER)))
def _front_matter(tex: Engine, name: str) -> None:
    name = name.removeprefix("front@")
    tex.accept("*")
    tex.optional()
    if tex.peek() != "{":
        return
    pieces = [tex.argument() for _ in range(1 + (name in _TWO_ARGUMENTS))]
    if _postponed(tex, name, *pieces):
        return
    kind = _FRONT_MATTER[name]
    piece = pieces[0 if kind == "author" else -1]
    tex.record(kind, piece.code)
    if kind == "thanks":
        write_note(tex, piece, BlockKind.FRONT_MATTER, tex.here())
        return
    group = tex.open_group("")
    tex.open_block(BlockKind.FRONT_MATTER, LINE)
    tex.run(piece)
    tex.close_through(group)


@command("front@abstract Abstract ABSTRACT")
def _abstract_command(tex: Engine, name: str) -> None:
    text = tex.argument()
    if not _postponed(tex, "abstract", text):
        tex.run_group(text, lambda: open_abstract(tex))


@environment("abstract")
def _abstract(tex: Engine, name: str) -> None:
    if tex.groups[-1].name.removesuffix("*") != "abstract" and tex.peek() == "{":
        _abstract_command(tex, name)
    elif tex.setup.in_style:
        return
    elif tex.setup.in_preamble:
        _postponed(tex, "abstract", tex.environment_body())
    else:
        open_abstract(tex)


def open_abstract(tex: Engine) -> None:
    group = tex.open_group("")
    tex.open_block(BlockKind.HEADING)
    tex.out.write("# Abstract", tex.here())
    tex.close_through(group)
    tex.open_block(BlockKind.ABSTRACT)


@command(_front_command("keywords keyword"))
def _keywords(tex: Engine, name: str) -> None:
    tex.optional()
    words = tex.argument()
    if not _postponed(tex, "keywords", words):
        tex.run_group(words, lambda: _keyword_list(tex, name))


@environment("keywords keyword IEEEkeywords")
def _keyword_list(tex: Engine, name: str) -> None:
    tex.out.gap(PARAGRAPH)
    tex.out.opener("Keywords:", tex.here())
    tex.on_close(lambda: tex.out.force(PARAGRAPH))


@command("footnote footnotetext endnote tablefootnote sidenote", in_maths=True)
def _footnote(tex: Engine, name: str) -> None:
    tex.optional()
    origin, note = tex.here(), tex.argument()
    if tex.formula:
        tex.write(f"\\text{{ [Footnote: {tex.render(note)}]}}")
    else:
        write_note(tex, note, BlockKind.FOOTNOTE, origin, counter="footnote")


def write_note(
    tex: Engine, note: Piece, kind: BlockKind, origin: Origin, counter: str = ""
) -> None:
    out = tex.out
    out.gap(SPACE)
    group = tex.open_group("")
    block = tex.open_block(kind, NONE)
    if counter:
        number_next(tex, counter, block)
    tex.set_local(out, widest=SPACE)
    out.opener("[Footnote:", origin)
    tex.run_group(note)
    out.closer("]", _last_character(tex.here()))
    tex.close_through(group)


def _last_character(origin: Origin) -> Origin:
    return origin[0], max(origin[1], origin[2] - 1), origin[2]


@environment("itemize description compactitem compactdesc inparaitem tablenotes highlights")
@environment("list trivlist asparaitem")
def bullet_list(tex: Engine, name: str) -> None:
    tex.optional()
    tex.set_local(tex.scope, item_label="-", list_counter="")
    tex.open_block(BlockKind.LIST, LINE)
    if name == "list":
        label = tex.argument().code
        tex.render(tex.argument())
        tex.scope.item_label = label if tex.scope.list_counter else "-"


@command("usecounter")
def _usecounter(tex: Engine, name: str) -> None:
    tex.scope.list_counter = tex.name_argument()
    tex.setup.counters[tex.scope.list_counter] = 0


@environment("enumerate compactenum inparaenum asparaenum")
def _numbered_list(tex: Engine, name: str) -> None:
    options = tex.optional_code()
    keys = key_values(f"{tex.setup.list_options.get(name, '')},{options}")
    counter = _LIST_COUNTERS[min(tex.scope.list_depth, len(_LIST_COUNTERS) - 1)]
    label = keys.get("label") or _short_label(options)
    if label:
        formats = [
            re.sub(r"(\\(?:arabic|[aA]lph|[rR]oman))\*", rf"\1{{{counter}}}", text)
            for text in (label, keys.get("ref", label))
        ]
        tex.define(f"label{counter}", Macro((), formats[0]))
        tex.define(f"the{counter}", Macro((), formats[1].replace(f"\\the{counter}", "")))
        tex.define(f"p@{counter}", None)
    if "resume" not in keys and "resume*" not in keys:
        start = keys.get("start", "")
        tex.setup.counters[counter] = int(start) - 1 if re.fullmatch("[0-9]{1,9}", start) else 0
    depth = tex.scope.list_depth + 1
    tex.set_local(tex.scope, item_label=f"\\label{counter}", list_counter=counter, list_depth=depth)
    tex.open_block(BlockKind.LIST, LINE)


def _short_label(options: str) -> str:
    """The label that `[(a)]` or `[i.]` stands for."""
    first = options.partition(",")[0].strip()
    if "=" in first or re.fullmatch(r"[a-z*]{4,}", first):
        return ""
    return _SHORT_LABEL.sub(
        lambda found: f"\\{_SHORT_STYLES[found[1]]}*" if found[1] else found[0], first
    )


@command("newlist")
def _newlist(tex: Engine, name: str) -> None:
    defined, kind, _ = tex.name_argument(), tex.name_argument(), tex.argument()
    tex.environments[defined] = _numbered_list if "enum" in kind else bullet_list


@command("setlist")
def _setlist(tex: Engine, name: str) -> None:
    tex.accept("*")
    lists, options = key_values(tex.optional_code()), tex.argument().code
    if not any(level in lists for level in "234"):
        tex.setup.list_options.update(dict.fromkeys(lists, options))


@command("item")
def _item(tex: Engine, name: str) -> None:
    given, out, scope = tex.optional(), tex.out, tex.scope
    tex.record("item")
    origin = tex.here()
    out.pending = min(out.pending, LINE) if out.held is None else out.pending
    out.force(LINE)
    if given is None and scope.list_counter:
        number_next(tex, scope.list_counter)
        out.opener(tex.render(scope.item_label) or shown(tex, scope.list_counter), origin)
        return
    out.opener("-", origin)
    if given:
        tex.run_group(given)
        out.gap(SPACE)
