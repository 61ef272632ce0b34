"""Turns pages of paragraphs into one run: footnotes go to their marks, and floats give way."""

import re
from collections import defaultdict
from itertools import pairwise

from referee.manuscript.outline import ABSTRACT_TITLE, REFERENCES_TITLE, split_heading
from referee.manuscript.pdf.displays import opens_item
from referee.manuscript.pdf.lines import Line, same_size
from referee.manuscript.pdf.paragraphs import (
    NOTE_MARK,
    Kind,
    Metrics,
    Paragraph,
    cut,
    ends_sentence,
)
from referee.manuscript.pdf.words import Word

_MAX_INTERRUPTION = 150  # paragraphs, a figure's labels among them
_FLOATS = (Kind.CAPTION, Kind.LABELS, Kind.GRID, Kind.FOOTNOTE)
_FIRST_ENTRY = re.compile(r"\[1\] ")
_SENTENCE_END = re.compile(r"([a-z]{4}|[)\]])[.?!]\Z")
_YEAR = re.compile(r"\b(19|20)\d\d\b")


def take_footnotes(pages: list[list[Paragraph]], metrics: Metrics) -> dict[Word, Paragraph]:
    """Removes each footnote whose mark is found, and returns them by that mark."""
    notes: dict[Word, Paragraph] = {}
    unfinished: Paragraph | None = None
    for page in pages:
        feet = _feet(page, metrics)
        marks = _marks([paragraph for paragraph in page if paragraph not in feet])
        taken = set()
        note = unfinished
        for paragraph in feet:
            first, *rest = paragraph.words
            marked = rest and NOTE_MARK.fullmatch(first.text)
            if marked and marks[first.text]:
                note = notes[marks[first.text].pop(0)] = paragraph
                taken.add(paragraph)
            elif marked and first.rise > 0:
                note = None
            elif note and _continues_note(note, paragraph):
                note.lines += paragraph.lines
                taken.add(paragraph)
                continue
            else:
                continue
            paragraph.kind = Kind.FOOTNOTE
        unfinished = note if note and note.page == _page_of(page) else None
        page[:] = [paragraph for paragraph in page if paragraph not in taken]
    return notes


def _page_of(page: list[Paragraph]) -> int | None:
    return page[0].page if page else None


def _continues_note(note: Paragraph, paragraph: Paragraph) -> bool:
    last, line = note.lines[-1], paragraph.lines[0]
    below = line.page == last.page and 0 < line.baseline - last.baseline < 2 * line.size
    runs_on = not ends_sentence(last) and last.width > 0.9 * line.width and line.text[0].islower()
    return same_size(note.size, paragraph.size) and (below or runs_on)


def _feet(page: list[Paragraph], metrics: Metrics) -> dict[Paragraph, None]:
    """The paragraphs, small or marked, that have running text above them and none below."""
    small = 0.96 * metrics.body
    running = [
        paragraph.lines[-1]
        for paragraph in page
        if paragraph.kind in (Kind.TEXT, Kind.HEADING)
        and paragraph.lines[0].words[0].rise <= 0
        # A small abstract shows that the numbered addresses above it are not footnotes.
        and (paragraph.size >= small or ABSTRACT_TITLE.match(paragraph.text))
    ]
    feet: dict[Paragraph, None] = {}
    for paragraph in page:
        line = paragraph.lines[0]
        if paragraph.kind in (Kind.TEXT, Kind.EQUATION) and (
            line.size < small or line.words[0].rise > 0
        ):
            heights = [other.baseline for other in running if other.overlaps(line)]
            if heights and max(heights) < line.baseline:
                feet[paragraph] = None
    return feet


def _marks(paragraphs: list[Paragraph]) -> defaultdict[str, list[Word]]:
    """The raised words that may be footnote marks, the likeliest first. Exponents are not."""
    found: list[tuple[bool, Word]] = []
    for line in (line for paragraph in paragraphs for line in paragraph.lines):
        for before, word in pairwise(line.words):
            if word.rise > 0 and not before.rise and NOTE_MARK.fullmatch(word.text):
                stop = before.text[-1] in ".,;:?!”’"
                if stop or (not before.style.font.maths and not before.text[-1].isdigit()):
                    found.append(
                        (stop or (before.text[-3:].isalpha() and len(before.text) > 2), word)
                    )
    marks = defaultdict(list)
    for _, word in sorted(found, key=lambda each: not each[0]):
        marks[word.text].append(word)
    return marks


def mark_references(paragraphs: list[Paragraph]) -> None:
    """A reference list stands under its title or, as in physics journals, opens with "[1]"."""
    titled = any(map(_is_references_title, paragraphs))
    inside, size = False, 0.0
    for paragraph in paragraphs:
        if paragraph.kind == Kind.HEADING:
            inside, size = _is_references_title(paragraph), 0.0
        elif paragraph.kind == Kind.TEXT:
            text = paragraph.text
            inside = inside or bool(not titled and _FIRST_ENTRY.match(text) and _YEAR.search(text))
            if inside and same_size(size := size or paragraph.size, paragraph.size):
                paragraph.kind = Kind.REFERENCE


