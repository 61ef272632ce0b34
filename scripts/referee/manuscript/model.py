"""A paper as its reader sees it, whatever its format.

Every `start` and `end` is an offset into the reading text; a `SourceSpan` points into a file.
Runs keep a Manuscript as JSON, so a new field needs a default.
"""

from bisect import bisect_right
from enum import StrEnum
from functools import cached_property

from msgspec import Struct, field

from referee.manuscript.files import Format, SourceFile
from referee.manuscript.sourcemap import SourceMap, SourceSpan

_LONGEST_NAMED_TITLE = 200  # every finding in a section repeats its name


class Span(Struct):
    start: int
    end: int


class Location(Struct, frozen=True, omit_defaults=True):
    """A place as an author would look for it."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int  # exclusive
    place: str = ""  # "Proposition 4", "Section 2.1 (Method)"
    page: int | None = None

    @property
    def address(self) -> str:
        return f"{self.file}, page {self.page}" if self.page else f"{self.file}:{self.line}"

    def __str__(self) -> str:
        return f"{self.place}, {self.address}" if self.place else self.address


class Section(Span):
    """From its heading to the next heading of the same or a higher level."""

    level: int  # -1 part, 0 chapter, 1 section, 2 subsection, 3 subsubsection, 4 paragraph
    title: str
    number: str = ""
    appendix: bool = False

    @property
    def name(self) -> str:
        title = self.title
        if len(title) > _LONGEST_NAMED_TITLE:
            title = f"{title[:_LONGEST_NAMED_TITLE]}…"
        if not self.number:
            return title
        noun = {-1: "Part", 0: "Chapter"}.get(self.level, "Section")
        return f"{'Appendix' if self.appendix else noun} {self.number} ({title})"


def close_sections(sections: list[Section], length: int) -> None:
    """Sets each section's end from the starts of those after it."""
    unclosed: list[Section] = []
    for section in sections:
        while unclosed and unclosed[-1].level >= section.level:
            unclosed.pop().end = section.start
        section.end = length
        unclosed.append(section)


class BlockKind(StrEnum):
    FRONT_MATTER = "front-matter"  # authors, affiliations, addresses, thanks
    ABSTRACT = "abstract"
    HEADING = "heading"
    THEOREM = "theorem"  # any theorem-like statement: lemma, definition, assumption, remark
    PROOF = "proof"
    EQUATION = "equation"  # display maths
    FIGURE = "figure"
    TABLE = "table"  # the float; its grids are `Manuscript.tables`
    ALGORITHM = "algorithm"
    CAPTION = "caption"
    FOOTNOTE = "footnote"
    LIST = "list"
    QUOTATION = "quotation"
    CODE = "code"  # verbatim text, inline or displayed, and URLs
    BIBLIOGRAPHY = "bibliography"


class Block(Span):
    """A structural part. Blocks nest, as a subfigure does in its figure."""

    kind: BlockKind
    noun: str = ""  # "Lemma", "Figure"
    number: str = ""  # "4", "2b"
    title: str = ""  # a theorem's or proof's note, a float's caption
    labels: list[str] = []

    @property
    def name(self) -> str:
        return f"{self.noun} {self.number}".strip()


class Cell(Span):
    bold: bool = False
    columns: int = 1


class Table(Span):
    rows: list[list[Cell]]
    rules: list[int] = []  # the rows that have a horizontal rule above them


class Label(Struct):
    key: str
    at: int
    source: SourceSpan
    name: str = ""  # what it names: "Proposition 4"


class Mention(Span):
    """One key of a reference or citation command."""

    key: str
    source: SourceSpan
    command: str = ""
    defined: bool | None = True  # None when what would define it could not be read


class Entry(Struct):
    """A bibliography entry. One that is not from a `.bib` has only the field `text`."""

    key: str
    source: SourceSpan
    type: str = ""  # lower case, as are the names of the fields
    fields: dict[str, str] = {}  # LaTeX as written, with strings and crossrefs resolved
    problem: str = ""  # why BibTeX would not read it as meant


