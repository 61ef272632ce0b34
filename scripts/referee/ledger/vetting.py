"""Tracks how much of the paper, as it is now, the last review still speaks for.

A review vouches for the paragraphs that it read. A patch, or an edit that closed an issue, carries
that over to the new wording. Any other edit has been seen by nobody.
"""

from referee.ledger.records import Ledger
from referee.panel.changes import Change, changes_since, with_changes
from referee.panel.inventory import Range


def unvetted(ledger: Ledger, text: str) -> list[Change]:
    return changes_since(ledger.vetted, text)


def vet_patch(ledger: Ledger, before: str, after: str) -> None:
    if not ledger.vetted:
        return
    by_hand = unvetted(ledger, before)
    patched = [
        change
        for change in unvetted(ledger, after)
        if not any(_touch(change.old, other.old) for other in by_hand)
    ]
    ledger.vetted = with_changes(ledger.vetted, after, patched)


def vet_closure(ledger: Ledger, text: str, snippets: list[Range]) -> None:
    """Only a change that is shown by a snippet in each of its paragraphs counts as seen."""
    if not ledger.vetted:
        return
    seen = [
        change
        for change in unvetted(ledger, text)
        if sum(_touch(change.span, span) for span in snippets)
        >= max(change.new[1] - change.new[0], 1)
    ]
    ledger.vetted = with_changes(ledger.vetted, text, seen)


def _touch(one: Range, other: Range) -> bool:
    """Whether two ranges overlap, where an empty one counts for the point at which it stands."""
    if one[0] == one[1] or other[0] == other[1]:
        return one[0] <= other[1] and other[0] <= one[1]
    return one[0] < other[1] and other[0] < one[1]
