"""Builds the Manuscript of a format that has only headings and paragraphs.

A reader hands over each in reading order; captions, theorems, proofs, maths, the abstract and
the reference list are recognised here, from the words alone.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.errors import RefereeError
from referee.manuscript.files import Format, SourceFile
from referee.manuscript.model import (
    Bibliography,
    Block,
    BlockKind,
    Cell,
    Entry,
    Manuscript,
    Section,
    Span,
    Table,
    close_sections,
)
from referee.manuscript.sourcemap import SourceMap

_GRID = BlockKind.TABLE
_FLOATS = {
    "figure": ("Figure", BlockKind.FIGURE),
    "fig.": ("Figure", BlockKind.FIGURE),
    "fig": ("Figure", BlockKind.FIGURE),
    "图": ("Figure", BlockKind.FIGURE),
    "table": ("Table", BlockKind.TABLE),
    "tab.": ("Table", BlockKind.TABLE),
    "表": ("Table", BlockKind.TABLE),
    "algorithm": ("Algorithm", BlockKind.ALGORITHM),
}
_STATEMENTS = (
    "theorem|lemma|proposition|corollary|definition|assumption|remark|claim|conjecture|example"
    "|hypothesis|observation|axiom|定理|引理|命题|推论|定义"
)
_NUMBER = r"(?:[A-Z]\.?)?\d++(?:[.-]\d++)*+[a-z]?|[IVX]++\b|[A-Z]\b"
_NOTE = r"(?:\s*+\((?P<note>(?:[^()]++|\([^()]*+\))*+)\))?"

ABSTRACT_TITLE = re.compile(r"(?i:abstract|摘\s*要)")
REFERENCES_TITLE = re.compile(
    r"(?i:references?(?: list| cited| and notes)?|bibliography|(?:works|literature) cited|参考文献)"
)
# "Figure 2 shows" opens a sentence, and "Figure 2 Results" a caption.
CAPTION = re.compile(
    rf"(?P<noun>(?i:{'|'.join(map(re.escape, _FLOATS))}))\s*+(?P<number>{_NUMBER})"
    r"(?:\s*+[:.：|—–](?!\d)\s*+|\s++-\s++|\s++(?=[A-Z][a-z ])|\s*+\Z"
    r"|\s++(?![中所显给展列为是])(?=[一-鿿]))"
)
THEOREM = re.compile(
    rf"(?P<noun>(?=[^a-z])(?i:{_STATEMENTS}))(?:\s*+(?P<number>{_NUMBER}))?{_NOTE}"
    r"(?:\s*+[.:：](?!\d)|(?<=[\d)])\s++(?=[A-Z][a-z ]))"
)
PROOF = re.compile(
    rf"(?:Proof|PROOF|证明)(?P<of> (?:of|sketch)\b(?:[^.:\n]|\.\d){{0,80}}+)?{_NOTE}\s*+[.:：]"
)
_PROOF_END = re.compile(r"(?:[∎□■◻]|Q\.?E\.?D\.?|证毕。?)\s*\Z")
_RUN_IN_ABSTRACT = re.compile(rf"{ABSTRACT_TITLE.pattern}(?:\s*+[:.：—–]|[ \t]*+\r?\n)")
_KEYWORDS = re.compile(r"(?i:key ?words|index terms|JEL\b|关键词)")
_HEADING_NUMBER = re.compile(
    r"(?:(?P<appendix>(?i:appendix))\s++(?P<letter>[A-Z\d](?:\.?\d++)*+)\b[.:]?"
    r"|(?:(?i:section|chapter)\s++)?(?P<digits>\d{1,2}(?:\.\d{1,2})*+)(?:[.:)]|(?=\s))"
    r"|(?P<lettered>[A-Z](?:\.\d{1,2})++)\.?|(?P<roman>[IVX]++|[A-Z])\.(?=\s))\s*+(?:[—–-]\s)?"
)
# Pandoc's rule, so that "$5 and $10" stays money.
_MATHS = re.compile(
    r"\\[\\$]|(\$\$(?:[^$\\]++|\\.)++\$\$|\$(?![\s$])(?:[^$\\]++|\\.)++(?<!\s)\$(?!\d))", re.DOTALL
)
_EQUATION_NUMBER = re.compile(rf"\s*+\(({_NUMBER})\)")
_ENTRY_MARK = re.compile(
    r"^[ \t]*+(?:\[([^\]\s]{1,20})\]|(\d{1,3})\.(?=\s)|[-*•](?=\s))\s*+", re.MULTILINE
)
# A blank line, or a line that opens with a surname and initial after one that was finished.
_ENTRY_GAP = re.compile(r"\n\n|(?<=[a-z\d)]\.)\n(?=[A-Z][\w'’-]++, [A-Z]\.)")


class Piece(NamedTuple):
    """Reading text, and the range of the source file that it came from."""

    text: str
    start: int
    end: int


# A plain string is for a format whose source file is the reading text itself.
Content = str | Sequence[Piece]


class _Paragraph(NamedTuple):
    start: int
    end: int
    text: str
    kind: BlockKind | None


def split_heading(text: str) -> tuple[str, str, bool]:
    """A heading's number and title, and whether it calls itself an appendix."""
    text = " ".join(text.split())
    match = _HEADING_NUMBER.match(text)
    if not match:
        return "", text, text.lower().startswith(("appendix", "appendices"))
    number = match["letter"] or match["digits"] or match["lettered"] or match["roman"]
    return number, text[match.end() :], bool(match["appendix"])


