"""The plan, already worded, so that the terminal, Markdown and HTML say the same."""

from enum import StrEnum

from msgspec import Struct

from referee.findings import Finding, Replacement, Severity
from referee.manuscript.model import Location
from referee.reports.model import Readiness
from referee.reports.plan.phrases import Phrases


class Kind(StrEnum):
    """What a problem asks of the author, in the order in which the plan lists them."""

    DECIDE = "decide"
    ACCEPT = "accept"
    FIX = "fix"
    NEW_WORK = "new_work"
    EDITED = "edited"
    MINOR = "minor"
    NIT = "nit"
    LINT = "lint"


class Passage(Struct):
    quote: str
    place: str  # "Proposition 4, method.tex:88"
    location: Location | None
    span: tuple[int, int] | None  # None when it is not, or no longer, in the reading text


class Offer(Struct):
    """Edits that are ready to accept."""

    edits: list[Replacement]
    readable: list[Replacement]  # the same, with enough words around them to judge


class Card(Struct, kw_only=True):
    """One root cause, or one finding of a linter."""

    id: str  # of its most severe issue, or `L-3`
    kind: Kind
    severity: Severity
    headline: str
    summary: str  # empty when the headline is all of it
    action: str  # the question to answer, or the change to make
    passages: list[Passage]  # of all its issues; the other side of a contradiction is second
    falls: list[str]
    offers: dict[str, Offer]  # by id
    tags: list[str]
    members: dict[str, Finding]  # by id, the most severe first

    @property
    def place(self) -> str:
        return self.passages[0].place

    @property
    def edits(self) -> list[Replacement]:
        return [edit for offer in self.offers.values() for edit in offer.readable]

    @property
    def others(self) -> dict[str, Finding]:
        return {name: member for name, member in self.members.items() if name != self.id}


class Group(Struct):
    kind: Kind
    title: str
    full: list[Card] = []
    brief: list[Card] = []  # a line each
    folded: list[Card] = []  # only counted

    @property
    def cards(self) -> list[Card]:
        return self.full + self.brief + self.folded


class Remarks(Struct):
    """A titled list. Those past `shown` are only counted."""

    title: str
    lines: list[str]
    shown: int


class Step(Struct):
    name: str
    command: str
    purpose: str


class Plan(Struct, kw_only=True):
    say: Phrases
    title: str
    code: Readiness
    verdict: str
    warnings: list[str]  # why the review does not speak for the paper as it is
    overview: list[str]
    groups: list[Group]
    reports: list[tuple[str, str]]  # an assessment's prose, under its title
    confirmed: Remarks
    not_checked: Remarks
    steps: list[Step]
    whole: bool  # nothing is clipped or folded
