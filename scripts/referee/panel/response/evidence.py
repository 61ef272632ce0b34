"""Verifies that a change which a model names was really made."""

from collections.abc import Sequence

from referee.manuscript.quotes import QuoteIndex, too_short
from referee.panel.comparison.model import Difference, Side, Status
from referee.panel.intake import Text
from referee.panel.inventory import Range
from referee.panel.response.points import text_as_manuscript
from referee.panel.response.state import Evidence
from referee.panel.tasks import Item

NO_SUBMITTED_VERSION = "no change can be claimed, as the submitted version was not given"


class Revision:
    """The paper as it is, as it was submitted, and the changes between the two."""

    def __init__(self, now: Text, submitted: Text | None, changes: Sequence[Difference]) -> None:
        self.now, self.submitted = now, submitted
        self._changes = {change.id: change for change in changes}

    def verify(self, claimed: Sequence[Item]) -> tuple[list[Evidence], list[str]]:
        """The claims that hold, and why each of the others does not."""
        outcomes = [self._verify(item["change"].strip().upper(), item["quote"]) for item in claimed]
        return (
            list(dict.fromkeys(found for found in outcomes if isinstance(found, Evidence))),
            [found for found in outcomes if isinstance(found, str)],
        )

    def _verify(self, name: str, quote: str) -> Evidence | str:
        if self.submitted is None:
            return NO_SUBMITTED_VERSION
        change = self._changes.get(name)
        if change is None:
            return f"there is no change {name}"
        if too_short(quote):
            return f"the quote for {name} is too short; quote a whole clause"
        old, new = change.old, change.new
        in_new = _within(self.now, new, quote)
        in_old = _within(self.submitted, old, quote)
        if new and in_new and change.moved:
            return Evidence(name, quote, new.name, new.address)
        if new and in_new and _shows(in_new, change.status, [edit.new for edit in change.edits]):
            if not self.submitted.index.find(quote):
                return Evidence(name, quote, new.name, new.address)
        elif old and in_old and _shows(in_old, change.status, [edit.old for edit in change.edits]):
            if not self.now.index.find(quote):
                return Evidence(name, quote, change.latest.name, change.latest.address, True)
        elif not (in_new or in_old):
            return f"the quote for {name} is in neither its Before nor its Now"
        return f"the quote for {name} shows no change, as both versions have it"


def _within(version: Text, side: Side | None, quote: str) -> Range | None:
    """Where a quote stands in one side of a change."""
    if side is None:
        return None
    match = version.index.find(quote)
    if match and match.start < side.span[1] and side.span[0] < match.end:
        return match.start, match.end
    if match and (own := QuoteIndex(text_as_manuscript(side.text)).find(quote)):
        return side.span[0] + own.start, side.span[0] + own.end
    return None


def _shows(quoted: Range, status: Status, edits: list[Range]) -> bool:
    """A quote that differs only by renumbering or by format touches no edit."""
    return status != Status.CHANGED or any(a <= quoted[1] and quoted[0] <= b for a, b in edits)
