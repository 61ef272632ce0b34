"""Reads a PDF: its words, their lines and paragraphs, and at last the reading text."""

from contextlib import closing

from msgspec import Struct

from referee.errors import RefereeError
from referee.manuscript.files import Files
from referee.manuscript.model import Aside, AsideKind, Manuscript, Notice
from referee.manuscript.pdf import flow, furniture
from referee.manuscript.pdf.columns import reading_order
from referee.manuscript.pdf.document import Bookmark, bookmarks, open_pdf
from referee.manuscript.pdf.headings import find_title, mark_headings
from referee.manuscript.pdf.hyphens import Spelling
from referee.manuscript.pdf.lines import body_size
from referee.manuscript.pdf.paragraphs import Metrics, page_paragraphs
from referee.manuscript.pdf.visibility import Page, read_page
from referee.manuscript.pdf.writer import Placed, Writer
from referee.manuscript.sourcemap import SourceSpan

_SCANNED_SHARE = 0.8  # of the pages; a scan may have a typed cover
_MIN_LETTER_SHARE = 0.3


class Reading(Struct):
    manuscript: Manuscript
    words: Placed


def read_pdf(files: Files) -> Manuscript:
    return read_pages(files.data(files.paper.main), files.paper.main).manuscript


def read_pages(data: bytes, name: str) -> Reading:
    """The manuscript, and where each of its words stands on its page."""
    with open_pdf(data, name) as document:
        marks = bookmarks(document)
        pages = []
        for number in range(len(document)):
            with closing(document[number]) as page:
                pages.append(read_page(page, number))
    _require_text(pages, name)
    reading = _lay_out(pages, marks, name)
    manuscript = reading.manuscript
    starts = _page_starts(reading, len(pages))
    manuscript.sources[name].page_starts = starts
    places = [SourceSpan(name, start, start) for start in starts]
    manuscript.asides = [
        Aside(AsideKind.HIDDEN, places[hidden.page], hidden.text, hidden.reason)
        for page in pages
        for hidden in page.hidden
    ]
    manuscript.notices = _notices(pages, places)
    return reading


def _require_text(pages: list[Page], name: str) -> None:
    scanned = sum(page.scanned for page in pages)
    text = "".join(word.text for page in pages for word in page.words)
    if scanned and (scanned >= _SCANNED_SHARE * len(pages) or not text):
        raise RefereeError(
            f"{name} is scanned: its pages are pictures with no text; run OCR on it, "
            "or give the paper's source"
        )
    if not text:
        raise RefereeError(f"{name} has no visible text")
    if sum(map(str.isalnum, text)) < _MIN_LETTER_SHARE * len(text):
        raise RefereeError(
            f"{name} has fonts that do not say which letters they draw; export it again, "
            "or run OCR on it"
        )


def _lay_out(pages: list[Page], marks: list[Bookmark], name: str) -> Reading:
    words = furniture.without_line_numbers([page.words for page in pages])
    lines = [furniture.page_lines(page) for page in words]
    body = body_size(line for page in lines for line in page)
    lines = furniture.without_running_lines(lines, [page.box for page in pages], body)
    lines = [reading_order(page, body) for page in lines]
    metrics = Metrics(lines, body)
    spelling = Spelling([line for page in lines for line in page])
    paged = [page_paragraphs(page, metrics) for page in lines]
    title = find_title(paged[0], body)
    mark_headings(paged, marks, title, metrics)
    notes = flow.take_footnotes(paged, metrics)
    paragraphs = [paragraph for page in paged for paragraph in page]
    flow.mark_references(paragraphs)
    writer = Writer(name, spelling, notes)
    return Reading(writer.write(flow.rejoin(paragraphs, metrics), title), writer.placed)


def _page_starts(reading: Reading, count: int) -> list[int]:
    """Where the text of each page starts. An empty page takes the gap before the next."""
    firsts: dict[int, int] = {}
    earliest = count
    # The end of a sentence may stand before the floats of an earlier page.
    for offset, word in reversed(reading.words):
        if word.page <= earliest:
            earliest, firsts[word.page] = word.page, offset
    starts = [0] * count
    following = len(reading.manuscript.text) + 1
    for page in range(count - 1, 0, -1):
        following = starts[page] = max(min(firsts.get(page, following), following - 1), 0)
    return starts


def _notices(pages: list[Page], places: list[SourceSpan]) -> list[Notice]:
    notices = [
        Notice(
            "scanned-page",
            f"page {at + 1} is a picture with no text, and was not read; run OCR on it, "
            "leave it out, or give the paper's source",
            places[at],
        )
        for at, page in enumerate(pages)
        if page.scanned
    ]
    recognised = [at for at, page in enumerate(pages) if page.recognised]
    if recognised:
        message = (
            "the text of scanned pages comes from their OCR layer, and may hold its misreadings"
        )
        notices.append(Notice("ocr", message, places[recognised[0]]))
    return notices
