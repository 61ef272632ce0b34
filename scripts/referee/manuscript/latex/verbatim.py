"""Code and addresses, which are shown as written."""

import re

from referee.manuscript.latex.definitions import control_name
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.floats import open_float, skip_arguments, write_caption
from referee.manuscript.latex.inputs import load, locate
from referee.manuscript.latex.maths import add_label
from referee.manuscript.latex.meanings import COMMANDS, Macro, command, environment
from referee.manuscript.latex.output import LINE, NONE, PARAGRAPH
from referee.manuscript.latex.scanner import key_values
from referee.manuscript.latex.source import WORD_END, Piece, made
from referee.manuscript.model import BlockKind

_LINE = re.compile(r"[^\n]*[^\s]")
_ESCAPED = re.compile(r"\\([_%#&~$])")
_LABEL = re.compile(r"\\label\{([^{}]+)\}")
_OPTIONS = re.compile(r" *+(?:%.*\n *+)?\[|\s*+\[\s*+\w+ *=")
_MAX_LISTED_LINES = 200


def _write_inline(tex: Engine, code: Piece, text: str) -> None:
    if tex.formula:
        tex.write(f"\\texttt{{{text}}}")
        return
    group = tex.open_group("")
    tex.open_block(BlockKind.CODE, NONE)
    if text == code.text:
        tex.write_source(code.buffer, code.start, text)
    else:
        tex.write(text)
    tex.close_through(group)


@command("verb Verb lstinline mintinline mint spverb", in_maths=True)
def _verb(tex: Engine, name: str) -> None:
    frame = tex.frame
    if name == "verb" and frame.buffer.text.startswith("*", frame.start):
        frame.start += 1
    if name != "verb":
        skip_arguments(tex, "om" if name.startswith("mint") else "o")
    code = tex.literal()
    _write_inline(tex, code, code.text.replace(WORD_END, ""))


@command("url nolinkurl path doi", in_maths=True)
def _url(tex: Engine, name: str) -> None:
    code = tex.literal()
    address = _address(tex, code)
    tex.record("url", address)
    _write_inline(tex, code, address)


def _address(tex: Engine, code: Piece) -> str:
    text = code.text
    if "\\" in text:
        text = tex.expand(made(re.sub(r"(?<!\\)%", r"\\%", text), tex.here()))
    return _ESCAPED.sub(r"\1", text).replace(WORD_END, "").strip()


@command("href", in_maths=True)
def _href(tex: Engine, name: str) -> None:
    tex.optional()
    address, text = _address(tex, tex.literal()), tex.argument()
    tex.record("href", address, text.code)
    tex.run_group(text)


@environment("verbatim Verbatim BVerbatim LVerbatim lstlisting minted alltt spverbatim tcblisting")
def _listing(tex: Engine, name: str) -> None:
    frame = tex.stack[-1] if tex.stack else tex.frame
    has_options = name != "verbatim" and bool(_OPTIONS.match(frame.buffer.text, frame.start))
    options = tex.optional_code() if has_options else ""
    if name in ("minted", "tcblisting"):
        tex.argument()
    _write_listing(tex, tex.environment_body(verbatim=True), key_values(options))


@command("lstinputlisting verbatiminput VerbatimInput inputminted")
def _listed_file(tex: Engine, name: str) -> None:
    keys = key_values(tex.optional_code())
    if name == "inputminted":
        tex.argument()
    written = tex.name_argument()
    found = locate(tex, written, written, f"{written}.tex")
    code = load(tex, found) if found else made("", tex.here())
    starts = [code.start, *(code.start + end.end() for end in re.finditer("\n", code.text))]
    first, last = (_line_number(keys.get(key, "")) for key in ("firstline", "lastline"))
    first = max(first, 1)
    last = min(last or len(starts), first + _MAX_LISTED_LINES - 1)
    code = Piece(
        code.buffer, *((*starts, code.end)[min(n, len(starts))] for n in (first - 1, last))
    )
    tex.run_group(made("", tex.here()), lambda: _write_listing(tex, code, keys))


def _line_number(text: str) -> int:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else 0


def _write_listing(tex: Engine, code: Piece, keys: dict[str, str]) -> None:
    out = tex.out
    if "caption" in keys:
        open_float(tex, "lstlisting")
        write_caption(tex, made(re.sub(r"^\[[^][]*\]", "", keys["caption"]), tex.here()))
    if "label" in keys:
        key = tex.expand(made(keys["label"], tex.here()))
        add_label(tex, key, tex.here(), tex.scope.target, out.mark)
    group = tex.open_group("")
    tex.open_block(BlockKind.CODE, PARAGRAPH)
    escapes = tex.setup.code_escapes or any("escape" in key or "chars" in key for key in keys)
    for line in _LINE.finditer(code.buffer.text, code.start, code.end):
        tex.write_source(code.buffer, line.start(), line[0].replace(WORD_END, " "))
        out.gap(LINE)
        for label in _LABEL.finditer(line[0]) if escapes else ():
            add_label(tex, label[1], tex.here(), tex.scope.target, out.mark)
    tex.close_through(group)


@command("lstset lstdefinestyle setminted fvset")
def _listing_options(tex: Engine, name: str) -> None:
    skip_arguments(tex, "m" if name == "lstdefinestyle" else "o")
    tex.setup.code_escapes |= bool(re.search("escape|commandchars|texcl", tex.argument().code))


@command("lstnewenvironment DefineVerbatimEnvironment newtcblisting newminted")
@command("CustomVerbatimEnvironment RecustomVerbatimEnvironment")
def _new_listing(tex: Engine, name: str) -> None:
    given, defined = tex.optional_code(), tex.name_argument()
    if name == "newminted":
        defined = given or f"{defined}code"
    skip_arguments(tex, "oom" if name in ("newminted", "newtcblisting") else "oomm")
    tex.environments[defined] = _listing


@command("newmintinline newmint")
def _new_inline_code(tex: Engine, name: str) -> None:
    given, language = tex.optional_code(), tex.name_argument()
    tex.argument()
    tex.define(given or language + name.removeprefix("newmint"), COMMANDS["lstinline"])


@command("MakeShortVerb DefineShortVerb lstMakeShortInline")
@command("DeleteShortVerb UndefineShortVerb lstDeleteShortInline")
def _short_verb(tex: Engine, name: str) -> None:
    tex.accept("*")
    tex.optional()
    character = tex.argument().text.strip()[-1:]
    others = tex.setup.short_verbs.replace(character, "")
    usable = character in '|!"@+§' and not re.search("Delete|Undefine", name)
    tex.setup.short_verbs = others + character * usable


@command("SaveVerb")
def _save_verb(tex: Engine, name: str) -> None:
    tex.optional()
    saved = tex.name_argument()
    tex.setup.boxes[f"<verb {saved}>"] = tex.literal()


@command("UseVerb", in_maths=True)
def _use_verb(tex: Engine, name: str) -> None:
    tex.accept("*")
    tex.optional()
    if code := tex.setup.boxes.get(f"<verb {tex.name_argument()}>"):
        _write_inline(tex, code, code.text.replace(WORD_END, ""))


@command("urldef")
def _urldef(tex: Engine, name: str) -> None:
    defined, kind = control_name(tex), tex.token().text
    tex.define(defined, Macro((), f"{kind}{{{tex.literal().text}}}"))
