"""Joins findings that are the same issue. The merger names groups; code builds the rows."""

import re
from typing import Any

from msgspec import structs

from referee.findings import Finding, Site
from referee.panel.issue import Issue
from referee.panel.items import clipped, position
from referee.panel.state import Candidate, Rejection, Review, Stage, Standing
from referee.panel.tasks import MAX_READ_BYTES, Answer, Item, Role, Task, batches, entries

_LONGEST_QUOTE = 100
_LONGEST_SUMMARY = 400
_SHORTEST_SUMMARY = 120
_LONGEST_SECTION = 30
_ITEM_OVERHEAD = 120
_NO_CRITERION = re.compile(
    r"\W*(?:n/?a|none|null|tbd|todo|unknown|(?:please )?fix(?: it| this)?)?\W*", re.IGNORECASE
)
# A repeat joins the earliest of these that its group holds.
_PRECEDENCE = (Standing.SURVIVED, Standing.KNOWN, Standing.CLOSED, Standing.REFUTED)


def begin(review: Review) -> None:
    review.groups = [[key] for key in (*review.candidates, *review.pending)]
    review.proposed_groups = {}


def merge_tasks(review: Review, prefix: str) -> list[Task]:
    """One task for each stretch of the paper in which a new finding has company."""
    groups = {_leader(review, group): group for group in review.groups}
    leaders = sorted(groups, key=lambda key: position(_finding(review, key)))
    stretches = [
        batch
        for batch in batches(leaders, lambda key: merger_item(review, key))
        if len(batch) > 1 and any(key in review.pending for key in batch)
    ]
    return [
        Task(id=f"{prefix}-{number}", role=Role.MERGER, items=batch)
        for number, batch in enumerate(stretches, 1)
    ]


def was_split(review: Review, tasks: list[Task]) -> bool:
    """Whether some pair of findings was never shown to one merger."""
    return bool(tasks) and len(tasks[0].items) < len(review.pending) + len(review.candidates)


