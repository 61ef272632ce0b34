"""A Word document's content, between its XML and the reading text."""

from dataclasses import dataclass, field
from enum import Enum, auto

from referee.manuscript.word.numbering import Marker
from referee.manuscript.word.styles import Look, Style
from referee.manuscript.word.xml import Element


class Kind(Enum):
    TEXT = auto()
    MATHS = auto()
    DISPLAY = auto()
    NOTE_START = auto()
    NOTE_END = auto()
    # The rest add nothing to the reading text.
    HIDDEN = auto()
    COMMENT = auto()
    IMAGE = auto()
    BOOKMARK = auto()
    UNREAD = auto()


@dataclass(eq=False)
class Field:
    """Text that Word or a reference manager works out, and rewrites on the next update."""

    instruction: str = ""
    in_result: bool = False


@dataclass(slots=True)
class Bit:
    """A stretch of a paragraph that is alike throughout."""

    kind: Kind
    text: str = ""
    detail: str = ""  # a reason, a name or a message, by kind
    element: Element | None = None  # its run or equation
    node: Element | None = None  # the `w:t` that `text` copies, character for character
    offset: int = 0  # of `text` in `node`
    look: Look = field(default=Look())
    fields: tuple[Field, ...] = ()  # outermost first
    host: Element | None = None  # the run of the body that its note or text box hangs on


@dataclass
class Paragraph:
    bits: list[Bit]
    style: Style
    outline_level: int | None = None  # from 1
    marker: Marker | None = None
    centred: bool = False
    boxed: bool = False  # in a text box or a table

    @property
    def text(self) -> str:
        return "".join(bit.text for bit in self.bits).strip()


@dataclass
class GridCell:
    paragraphs: list[Paragraph]
    columns: int


@dataclass
class Grid:
    rows: list[list[GridCell]]
    header_rows: int


Item = Paragraph | Grid


def paragraphs(items: list[Item]) -> list[Paragraph]:
    """The paragraphs of some items, with their tables laid flat."""
    flat: list[Paragraph] = []
    for item in items:
        if isinstance(item, Paragraph):
            flat.append(item)
        else:
            flat += [p for row in item.rows for cell in row for p in cell.paragraphs]
    return flat


def trimmed(bits: list[Bit]) -> list[Bit]:
    """Takes the white space off both ends, in place."""
    for bit in bits:
        kept = bit.text if bit.kind == Kind.NOTE_START else bit.text.lstrip()
        bit.offset += len(bit.text) - len(kept)
        bit.text = kept
        if kept:
            break
    for bit in reversed(bits):
        bit.text = bit.text.rstrip()
        if bit.text:
            break
    return bits


def run_together(several: list[Paragraph]) -> list[Bit]:
    """Paragraphs as one line, for a cell or a note."""
    bits: list[Bit] = []
    started = False
    for paragraph in several:
        if paragraph.text:
            marker = f"{paragraph.marker.text} " if paragraph.marker else ""
            bits.append(Bit(Kind.TEXT, " " * started + marker))
            started = True
        bits += trimmed(paragraph.bits)
    for bit in bits:
        bit.text = bit.text.replace("\n", " ")
        bit.kind = Kind.MATHS if bit.kind == Kind.DISPLAY else bit.kind
    return bits
