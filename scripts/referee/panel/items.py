"""How a finding is shown to those who judge it, and how findings are dealt into tasks."""

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

from referee.findings import Finding
from referee.panel.issue import Issue
from referee.panel.state import Review
from referee.panel.tasks import Item, batches

_LONGEST_FIELD = 1200
_LONGEST_FURTHER_QUOTE = 300
_MOST_FURTHER_QUOTES = 4


def clipped(text: str, length: int = _LONGEST_FIELD) -> str:
    return text if len(text) <= length else f"{text[:length]} [...]"


def position(finding: Finding) -> int:
    """Its first passage, so that both sides of one contradiction sort together."""
    spans = [finding.span, *(site.span for site in finding.sites)]
    return min((span[0] for span in spans if span), default=0)


def finding_item(key: str, finding: Finding) -> Item:
    """Leaves out who raised it and how often, which would sway a judge."""
    item: Item = {
        "id": key,
        "severity": finding.severity,
        "section": clipped(finding.section, _LONGEST_FURTHER_QUOTE),
        "summary": clipped(finding.summary),
        "evidence_quote": clipped(finding.evidence_quote),
        "close_criterion": clipped(finding.close_criterion),
    }
    if sites := finding.sites[:_MOST_FURTHER_QUOTES]:
        item["further_quotes"] = [clipped(site.quote, _LONGEST_FURTHER_QUOTE) for site in sites]
    return item


def by_volume(
    review: Review,
    issues: Mapping[str, Issue],
    item: Callable[[str, Issue], Item],
    most: int | None = None,
) -> Iterator[tuple[list[str], list[str]]]:
    """Batches of issues in reading order, each with the pages that its judge needs."""
    ordered = sorted(issues, key=lambda key: issues[key].span or (0, 0))
    for volume, keys in groupby(ordered, lambda key: review.volume_of(issues[key])):
        for batch in batches(list(keys), lambda key: item(key, issues[key]), most):
            yield batch, list(volume.pages)
