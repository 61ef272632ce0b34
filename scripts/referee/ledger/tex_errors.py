"""Foresees, without running TeX, errors that an edit would cause in a formula or by a command."""

import re
from collections import Counter
from collections.abc import Iterator

from referee.ledger.tex_commands import LATEX, PACKAGES
from referee.manuscript.model import Manuscript

_COMMAND = re.compile(r"\\(?:([A-Za-z]+)|.)", re.DOTALL)
_COMMENT = re.compile(r"(?<!\\)%.*")
_DEFINED = re.compile(r"\\(?:(?:new|renew|provide)command|def|DeclareMathOperator)\*?\{?\\(\w+)")
_AMS_DISPLAY = re.compile(r"\\begin\{(align|gather|multline|aligned|split|cases|[bpv]matrix)\*?\}")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S", re.DOTALL)
_GROUP = "{}"
_NO_ARGUMENT = r"(?:$|[&^_] |\\\\ |\\(?:right|end) )"
# Each is sought in one level of a formula: its tokens, each followed by a space.
_FAULTS = {
    "a ^ or _ with nothing after it": re.compile(rf"(?<!\S)[\^_] {_NO_ARGUMENT}"),
    "a double superscript": re.compile(r"(?<!\S)\^ \S+ (?:_ \S+ )?[\^'] "),
    "a double subscript": re.compile(r"(?<!\S)_ \S+ (?:\^ \S+ )?_ "),
    "a command that lacks an argument": re.compile(
        r"\\(?:(?:[dt]?frac|binom) (?:\S+ )?|(?:sqrt|hat|bar|tilde|vec|math(?:bb|bf|cal|rm)) )"
        + _NO_ARGUMENT
    ),
    "a \\left or \\right with no delimiter": re.compile(r"\\(?:left|right) (?:\w |$)"),
    "a bare #": re.compile(r"(?<!\S)# "),
}
# Assumed where there is no preamble yet, as in a suite workdir.
_USUAL_PACKAGES = {"amsmath", "amssymb"}
_DEPTH = {"\\left": 1, "\\right": -1}


def new_formula_fault(old: Manuscript, new: Manuscript) -> str | None:
    before, after = (Counter(m.text[s.start : s.end] for s in m.maths) for m in (old, new))
    faults = Counter(f for formula in (after - before).elements() for f in formula_faults(formula))
    faults -= Counter(f for formula in (before - after).elements() for f in formula_faults(formula))
    return min(faults, default=None)


def formula_faults(formula: str) -> Iterator[str]:
    tokens = _TOKEN.findall(formula.strip("$"))
    levels: list[list[str]] = [[]]
    open_levels = levels[:]
    for token in tokens:
        if token == "{":
            open_levels[-1].append(_GROUP)
            levels.append([])
            open_levels.append(levels[-1])
        elif token != "}":
            open_levels[-1].append(token)
        elif len(open_levels) > 1:
            open_levels.pop()
        else:
            yield "a } with no opening brace"
    if "$" in levels[0] and formula.startswith("$$") and "\\begin" not in tokens:
        yield "a $ inside a display"
    if "&" in levels[0] and not formula.startswith("$$") and "\\begin" not in tokens:
        yield "a bare &"
    for level in levels:
        spelled = "".join(f"{token} " for token in level)
        yield from (fault for fault, pattern in _FAULTS.items() if pattern.search(spelled))
        depths = [0]
        for token in level:
            depths.append(depths[-1] + _DEPTH.get(token, 0))
        if min(depths) or depths[-1]:
            yield "a \\left and \\right that do not pair up"


def unavailable(manuscript: Manuscript, latex: str) -> str | None:
    """What some new source needs, and the paper shows no sign of having."""
    needed = {*_COMMAND.findall(_COMMENT.sub("", latex))} - {"", *_DEFINED.findall(latex)} - LATEX
    displays = set(_AMS_DISPLAY.findall(latex))
    if not (needed or displays):
        return None
    source = _COMMENT.sub("", "\n".join(s.text for s in manuscript.sources.values()))
    used = set(_COMMAND.findall(source))
    loaded = {
        command.arguments[0]
        for command in manuscript.commands
        if command.name in ("usepackage", "documentclass")
    } or _USUAL_PACKAGES
    needed -= used
    if _AMS_DISPLAY.search(source):
        displays.clear()
    for (package, *loaders), commands in PACKAGES.items():
        wanted = [f"\\{name}" for name in needed & commands]
        wanted += displays if package == "amsmath" else ()
        # A class may load a package unseen, which shows when the paper uses its commands.
        if wanted and loaded.isdisjoint({package, *loaders}) and used.isdisjoint(commands):
            return f"{min(wanted)}, which needs the package {package}"
        needed -= commands
    return (
        f"\\{min(needed)}, which is not standard and which the paper never uses" if needed else None
    )
