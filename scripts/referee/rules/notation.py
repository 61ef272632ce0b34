"""Symbols and brackets."""

import re
from collections.abc import Iterator
from itertools import chain

from referee.findings import Severity
from referee.manuscript.files import Format
from referee.manuscript.model import BlockKind, Span
from referee.rules.phrases import before, find_phrases
from referee.rules.registry import MARKUP, Group, Hit, rule
from referee.rules.subject import MASK, Regions, Subject, mask

# Left out are those that need no introduction: π, δ, ε, Δ, Γ, Σ, Π, Θ and Ω.
_GREEK = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "zeta": "ζ",
    "eta": "η",
    "theta": "θ",
    "iota": "ι",
    "kappa": "κ",
    "lambda": "λ",
    "mu": "μ",
    "nu": "ν",
    "xi": "ξ",
    "rho": "ρ",
    "sigma": "σ",
    "tau": "τ",
    "upsilon": "υ",
    "phi": "φ",
    "chi": "χ",
    "psi": "ψ",
    "omega": "ω",
    "Lambda": "Λ",
    "Xi": "Ξ",
    "Upsilon": "Υ",
    "Phi": "Φ",
    "Psi": "Ψ",
}
_SCRIPT = r"[_^]\s*(?:\{(?:[^{}]|\{[^{}]{0,40}\}){0,40}\}|\\?\w+)"
# The symbol is defined, bound or given a domain on the spot.
_DEFINED_AFTER = (
    rf"(?:[\s&}}']|{_SCRIPT}|\([^()]{{0,40}}\)|\\[,;:! ]|,\s*\\?\w+){{0,12}}+"
    r"(?:[=:]|\\(?:equiv|coloneqq|triangleq|doteq|in|sim|gets|leftarrow|mapsto|to|colon|stackrel"
    r"|overset|mathrel|vcentcolon)(?![a-zA-Z]))"
)
_BOUND_BEFORE = (
    r"(?:\\(?:forall|exists|partial|eqqcolon|underbrace)|=:|\bd\}?|[_^]\{?[^{}]{0,12})"
    r"(?:\s|\\[,;!]){0,3}$"
)
_BRACKET = re.compile(r"[()\[\]]")
# A parenthesis may hold a display or a list; in print, a page of floats may cut through it.
_FEW_PARAGRAPHS = 4
_PARAGRAPHS_BRIDGED = {Format.PDF: 60, Format.TEXT: 60}
_LIST_MARK = r"(?:^|[\s:;,])(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4})\.?$"


@rule(Group.NOTATION, Severity.MINOR, formats=MARKUP)
def undefined_symbol(subject: Subject) -> Iterator[Hit]:
    """A Greek letter in a displayed equation that the paper never introduces.

    A letter counts as introduced if it appears anywhere outside displays (in inline maths, a
    table, or by name), or if a display defines or binds it. Conventional letters such as π and
    Δ, and those that only serve as indices, are left alone.
    """
    paper = subject.manuscript
    displays = Regions(paper.blocks_of(BlockKind.EQUATION))
    uses: dict[str, list[Span]] = {}
    introduced = set()
    for match in re.finditer(rf"\\(?:var|up)?({'|'.join(_GREEK)})(?![a-zA-Z])", subject.body):
        if match.start() in displays:
            uses.setdefault(match[1], []).append(Span(*match.span()))
        else:
            introduced.add(match[1])
    for name, spans in uses.items():
        if name in introduced or _GREEK[name] in paper.text:
            continue
        named = any(find_phrases(subject.flat_prose, [name.lower()]))
        if not named and not any(_defined_here(paper.text, span) for span in spans):
            summary = f"{_GREEK[name]} (\\{name}) is used here and never introduced."
            yield Hit(spans[0], summary, "Say what it stands for, beside its first use.")


def _defined_here(text: str, span: Span) -> bool:
    return bool(
        re.match(_DEFINED_AFTER, text[span.end : span.end + 120])
        or re.search(_BOUND_BEFORE, before(text, span.start, 20))
    )


