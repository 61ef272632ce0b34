"""Commands that define commands and environments, and those that steer expansion."""

import re

from referee.manuscript.latex.engine import UNKNOWN, Engine
from referee.manuscript.latex.meanings import (
    COMMANDS,
    MANDATORY,
    NO_VALUE,
    Character,
    Macro,
    Meaning,
    Parameter,
    Primitive,
    command,
    parse_signature,
    word_set,
)
from referee.manuscript.latex.scanner import split_list
from referee.manuscript.latex.source import WORD_END, Piece, made, sealed
from referee.manuscript.latex.state import Target

_PARAMETER_TEXT = re.compile(r"[^{}]*+")
_INTERNALS = re.compile(r"\\[a-zA-Z]+@|\\@[a-zA-Z@]|\\(?:secdef|futurelet|catcode|hangindent)")
_CATCODE = re.compile(r"`\\?(\^\^.|.)\s*=?\s*(\d+|\\[a-z]+) ?")
_LOOKAHEAD = re.compile(r"\\(?:@ifnextchar|@ifstar|@dblarg|@testopt|secdef|@startsection)")
_LAYOUT_SETTINGS = {"baselinestretch", "arraystretch", "normalsize"}
# The built-in forms mark these as blocks, which an author's own layout would not.
_KEPT_ENVIRONMENTS = {"abstract", "proof", "thebibliography", "document"}
# Those that classes define with `\def`; other names, such as `\note`, are free for macros.
_BARE_ENVIRONMENTS = _KEPT_ENVIRONMENTS | word_set(
    """figure table tabular equation eqnarray itemize enumerate description quote quotation verse
    list trivlist verbatim titlepage keyword IEEEkeywords IEEEproof appendices frontmatter center"""
)
# A class or style that defines one of these only changes how it looks.
_STRUCTURAL = word_set(
    """title subtitle author affiliation affil address institute email thanks maketitle and And AND
    keywords part chapter section subsection subsubsection paragraph subparagraph appendix caption
    footnote footnotetext item label ref eqref pageref cite citep citet citeauthor citeyear nocite
    bibitem bibliography bibliographystyle newtheorem spnewtheorem url href doi par \\ [ ] ( ) begin
    end input include hline toprule midrule bottomrule tiny scriptsize footnotesize small normalsize
    large Large LARGE huge Huge icmltitle icmlauthor icmlaffiliation icmlcorrespondingauthor
    frontmatter mainmatter backmatter tableofcontents twocolumn Qcircuit figurename tablename"""
)
_MAX_PARAMETERS = 9


def control_name(tex: Engine) -> str:
    """The name of the control sequence that is being defined."""
    piece = tex.argument()
    text = piece.code.strip(f" \n\t{WORD_END}")
    if text.startswith("\\csname"):
        text = "\\" + tex.expand(made(text[7:].removesuffix("\\endcsname"), piece.origin)).strip()
    return text[1:] if text.startswith("\\") else f"<character {text}>"


def meaning_of(tex: Engine, name: str) -> Meaning:
    """The meaning to copy, even of a command that only TeX knows."""
    return tex.meanings.get(name) or Primitive(
        name, _as_unknown, in_maths=False, expandable=False, pure=False
    )


def is_defined(tex: Engine, name: str) -> bool:
    meaning = tex.meanings.get(name)
    if name in ("chapter", "thechapter", "c@chapter"):
        return tex.setup.has_chapters
    if name.startswith("c@"):
        return f"the{name[2:]}" in tex.meanings
    if isinstance(meaning, Primitive):
        return meaning.name != "relax" and meaning.run is not _as_unknown
    return meaning is not None or name in tex.environments


def _as_unknown(tex: Engine, name: str) -> None:
    tex.perform(UNKNOWN, name)


def define_macro(tex: Engine, name: str, macro: Macro, *, everywhere: bool = False) -> None:
    """Defines a macro, unless it only restyles a command whose meaning is built in."""
    if name in _LAYOUT_SETTINGS:
        tex.record(name, macro.body)
    if name == "@currentlabel" and not tex.setup.in_style:
        tex.set_local(tex.scope, target=Target(number=tex.render(macro.body)))
    built_in = COMMANDS.get(name)
    if (tex.setup.in_style and name in _STRUCTURAL) or (built_in and _is_internal(name, macro)):
        return
    if name.removeprefix("end") in _BARE_ENVIRONMENTS and _is_layout(tex, name, macro.body):
        return
    tex.define(name, macro, everywhere=everywhere)


