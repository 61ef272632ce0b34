"""The code chunks of Quarto and R Markdown: whether they are shown, and what they caption."""

import re
from typing import NamedTuple

from referee.manuscript.markdown.blocks import Node
from referee.manuscript.markdown.metadata import Metadata
from referee.manuscript.markdown.passage import Passage, Range

_ENGINE = re.compile(r"\{[A-Za-z]\w*+(?:[ ,]++([\w.-]++)(?=\s*+[,}]))?")
_OPTION_LINE = re.compile(r"(?:#|//|%%|--)\| ?")
_UNSHOWN = re.compile(r"\b(?:echo|include) ?= ?F(?:ALSE)?\b")
_SHOWN = re.compile(r"\becho ?= ?T(?:RUE)?\b")
_ALL_UNSHOWN = re.compile(r"opts_chunk\$set\([^()]*\becho ?= ?F")
_QUOTED = r""" ?= ?(?:"((?:[^"\\]++|\\.)++)"|'((?:[^'\\]++|\\.)++)')"""
_KNITR_CAPTIONS = {
    "fig": re.compile(rf"fig\.cap{_QUOTED}"),
    "tab": re.compile(rf"\bcaption{_QUOTED}"),
}


class Chunk(NamedTuple):
    code: list[Range]
    shown: bool | None  # None leaves it to the document
    hides_the_rest: bool
    key: str
    caption: Passage | None


def read_chunk(source: str, node: Node) -> Chunk | None:
    """None for code that is only displayed."""
    if not (engine := _ENGINE.match(node.info)):
        return None
    marks = [(_OPTION_LINE.match(source, *line), line) for line in node.lines]
    count = next((index for index, (mark, _) in enumerate(marks) if not mark), len(marks))
    options = Metadata(source)
    if count:
        start, end = node.lines[0][0], node.lines[count - 1][1]
        blanked = re.sub(
            rf"(?m)^( *){_OPTION_LINE.pattern}", lambda m: " " * len(m[0]), source[start:end]
        )
        options.add(blanked, start)
    shown = options.flag("echo") if options.flag("include") is not False else False
    if _UNSHOWN.search(node.info) or _SHOWN.search(node.info):
        shown = not _UNSHOWN.search(node.info)
    key = next(iter(options.strings("label")), engine[1] or "")
    caption = next(iter([*options.passages("fig-cap"), *options.passages("tbl-cap")]), None)
    start, end = node.extent
    for prefix, pattern in _KNITR_CAPTIONS.items():
        # ggplot's labs(caption = ...) is no table's.
        wanted = prefix == "fig" or "kable(" in source[start:end]
        if not caption and wanted and (match := pattern.search(source, start, end)):
            caption = Passage.of_lines(source, [match.span(1 if match[1] else 2)])
            key = key if key.startswith(("fig-", "tbl-")) else f"{prefix}:{key or start}"
    hides_the_rest = bool(_ALL_UNSHOWN.search(source, start, end))
    return Chunk(node.lines[count:], shown, hides_the_rest, key, caption)
