"""Writes a paper's files all or none, even if the process dies halfway."""

import stat
from collections.abc import Mapping

from referee.errors import RefereeError
from referee.ledger.records import FileChange, Ledger
from referee.ledger.workspace import Workspace, write_atomically, write_if_changed
from referee.manuscript.files import Files, digest


def write_paper(
    workspace: Workspace, ledger: Ledger, seen: Mapping[str, str], contents: Mapping[str, bytes]
) -> list[FileChange]:
    """Replace files whose digests are still those `seen`.

    The write is undone at the next opening, unless `ledger.writing` is cleared and saved.
    """
    files = Files(workspace.paper)
    changes = []
    for name, data in contents.items():
        current = files.data(name)
        if digest(current) != seen[name]:
            raise RefereeError(f"{name} changed while it was being patched; try again")
        require_writable(files, name)
        write_if_changed(workspace.folder / "backups" / seen[name], current)
        changes.append(FileChange(name, seen[name], digest(data)))
    ledger.writing = changes
    workspace.save(ledger)
    try:
        for name, data in contents.items():
            write_atomically(files.path(name), data)
    except OSError, KeyboardInterrupt:
        undo_torn_write(workspace, ledger)
        raise
    return changes


def require_writable(files: Files, name: str) -> None:
    if not files.path(name).stat().st_mode & stat.S_IWUSR:
        raise RefereeError(f"{name} is read-only")


def undo_torn_write(workspace: Workspace, ledger: Ledger) -> None:
    """Put back what an unfinished write replaced. A file that was edited since is left alone."""
    files = Files(workspace.paper)
    for change in ledger.writing:
        if files.exists(change.file) and digest(files.data(change.file)) == change.after:
            write_atomically(files.path(change.file), backup(workspace, change.before))
    ledger.writing = []
    workspace.save(ledger)


def backup(workspace: Workspace, wanted: str) -> bytes:
    data = (workspace.folder / "backups" / wanted).read_bytes()
    if digest(data) != wanted:
        raise RefereeError(f"the backup {wanted} in {workspace.folder} is damaged")
    return data
