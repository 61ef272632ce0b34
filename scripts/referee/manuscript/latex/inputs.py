"""Follows inputs, classes and packages, and the beginning and end of the document."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress

from referee.errors import RefereeError
from referee.manuscript.files import Files, OutsideProjectError
from referee.manuscript.latex import limits
from referee.manuscript.latex.conditionals import choose
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.meanings import Macro, command, environment
from referee.manuscript.latex.output import PARAGRAPH
from referee.manuscript.latex.packages import INSTALLED_INPUTS, KNOWN_STYLES, preamble_for
from referee.manuscript.latex.scanner import split_list
from referee.manuscript.latex.source import Piece, whole_file

_BARE_NAME = re.compile(r'"[^"\n]*+"|(?:[^\s{}%\\]|\\(?!relax|par|fi|else|end)[a-zA-Z@]+\x01?)++')
# These hold a drawing, however they are input.
_DRAWINGS = (".pgf", ".pdf_tex", ".eps_tex", ".pdf_t", ".pstex_t")
_WITHOUT_LABELS = re.compile(
    r"(?:^|/)(?:version|authors?|affiliations?|title|date|macros|commands)(?:\.tex)?$"
    r"|\.(?:txt|dat|csv|pgf|tikz|pdf_tex|bbl)$",
    re.IGNORECASE,
)
_STYLE_SUFFIXES = (".sty", ".cls", ".clo", ".def", ".cfg")


def find(tex: Engine, names: list[str], folders: Iterable[str] = ()) -> str | None:
    """The first of these files that exists, in an imported folder or beside the main file."""
    files = tex.files
    if files is None or "\0" in names[0]:
        return None
    for base in (*reversed(tex.setup.import_folders), "", *folders):
        for written in names:
            name = posixpath.normpath(posixpath.join(base, written))
            if name in tex.draft.written:
                return name
            for spelling in _on_disk(tex, files, name):
                if files.exists(spelling):
                    return files.name(spelling)
    # Asking binds the result to the file's absence, and refuses a name outside the project.
    return files.name(names[0]) if files.exists(names[0]) else None


def _on_disk(tex: Engine, files: Files, name: str) -> list[str]:
    """The names in any letter case, as TeX Live seeks them, with the exact one first."""
    folder, base = posixpath.split(name)
    if folder not in tex.setup.listings:
        listing = tex.setup.listings[folder] = {}
        with suppress(OSError, ValueError, OutsideProjectError):
            for path in files.path(folder).iterdir():
                listing.setdefault(path.name.lower(), []).append(posixpath.join(folder, path.name))
    found = tex.setup.listings[folder].get(base.lower(), [])
    return sorted(found, key=lambda other: (other != name, other))


def locate(tex: Engine, written: str, *names: str) -> str | None:
    """Like `find`, and says why when the file cannot be read."""
    try:
        name = find(tex, list(names))
    except OutsideProjectError as error:
        tex.notice("outside-project", str(error))
        return None
    if name is None:
        shown = written if "." in posixpath.basename(written) else names[0]
        tex.notice("missing-input", f"{shown} is not there")
    return name


def find_quietly(tex: Engine, names: list[str], folders: Iterable[str] = ()) -> str | None:
    try:
        return find(tex, names, folders)
    except OutsideProjectError as error:
        tex.notice("outside-project", str(error))
        return None


def load(tex: Engine, name: str) -> Piece:
    setup = tex.setup
    setup.file_reads += 1
    if setup.file_reads > limits.MAX_FILE_READS:
        raise RefereeError(f"{tex.main} inputs files over {limits.MAX_FILE_READS:,} times")
    if name in tex.draft.written or tex.files is None:
        piece = tex.draft.written[name]
    else:
        source = tex.files.source(name)
        if name not in tex.draft.sources:
            tex.work_left += limits.WORK_PER_SOURCE_CHARACTER * len(source.text)
        tex.draft.sources[name] = source
        piece = whole_file(name, source.text)
    setup.source_characters += piece.end - piece.start
    if setup.source_characters > limits.MAX_SOURCE_CHARACTERS:
        raise RefereeError(
            f"{tex.main} is longer than the limit of {limits.MAX_SOURCE_CHARACTERS:,} characters"
        )
    return piece


def read_file(tex: Engine, name: str) -> None:
    setup = tex.setup
    # A file may input itself behind a guard, but not again and again.
    if setup.open_files.count(name) > 1:
        tex.notice("input-cycle", f"{name} inputs itself")
        return
    piece = load(tex, name)
    if not setup.in_style and name not in tex.draft.written:
        tex.draft.files[name] = None
    setup.open_files.append(name)
    tex.run(piece)
    setup.open_files.pop()


def file_name(tex: Engine) -> str:
    if tex.peek() != "{" and (bare := tex.match(_BARE_NAME)):
        tex.push_text(f"{{{bare[0]}}}")
    return tex.name_argument().replace('"', "").replace("\\_", "_")


def _spellings(written: str) -> list[str]:
    return [written] if written.endswith(".tex") else [f"{written}.tex", written]


def _input_file(tex: Engine, written: str) -> None:
    if not written or written.startswith("|"):
        tex.notice("unsupported", f"\\input{{{written}}} names no file")
    elif written.removesuffix(".tex") in INSTALLED_INPUTS or written.endswith(_STYLE_SUFFIXES):
        if (name := find_quietly(tex, _spellings(written))) and _is_unknown_style(written):
            _read_style(tex, name, "")
            tex.draft.files.update({} if name.endswith(_STYLE_SUFFIXES) else {name: None})
    elif not (name := locate(tex, written, *_spellings(written))):
        tex.draft.unread_bibliography |= written.endswith(".bbl")
        tex.draft.incomplete |= _may_hold_labels(tex, written)
    elif not name.endswith(_DRAWINGS):
        read_file(tex, name)


def _may_hold_labels(tex: Engine, written: str) -> bool:
    return not (tex.setup.in_preamble or _WITHOUT_LABELS.search(written))


def _is_unknown_style(written: str) -> bool:
    return posixpath.splitext(posixpath.basename(written))[0] not in KNOWN_STYLES


@command("input @input @@input expandableinput variable loadglsentries", in_maths=True)
def _input(tex: Engine, name: str) -> None:
    _input_file(tex, file_name(tex))


@command("include")
def _include(tex: Engine, name: str) -> None:
    written, only = file_name(tex), tex.setup.include_only
    tex.out.gap(PARAGRAPH)
    if only is None or written.removesuffix(".tex") in only:
        _input_file(tex, written)
    else:
        tex.notice("not-included", f"{written} is left out by \\includeonly")
        tex.draft.incomplete = True
    tex.out.gap(PARAGRAPH)


@command("includeonly")
def _includeonly(tex: Engine, name: str) -> None:
    tex.setup.include_only = {item.removesuffix(".tex") for item in split_list(tex.name_argument())}


@command("import subimport inputfrom subinputfrom includefrom subincludefrom")
@command("subfile subfileinclude includestandalone")
def _import(tex: Engine, name: str) -> None:
    tex.accept("*")
    tex.optional()
    folders = tex.setup.import_folders
    if "file" in name or "standalone" in name:
        folder, written = posixpath.split(file_name(tex))
    else:
        folder, written = file_name(tex), file_name(tex)
    if name.startswith("sub") and folders:
        nested = posixpath.join(folders[-1], folder)
        if find_quietly(tex, _spellings(posixpath.join(nested, written))):
            folder = nested
    folders.append(folder)
    _input_file(tex, posixpath.join(folder, written))
    folders.pop()


@command("IfFileExists InputIfFileExists")
def _if_file_exists(tex: Engine, name: str) -> None:
    written = file_name(tex)
    found = find_quietly(tex, _spellings(written))
    installed = written.endswith(".sty") and not _is_unknown_style(written)
    if name == "IfFileExists" or not found:
        choose(tex, holds=bool(found) or installed)
    else:
        then, _ = tex.argument(), tex.argument()
        tex.run(then)
        _input_file(tex, written)


@command("endinput")
def _endinput(tex: Engine, name: str) -> None:
    """The rest of the line is still read."""
    frame = tex.stack[0] if tex.stack else None
    if frame and frame.buffer.is_file:
        end = frame.buffer.text.find("\n", tex.start if frame is tex.frame else frame.start)
        if 0 <= end < frame.end:
            tex.leave_unused(Piece(frame.buffer, end, frame.end))
            frame.end = end


@command("jobname", expandable=True)
def _jobname(tex: Engine, name: str) -> None:
    tex.push_text(posixpath.splitext(tex.main)[0])


@environment("filecontents verbatimwrite VerbatimOut")
def _write_file(tex: Engine, name: str) -> None:
    options = tex.optional_code()
    written = posixpath.normpath(file_name(tex))
    body = tex.environment_body(verbatim=True)
    replaces = not name.startswith("filecontents") or re.search("overwrite|force", options)
    if replaces or not find_quietly(tex, [written]):
        tex.draft.written[written if posixpath.splitext(written)[1] else f"{written}.tex"] = body


@command("documentclass documentstyle")
def _documentclass(tex: Engine, name: str) -> None:
    setup = tex.setup
    options, written = tex.optional_code(), tex.name_argument()
    tex.optional()
    if setup.has_class:
        # A subfile or a standalone figure: only its body belongs to the paper.
        setup.subdocuments += tex.until(r"\\begin\s*\{document\}") is not None
        return
    tex.record("documentclass", posixpath.basename(written), options)
    setup.has_class = setup.in_preamble = tex.out.muted = True
    setup.class_options = options
    if written == "subfiles":
        _borrow_preamble(tex, options.strip())
    else:
        _use(tex, written, ".cls", options)


def _borrow_preamble(tex: Engine, parent: str) -> None:
    """A subfile that is read alone has its parent's preamble, but not its labels."""
    tex.draft.incomplete = True
    if name := find_quietly(tex, _spellings(parent)):
        piece = load(tex, name)
        piece.end = max(piece.text.find("\\begin{document}"), 0)
        tex.setup.import_folders.append(posixpath.dirname(name))
        tex.setup.has_class = "{subfiles}" in piece.text
        tex.run(piece)


