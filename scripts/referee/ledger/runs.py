"""Runs: a review of a snapshot of the paper, and what it adds to the ledger."""

from copy import deepcopy
from functools import cached_property
from pathlib import Path

import msgspec

from referee.errors import RefereeError
from referee.ledger.attachments import kept_source
from referee.ledger.books import Books, relocate
from referee.ledger.briefs import Brief, reference
from referee.ledger.established import file_established
from referee.ledger.records import Ledger, Run
from referee.ledger.workspace import Workspace, now, read_record, write_atomically
from referee.manuscript.files import Files
from referee.manuscript.model import Manuscript
from referee.panel import machine
from referee.panel.changes import body_of, fingerprints
from referee.panel.intake import CitingText, Text
from referee.panel.inventory import Inventory
from referee.panel.issue import Issue, Status
from referee.panel.pages import paged
from referee.panel.planning import Plan
from referee.panel.result import result_of, shortcomings
from referee.panel.settings import Settings, Tier
from referee.panel.state import Candidate, Mandate, Stage, Standing
from referee.panel.tasks import Role, Task
from referee.panel.triage import ADJUDICATOR, other_issues
from referee.reports.model import RunSummary


class ReviewJob:
    def __init__(self, books: Books, run: Run) -> None:
        self._books, self._run, self._review = books, run, run.review
        self.folder = run_folder(books.workspace, run.number)

    @property
    def tasks(self) -> list[Task]:
        return self._review.tasks

    def brief(self, task: Task) -> Brief:
        review = self._review
        mandate = self._mandate(task)
        web = bool(mandate and mandate.web)
        sections = self._sections(task, mandate.instructions if mandate else "")
        others = other_issues(review, task) if task.role == Role.TRIAGE else ""
        files = Files(self._books.paper)
        return Brief(
            sections=[*sections, reference("assessment-web")] if web else sections,
            shared=[self.folder / "documents" / name for name in task.reads],
            documents=paged("other-issues", others) if others else {},
            items=machine.items_of(review, task),
            images=[files.path(name) for name in mandate.images] if mandate else [],
            web=web,
        )

    def submit(self, task: Task, answer: str) -> None:
        mandate, text = self._mandate(task), self._snapshot
        if mandate and mandate.claims:
            kept = {claim.key: claim.source for claim in mandate.claims.values()}
            workspace = self._books.workspace
            sources = {key: Text(kept_source(workspace, source)) for key, source in kept.items()}
            text = CitingText(text.manuscript, mandate.claims, sources)
        machine.submit(self._review, task, answer, text)
        if mandate and not mandate.edits and task.id in self._review.filings:
            for finding in self._review.filings[task.id].findings:
                finding.edits = []

    def advance(self) -> None:
        ledger = self._books.ledger
        self._review.next_number = ledger.next_number
        machine.advance(self._review)
        ledger.next_number = self._review.next_number
        if self._review.stage == Stage.DONE and self._run.unfinished:
            self._finish()

    @cached_property
    def _snapshot(self) -> Text:
        return Text(snapshot(self._books.workspace, self._run))

    def _mandate(self, task: Task) -> Mandate | None:
        return next((m for m in self._review.mandates if m.name == task.part), None)

    def _sections(self, task: Task, mandate: str) -> list[str]:
        settings = self._review.settings
        sections = [reference(task.role)]
        match task.role:
            case Role.MERGER:
                return sections
            case Role.REVIEWER:
                sections += [mandate, *[reference("later-round")] * (task.round > 1)]
            case Role.SKEPTIC:
                sections.append(reference(f"angle-{task.part}"))
            case _ if task.part == ADJUDICATOR:
                sections.append(reference(ADJUDICATOR))
        if task.role != Role.REVIEWER:
            sections.append(self._review.remit)
        sections += [reference("severity"), reference(settings.results_mode.replace("_", "-"))]
        if settings.venue:
            sections.append(f"## The venue\n\n{settings.venue}")
        if settings.language:
            sections.append(f"## Language\n\nWrite everything but quotes in {settings.language}.")
        return [*filter(None, sections), reference("ground-rules")]

    def _finish(self) -> None:
        ledger, run, manuscript = self._books.ledger, self._run, self._snapshot.manuscript
        inventory = Inventory(manuscript)
        issues = {issue.id: issue for issue in ledger.issues}
        for candidate in self._review.candidates.values():
            issue, earlier = candidate.issue, issues.get(candidate.issue.id)
            if candidate.standing == Standing.SURVIVED:
                issue.falls_with = inventory.falls_with(issue.span[0]) if issue.span else []
                issue.judged_text = run.text_digest
                issue.run = issue.run or run.number
                if earlier:
                    issue.came_back_in, issue.remarks = run.number, earlier.remarks
                issues[issue.id] = deepcopy(issue)
            elif earlier and candidate.raised and candidate.standing == Standing.KNOWN:
                earlier.members, earlier.raised_by = issue.members, issue.raised_by
                if earlier.decided_by != "author":
                    earlier.severity = issue.severity
        ledger.issues = list(issues.values())
        if not run.assessments and not shortcomings(self._review):
            ledger.vetted = fingerprints(body_of(manuscript))
        run.finished = now()
        self._books.issues_changed()


