"""What the author decides. They can overrule anything."""

from copy import deepcopy

from msgspec import structs

from referee.errors import RefereeError
from referee.findings import Severity
from referee.ledger.books import Books
from referee.ledger.workspace import now
from referee.panel.intake import UnusableQuoteError, pinned_finding
from referee.panel.issue import Bucket, Issue, Remark, issue_id
from referee.panel.state import Standing

AUTHOR = "author"


def triage_issue(
    books: Books, name: str, bucket: Bucket, reason: str = "", severity: Severity | None = None
) -> Issue:
    """Move an issue to a bucket. The id of a refuted finding, `F-12`, makes it an issue."""
    issue = _reinstate(books, name.upper()) if name.upper().startswith("F-") else books.issue(name)
    if bucket == Bucket.DROP and not reason:
        reason = "The author will not fix this."
    elif issue.bucket == Bucket.DROP and not reason:
        reason = "The author reopened this."
    issue.bucket, issue.decided_by, issue.resolution = bucket, AUTHOR, None
    issue.reason, issue.severity = reason or issue.reason, severity or issue.severity
    books.issues_changed()
    return books.issue(issue.id)


def resolve_issue(books: Books, name: str, note: str) -> Issue:
    """Settle an issue on a person's word, which is the only way to settle a manual check."""
    if not note.strip():
        raise RefereeError("say what was checked or decided, since the log records it")
    issue = books.issue(name)
    issue.resolution = Remark(AUTHOR, note, now())
    books.issues_changed()
    return books.issue(issue.id)


def reply_to_issue(books: Books, name: str, text: str) -> Issue:
    """Attach a remark, which a fixer will read."""
    if not text.strip():
        raise RefereeError("the reply is empty")
    issue = books.issue(name)
    issue.remarks.append(Remark(AUTHOR, text, now()))
    return issue


def add_issue(
    books: Books,
    quote: str,
    summary: str,
    *,
    criterion: str = "",
    severity: Severity = Severity.MINOR,
    bucket: Bucket = Bucket.FIX_NOW,
    section: str = "",
    category: str = "",
) -> Issue:
    if not summary.strip():
        raise RefereeError("an issue needs a summary")
    entry = {
        "severity": severity,
        "section": section,
        "summary": summary,
        "evidence_quote": quote,
        "close_criterion": criterion or f"The paper answers this objection: {summary}",
        "category": category,
    }
    try:
        finding = pinned_finding(entry, AUTHOR, books.text)
    except UnusableQuoteError as error:
        raise RefereeError(f"the quote {error}") from error
    issue = Issue(
        **structs.asdict(finding), id="", members=[finding], bucket=bucket, decided_by=AUTHOR
    )
    issue.judged_text = books.text_digest
    return _file(books, issue)


def _reinstate(books: Books, key: str) -> Issue:
    for run in reversed(books.ledger.runs):
        if refuted := run.review.with_standing(Standing.REFUTED).get(key):
            filed = (i for i in books.issues if i.evidence_quote == refuted.evidence_quote)
            if again := next((i for i in filed if i.summary == refuted.summary), None):
                return again
            return _file(books, structs.replace(deepcopy(refuted), judged_text=run.text_digest))
    raise RefereeError(f"no refuted finding is called {key}")


def _file(books: Books, issue: Issue) -> Issue:
    ledger = books.ledger
    issue.id, issue.run = issue_id(ledger.next_number), len(ledger.runs)
    ledger.next_number += 1
    ledger.issues.append(issue)
    books.issues_changed()
    return issue
