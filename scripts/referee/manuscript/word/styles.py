"""How a paragraph or a run looks, once its styles are resolved."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from referee.manuscript.visibility import WHITE, hidden_reason
from referee.manuscript.word.xml import VAL, W14, A, Element, W, child, integer, is_on, value

MAX_STYLE_DEPTH = 50

Properties = dict[str, Element]

# Set in both a paragraph style and a character style, these cancel out.
_TOGGLES = (f"{W}b", f"{W}vanish")
_COLOUR = re.compile(r"[0-9A-Fa-f]{6}")
_HIGHLIGHTS = {"white": WHITE, "black": "000000"}
_NARROWEST_PERCENT = 15
_OPAQUE = 100_000


class Look(NamedTuple):
    bold: bool = False
    italic: bool = False
    points: float = 10
    position: str = ""  # "superscript" or "subscript"
    font: str = ""
    code: bool = False
    vanished: bool = False  # takes no room, unlike white or tiny text
    hidden: str = ""  # why a reader would not see it


@dataclass(eq=False)
class Style:
    name: str = ""  # lower case
    paragraph: Properties = field(default_factory=dict)
    run: Properties = field(default_factory=dict)
    lineage: tuple[str, ...] = ()  # its name, then those of the styles it is based on
    fills: tuple[str, ...] = ()  # what a table style shades any of its cells with


def properties(element: Element | None) -> Properties:
    return {} if element is None else {item.tag: item for item in element}


def fill(shading: Element | None) -> str:
    """The colour of a `w:shd`; "" if it lets the background through, "?" for a pattern."""
    if shading is None or shading.get(VAL) == "nil":
        return ""
    if shading.get(VAL) == "solid":
        return colour(shading.get(f"{W}color")) or "000000"
    if shading.get(VAL, "clear") != "clear":
        return "?"
    return colour(shading.get(f"{W}fill"))


def box_fill(box: Element) -> str:
    """The colour of the shape around a text box; "?" if that cannot be told, "" if it has none."""
    shape = next(islice(box.iterancestors(), 1, None), None)
    if shape is None or shape.get("filled") in ("f", "false"):
        return ""
    if legacy := shape.get("fillcolor"):
        return WHITE if legacy.startswith("white") else colour(legacy[1:7]) or "?"
    for paint in shape.iterfind("{*}spPr/*"):
        if paint.tag == f"{A}noFill":
            return ""
        if paint.tag.endswith("Fill"):
            shade = paint[0].get("val", "") if len(paint) and not len(paint[0]) else ""
            return WHITE if shade in ("bg1", "lt1", "white") else colour(shade) or "?"
    return "" if shape.find("{*}style") is None else "?"


def colour(text: str | None) -> str:
    return text.upper() if text and _COLOUR.fullmatch(text) else ""


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else list(root.iterchildren(f"{W}style"))
        self._elements = {style.get(f"{W}styleId", ""): style for style in styles}
        self._resolved: dict[str, Style] = {}
        self._plain_looks: dict[tuple[Style, str], Look] = {}
        self._run_defaults = properties(child(root, f"{W}docDefaults", f"{W}rPrDefault", f"{W}rPr"))
        self._default = next(
            (
                identifier
                for identifier, style in self._elements.items()
                if style.get(f"{W}type") == "paragraph"
                and style.get(f"{W}default") in ("1", "true")
            ),
            "",
        )

    def of_paragraph(self, direct: Properties) -> Style:
        return self.named(value(direct.get(f"{W}pStyle")) or self._default)

    def named(self, identifier: str) -> Style:
        if identifier not in self._resolved:
            self._resolved[identifier] = self._resolve(identifier)
        return self._resolved[identifier]

    def look(self, run: Element | None, paragraph: Style, background: str) -> Look:
        """The look that a `w:rPr` gives, in a paragraph, on a background."""
        if run is not None:
            return self._look(properties(run), paragraph, background)
        if (paragraph, background) not in self._plain_looks:
            self._plain_looks[paragraph, background] = self._look({}, paragraph, background)
        return self._plain_looks[paragraph, background]

    def _look(self, direct: Properties, paragraph: Style, background: str) -> Look:
        character = self.named(value(direct.get(f"{W}rStyle")))
        merged = self._run_defaults | paragraph.run | character.run | direct
        for tag in _TOGGLES:
            if tag not in direct and is_on(paragraph.run.get(tag)):
                if is_on(character.run.get(tag)):
                    del merged[tag]
                else:
                    merged[tag] = paragraph.run[tag]
        points = integer(value(merged.get(f"{W}sz")), 20) / 2
        vanished = is_on(merged.get(f"{W}vanish"))
        fonts = merged.get(f"{W}rFonts")
        return Look(
            bold=is_on(merged.get(f"{W}b")),
            italic=is_on(merged.get(f"{W}i")),
            points=points,
            position=value(merged.get(f"{W}vertAlign")),
            font="" if fonts is None else fonts.get(f"{W}ascii", ""),
            code=bool({"verbatim char", "html code", "source text"} & {*character.lineage}),
            vanished=vanished,
            hidden="hidden" if vanished else _unseen(merged, points, background),
        )

    def _resolve(self, identifier: str) -> Style:
        chain: list[Element] = []
        element = self._elements.get(identifier)
        while element is not None and element not in chain and len(chain) < MAX_STYLE_DEPTH:
            chain.append(element)
            element = self._elements.get(value(element, f"{W}basedOn"))
        names = [value(style, f"{W}name").lower() for style in chain] or [identifier.lower()]
        fills = (fill(shading) for style in chain for shading in style.iter(f"{W}shd"))
        resolved = Style(names[0], lineage=tuple(names), fills=tuple(filter(None, fills)))
        for style in reversed(chain):
            resolved.paragraph |= properties(child(style, f"{W}pPr"))
            resolved.run |= properties(child(style, f"{W}rPr"))
        return resolved


def _unseen(run: Properties, points: float, background: str) -> str:
    paint = run.get(f"{W14}textFill")
    if paint is not None and f"{W14}textOutline" not in run:
        # In text effects, unlike in drawings, alpha measures transparency.
        clearness = (integer(alpha.get(f"{W14}val"), 0) for alpha in paint.iter(f"{W14}alpha"))
        if child(paint, f"{W14}noFill") is not None or max(clearness, default=0) > 0.95 * _OPAQUE:
            return "transparent"
    if integer(value(run.get(f"{W}w")).rstrip("%"), 100) < _NARROWEST_PERCENT:
        return "tiny"
    highlight = value(run.get(f"{W}highlight"))
    if highlight not in ("", "none"):
        background = _HIGHLIGHTS.get(highlight, "?")
    else:
        background = fill(run.get(f"{W}shd")) or background
    return hidden_reason(colour(value(run.get(f"{W}color"))), background, points)
