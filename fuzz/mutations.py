"""Changes that byte-wise mutation would seldom hit upon."""

import re
from copy import deepcopy
from random import Random

from lxml import etree

from fuzz.targets import SEPARATOR
from tests.formats.documents import NAMESPACES

# Values at which conversions to numbers, and between cases, go wrong.
EXTREMES = (
    *("", "0", "-1", "0.0", "1e999", "1e-999", "9" * 12, "9" * 400, "9" * 4400, "." + "0" * 400),
    *("²", "½", "٣", "①", "İ", "ß", "ﬁ", "\u0301", "\u2028", "\0", "\r", "\\ud800", "null", "[]"),
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def with_word(text: str, chance: Random, words: list[str]) -> str:
    if (numbers := list(_NUMBER.finditer(text))) and chance.random() < 0.25:
        number = chance.choice(numbers)
        return text[: number.start()] + chance.choice(EXTREMES) + text[number.end() :]
    at = chance.randint(0, len(text))
    return text[:at] + chance.choice(words if chance.random() < 0.9 else EXTREMES) + text[at:]


def with_other_tree(text: str, chance: Random, words: list[str]) -> str:
    """Changes one element of a Word file, so that its XML stays well formed."""
    marked = "</part><part>".join(text.split(SEPARATOR))
    try:
        root = etree.fromstring(f"<parts {NAMESPACES}><part>{marked}</part></parts>")
        elements = root.findall("part//*")
        one, other = chance.choice(elements), chance.choice(elements)
        match chance.randrange(6):
            case 0:
                one.insert(chance.randint(0, len(one)), deepcopy(other))
            case 1:
                one.addnext(deepcopy(other))
            case 2:
                one.getparent().remove(one)
            case 3:
                one.tag = other.tag
            case 4:
                one.text = with_word(one.text or "", chance, words)
            case _:
                one = chance.choice([element for element in elements if element.attrib])
                one.set(chance.choice(one.keys()), chance.choice((*EXTREMES, *other.values())))
    except etree.XMLSyntaxError, IndexError, ValueError:
        return text
    parts = re.split("<part>|<part/>", etree.tostring(root, encoding="unicode"))[1:]
    return SEPARATOR.join(re.sub("</parts?>", "", part) for part in parts)
