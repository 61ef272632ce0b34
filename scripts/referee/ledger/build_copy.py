"""The temporary copy in which a paper is compiled. It holds only what the paper may read."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from referee.manuscript.files import Files, OutsideProjectError

# Beyond these, a file is copied only when the paper is known to use it.
MAX_SEARCHED_ENTRIES = 20_000
MAX_SPARE_BYTES = 100_000_000

_TEX_SUFFIXES = (
    ".tex",
    ".ltx",
    ".sty",
    ".cls",
    ".clo",
    ".cfg",
    ".def",
    ".tikz",
    ".pgf",
    ".pdf_tex",
)
_SUPPORT_SUFFIXES = (
    *_TEX_SUFFIXES, ".bib", ".bbl", ".bst", ".bbx", ".cbx", ".lbx", ".dbx", ".fd", ".ldf", ".rtx",
    ".ist", ".gls", ".nls", ".ind", ".tfm", ".vf", ".pfb", ".map", ".enc", ".otf", ".ttf", ".lua",
    ".xmpdata",
)  # fmt: skip
_ASSET_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".txt", ".csv", ".tsv", ".dat")
_IMPLIED_SUFFIXES = ("", ".tex", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".bib", ".bst")
_SKIPPED_FOLDERS = frozenset(["node_modules", "__pycache__", "site-packages"])

# Paranoid TeX opens no path with "..", so the copy keeps a parent folder under this name.
_PARENT = "up--"
_PARENT_STEP = re.compile(rb"(?<![\w.\\])\.\.(?=/)")


class BuildCopy:
    def __init__(self, files: Files, folder: Path) -> None:
        self.folder = folder
        self._files = files
        # Spare files are read through a view of their own, so that no result is bound to them.
        self._spares = Files(files.paper)
        self._names: dict[str, str] = {}  # the paper's name for each path in the copy

    def fill(self, used: Iterable[str]) -> None:
        """Copies the files that the paper is known to use, then those that TeX may ask for."""
        for name in used:
            self._copy(name, self._files)
        budget = MAX_SPARE_BYTES
        for name in sorted(self._nearby(), key=lambda name: _suffix(name) in _ASSET_SUFFIXES):
            size = self._files.path(name).stat().st_size
            if name not in self._names and size <= budget:
                budget -= size
                self._copy(name, self._spares)

    def fetch(self, wanted: str) -> bool:
        """Copies a file that TeX missed, if the paper has it and may read it."""
        written = as_written(wanted)
        if Path(written).is_absolute():
            return False
        for name in (written + suffix for suffix in _IMPLIED_SUFFIXES):
            if _inside(name) not in self._names and _readable(self._files, name):
                self._copy(name, self._files)
                return True
        return False

    def name_of(self, path: str) -> str | None:
        """The paper's name for a path that TeX gives, if it is one of the paper's files."""
        return self._names.get(PurePosixPath(path).as_posix())

    def bind(self, paths: Iterable[str]) -> None:
        """Records the paper's files among those that a program read."""
        for name in filter(None, map(self.name_of, paths)):
            self._files.data(name)

    def _copy(self, name: str, view: Files) -> None:
        data = view.data(name)
        if _suffix(name) in _TEX_SUFFIXES:
            data = _PARENT_STEP.sub(_PARENT.encode(), data)
        target = self.folder / _inside(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
        self._names[_inside(name)] = self._files.name(name)

    def _nearby(self) -> Iterator[str]:
        """Files of the kinds that TeX reads, nearest to the main file first."""
        output = PurePosixPath(self._files.paper.main).with_suffix(".pdf").name
        folders = deque([""])
        searched = 0
        while folders and searched < MAX_SEARCHED_ENTRIES:
            folder = folders.popleft()
            _, below, names = next(os.walk(self._files.paper.folder / folder), ("", [], []))
            searched += 1 + len(names)
            for name in sorted(below):
                linked = (self._files.paper.folder / folder / name).is_symlink()
                if not (linked or name.startswith(".") or name in _SKIPPED_FOLDERS):
                    folders.append(f"{folder}{name}/")
            for name in (folder + name for name in sorted(names)[:MAX_SEARCHED_ENTRIES]):
                kind = _suffix(name) in _SUPPORT_SUFFIXES or _suffix(name) in _ASSET_SUFFIXES
                if kind and name != output and _readable(self._spares, name):
                    yield name


def as_written(text: str) -> str:
    """Text from TeX, with the paper's own spelling of paths."""
    return text.replace(f"{_PARENT}/", "../")


def _inside(name: str) -> str:
    return "/".join(_PARENT if part == ".." else part for part in PurePosixPath(name).parts)


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _readable(files: Files, name: str) -> bool:
    try:
        return files.exists(name) and os.access(files.path(name), os.R_OK)
    except OutsideProjectError:
        return False
