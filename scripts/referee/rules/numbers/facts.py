"""The numbers that a paper's experiments produced, from `results.facts.json`, `.csv` or `.tsv`."""

import io
import re
from collections.abc import Iterator
from unicodedata import normalize

from msgspec import Struct

from referee.errors import RefereeError
from referee.manuscript.files import Files
from referee.manuscript.model import Manuscript
from referee.rules.numbers.printed import APART, UNSIGNED, Passage, Values, number, plain
from referee.rules.numbers.quantities import Quantities, Quantity, Role

FACTS_FILES = ("results.facts.json", "results.facts.csv", "results.facts.tsv")
_SMALL_COUNT = 10
_DATED = r"(?:\b(?:in|since|until|before|after)|\bal\.,?) $|\($"

_DECIMAL_COMMA = r"(?:\d{1,3}(?:\.\d{3})+|\d{1,30}),\d{1,30}(?:[eE][-+]?\d{1,3})?"
_EITHER = r"[1-9]\d{0,2}[.,]\d{3}"


class Facts(Struct):
    names: list[str]
    values: Values
    doubts: list[tuple[Values, str]]  # the readings of an ambiguous cell, and what to say of it

    def hold(self, quantity: Quantity) -> bool:
        return self.values.hold(quantity.number, percent=quantity.percent)


def read_json(files: Files, name: str) -> object:
    # Unlike msgspec, this reads the NaN and Infinity that Python's own writer leaves in results.
    import json

    try:
        return json.loads(files.source(name).text)
    except ValueError as error:
        raise RefereeError(f"{name} is not JSON: {error}") from error
    except RecursionError as error:
        raise RefereeError(f"{name} is nested too deeply") from error


def load_facts(files: Files) -> Facts | None:
    """None when there is no facts file."""
    names = [name for name in FACTS_FILES if files.exists(name)]
    values: list[float] = []
    doubts: list[tuple[Values, str]] = []
    for name in names:
        if name.endswith(".json"):
            values += _json_values(read_json(files, name))
            continue
        for written, readings in _sheet_values(files.source(name).text, name):
            if len(readings) == 1:
                values += readings
            else:
                both = " or ".join(f"{reading:g}" for reading in readings)
                doubts.append((Values(readings), f"“{written}” in {name} may mean {both}"))
    return Facts(names, Values(values), doubts) if names else None


def _in_text(text: str) -> list[float]:
    return [number(found).value for found in re.findall(APART + UNSIGNED, plain(text))]


def _json_values(root: object) -> Iterator[float]:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            pending += node.values()
            pending += (key for key in node if re.fullmatch(UNSIGNED, key))
        elif isinstance(node, list):
            pending += node
        elif isinstance(node, str):
            yield from _in_text(node)
        elif isinstance(node, int | float) and not isinstance(node, bool) and abs(node) < 1e300:
            yield node


def _rows(text: str, name: str) -> list[list[str]]:
    """The rows under any title, split at the delimiter that most lines with a digit hold."""
    import csv

    lines = [re.sub(r'"[^"]*"', "", line) for line in text.splitlines() if line.strip(",; \t")]
    data = [line for line in lines[1:] if re.search(r"\d", line)] or lines
    delimiter = next((d for d in "\t;" if 2 * sum(d in line for line in data) >= len(data)), ",")
    one_column = len(lines) > 1 and not any(
        "," in line and re.search("[a-zA-Z]", line) for line in lines
    )
    if delimiter == "," and one_column and re.search("[a-zA-Z]", lines[0]):
        delimiter = ";"
    try:
        rows = [
            [cell.strip() for cell in row]
            for row in csv.reader(io.StringIO(text, newline=None), delimiter=delimiter)
        ]
    except csv.Error as error:
        raise RefereeError(f"{name} is not a table: {error}") from error
    first = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    return rows[first:]


def _ungrouped(cell: str) -> str:
    """1 234,5 or 1'234.5 without its thousands marks."""
    grouped = re.fullmatch(r"[-+]?\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?", cell)
    return re.sub("[ '’]", "", cell) if grouped else cell


def _sheet_values(text: str, name: str) -> Iterator[tuple[str, list[float]]]:
    """Each number of a sheet with its readings: two where the decimal mark cannot be told."""
    cells = [
        _ungrouped(plain(normalize("NFKC", cell))) for row in _rows(text, name) for cell in row
    ]
    tokens = [
        t
        for cell in cells
        for t in re.findall(rf"{APART}(?:{_DECIMAL_COMMA}(?![.,]?\d)|{UNSIGNED})", cell)
    ]
    telling = [token for token in tokens if not re.fullmatch(_EITHER, token)]
    commas = any(re.fullmatch(_DECIMAL_COMMA, token) for token in telling)
    points = any(re.search(r"\.\d+$", token) for token in telling)
    for token in tokens:
        if re.fullmatch(_EITHER, token):
            whole = float(re.sub("[.,]", "", token))
            fraction = float(token.replace(",", "."))
            if "." in token and not commas:
                yield token, [fraction]
            elif commas == points:
                yield token, [fraction, whole]
            else:
                yield token, [fraction if commas and "," in token else whole]
        elif re.fullmatch(_DECIMAL_COMMA, token):
            yield token, [number(token.replace(".", "").replace(",", ".")).value]
        else:
            yield token, [number(token).value]


def unsourced_numbers(before: Manuscript, after: Manuscript, files: Files) -> list[str]:
    """The result-like numbers that an edit adds with no source in the paper or its facts."""
    earlier, later = Quantities(before), Quantities(after)
    kept = set(earlier.text.split("\n\n"))
    changed = (m for m in re.finditer(r"(?:.+\n?)+", later.text) if m[0].rstrip("\n") not in kept)
    stated = [q for match in changed for q in later.of(Passage(later.text, *match.span()))]
    stated = [quantity for quantity in stated if _needs_source(quantity)]
    if not stated:
        return []
    known = Values(earlier.values())
    facts = load_facts(files)
    added = [
        quantity.text
        for quantity in stated
        if not known.hold(quantity.number, percent=quantity.percent)
        and not (facts and facts.hold(quantity))
    ]
    return list(dict.fromkeys(added))


def _needs_source(quantity: Quantity) -> bool:
    value = quantity.number.value
    if quantity.role == Role.FORMULA and not quantity.percent:
        is_value = re.search(r"[=≈<>≤≥] ?$", quantity.before) and not re.match(
            r" ?[\\(+*/·×^]|[A-Za-z]", quantity.after
        )
        return bool(is_value) and (quantity.decimal or value > _SMALL_COUNT)
    year = re.fullmatch(r"(?:19|20)\d\d", quantity.text) and re.search(_DATED, quantity.before)
    return quantity.result_like or quantity.multiplier or (value > _SMALL_COUNT and not year)
