"""Finds the headings: those that the bookmarks name, and those that fonts and numbers show."""

import re
import unicodedata
from collections import Counter, defaultdict
from statistics import mode
from typing import NamedTuple

from rapidfuzz import fuzz

from referee.manuscript.outline import (
    ABSTRACT_TITLE,
    PROOF,
    REFERENCES_TITLE,
    THEOREM,
    split_heading,
)
from referee.manuscript.pdf.displays import RELATION
from referee.manuscript.pdf.document import Bookmark
from referee.manuscript.pdf.lines import same_size
from referee.manuscript.pdf.paragraphs import Kind, Metrics, Paragraph, cut
from referee.manuscript.pdf.words import Word

APPENDIX_LETTER = re.compile(r"([A-Z]) (?=[A-Z\d])")

_MAX_WORDS = 30
_CUSTOMARY = re.compile(
    rf"{REFERENCES_TITLE.pattern}|(?i:introduction|background|(materials and )?methods|results"
    r"|discussion|conclusions?|acknowledge?ments?|appendix|appendices)"
)
_NUMBERED_RUN_IN = re.compile(r"(\d{1,2}|[A-Z])(\.\d{1,2}){0,3}\. ")
_CHAPTER_LABEL = re.compile(r"(?i:chapter \d{1,2}|appendix [A-Z])")
_CONTENTS_LINE = re.compile(r"(\. ?){4}")
_LETTERS = re.compile(r"[^\W\d_]{2}")


class _Look(NamedTuple):
    """Sorts from the least prominent to the most."""

    size: float
    capitals: bool
    bold: bool
    italic: bool


def find_title(page: list[Paragraph], body: float) -> Paragraph | None:
    """The largest text that comes before the first page's first long paragraph."""
    opening = []
    for paragraph in page:
        if len(paragraph.text) > 300:
            break
        if paragraph.kind == Kind.TEXT and _LETTERS.search(paragraph.text):
            opening.append(paragraph)
    title = max(opening, key=lambda paragraph: paragraph.size, default=None)
    if not title or not _stands_out(_look(title.words), body):
        return None
    number, name, _ = split_heading(title.text)
    return None if number or _CUSTOMARY.fullmatch(name) or ABSTRACT_TITLE.fullmatch(name) else title


def mark_headings(
    pages: list[list[Paragraph]], marks: list[Bookmark], title: Paragraph | None, metrics: Metrics
) -> None:
    for page in pages:
        _join_chapter_label(page, metrics.body)
    named = _mark_bookmarked(pages, marks, title, metrics.body)
    for page in pages:
        page[:] = [part for paragraph in page for part in _cut_numbered_run_in(paragraph)]
    paragraphs = [paragraph for page in pages for paragraph in page]
    first_prose = next((at for at, p in enumerate(paragraphs) if _is_prose(p, metrics)), 0)
    looks = {_look(heading.words) for heading in named}
    candidates: dict[Paragraph, _Look] = {}
    for at, paragraph in enumerate(paragraphs):
        if paragraph is title or not _may_be_heading(paragraph, metrics.body):
            continue
        number, name, appendix = split_heading(paragraph.text)
        following = paragraphs[at + 1 : at + 4]
        familiar = _look(paragraph.words) in looks and any(
            p.kind == Kind.TEXT and p.text.count(" ") >= 3 for p in following[:1]
        )
        leads = familiar or _lead_to_prose(following, metrics)
        customary = appendix or _CUSTOMARY.fullmatch(name)
        large = paragraph.size > 1.1 * metrics.body
        # Before the first prose stand authors and addresses, in any font.
        if number or customary or ((leads or large) and at >= first_prose - (leads and large)):
            candidates[paragraph] = _look(paragraph.words)
    _mark_numbered(candidates, named)
    _mark_unnumbered(candidates, [p for p in paragraphs if p.kind == Kind.HEADING], bool(named))


def _join_chapter_label(page: list[Paragraph], body: float) -> None:
    """Books set "Chapter 2" on a line of its own, above the title."""
    if len(page) > 1 and _CHAPTER_LABEL.fullmatch(page[0].text) and page[1].size > 1.3 * body:
        page[0].lines += page.pop(1).lines


def _lead_to_prose(following: list[Paragraph], metrics: Metrics) -> bool:
    """A table's header stands alone and in bold too, but cells come after it."""
    for paragraph in following:
        if _is_prose(paragraph, metrics):
            return True
        if paragraph.kind != Kind.CAPTION and not _may_be_heading(paragraph, metrics.body):
            break
    return False


