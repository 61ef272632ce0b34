"""Word's equations (OMML) as LaTeX."""

import re
import unicodedata
from collections.abc import Callable

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from referee.manuscript.word.xml import REMOVED, Element, M, W, child, local_name

_SYMBOLS = {
    code: latex.removeprefix(r"\ensuremath{")[:-1]
    for code, latex in get_builtin_uni2latex_dict().items()
    if latex.startswith(r"\ensuremath{") and code > 127
} | str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "{}%$#_"},
        **dict.fromkeys("\u200b\u2061\u2062\u2063", ""),
        **dict.fromkeys("\xa0\u2001\u2002\u2003\u2004\u2005\u2006\u2009\u200a", " "),
        "\\": r"\backslash", "−": "-", "′": "'", "″": "''", "…": r"\ldots", "·": r"\cdot",
        "×": r"\times", "±": r"\pm", "→": r"\to", "←": r"\gets", "‖": r"\|", "∥": r"\|",
        "¬": r"\neg", "÷": r"\div", "⋃": r"\bigcup", "⋂": r"\bigcap", "⨁": r"\bigoplus",
        "⨂": r"\bigotimes", "⋀": r"\bigwedge", "⋁": r"\bigvee", "〖": "", "〗": "",
        "ⅆ": "d", "ⅇ": "e", "ⅈ": "i", "\u2329": r"\langle", "\u232a": r"\rangle",
        "\u3008": r"\langle", "\u3009": r"\rangle",
    }
)  # fmt: skip
_ACCENTS = {
    "\u0300": "grave", "\u0301": "acute", "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar",
    "\u0305": "bar", "‾": "bar", "¯": "bar", "\u0306": "breve", "\u0307": "dot", "\u0308": "ddot",
    "\u030c": "check", "\u20d7": "vec", "\u20db": "dddot", "~": "tilde", "\u030a": "mathring",
    "⏞": "overbrace", "\u20d6": "overleftarrow", "\u20e1": "overleftrightarrow",
}  # fmt: skip
_GROUPERS = {"⏟": "underbrace", "⏞": "overbrace", "→": "xrightarrow", "←": "xleftarrow"}
_ALPHABETS = {
    "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak",
    "sans-serif": "mathsf", "monospace": "mathtt", "b": "mathbf", "bi": "boldsymbol",
}  # fmt: skip
_FUNCTION = re.compile(
    r"(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|cot|sec|csc|exp|log|ln|lim(?:inf|sup)?"
    r"|max|min|sup|inf|det|dim|ker|deg|gcd|arg|Pr"
)
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_LONGEST_COMMAND = 30


def equation_latex(equation: Element) -> str:
    return " ".join(_content(equation).split())


def _join(parts: list[str]) -> str:
    """Concatenates, keeping a command apart from a letter that follows it."""
    joined: list[str] = []
    for part in filter(None, parts):
        if joined and part[0].isalpha() and _ENDS_IN_COMMAND.search(joined[-1][-_LONGEST_COMMAND:]):
            joined.append(" ")
        joined.append(part)
    return "".join(joined)


def _content(element: Element | None) -> str:
    return "" if element is None else _join([_latex(part) for part in element])


def _latex(element: Element) -> str:
    name = local_name(element)
    if element.tag in REMOVED or name.endswith("Pr"):
        return ""
    if name == "r":
        return _run(element)
    deleted = child(element, f"{M}{name}Pr", f"{M}ctrlPr", f"{W}del") is not None
    return _content(element) if deleted else _FORMS.get(name, _content)(element)


def _part(element: Element, name: str) -> str:
    return _content(child(element, f"{M}{name}"))


def _setting(element: Element, name: str, default: str = "") -> str:
    found = child(element, f"{M}{local_name(element)}Pr", f"{M}{name}")
    return default if found is None else found.get(f"{M}val", "on")


def _symbols(text: str) -> str:
    return _join([_symbol(character) for character in text])


def _symbol(character: str) -> str:
    if unicodedata.name(character, "").startswith("MATHEMATICAL ITALIC"):
        character = unicodedata.normalize("NFKC", character)
    return character.translate(_SYMBOLS)


