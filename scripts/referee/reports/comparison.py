"""A comparison as text, with removed words as [-these-] and added ones as {+these+}."""

from collections.abc import Iterator
from itertools import groupby

from referee.panel.comparison.model import Comparison, Difference, Status
from referee.reports.text import counted, one_line

_CONTEXT = 60  # characters on each side of an edit
_LONGEST_LINE = 200
_MOST_NUMBERS = 12


def comparison_text(comparison: Comparison) -> str:
    if comparison.same:
        return "\n".join(["No differences.", *map(one_line, comparison.limits)])
    groups = {
        "Sections": map(_heading, comparison.sections),
        "Theorems": map(_with_edits, comparison.theorems),
        "Equations": map(_with_edits, comparison.equations),
        "Figures, tables and algorithms": map(_heading, comparison.floats),
        "Numbers": _numbers(comparison.numbers),
        "Citations": map(_citation, comparison.citations),
        "Passages": map(_with_edits, comparison.passages),
    }
    listed = {title: "\n".join(lines) for title, lines in groups.items()}
    blocks = [f"{title}\n{lines}" for title, lines in listed.items() if lines]
    return "\n\n".join([*blocks, *map(one_line, comparison.limits), _tally(comparison)])


def marked_up(difference: Difference, context: int = _CONTEXT) -> str:
    """Its text with the edits marked, and long unchanged stretches cut to `context`."""
    side = difference.latest
    if difference.status in (Status.ADDED, Status.REMOVED):
        return one_line(_marks(*(s.text if s else "" for s in (difference.old, difference.new))))
    parts: list[str] = []
    at = 0
    for edit in difference.edits:
        start, end = (offset - side.span[0] for offset in edit.new)
        parts.append(_shortened(side.text[at:start], context if parts else 0, context))
        parts.append(_marks(edit.removed, edit.added) + " " * (not edit.added))
        at = end
    return one_line("".join([*parts, _shortened(side.text[at:], context, 0)]))


def changes_listing(passages: list[Difference]) -> str:
    """For a model, which must be able to quote either version."""
    entries = []
    for passage in passages:
        lines = [f"## {passage.id}: {_status(passage)}, in {passage.latest.name or 'the opening'}"]
        if passage.status == Status.CHANGED:
            lines.append(f"Edits: {marked_up(passage)}")
        if passage.old and passage.status != Status.MOVED:
            lines.append(f"Before: {passage.old.text}")
        if passage.new:
            lines.append(f"Now: {passage.new.text}")
        entries.append("\n\n".join(lines))
    return "\n\n".join(entries)


def _marks(removed: str, added: str) -> str:
    return f"[-{removed}-]" * bool(removed) + f"{{+{added}+}}" * bool(added)


def _shortened(text: str, head: int, tail: int) -> str:
    if len(text) <= head + tail + _CONTEXT // 2:
        return text
    opening, closing = text[:head], text[len(text) - tail :]
    return f"{opening.rpartition(' ')[0] or opening} … {closing.partition(' ')[2] or closing}"


def _status(difference: Difference) -> str:
    both = difference.moved and difference.status == Status.CHANGED
    return "moved, changed" if both else difference.status


def _heading(difference: Difference) -> str:
    old, side = difference.old, difference.latest
    was = f" (was {old.name})" if old and old.name and old.name != side.name else ""
    place = ", ".join(filter(None, (side.name + was, side.address)))
    return f"  {_status(difference):<8} {one_line(f'{difference.id} {place}')}"


def _with_edits(difference: Difference) -> str:
    return f"{_heading(difference)}\n      {marked_up(difference)}"


def _citation(difference: Difference) -> str:
    side = difference.latest
    line = f"  {difference.status:<8} {one_line(f'[{side.name}] {side.text}', _LONGEST_LINE)}"
    if difference.old and difference.new:
        line += f"\n      was {one_line(difference.old.text, _LONGEST_LINE)}"
    return line


def _numbers(numbers: list[Difference]) -> Iterator[str]:
    for (status, place), group in groupby(numbers, lambda n: (n.status, n.latest.name)):
        found = list(group)
        values = [" → ".join(side.text for side in (n.old, n.new) if side) for n in found]
        if status != Status.CHANGED and len(values) > _MOST_NUMBERS:
            values[_MOST_NUMBERS:] = [f"and {len(values) - _MOST_NUMBERS} more"]
        where = ", ".join(filter(None, (place, found[0].latest.address)))
        yield f"  {status:<8} {one_line(where)}: {one_line('; '.join(values))}"


def _tally(comparison: Comparison) -> str:
    counts = {
        "passage": comparison.passages,
        "section": comparison.sections,
        "theorem": comparison.theorems,
        "equation": comparison.equations,
        "number": comparison.numbers,
        "citation": comparison.citations,
    }
    return f"Differences: {', '.join(counted(len(found), noun) for noun, found in counts.items())}."
