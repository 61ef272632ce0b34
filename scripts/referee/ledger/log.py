"""Writes the stage log: into a suite workdir's `logs/`, and otherwise into the workspace."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.bundle import LOG_TEMPLATES
from referee.ledger.books import Books, open_books
from referee.ledger.splice import encode_like
from referee.ledger.standing import report_of
from referee.ledger.workspace import Workspace, now, write_atomically, write_if_changed
from referee.manuscript.files import Files, decode
from referee.reports.log import LOG_NAME, render_log
from referee.reports.text import markdown_text

_INDEX = "index.md"
_ROUTE = "0_route.io.md"


@contextmanager
def editing(workspace: Workspace) -> Iterator[Books]:
    """The books for writing. Afterwards the log, if there is one, tells the truth again."""
    with open_books(workspace) as books:
        yield books
        books.save()
        refresh_log(books)


def refresh_log(books: Books) -> None:
    if (books.ledger.runs or books.ledger.regate) and log_path(books.workspace).exists():
        write_log(books)


def write_log(books: Books) -> Path:
    path = log_path(books.workspace)
    write_if_changed(path, render_log(report_of(books)).encode())
    index = log_path(books.workspace, _INDEX)
    template = (LOG_TEMPLATES / _INDEX).read_bytes()
    if not index.exists():
        write_atomically(index, template)
    elif LOG_NAME not in decode(index.read_bytes(), _INDEX).text:
        _append(index, template.decode().splitlines()[-1])
    return path


def record_skip(workspace: Workspace, reason: str) -> Path:
    path = log_path(workspace, _ROUTE)
    with workspace.locked():
        _append(path, f"- Stage 5 (review) skipped on request at {now()}: {markdown_text(reason)}")
    return path


def log_path(workspace: Workspace, name: str = LOG_NAME) -> Path:
    if workspace.paper.suite:
        return Files(workspace.paper).path(f"logs/{name}")
    return workspace.folder / "logs" / name


def _append(path: Path, line: str) -> None:
    """Add a line to a file that other stages write too, in its encoding and line ends."""
    data = path.read_bytes() if path.exists() else b""
    source = decode(data, path.name)
    line_end = "\r\n" if "\r\n" in source.text else "\n"
    gap = "" if re.search(r"(?:\A|\n)\Z", source.text) else line_end
    write_atomically(path, encode_like(source, data, source.text + gap + line + line_end))
