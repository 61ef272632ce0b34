"""One spelling for each symbol, however it was typed: `\\alpha` and α, `\\le` and ≤, ﬁ and fi.

Markup whose meaning depends on what follows becomes a private-use mark, for `structure`.
"""

import re
import unicodedata
from functools import cache
from typing import Any

FRACTION = "\ue000"
WRAPPER = "\ue001"  # takes an argument and leaves it as it is
ACCENT = "\ue002"  # followed by the combining character that its argument gets
THIN_SPACE = "\ue003"
CITATION = "\ue004"
LEFT_BRACE, RIGHT_BRACE = "\ue005", "\ue006"  # those that are printed
BOLD, SCRIPT, DOUBLE_STRUCK, FRAKTUR = FONTS = ("\ue007", "\ue008", "\ue009", "\ue00a")
TWO_HYPHENS = "\ue00b"  # a dash in prose, and two signs in maths
NOTHING = "\u200b"
UNSPACED = "\u3041-\u3096\u30a1-\u30fa\u3400-\u4dbf\u4e00-\u9fff\u0e01-\u0e30"

CITE_COMMAND = r"\\[A-Za-z]{0,6}[Cc]ite[a-z]{0,9}(?![A-Za-z])\*?"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ"
_ARGUMENT = r"\{(?:[^{}]|\{[^{}]*+\}){0,200}+\}"

# The look-ahead lets the engine pass over ordinary text quickly.
TOKEN = re.compile(
    rf"((?=[\\~`+\x00-\x08-]|[^\x00-\x7f{UNSPACED}])(?:"
    rf"\\begin\{{(?:array|tabular|alignat\*?|alignedat)\}}{_ARGUMENT}"
    rf"|\\(?:label|begin|end|index|tag|href|[hv]space|(?:text)?color)\*?{_ARGUMENT}"
    r"|\\(?:ss|aa|AA|ae|AE|oe|OE|[ijoOlL])(?![A-Za-z]) ?"
    r"|\\operatorname\*|\\(?:left|right)\.|\\[A-Za-z]++|\\\\(?:\[[-.\d]++[a-z]{2}\])?|\\[\s\S]"
    rf"|---?|\+/-|``?|~|{NOTHING}++|\u00ad\s*+|[{_SUPERSCRIPTS}]++|[{_SUBSCRIPTS}]++|[^\\+-]))"
)

