"""A project as Overleaf hands it out: a zip file, which is read in place and never changed."""

__lazy_modules__ = ["referee.manuscript.archive", "zipfile"]  # most papers are in no zip

import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from zipfile import ZipInfo

from referee.errors import RefereeError
from referee.manuscript.archive import Archive
from referee.manuscript.files import (
    DEFAULT_FOLDER,
    MAX_FILE_BYTES,
    Paper,
    decode,
    digest,
    read_bytes,
)

COPIES = "downloads"  # the folder of a workspace that holds the working copy

_UTF8_FLAG = 0x800
_COPY_MARK = re.compile(r"(?: ?\(\d{1,3}\)|[ -]\d{1,2}| copy(?: \d{1,3})?)$", re.IGNORECASE)


class Download:
    """One zip. Its `names` leave out dotfiles, links and a single top folder."""

    def __init__(self, path: Path) -> None:
        data = read_bytes(path, path.name)
        self.path, self.digest = path, digest(data)
        self.copy: Path | None = None  # its files on disk, with the patches made to them
        self.opened = False  # a workspace has taken it in, so that the copy may be written
        self._archive = Archive(data, path.name)
        self.names = _names(self._archive)
        self._listings: dict[str, set[str]] = defaultdict(set)
        for name in map(PurePosixPath, self.names):
            for part in (name, *name.parents[:-1]):
                self._listings[str(part.parent)].add(part.name)
        if clash := self.names.keys() & self._listings.keys():
            raise RefereeError(f"{path.name} is damaged: {min(clash)!r} is a file and a folder")

    def original(self, name: str) -> bytes:
        member = self.names[name]
        if self._archive.members[member].file_size > MAX_FILE_BYTES:
            raise RefereeError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        return self._archive.read(member)

    def current(self, name: str) -> bytes:
        """With the patches that have been made since the download."""
        if name not in self.names:
            raise RefereeError(f"cannot read {name}: it is not in {self.path.name}")
        if self.copy is None:
            return self.original(name)
        if (self.copy / name).resolve() != self.copy / name:
            raise RefereeError(f"{self.copy / name} is behind a link; delete {self.copy}")
        return read_bytes(self.copy / name, name)

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def inside(self, path: Path) -> Path:
        member = _Member(path)
        member.entries = sorted(self._listings.get(self.name_of(path), ()))
        return member


class _Member(type(Path())):  # type: ignore[misc]
    """A path that leads into a zip, whose folders can be listed like any other."""

    entries: list[str]

    def iterdir(self) -> Iterator[Path]:
        return (Path(self, name) for name in self.entries)


def zip_around(path: Path) -> Path | None:
    """The zip that a path names, or leads into, as `Thesis.zip/main.tex` does."""
    zips = (up for up in (path, *path.parents) if up.suffix.lower() == ".zip")
    return next(filter(Path.is_file, zips), None)


def project_name(path: Path) -> str:
    """A download's name without what a browser adds to tell it from the last one."""
    return _COPY_MARK.sub("", path.stem) or path.stem


def copy_name(paper: Paper, download: Download) -> str:
    """One zip may hold several papers, each with a history of its own."""
    return digest(os.fsencode(f"{download.digest}/{main_name(paper, download)}"))[:12]


def main_name(paper: Paper, download: Download) -> str:
    return download.name_of(paper.folder / paper.main)


def find_copy(paper: Paper, download: Download, home: Path | None = None) -> Path | None:
    """The working copy that a workspace keeps of this very download."""
    home = home or Path(
        os.environ.get("REFEREE_WORKSPACE") or download.path.parent / DEFAULT_FOLDER
    )
    copies = home.resolve().glob(f"*/{COPIES}/{copy_name(paper, download)}")
    return next((copy for copy in copies if copy.resolve() == copy), None)


def _names(archive: Archive) -> dict[str, str]:
    """Each member that a paper may read, by its name in the project."""
    if "[Content_Types].xml" in archive.members:
        raise RefereeError(f"{archive.name} is an Office file; if it is Word's, rename it to .docx")
    members = {}
    for member, info in archive.members.items():
        path = PurePosixPath(_written_name(info).replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:", str(path)):
            raise RefereeError(f"{archive.name} has a member outside its own folder: {member!r}")
        hidden = any(part.startswith(".") or part == "__MACOSX" for part in path.parts)
        if path.parts and not hidden and not stat.S_ISLNK(info.external_attr >> 16):
            members[path.parts] = member
    if members and all(parts[-1].lower().endswith(".zip") for parts in members):
        raise RefereeError(f"{archive.name} holds only other zips; unpack it and name one of them")
    wrapped = len({parts[0] for parts in members}) == 1 and min(map(len, members)) > 1
    return {"/".join(parts[wrapped:]): member for parts, member in members.items()}


def _written_name(info: ZipInfo) -> str:
    """Many zip programs write a name in the system's encoding, and do not say so."""
    if info.flag_bits & _UTF8_FLAG or info.filename != info.orig_filename:
        return info.filename
    raw = info.filename.encode("cp437")
    return info.filename if raw.isascii() else decode(raw, f"the name {info.filename!r}").text
