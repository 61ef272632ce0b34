"""The main file with its includes in place, and the way back to the files."""

import re
from bisect import bisect_right

from referee.errors import RefereeError
from referee.manuscript.files import Files, OutsideProjectError, SourceFile
from referee.manuscript.model import Notice
from referee.manuscript.sourcemap import SourceMap, SourceSpan

MAX_INCLUDE_DEPTH = 32
MAX_INCLUDES = 10_000
MAX_CHARACTERS = 20_000_000

_INCLUDE = re.compile(
    r"(?<![^\r\n])[ \t]*+(?:"
    r"""\{\{<\s*+include\s++["']?(?P<quarto>[^"'>\r\n]++)["']?\s*+>\}\}"""
    r"""|```\{r[^}\r\n]*?\bchild ?= ?["'](?P<knitr>[^"'\r\n]++)["'][^}\r\n]*+\}\s*+```)"""
)


class Document:
    def __init__(self, files: Files) -> None:
        self.sources: dict[str, SourceFile] = {}
        self.notices: list[Notice] = []
        self._files = files
        self._parts: list[str] = []
        self._map = SourceMap()
        self._includes = 0
        self._include([files.paper.main])
        self.text = "".join(self._parts)

    def span(self, start: int, end: int) -> SourceSpan:
        """Where a range of `text` is, as far as it stays in one file."""
        part = max(bisect_right(self._map.starts, start) - 1, 0)
        shift = self._map.source_starts[part] - self._map.starts[part]
        limit = self._map.source_ends[part]
        return SourceSpan(self._map.files[part], start + shift, min(max(start, end) + shift, limit))

    def relocated(self, source_map: SourceMap) -> SourceMap:
        """A map into `text` as a map into the files, with neighbouring copies as one run."""
        result = SourceMap()
        copying = False
        for start, end, virtual in source_map.runs():
            span = self.span(virtual.start, virtual.end)
            copy = end - start == span.end - span.start
            if (
                copy
                and copying
                and (result.files[-1], result.source_ends[-1]) == (span.file, span.start)
            ):
                result.source_ends[-1] = span.end
                result.length = end
            else:
                result.add(end - start, span.file, span.start, span.end)
            copying = copy
        return result

    def _include(self, chain: list[str]) -> None:
        source = self.sources[chain[-1]] = self._files.source(chain[-1])
        at = int(source.text.startswith("\ufeff"))
        for match in _INCLUDE.finditer(source.text):
            self._copy(source, at, match.start())
            at = match.end()
            name = self._files.name((match["quarto"] or match["knitr"]).strip().lstrip("/"))
            if problem := self._problem(name, chain):
                self.notices.append(Notice(*problem, SourceSpan(source.name, *match.span())))
            else:
                self._include([*chain, name])
        self._copy(source, at, len(source.text))

    def _problem(self, name: str, chain: list[str]) -> tuple[str, str] | None:
        self._includes += 1
        if self._includes > MAX_INCLUDES or len(chain) > MAX_INCLUDE_DEPTH:
            raise RefereeError(
                f"{chain[0]} passes the limit of {MAX_INCLUDES:,} includes, "
                f"nested {MAX_INCLUDE_DEPTH} deep"
            )
        if name in chain:
            return "missing-input", f"{name} includes itself"
        try:
            return None if self._files.exists(name) else ("missing-input", f"{name} is missing")
        except OutsideProjectError as error:
            return "outside-project", str(error)

    def _copy(self, source: SourceFile, start: int, end: int) -> None:
        self._parts.append(source.text[start:end])
        self._map.add(end - start, source.name, start, end)
        if self._map.length > MAX_CHARACTERS:
            main = self._files.paper.main
            raise RefereeError(f"{main} is longer than the limit of {MAX_CHARACTERS:,} characters")