_ACCENTS = {
    "\u0300": "` grave",
    "\u0301": "' acute",
    "\u0302": "^ hat widehat",
    "\u0303": "~ tilde widetilde",
    "\u0304": "= bar overline",
    "\u0306": "u breve",
    "\u0307": ". dot",
    "\u0308": '" ddot',
    "\u030a": "r mathring",
    "\u030b": "H",
    "\u030c": "v check",
    "\u0327": "c",
    "\u0328": "k",
    "\u0338": "not",
    "\u20d7": "vec",
}
_COMMANDS_BY_SPELLING = {
    "": """left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr limits
        nolimits displaystyle textstyle scriptstyle nonumber notag xspace protect relax noindent
        centering bf it em rm sf tt sc bfseries itshape small footnotesize ( ) [ ] ! - / @
        left. right.""",
    " ": """\\ quad qquad par newline linebreak item hfill ; : > hline toprule midrule bottomrule
        smallskip medskip bigskip section subsection subsubsection paragraph chapter caption
        footnote""",
    THIN_SPACE: ", thinspace",
    WRAPPER: """emph text textbf textit textrm textsf texttt textsc textsl textup textnormal
        underline mbox hbox mathrm mathit mathsf mathtt mathnormal operatorname operatorname*
        mathop mathbin mathrel mathord ensuremath url""",
    FRACTION: "frac dfrac tfrac cfrac nicefrac sfrac",
    BOLD: "mathbf boldsymbol bm pmb",
    SCRIPT: "mathcal mathscr",
    DOUBLE_STRUCK: "mathbb mathds mathbbm",
    FRAKTUR: "mathfrak",
    LEFT_BRACE: "{ lbrace",
    RIGHT_BRACE: "} rbrace",
    "^": "textsuperscript",
    "_": "textsubscript",
    "√": "sqrt",
    "i": "i imath",
    "j": "j jmath",
    "||": "| lVert rVert",
    "=\u0338": "ne",
    "<-": "gets",
    "⇔": "iff",
    "⇒": "implies",
    "∧": "land",
    "∨": "lor",
    "¬": "neg lnot",
    ":": "colon",
    ":=": "coloneqq",
    "§": "S",
    "...": "dotsc dotsb",
    **{ACCENT + mark: names for mark, names in _ACCENTS.items()},
    # The script after a brace is its label, which a quote of the formula may leave out.
    ACCENT + "⏟": "underbrace",
    ACCENT + "⏞": "overbrace",
}
_CHARACTERS_BY_SPELLING = {
    "": "\u200c\u200d\u2060\ufeff\ufffe\u2061\u2062\u2063",
    " ": "~",
    THIN_SPACE: "\u2009\u202f",
    "'": "‘’‚‛ʼ′´`‹›",
    "''": "“”„‟″«»「」『』",
    "-": "‐‑",
    "–": "‒",
    "—": "―",
    ".": "。",
    ",": "、",
    "...": "⋯",
    "·": "⋅∙",
    "*": "∗",
    "/": "⁄∕",
    "|": "∣",
    "||": "‖∥",
    "<=": "≤⩽",
    ">=": "≥⩾",
    "->": "→⟶",
    "<-": "←⟵",
    "⇒": "⟹",
    "⇔": "⟺",
    ":=": "≔",
    "∘": "°",
    "Δ": "∆",
    "\u0304": "\u0305",
}
_FONT_NAMES = {
    "DOUBLE-STRUCK": DOUBLE_STRUCK,
    "SCRIPT CAPITAL": SCRIPT,
    "FRAKTUR": FRAKTUR,
    "BLACK-LETTER": FRAKTUR,
    "BOLD": BOLD,
}


class _Spellings(dict[str, str]):
    """A table that fills itself, so that respelling a paper is one `map` over its tokens."""

    def __missing__(self, token: str) -> str:
        spelling = self[token] = _command(token[1:]) if token[0] == "\\" else _characters(token)
        return spelling


SPELLINGS = _Spellings(
    {
        "--": TWO_HYPHENS,
        "---": "—",
        "``": "''",
        "+/-": "±",
        **{
            f"\\{name}": spelling
            for spelling, names in _COMMANDS_BY_SPELLING.items()
            for name in names.split()
        },
        **{
            character: spelling
            for spelling, characters in _CHARACTERS_BY_SPELLING.items()
            for character in characters
        },
    }
)


def respell(text: str) -> str:
    return TOKEN.sub(lambda token: SPELLINGS[token[0]], text)


def is_symbol(name: str) -> bool:
    """Whether a command is known to stand for something other than its own name."""
    return SPELLINGS[f"\\{name}"].strip() != name


def _command(written: str) -> str:
    if written.startswith(("\\", "begin{", "end{")) or written.isspace():
        return " "
    if written.endswith("}") or re.fullmatch(CITE_COMMAND, f"\\{written}"):
        return ""
    if written.endswith(" "):
        return SPELLINGS[f"\\{written.rstrip()}"]
    if not (written.isascii() and written.isalpha()):
        return respell(written)
    symbol = getattr(_symbols().get_macro_spec(written), "simplify_repl", None)
    if isinstance(symbol, str) and len(symbol) == 1:
        return respell(symbol)
    return f" {written} "


@cache
def _symbols() -> Any:
    # Most papers that are not LaTeX never need it.
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()


def _characters(token: str) -> str:
    first = token[0]
    if first in (NOTHING, "\u00ad"):
        return ""
    plain = unicodedata.normalize("NFKD", token)
    if plain == token:
        return token
    plain = respell(plain)
    if first in _SUPERSCRIPTS + _SUBSCRIPTS:
        return f"{'^' if first in _SUPERSCRIPTS else '_'}{{{plain}}}"
    name = unicodedata.name(first, "")
    if name.startswith("VULGAR FRACTION"):
        return f" {plain} "
    return next((mark for font, mark in _FONT_NAMES.items() if font in name), "") + plain