class Outline:
    """Collects a paper's parts. A reader adds what only it can see to `blocks` and `maths`.

    Give `source` if the content comes as pieces of a file. Without it, the reading text becomes
    the source file.
    """

    def __init__(self, format: Format, main: str, source: SourceFile | None = None) -> None:
        self.blocks: list[Block] = []
        self.maths: list[Span] = []
        self._format, self._main, self._source = format, main, source
        self._parts: list[str] = []
        self._map = SourceMap()
        self._paragraphs: list[_Paragraph] = []
        self._sections: list[Section] = []
        self._tables: list[Table] = []

    @property
    def next_start(self) -> int:
        """Where the next heading, paragraph or table will start in the reading text."""
        return self._map.length + 2 if self._parts else 0

    def heading(self, content: Content, level: int) -> Span:
        """Adds a heading, given with its number and without `#`. The span is the content's."""
        start, first_part = self._separate(), len(self._parts)
        at = self._source_end if isinstance(content, str) or not content else content[0].start
        self._write([Piece(f"{'#' * max(level, 1)} ", at, at)])
        span = self._write(content)
        number, title, appendix = split_heading("".join(self._parts[first_part + 1 :]))
        if self._sections and self._sections[-1].appendix:
            appendix = appendix or number[:1].isalpha() or level > 1
        self._sections.append(Section(start, span.end, level, title, number, appendix))
        self._record(start, first_part, BlockKind.HEADING)
        return span

    def paragraph(self, content: Content, kind: BlockKind | None = None) -> Span:
        """Adds a paragraph; `kind` is what the format says that it is, such as CODE or LIST."""
        start, first_part = self._separate(), len(self._parts)
        span = self._write(content)
        self._record(start, first_part, kind)
        return span

    def table(self, rows: Sequence[Sequence[Content]], header_rows: int = 1) -> Table:
        """Adds a grid, a line for each row. The reader may then set `bold` and `columns`."""
        start, first_part = self._separate(), len(self._parts)
        grid: list[list[Cell]] = []
        for row in rows:
            self._write("\n" if grid else "")
            grid.append([])
            for content in row:
                self._write(" | " if grid[-1] else "")
                span = self._write(content)
                grid[-1].append(Cell(span.start, span.end))
        rules = [header_rows] if 0 < header_rows < len(grid) else []
        self._tables.append(Table(start, self._map.length, grid, rules))
        self._record(start, first_part, _GRID)
        return self._tables[-1]

    def manuscript(self, title: str = "", *, find_maths: bool = True) -> Manuscript:
        """The finished paper. `find_maths=False` leaves `maths` as the reader filled it."""
        text = "".join(self._parts)
        if not text.strip():
            raise RefereeError(f"{self._main} has no text")
        close_sections(self._sections, len(text))
        paragraphs = self._paragraphs
        maths = [*self.maths, *(_maths(paragraphs) if find_maths else ())]
        maths = list({span.start: span for span in sorted(maths, key=lambda s: s.start)}.values())
        references = _reference_lists(paragraphs, self._sections)
        found = [
            *self.blocks,
            *_floats(paragraphs),
            *_statements(paragraphs),
            *_equations(text, maths),
            *_abstract(paragraphs, self._sections),
            *references,
            *(Block(p.start, p.end, p.kind) for p in paragraphs if p.kind and p.kind != _GRID),
        ]
        # The reader's own block wins over one of the same kind that was recognised in its place.
        blocks = {(block.start, block.kind): block for block in reversed(found)}
        manuscript = Manuscript(
            format=self._format,
            main=self._main,
            text=text,
            source_map=self._map if self._source else _identity(self._main, len(text)),
            sources={self._main: self._source or SourceFile(self._main, text)},
            files=[self._main],
            title=" ".join(title.split()),
            sections=self._sections,
            blocks=sorted(blocks.values(), key=lambda block: (block.start, -block.end)),
            maths=maths,
            tables=self._tables,
        )
        manuscript.bibliography = _bibliography(manuscript)
        return manuscript

    @property
    def _source_end(self) -> int:
        return self._map.source_ends[-1] if self._parts else 0

    def _separate(self) -> int:
        return self._write("\n\n" if self._parts else "").end

    def _write(self, content: Content) -> Span:
        start = self._map.length
        if isinstance(content, str):
            content = [Piece(content, self._source_end, self._source_end)]
        for piece in content:
            if piece.text:
                self._parts.append(piece.text)
                self._map.add(len(piece.text), self._main, piece.start, piece.end)
        return Span(start, self._map.length)

    def _record(self, start: int, first_part: int, kind: BlockKind | None) -> None:
        text = "".join(self._parts[first_part:])
        self._paragraphs.append(_Paragraph(start, self._map.length, text, kind))


