"""Gathers a paper's standing for the reports."""

from referee.errors import RefereeError
from referee.findings import Replacement
from referee.ledger.books import Books
from referee.ledger.gate import judge, patched_since_judged
from referee.ledger.runs import summary_of
from referee.ledger.splice import Splice
from referee.panel.issue import MANUAL_CHECK, Bucket, Issue, Status
from referee.reports.model import AppliedPatch, History, Report


def report_of(books: Books, *, compiling: bool = False) -> Report:
    ledger, checked = books.ledger, books.checked
    acceptable = [issue.id for issue in acceptable_issues(books)]
    return Report(
        paper=books.paper,
        folder=books.workspace.folder,
        manuscript=checked.manuscript,
        gate=judge(books, compiling=compiling),
        issues=books.issues,
        acceptable=acceptable,
        awaiting_closer=[name for name in _awaiting_closer(books) if name not in acceptable],
        findings=checked.findings,
        rules_not_run={skipped.rule: skipped.reason for skipped in checked.not_run},
        runs=[summary_of(run) for run in ledger.runs if not run.abandoned],
        assessed=sorted(
            {a for r in ledger.runs if r.finished for a in r.assessments + r.beside_panel}
        ),
        patches=[
            AppliedPatch(p.id, p.issues, p.replacements) for p in ledger.patches if not p.reverted
        ],
        history=_history(books),
        regate=ledger.regate,
    )


def acceptable_issues(books: Books) -> list[Issue]:
    """The open fix-now issues whose exact edits have not been made, and still fit the source."""
    made = {edit for p in books.ledger.patches if not p.reverted for edit in p.replacements}
    wanted = (i for i in books.issues if i.status == Status.OPEN and i.bucket == Bucket.FIX_NOW)
    patched = patched_since_judged(books)
    offered = []
    for issue in wanted:
        if issue.id not in patched and not made.issuperset(issue.edits) and _fits(books, issue):
            offered.append(issue)
            made.update(issue.edits)  # Two issues may come with the same edit.
    return offered


def require_unmade(books: Books, edits: list[Replacement]) -> None:
    """An insertion still matches once it is made, so it could be accepted twice."""
    if any(p.replacements == edits and not p.reverted for p in books.ledger.patches):
        raise RefereeError("this edit has already been made")


def _fits(books: Books, issue: Issue) -> bool:
    splice = Splice(books.checked.files, books.checked.manuscript)
    try:
        for edit in issue.edits:
            splice.replace(edit)
    except RefereeError:
        return False
    return True


def _awaiting_closer(books: Books) -> list[str]:
    patched, current = patched_since_judged(books), books.text_digest
    return [
        issue.id
        for issue in books.issues
        if issue.status == Status.OPEN and issue.category != MANUAL_CHECK
        if issue.id in patched or (issue.span is None and issue.judged_text != current)
    ]


def _history(books: Books) -> History | None:
    finished = [run.number for run in books.ledger.runs if run.finished]
    if len(finished) < 2:
        return None
    previous, latest = finished[-2:]
    history = History([], [], [], [])
    for issue in books.issues:
        if issue.status == Status.CLOSED and (issue.closed_after or 0) >= previous:
            history.fixed.append(issue.id)
        elif issue.status == Status.OPEN and (issue.closure or issue.came_back_in == latest):
            history.came_back.append(issue.id)
        elif issue.status == Status.OPEN:
            (history.new if issue.run >= latest else history.still_open).append(issue.id)
    return history
