"""What a rule looks at: the paper, its settings, and views that are worked out once."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any

from referee.findings import Replacement
from referee.manuscript.files import Files, Format
from referee.manuscript.model import BlockKind, Manuscript, Span
from referee.manuscript.sourcemap import SourceSpan
from referee.rules.settings import Settings

# Neither a letter, a digit nor a space, so no word or phrase can match across it.
MASK = "\x1a"
# Each edit costs a search of its file. The rest come up once these are made.
MAX_EDITS = 500
_CONTEXTS = (12, 40, 160, 640)


def mask(text: str, spans: Iterable[Span]) -> str:
    """The text with each character in the spans replaced by MASK, so that offsets still hold."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted((span.start, span.end) for span in spans):
        if end > done:
            start = max(start, done)
            pieces += (text[done:start], MASK * (end - start))
            done = end
    pieces.append(text[done:])
    return "".join(pieces)


class Regions:
    """Spans, which may nest or overlap, made quick to test with `offset in regions`."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._edges: list[int] = []
        for start, end in sorted((span.start, span.end) for span in spans):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(end, self._edges[-1])
            else:
                self._edges += (start, end)

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1


class Subject:
    def __init__(
        self, manuscript: Manuscript, files: Files, settings: Settings, pages: int | None = None
    ) -> None:
        self.manuscript = manuscript
        self.files = files
        self.settings = settings
        self.pages = pages  # of the compiled paper, if it was compiled
        self._edits = 0
        self.views: dict[object, Any] = {}

    @cached_property
    def body(self) -> str:
        """The reading text with code, citations and the bibliography masked; maths stays."""
        paper = self.manuscript
        apart = paper.blocks_of(BlockKind.CODE, BlockKind.BIBLIOGRAPHY)
        return mask(paper.text, [*apart, *paper.citations])

    @cached_property
    def prose(self) -> str:
        """The body with its maths masked too."""
        return mask(self.body, self.manuscript.maths)

    @cached_property
    def lower_prose(self) -> str:
        """The prose in lower case, which is searched far faster than with `re.IGNORECASE`."""
        # The one letter whose lower case is longer than itself.
        return self.prose.replace("İ", "i").lower()

    @cached_property
    def flat_prose(self) -> str:
        """The lower-case prose with spaces for line breaks, so that phrases match literally."""
        return self.lower_prose.replace("\n", " ")

    def regions(self, *kinds: BlockKind) -> Regions:
        return Regions(self.manuscript.blocks_of(*kinds))

    def written(self, span: SourceSpan) -> str:
        return self.manuscript.sources[span.file].text[span.start : span.end]

    def edit(self, span: SourceSpan, new: str) -> list[Replacement]:
        """An edit of the source, widened until it matches once; none where that cannot be."""
        self._edits += 1
        if self.manuscript.format in (Format.WORD, Format.PDF) or self._edits > MAX_EDITS:
            return []
        text = self.manuscript.sources[span.file].text
        for context in _CONTEXTS:
            start, end = max(span.start - context, 0), span.end + context
            old = text[start:end]
            if text.find(old) == text.rfind(old):
                new = text[start : span.start] + new + text[span.end : end]
                return [Replacement(old, new, span.file)]
        return []


def view[T](compute: Callable[[Subject], T]) -> Callable[[Subject], T]:
    """Makes a function of the subject run once, however many rules call it."""

    @wraps(compute)
    def cached(subject: Subject) -> T:
        if compute not in subject.views:
            subject.views[compute] = compute(subject)
        result: T = subject.views[compute]
        return result

    return cached
