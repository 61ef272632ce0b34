"""One card for each root cause, and the page's room shared out among them."""

from collections.abc import Iterator

from referee.findings import Effort, Finding, Severity
from referee.manuscript.files import Format
from referee.manuscript.model import Location
from referee.panel.issue import MANUAL_CHECK, Bucket, Issue
from referee.reports.model import Report
from referee.reports.plan.model import Card, Group, Kind, Passage
from referee.reports.plan.phrases import Phrases

LINT_PREFIX = "L-"
FULL_CARDS = 5
BRIEF_CARDS = 14
BRIEF_LINT = 4


def place_of(location: Location | None, paper_format: Format, say: Phrases) -> str:
    """A Word file's lines are those of our reading text, which its author never sees."""
    if location is None:
        return ""
    if location.page:
        address = say("card.page", page=location.page)
    else:
        address = "" if paper_format in (Format.WORD, Format.PDF) else location.address
    return ", ".join(filter(None, (location.place, address)))


def passages_of(finding: Finding, paper_format: Format, say: Phrases) -> Iterator[Passage]:
    place = place_of(finding.location, paper_format, say) or finding.section
    yield Passage(finding.evidence_quote, place, finding.location, finding.span)
    for site in finding.sites:
        place = place_of(site.location, paper_format, say)
        yield Passage(site.quote, place, site.location, site.span)


def lint_findings(report: Report) -> dict[str, Finding]:
    return {f"{LINT_PREFIX}{number}": finding for number, finding in enumerate(report.findings, 1)}


def groups_of(report: Report, say: Phrases, whole: bool) -> list[Group]:
    cards = [issue_card(family, report, say) for family in _families(report)]
    cards += (_lint_card(name, f, report, say) for name, f in lint_findings(report).items())
    groups = {kind: Group(kind, say(f"group.{kind}")) for kind in Kind}
    room = {"full": FULL_CARDS, "brief": BRIEF_CARDS, "lint": BRIEF_LINT}
    for card in cards:
        group = groups[card.kind]
        pending = card.kind not in (Kind.EDITED, Kind.LINT)
        lines = "lint" if card.kind == Kind.LINT else "brief"
        # However crowded the page, each kind of work shows its worst case.
        first = not (group.full or group.brief)
        if whole or (pending and card.severity.serious and room["full"]):
            room["full"] -= 1
            group.full.append(card)
        elif card.kind not in (Kind.NIT, Kind.EDITED) and (room[lines] > 0 or first):
            room[lines] -= 1
            group.brief.append(card)
        else:
            group.folded.append(card)
    return [group for group in groups.values() if group.cards]


def _families(report: Report) -> list[list[Issue]]:
    """Open issues by root cause, which may itself be closed. Edited ones stand apart."""
    causes = {issue.id: issue.cause for issue in report.issues}
    edited = set(report.awaiting_closer)
    families: dict[tuple[str, bool], list[Issue]] = {}
    for issue in report.open_issues:
        chain = [issue.id]
        while (cause := causes.get(chain[-1])) and cause not in chain:
            chain.append(cause)
        root = min(chain[chain.index(cause) :]) if cause else chain[-1]
        families.setdefault((root, issue.id in edited), []).append(issue)
    return list(families.values())


def issue_card(family: list[Issue], report: Report, say: Phrases) -> Card:
    lead = family[0]
    # A serious question to the author is never hidden behind a fix of the same cause.
    asking = (i for i in family if i.severity.serious and i.bucket == Bucket.AUTHOR_REQUIRED)
    demanding = next(asking, lead)
    passages = [p for issue in family for p in passages_of(issue, report.manuscript.format, say)]
    came_back = report.history.came_back if report.history else []
    tags = {
        "manual_check": any(issue.category == MANUAL_CHECK for issue in family),
        "unverified": lead.unverified,
        "contested": lead.contested,
        "came_back": any(issue.id in came_back for issue in family),
        "new": bool(report.history and lead.id in report.history.new),
    }
    return Card(
        id=lead.id,
        kind=_kind(demanding, report),
        severity=lead.severity,
        headline=lead.headline,
        summary=lead.summary if lead.title else "",
        action=demanding.reason or demanding.close_criterion,
        passages=_distinct(passages),
        falls=list(dict.fromkeys(name for issue in family for name in issue.falls_with)),
        edits={issue.id: issue.edits for issue in family if issue.id in report.acceptable},
        tags=[say(f"tag.{tag}") for tag, holds in tags.items() if holds],
        members={issue.id: issue for issue in family},
    )


def _kind(issue: Issue, report: Report) -> Kind:
    if issue.id in report.awaiting_closer:
        return Kind.EDITED
    if issue.id in report.acceptable:
        return Kind.ACCEPT
    if not issue.blocks_gate:
        return Kind.NIT if issue.severity == Severity.NIT else Kind.MINOR
    if issue.bucket == Bucket.FIX_NOW:
        return Kind.FIX
    return Kind.NEW_WORK if issue.effort == Effort.NEW_WORK else Kind.DECIDE


def _distinct(passages: list[Passage]) -> list[Passage]:
    """Two reviewers seldom cut the same passage at the same words."""
    kept: list[Passage] = []
    for passage in passages:
        if not any(_same_passage(passage, other) for other in kept):
            kept.append(passage)
    return kept


def _same_passage(one: Passage, other: Passage) -> bool:
    if one.span and other.span:
        return one.span[0] < other.span[1] and other.span[0] < one.span[1]
    return one.quote == other.quote


def _lint_card(name: str, finding: Finding, report: Report, say: Phrases) -> Card:
    return Card(
        id=name,
        kind=Kind.LINT,
        severity=finding.severity,
        headline=finding.summary,
        summary="",
        action=finding.close_criterion,
        passages=list(passages_of(finding, report.manuscript.format, say)),
        falls=[],
        edits={name: finding.edits} if finding.edits else {},
        tags=[finding.rule or ""],
        members={name: finding},
    )
