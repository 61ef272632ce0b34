"""The one shape in which rules, lenses and assessments report a fault."""

from enum import StrEnum

from msgspec import Struct

from referee.manuscript.model import Location


class Severity(StrEnum):
    BLOCKER = "blocker"
    MAJOR = "major"
    MINOR = "minor"
    NIT = "nit"

    @property
    def rank(self) -> int:
        """0 is the most severe."""
        return list(Severity).index(self)

    @property
    def serious(self) -> bool:
        """Whether it keeps a paper from being ready."""
        return self in (Severity.BLOCKER, Severity.MAJOR)


class Effort(StrEnum):
    EDIT = "edit"
    REWRITE = "rewrite"
    NEW_WORK = "new-work"


class Replacement(Struct, frozen=True, omit_defaults=True):
    """A literal change to the source. `old` must match exactly once: in `file`, if given."""

    old: str
    new: str
    file: str | None = None
    derivation: str | None = None  # arithmetic on the paper's numbers that gives a new one


class Site(Struct, frozen=True):
    """A further passage: the other side of a contradiction, or the same cause elsewhere."""

    quote: str
    location: Location
    span: tuple[int, int] | None = None


class Finding(Struct, kw_only=True):
    severity: Severity
    section: str
    summary: str
    evidence_quote: str
    close_criterion: str
    raised_by: list[str]
    title: str = ""
    category: str = ""
    effort: Effort = Effort.EDIT
    rule: str | None = None  # set when a linter raised it
    location: Location | None = None
    span: tuple[int, int] | None = None  # of the quote, in the reading text
    sites: list[Site] = []
    edits: list[Replacement] = []  # only where the finding fully determines the fix
