"""Tracks how much of the paper, as it is now, the last review still speaks for.

A review vouches for the paragraphs that it read. A patch, or an edit that closed an issue, carries
that over to the new wording. Any other edit has been seen by nobody.
"""

from referee.ledger.records import Ledger
from referee.manuscript.model import Manuscript
from referee.panel.changes import Change, body_of, changes_since, with_changes
from referee.panel.inventory import Range


def unvetted(ledger: Ledger, manuscript: Manuscript) -> list[Change]:
    return changes_since(ledger.vetted, body_of(manuscript))


def vet_patch(ledger: Ledger, before: Manuscript, after: Manuscript) -> None:
    if not ledger.vetted:
        return
    by_hand = unvetted(ledger, before)
    patched = [
        change
        for change in unvetted(ledger, after)
        if not any(_touch(change.old, other.old) for other in by_hand)
    ]
    ledger.vetted = with_changes(ledger.vetted, body_of(after), patched)


def vet_closure(ledger: Ledger, manuscript: Manuscript, snippets: list[Range]) -> None:
    """Only a change that is shown by a snippet in each of its paragraphs counts as seen."""
    if not ledger.vetted:
        return
    seen = [
        change
        for change in unvetted(ledger, manuscript)
        if sum(_touch(change.span, span) for span in snippets)
        >= max(change.new[1] - change.new[0], 1)
    ]
    ledger.vetted = with_changes(ledger.vetted, body_of(manuscript), seen)


def _touch(one: Range, other: Range) -> bool:
    """Whether two ranges overlap, where an empty one counts for the point at which it stands."""
    if one[0] == one[1] or other[0] == other[1]:
        return one[0] <= other[1] and other[0] <= one[1]
    return one[0] < other[1] and other[0] < one[1]