def begin_run(
    books: Books,
    plan: Plan,
    settings: Settings,
    *,
    tier: Tier,
    assessments: list[str] | None = None,
) -> Run:
    """Open a run on a snapshot of the paper. Its tasks come from `inbox.next_turn`."""
    require_no_open_run(books.ledger)
    number = len(books.ledger.runs) + 1
    review = plan.review(settings)
    established = file_established(books, plan, number)
    review.candidates = {issue.id: _as_seen_before(issue, books.text) for issue in books.issues}
    for key in established:
        review.candidates[key].raised = True
    folder = run_folder(books.workspace, number)
    write_atomically(folder / "manuscript.json", msgspec.json.encode(plan.manuscript))
    for name, text in plan.documents.items():
        write_atomically(folder / "documents" / name, text.encode())
    run = Run(
        number=number,
        review=review,
        started=now(),
        text_digest=books.text_digest,
        characters=len(plan.manuscript.text),
        assessments=assessments or [],
        tier=tier,
        changed_passages=plan.changed_passages,
        limits=plan.limits,
    )
    books.ledger.runs.append(run)
    ReviewJob(books, run).advance()
    return run


def require_no_open_run(ledger: Ledger) -> None:
    if unfinished := unfinished_run(ledger):
        raise RefereeError(
            f"run {unfinished.number} is unfinished; continue it with `referee panel next`, "
            "or set it aside with --restart"
        )


def unfinished_run(ledger: Ledger) -> Run | None:
    return next((run for run in ledger.runs if run.unfinished), None)


def latest_run(ledger: Ledger) -> Run:
    if not ledger.runs:
        raise RefereeError("no review has been started; run `referee panel start PAPER` first")
    return ledger.runs[-1]


def run_folder(workspace: Workspace, number: int) -> Path:
    return workspace.folder / "runs" / str(number)


def snapshot(workspace: Workspace, run: Run) -> Manuscript:
    return read_record(run_folder(workspace, run.number) / "manuscript.json", Manuscript)


def summary_of(run: Run) -> RunSummary:
    return RunSummary(
        number=run.number,
        assessments=run.assessments,
        started=run.started,
        tier=run.tier,
        hosts=run.hosts,
        characters=run.characters,
        changed_passages=run.changed_passages,
        limits=run.limits,
        result=result_of(run.review),
    )


def _as_seen_before(issue: Issue, text: Text) -> Candidate:
    """An earlier issue, for the merger to recognise however it is worded this time."""
    issue = deepcopy(issue)
    for member in issue.members:
        relocate(member, text)
    if issue.status == Status.CLOSED:
        standing = Standing.CLOSED
    elif issue.status == Status.DROPPED and issue.decided_by != "author":
        standing = Standing.REFUTED
    else:
        standing = Standing.KNOWN
    return Candidate(issue, standing, raised=False)
