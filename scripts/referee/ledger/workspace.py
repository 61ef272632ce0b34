"""The folder in which a paper's books are kept."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import msgspec

from referee.errors import RefereeError
from referee.ledger.records import FORMAT_VERSION, Ledger
from referee.manuscript.files import DEFAULT_FOLDER, Paper, digest

LEDGER = "ledger.json"
_LOCK_PATIENCE = 120  # seconds


class _Versioned(msgspec.Struct):
    format: int


class Workspace:
    def __init__(self, paper: Paper, home: Path | None = None) -> None:
        self.paper = paper
        beside = paper.root.parent if paper.zipped else paper.folder
        self.home = home.resolve() if home else beside / DEFAULT_FOLDER
        self.handed_back = False  # the author has been told where a zip's fixes are
        if paper.zipped:
            from referee.ledger.overleaf import open_download

            open_download(self, paper.zipped)
            return
        key = (
            quote(paper.main, safe=" ") if paper.main.isascii() else paper.main.replace("/", "%2F")
        )
        if self.home != paper.folder / DEFAULT_FOLDER:
            # Many papers may share one home, and most of them are called main.tex.
            key += "-" + digest(os.fsencode(paper.folder))[:8]
        self.move_to(self.home / key)

    def move_to(self, folder: Path) -> None:
        self.folder = folder
        self._ledger = self.folder / LEDGER
        if self.folder.resolve() != self.folder:
            raise RefereeError(f"{self.folder} is behind a link; name a folder with --workspace")

    @contextmanager
    def locked(self, name: str = "lock", patience: float = _LOCK_PATIENCE) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / ".gitignore").exists():
            write_atomically(self.folder / ".gitignore", b"*\n")
        try:
            with FileLock(self.folder / name, timeout=patience):
                yield
        except Timeout as error:
            raise RefereeError(f"another referee is working on {self.paper.main}") from error

    def load(self) -> Ledger:
        if not self._ledger.exists():
            return Ledger()
        version = read_record(self._ledger, _Versioned).format
        if version > FORMAT_VERSION:
            raise RefereeError(
                f"{self._ledger} is in format {version}, from a newer Referee; upgrade to open it"
            )
        return read_record(self._ledger, Ledger)

    def save(self, ledger: Ledger) -> None:
        write_if_changed(self._ledger, msgspec.json.encode(ledger))


def read_record[T](path: Path, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RefereeError(f"{path} is damaged and was left as it is: {error}") from error


def write_atomically(path: Path, data: bytes) -> None:
    """After a crash or on a full disk, the file is either as it was or whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".referee-", dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def write_if_changed(path: Path, data: bytes) -> None:
    if not path.exists() or path.read_bytes() != data:
        write_atomically(path, data)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
