"""The workspace's format. A new field needs a default; any other change needs a new version."""

from enum import StrEnum

from msgspec import Struct

from referee.findings import Replacement
from referee.panel.issue import Issue
from referee.panel.response.state import Response
from referee.panel.settings import Tier
from referee.panel.state import Review
from referee.panel.tasks import Task
from referee.reports.model import Regate

FORMAT_VERSION = 1


class Run(Struct, kw_only=True):
    number: int
    review: Review
    started: str
    text_digest: str
    characters: int
    assessments: list[str] = []  # empty for a review by the panel
    beside_panel: list[str] = []  # the assessments that a profile added to such a review
    tier: Tier = Tier.UNSTATED
    hosts: dict[str, str] = {}
    changed_passages: int = 0
    limits: list[str] = []
    finished: str | None = None
    abandoned: bool = False
    undelivered: bool = False  # `referee review` began it, and has not yet reported

    @property
    def unfinished(self) -> bool:
        return not self.finished and not self.abandoned

    def continue_on(self, tier: Tier) -> None:
        """The log must not claim more isolation than the least that any answer had."""
        if tier != Tier.UNSTATED:
            used = [self.tier] if any(task.attempts for task in self.review.tasks) else []
            self.tier = max([*used, tier], key=list(Tier).index)


class Repair(Struct, kw_only=True):
    """Issues waiting for a fixer, and then for a closer."""

    number: int
    to_fix: list[str] = []
    to_close: list[str] = []
    propose: bool = False  # keep the fixer's edits for the author to accept
    tasks: list[Task] = []

    @property
    def unfinished(self) -> bool:
        return bool(self.to_fix or self.to_close) or any(task.is_open for task in self.tasks)


class Hunk(Struct):
    """One replacement as it was made, with enough around it to find it again."""

    file: str
    old: str
    new: str
    before: str
    after: str


class FileChange(Struct):
    """Digests of a file's bytes. The earlier bytes are kept under `backups/`."""

    file: str
    before: str
    after: str


class Patch(Struct, kw_only=True):
    id: str
    issues: list[str]
    reason: str
    at: str
    replacements: list[Replacement]
    hunks: list[Hunk]
    changes: list[FileChange]
    reverted: str | None = None  # when


class Source(Struct):
    """The full text of a cited work, as the author confirmed it."""

    file: str
    digest: str


class Fate(StrEnum):
    """Of a patch, as the latest download of an Overleaf project shows."""

    WAITING = "waiting"
    LANDED = "landed"
    CONFLICT = "conflict"


class Likeness(Struct):
    """What a project is recognised by."""

    name: str
    main: str
    title: str
    sample: list[int]  # hashes of phrases


class Project(Struct, kw_only=True):
    """A paper that comes as zips."""

    likeness: Likeness
    downloads: list[str] = []  # the names of their working copies, the latest last
    file: str = ""  # the latest one's name, and when it was saved
    stamp: int = 0
    fates: dict[str, Fate] = {}  # by patch
    export_folder: str = ""
    exported: dict[str, str] = {}  # digests of the files written there


class Ledger(Struct, kw_only=True):
    format: int = FORMAT_VERSION
    runs: list[Run] = []
    issues: list[Issue] = []
    next_number: int = 1
    repairs: list[Repair] = []
    responses: list[Response] = []
    project: Project | None = None
    patches: list[Patch] = []
    writing: list[FileChange] = []  # set while the paper is being written, to undo a torn write
    vetted: list[str] = []  # the paragraphs as reviewed, with the fixes made since
    regate: Regate | None = None
    sources: dict[str, Source] = {}  # by citation key
