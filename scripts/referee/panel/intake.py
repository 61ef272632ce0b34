"""Turns a reviewer's answer into findings, each pinned to a passage that is in the paper."""

from functools import cached_property

import msgspec

from referee.findings import Effort, Finding, Replacement, Severity, Site
from referee.manuscript.model import Manuscript
from referee.manuscript.quotes import QuoteIndex, too_short
from referee.panel.edits import source_edit
from referee.panel.items import clipped
from referee.panel.state import Filing, Rejection
from referee.panel.tasks import Answer, Item, Role, entries

_ECHOED_FIELDS = ("severity", "section", "summary", "evidence_quote", "close_criterion")
_LONGEST_SUGGESTION = 400


class UnusableQuoteError(Exception):
    """The message tells the model how to mend the quote."""


class Text:
    """One version of the paper, against which quotes are checked."""

    def __init__(self, manuscript: Manuscript) -> None:
        self.manuscript = manuscript

    @cached_property
    def index(self) -> QuoteIndex:
        return QuoteIndex(self.manuscript)

    def find(self, quote: str, section: str = "") -> Site | None:
        match = self.index.find(quote, section)
        if match is None:
            return None
        span = (match.start, match.end)
        return Site(quote, self.manuscript.locate(*span), span)

    def pin(self, quote: str, section: str = "") -> Site:
        """Where a quote stands, if it is in the paper and long enough to say so."""
        if too_short(quote):
            raise UnusableQuoteError("is too short to identify a place; quote a whole clause")
        if site := self.find(quote, section):
            return site
        nearest = self.nearest(quote)
        hint = f"; the nearest passage is: {nearest}" if nearest else ""
        raise UnusableQuoteError(f"is not in the paper{hint}")

    def nearest(self, quote: str) -> str | None:
        span = self.index.nearest(quote)
        if span is None:
            return None
        passage = " ".join(self.manuscript.text[span.start : span.end].split())
        return clipped(passage, _LONGEST_SUGGESTION)


def take_filing(filing: Filing, answer: Answer, reviewer: str, text: Text) -> list[str]:
    """Add an answer to a reviewer's filing, and return what was wrong with it."""
    rejected = []
    for entry, problem in entries(answer, Role.REVIEWER):
        if problem:
            rejected.append(_rejection(entry, reviewer, _why_invalid(entry), problem))
            continue
        try:
            finding = pinned_finding(entry, reviewer, text)
        except UnusableQuoteError as error:
            rejected.append(_rejection(entry, reviewer, "no-quote", f"the quote {error}"))
            continue
        if not any(same_words(finding, earlier) for earlier in filing.findings):
            filing.findings.append(finding)
            # A finding that comes back mended takes the place of its rejected self.
            filing.rejected = [old for old in filing.rejected if old.summary != finding.summary]
    repeated = {rejection.summary for rejection in rejected}
    filing.rejected = [old for old in filing.rejected if old.summary not in repeated] + rejected
    filing.confirmed = _notes(answer, "confirmed") or filing.confirmed
    filing.not_checked = _notes(answer, "not_checked") or filing.not_checked
    if isinstance(answer.get("report"), str):
        filing.report = answer["report"] or filing.report
    return [_complaint(rejection) for rejection in rejected]


def pinned_finding(entry: Item, raised_by: str, text: Text) -> Finding:
    site = text.pin(entry["evidence_quote"], entry["section"])
    further = (
        text.find(quote) for quote in entry.get("further_quotes", ()) if not too_short(quote)
    )
    edit = None
    if "edit" in entry and site.span:
        edit = source_edit(text.manuscript, site.span, msgspec.convert(entry["edit"], Replacement))
    return Finding(
        severity=Severity(entry["severity"]),
        section=entry["section"].strip() or site.location.place,
        summary=entry["summary"],
        evidence_quote=entry["evidence_quote"],
        close_criterion=entry["close_criterion"],
        raised_by=[raised_by],
        title=entry.get("title", ""),
        category=entry.get("category", ""),
        effort=Effort(entry.get("effort", Effort.EDIT)),
        location=site.location,
        span=site.span,
        sites=[other for other in further if other and other.span != site.span],
        edits=[edit] if edit else [],
    )


def same_words(one: Finding, other: Finding) -> bool:
    return one.span == other.span and one.summary == other.summary


def _notes(answer: Answer, key: str) -> list[str]:
    return [note for note, problem in entries(answer, Role.REVIEWER, key) if not problem]


def _why_invalid(entry: object) -> str:
    if isinstance(entry, dict) and not entry.get("evidence_quote"):
        return "no-quote"
    if isinstance(entry, dict) and "close_criterion" not in entry:
        return "no-criterion"
    return "malformed"


def _rejection(entry: object, reviewer: str, why: str, reason: str) -> Rejection:
    fields = entry if isinstance(entry, dict) else {"summary": entry}
    echoed = {name: str(fields.get(name, "")) for name in _ECHOED_FIELDS}
    return Rejection(why=why, reason=reason, raised_by=[reviewer], **echoed)


def _complaint(rejection: Rejection) -> str:
    filed = "".join(f"\n  {name}: {clipped(getattr(rejection, name))}" for name in _ECHOED_FIELDS)
    return f"In this finding, {rejection.reason}{filed}"
