"""Reads a paper of any format, importing only the reader that it needs."""

from importlib import import_module

from referee.errors import RefereeError
from referee.manuscript.files import Files, Format
from referee.manuscript.model import Manuscript

_MODULES = {
    Format.LATEX: "latex",
    Format.TEXT: "plain",
    Format.MARKDOWN: "markdown",
    Format.WORD: "word",
    Format.PDF: "pdf",
}


def read_manuscript(files: Files) -> Manuscript:
    module = _MODULES[files.paper.format]
    read = getattr(import_module(f"referee.manuscript.{module}"), f"read_{module}")
    manuscript: Manuscript = read(files)
    if not manuscript.text.strip():
        cause = f": {manuscript.notices[0].message}" if manuscript.notices else ""
        raise RefereeError(f"{files.paper.main} has no text to read{cause}")
    return manuscript
