"""A whole review in one go: checks, panel, triage, fixes, closing, re-gate and log."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from referee.hosts.crew import Crew, Tell
from referee.hosts.driver import drive
from referee.ledger.books import Books, open_books
from referee.ledger.gate import regate
from referee.ledger.log import write_log
from referee.ledger.repairs import request_closing, request_fixes
from referee.ledger.standing import report_of
from referee.ledger.starting import Wishes, start_review
from referee.ledger.workspace import Workspace
from referee.manuscript.files import Format
from referee.panel.issue import Bucket
from referee.panel.settings import Tier
from referee.panel.tasks import Usage
from referee.reports.listing import start_text
from referee.reports.model import Report, Start
from referee.reports.text import counted


class Fixing(StrEnum):
    NONE = "none"
    PROPOSE = "propose"
    APPLY = "apply"


class Outcome(Struct):
    report: Report
    log: Path
    panel_ran: bool
    spent: Usage


Starter = Callable[[Books, Wishes, Tier], Start]


def review_paper(
    workspace: Workspace,
    wishes: Wishes,
    crew: Crew | None,
    tell: Tell,
    *,
    fixing: Fixing | None = None,
    passes: int = 1,
    start: Starter = start_review,
) -> Outcome:
    """Review, and with `passes` above 1 review the fixes too, until no serious issue is new."""
    paper = workspace.paper
    fixing = fixing or (Fixing.APPLY if paper.suite else Fixing.NONE)
    if paper.format == Format.PDF and fixing != Fixing.NONE:
        tell("A PDF is never patched, so no fixes will be written.")
        fixing = Fixing.NONE
    with workspace.locked("driver.lock", patience=0):
        session = _Session(workspace, wishes, crew, tell, start) if crew else None
        for _ in range(passes):
            if not (session and session.review_and_fix(fixing)):
                break
        with open_books(workspace) as books:
            regate(books)
            for run in books.ledger.runs:
                run.undelivered = run.undelivered and not session
            spent = session.spent if session else Usage()
            return Outcome(report_of(books), write_log(books), bool(session), spent)


class _Session:
    def __init__(
        self, workspace: Workspace, wishes: Wishes, crew: Crew, tell: Tell, start: Starter
    ) -> None:
        self._workspace, self._wishes, self._crew = workspace, wishes, crew
        self._tell, self._start = tell, start
        self._allowance = wishes.budget
        self._first_pass = True
        self.spent = Usage()

    def review_and_fix(self, fixing: Fixing) -> bool:
        """Returns whether the paper was patched in a way that calls for another review."""
        with open_books(self._workspace) as books:
            self._tell(f"Checks: {counted(len(books.checked.findings), 'finding')}.")
            # Otherwise the panel would take an issue that was fixed by hand for an open one.
            if edited := request_closing(books, []):
                self._tell(f"Checking {counted(len(edited), 'open issue')} against the edits.")
            resuming = any(run.unfinished for run in books.ledger.runs)
        if edited and not resuming:
            self._drive()
        self._begin_panel()
        self._drive()
        if fixing == Fixing.NONE:
            return False
        with open_books(self._workspace) as books:
            patches, issues = len(books.ledger.patches), books.issues
            serious = any(i.blocks_gate and i.bucket == Bucket.FIX_NOW for i in issues)
            wanted = request_fixes(books, [], propose=fixing == Fixing.PROPOSE)
        self._tell(f"Fixing {counted(len(wanted), 'issue')}.")
        self._drive()
        with open_books(self._workspace) as books:
            return serious and len(books.ledger.patches) > patches

    def _begin_panel(self) -> None:
        with open_books(self._workspace) as books:
            runs = books.ledger.runs
            interrupted = bool(runs and runs[-1].finished and runs[-1].undelivered)
            if self._first_pass and interrupted and not self._wishes.restart:
                self._tell(f"Run {runs[-1].number} had finished; going on from there.")
            else:
                self._tell(start_text(self._start(books, self._wishes, Tier.HEADLESS)))
                runs[-1].undelivered, runs[-1].hosts = True, self._crew.names
            if self._first_pass and (budget := runs[-1].review.settings.budget):
                self._allowance = budget - runs[-1].review.usage.tokens
            self._first_pass = False

    def _drive(self) -> None:
        left = None if self._allowance is None else self._allowance - self.spent.tokens
        self.spent += drive(self._workspace, self._crew, self._tell, left)
