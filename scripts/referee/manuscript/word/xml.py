"""The names of WordprocessingML, and small ways to read its elements."""

import re

from lxml import etree

Element = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
VAL = f"{W}val"

# What accepting every tracked change removes.
REMOVED = (f"{W}del", f"{W}moveFrom")

_OFF = ("0", "false", "off")
_INTEGER = re.compile(r"-?\d{1,9}")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def child(element: Element | None, *path: str) -> Element | None:
    """The first element down a path of tags. Much quicker than `find`."""
    for tag in path:
        if element is None:
            break
        element = next(element.iterchildren(tag), None)
    return element


def value(element: Element | None, *path: str) -> str:
    found = child(element, *path)
    return "" if found is None else found.get(VAL, "")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and _INTEGER.fullmatch(text) else default


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get(VAL) not in _OFF