def _is_references_title(paragraph: Paragraph) -> bool:
    return paragraph.kind == Kind.HEADING and bool(
        REFERENCES_TITLE.fullmatch(split_heading(paragraph.text)[1].rstrip(".:"))
    )


def rejoin(paragraphs: list[Paragraph], metrics: Metrics) -> list[Paragraph]:
    """Joins the parts of each paragraph that a column, a page or a float had parted."""
    paragraphs = list(paragraphs)
    flow: list[Paragraph] = []
    absorbed: set[Paragraph] = set()
    for at, paragraph in enumerate(paragraphs):
        if paragraph in absorbed:
            continue
        waiting: Paragraph | None = None  # the first float that must follow the paragraph
        while (found := _continuation(paragraph, paragraphs, at, metrics)) is not None:
            rest = paragraphs[found]
            between = [other for other in paragraphs[at + 1 : found] if other not in absorbed]
            # A float keeps to its page: one on the paragraph's first page goes before it.
            early = [other for other in between if other.page == paragraph.page < rest.page]
            flow += early
            absorbed.update([*early, rest])
            waiting = waiting or next((other for other in between if other not in absorbed), None)
            if waiting and waiting.page < rest.page and rest.kind == Kind.TEXT:
                rest, *later = cut(rest, _first_sentence(rest))
                if later:
                    paragraph.lines += rest.lines
                    paragraphs[found] = later[0]
                    break
            paragraph.lines += rest.lines
            at = found
        flow.append(paragraph)
    return flow


def _first_sentence(paragraph: Paragraph) -> int:
    """How many words come before a new sentence."""
    words = paragraph.words
    for count, (word, after) in enumerate(pairwise(words), 1):
        if _SENTENCE_END.search(word.text) and after.text[0].isupper():
            return count
    return len(words)


def _continuation(
    paragraph: Paragraph, paragraphs: list[Paragraph], at: int, metrics: Metrics
) -> int | None:
    last = paragraph.lines[-1]
    # Beside a wrapped figure, a full line is only as wide as the one above it.
    beside = len(paragraph.lines) > 1 and abs(last.width - paragraph.lines[-2].width) < 1
    if paragraph.kind not in (Kind.TEXT, Kind.REFERENCE) or not (metrics.is_full(last) or beside):
        return None
    floated = False
    for index in range(at + 1, min(at + _MAX_INTERRUPTION, len(paragraphs))):
        other = paragraphs[index]
        line = other.lines[0]
        if other.kind == Kind.HEADING:
            return None
        moved = line.page != last.page or line.baseline < last.baseline
        alike = other.kind == paragraph.kind and same_size(other.size, last.size)
        if alike and _is_running(other, metrics, floated):
            # With nothing between them but a gap or a display, they were parted on purpose.
            parted = (
                floated
                or (moved and index == at + 1)
                or _only_small(paragraphs[at + 1 : index], last)
            )
            runs_on = index == at + 1 and line.text[0].islower() and not ends_sentence(last)
            return index if (parted and _follows(paragraph, other)) or runs_on else None
        if other.kind == Kind.EQUATION and not moved and index == at + 1:
            return None
        floated = floated or other.kind in _FLOATS
    return None


def _only_small(between: list[Paragraph], last: Line) -> bool:
    return bool(between) and all(paragraph.size < 0.96 * last.size for paragraph in between)


def _is_running(paragraph: Paragraph, metrics: Metrics, floated: bool) -> bool:
    """Whether it is running text, rather than a stray line of a table, figure or algorithm."""
    line = paragraph.lines[0]
    if floated and opens_item(line) and paragraph.kind != Kind.REFERENCE:
        return False
    closes = ends_sentence(paragraph.lines[-1]) and not line.gaps
    if floated and closes and len(paragraph.lines) == 1:
        return line.text[0].islower() or metrics.is_full(line)
    return closes or metrics.is_full(line) or paragraph.kind == Kind.REFERENCE


def _follows(paragraph: Paragraph, other: Paragraph) -> bool:
    last, line = paragraph.lines[-1], other.lines[0]
    finished = ends_sentence(last)
    indent = line.left - other.lines[1].left if len(other.lines) > 1 else 0
    if opens_item(line) and (finished or opens_item(paragraph.lines[0])):
        return False
    if paragraph.kind == Kind.REFERENCE:
        hanging = indent < -line.size / 2
        return not hanging and (
            opens_item(paragraph.lines[0]) or not finished or len(other.lines) > 1
        )
    if line.text[0].islower() or not finished:
        return line.text[0].islower() or indent < line.size / 2
    justified = len(paragraph.lines) > 1 and abs(last.width - paragraph.lines[-2].width) < 1
    return justified and abs(indent) < line.size / 2 and not line.words[0].style.font.bold
