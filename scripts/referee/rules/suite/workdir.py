"""What the suite's rules share: the contract, and which passage came from which section file."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

from referee.manuscript.bibliography import all_entries
from referee.manuscript.model import BlockKind, Entry, Manuscript, Span
from referee.rules.numbers.quantities import Quantities, Quantity
from referee.rules.subject import Subject, mask
from referee.rules.suite.contract import Recipe, load_contract

BIBLIOGRAPHY = "refs.bib"
FLOATS = (BlockKind.TABLE, BlockKind.FIGURE, BlockKind.ALGORITHM)

_SECTION_FILE = re.compile(r"sections/([^/]+)\.tex")


class Part(Struct):
    """One section file, and its passage of the reading text without its heading."""

    id: str
    file: str
    start: int
    end: int

    def own[T: Span](self, spans: Iterable[T]) -> list[T]:
        return [span for span in spans if self.start <= span.start < self.end]


class Workdir:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.paper = subject.manuscript
        self.contract = load_contract(subject.files)
        self.parts = _parts(self.paper)

    def recipes(self) -> Iterator[tuple[Part, Recipe]]:
        for terms in self.contract.sections:
            if terms.id in self.parts:
                yield self.parts[terms.id], terms.recipe

    def words(self, part: Part) -> int:
        return sum(any(map(str.isalpha, run)) for run in self._prose[part.start : part.end].split())

    def paragraphs(self, part: Part) -> int:
        """A blank line in the source starts a new one; a display, list or float does not."""
        source = self.subject.manuscript.sources[part.file].text
        source = re.sub(r"(?m)^[ \t]*%.*\n?", "", re.sub(r"\r\n?", "\n", source))
        blocks = self.paper.blocks_of(BlockKind.HEADING, BlockKind.EQUATION, BlockKind.LIST)
        prose = mask(self._prose, part.own(blocks))[part.start : part.end]
        shown = sum(any(map(str.isalpha, piece)) for piece in prose.split("\n\n"))
        return min(shown, len(re.split(r"\n\s*\n|\\par\b", source.strip())))

    @cached_property
    def _prose(self) -> str:
        paper = self.paper
        return mask(paper.text, [*paper.maths, *paper.tables, *paper.blocks_of(*FLOATS)])

    @cached_property
    def quantities(self) -> list[Quantity]:
        return list(Quantities(self.paper))

    @cached_property
    def entries(self) -> list[Entry]:
        return all_entries(self.subject.files, [BIBLIOGRAPHY])

    @cached_property
    def cited(self) -> dict[str, set[str]]:
        """The keys that each section cites."""
        citations = self.paper.citations
        return {name: {c.key for c in part.own(citations)} for name, part in self.parts.items()}


@lru_cache(maxsize=1)
def workdir(subject: Subject) -> Workdir:
    return Workdir(subject)


def _parts(paper: Manuscript) -> dict[str, Part]:
    starts: dict[str, int] = {}
    for start, end, source in paper.source_map.runs():
        if source.file not in starts and paper.text[start:end].strip():
            starts[source.file] = start
    files = [name for name in starts if _SECTION_FILE.fullmatch(name)]
    references = paper.blocks_of(BlockKind.BIBLIOGRAPHY)
    edges = [*(starts[name] for name in files), len(paper.text)]
    headings = {block.start: block.end for block in paper.blocks_of(BlockKind.HEADING)}
    parts = {}
    for name, start, end in zip(files, edges, edges[1:], strict=False):
        end = min([end, *(block.start for block in references if block.start > start)])
        if not paper.text.startswith("##", start):
            start = headings.get(start, start)
        part = Part(name.removeprefix("sections/").removesuffix(".tex"), name, start, end)
        parts[part.id] = part
    return parts