def _identity(file: str, length: int) -> SourceMap:
    source_map = SourceMap()
    source_map.add(length, file, 0, length)
    return source_map


def _maths(paragraphs: list[_Paragraph]) -> Iterator[Span]:
    for paragraph in paragraphs:
        if paragraph.kind != BlockKind.CODE:
            for match in _MATHS.finditer(paragraph.text):
                if match[1]:
                    yield Span(paragraph.start + match.start(), paragraph.start + match.end())


def _equations(text: str, maths: list[Span]) -> Iterator[Block]:
    for span in maths:
        if text.startswith("$$", span.start):
            if number := _EQUATION_NUMBER.match(text, span.end):
                yield Block(span.start, number.end(), BlockKind.EQUATION, "Equation", number[1])
            else:
                yield Block(span.start, span.end, BlockKind.EQUATION)


def _floats(paragraphs: list[_Paragraph]) -> Iterator[Block]:
    """Captions and their floats; a table's caption takes the free grid before or after it."""
    grids = {index for index, p in enumerate(paragraphs) if p.kind == _GRID}
    for index, paragraph in enumerate(paragraphs):
        match = paragraph.kind in (None, BlockKind.CAPTION) and CAPTION.match(paragraph.text)
        if not match:
            continue
        noun, kind = _FLOATS[match["noun"].lower()]
        beside = [at for at in (index - 1, index + 1) if at in grids and kind == BlockKind.TABLE]
        other = paragraphs[beside[0]] if beside else paragraph
        grids.difference_update(beside[:1])
        start, end = min(paragraph.start, other.start), max(paragraph.end, other.end)
        title = " ".join(paragraph.text[match.end() :].split())
        yield Block(start, end, kind, noun, match["number"], title)
        yield Block(paragraph.start, paragraph.end, BlockKind.CAPTION)
    for index in grids:
        yield Block(paragraphs[index].start, paragraphs[index].end, BlockKind.TABLE)