@command("usepackage RequirePackage RequirePackageWithOptions LoadClass LoadClassWithOptions")
def _usepackage(tex: Engine, name: str) -> None:
    options = tex.optional_code()
    packages = split_list(tex.name_argument())
    tex.optional()
    for written in packages:
        tex.record("usepackage", posixpath.basename(written), options)
        _use(tex, written, ".cls" if "Class" in name else ".sty", options)


def _use(tex: Engine, written: str, suffix: str, options: str) -> None:
    package = posixpath.basename(written)
    if package in tex.setup.packages:
        return
    tex.setup.packages[package] = options
    if _is_unknown_style(written) and (name := find_quietly(tex, [written + suffix])):
        _read_style(tex, name, options)
    if preamble := preamble_for(package, is_class=suffix == ".cls"):
        tex.run_text(preamble)


def _read_style(tex: Engine, name: str, options: str) -> None:
    """Takes a style's definitions, and lets none of its layout code reach the text."""
    setup, outer = tex.setup, tex.groups[-1]
    saved = setup.in_style, setup.options, tex.at_is_letter, tex.out.muted
    setup.in_style = tex.at_is_letter = tex.out.muted = True
    setup.options = split_list(f"{setup.class_options},{options}")
    depth, kept = len(tex.groups), (tex.comments, tex.unclosed, tex.work_left, setup.open_files)
    tex.comments, tex.unclosed, setup.open_files = set(), [], list(setup.open_files)
    failed = False
    try:
        tex.work_left = min(tex.work_left, limits.WORK_PER_STYLE)
        read_file(tex, name)
    except RefereeError:
        failed = True
    if len(tex.groups) > depth:
        for group in tex.groups[depth:]:
            outer.saved += group.saved
            group.saved = []
        tex.close_through(tex.groups[depth])
    tex.comments, tex.unclosed, tex.work_left, setup.open_files = kept
    setup.in_style, setup.options, tex.at_is_letter, tex.out.muted = saved
    if failed:
        tex.spend(limits.WORK_PER_STYLE)
        tex.notice("unsupported", f"{name} could not be followed to its end")


