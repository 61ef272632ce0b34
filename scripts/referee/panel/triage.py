"""Numbers the survivors and sorts them into buckets; an adjudicator takes the contested ones."""

from referee.findings import Severity
from referee.panel.issue import MANUAL_CHECK, Bucket, Issue, Status, issue_id
from referee.panel.items import by_volume, clipped, finding_item, position
from referee.panel.settings import Adjudication
from referee.panel.state import Review, Standing
from referee.panel.tasks import Answer, Item, Role, Task, judge_items

ADJUDICATOR = "adjudicator"
_LONGEST_REASON = 600
_LONGEST_HEADLINE = 140


def number_survivors(review: Review) -> None:
    """Give ids by severity and then place. An issue of an earlier run keeps its own."""
    survivors = review.with_standing(Standing.SURVIVED)
    unnumbered = [key for key, issue in survivors.items() if key.startswith("F-")]
    unnumbered.sort(key=lambda key: (survivors[key].severity.rank, position(survivors[key])))
    for key in unnumbered:
        candidate = review.candidates.pop(key)
        candidate.issue.id = issue_id(review.next_number)
        review.candidates[candidate.issue.id] = candidate
        review.next_number += 1


def triage_tasks(review: Review) -> list[Task]:
    dealt: dict[str, dict[str, Issue]] = {"triage": {}, ADJUDICATOR: {}}
    adjudication = review.settings.adjudication
    for key, issue in review.with_standing(Standing.SURVIVED).items():
        disputed = issue.contested and adjudication == Adjudication.CONTESTED
        dealt[ADJUDICATOR if disputed or adjudication == Adjudication.ALL else "triage"][key] = (
            issue
        )
    return [
        Task(id=f"{part}-{number}", role=Role.TRIAGE, part=part, reads=pages, items=keys)
        for part, issues in dealt.items()
        for number, (keys, pages) in enumerate(by_volume(review, issues, triage_item), 1)
    ]


def triage_item(key: str, issue: Issue) -> Item:
    item = finding_item(key, issue)
    for verdict in issue.verdicts:
        reason = clipped(verdict.reason, _LONGEST_REASON)
        if verdict.refuted:
            counter_quote = clipped(verdict.counter_quote, _LONGEST_REASON)
            item["dissent"] = {
                "angle": verdict.angle,
                "reason": reason,
                "counter_quote": counter_quote,
            }
        elif verdict.severity:
            item["skeptic_would_rate"] = {"severity": verdict.severity, "reason": reason}
    return item


def other_issues(review: Review, task: Task) -> str:
    """A line for each issue outside this batch, so that a shared cause can still be named."""
    return "".join(
        f"{key} ({issue.severity}): {clipped(issue.headline, _LONGEST_HEADLINE)}\n"
        for key, issue in _linkable(review).items()
        if key not in task.items
    )


def take_decisions(review: Review, task: Task, answer: Answer) -> list[str]:
    def accept(entry: Item) -> str | None:
        issue = review.candidates[entry["id"]].issue
        if entry["bucket"] == Bucket.DROP and not entry["reason"].strip():
            return "dropping an issue needs a reason"
        issue.bucket, issue.reason = Bucket(entry["bucket"]), entry["reason"]
        issue.decided_by = task.part
        issue.cause = entry.get("same_cause_as")
        if issue.category == MANUAL_CHECK and issue.bucket == Bucket.FIX_NOW:
            issue.bucket = Bucket.AUTHOR_REQUIRED
        severity = Severity(entry.get("severity", issue.severity))
        issue.severity = max(severity, issue.severity, key=lambda level: level.rank)
        return None

    return judge_items(task, answer, accept)


def conclude(review: Review) -> None:
    """Leave what nobody triaged to the author, and point each shared cause at one issue."""
    survivors = review.with_standing(Standing.SURVIVED)
    for issue in survivors.values():
        issue.status = Status.DROPPED if issue.bucket == Bucket.DROP else Status.OPEN
        if not issue.decided_by:
            issue.reason = "No triage decision came back, so the author decides."
    live = {key: issue for key, issue in _linkable(review).items() if issue.status == Status.OPEN}
    families = {key: [issue] for key, issue in live.items()}
    for key, issue in live.items():
        if issue.cause in families and families[issue.cause] is not families[key]:
            family = families[issue.cause] + families[key]
            families.update({member.id: family for member in family})
    for key, issue in survivors.items():
        family = families.get(key, [issue])
        root = min(family, key=lambda member: (member.severity.rank, member.number))
        issue.cause = None if root is issue else root.id


def _linkable(review: Review) -> dict[str, Issue]:
    known = review.with_standing(Standing.KNOWN)
    still_open = {key: issue for key, issue in known.items() if issue.status == Status.OPEN}
    return still_open | review.with_standing(Standing.SURVIVED)
