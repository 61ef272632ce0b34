"""Writes a report where the user asks, without destroying what they wrote there themselves."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from referee.ledger.workspace import Workspace
from referee.manuscript.files import digest

# Nobody writes a paper in these, while a Word report is where an author goes on writing.
_DISPOSABLE = (".html", ".htm", ".json")


def write_report(workspace: Workspace, output: Path, data: bytes) -> Path | None:
    """Returns where the file that was there has been moved, unless it was an untouched report."""
    marks, kept = workspace.folder / "written", None
    precious = output.suffix.lower() not in _DISPOSABLE
    old = output.read_bytes() if precious and output.is_file() else b""
    if old not in (b"", data) and not (marks / digest(old)).exists():
        names = (output.with_stem(f"{output.stem}-earlier-{number}") for number in count(1))
        kept = output.rename(next(name for name in names if not name.exists()))
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(data)
    if precious:
        # In a read-only workspace, the worst is that this report will be kept too.
        with suppress(OSError), workspace.locked("written.lock"):
            marks.mkdir(exist_ok=True)
            (marks / digest(data)).touch()
    return kept
