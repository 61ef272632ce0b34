"""The map between the reading text and the files that it came from."""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct


class SourceSpan(Struct, frozen=True):
    """A range of offsets into one `SourceFile.text`."""

    file: str
    start: int
    end: int


class SourceMap(Struct):
    """The reading text as consecutive runs, each from one range of one file.

    A run that is as long as its source range maps character by character. Any other (a macro's
    expansion, an accent, a reference) maps as a whole. The lists are parallel.
    """

    starts: list[int] = []
    files: list[str] = []
    source_starts: list[int] = []
    source_ends: list[int] = []
    length: int = 0

    def add(self, length: int, file: str, source_start: int, source_end: int) -> None:
        if length:
            self.starts.append(self.length)
            self.files.append(file)
            self.source_starts.append(source_start)
            self.source_ends.append(source_end)
            self.length += length

    def source_of(self, offset: int) -> SourceSpan:
        """The source of one character of the reading text."""
        run = max(bisect_right(self.starts, offset) - 1, 0)
        start, end = self.source_starts[run], self.source_ends[run]
        if self._run_end(run) - self.starts[run] == end - start:
            start = min(start + offset - self.starts[run], end)
            end = min(start + 1, end)
        return SourceSpan(self.files[run], start, end)

    def runs(self) -> Iterator[tuple[int, int, SourceSpan]]:
        """Each run's start and end in the reading text, and its source."""
        sources = map(SourceSpan, self.files, self.source_starts, self.source_ends, strict=True)
        return zip(self.starts, [*self.starts[1:], self.length], sources, strict=False)

    def _run_end(self, run: int) -> int:
        return self.starts[run + 1] if run + 1 < len(self.starts) else self.length