def _statements(paragraphs: list[_Paragraph]) -> list[Block]:
    """Theorems run on through displays and lists, and proofs to their closing mark."""
    blocks: list[Block] = []
    running: Block | None = None
    proof: Block | None = None
    for start, end, text, kind in paragraphs:
        may_open = kind in (None, BlockKind.QUOTATION)
        if may_open and (match := THEOREM.match(text)):
            noun, number = match["noun"].capitalize(), match["number"] or ""
            running = Block(start, end, BlockKind.THEOREM, noun, number, match["note"] or "")
            blocks.append(running)
            proof = None
        elif may_open and (match := PROOF.match(text)):
            note = match["note"] or (f"Proof{match['of']}" if match["of"] else "")
            running = proof = Block(start, end, BlockKind.PROOF, "Proof", title=note)
            blocks.append(running)
        elif running and (kind == BlockKind.LIST or text.startswith("$$") or text[:1].islower()):
            running.end = end
        else:
            running = None
            proof = None if kind == BlockKind.HEADING else proof
        if proof and _PROOF_END.search(text[-20:]):
            proof.end = end
            running = proof = None
    return blocks


def _titled(
    paragraphs: list[_Paragraph], sections: list[Section], title: re.Pattern[str]
) -> Iterator[list[_Paragraph]]:
    """The paragraphs under each heading with this title, or under the title standing alone."""
    titles = {section.start: section.title for section in sections}
    body: list[_Paragraph] | None = None
    for paragraph in paragraphs:
        opens = title.fullmatch(titles.get(paragraph.start, paragraph.text).rstrip(":.： "))
        if opens and paragraph.kind in (None, BlockKind.HEADING):
            yield from [body] if body else []
            body = []
        elif paragraph.kind == BlockKind.HEADING or (body and CAPTION.match(paragraph.text)):
            yield from [body] if body else []
            body = None
        elif body is not None:
            body.append(paragraph)
    yield from [body] if body else []


def _abstract(paragraphs: list[_Paragraph], sections: list[Section]) -> list[Block]:
    if any(paragraph.kind == BlockKind.ABSTRACT for paragraph in paragraphs):
        return []
    run_in = (p for p in paragraphs if p.kind is None and _RUN_IN_ABSTRACT.match(p.text))
    body = next(_titled(paragraphs, sections, ABSTRACT_TITLE), None) or list(run_in)[:1]
    if not body:
        return []
    if not sections or sections[-1].start < body[0].start:
        body = body[:1]  # No heading says where it ends.
    count = next((at for at, p in enumerate(body) if at and _KEYWORDS.match(p.text)), len(body))
    return [Block(body[0].start, body[count - 1].end, BlockKind.ABSTRACT)]


def _reference_lists(paragraphs: list[_Paragraph], sections: list[Section]) -> list[Block]:
    return [
        Block(body[0].start, body[-1].end, BlockKind.BIBLIOGRAPHY)
        for body in _titled(paragraphs, sections, REFERENCES_TITLE)
    ]


def _bibliography(manuscript: Manuscript) -> Bibliography:
    """The listed works, each under its printed label or else its position in the list."""
    entries: dict[str, Entry] = {}
    text = manuscript.text
    for block in manuscript.blocks_of(BlockKind.BIBLIOGRAPHY):
        marks = list(_ENTRY_MARK.finditer(text, block.start, block.end))
        if marks and marks[0].start() == block.start:
            heads = [(mark.start(), mark.end(), mark[1] or mark[2]) for mark in marks]
        else:
            gaps = _ENTRY_GAP.finditer(text, block.start, block.end)
            heads = [(at, at, "") for at in (block.start, *(gap.end() for gap in gaps))]
        ends = [*(head[0] for head in heads[1:]), block.end]
        for (_, start, label), end in zip(heads, ends, strict=True):
            if written := text[start:end].rstrip():
                key = label or str(len(entries) + 1)
                source = manuscript.source_span(start, start + len(written))
                fields = {"text": " ".join(written.split())}
                entries.setdefault(key, Entry(key, source, fields=fields))
    return Bibliography(entries=entries)
