"""The attributes of HTML tags and of pandoc's `{#id .class key=value}`, and which hide text."""

import re
from typing import NamedTuple

from referee.manuscript.visibility import WHITE, hidden_reason

_PAIR = r"""[\w:.-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s{}"']++)"""
BRACES = rf"\{{(?:\s*+(?:[#.=][^\s{{}}]++|{_PAIR}|-))++\s*+\}}"
TAG = r"""<(?P<closing>/)?(?P<tag>[A-Za-z][A-Za-z\d]*+)(?P<inside>(?:\s[^<>]*+)?/?)>"""

_ATTRIBUTE = re.compile(
    r"""([#.])([^\s{}]++)|([\w:.-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s{}"']++)))?"""
)
_NAMED_COLOURS = {
    **dict.fromkeys(["white", "snow", "ghostwhite", "whitesmoke", "ivory"], WHITE),
    "black": "000000",
}
_POINTS_PER = {"pt": 1, "px": 0.75, "em": 12, "rem": 12, "%": 0.12, "": 0.75}
_LENGTH = re.compile(r"(-?\d*\.?\d+)(pt|px|r?em|%|)")
_RGB = re.compile(r"rgba?\((\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})(?:[,/ ]+(\d*\.?\d+))?\)")
_FAINTEST_OPACITY = 0.05
_OFF_PAGE_POINTS = -500


class Attributes(NamedTuple):
    id: str
    classes: list[str]
    values: dict[str, str]


def attributes(written: str) -> Attributes:
    identifier, classes, values = "", [], {}
    for mark, name, key, *spellings in _ATTRIBUTE.findall(written):
        if mark == "#":
            identifier = name
        elif mark:
            classes.append(name)
        else:
            values[key.lower()] = "".join(spellings)
    classes += values.get("class", "").split() + ["unnumbered"] * ("-" in values)
    return Attributes(identifier or values.get("id", ""), classes, values)


def background(element: Attributes) -> str:
    """The colour that an element paints behind its text: "" for none, "?" if unknown."""
    style = _style(element)
    paint = (
        style.get("background-color") or style.get("background") or element.values.get("bgcolor")
    )
    return _colour(paint) or "?" if paint and paint not in ("none", "transparent") else ""


def hiding(element: Attributes, behind: str = WHITE) -> str:
    """Why the text of an element cannot be seen, or ""."""
    style = _style(element)
    if (
        "hidden" in element.values
        or {"hidden", "d-none", "visually-hidden"} & {*element.classes}
        or style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
    ):
        return "hidden"
    colour = style.get("color") or element.values.get("color", "").lower()
    opacities = [style.get("opacity", ""), (rgb := _RGB.fullmatch(colour)) and rgb[4]]
    if colour == "transparent" or any(
        (match := _LENGTH.fullmatch(opacity or "")) and float(match[1]) < _FAINTEST_OPACITY
        for opacity in opacities
    ):
        return "transparent"
    shifts = (
        _points(style.get(side, "")) for side in ("left", "top", "text-indent", "margin-left")
    )
    if any(shift is not None and shift < _OFF_PAGE_POINTS for shift in shifts):
        return "off the page"
    points = _points(style.get("font-size", ""))
    return hidden_reason(_colour(colour), background(element) or behind, points)


def _style(element: Attributes) -> dict[str, str]:
    style = element.values.get("style", "").lower().replace("!important", "")
    rules = (rule.partition(":") for rule in style.split(";"))
    return {name.strip(): setting.strip()[:100] for name, _, setting in rules}


def _points(length: str) -> float | None:
    match = _LENGTH.fullmatch(length)
    return float(match[1]) * _POINTS_PER[match[2]] if match else None


def _colour(written: str) -> str:
    if rgb := _RGB.fullmatch(written):
        return bytes(min(int(channel), 255) for channel in rgb.groups()[:3]).hex()
    if re.fullmatch(r"#[\da-f]{3}", written):
        return "".join(digit * 2 for digit in written[1:])
    return written[1:] if re.fullmatch(r"#[\da-f]{6}", written) else _NAMED_COLOURS.get(written, "")
