"""Opens a PDF, or says in one line why it cannot be opened."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import pypdfium2 as pdfium
from msgspec import Struct
from pypdfium2 import raw

from referee.errors import RefereeError

MAX_PAGES = 5_000

_HEADER_BYTES = 1024
_OTHER_FORMATS = {
    b"PK\x03\x04": "a Word file or another zip archive",
    b"\xd0\xcf\x11\xe0": "an old Word file",
    b"%!ps": "PostScript",
    b"{\\rtf": "RTF",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"\x89png": "an image",
    b"\xff\xd8\xff": "an image",
    b"version https://git-lfs": "a Git LFS pointer",
}
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
# PDFium is not thread-safe, even across documents, and our servers use threads.
_PDFIUM = threading.RLock()


class Bookmark(Struct):
    depth: int
    title: str
    page: int  # from 0


@contextmanager
def open_pdf(data: bytes, name: str) -> Iterator[pdfium.PdfDocument]:
    _require_header(data, name)
    with _PDFIUM:
        try:
            with pdfium.PdfDocument(data) as document:
                if len(document) > MAX_PAGES:
                    raise RefereeError(f"{name} has more than the limit of {MAX_PAGES:,} pages")
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise RefereeError(
                    f"{name} is encrypted; save a copy without the password"
                ) from error
            raise RefereeError(f"{name} is a corrupt or incomplete PDF") from error


def bookmarks(document: pdfium.PdfDocument) -> list[Bookmark]:
    found = []
    for item in document.get_toc():
        target = item.get_dest()
        page = target.get_index() if target else None
        if page is not None:
            found.append(Bookmark(item.level, item.get_title(), page))
    return found


def _require_header(data: bytes, name: str) -> None:
    head = data[:_HEADER_BYTES]
    for magic, kind in _OTHER_FORMATS.items():
        if head.lstrip().lower().startswith(magic.lower()):
            raise RefereeError(f"{name} is not a PDF: it is {kind}")
    if b"%PDF-" not in head:
        raise RefereeError(f"{name} is not a PDF" if data else f"{name} is empty")
