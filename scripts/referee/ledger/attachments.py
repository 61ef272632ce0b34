"""What the author adds to a workspace: the full texts of cited works, and their own packs."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from referee.errors import RefereeError
from referee.ledger.books import Books
from referee.ledger.records import Source
from referee.ledger.workspace import Workspace, read_record, write_atomically, write_if_changed
from referee.manuscript.files import digest
from referee.manuscript.model import Manuscript


def keep_source(books: Books, key: str, file: str, text: Manuscript) -> None:
    """The text is copied, so that a review reads what the author confirmed and nothing else."""
    data = msgspec.json.encode(text)
    source = Source(file, digest(data))
    write_if_changed(_source_path(books.workspace, source.digest), data)
    books.ledger.sources[key] = source


def forget_sources(books: Books, keys: Iterable[str]) -> None:
    """Their texts stay, since a run may still be reading them."""
    for key in keys:
        if books.ledger.sources.pop(key, None) is None:
            raise RefereeError(f"no source has been confirmed for {key}")


def kept_source(workspace: Workspace, source_digest: str) -> Manuscript:
    return read_record(_source_path(workspace, source_digest), Manuscript)


def packs_folder(workspace: Workspace) -> Path:
    return workspace.folder / "packs"


def keep_pack(workspace: Workspace, name: str, text: str) -> None:
    with workspace.locked():
        write_atomically(packs_folder(workspace) / f"{name}.yaml", text.encode())


def _source_path(workspace: Workspace, source_digest: str) -> Path:
    return workspace.folder / "sources" / f"{source_digest}.json"
