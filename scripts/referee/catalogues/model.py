"""What a catalogue knows of a work, and what came of comparing an entry with it."""

from enum import StrEnum

from msgspec import Struct


class Update(Struct, frozen=True):
    """A notice that casts doubt on a work."""

    kind: str  # "retraction", "expression of concern", ...
    retracts: bool
    doi: str = ""


class Record(Struct, kw_only=True):
    catalogue: str
    title: str
    authors: list[str] = []  # each "Given Family"
    venues: list[str] = []  # all names of the one venue: full, short, series, event
    years: list[int] = []  # online and in print; or of a preprint's first and last version
    volume: str = ""
    pages: str = ""
    doi: str = ""  # for arXiv, that of the published version
    arxiv: str = ""
    version: int = 1
    preprint: bool = False
    book: bool = False
    updates: list[Update] = []

    @property
    def link(self) -> str:
        if self.arxiv:
            return f"https://arxiv.org/abs/{self.arxiv}"
        return f"https://doi.org/{self.doi}" if self.doi else ""


class Outcome(StrEnum):
    CONFIRMED = "confirmed"
    MISMATCH = "mismatch"
    NOT_FOUND = "not-found"
    UNCHECKED = "unchecked"


class Difference(Struct, frozen=True):
    field: str  # "title", "authors", "venue", "year", "doi" or "arxiv"
    cited: str
    found: str  # empty for an identifier that does not exist


class ReferenceCheck(Struct, kw_only=True):
    key: str
    cited: str  # the entry's title, or all of a free-text entry
    outcome: Outcome
    reason: str = ""
    differences: list[Difference] = []
    agreed: list[str] = []  # the fields that the record bears out
    unverified: list[str] = []  # the fields that it neither bears out nor contradicts
    record: Record | None = None
    updates: list[Update] = []
    retracted: bool = False
    failed: bool = False  # a request failed, so another run may say more

    @property
    def alarming(self) -> bool:
        return self.retracted or self.outcome in (Outcome.MISMATCH, Outcome.NOT_FOUND)
