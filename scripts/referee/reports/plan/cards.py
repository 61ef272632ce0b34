"""One card for each root cause, and the page's room shared out among them."""

import re
from collections.abc import Iterator

from msgspec import structs

from referee.findings import Effort, Finding, Replacement, Severity
from referee.manuscript.files import Format
from referee.manuscript.model import Location, Manuscript
from referee.panel.issue import MANUAL_CHECK, Bucket, Issue
from referee.reports.model import Report
from referee.reports.plan.model import Card, Group, Kind, Offer, Passage
from referee.reports.plan.phrases import Phrases

LINT_PREFIX = "L-"
_FULL_CARDS = 3
_FEW_CARDS = 6  # as many as fit when there are no others
_LINES = 14  # for the other cards, one each
_LINES_FOR_MINORS = 3  # of those, in any one group
_LINES_FOR_LINT = 3
_SECTION_TITLE = re.compile(r"((?:Part|Chapter|Section|Appendix) [^()]{1,20}) \(.*\)", re.DOTALL)
_EDIT_CONTEXT = 30


def place_of(location: Location | None, paper_format: Format, say: Phrases) -> str:
    """A Word file's lines are those of our reading text, which its author never sees."""
    if location is None:
        return ""
    if location.page:
        address = say("card.page", page=location.page)
    else:
        address = "" if paper_format in (Format.WORD, Format.PDF) else location.address
    titled = _SECTION_TITLE.fullmatch(location.place) if address else None
    return ", ".join(filter(None, (titled[1] if titled else location.place, address)))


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
    full_cards, lines = _FULL_CARDS, _LINES
    if sum(card.kind not in (Kind.NIT, Kind.LINT) for card in cards) <= _FEW_CARDS:
        full_cards = _FEW_CARDS
    for card in cards:
        group = groups[card.kind]
        # An edit nearby may have left a serious issue as it was, so that one stays in sight.
        if card.kind in (Kind.NIT, Kind.EDITED) and not (whole or card.severity.serious):
            group.folded.append(card)
        elif card.kind == Kind.LINT and not whole:
            (group.brief if len(group.brief) < _LINES_FOR_LINT else group.folded).append(card)
        elif whole or (card.severity.serious and full_cards and card.kind != Kind.EDITED):
            full_cards -= 1
            group.full.append(card)
        elif _earns_a_line(card, group, lines):
            lines -= 1
            group.brief.append(card)
        else:
            group.folded.append(card)
    return [group for group in groups.values() if group.cards]


def _earns_a_line(card: Card, group: Group, lines: int) -> bool:
    """However crowded the page, each kind of work shows its worst case."""
    minors = sum(not other.severity.serious for other in group.brief)
    fits = lines > 0 and (card.severity.serious or minors < _LINES_FOR_MINORS)
    return fits or not (group.full or group.brief)


def _offer(edits: list[Replacement], manuscript: Manuscript) -> Offer:
    # Widened edits could overlap each other.
    return Offer(edits, [_in_context(edits[0], manuscript)] if len(edits) == 1 else edits)


def _in_context(edit: Replacement, manuscript: Manuscript) -> Replacement:
    """The same edit with a few whole words of its line on each side."""
    source = manuscript.sources.get(edit.file or manuscript.main)
    start = source.text.find(edit.old) if source else -1
    if source is None or start < 0:
        return edit
    end = start + len(edit.old)
    before = re.split("[\r\n]", source.text[max(start - _EDIT_CONTEXT, 0) : start])[-1]
    after = re.split("[\r\n]", source.text[end : end + _EDIT_CONTEXT])[0]
    before = before.partition(" ")[2] if len(before) == _EDIT_CONTEXT else before.lstrip()
    after = after.rpartition(" ")[0] if len(after) == _EDIT_CONTEXT else after.rstrip()
    return structs.replace(edit, old=before + edit.old + after, new=before + edit.new + after)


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
        offers={
            i.id: _offer(i.edits, report.manuscript) for i in family if i.id in report.acceptable
        },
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
        offers={name: _offer(finding.edits, report.manuscript)} if finding.edits else {},
        tags=[],
        members={name: finding},
    )