def merger_item(review: Review, key: str) -> Item:
    finding = _finding(review, key)
    item: Item = {"id": key, "section": clipped(finding.section, _LONGEST_SECTION)}
    if review.stage == Stage.MERGE_ACROSS:
        # What is left to find is one fault quoted at distant places, so all must fit in one file.
        room = max(MAX_READ_BYTES // len(review.groups) - _ITEM_OVERHEAD, _SHORTEST_SUMMARY)
        item["summary"] = clipped(". ".join(filter(None, (finding.title, finding.summary))), room)
    else:
        item["summary"] = clipped(finding.summary, _LONGEST_SUMMARY)
        item["evidence_quote"] = clipped(finding.evidence_quote, _LONGEST_QUOTE)
        item["at"] = finding.location.address if finding.location else ""
    return item if key in review.pending else {**item, "seen_earlier": True}


def take_groups(review: Review, task: Task, answer: Answer) -> list[str]:
    groups, complaints = [], []
    for group, problem in entries(answer, Role.MERGER):
        if problem:
            complaints.append(f"Each group is a list of ids: {problem}. Send all groups again.")
        else:
            groups.append([key for key in group if key in task.items])
    review.proposed_groups[task.id] = groups
    return complaints


def apply_groups(review: Review) -> None:
    """Join the proposed groups. An id counts where it first appears; one left out stays alone."""
    unjoined = {_leader(review, group): group for group in review.groups}
    joined = [
        [member for key in proposal for member in unjoined.pop(key, ())]
        for _, proposals in sorted(review.proposed_groups.items())
        for proposal in proposals
    ]
    review.groups = [group for group in (*joined, *unjoined.values()) if group]
    review.proposed_groups = {}


def settle(review: Review) -> None:
    """Turn this round's groups into new candidates, or into repeats of earlier ones."""
    for group in sorted(_with_copies_joined(review), key=lambda keys: min(map(_number, keys))):
        fresh = sorted((key for key in group if key in review.pending), key=_number)
        findings = [review.pending[key] for key in fresh]
        earlier = [review.candidates[key] for key in group if key in review.candidates]
        if findings and earlier:
            repeated = min(earlier, key=lambda candidate: _PRECEDENCE.index(candidate.standing))
            _repeat(repeated, findings, len(review.rounds))
        elif any(map(_has_criterion, findings)):
            issue = _row(findings, id=fresh[0], round=len(review.rounds))
            review.candidates[fresh[0]] = Candidate(issue, Standing.NEW)
        elif findings:
            review.no_criterion.append(_without_criterion(_row(findings, id=fresh[0])))
    review.pending, review.groups = {}, []


def _with_copies_joined(review: Review) -> list[list[str]]:
    """The same words about the same passage are one issue, whatever the merger said."""
    joined: list[list[str]] = []
    homes: dict[tuple[object, str], list[str]] = {}
    for group in review.groups:
        findings = [_finding(review, key) for key in group]
        findings += [m for f in findings if isinstance(f, Issue) for m in f.members]
        marks = [(finding.span, finding.summary) for finding in findings]
        home = next((homes[mark] for mark in marks if mark in homes), None)
        if home is None:
            joined.append(home := [])
        home += group
        homes.update({mark: home for mark in marks if mark not in homes})
    return joined


def _repeat(candidate: Candidate, findings: list[Finding], round_number: int) -> None:
    old = candidate.issue
    worse = _most_severe(findings).severity.rank < _most_severe([old, *old.members]).severity.rank
    requoted = [finding for finding in findings if not _quotes_same_place(finding, old)]
    retried = candidate.standing == Standing.REFUTED and (worse or requoted)
    candidate.raised = True
    if candidate.standing == Standing.CLOSED:
        criterion = {} if any(map(_has_criterion, findings)) else _criterion_of(old)
        candidate.issue = _row(findings, id=old.id, round=round_number, run=old.run, **criterion)
        candidate.standing = Standing.NEW
    elif retried:
        # What is new leads, so that the skeptics do not judge the same words again.
        members = [*requoted, *(f for f in findings if f not in requoted), *old.members]
        candidate.issue = _row(members, id=old.id, round=round_number, run=old.run)
        candidate.standing = Standing.NEW
    elif candidate.standing == Standing.SURVIVED:
        judged = {
            "verdicts": old.verdicts,
            "unverified": old.unverified,
            "contested": old.contested,
        }
        candidate.issue = _row(
            old.members + findings, id=old.id, round=old.round, run=old.run, **judged
        )
    else:
        old.members = old.members + findings
        old.raised_by = _reviewers([old, *findings])
        if worse and old.decided_by != "author":
            old.severity = _most_severe(findings).severity


def _row(members: list[Finding], **history: Any) -> Issue:
    lead = _most_severe(members)
    criteria = [member for member in (lead, *members) if _has_criterion(member)] or [lead]
    fields = structs.asdict(lead) | _criterion_of(criteria[0])
    fields |= {"raised_by": _reviewers(members), "sites": _sites(lead, members), "members": members}
    # One who took a serious fault for a slip may have mended only part of it.
    peers = (m for m in (lead, *members) if m.severity.serious == lead.severity.serious)
    fields["edits"] = next((peer.edits for peer in peers if peer.edits), [])
    return Issue(**fields | history)


def _sites(lead: Finding, members: list[Finding]) -> list[Site]:
    """Every other passage that a member quotes, once."""
    sites: list[Site] = []
    for member in (lead, *members):
        own = [Site(member.evidence_quote, member.location, member.span)] if member.location else []
        for site in (*own, *member.sites):
            if not any(_overlap(site.span, span) for span in (lead.span, *(s.span for s in sites))):
                sites.append(site)
    return sites


def _quotes_same_place(finding: Finding, issue: Issue) -> bool:
    return any(_overlap(finding.span, other.span) for other in (issue, *issue.members))


def _overlap(one: tuple[int, int] | None, other: tuple[int, int] | None) -> bool:
    return one is not None and other is not None and one[0] < other[1] and other[0] < one[1]


def _without_criterion(row: Issue) -> Rejection:
    return Rejection(
        why="no-criterion",
        reason="nothing says what would close it",
        raised_by=row.raised_by,
        severity=row.severity,
        section=row.section,
        summary=row.summary,
        evidence_quote=row.evidence_quote,
    )


def _has_criterion(finding: Finding) -> bool:
    return not _NO_CRITERION.fullmatch(finding.close_criterion[:_LONGEST_QUOTE])


def _criterion_of(finding: Finding) -> dict[str, Any]:
    return {"close_criterion": finding.close_criterion}


def _most_severe(findings: list[Finding]) -> Finding:
    return min(findings, key=lambda finding: finding.severity.rank)


def _reviewers(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys(name for finding in findings for name in finding.raised_by))


def _finding(review: Review, key: str) -> Finding:
    return review.pending[key] if key in review.pending else review.candidates[key].issue


def _leader(review: Review, group: list[str]) -> str:
    """Who stands for a group before a merger: an earlier issue, else the first finding."""
    return min(group, key=lambda key: (key in review.pending, _number(key)))


def _number(key: str) -> int:
    return int(key.rpartition("-")[2])
