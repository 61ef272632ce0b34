"""The forms in which a paper may be quoted: as read or as written, whole or less its asides.

Text is left out by blanking it, so that offsets hold. Each view is built when first needed.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from operator import itemgetter

from referee.manuscript.files import Format
from referee.manuscript.model import BlockKind, Manuscript, Span
from referee.manuscript.quotes.passages import Hit, Passages
from referee.manuscript.quotes.readings import without_markup
from referee.manuscript.quotes.spelling import CITATION, CITE_COMMAND, NOTHING
from referee.manuscript.sourcemap import SourceSpan

_LONGEST_COMMAND = 80
_MARK = f" {CITATION} "
_FLOATS = (BlockKind.FIGURE, BlockKind.TABLE, BlockKind.ALGORITHM)
_FOOTNOTE = r"\[Footnote: (?:[^\[\]]++|\[[^\[\]]*+\])*+\]"
_EQUATION_NUMBER = r"\$\$\s*+(\([A-Z]?[\d.]{1,9}[a-z]?\))"
_PAGE_MARKER = (
    r"\n\n(\d{1,4})(?=\n\n)"
    r"|\n([-=\[<!( ]*+(?i:page)(?: \d{1,4}(?: of \d{1,4})?| break)[-=\]>) ]*+)(?=\n)"
)
BRACKETS = re.compile(r"\[[^\[\]]*+\]")
_CITED_FIRST = re.compile(rf"{CITE_COMMAND}[\[\]{{]*+\Z")
_ENDS_MARKUP = re.compile(r"(?:[}\]]|\\[A-Za-z]++)\W*+\Z")


class View:
    """The reading text, or a copy of it with blanks."""

    def __init__(self, text: str, maths: list[Span]) -> None:
        self._maths = maths
        self._maths_starts = [span.start for span in maths]
        self.passages = Passages(text, self._in_maths)

    def reading_span(self, hit: Hit) -> Span | None:
        return Span(hit.start, hit.end)

    def _in_maths(self, offset: int) -> bool:
        before = bisect_right(self._maths_starts, offset)
        return before > 0 and offset < self._maths[before - 1].end


class Sources:
    """The LaTeX files end to end, and the runs of visible text in them."""

    def __init__(self, manuscript: Manuscript) -> None:
        texts = [manuscript.sources[name].text for name in manuscript.files]
        starts = accumulate((len(text) + 1 for text in texts), initial=0)
        base = self._base = dict(zip(manuscript.files, starts, strict=False))
        self._texts = texts
        # Where each run is here, and where in the reading text.
        runs = sorted(
            (base[source.file] + source.start, base[source.file] + source.end, start, end)
            for start, end, source in manuscript.source_map.runs()
            if source.file in base and not manuscript.text[start:end].isspace()
        )
        self._columns = [array("i", map(itemgetter(column), runs)) for column in range(4)]
        self._reaches = array("i", accumulate(self._columns[1], max))

    def text_without(self, left_out: list[SourceSpan]) -> str:
        base = self._base
        blanks = (
            Span(base[s.file] + s.start, base[s.file] + s.end) for s in left_out if s.file in base
        )
        return _blanked("\0".join(self._texts), blanks, NOTHING)

    def overlapping(self, start: int, end: int) -> Iterator[tuple[int, ...]]:
        first, last = bisect_right(self._reaches, start), bisect_left(self._columns[0], end)
        runs = zip(*(column[first:last] for column in self._columns), strict=True)
        return (run for run in runs if run[1] > start)


class SourceView(View):
    """The source, where a passage counts only if it starts and ends in what is seen."""

    def __init__(self, sources: Sources, left_out: list[SourceSpan], maths: list[Span]) -> None:
        self._overlapping = sources.overlapping
        super().__init__(sources.text_without(left_out), maths)

    def reading_span(self, hit: Hit) -> Span | None:
        core = self.passages.words_around(hit.key_start, hit.key_end)
        text = self.passages.text
        starts_well = (
            self._is_seen(core.start)
            or text[core.start] == "\\"
            or _CITED_FIRST.search(text, max(core.start - _LONGEST_COMMAND, 0), core.start)
        )
        ends_well = self._is_seen(core.end - 1) or _ENDS_MARKUP.search(
            text, max(hit.end - _LONGEST_COMMAND, 0), hit.end
        )
        covered = []
        for start, end, text_start, text_end in self._overlapping(hit.start, hit.end):
            if end - start == text_end - text_start:
                shift = text_start - start
                covered.append((max(start, hit.start) + shift, min(end, hit.end) + shift))
            elif end <= hit.end + 1 or super()._in_maths(text_start):
                covered.append((text_start, text_end))
        if not (starts_well and ends_well and covered):
            return None
        return Span(min(start for start, _ in covered), max(end for _, end in covered))

    def _is_seen(self, offset: int) -> bool:
        """A formula that uses macros maps as a whole, but any part of it may be quoted."""
        in_maths = super()._in_maths
        return self._copied(offset) is not None or any(
            in_maths(text_start) for _, _, text_start, _ in self._overlapping(offset, offset + 1)
        )

    def _copied(self, offset: int) -> int | None:
        """Where a character that was copied from the source stands in the reading text."""
        for start, end, text_start, text_end in self._overlapping(offset, offset + 1):
            if end - start == text_end - text_start:
                return text_start + offset - start
        return None

    def _in_maths(self, offset: int) -> bool:
        copied = self._copied(offset)
        if copied is not None:
            return super()._in_maths(copied)
        # Commands, labels and keys are as exact as maths.
        return True


class Views:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript

    def suiting(self, quote: str) -> Iterator[View]:
        """The views that a quote could come from, likeliest first."""
        yield self.whole
        written = any(mark in quote for mark in "\\{}") and self._manuscript.format == Format.LATEX
        if written:
            yield self._source
        if self._uninterrupted:
            yield self._uninterrupted
        if written and self._source_less_footnotes:
            yield self._source_less_footnotes

    @cached_property
    def whole(self) -> View:
        return View(self._manuscript.text, self._manuscript.maths)

    @cached_property
    def uncited(self) -> list[View]:
        """With a mark in place of each citation; then in place of each footnote too."""
        manuscript = self._manuscript
        starts = sorted(citation.start for citation in manuscript.citations)
        texts = dict.fromkeys([manuscript.text, self._uninterrupted_text])
        marked = (_blanked(text, _brackets_holding(text, starts), _MARK) for text in texts)
        return [View(text, manuscript.maths) for text in marked if CITATION in text]

    @cached_property
    def _uninterrupted_text(self) -> str:
        manuscript = self._manuscript
        text, markers = manuscript.text, _EQUATION_NUMBER
        if manuscript.format != Format.LATEX:
            text, markers = without_markup(text), f"{markers}|{_PAGE_MARKER}"
        notes = [Span(*note.span()) for note in re.finditer(_FOOTNOTE, text)]
        text = _blanked(text, [*notes, *manuscript.blocks_of(BlockKind.FOOTNOTE)], _MARK)
        marked = (Span(*match.span(match.lastindex or 0)) for match in re.finditer(markers, text))
        return _blanked(text, [*marked, *manuscript.blocks_of(*_FLOATS)], " ")

    @cached_property
    def _uninterrupted(self) -> View | None:
        text = self._uninterrupted_text
        return None if text == self._manuscript.text else View(text, self._manuscript.maths)

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self._manuscript)

    @cached_property
    def _source(self) -> View:
        left_out = [aside.source for aside in self._manuscript.asides]
        return SourceView(self._sources, left_out, self._manuscript.maths)

    @cached_property
    def _source_less_footnotes(self) -> View | None:
        manuscript = self._manuscript
        notes = manuscript.blocks_of(BlockKind.FOOTNOTE)
        left_out = [manuscript.source_span(note.start, note.end) for note in notes]
        left_out += [aside.source for aside in manuscript.asides]
        return SourceView(self._sources, left_out, manuscript.maths) if notes else None


def _brackets_holding(text: str, offsets: list[int]) -> Iterator[Span]:
    for group in BRACKETS.finditer(text):
        if bisect_left(offsets, group.start()) < bisect_left(offsets, group.end()):
            yield Span(*group.span())


def _blanked(text: str, spans: Iterable[Span], mark: str) -> str:
    parts, at = [], 0
    for span in sorted(spans, key=lambda span: span.start):
        start = max(span.start, at)
        if span.end > start:
            parts += [text[at:start], mark[: span.end - start].ljust(span.end - start, NOTHING)]
            at = span.end
    return "".join([*parts, text[at:]])
