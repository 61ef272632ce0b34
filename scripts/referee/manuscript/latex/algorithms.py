"""Pseudocode of the algorithmic, algpseudocode and algorithm2e packages, one step a line."""

from referee.manuscript.latex.counters import number_next
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.floats import open_float
from referee.manuscript.latex.meanings import Macro, command, environment, parse_signature
from referee.manuscript.latex.output import LINE

# Each keyword's arguments, as in xparse, and its text.
_LINE = "\\algorithm@line "
_ALGORITHMIC = {
    "State": ("", _LINE),
    "Statex": ("", "\\newline "),
    "Return": ("", " return "),
    "Comment": ("o m", " ▷ #2"),
    "Call": ("m m", "#1(#2)"),
    "If": ("o m", _LINE + "if #2 then"),
    "ElsIf": ("o m", _LINE + "else if #2 then"),
    "For": ("o m", _LINE + "for #2 do"),
    "ForAll": ("o m", _LINE + "for all #2 do"),
    "While": ("o m", _LINE + "while #2 do"),
    "Until": ("m", _LINE + "until #1"),
    "Function": ("m g", _LINE + "function #1\\IfValueT{#2}{(#2)}"),
    "Procedure": ("m g", _LINE + "procedure #1\\IfValueT{#2}{(#2)}"),
    **{word: ("", f"{_LINE}{word.lower()} ") for word in ("Else", "Repeat", "Loop", "Print")},
    **{word: ("", f"\\newline {word}: ") for word in ("Require", "Ensure", "Input", "Output")},
    **{
        f"End{word}": ("", f"{_LINE}end {word.lower()}")
        for word in ("If", "For", "While", "Loop", "Function", "Procedure")
    },
    **{word: ("", f" {word.lower()} ") for word in ("AND", "OR", "NOT", "TO", "TRUE", "FALSE")},
}
_BLOCKS = {
    **{"If": "if #2 then", "ElseIf": "else if #2 then", "While": "while #2 do"},
    **{"For": "for #2 do", "ForEach": "for each #2 do", "ForAll": "for all #2 do"},
    **{"Switch": "switch #2 do", "Case": "case #2 do"},
}
_ALGORITHM2E = {
    ";": ("", "\\TextOrMath{\\algorithm@line}{ }"),
    **{
        prefix + keyword: ("d() m m", f"\\newline {head}{_LINE}#3\\newline {end}")
        for keyword, head in _BLOCKS.items()
        for prefix, end in (("", "end" + _LINE), ("u", ""), ("l", ""))
    },
    **{
        f"{prefix}Else": ("d() m", f"\\newline else{_LINE}#2\\newline end{_LINE}")
        for prefix in ("", "u", "l")
    },
    "eIf": (
        "d() m m m",
        f"\\newline if #2 then{_LINE}#3\\newline else{_LINE}#4\\newline end{_LINE}",
    ),
    "Repeat": ("d() m m", f"\\newline repeat{_LINE}#3\\newline until #2{_LINE}"),
    "Begin": ("d() m", f"\\newline begin{_LINE}#2\\newline end{_LINE}"),
    **dict.fromkeys(["Return", "KwRet"], ("", " return ")),
    **dict.fromkeys(["tcp", "tcc"], ("s o m", " ▷ #3\\newline ")),
    "KwTo": ("", "\\ifmmode\\text{ to }\\else\\space to \\fi "),
    **{
        f"Kw{keyword}": ("m", f"\\newline {word}: #1\\newline ")
        for keyword, word in (
            ("In", "Input"),
            ("Out", "Output"),
            ("Data", "Data"),
            ("Result", "Result"),
        )
    },
}


@command("algorithm@line")
def _algorithm_line(tex: Engine, name: str) -> None:
    tex.out.pending = min(tex.out.pending, LINE)
    tex.out.force(LINE)
    number_next(tex, "ALG@line")


@environment("algorithmic")
def _algorithmic(tex: Engine, name: str) -> None:
    tex.optional()
    tex.setup.counters["ALG@line"] = 0
    for keyword, (signature, body) in _ALGORITHMIC.items():
        for spelling in (keyword, keyword.upper()):
            if tex.meanings.get(spelling) is None:
                tex.define(spelling, Macro(parse_signature(signature), body))
    tex.out.gap(LINE)
    tex.on_close(lambda: tex.out.gap(LINE))


@environment("algorithm algorithm2e procedure")
def _algorithm(tex: Engine, name: str) -> None:
    tex.optional()
    open_float(tex, "algorithm")
    tex.setup.counters["ALG@line"] = 0
    if "algorithm2e" not in tex.setup.packages:
        return
    # Its lines are counted as they end, where those of algorithmic are counted as they begin.
    number_next(tex, "ALG@line")
    for keyword, (signature, body) in _ALGORITHM2E.items():
        if keyword == ";" or tex.meanings.get(keyword) is None:
            tex.define(keyword, Macro(parse_signature(signature), body))