@command("DeclareOption")
def _declare_option(tex: Engine, name: str) -> None:
    option = "*" if tex.accept("*") else tex.name_argument()
    tex.define(f"<option {option}>", Macro((), tex.argument().code))


@command("ExecuteOptions ProcessOptions")
def _process_options(tex: Engine, name: str) -> None:
    tex.accept("*")
    options = split_list(tex.name_argument()) if name == "ExecuteOptions" else tex.setup.options
    for option in options:
        if isinstance(code := tex.meanings.get(f"<option {option}>"), Macro):
            tex.run_text(code.body)


@command("AtBeginDocument AtEndPreamble AfterEndPreamble")
def _at_begin_document(tex: Engine, name: str) -> None:
    code = tex.argument()
    if not tex.setup.in_style:
        later(tex, code)


@command("AtEndDocument")
def _at_end_document(tex: Engine, name: str) -> None:
    code = tex.argument()
    if not tex.setup.in_style:
        tex.setup.at_end_document.append(code)


def later(tex: Engine, piece: Piece) -> None:
    """Reads a piece when the document begins, or now if it has begun."""
    if tex.setup.in_preamble:
        tex.setup.at_begin_document.append(piece)
    else:
        tex.push(piece)


@environment("document")
def _begin_document(tex: Engine, name: str) -> None:
    setup = tex.setup
    if setup.in_style:
        return
    if not (setup.has_class or tex.draft.incomplete):
        tex.notice("unbalanced", "there is no \\documentclass before \\begin{document}")
    setup.in_preamble = tex.out.muted = False
    setup.has_class = True
    waiting, setup.at_begin_document = setup.at_begin_document, []
    for piece in waiting:
        tex.run(piece)


@command("enddocument")
def _end_document(tex: Engine, name: str) -> None:
    if tex.setup.in_style:
        return
    while tex.setup.at_end_document and not tex.setup.subdocuments:
        tex.run(tex.setup.at_end_document.pop(0))
    for frame in tex.stack:
        tex.leave_unused(frame)
    tex.stack.clear()
    tex.finished = not tex.setup.subdocuments
    tex.setup.subdocuments = max(tex.setup.subdocuments - 1, 0)
