"""What the reports are made from."""

from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from referee.findings import Finding, Replacement
from referee.manuscript.files import Paper
from referee.manuscript.model import Manuscript
from referee.panel.cost import Estimate
from referee.panel.issue import Issue, Status
from referee.panel.result import Result
from referee.panel.settings import Settings, Tier


class Readiness(StrEnum):
    """The gate's verdicts. Where several causes hold, the first of them is named."""

    SOURCE_OR_BUILD = "NOT_READY_SOURCE_OR_BUILD"
    MATHEMATICS = "NOT_READY_MATHEMATICS"
    NUMBERS = "NOT_READY_NUMBERS"
    CLAIMS = "NOT_READY_CLAIMS"
    AUTHOR_INPUT = "NOT_READY_AUTHOR_INPUT"
    MANUAL_CHECK = "NOT_READY_MANUAL_CHECK"
    INCOMPLETE_REVIEW = "NOT_READY_INCOMPLETE_REVIEW"
    AFTER_MECHANICAL_FIXES = "READY_AFTER_MECHANICAL_FIXES"
    READY = "READY"


class Obstacle(Struct):
    cause: Readiness
    text: str
    issue: str | None = None  # its id, when an issue is the obstacle
    rule: str | None = None  # when a linter's finding is


class Tally(Struct):
    ok: bool
    n: int


class Regate(Struct):
    """What the linters said, bound to a time and to every file that they read."""

    ok: bool
    at: str
    linters: dict[str, Tally]
    digests: dict[str, str]


class Gate(Struct, kw_only=True):
    verdict: Readiness
    ready: bool
    obstacles: list[Obstacle]
    mechanical_only: bool
    build: str  # "not compiled", or how the compile went
    pages: int | None
    linters: Regate

    @property
    def awaits_export(self) -> bool:
        """Whether some mechanical fix is no linter's, but a patch that Overleaf lacks."""
        return any(
            o.cause == Readiness.AFTER_MECHANICAL_FIXES and not o.rule for o in self.obstacles
        )


class Start(Struct, kw_only=True):
    run: int | None  # None when it is only an estimate
    resumed: bool = False
    paper_changed: bool = False  # since the snapshot that a resumed run is reading
    changed_passages: int
    settings: Settings
    estimate: Estimate


class RunSummary(Struct, kw_only=True):
    number: int
    assessments: list[str]  # empty for a review by the panel
    started: str
    tier: Tier
    hosts: dict[str, str]  # by role, for a headless run
    characters: int
    changed_passages: int  # 0 unless only changes were read
    limits: list[str]  # what it could not see
    result: Result


class AppliedPatch(Struct):
    id: str
    issues: list[str]
    replacements: list[Replacement]


class History(Struct):
    """Issue ids, by what became of them between the last two runs."""

    fixed: list[str]
    still_open: list[str]
    came_back: list[str]
    new: list[str]


class Report(Struct, kw_only=True):
    """A paper's standing now. Spans and locations are those of `manuscript`."""

    paper: Paper
    folder: Path  # of its workspace
    manuscript: Manuscript
    gate: Gate
    issues: list[Issue]  # of every run and status, ranked
    acceptable: list[str]  # open fix-now issues whose edits still fit the source
    awaiting_closer: list[str]  # open issues whose passage was edited, and not judged since
    findings: list[Finding]  # the linters'
    rules_not_run: dict[str, str]  # why, by rule
    runs: list[RunSummary]
    assessed: list[str]  # the assessments that have finished, alone or beside the panel
    patches: list[AppliedPatch]
    history: History | None  # None until there has been a second run
    regate: Regate | None  # the last one that was recorded

    @property
    def open_issues(self) -> list[Issue]:
        return [issue for issue in self.issues if issue.status == Status.OPEN]

    @property
    def regate_is_stale(self) -> bool:
        return self.regate is not None and self.regate.digests != self.gate.linters.digests


ISOLATION = {
    Tier.WORKFLOW: "each task in a separate context, started by the Workflow script",
    Tier.SUBAGENTS: "each task in a separate context; a subagent's tools can reach other files",
    Tier.IN_CONTEXT: "none: one context played every role and saw every answer",
    Tier.HEADLESS: "each task in a separate process, given only its own files",
    Tier.MCP: "up to the MCP client, which did not say",
    Tier.UNSTATED: "unknown: no tier was stated",
}
