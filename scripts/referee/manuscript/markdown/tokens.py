"""Cuts a passage into tokens, and pairs up its brackets and its marks of emphasis."""

import re
from collections.abc import Container
from dataclasses import dataclass

from markdown_it.common.utils import normalizeReference

from referee.manuscript.markdown.attributes import BRACES, TAG
from referee.manuscript.markdown.veils import CODE_SPAN, DISPLAY_MATHS, GAP, INLINE_MATHS

_GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_PATTERNS = {
    "gap": rf"{GAP}++",
    "span": rf"{CODE_SPAN}(?P<code_braces>{BRACES})?",
    "display": rf"(?P<formula>{DISPLAY_MATHS})(?:\s*+(?P<formula_braces>{BRACES}))?",
    "maths": INLINE_MATHS,
    "bracketed": r"\\\((?:[^\\]++|\\[^()])++\\\)|(?m:^)\\\[\s(?:[^\\]++|\\[^\[\]])++\\\]",
    "environment": r"\\begin\{(?P<name>[A-Za-z]++\*?)\}",
    "bookdown": r"\\@ref\((?P<target>[^()\s]++)\)",
    "latex": rf"\\(?P<command>[A-Za-z]++)\*?(?:\[[^\[\]]*+\]){{0,2}}(?P<groups>(?:{_GROUP})++)"
    r"|\\(?:newpage|clearpage|pagebreak|noindent|appendix|bigskip|medskip|centering)\b",
    "escape": r"\\[!-/:-@\[-`{-~\s]",
    "address": r"<[A-Za-z][\w+.-]*+[:@][^\s<>]++>|\bhttps?://[^\s<>\[\]()*]++",
    "html": TAG,
    "entity": r"&#?\w{1,32};",
    "shortcode": r"\{\{<[^<>]*+>\}\}",
    "note": r"\[\^(?P<note_name>[^\[\]\s]++)\]",
    "key": r"(?<![\w@/])-?@(?:\{(?P<braced>[^\s{}]++)\}|(?P<bare>\w++(?:[:.#$%&+?~/-]\w++)*+))",
    "open": r"[!^]?\[",
    "close": r"\]",
    "script": r"\^[^\s^\[\]$]++\^|(?<!~)~[^\s~$]++~(?!~)",
    "emphasis": r"\*++|_++|~~",
    "punctuation": r"""-{2,3}|\.\.\.|["';]""",
    "plain": r"`++",
}
_TOKEN = re.compile(
    r"""(?=[\0`$\\<&{\[\]@!^~*_."';h-])(?:"""
    + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items())
    + ")"
)
_DESTINATION = re.compile(
    r"""\(\s*+(<[^<>]*+>|(?:[^()"]++|\([^()]*+\))*+)(?:"(?:[^"\\]++|\\.)*+")?\s*+\)"""
)
_LINK_NAME = re.compile(r"\[([^\[\]]*+)\]")
_BRACES = re.compile(BRACES)
_LONGEST_LINK_NAME = 999


@dataclass(slots=True)
class Token:
    kind: str
    start: int
    end: int
    match: re.Match[str]
    partner: int = -1  # the index of the other bracket
    destination: str | None = None  # of a link or an image, on its opening bracket
    braces: str = ""
    unmatched: int = 0  # marks of emphasis


def tokens_of(text: str, link_names: Container[str]) -> list[Token]:
    tokens: list[Token] = []
    brackets: list[int] = []
    emphases: dict[str, list[Token]] = {}
    absent: set[str] = set()
    at = 0
    while match := _TOKEN.search(text, at):
        token = Token(match.lastgroup or "", *match.span(), match)
        if token.kind == "open":
            brackets.append(len(tokens))
        elif token.kind == "close" and brackets:
            token.partner = brackets.pop()
            tokens[token.partner].partner = len(tokens)
            _take_link(text, tokens[token.partner], token, link_names)
        elif token.kind == "emphasis":
            _pair(text, token, emphases.setdefault(match[0][0], []))
        elif token.kind == "environment":
            closer = f"\\end{{{match['name']}}}"
            if closer not in absent and (found := text.find(closer, token.end)) >= 0:
                token.end = found + len(closer)
            else:
                absent.add(closer)
                token.kind = "plain"
        tokens.append(token)
        at = token.end
    return tokens


def _take_link(text: str, opening: Token, closing: Token, link_names: Container[str]) -> None:
    """Takes what follows a closing bracket into it, if that makes a link, an image or a span."""
    if text[opening.start] == "^":
        return
    label = text[opening.end : min(closing.start, opening.end + _LONGEST_LINK_NAME)]
    named = _LINK_NAME.match(text, closing.end)
    if destination := _DESTINATION.match(text, closing.end):
        opening.destination, closing.end = destination[1].strip("<> \n"), destination.end()
    elif named and normalizeReference(named[1] or label) in link_names:
        opening.destination, closing.end = "", named.end()
    elif link_names and normalizeReference(label) in link_names:
        opening.destination = ""
    if braces := _BRACES.match(text, closing.end):
        opening.braces, closing.end = braces[0], braces.end()


def _pair(text: str, token: Token, opened: list[Token]) -> None:
    """Marks that find a partner vanish; the others, as in `p < .05*`, stay as typed."""
    before, after = (
        text[token.start - 1 : token.start] or " ",
        text[token.end : token.end + 1] or " ",
    )
    opens = not after.isspace() and (after.isalnum() or not before.isalnum())
    closes = not before.isspace() and (before.isalnum() or not after.isalnum())
    if text[token.start] == "_" and before.isalnum() and after.isalnum():
        return
    length = token.end - token.start
    if closes and opened and not (opens and opened[-1].end - opened[-1].start + length == 3):
        while opened and length > 0:
            other = opened[-1]
            other.kind = token.kind = "gap"
            used = min(length, other.unmatched)
            other.unmatched -= used
            length -= used
            if not other.unmatched:
                opened.pop()
    elif opens:
        token.unmatched = length
        opened.append(token)
