"""Issues that code established, from a catalogue, a rule or a pack. No model may drop them."""

from msgspec import structs

from referee.ledger.books import Books
from referee.ledger.workspace import now
from referee.panel.issue import MANUAL_CHECK, Bucket, Issue, Remark, issue_id
from referee.panel.planning import Plan

BY_CODE = "code"
_BY_HAND = "Only a person can settle this. Record what you found with `referee resolve`."
_BY_RERUN = "Running the same check again settles this once it is fixed."


def file_established(books: Books, plan: Plan, run: int) -> list[str]:
    """File the plan's findings, each only once, and settle those that a rule no longer raises.

    Returns the ids of the issues that stand for the findings.
    """
    ledger = books.ledger
    filed = {(issue.rule, issue.summary): issue for issue in ledger.issues if issue.rule}
    raised = {(found.rule, found.summary): found for found in plan.established if found.rule}
    for mark, issue in filed.items():
        if mark in raised and issue.resolution and issue.resolution.by == BY_CODE:
            issue.resolution, issue.came_back_in = None, run
        elif mark not in raised and issue.rule in plan.rules_run and not issue.resolution:
            issue.resolution = Remark(BY_CODE, f"{issue.rule} no longer raises this.", now())
    for mark, finding in raised.items():
        if mark not in filed:
            filed[mark] = Issue(
                **structs.asdict(finding),
                id=issue_id(ledger.next_number),
                members=[finding],
                bucket=Bucket.FIX_NOW if finding.edits else Bucket.AUTHOR_REQUIRED,
                reason=_BY_HAND if finding.category == MANUAL_CHECK else _BY_RERUN,
                decided_by=BY_CODE,
                run=run,
                judged_text=books.text_digest,
            )
            ledger.issues.append(filed[mark])
            ledger.next_number += 1
    books.issues_changed()
    return [filed[mark].id for mark in raised]
