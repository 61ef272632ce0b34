"""Gathers a paper's standing for the reports."""

from referee.ledger.books import Books
from referee.ledger.gate import judge
from referee.ledger.runs import summary_of
from referee.panel.issue import Status
from referee.reports.model import AppliedPatch, History, Report


def report_of(books: Books, *, compiling: bool = False) -> Report:
    ledger, checked = books.ledger, books.checked
    return Report(
        manuscript=checked.manuscript,
        gate=judge(books, compiling=compiling),
        issues=books.issues,
        findings=checked.findings,
        rules_not_run={skipped.rule: skipped.reason for skipped in checked.not_run},
        runs=[summary_of(run) for run in ledger.runs if not run.abandoned],
        patches=[
            AppliedPatch(p.id, p.issues, p.replacements) for p in ledger.patches if not p.reverted
        ],
        history=_history(books),
        regate=ledger.regate,
    )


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
