"""How two versions of a paper differ. Ranges are offsets into each version's reading text."""

from enum import StrEnum

from msgspec import Struct

from referee.panel.inventory import Range


class Status(StrEnum):
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"  # and otherwise the same


class Edit(Struct):
    """Words that took the place of others. Either side may be empty."""

    old: Range
    new: Range
    removed: str
    added: str


class Side(Struct):
    """A thing as one version has it."""

    name: str  # "Lemma 4"; for a passage or a number, its place
    address: str
    span: Range
    text: str = ""


class Difference(Struct, kw_only=True):
    status: Status
    old: Side | None
    new: Side | None
    moved: bool = False
    edits: list[Edit] = []
    id: str = ""  # a passage's: C1, C2, ...

    @property
    def latest(self) -> Side:
        side = self.new or self.old
        assert side
        return side


class Comparison(Struct, kw_only=True):
    sections: list[Difference]
    theorems: list[Difference]
    equations: list[Difference]
    floats: list[Difference]
    numbers: list[Difference]
    citations: list[Difference]
    passages: list[Difference]
    limits: list[str]  # what may make the comparison wrong

    @property
    def same(self) -> bool:
        return not (self.passages or self.citations)
