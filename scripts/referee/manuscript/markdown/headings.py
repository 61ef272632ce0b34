"""The levels, numbers and anchors of headings."""

import re
from collections import Counter

from referee.manuscript.markdown.attributes import Attributes
from referee.manuscript.markdown.blocks import Kind, Node
from referee.manuscript.markdown.metadata import Metadata
from referee.manuscript.numerals import alphabetic
from referee.manuscript.outline import ABSTRACT_TITLE, split_heading

_NOT_IN_ANCHORS = re.compile(r"[^\w\s.-]")


class Headings:
    def __init__(self, nodes: list[Node], metadata: Metadata, source: str) -> None:
        headings = [node for node in nodes if node.kind == Kind.HEADING]
        self.title = None if metadata.strings("title") else _title(headings, nodes, source)
        self.anchors: set[str] = set()
        self._top = min((node.level for node in headings if node is not self.title), default=1)
        self._shows_numbers = bool(metadata.flag("number-sections", "numbersections"))
        self._counts: list[int] = []
        self._in_appendix = False
        self._named: Counter[str] = Counter()

    def advance(self, node: Node, element: Attributes, text: str) -> tuple[int, str, str]:
        """A heading's level, what a reference to it shows, and what stands before its words."""
        level = max(node.level - self._top + 1, 1)
        if typed := split_heading(text)[0]:
            return level, typed, ""
        if "unnumbered" in element.classes:
            return level, text.strip(), ""
        if "appendix" in element.classes and level == 1 and not self._in_appendix:
            self._counts, self._in_appendix = [], True
        *above, own = [*self._counts, *[0] * level][:level]
        self._counts = [*above, own + 1]
        first = alphabetic(self._counts[0]) if self._in_appendix else str(self._counts[0])
        number = ".".join([first, *map(str, self._counts[1:])])
        lead = f"Appendix {number} " if self._in_appendix and level == 1 else f"{number} "
        return level, number, lead if self._shows_numbers else ""

    def name(self, text: str) -> None:
        """Notes the anchors that pandoc and GitHub make from a heading's words."""
        words = _NOT_IN_ANCHORS.sub("", text.strip().lower())
        pandoc = re.sub(r"^[\W\d_]+", "", "-".join(words.split()))
        for anchor in {pandoc, words.replace(".", "").replace(" ", "-")}:
            repeats = self._named[anchor]
            self.anchors.add(f"{anchor}-{repeats}" if repeats else anchor)
            self._named[anchor] += 1


def _title(headings: list[Node], nodes: list[Node], source: str) -> Node | None:
    """A heading that opens the paper, above all the others, is its title."""
    if len(headings) < 2 or any(node.level <= headings[0].level for node in headings[1:]):
        return None
    opening = next(node for node in nodes if node.kind != Kind.METADATA)
    text = source[slice(*headings[0].lines[0])].strip()
    plain = not split_heading(text)[0] and not ABSTRACT_TITLE.fullmatch(text) and "{" not in text
    return opening if opening is headings[0] and plain and text.lower() != "introduction" else None