@rule(Group.NOTATION, Severity.MINOR)
def unbalanced_bracket(subject: Subject) -> Iterator[Hit]:
    """A round or square bracket, in prose or maths, that is never closed or never opened.

    Half-open intervals, list marks such as "a)", `\\left(` with `\\right.`, quoted brackets and
    code are left alone.
    """
    paper = subject.manuscript
    text = mask(paper.text, paper.blocks_of(BlockKind.CODE, BlockKind.BIBLIOGRAPHY))
    unclosed: list[tuple[int, int]] = []  # each bracket's offset and paragraph
    unopened: list[int] = []
    bridged = _PARAGRAPHS_BRIDGED.get(paper.format, _FEW_PARAGRAPHS)
    start = 0
    for number, paragraph in enumerate(text.split("\n\n")):
        count = paragraph.count
        if count("(") + count("[") != count(")") + count("]"):
            closers, openers = _unmatched(subject, text, start, start + len(paragraph))
            for offset in closers:
                if unclosed and number - unclosed[-1][1] <= bridged:
                    unclosed.pop()
                elif not _is_list_mark(subject, offset):
                    unopened.append(offset)
            unclosed += ((offset, number) for offset in openers)
        start += len(paragraph) + 2
    for offset in sorted([*unopened, *(offset for offset, _ in unclosed)]):
        fault = "is never closed" if text[offset] in "([" else "closes nothing"
        where = paper.place(offset)
        summary = f"A “{text[offset]}” {f'in {where} ' if where else ''}{fault}."
        yield Hit(Span(offset, offset + 1), summary, "Add its partner, or delete it.")


def _is_list_mark(subject: Subject, offset: int) -> bool:
    in_prose = subject.prose[offset] == ")"
    return in_prose and bool(re.search(_LIST_MARK, before(subject.prose, offset, 8)))


def _unmatched(subject: Subject, text: str, start: int, end: int) -> tuple[list[int], list[int]]:
    """The closing and the opening brackets of a paragraph that have no partner in it."""
    # Like pairs with like first, so that the blame falls on the stray one and not its neighbour.
    stacks: dict[tuple[bool, bool], list[int]] = {}
    left: list[int] = []
    for match in _BRACKET.finditer(text, start, end):
        at = match.start()
        if _stands_alone(text, at):
            continue
        stack = stacks.setdefault((match[0] in "()", subject.prose[at] == MASK), [])
        if match[0] in "([":
            stack.append(at)
        elif stack:
            stack.pop()
        else:
            left.append(at)
    closers: list[int] = []
    openers: list[int] = []
    for at in sorted(chain(left, *stacks.values())):
        if text[at] in "([":
            openers.append(at)
        elif openers:
            openers.pop()
        else:
            closers.append(at)
    return closers, openers


def _stands_alone(text: str, at: int) -> bool:
    """Whether a bracket is meant to have no partner."""
    lead, rest = before(text, at, 40), text[at + 1 : at + 40]
    if lead.endswith(("\\left", "\\right")):
        return "\\right." in text[at : at + 2000] or "\\left." in before(text, at, 2000)
    quoted = lead.endswith(("“", "‘", '"', "$")) and rest.startswith(("”", "’", '"', "$"))
    smiley = lead.endswith((" :", " :-", " ;-")) and text[at] == ")"
    # The French write ]0, 1] and [0, 1[.
    reversed_interval = (
        r"\][^\[\]()]{1,15}[,;][^\[\]()]{1,15}\]|\[[^\[\]()]{1,15}[,;][^\[\]()]{1,15}\["
    )
    around = lead + text[at] + rest
    return (
        quoted
        or smiley
        or any(
            len(lead) in (match.start(), match.end() - 1)
            and "$" not in match[0]
            and not re.match(r"[\w\\]", around[match.end() : match.end() + 1])
            and not re.match(r"\w", around[match.start() - 1 : match.start()])
            for match in re.finditer(reversed_interval, around)
        )
    )
