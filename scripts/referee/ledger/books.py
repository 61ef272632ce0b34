"""A paper's ledger, open beside the paper as it is now."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from referee.errors import RefereeError
from referee.findings import Finding
from referee.ledger.journal import undo_torn_write
from referee.ledger.workspace import Workspace
from referee.manuscript.files import Files, digest
from referee.panel.intake import Text
from referee.panel.issue import Bucket, Issue, Status, issue_id, ranked

if TYPE_CHECKING:
    from referee.rules.check import CheckResult


class Books:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.paper = workspace.paper
        self.ledger = workspace.load()

    @cached_property
    def checked(self) -> CheckResult:
        # Most turns of a review never look at the paper's files.
        from referee.rules.check import check_paper

        return check_paper(Files(self.paper))

    @cached_property
    def text(self) -> Text:
        return Text(self.checked.manuscript)

    @property
    def text_digest(self) -> str:
        return digest(self.text.manuscript.text.encode())

    @cached_property
    def issues(self) -> list[Issue]:
        """Every issue, ranked, with its place and status as the paper now has them."""
        for issue in self.ledger.issues:
            follow(issue, self.text)
        return ranked(self.ledger.issues)

    def issue(self, name: str) -> Issue:
        """The issue named `I-07`, `i-7` or `7`."""
        number = name.strip().upper().removeprefix("I").removeprefix("-")
        wanted = issue_id(int(number)) if number.isdecimal() and len(number) < 9 else name
        for issue in self.issues:
            if issue.id == wanted:
                return issue
        unfinished = any(run.unfinished for run in self.ledger.runs)
        hint = "the review has not finished" if unfinished else "`referee issues` lists them"
        raise RefereeError(f"there is no issue {name}; {hint}")

    def issues_changed(self) -> None:
        self.__dict__.pop("issues", None)

    def paper_changed(self, checked: CheckResult | None = None) -> None:
        for name in ("checked", "text", "issues"):
            self.__dict__.pop(name, None)
        if checked:
            self.checked = checked

    def save(self) -> None:
        self.workspace.save(self.ledger)


@contextmanager
def open_books(workspace: Workspace) -> Iterator[Books]:
    """The books for writing, under the lock. They are saved unless the block raises."""
    with workspace.locked():
        books = Books(workspace)
        if books.ledger.writing:
            undo_torn_write(workspace, books.ledger)
        yield books
        books.save()


def read_books(workspace: Workspace) -> Books:
    """The books for reading. This creates nothing, and waits only for a patch in progress."""
    books = Books(workspace)
    if books.ledger.writing:
        with open_books(workspace) as books:
            pass
    return books


def follow(issue: Issue, text: Text) -> None:
    """Derive an issue's place and status from the text, so that neither can go stale."""
    relocate(issue, text)
    closure = issue.closure
    landed = [text.find(snippet, issue.section) for snippet in closure.snippets] if closure else []
    if issue.resolution:
        issue.status = Status.RESOLVED
    elif issue.bucket == Bucket.DROP:
        issue.status = Status.DROPPED
    elif closure and all(landed) and not any(map(text.find, closure.removed)):
        issue.status = Status.CLOSED
        if issue.span is None and landed[0]:
            issue.span, issue.location = landed[0].span, landed[0].location
    else:
        issue.status = Status.OPEN


def relocate(finding: Finding, text: Text) -> None:
    """A passage that is gone keeps its last known location, and loses its span."""
    site = text.find(finding.evidence_quote, finding.section)
    finding.span = site.span if site else None
    finding.location = site.location if site else finding.location
    finding.sites = [
        text.find(other.quote, other.location.place) or replace(other, span=None)
        for other in finding.sites
    ]
