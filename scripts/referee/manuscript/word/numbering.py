"""The numbers and bullets that Word puts before paragraphs, which the file does not spell out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.manuscript.numerals import alphabetic, roman
from referee.manuscript.word.styles import Properties, Style, Styles
from referee.manuscript.word.xml import Element, W, child, integer, is_on, value

_LEVELS = 9
_FORMATS: dict[str, Callable[[int], str]] = {
    "upperRoman": roman,
    "lowerRoman": lambda number: roman(number).lower(),
    "upperLetter": alphabetic,
    "lowerLetter": lambda number: alphabetic(number).lower(),
    "decimalZero": "{:02}".format,
    "none": lambda _: "",
}
_PLACEHOLDER = re.compile(r"%([1-9])")


class Marker(NamedTuple):
    text: str  # "2.1", "(a)", "-"
    depth: int


@dataclass
class _List:
    family: str  # lists with one abstract definition count on together
    levels: dict[int, Element]
    restarts: dict[int, int] = field(default_factory=dict)


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = {}
        if root is None:
            return
        abstracts = {
            a.get(f"{W}abstractNumId", ""): a for a in root.iterchildren(f"{W}abstractNum")
        }
        instances = {num.get(f"{W}numId", ""): num for num in root.iterchildren(f"{W}num")}
        for identifier, instance in instances.items():
            family = value(instance, f"{W}abstractNumId")
            if link := value(abstracts.get(family), f"{W}numStyleLink"):
                linked = value(styles.named(link).paragraph.get(f"{W}numPr"), f"{W}numId")
                family = value(instances.get(linked), f"{W}abstractNumId")
            if family in abstracts:
                self._lists[identifier] = _list(family, abstracts[family], instance)

    def advance(self, direct: Properties, style: Style) -> Marker | None:
        """Counts one paragraph, and gives what stands before it."""
        own, inherited = direct.get(f"{W}numPr"), style.paragraph.get(f"{W}numPr")
        numbered = self._lists.get(value(own, f"{W}numId") or value(inherited, f"{W}numId"))
        depth = integer(value(own, f"{W}ilvl") or value(inherited, f"{W}ilvl"), 0)
        if numbered is None or depth not in numbered.levels:
            return None
        level = numbered.levels[depth]
        counts = self._counts.setdefault(numbered.family, {})
        for above in range(depth):
            counts.setdefault(above, _start(numbered, above))
        following = counts[depth] + 1 if depth in counts else _start(numbered, depth)
        counts[depth] = numbered.restarts.pop(depth, following)
        for below in range(depth + 1, _LEVELS):
            if depth < integer(value(numbered.levels.get(below), f"{W}lvlRestart"), _LEVELS):
                counts.pop(below, None)
        pattern = value(level, f"{W}lvlText").strip()
        if pattern and value(level, f"{W}numFmt") == "bullet":
            return Marker("-", depth)

        def number(placeholder: re.Match[str]) -> str:
            which = int(placeholder[1]) - 1
            legal = is_on(child(level, f"{W}isLgl"))
            form = "" if legal else value(numbered.levels.get(which), f"{W}numFmt")
            return _FORMATS.get(form, str)(counts.get(which, 1))

        text = _PLACEHOLDER.sub(number, pattern).strip()
        return Marker(text, depth) if text else None


def _list(family: str, abstract: Element, instance: Element) -> _List:
    levels = [*abstract.iterchildren(f"{W}lvl"), *instance.iter(f"{W}lvl")]
    numbered = _List(family, {_depth(level): level for level in levels})
    for override in instance.iterchildren(f"{W}lvlOverride"):
        if start := value(override, f"{W}startOverride"):
            numbered.restarts[_depth(override)] = integer(start, 1)
    return numbered


def _depth(level: Element) -> int:
    return min(integer(level.get(f"{W}ilvl"), 0), _LEVELS - 1)


def _start(numbered: _List, depth: int) -> int:
    return integer(value(numbered.levels.get(depth), f"{W}start"), 0)