def _run(run: Element) -> str:
    texts = run.iter(f"{M}t", f"{W}t")
    text = "".join(t.text or "" for t in texts if next(t.iterancestors(*REMOVED), None) is None)
    if _setting(run, "nor", "off") not in ("off", "0") and text.strip():
        return rf"\text{{{re.sub(r'[{}$%#&]', lambda sign: chr(92) + sign[0], text)}}}"
    if _FUNCTION.fullmatch(text):
        return f"\\{text}"
    alphabet = _ALPHABETS.get(_setting(run, "scr")) or _ALPHABETS.get(_setting(run, "sty"))
    if not alphabet and _setting(run, "sty") == "p" and len(text) > 1 and text.isalpha():
        alphabet = "mathrm"
    return f"\\{alphabet}{{{_symbols(text)}}}" if alphabet and text.isalnum() else _symbols(text)


def _script(mark: str, script: str) -> str:
    if not script:
        return ""
    return f"{mark}{script}" if len(script) == 1 and script.isalnum() else f"{mark}{{{script}}}"


def _scripts(element: Element) -> str:
    return _script("_", _part(element, "sub")) + _script("^", _part(element, "sup"))


def _scripted(element: Element) -> str:
    base = _part(element, "e")
    grouped = not base or (("^" in base or "_" in base) and not base.endswith((")", "]", "|")))
    return (f"{{{base}}}" if grouped else base) + _scripts(element)


def _fraction(element: Element) -> str:
    above, below = _part(element, "num"), _part(element, "den")
    kind = _setting(element, "type")
    if kind == "noBar":
        return rf"{{{above} \atop {below}}}"
    return rf"\frac{{{above}}}{{{below}}}"


def _radical(element: Element) -> str:
    degree = _part(element, "deg")
    return rf"\sqrt{f'[{degree}]' if degree else ''}{{{_part(element, 'e')}}}"


def _operator(element: Element) -> str:
    return f"{_symbols(_setting(element, 'chr', '∫'))}{_scripts(element)} {_part(element, 'e')}"


def _delimited(element: Element) -> str:
    opening, closing = _setting(element, "begChr", "("), _setting(element, "endChr", ")")
    separator = _symbols(_setting(element, "sepChr", "|"))
    parts = [_symbols(opening) if opening and closing else rf"\left{_symbols(opening) or '.'}"]
    for index, item in enumerate(element.iterchildren(f"{M}e")):
        parts += [separator if index else "", _content(item)]
    parts.append(_symbols(closing) if opening and closing else rf"\right{_symbols(closing) or '.'}")
    return _join(parts)


def _matrix(element: Element) -> str:
    rows = (
        " & ".join(map(_content, row.iterchildren(f"{M}e")))
        for row in element.iterchildren(f"{M}mr")
    )
    return r"\begin{matrix} " + r" \\ ".join(rows) + r" \end{matrix}"


def _array(element: Element) -> str:
    rows = [_content(row) for row in element.iterchildren(f"{M}e")]
    if len(rows) == 1:
        return rows[0]
    return r"\begin{aligned} " + r" \\ ".join(rows) + r" \end{aligned}"


def _command(name: str, element: Element) -> str:
    return f"\\{name}{{{_part(element, 'e')}}}"


def _limit(element: Element, mark: str, command: str) -> str:
    base, limit = _part(element, "e"), _part(element, "lim")
    if _FUNCTION.fullmatch(base[1:]) or base.startswith((r"\underbrace", r"\overbrace")):
        return base + _script(mark, limit)
    return f"\\{command}{{{limit}}}{{{base}}}"


_FORMS: dict[str, Callable[[Element], str]] = {
    "f": _fraction,
    "sSub": _scripted,
    "sSup": _scripted,
    "sSubSup": _scripted,
    "sPre": lambda e: f"{{}}{_scripts(e)}{_part(e, 'e')}",
    "rad": _radical,
    "nary": _operator,
    "d": _delimited,
    "m": _matrix,
    "eqArr": _array,
    "acc": lambda e: _command(_ACCENTS.get(_setting(e, "chr"), "hat"), e),
    "bar": lambda e: _command("overline" if _setting(e, "pos") == "top" else "underline", e),
    "groupChr": lambda e: _command(_GROUPERS.get(_setting(e, "chr"), "underbrace"), e),
    "borderBox": lambda e: _command("boxed", e),
    "phant": lambda e: "" if _setting(e, "show") in ("0", "off", "false") else _part(e, "e"),
    "limLow": lambda e: _limit(e, "_", "underset"),
    "limUpp": lambda e: _limit(e, "^", "overset"),
}