class Bibliography(Struct):
    files: list[str] = []
    entries: dict[str, Entry] = {}  # the cited ones, by the key as cited
    duplicates: list[Entry] = []  # later definitions of a cited key


class Graphic(Struct):
    name: str
    at: int
    source: SourceSpan
    file: str | None = None  # None when it is missing


class AsideKind(StrEnum):
    COMMENT = "comment"
    UNUSED = "unused"  # a false branch, an excluded environment, what follows the document's end
    HIDDEN = "hidden"  # typeset, but not for human eyes
    NOTE = "note"  # an author's to-do note


class Aside(Struct):
    """Source text that is kept out of the reading text."""

    kind: AsideKind
    source: SourceSpan
    text: str = ""  # for hidden text and notes
    reason: str = ""  # "white", "tiny", "phantom", "covered", "off the page"


class Command(Struct):
    """A live use, by the author, of a LaTeX command that a rule asks about.

    `arguments` holds the mandatory ones as written. `documentclass`, `usepackage` (one for each
    package) and `includegraphics` have the name and then the options. Every class's way to give
    an `author`, `affiliation`, `email` or `thanks` goes under that name.
    """

    name: str
    at: int
    source: SourceSpan
    arguments: list[str] = []


class Notice(Struct):
    """Something that the reader could not follow or understand."""

    kind: str  # "missing-input", "outside-project", "unbalanced", "unknown-command", ...
    message: str
    source: SourceSpan


class Manuscript(Struct, kw_only=True, dict=True):
    """The reading text, its map to the source, and its structure. Lists are in reading order."""

    format: Format
    main: str
    text: str
    source_map: SourceMap
    sources: dict[str, SourceFile]  # every file that was read, the bibliographies too
    files: list[str]  # those of them that hold the paper's text
    title: str = ""
    sections: list[Section] = []
    blocks: list[Block] = []
    maths: list[Span] = []  # inline and display, delimiters included
    tables: list[Table] = []
    labels: list[Label] = []
    references: list[Mention] = []
    citations: list[Mention] = []
    cites_everything: bool = False
    bibliography: Bibliography = field(default_factory=Bibliography)
    graphics: list[Graphic] = []
    asides: list[Aside] = []
    commands: list[Command] = []
    notices: list[Notice] = []

    def blocks_of(self, *kinds: BlockKind) -> list[Block]:
        return [block for block in self.blocks if block.kind in kinds]

    def section_at(self, offset: int) -> Section | None:
        """The innermost section around an offset."""
        before = bisect_right(self.sections, offset, key=lambda section: section.start)
        return self.sections[before - 1] if before else None

    def place(self, offset: int) -> str:
        """What a reader calls the place: its theorem, float or equation, else its section."""
        starts, blocks = self._landmarks
        block = blocks[bisect_right(starts, offset) - 1] if starts and offset >= starts[0] else None
        if block and offset < block.end:
            return "Abstract" if block.kind == BlockKind.ABSTRACT else block.name
        section = self.section_at(offset)
        return section.name if section else ""

    def source_span(self, start: int, end: int) -> SourceSpan:
        """The source of a passage; of its beginning, if the passage leaves that file."""
        first = self.source_map.source_of(start)
        last = self.source_map.source_of(max(start, end - 1))
        if last.file != first.file or last.end < first.end:
            return first
        return SourceSpan(first.file, first.start, last.end)

    def locate(self, start: int, end: int) -> Location:
        return self.locate_source(self.source_span(start, end), self.place(start))

    def locate_source(self, span: SourceSpan, place: str = "") -> Location:
        source = self.sources[span.file]
        start, end = source.position(span.start), source.position(span.end)
        return Location(span.file, *start, *end, place, source.page(span.start))

    @cached_property
    def _landmarks(self) -> tuple[list[int], list[Block]]:
        """The outermost blocks that have a name of their own, and their starts."""
        outermost: list[Block] = []
        for block in self.blocks:
            named = block.kind == BlockKind.ABSTRACT or (block.noun and block.number)
            if named and (not outermost or block.start >= outermost[-1].end):
                outermost.append(block)
        return [block.start for block in outermost], outermost
