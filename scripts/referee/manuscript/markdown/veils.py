"""Finds what may span lines and blocks without being Markdown: comments, hidden HTML and maths.

Each is veiled by filler of the same length, so that the block parser takes no line inside it for
a list or a heading, and every offset still holds.
"""

import re
from collections import Counter
from typing import NamedTuple

from referee.manuscript.markdown.attributes import TAG, attributes, background, hiding
from referee.manuscript.model import AsideKind
from referee.manuscript.visibility import WHITE

CODE_SPAN = (
    r"(?P<ticks>`++)(?P<code>(?:[^`\n]++|\n(?![ \t]*+\n)|(?!(?P=ticks)(?!`))`++){1,200}+)(?P=ticks)"
)
DISPLAY_MATHS = r"\$\$(?:[^$\\\n]++|\\[\s\S]|\$(?!\$)|\n(?![ \t]*+\n))++\$\$"
# Pandoc's rule, so that "$5 and $10" stays money.
INLINE_MATHS = (
    r"\$(?![\s$])"
    r"(?:[^$\\\n]++|\\(?:text|mbox)\{[^{}]*+\}|\\[\s\S]|\n(?![ \t]*+\n))++(?<!\s)\$(?!\d)"
)
# Stands in the source for what the reader does not see, until the inline reader drops it.
GAP = "\0"

_OPENING = re.compile(
    r"^[ \t>]*+(?P<fence>`{3,}+(?![^`\n]*+`)|~{3,}+)"
    rf"|{CODE_SPAN}|`++|(?P<maths>{DISPLAY_MATHS})|{INLINE_MATHS}"
    rf"|\\begin\{{(?P<environment>[A-Za-z]++\*?)\}}|\\.|(?P<comment><!--)|{TAG}"
    r"|^(?P<remark>\[(?://|comment)\]: ?(?:#|<>) .*+)",
    re.MULTILINE,
)
_NEVER_SHOWN = ("script", "style", "template")
_VOID = ("img", "br", "hr", "input", "meta", "link", "col", "source")
_LINE_REST = re.compile(r"[ \t]*+(?:\n|\Z)")
_LONGEST_INDENT = 80


class Veil(NamedTuple):
    start: int
    end: int
    kind: AsideKind | None  # None for maths and raw LaTeX, which stay in the text
    reason: str = ""


class Veiled(NamedTuple):
    for_blocks: str
    for_inlines: str
    asides: list[Veil]


def veiled(source: str) -> Veiled:
    source = source.replace("\r\n", " \n").replace("\r", "\n").replace(GAP, "\ufffd")
    veils = _Scanner(source).veils()
    blocks, inlines, at = [], [], 0
    for start, end, kind, _ in veils:
        size = end - start
        alone = kind and _LINE_REST.match(source, end) and not _inside_paragraph(source, start, end)
        blocks += [source[at:start], (" " if alone else "x") * size]
        inlines += [source[at:start], GAP * size if kind else source[start:end]]
        at = end
    asides = [veil for veil in veils if veil.kind]
    return Veiled("".join([*blocks, source[at:]]), "".join([*inlines, source[at:]]), asides)


def _inside_paragraph(source: str, start: int, end: int) -> bool:
    """Whether text stands before it on its line, or plain text on the lines around it."""
    *above, own = source[max(start - _LONGEST_INDENT, 0) : start].split("\n")
    below = source[end : end + _LONGEST_INDENT].partition("\n")[2].lstrip(" \t")
    return bool(own.strip() or (above and above[-1].strip() and below[:1] not in "\n#"))


class _Scanner:
    def __init__(self, source: str) -> None:
        self._source = source
        self._absent: set[str] = set()
        self._open: list[tuple[str, str]] = []  # HTML elements, each with its background
        self._open_count: Counter[str] = Counter()

    def veils(self) -> list[Veil]:
        found, at = [], 0
        while match := _OPENING.search(self._source, at):
            at = match.end()
            if fence := match["fence"]:
                closing = re.compile(rf"^[ \t>]*+{fence}{fence[0]}*+[ \t]*+$", re.MULTILINE)
                closed = closing.search(self._source, at)
                at = closed.end() if closed else len(self._source)
            elif veil := self._veil(match):
                found.append(veil)
                at = veil.end
        return found

    def _veil(self, match: re.Match[str]) -> Veil | None:
        start = match.start()
        if match["maths"] or match["remark"]:
            return Veil(start, match.end(), AsideKind.COMMENT if match["remark"] else None)
        if match["tag"]:
            return self._element(match)
        if match["comment"] and (end := self._past("-->", start + 2)):
            return Veil(start, end, AsideKind.COMMENT)
        if (name := match["environment"]) and (end := self._past(f"\\end{{{name}}}", start)):
            return Veil(start, end, None)
        return None

    def _past(self, closer: str, at: int) -> int | None:
        if closer not in self._absent and (found := self._source.find(closer, at)) >= 0:
            return found + len(closer)
        self._absent.add(closer)
        return None

    def _element(self, match: re.Match[str]) -> Veil | None:
        tag = match["tag"].lower()
        if match["closing"]:
            while self._open_count[tag]:
                self._open_count[closed := self._open.pop()[0]] -= 1
                if closed == tag:
                    break
            return None
        if tag in _VOID or match["inside"].endswith("/"):
            return None
        element, behind = attributes(match["inside"]), self._open[-1][1] if self._open else WHITE
        reason = hiding(element, behind)
        if (reason or tag in _NEVER_SHOWN) and (end := self._element_end(tag, match.end())):
            return Veil(
                match.start(), end, AsideKind.HIDDEN if reason else AsideKind.UNUSED, reason
            )
        if reason and (element.values.get("style") or tag in ("div", "span")):
            return Veil(match.start(), len(self._source), AsideKind.HIDDEN, reason)
        self._open.append((tag, background(element) or behind))
        self._open_count[tag] += 1
        return None

    def _element_end(self, tag: str, at: int) -> int | None:
        depth = 1
        if tag not in self._absent:
            for match in re.compile(rf"<(/)?{tag}\b[^<>]*+>", re.IGNORECASE).finditer(
                self._source, at
            ):
                depth += -1 if match[1] else 1
                if not depth:
                    return match.end()
        self._absent.add(tag)
        return None
