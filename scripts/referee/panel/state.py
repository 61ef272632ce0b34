"""All that a review knows. It is plain data, so that any run can be stored and resumed."""

from enum import StrEnum

from msgspec import Struct

from referee.findings import Finding
from referee.panel.issue import Issue
from referee.panel.settings import Settings
from referee.panel.tasks import Task, Usage


class Stage(StrEnum):
    REVIEW = "review"
    MERGE = "merge"
    MERGE_ACROSS = "merge-across"  # a second pass, when the first took several batches
    VERIFY = "verify"
    TRIAGE = "triage"
    DONE = "done"


class Stop(StrEnum):
    DRY = "dry"
    MAX_ROUNDS = "max_rounds"
    BUDGET = "budget"


class CitedClaim(Struct):
    """A sentence of the paper, to be checked against one work that it cites."""

    span: tuple[int, int]
    key: str
    source: str  # the digest under which the work's full text is kept


class Mandate(Struct):
    """What one reviewer is asked to look for, and in which documents."""

    name: str
    instructions: str
    reads: list[str]
    images: list[str] = []  # files of the paper, for a host that can see them
    once: bool = False  # sits out the later rounds
    web: bool = False  # the author has agreed that it may search the web
    edits: bool = True  # its findings may carry an edit
    claims: dict[str, CitedClaim] = {}  # by id; it gives verdicts on these in place of findings


class Volume(Struct):
    """As much of the paper as one reader can hold: all of it, unless it is a book."""

    start: int
    pages: list[str]


class Rejection(Struct, kw_only=True):
    """A finding that never became an issue."""

    why: str  # "no-quote", "no-criterion" or "malformed"
    reason: str
    raised_by: list[str]
    severity: str = ""
    section: str = ""
    summary: str = ""
    evidence_quote: str = ""
    close_criterion: str = ""


class Filing(Struct):
    """What one reviewer handed in."""

    findings: list[Finding] = []
    rejected: list[Rejection] = []
    confirmed: list[str] = []
    not_checked: list[str] = []
    report: str = ""
    claims_judged: list[str] = []


class Standing(StrEnum):
    """Where a candidate stands, which decides what a repeat of it does."""

    NEW = "new"  # waits for the skeptics
    SURVIVED = "survived"
    REFUTED = "refuted"
    KNOWN = "known"  # from an earlier run, and open or dismissed by the author
    CLOSED = "closed"  # from an earlier run, and fixed: a repeat means that it came back


class Candidate(Struct):
    issue: Issue
    standing: Standing
    raised: bool = True  # by a reviewer of this run


class Round(Struct, kw_only=True):
    round: int
    filed: int = 0
    accepted: int = 0
    new: int = 0
    refuted: int = 0
    survived: int = 0
    failed_tasks: int = 0
    dry: bool = False

    @property
    def sound(self) -> bool:
        return not self.failed_tasks and bool(self.accepted or not self.filed)


class Review(Struct, kw_only=True):
    settings: Settings
    mandates: list[Mandate]
    volumes: list[Volume]
    document_tokens: dict[str, int]
    remit: str = ""  # for the judges of a narrow assessment
    next_number: int = 1  # of the first issue that this run adds
    stage: Stage = Stage.REVIEW
    stop: Stop | None = None
    rounds: list[Round] = []
    tasks: list[Task] = []
    filings: dict[str, Filing] = {}  # by task
    pending: dict[str, Finding] = {}  # this round's findings, until they are merged
    groups: list[list[str]] = []  # of pending findings and candidates, while merging
    proposed_groups: dict[str, list[list[str]]] = {}  # by task
    candidates: dict[str, Candidate] = {}
    no_criterion: list[Rejection] = []
    findings_numbered: int = 0

    @property
    def open_tasks(self) -> list[Task]:
        return [task for task in self.tasks if task.is_open]

    @property
    def usage(self) -> Usage:
        return sum((task.usage for task in self.tasks), Usage())

    def with_standing(self, standing: Standing) -> dict[str, Issue]:
        return {key: c.issue for key, c in self.candidates.items() if c.standing == standing}

    def volume_of(self, finding: Finding) -> Volume:
        start = finding.span[0] if finding.span else 0
        return next((v for v in reversed(self.volumes) if v.start <= start), self.volumes[0])
