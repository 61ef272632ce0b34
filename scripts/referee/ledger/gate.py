"""Whether the linters are green, and whether the paper is ready. Both are derived afresh."""

__lazy_modules__ = ["referee.ledger.overleaf.export"]  # most papers are in no zip

from collections.abc import Iterator

from referee.findings import Finding
from referee.ledger.books import Books
from referee.ledger.overleaf.export import not_on_overleaf
from referee.ledger.runs import unfinished_run
from referee.ledger.vetting import unvetted
from referee.ledger.workspace import now
from referee.manuscript.files import Files
from referee.panel.issue import MANUAL_CHECK, Bucket, Issue, Status
from referee.panel.result import shortcomings
from referee.reports.model import Gate, Obstacle, Readiness, Regate, Tally
from referee.reports.text import counted
from referee.rules.check import CheckResult, check_paper

_CAUSES = {
    "mathematics": Readiness.MATHEMATICS,
    "notation": Readiness.MATHEMATICS,
    "numbers": Readiness.NUMBERS,
    "claims": Readiness.CLAIMS,
    MANUAL_CHECK: Readiness.MANUAL_CHECK,
}


def measure(checked: CheckResult) -> Regate:
    linters = {"check": Tally(checked.ok, len(checked.findings))}
    if checked.files.paper.suite:
        from referee.rules.suite import citations_report, draft_report

        reports = {"draft_lint": draft_report(checked), "citations_lint": citations_report(checked)}
        linters |= {name: Tally(report["ok"], report["n"]) for name, report in reports.items()}
    green = all(tally.ok for tally in linters.values())
    return Regate(green, now(), linters, dict(sorted(checked.files.digests.items())))


def regate(books: Books) -> Regate:
    """Run the linters on the files as they are now, and record the result for the log."""
    books.paper_changed()
    books.ledger.regate = measure(books.checked)
    return books.ledger.regate


def judge(books: Books, *, mechanical_only: bool = False, compiling: bool = False) -> Gate:
    checked, obstacles = books.checked, []
    build, pages = "not compiled", None
    if compiling:
        from referee.ledger.compile import compile_paper

        files = Files(books.paper)
        outcome = compile_paper(files, checked.manuscript)
        build, pages = str(outcome), outcome.pages
        if outcome.status == "failed":
            obstacles.append(Obstacle(Readiness.SOURCE_OR_BUILD, build))
        checked = check_paper(files, pages=pages)
    linters = measure(checked)
    obstacles += map(_lint_obstacle, (f for f in checked.findings if f.severity.serious))
    if not linters.ok and not obstacles:
        obstacles.append(Obstacle(Readiness.SOURCE_OR_BUILD, "the suite's linters are red"))
    if not mechanical_only:
        obstacles += map(_issue_obstacle, (issue for issue in books.issues if issue.blocks_gate))
        obstacles += (Obstacle(Readiness.INCOMPLETE_REVIEW, gap) for gap in _gaps(books))
        if books.ledger.project and (waiting := not_on_overleaf(books.ledger)):
            text = f"Overleaf lacks {', '.join(waiting)}; `referee export` hands the fixes back"
            obstacles.append(Obstacle(Readiness.AFTER_MECHANICAL_FIXES, text))
    causes = {obstacle.cause for obstacle in obstacles}
    verdict = next((cause for cause in Readiness if cause in causes), Readiness.READY)
    return Gate(
        verdict=verdict,
        ready=verdict == Readiness.READY,
        obstacles=obstacles,
        mechanical_only=mechanical_only,
        build=build,
        pages=pages,
        linters=linters,
    )


def patched_since_judged(books: Books) -> list[str]:
    """The open issues with a patch that no closer has read in the paper as it is."""
    patched = {name for p in books.ledger.patches if not p.reverted for name in p.issues}
    current = books.text_digest
    unjudged = (i for i in books.issues if i.status == Status.OPEN and i.judged_text != current)
    return [issue.id for issue in unjudged if issue.id in patched]


def _lint_obstacle(finding: Finding) -> Obstacle:
    cause = _CAUSES.get(finding.category, Readiness.SOURCE_OR_BUILD)
    where = f" ({finding.location.address})" if finding.location else ""
    return Obstacle(
        Readiness.AFTER_MECHANICAL_FIXES if finding.edits else cause,
        f"{finding.rule}{where}: {finding.summary}",
        rule=finding.rule,
    )


def _issue_obstacle(issue: Issue) -> Obstacle:
    needs_author = issue.bucket == Bucket.AUTHOR_REQUIRED
    cause = _CAUSES.get(
        issue.category, Readiness.AUTHOR_INPUT if needs_author else Readiness.CLAIMS
    )
    return Obstacle(cause, f"{issue.id} ({issue.severity}): {issue.headline}", issue=issue.id)


def _gaps(books: Books) -> Iterator[str]:
    """Why the runs so far do not speak for the paper as it is."""
    if unfinished := unfinished_run(books.ledger):
        yield f"run {unfinished.number} has not finished"
        return
    latest = {tuple(run.assessments): run for run in books.ledger.runs if run.finished}
    for run in latest.values():
        yield from (f"run {run.number} is incomplete: {gap}" for gap in shortcomings(run.review))
    if unread := patched_since_judged(books):
        yield f"no reader has checked the fix for {', '.join(unread)}; `referee close` does that"
    notices = books.text.manuscript.notices
    yield from (notice.message for notice in notices if notice.kind == "scanned-page")
    if () not in latest:
        yield "the panel has not reviewed this paper"
    elif books.ledger.vetted and (changes := unvetted(books.ledger, books.text.manuscript)):
        first = books.text.manuscript.locate(*changes[0].span)
        yield (
            f"{counted(len(changes), 'passage')} changed since the review, first at {first}; "
            "another review reads only those"
        )
