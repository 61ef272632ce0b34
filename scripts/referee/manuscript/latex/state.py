"""What the reader gathers on its way. Places in the reading text are marks until the end."""

import re
from collections.abc import Callable

from referee.manuscript.files import SourceFile
from referee.manuscript.latex.source import WORD_END, Origin, Piece
from referee.manuscript.model import (
    Aside,
    Block,
    Cell,
    Command,
    Entry,
    Graphic,
    Label,
    Mention,
    Notice,
    Section,
    Span,
    Table,
)

_CONTROL_SPACE = re.compile(r"(\\\\)|\\\s")
_GLUED_WORD = re.compile(r"\x01+(?=[a-zA-Z])")
# The lightness of the darkest channel of xcolor's palest colours. Other names count as dark.
_PALE_COLOURS = {
    "white": 1.0, "White": 1.0, "Snow": 0.98, "GhostWhite": 0.97, "WhiteSmoke": 0.96,
    "MintCream": 0.96, "Ivory": 0.94, "FloralWhite": 0.94, "Honeydew": 0.94, "Azure": 0.94,
    "AliceBlue": 0.94, "Seashell": 0.93, "OldLace": 0.9, "Linen": 0.9,
}  # fmt: skip


class Group:
    """A TeX group: braces, an environment, a formula, a cell or an argument."""

    __slots__ = ("closers", "name", "origin", "saved")

    def __init__(self, name: str, origin: Origin | None) -> None:
        self.name = name
        self.origin = origin  # set when the author must close it
        self.saved: list[Callable[[], None]] = []
        self.closers: list[Callable[[], None]] = []


class Target:
    """What a label names."""

    __slots__ = ("counter", "noun", "number", "owner")

    def __init__(
        self,
        counter: str = "",
        number: str = "",
        noun: str = "",
        owner: Block | Section | None = None,
    ) -> None:
        self.counter = counter
        self.number = number
        self.noun = noun
        self.owner = owner


class Formula:
    """Maths that is being collected."""

    __slots__ = ("_counted", "_depth", "display", "group", "opened", "origin", "parts", "pure")

    def __init__(self, group: Group, origin: Origin) -> None:
        self.group = group
        self.origin = origin  # of what is not yet written
        self.parts: list[str] = []
        self.pure = True
        self.opened: int | None = None  # the mark of its first text
        self.display: Display | None = None
        self._counted = self._depth = 0

    def in_braces(self) -> bool:
        text = "".join(self.parts[self._counted :])
        self._counted = len(self.parts)
        if "\\{" in text or "\\}" in text:
            text = text.replace("\\\\", "").replace("\\{", "").replace("\\}", "")
        self._depth += text.count("{") - text.count("}")
        return self._depth > 0

    def drain(self) -> str:
        self.in_braces()
        text = "".join(self.parts)
        self.parts.clear()
        self._counted = 0
        if WORD_END in text:
            text = _GLUED_WORD.sub(" ", text).replace(WORD_END, "")
        if "\\ " in text or "\\\n" in text:
            text = _CONTROL_SPACE.sub(r"\1 ", text)
        return " ".join(text.split())


class Display:
    """The numbering of displayed maths, row by row."""

    def __init__(self, *, numbered: bool, rows: bool) -> None:
        self.numbered = numbered
        self.rows = rows  # each row has its own number
        self.skip_number = False
        self.tag = ""
        self.labels: list[tuple[str, Origin]] = []


class Grid:
    """A table that is being read."""

    def __init__(self, table: Table, *, nested: bool) -> None:
        self.table = table
        self.nested = nested
        self.row: list[Cell] = []
        self.cell = Cell(0, 0)
        self.coloured_row = False


class Scope:
    """Settings that a group restores when it ends."""

    def __init__(self) -> None:
        self.target = Target()
        self.grid: Grid | None = None
        self.float: tuple[str, list[Block]] | None = None  # its counter and its blocks
        self.outer_float: tuple[str, list[Block]] | None = None  # around a subfigure
        self.list_depth = 0
        self.list_counter = ""
        self.item_label = "-"
        self.background = False  # something other than white is behind the text
        self.restating = False  # labels were set when this was first read
        self.hiding: tuple[str, Callable[[], None]] | None = None  # why, and what ends it


class Reference:
    """A part of the text that is rewritten once all labels are known."""

    def __init__(self, mark: int, command: str, mentions: list[Mention]) -> None:
        self.mark = mark
        self.command = command
        self.mentions = mentions


class Draft:
    def __init__(self) -> None:
        self.files: dict[str, None] = {}
        self.sources: dict[str, SourceFile] = {}
        self.title: Span | None = None
        self.sections: list[Section] = []
        self.blocks: list[Block] = []
        self.titles: list[tuple[Section | Block, Span]] = []
        self.maths: list[Span] = []
        self.tables: list[Table] = []
        self.labels: list[tuple[Label, Target]] = []
        self.provided_labels: set[str] = set()  # by a class or package
        self.possible_labels: set[str] = set()  # words given to commands that are not known
        self.references: list[Reference] = []
        self.citations: list[Mention] = []
        self.graphics: list[Graphic] = []
        self.asides: list[Aside] = []
        self.commands: list[Command] = []
        self.notices: dict[tuple[str, str], Notice] = {}
        self.cites_everything = False
        self.databases: dict[str, Origin] = {}
        self.unread_bibliography = False
        self.items: list[tuple[Entry, Span]] = []
        self.external_documents: list[tuple[str, str, Origin]] = []  # prefix, name
        self.written: dict[str, Piece] = {}  # files that the document writes for itself
        self.incomplete = False  # a file that may hold labels could not be read


class Setup:
    """What the preamble has declared."""

    def __init__(self) -> None:
        self.in_preamble = False
        self.in_style = False
        self.has_class = False
        self.quiet = False  # unknown commands are a style's own, and not worth a notice
        self.class_options = ""
        self.packages: dict[str, str] = {}  # with their options; the class too
        self.options: list[str] = []  # of the style file that is being read
        self.at_begin_document: list[Piece] = []
        self.at_end_document: list[Piece] = []
        self.include_only: set[str] | None = None
        self.open_files: list[str] = []
        self.listings: dict[str, dict[str, list[str]]] = {}  # each folder's files, by lower case
        self.file_reads = 0
        self.source_characters = 0
        self.import_folders: list[str] = []
        self.subdocuments = 0
        self.graphics_folders: list[str] = []
        self.counters: dict[str, int] = {"secnumdepth": 3}
        self.counter_parents = {
            "subsection": "section",
            "subsubsection": "subsection",
            "paragraph": "subsubsection",
            "subparagraph": "paragraph",
        }
        self.counter_aliases: dict[str, str] = {}
        self.nouns: dict[str, str] = {}  # by counter
        self.reference_names: dict[tuple[str, str], tuple[str, str]] = {}  # by command, counter
        self.colours = dict(_PALE_COLOURS)
        self.page = 1.0  # its lightness
        self.terms: dict[str, dict[str, str]] = {}  # glossary entries and acronyms
        self.used_terms: set[str] = set()
        self.list_options: dict[str, str] = {}
        self.units: dict[str, str] = {}
        self.unit_options: dict[str, str] = {}
        self.code_escapes = False  # LaTeX may stand inside listings
        self.appendix = False
        self.main_matter = True
        self.boxes: dict[str, Piece] = {}
        self.short_verbs = ""  # characters that delimit code, as after `\MakeShortVerb`

    @property
    def has_chapters(self) -> bool:
        return self.counter_parents.get("section") == "chapter"
