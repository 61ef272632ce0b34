"""The only way to a paper's files: confined to its project, decoded once, and fingerprinted."""

__lazy_modules__ = ["chardet"]  # slow to import, and some commands decode nothing

import codecs
import hashlib
import os
import re
from bisect import bisect_right
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import chardet
from msgspec import Struct, structs

from referee.errors import RefereeError

if TYPE_CHECKING:
    from referee.manuscript.overleaf import Download

DEFAULT_FOLDER = ".referee"  # of the workspace, beside the paper
MAX_FILE_BYTES = 100_000_000
ABSENT = "absent"

# Their escapes, `~{...~}` and `+...-`, are ordinary LaTeX.
_ESCAPE_ENCODINGS = ("hz", "utf-7")
_LINE_END = re.compile(r"\r\n?|\n")


class Format(StrEnum):
    LATEX = "latex"
    TEXT = "text"
    MARKDOWN = "markdown"
    WORD = "word"
    PDF = "pdf"


class OutsideProjectError(RefereeError):
    """A paper asked for a file that it may not read."""


class Paper(Struct, frozen=True):
    """Which paper is meant. Files are named by POSIX paths relative to `folder`."""

    folder: Path
    main: str  # `template.json` for a suite workdir
    root: Path  # nothing outside it is read
    format: Format
    suite: bool = False
    encoding: str | None = None  # overrides detection
    download: Download | None = None

    @property
    def zipped(self) -> Download | None:
        """The zip that it is in, which is then its root."""
        return self.download if self.download and self.root == self.download.path else None


class SourceFile(Struct, dict=True):
    """A decoded file. `text` keeps its line ends, so that offsets serve for patching."""

    name: str
    text: str
    encoding: str = "utf-8"
    page_starts: list[int] = []  # offsets into `text`, for formats that have pages

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def page(self, offset: int) -> int | None:
        return bisect_right(self.page_starts, offset) or None

    def line(self, number: int) -> str:
        start, *rest = self.line_starts[number - 1 : number + 1]
        return self.text[start : rest[0] if rest else None].rstrip("\r\n")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def decode(data: bytes, name: str, encoding: str | None = None) -> SourceFile:
    encoding = encoding or chardet.detect(
        data, max_bytes=len(data) or 1, exclude_encodings=_ESCAPE_ENCODINGS
    ).get("encoding")
    if encoding is None:
        raise RefereeError(f"{name} is not a text file")
    try:
        return SourceFile(name, data.decode(encoding), codecs.lookup(encoding).name)
    except (UnicodeDecodeError, LookupError) as error:
        raise RefereeError(f"cannot read {name} as {encoding}: {error}") from error


def read_bytes(path: Path, name: str) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise RefereeError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise RefereeError(f"cannot read {name}: {error.strerror}") from error


def read_text(path: Path) -> str:
    """The text of a file that the user named themselves, which needs no confinement."""
    return decode(read_bytes(path, str(path)), str(path)).text


class Files:
    """One command's view of a paper's files.

    `digests` records every file that was read or found missing, so that a result can be bound
    to exactly what it saw. `overlay` stands in for files, to try a patch without writing it.
    """

    def __init__(self, paper: Paper, overlay: Mapping[str, bytes] | None = None) -> None:
        if (download := paper.zipped) and download.opened and download.copy:
            folder = download.copy / paper.folder.relative_to(paper.root)
            paper = structs.replace(paper, folder=folder, root=download.copy)
        self.paper = paper
        self._zip = paper.zipped
        self.digests: dict[str, str] = {}
        self._overlay = overlay or {}
        self._sources: dict[str, SourceFile] = {}

    def name(self, written: str) -> str:
        """The one spelling of a path, which the paper may write in many."""
        folder = self.paper.folder
        return Path(os.path.relpath(folder / written, folder)).as_posix()

    def path(self, name: str) -> Path:
        """Where a file really is, provided that the paper may read it."""
        path = Path(os.path.realpath(self.paper.folder / name))
        if not path.is_relative_to(self.paper.root):
            raise OutsideProjectError(f"{name} is outside the project; --root widens the project")
        # The paper itself may live under a dotted folder.
        below = Path(os.path.relpath(path, self.paper.folder)).parts
        if any(part.startswith(".") and part != ".." for part in below):
            raise OutsideProjectError(f"{name} is a dotfile, which a paper may not read")
        return self._zip.inside(path) if self._zip else path

    def exists(self, name: str) -> bool:
        if "\0" in name:
            return False
        name = self.name(name)
        found = name in self._overlay or self._is_file(self.path(name))
        if not found:
            self.digests[name] = ABSENT
        return found

    def data(self, name: str) -> bytes:
        name = self.name(name)
        data = self._overlay[name] if name in self._overlay else self._read(self.path(name), name)
        self.digests[name] = digest(data)
        return data

    def source(self, name: str) -> SourceFile:
        name = self.name(name)
        if name not in self._sources:
            self._sources[name] = decode(self.data(name), name, self.paper.encoding)
        return self._sources[name]

    def _is_file(self, path: Path) -> bool:
        if self._zip:
            return self._zip.name_of(path) in self._zip.names
        # Unlike Path.is_file, this takes a name that is too long as one that is not there.
        return os.path.isfile(path)  # noqa: PTH113

    def _read(self, path: Path, name: str) -> bytes:
        return self._zip.current(self._zip.name_of(path)) if self._zip else read_bytes(path, name)
