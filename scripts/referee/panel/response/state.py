"""What is known of one response to a set of reports."""

from enum import StrEnum

from msgspec import Struct

from referee.findings import Effort
from referee.panel.inventory import Range
from referee.panel.tasks import Task


class Unit(StrEnum):
    WORDS = "words"
    CHARACTERS = "characters"


class Limit(Struct, frozen=True):
    most: int
    unit: Unit


class Kind(StrEnum):
    MAJOR = "major"
    MINOR = "minor"
    QUESTION = "question"
    REMARK = "remark"  # a summary, praise, a score or a greeting


class Standing(StrEnum):
    ADDRESSED = "addressed"
    PARTLY = "partly-addressed"
    OPEN = "open"
    EXPLAIN = "explain"  # an answer will do, with no change to the paper
    NOTHING_ASKED = "nothing-asked"


class Stage(StrEnum):
    SPLIT = "split"
    PLAN = "plan"
    DRAFT = "draft"
    DONE = "done"


class ReviewerReport(Struct):
    id: str
    file: str
    text: str


class Evidence(Struct, frozen=True):
    """A difference from the submitted version that code has verified."""

    change: str
    quote: str
    place: str
    address: str
    deleted: bool = False


class Point(Struct, kw_only=True):
    report: str
    span: Range  # in the report's text
    text: str
    reviewer: str
    title: str
    kind: Kind
    id: str = ""
    overlooked: bool = False  # the splitter left it out, and code kept it


class Step(Struct, kw_only=True):
    """What the plan says of one point."""

    standing: Standing
    action: str
    effort: Effort = Effort.EDIT
    evidence: list[Evidence] = []
    same_as: str = ""


class Reply(Struct):
    draft: str  # as the drafter wrote it
    text: str  # as it stands in the letter
    evidence: list[Evidence] = []


class Response(Struct, kw_only=True):
    number: int
    inputs: str  # a digest of the reports, both versions of the paper and the limit
    reports: list[ReviewerReport]
    limit: Limit | None
    compared: bool  # the submitted version was given
    limits: list[str] = []  # what could not be checked
    stage: Stage = Stage.SPLIT
    tasks: list[Task] = []
    points: list[Point] = []
    plan: dict[str, Step] = {}  # by point
    replies: dict[str, Reply] = {}
    openings: dict[str, Reply] = {}  # by reviewer
    abandoned: bool = False
    written: dict[str, str] = {}  # digests of the files that were delivered, by path

    @property
    def unfinished(self) -> bool:
        return self.stage != Stage.DONE and not self.abandoned

    @property
    def reviewers(self) -> list[str]:
        return list(dict.fromkeys(point.reviewer for point in self.points))

    def needs_answer(self, point: Point) -> bool:
        """Unless both the splitter and the planner found that it asks nothing."""
        step = self.plan.get(point.id)
        asks_nothing = step is not None and step.standing == Standing.NOTHING_ASKED
        return not (asks_nothing and point.kind == Kind.REMARK)

    def to_answer(self, reviewer: str) -> list[Point]:
        return [p for p in self.points if p.reviewer == reviewer and self.needs_answer(p)]