def _is_internal(name: str, macro: Macro) -> bool:
    """Whether it rests on parts of LaTeX that are not followed here."""
    plain = re.sub(r"\\@(arabic|[aA]lph|[rR]oman)\s*\\c@", "", macro.body)
    # A short name such as `\name` is built in only because some class has it.
    free = name not in _STRUCTURAL and not macro.parameters and not _LOOKAHEAD.search(plain)
    return not free and _INTERNALS.search(plain) is not None


def _is_layout(tex: Engine, name: str, body: str) -> bool:
    """Whether this definition of a built-in environment is better ignored."""
    if "comment" in body or "setbox" in body:
        return tex.setup.in_style
    return (
        tex.setup.in_style
        or name.removeprefix("end") in _KEPT_ENVIRONMENTS
        or bool(_INTERNALS.search(body))
    )


@command("def gdef edef xdef protected@edef protected@xdef", in_maths=True)
def _def(tex: Engine, name: str) -> None:
    defined = control_name(tex)
    found = tex.match(_PARAMETER_TEXT)
    parameters = _delimited_parameters(found[0] if found else "")
    body = tex.argument()
    text = tex.expand(body) if name.endswith(("edef", "xdef")) else body.code
    define_macro(tex, defined, Macro(parameters, text), everywhere=name.endswith(("gdef", "xdef")))


def _delimited_parameters(text: str) -> tuple[Parameter, ...]:
    if not text:
        return ()
    prefix, *delimiters = re.split(r"#[1-9]", re.sub(r"%.*\n?\s*|\x01|#$", "", text))
    parameters = [("u", _delimiter(part), "") if part else MANDATORY for part in delimiters]
    return (("prefix", _delimiter(prefix), ""), *parameters) if prefix.strip() else (*parameters,)


def _delimiter(text: str) -> str:
    patterns = []
    for token in re.findall(r"\\[a-zA-Z@]+\s*|\s+|\\?.", text):
        if token.strip() == "\\par":
            patterns.append(r"(?:\\par(?![a-zA-Z])|\n[ \t]*\n)")
        elif token[0] == "\\" and token[1:].strip().replace("@", "a").isalpha():
            patterns.append(rf"{re.escape(token.strip())}(?![a-zA-Z@])[\s\x01]*")
        else:
            patterns.append(r"\s+" if token.isspace() else re.escape(token))
    return "".join(patterns)


@command("global", in_maths=True)
def _global(tex: Engine, name: str) -> None:
    following = tex.token()
    while following.text in ("\\long", "\\protected", "\\expandafter"):
        if following.text == "\\expandafter":
            _expandafter(tex, name)
        following = tex.token()
    if following.text in ("\\def", "\\edef"):
        tex.push_text("\\gdef" if following.text == "\\def" else "\\xdef")
    elif following.text == "\\let":
        tex.push_text("\\global@let")
    else:
        tex.push(following)


@command("let global@let LetLtxMacro NewCommandCopy RenewCommandCopy", in_maths=True)
def _let(tex: Engine, name: str) -> None:
    defined = control_name(tex)
    tex.accept("=")
    value = (tex.token() if name.endswith("let") else tex.argument()).text.strip()
    meaning = _meaning_of_token(tex, value)
    # A class that unsets a command, as `\maketitle` does to `\title`, defines it anew elsewhere.
    if not (tex.setup.in_style and isinstance(COMMANDS.get(defined), Primitive)):
        tex.define(defined, meaning, everywhere=name == "global@let")


@command("futurelet", in_maths=True)
def _futurelet(tex: Engine, name: str) -> None:
    defined, first = control_name(tex), tex.token()
    if tex.peek() == "\\":
        tex.push(following := tex.token())
        tex.define(defined, _meaning_of_token(tex, following.text))
    else:
        tex.define(defined, Character((), tex.peek()))
    tex.push(first)


def _meaning_of_token(tex: Engine, token: str) -> Meaning:
    return meaning_of(tex, token[1:]) if token.startswith("\\") else Character((), token)


def _counted_parameters(tex: Engine) -> tuple[Parameter, ...]:
    digits = tex.optional_code().strip()
    count = int(digits) if len(digits) == 1 and digits in "0123456789" else 0
    default = tex.optional()
    first = [("d", "[]", default.code)] if default and count else []
    return (*first, *[MANDATORY] * (min(count, _MAX_PARAMETERS) - len(first)))


