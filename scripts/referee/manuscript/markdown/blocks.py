"""Markdown's blocks, each with the exact ranges of its lines.

markdown-it finds lists, quotations and code. It keeps only line numbers, so its leaf rules are
wrapped to note their ranges, and pandoc's own blocks are added as further rules.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from referee.errors import RefereeError
from referee.manuscript.markdown.passage import Range
from referee.manuscript.markdown.tables import Grid, table_at
from referee.manuscript.markdown.veils import Veiled

MAX_NESTING = 100

Rule = Callable[[StateBlock, int, int, bool], bool]

_DIV = re.compile(r":{3,}+\s*+(.*)")
_NOTE = re.compile(r"\[\^([^\]\s]++)\]:")
_METADATA_KEY = re.compile(r"""#|["']?[\w-]++["']?\s*+:(?:\s|$)""")
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*+>(.+)</h\1>\s*+")
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


class Kind(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    CODE = auto()
    TABLE = auto()
    DIV_START = auto()
    DIV_END = auto()
    NOTE = auto()
    METADATA = auto()


@dataclass
class Node:
    kind: Kind
    lines: list[Range]
    info: str = ""  # the attributes of a div or of code, or a note's name
    level: int = 0
    extent: Range = (0, 0)  # of code, with its fences
    grid: Grid | None = None
    marker: str = ""  # of the list item that it opens
    listed: bool = False
    quoted: bool = False


@dataclass
class Blocks:
    nodes: list[Node] = field(default_factory=list)
    link_names: set[str] = field(default_factory=set)


def parse_blocks(source: Veiled, name: str) -> Blocks:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).disable("html_block")
    ruler = parser.block.ruler
    ruler.before("code", "metadata", _metadata)
    ruler.before("code", "grid", _table)
    ruler.before("fence", "div", _div, {"alt": _INTERRUPTS})
    ruler.before("reference", "note", _note, {"alt": ["reference"]})
    for rule, alt in (("code", []), ("fence", _INTERRUPTS), ("heading", _INTERRUPTS[:3])):
        ruler.at(rule, _recording(getattr(rules_block, rule)), {"alt": alt})
    for rule in ("lheading", "paragraph"):
        ruler.at(rule, _recording(getattr(rules_block, rule)))
    tokens: list[Token] = []
    references: dict[str, object] = {}
    parser.block.parse(f"{source.for_blocks}\n", parser, {"references": references}, tokens)
    # Past its limit, markdown-it drops text without a word.
    if any(token.level >= MAX_NESTING - 1 for token in tokens):
        raise RefereeError(
            f"{name} nests lists or quotations deeper than the limit of {MAX_NESTING}"
        )
    return Blocks(list(_nodes(tokens)), set(references))


def _nodes(tokens: list[Token]) -> Iterator[Node]:
    numbers: list[int | None] = []
    quotations, marker = 0, ""
    for token in tokens:
        if token.type.endswith("_list_open"):
            numbers.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
        elif token.type.endswith("_list_close"):
            numbers.pop()
        elif token.type == "list_item_open":
            marker = "- "
            if (number := numbers[-1]) is not None:
                marker, numbers[-1] = f"{number}. ", number + 1
        elif token.tag == "blockquote":
            quotations += token.nesting
        elif node := token.meta.get("node"):
            node.marker, node.listed, node.quoted = marker, bool(numbers), bool(quotations)
            marker = ""
            yield node


def _range(state: StateBlock, line: int) -> Range:
    return state.bMarks[line] + state.tShift[line], state.eMarks[line]


def _text(state: StateBlock, line: int) -> str:
    start, end = _range(state, line)
    return state.src[start:end].rstrip()


def _push(state: StateBlock, node: Node, next_line: int) -> bool:
    state.push("node", "", 0).meta["node"] = node
    state.line = next_line
    return True


def _recording(rule: Rule) -> Rule:
    def recorded(state: StateBlock, first: int, end: int, silent: bool) -> bool:
        count = len(state.tokens)
        matched = rule(state, first, end, silent)
        if matched and not silent:
            token = state.tokens[count]
            token.meta["node"] = _leaf(state, token, range(first, state.line))
        return matched

    return recorded


def _leaf(state: StateBlock, token: Token, lines: range) -> Node:
    ranges = [_range(state, line) for line in lines]
    if token.type == "heading_open":
        if token.markup.startswith("#"):
            ranges = [(ranges[0][0] + len(token.markup), ranges[0][1])]
        else:
            ranges.pop()
        return Node(Kind.HEADING, ranges, level=int(token.tag[1]))
    if token.type == "paragraph_open":
        if heading := _HTML_HEADING.fullmatch(state.src, ranges[0][0], ranges[-1][1]):
            return Node(Kind.HEADING, [heading.span(2)], level=int(heading[1]))
        return Node(Kind.PARAGRAPH, ranges)
    extent = ranges[0][0], ranges[-1][1]
    if token.type == "fence":
        closed = len(lines) > 1 and _text(state, lines[-1]).startswith(token.markup)
        lines = lines[1 : -1 if closed else None]
    # Code keeps the indent that it has beyond its block's.
    least = min((state.tShift[line] for line in lines if not state.isEmpty(line)), default=0)
    ranges = [(state.bMarks[n] + least, state.eMarks[n]) for n in lines if not state.isEmpty(n)]
    return Node(Kind.CODE, ranges, token.info.strip(), extent=extent)


def _metadata(state: StateBlock, first: int, end: int, _silent: bool) -> bool:
    if state.level or _text(state, first) != "---" or (first and not state.isEmpty(first - 1)):
        return False
    opening = state.skipEmptyLines(first + 1) if not first else first + 1
    if opening >= end or not _METADATA_KEY.match(_text(state, opening)):
        return False
    if first and _text(state, opening).startswith("#"):
        return False
    for line in range(opening, end):
        if _text(state, line) in ("---", "...") and not state.tShift[line]:
            node = Node(Kind.METADATA, [(state.bMarks[first + 1], state.bMarks[line])])
            return _push(state, node, line + 1)
    return False


def _table(state: StateBlock, first: int, end: int, _silent: bool) -> bool:
    def line(offset: int) -> Range | None:
        at = first + offset
        return (state.bMarks[at], state.eMarks[at]) if at < end else None

    if not state.is_code_block(first + (first + 1 < end)) and (grid := table_at(state.src, line)):
        node = Node(Kind.TABLE, [_range(state, first)], grid=grid)
        return _push(state, node, first + grid.line_count)
    return False


def _div(state: StateBlock, first: int, _end: int, silent: bool) -> bool:
    if not (match := _DIV.match(_text(state, first))):
        return False
    info = match[1].rstrip(": ")
    info = info if info.startswith("{") or not info else f".{info}"
    node = Node(Kind.DIV_START if info else Kind.DIV_END, [_range(state, first)], info)
    return silent or _push(state, node, first + 1)


def _note(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if not (match := _NOTE.match(_text(state, first))):
        return False
    if silent:
        return True
    start, stop = _range(state, first)
    lines, line = [(start + match.end(), stop)], first + 1
    while line < end and not _NOTE.match(_text(state, line)):
        if not state.isEmpty(line):
            if state.isEmpty(line - 1) and not state.is_code_block(line):
                break
            lines.append(_range(state, line))
        line += 1
    return _push(state, Node(Kind.NOTE, lines, match[1]), line)
