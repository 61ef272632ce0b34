"""Turns a reviewer's answer into findings, each pinned to a passage that is in the paper."""

from collections.abc import Mapping
from functools import cached_property

import msgspec

from referee.findings import Effort, Finding, Replacement, Severity, Site
from referee.manuscript.model import Manuscript
from referee.manuscript.quotes import QuoteIndex
from referee.panel.edits import source_edit
from referee.panel.items import clipped
from referee.panel.state import CitedClaim, Filing, Rejection
from referee.panel.tasks import Answer, Item, Role, entries

_ECHOED_FIELDS = ("severity", "section", "summary", "evidence_quote", "close_criterion")
_LONGEST_SUGGESTION = 400
_LONGEST_CLAIM = 120
_FAULTS = {
    "partly": (Severity.MINOR, "supports only part of this claim"),
    "unsupported": (Severity.MAJOR, "does not support this claim"),
}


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
        if self.index.is_vague(quote):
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


class CitingText(Text):
    """The paper, with the claims that one reader is to judge and their sources by key."""

    def __init__(
        self, manuscript: Manuscript, claims: Mapping[str, CitedClaim], sources: Mapping[str, Text]
    ) -> None:
        super().__init__(manuscript)
        self.claims, self.sources = claims, sources


def take_filing(filing: Filing, answer: Answer, reviewer: str, text: Text) -> list[str]:
    """Add an answer to a reviewer's filing, and return what was wrong with it."""
    if isinstance(text, CitingText):
        return _take_support(filing, answer, reviewer, text)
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
        text.find(quote)
        for quote in entry.get("further_quotes", ())
        if not text.index.is_vague(quote)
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


def _take_support(filing: Filing, answer: Answer, reviewer: str, text: CitingText) -> list[str]:
    """A verdict counts only with a quote that is in the source. Nothing else becomes a finding."""
    waiting = (name for name in text.claims if name not in filing.claims_judged)
    problems = dict.fromkeys(waiting, "it has no verdict under `support`")
    for entry, problem in entries(answer, Role.REVIEWER, "support"):
        name = entry.get("claim") if isinstance(entry, dict) else None
        if isinstance(name, str) and name in problems:
            if problem := problem or _take_verdict(filing, entry, reviewer, text):
                problems[name] = problem
            else:
                del problems[name]
                filing.claims_judged.append(name)
    unjudged = {
        name: f"No verdict with a verified quote came for {_claim_named(claim, text)}."
        for name, claim in text.claims.items()
    }
    gaps = set(unjudged.values())
    filing.not_checked = [note for note in filing.not_checked if note not in gaps]
    filing.not_checked += [unjudged[name] for name in problems]
    if problems and not filing.claims_judged:
        filing.rejected = [_rejection({}, reviewer, "no-quote", "no claim got a usable verdict")]
    else:
        filing.rejected = []
    return [f"{name}: {problem}" for name, problem in problems.items()]


def _take_verdict(filing: Filing, entry: Item, reviewer: str, text: CitingText) -> str | None:
    claim, verdict = text.claims[entry["claim"]], entry["verdict"]
    if verdict == "unverifiable":
        filing.not_checked.append(f"Unverifiable, {_claim_named(claim, text)}: {entry['reason']}")
        return None
    try:
        found = text.sources[claim.key].pin(entry.get("source_quote", ""))
    except UnusableQuoteError as error:
        return f"the source_quote, which must come from [{claim.key}], {error}"
    evidence = f"[{claim.key}] ({found.location.address}) says: “{' '.join(found.quote.split())}”"
    if verdict == "supported":
        filing.confirmed.append(f"Supported, {_claim_named(claim, text)}. {evidence}")
        return None
    severity, fault = _FAULTS[verdict]
    location = text.manuscript.locate(*claim.span)
    finding = Finding(
        severity=Severity(entry.get("severity", severity)),
        section=location.place,
        summary=f"{entry['reason']} {evidence}",
        evidence_quote=text.manuscript.text[slice(*claim.span)],
        close_criterion=f"The sentence says what [{claim.key}] shows, or no longer rests on it.",
        raised_by=[reviewer],
        title=f"[{claim.key}] {fault}",
        category="claims",
        location=location,
        span=claim.span,
    )
    filing.findings.append(finding)
    return None


def _claim_named(claim: CitedClaim, text: Text) -> str:
    sentence = clipped(" ".join(text.manuscript.text[slice(*claim.span)].split()), _LONGEST_CLAIM)
    return f"“{sentence}” ({text.manuscript.locate(*claim.span).address}) against [{claim.key}]"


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