def _is_prose(paragraph: Paragraph, metrics: Metrics) -> bool:
    text = paragraph.text
    lower = sum(word.islower() for word in text.split())
    running = paragraph.size < 1.1 * metrics.body and 2 * lower > text.count(" ")
    return paragraph.kind == Kind.TEXT and running and (lower > 20 or text.endswith((".", ":")))


def _look(words: list[Word]) -> _Look:
    worded = [w for w in words if _LETTERS.search(w.text) and not w.style.font.maths] or words
    letters = "".join(word.text for word in worded)
    fonts = [word.style.font for word in worded if not word.style.font.monospaced]
    return _Look(
        round(max(word.style.size for word in worded) * 2) / 2,
        bool(fonts) and (letters.isupper() or all(font.small_capitals for font in fonts)),
        bool(fonts) and all(font.bold for font in fonts),
        bool(fonts) and all(font.italic for font in fonts),
    )


def _stands_out(look: _Look, body: float) -> bool:
    marked = look.bold or look.capitals or look.italic
    return look.size > 1.08 * body or (marked and look.size > 0.78 * body)


def _may_be_heading(paragraph: Paragraph, body: float) -> bool:
    if paragraph.kind != Kind.TEXT or len(paragraph.lines) > 3:
        return False
    text, first = paragraph.text, paragraph.lines[0]
    number, name, appendix = split_heading(text)
    if (
        text.count(" ") >= _MAX_WORDS
        or not _LETTERS.search(name or text)
        or (name[:1].islower() and "." not in number)
    ):
        return False
    if _is_listed(paragraph):
        return False
    # Only a justified heading of several lines has wide gaps other than the one after its number.
    if len(paragraph.lines) == 1 and len(first.gaps) > bool(number or APPENDIX_LETTER.match(text)):
        return False
    if ABSTRACT_TITLE.fullmatch(name.rstrip(".:")) or THEOREM.match(text) or PROOF.match(text):
        return False
    if text[-1] in ",;" or (text[-1] in ".:" and not (number or appendix)):
        return False
    if not number and (RELATION.search(text) or text[-1] == "}" or not name[:1].isalnum()):
        return False
    look = _look(paragraph.words)
    # Not every font's name tells its weight, and bitmap fonts have no name.
    hung = "." in number and text[-1] != "." and (first.gaps or not first.words[0].style.font.name)
    alone = REFERENCES_TITLE.fullmatch(text) and same_size(look.size, body)
    return _stands_out(look, body) or bool(hung or alone)


def _is_listed(paragraph: Paragraph) -> bool:
    """Whether it is a line of the table of contents, with leaders or a page number."""
    *title, last = paragraph.lines[-1].cells()
    paged = bool(title) and len(last) == 1 and last[0].text.isdigit()
    return paged or bool(_CONTENTS_LINE.search(paragraph.text))


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


def _mark_bookmarked(
    pages: list[list[Paragraph]], marks: list[Bookmark], title: Paragraph | None, body: float
) -> list[Paragraph]:
    depths: dict[Paragraph, int] = {}
    for mark in marks:
        key = _key(split_heading(mark.title)[1] or mark.title)
        if not key or ABSTRACT_TITLE.fullmatch(key) or (title and key == _key(title.text)):
            continue
        # A bookmark can point to the foot of the page before its heading.
        for page in pages[mark.page : mark.page + 2]:
            fits = [(_fit(paragraph, key, body), -at) for at, paragraph in enumerate(page)]
            (score, words), at = max(fits, key=lambda fit: (fit[0][0], fit[1]), default=((0, 0), 0))
            if score:
                heading, *_ = page[-at : 1 - at] = cut(page[-at], words)
                heading.kind, depths[heading] = Kind.HEADING, mark.depth
                break
    # Section 2.1 is at level 2, even under a bookmark for a part or for the whole paper.
    numbers = {heading: split_heading(heading.text)[0] for heading in depths}
    tops = [depths[h] - number.count(".") for h, number in numbers.items() if "." in number]
    top = mode(tops) if tops else min(depths.values(), default=0)
    for heading, depth in depths.items():
        heading.level = max(depth - top + 1, 1)
    return list(depths)