@command(
    """newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd
    providerobustcmd DeclareTextCommandDefault NewDocumentCommand RenewDocumentCommand
    ProvideDocumentCommand DeclareDocumentCommand NewExpandableDocumentCommand
    DeclareExpandableDocumentCommand newcommandx renewcommandx""",
    in_maths=True,
)
def _newcommand(tex: Engine, name: str) -> None:
    tex.accept("*")
    defined = control_name(tex)
    macro = Macro(_parameters(tex, name), tex.argument().code)
    free = tex.meanings.get(defined) is COMMANDS.get(defined) and not macro.parameters
    if free or not (name.lower().startswith("provide") and is_defined(tex, defined)):
        define_macro(tex, defined, macro)


def _parameters(tex: Engine, definer: str) -> tuple[Parameter, ...]:
    if "Document" in definer:
        return parse_signature(tex.argument().code)
    parameters = _counted_parameters(tex)
    if not (definer.endswith("x") and parameters):
        return parameters
    defaults = dict(item.partition("=")[::2] for item in split_list(parameters[0][2]))
    return tuple(
        ("d", "[]", defaults[str(number)]) if str(number) in defaults else MANDATORY
        for number in range(1, len(parameters) + 1)
    )


@command(
    """newenvironment renewenvironment provideenvironment NewDocumentEnvironment
    RenewDocumentEnvironment ProvideDocumentEnvironment DeclareDocumentEnvironment NewEnviron
    RenewEnviron"""
)
def _newenvironment(tex: Engine, name: str) -> None:
    tex.accept("*")
    defined = tex.name_argument()
    parameters, begin = _parameters(tex, name), tex.argument().code
    if name.endswith("Environ"):
        parameters = (*parameters, ("b", "", ""))
        begin = re.sub(r"\\BODY(?![a-zA-Z])", f"#{len(parameters)}", begin)
        end = tex.optional_code()
    else:
        end = tex.argument().code
    if name.lower().startswith("provide") and is_defined(tex, defined):
        return
    takes_body = any(parameter[0] == "b" for parameter in parameters)
    may_hide = takes_body and not (tex.setup.in_style and defined in _KEPT_ENVIRONMENTS)
    if defined in tex.environments and not may_hide and _is_layout(tex, defined, begin + end):
        return
    if "Document" in name and "#" in end and not takes_body:
        begin, end = f"\\def\\end@code{{{end}}}{begin}", "\\end@code"
    elif takes_body:
        begin, end = sealed(begin) + end, ""
    tex.define(defined, Macro(parameters, begin))
    tex.define(f"end{defined}", Macro((), end))


@command("DeclareMathOperator")
def _math_operator(tex: Engine, name: str) -> None:
    star = "*" if tex.accept("*") else ""
    defined = control_name(tex)
    tex.define(defined, Macro((), f"\\operatorname{star}{{{tex.argument().code}}}"))


@command("DeclarePairedDelimiter DeclarePairedDelimiterX")
def _paired_delimiter(tex: Engine, name: str) -> None:
    defined = control_name(tex)
    parameters = _counted_parameters(tex) or (MANDATORY,)
    left, right = sealed(tex.argument().code), tex.argument().code
    body = tex.argument().code if name.endswith("X") else "#1"
    body = re.sub(r"#([1-7])", lambda used: f"#{int(used[1]) + 2}", body)
    tex.define(defined, Macro((*parse_signature("s o"), *parameters), left + body + right))


@command("@namedef csdef csgdef csedef csxdef")
def _namedef(tex: Engine, name: str) -> None:
    definer = "def" if name == "@namedef" else name[2:]
    tex.push_text(f"\\expandafter\\{definer}\\csname {tex.name_argument()}\\endcsname")


@command("g@addto@macro appto gappto preto gpreto")
def _add_to_macro(tex: Engine, name: str) -> None:
    defined, added = control_name(tex), tex.argument().code
    macro = tex.meanings.get(defined) or Macro((), "")
    if isinstance(macro, Macro):
        body = sealed(added) + macro.body if "pre" in name else sealed(macro.body) + added
        tex.define(defined, Macro(macro.parameters, body), everywhere=True)


@command("csname @nameuse csuse", expandable=True, pure=True)
def _csname(tex: Engine, name: str) -> None:
    piece = tex.until(r"\\endcsname(?![a-zA-Z])\x01?") if name == "csname" else tex.argument()
    if piece:
        tex.push_text(control_sequence(tex, piece))


