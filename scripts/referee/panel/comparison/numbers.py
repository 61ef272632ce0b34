"""The reported numbers that the changed passages alter, add or remove."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator

from referee.panel.comparison.model import Difference, Side, Status
from referee.panel.comparison.version import Version
from referee.panel.inventory import Range
from referee.rules.numbers.printed import Passage
from referee.rules.numbers.quantities import Quantities, Quantity

_SMALL = 10
_LONGEST_SWAP = 80  # characters; in a longer edit, one number need not stand for another


def number_differences(old: Version, new: Version, passages: list[Difference]) -> list[Difference]:
    if not passages:
        return []
    before, after = _Numbers(old), _Numbers(new)
    return [found for passage in passages for found in _in_passage(passage, before, after)]


class _Numbers:
    def __init__(self, version: Version) -> None:
        self._version, self._quantities = version, Quantities(version.manuscript)

    def of(self, side: Side | None) -> list[Quantity]:
        if side is None:
            return []
        pointers = {pointer.start for pointer in self._version.pointers(side.span)}
        found = self._quantities.of(Passage(self._quantities.text, *side.span))
        return [quantity for quantity in found if quantity.span.start not in pointers]

    def side(self, quantity: Quantity) -> Side:
        return self._version.side((quantity.span.start, quantity.span.end), text=quantity.text)


def _in_passage(passage: Difference, before: _Numbers, after: _Numbers) -> Iterator[Difference]:
    if passage.status == Status.MOVED:
        return
    olds, news = before.of(passage.old), after.of(passage.new)
    # A number that is only elsewhere in its passage is the same number.
    fewer = Counter(q.text for q in olds) - Counter(q.text for q in news)
    more = Counter(q.text for q in news) - Counter(q.text for q in olds)
    gone, come = ([], []) if passage.edits else (olds, news)
    swapped = set()
    added = sum(len(edit.added) for edit in passage.edits)
    rewritten = added > max(len(passage.latest.text) // 2, _LONGEST_SWAP)
    for edit in passage.edits:
        was, now = _touching(olds, edit.old), _touching(news, edit.new)
        short = max(len(edit.removed), len(edit.added)) <= _LONGEST_SWAP
        if rewritten or not short or len(was) != len(now):
            gone, come = gone + was, come + now
            continue
        for one, other in zip(was, now, strict=True):
            if one.text != other.text and one.span.start not in swapped:
                swapped.add(one.span.start)
                fewer[one.text] -= 1
                more[other.text] -= 1
                yield Difference(status=Status.CHANGED, old=before.side(one), new=after.side(other))
    for quantity in _results(gone, fewer):
        yield Difference(status=Status.REMOVED, old=before.side(quantity), new=None)
    for quantity in _results(come, more):
        yield Difference(status=Status.ADDED, old=None, new=after.side(quantity))


def _touching(quantities: list[Quantity], span: Range) -> list[Quantity]:
    first = bisect_left(quantities, span[0], key=lambda quantity: quantity.span.end)
    return quantities[first : bisect_right(quantities, span[1], key=lambda q: q.span.start)]


def _results(quantities: list[Quantity], surplus: Counter[str]) -> Iterator[Quantity]:
    """Leaves out small whole numbers, which are mostly indices, powers and names."""
    for quantity in quantities:
        telling = quantity.result_like or abs(quantity.number.value) > _SMALL
        if surplus[quantity.text] > 0 and telling:
            surplus[quantity.text] -= 1
            yield quantity