def _fit(paragraph: Paragraph, key: str, body: float) -> tuple[float, int]:
    """How surely a paragraph opens with a bookmark's title, and how many words the heading has."""
    if paragraph.kind not in (Kind.TEXT, Kind.EQUATION, Kind.GRID):
        return 0, 0
    words = [word for line in paragraph.lines[:4] for word in line.words]
    text = " ".join(line.text for line in paragraph.lines[:4])
    number, name, _ = split_heading(text)
    label = _key(text[: len(text) - len(name)])
    whole, opening = _key(text), _key(name)
    if APPENDIX_LETTER.match(text) and whole[1:].startswith(key):
        label, opening = whole[0], whole[1:]
    if len(paragraph.lines) <= 4:
        distinct = _stands_out(_look(words), body)
        if key in (whole, opening):
            return 2 + distinct + bool(number), len(words)
        if _is_listed(paragraph):
            return 0, 0
        # Bookmarks drop or respell maths.
        if distinct and (similar := fuzz.ratio(key, opening, score_cutoff=80)):
            return 1 + similar / 100, len(words)
    if opening.startswith(key):
        read = ""
        for count, word in enumerate(words, 1):
            read += _key(word.text)
            if read == label + key and (number or _stands_out(_look(words[:count]), body)):
                return 1, count + sum(w.text in ".:" for w in words[count : count + 1])
    return 0, 0


def _cut_numbered_run_in(paragraph: Paragraph) -> list[Paragraph]:
    """Parts "2.1. Setup. We begin" after its bold or italic title."""
    number = _NUMBERED_RUN_IN.match(paragraph.lines[0].text)
    if paragraph.kind == Kind.TEXT and number and number[2]:
        words = paragraph.words[:_MAX_WORDS]
        for count, word in enumerate(words[1:], 2):
            if word.text.endswith((".", "?")) and _LETTERS.search(
                "".join(w.text for w in words[:count])
            ):
                look = _look(words[:count])
                return cut(paragraph, count) if look.bold or look.italic else [paragraph]
    return [paragraph]


def _mark_numbered(candidates: dict[Paragraph, _Look], named: list[Paragraph]) -> None:
    numbers = {p: split_heading(p.text)[0] for p in (*named, *candidates)}
    looks = {**{heading: _look(heading.words) for heading in named}, **candidates}
    roman = next((looks[p] for p, number in numbers.items() if number == "II"), None)
    by_level: defaultdict[int, list[Paragraph]] = defaultdict(list)
    for paragraph, number in numbers.items():
        if not number:
            continue
        level = number.count(".") + 1
        if (
            roman
            and level == 1
            and looks[paragraph] != roman
            and not split_heading(paragraph.text)[2]
        ):
            level = 2 if number.isalpha() else 3
        by_level[paragraph.level or level].append(paragraph)
    for level, paragraphs in by_level.items():
        # A list's bold items are numbered too, but look different from the sections.
        counts = Counter(looks[p] for p in paragraphs if p.level) or Counter(
            looks[p] for p in paragraphs
        )
        usual = max(counts, key=lambda look: (counts[look] > 1, look.size, counts[look]))
        for paragraph in paragraphs:
            sure = "." in numbers[paragraph] or split_heading(paragraph.text)[2]
            if not paragraph.level and (sure or looks[paragraph] == usual):
                paragraph.kind, paragraph.level = Kind.HEADING, level


def _mark_unnumbered(
    candidates: dict[Paragraph, _Look], known: list[Paragraph], listed: bool
) -> None:
    """`listed`: the bookmarks name the sections, so a new look is not a new level."""
    levels = {
        _look(heading.words): heading.level for heading in sorted(known, key=lambda h: -h.level)
    }
    rest = {
        p: look for p, look in candidates.items() if not p.level and not split_heading(p.text)[0]
    }
    counts = Counter(rest.values())
    customary = {look for p, look in rest.items() if _CUSTOMARY.fullmatch(p.text)}
    if not listed:
        for look in sorted(counts.keys() - levels.keys(), reverse=True):
            if look in customary or (counts[look] > 1 and (look.bold or not known)):
                above = [level for other, level in levels.items() if other > look]
                levels[look] = 1 if known and look in customary else max(above, default=0) + 1
    for paragraph, look in rest.items():
        level = levels.get(look, 0)
        if REFERENCES_TITLE.fullmatch(paragraph.text) or (not level and look in customary):
            level = 1
        if level:
            paragraph.kind, paragraph.level = Kind.HEADING, level
