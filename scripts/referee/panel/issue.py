"""A finding that has been merged, attacked and triaged."""

from enum import StrEnum

from msgspec import Struct

from referee.findings import Finding, Severity

MANUAL_CHECK = "manual-check"  # the category of what only a person can settle


class Angle(StrEnum):
    MISREADING = "misreading"
    ALREADY_ADDRESSED = "already-addressed"
    SCOPE_OR_SEVERITY = "scope-or-severity"


class Bucket(StrEnum):
    FIX_NOW = "fix-now"
    AUTHOR_REQUIRED = "author-required"
    DROP = "drop"


class Status(StrEnum):
    OPEN = "open"
    CLOSED = "closed"  # on a snippet and a fresh reader's word
    RESOLVED = "resolved"  # on the author's word
    DROPPED = "dropped"


class Verdict(Struct):
    angle: Angle
    refuted: bool
    reason: str
    counter_quote: str = ""
    severity: Severity | None = None  # a lower one that the skeptic would give


class Closure(Struct):
    """The proof that a fix landed. It holds only while the paper bears it out."""

    snippets: list[str]
    reason: str
    at: str
    removed: list[str] = []  # the faulty passages that were gone at the time


class Remark(Struct):
    by: str
    text: str
    at: str


class Issue(Finding, kw_only=True):
    """The row of its most severe member, with all that happened to it since."""

    id: str
    round: int = 0
    members: list[Finding] = []
    verdicts: list[Verdict] = []
    unverified: bool = False
    contested: bool = False
    bucket: Bucket = Bucket.AUTHOR_REQUIRED
    reason: str = ""
    decided_by: str = ""  # "triage", "adjudicator", "fixer" or "author"
    cause: str | None = None  # the issue that stands for a cause shared with this one
    falls_with: list[str] = []  # the results that rest on the faulty passage
    status: Status = Status.OPEN
    run: int = 0  # the run that first raised it
    came_back_in: int | None = None  # the run that raised it again after it was closed
    closure: Closure | None = None
    closed_after: int | None = None  # the last run to start before it was closed
    judged_text: str = ""  # digest of the reading text in which it was last found open
    resolution: Remark | None = None
    remarks: list[Remark] = []

    @property
    def number(self) -> int:
        return int(self.id.rpartition("-")[2])

    @property
    def headline(self) -> str:
        return self.title or self.summary

    @property
    def blocks_gate(self) -> bool:
        weighty = self.severity.serious or self.category == MANUAL_CHECK
        return weighty and self.status == Status.OPEN


def issue_id(number: int) -> str:
    return f"I-{number:02}"


def ranked(issues: list[Issue]) -> list[Issue]:
    return sorted(issues, key=lambda issue: (issue.severity.rank, issue.number))
