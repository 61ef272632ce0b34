"""`\\begin` and `\\end`, groups, and the environments that are no more than a block of text."""

import re

from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.meanings import Macro, Primitive, command, environment
from referee.manuscript.latex.output import PARAGRAPH
from referee.manuscript.latex.source import WORD_END, made
from referee.manuscript.model import BlockKind

_PICTURES = "tikzpicture pgfpicture picture pspicture circuitikz forest"
_CODE_NAME = re.compile("(?<!pseudo)code|verbatim|listing|^lst|python|console", re.IGNORECASE)
_BOX_NUMBER = re.compile(r"\d+ ?")
_KEYED = re.compile(r"\\(?:label|(?:eq|[cC]|auto)?ref|cite[pt]?)(?:\[[^][]*+\])*+\{([^{}]*+)\}")


@command("begin", pure=True)
def _begin(tex: Engine, _: str) -> None:
    name = tex.name_argument()
    meaning = tex.meanings.get(name)
    is_own = isinstance(meaning, Macro) and (
        f"end{name}" in tex.meanings or name not in tex.environments
    )
    if name == "document":
        tex.environments[name](tex, name)
        return
    if tex.setup.in_style:
        return  # Only its definitions matter, and a style's own environments number nothing.
    tex.open_group(name, tex.here())
    if isinstance(meaning, Macro) and is_own:
        tex.call(meaning, name)
    elif tex.formula and name not in _PICTURES.split():
        formula = tex.formula
        formula.parts.append(f"\\begin{{{name}}}")
        tex.on_close(lambda: formula.parts.append(f"\\end{{{name}}}"))
    elif begin := tex.environments.get(name) or tex.environments.get(name.removesuffix("*")):
        begin(tex, name)
    elif isinstance(meaning, Primitive):
        meaning.run(tex, meaning.name)
    else:
        _unknown_environment(tex, name)


def _unknown_environment(tex: Engine, name: str) -> None:
    tex.note_possible_labels()
    if _CODE_NAME.search(name):
        tex.notice("unknown-environment", f"environment {name} is not known; it is read as code")
        tex.environments["lstlisting"](tex, name)
        return
    tex.notice("unknown-environment", f"environment {name} is not known; its text is kept")
    tex.optional()
    # It may be a coloured box, in which white text can be seen.
    tex.set_local(tex.scope, background=True)
    tex.out.gap(PARAGRAPH)
    tex.on_close(lambda: tex.out.gap(PARAGRAPH))


@command("end", pure=True)
def _end(tex: Engine, _: str) -> None:
    if tex.peek() != "{":
        return
    name = tex.name_argument()
    closing = tex.meanings.get(f"end{name}")
    if name == "document":
        tex.perform("enddocument")
    elif isinstance(closing, Macro) and tex.find_group(name):
        tex.push_text(f"\\end@group{{{name}}}")
        tex.call(closing, name)
    else:
        _close(tex, name)


@command("end@group", pure=True)
def _end_group(tex: Engine, _: str) -> None:
    _close(tex, tex.name_argument())


def _close(tex: Engine, name: str) -> None:
    if name and (group := tex.find_group(name)):
        tex.close_through(group)
    else:
        tex.notice("unbalanced", f"\\end{{{name}}} has no \\begin")


@command("begingroup bgroup", pure=True)
def _begingroup(tex: Engine, name: str) -> None:
    if tex.formula:
        tex.write("{" if name == "bgroup" else "")
    else:
        tex.open_group("{" if name == "bgroup" else "\\begingroup")


@command("endgroup egroup", pure=True)
def _endgroup(tex: Engine, name: str) -> None:
    if tex.formula:
        tex.write("}" if name == "egroup" else "")
    elif tex.groups[-1].name == ("{" if name == "egroup" else "\\begingroup"):
        tex.close_through(tex.groups[-1])


@environment("quote quotation verse displayquote quoting")
def _quotation(tex: Engine, name: str) -> None:
    option = tex.optional() if name in ("displayquote", "quoting") else None
    tex.open_block(BlockKind.QUOTATION)
    if option and name == "displayquote":
        source = Macro((), " (#1)").substitute([option], tex.here(), traced=True)
        tex.on_close(lambda: tex.run_group(source))


@environment("comment CCSXML")
def _leave_out(tex: Engine, name: str) -> None:
    tex.leave_unused(tex.environment_body(verbatim=True))


@command("excludecomment excludeversion includecomment includeversion specialcomment")
def _comment_environment(tex: Engine, name: str) -> None:
    defined = tex.name_argument()
    begin, end = (tex.argument().code for _ in "be") if name == "specialcomment" else ("", "")
    excluded = name.startswith("exclude")
    tex.environments[defined] = _leave_out
    tex.define(defined, None if excluded else Macro((), begin))
    tex.define(f"end{defined}", None if excluded else Macro((), end))


@command("processifversion")
def _if_version(tex: Engine, name: str) -> None:
    included, text = isinstance(tex.meanings.get(tex.name_argument()), Macro), tex.argument()
    (tex.push if included else tex.leave_unused)(text)


@environment(_PICTURES)
def _picture(tex: Engine, name: str) -> None:
    _leave_out_drawing(tex, tex.environment_body().code)


@command("xymatrix")
@command("Qcircuit", in_maths=True)
def _circuit(tex: Engine, name: str) -> None:
    tex.until(r"(?=\{)")
    _leave_out_drawing(tex, tex.argument().code)


@command("sbox savebox setbox")
def _save_box(tex: Engine, name: str) -> None:
    box = _box_name(tex)
    if name == "setbox":
        tex.until(r"(?=\{|\\(?:box|copy|lastbox|voidb@x|[hv]box\s*\\bgroup))")
    tex.optional(), tex.optional()
    if tex.peek() == "{":
        tex.setup.boxes[box] = tex.argument()


@environment("lrbox")
def _save_box_environment(tex: Engine, name: str) -> None:
    box = _box_name(tex)
    tex.setup.boxes[box] = tex.environment_body()


@command("usebox box copy unhbox unvbox unhcopy unvcopy")
def _use_box(tex: Engine, name: str) -> None:
    # A box is typeset once, so its labels are set once.
    box = _box_name(tex)
    if content := tex.setup.boxes.pop(box, None):
        tex.run_group(content)
        if "\\label" not in content.text:
            tex.setup.boxes[box] = content


def _box_name(tex: Engine) -> str:
    number = tex.match(_BOX_NUMBER)
    return number[0].strip() if number else tex.argument().code.strip(f" {WORD_END}")


@command("tikz", in_maths=True)
def _inline_picture(tex: Engine, name: str) -> None:
    tex.optional()
    picture = tex.argument() if tex.peek() == "{" else tex.until(";")
    _leave_out_drawing(tex, picture.code if picture else "")


def _leave_out_drawing(tex: Engine, picture: str) -> None:
    """A drawing is noise to a reader, but its labels, references and citations count."""
    origin = tex.here()
    if tex.formula:
        tex.write("\\text{[diagram]}")
    for found in _KEYED.finditer(tex.dropped(picture)):
        if "#" not in found[0] and "\\" not in found[1]:
            tex.render(made(found[0], origin))