def control_sequence(tex: Engine, piece: Piece) -> str:
    """A control word for a name of any characters; the others are spelt out in letters."""
    name = tex.expand(piece).replace(WORD_END, "").strip()
    spelt = re.sub(
        "[^a-zA-Z@]",
        lambda other: "@" + "".join(chr(49 + ord(digit)) for digit in str(ord(other[0]))),
        name,
    )
    if spelt != name and spelt not in tex.meanings:
        tex.meanings[spelt] = meaning_of(tex, name)
    return f"\\{spelt or 'relax'}"


@command("expandafter", expandable=True, pure=True)
def _expandafter(tex: Engine, name: str) -> None:
    first, second = tex.token(), tex.token()
    if not (second.text.startswith("\\") and tex.expand_once(second.text[1:])):
        tex.push(second)
    tex.push(first)


@command("@ifnextchar kernel@ifnextchar @ifstar", pure=True)
def _ifnextchar(tex: Engine, name: str) -> None:
    sought = "*" if name == "@ifstar" else tex.argument().text.replace("\\bgroup", "{")
    then, otherwise = tex.argument(), tex.argument()
    found = tex.accept("*") if name == "@ifstar" else tex.peek() == sought
    tex.push(then if found else otherwise)


@command("@for foreach", in_maths=True)
def _for_each(tex: Engine, name: str) -> None:
    variables = tex.until(":=" if name == "@for" else r"(?<![a-zA-Z\\])in(?![a-zA-Z])")
    values = tex.until(r"\\do(?![a-zA-Z])") if name == "@for" else tex.argument()
    body = tex.argument()
    names = re.findall(r"\\([a-zA-Z@]+)", variables.code.partition("[")[0] if variables else "")
    for item in _with_ranges(split_list(tex.expand(values)) if values else []):
        for variable, value in zip(names, item.split("/", len(names) - 1), strict=False):
            tex.define(variable, Macro((), value))
        tex.spend(100 + body.end - body.start)
        tex.run(body)


def _with_ranges(items: list[str]) -> list[str]:
    """Fills in `1,...,5`, `1,3,...,9` and `a,...,e`."""
    if len(items) not in (3, 4) or items[-2] != "...":
        return items
    ends = [*items[:-2], items[-1]]
    letters = all(re.fullmatch("[a-zA-Z]", end) for end in ends)
    if not (letters or all(re.fullmatch("-?[0-9]{1,4}", end) for end in ends)):
        return items
    first, *second, last = (ord(end) if letters else int(end) for end in ends)
    step = (second[0] - first if second else 0) or (1 if last >= first else -1)
    return [chr(n) if letters else str(n) for n in range(first, last + step // abs(step), step)]


@command("string detokenize", expandable=True, pure=True)
def _string(tex: Engine, name: str) -> None:
    text = (tex.token() if name == "string" else tex.argument()).code
    tex.push_text(re.sub(r"[$&]|^[{}]$", r"\\\g<0>", text.replace("\\", "\\textbackslash ")))


@command("makeatletter makeatother")
def _at_sign(tex: Engine, name: str) -> None:
    tex.at_is_letter = name == "makeatletter" or tex.setup.in_style


@command("catcode")
def _catcode(tex: Engine, name: str) -> None:
    found = tex.match(_CATCODE)
    if found and found[1] == "@":
        _at_sign(tex, "makeatletter" if found[2] == "11" else "makeatother")
    elif found and found[1] in "%$&{}\\":
        tex.notice("unsupported", f"the changed category code of {found[1]} is not followed")


@command("@makeother")
def _make_other(tex: Engine, name: str) -> None:
    tex.push_text(f"\\catcode`{tex.token().text}=12 ")


@command("ExplSyntaxOn ProvidesExplPackage ProvidesExplClass")
def _expl3(tex: Engine, name: str) -> None:
    tex.notice("unsupported", "expl3 code is not run, so the commands that it defines are unknown")
    if not tex.until(r"\\ExplSyntaxOff"):
        tex.stack.clear()


@command("IfNoValueTF IfNoValueT IfNoValueF IfValueTF IfValueT IfValueF", pure=True)
@command("IfBooleanTF IfBooleanT IfBooleanF IfBlankTF IfBlankT IfBlankF", pure=True)
def _if_argument(tex: Engine, name: str) -> None:
    test = name.rstrip("TF")
    value = tex.argument().code.strip(f" \n{WORD_END}")
    holds = {
        "IfNoValue": value == NO_VALUE,
        "IfValue": value != NO_VALUE,
        "IfBoolean": value == "\\BooleanTrue",
        "IfBlank": not value,
    }[test]
    branches = {letter: tex.argument() for letter in name[len(test) :]}
    if taken := branches.get("T" if holds else "F"):
        tex.push(taken)
