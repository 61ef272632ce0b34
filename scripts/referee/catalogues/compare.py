"""Compares an entry with a record, field by field, forgiving what is only spelling."""

import re
from datetime import UTC, datetime
from difflib import SequenceMatcher
from itertools import pairwise

from msgspec import Struct
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from referee.catalogues.model import Record
from referee.catalogues.venues import is_preprint_server, same_venue
from referee.manuscript.works import AND_OTHERS, YEAR, Work, words

# True: they agree. False: they conflict. None: the record cannot settle it.
Verdict = bool | None

SIMILAR_TITLE = 75  # out of 100
YEARS_BEFORE_PRINT = 2  # people cite the year of the preprint or of the conference
YEARS_AFTER_PRINT = 1
LONG_AUTHOR_LIST = 10  # exporters cut a list about here without saying so

_ARTICLES = frozenset({"a", "an", "the", "and"})
_SUBTITLE = re.compile(r"[:?.] | [-–—]+ |—| [(\[]")
_GROUP = re.compile(
    r"collaborat|consorti|team|group|committee|contributors|developers|project|initiative"
    r"|investigators|organi[sz]ation|network|community",
    re.IGNORECASE,
)
_UMLAUT = re.compile(r"(?<=[aou])e")


class Comparison(Struct):
    record: Record
    verdicts: dict[str, Verdict]  # only of the fields that the entry gives
    title_score: float
    shares_authors: bool
    same_pages: bool

    def fields(self, verdict: Verdict) -> list[str]:
        return [name for name, value in self.verdicts.items() if value is verdict]


def compare(work: Work, record: Record) -> Comparison:
    verdicts: dict[str, Verdict] = {}
    if work.text:
        verdicts["title"], score = _title_in_text(work, record)
        verdicts["authors"], shared = _authors_in_text(work, record)
    else:
        score = fuzz.ratio(" ".join(words(work.title)), " ".join(words(record.title)))
        shared = 2 * sum(_matched(work.authors, record.authors)) > len(work.authors)
        if work.title:
            verdicts["title"] = same_title(work.title, record.title)
        if work.authors:
            verdicts["authors"] = _same_authors(work, record, shared)
    if work.venue:
        verdicts["venue"] = _same_venue(work, record)
    if work.year:
        verdicts["year"] = _same_year(work, work.year, record)
    return Comparison(record, verdicts, score, shared, _same_pages(work, record))


def cites_preprint(work: Work) -> bool:
    if work.text:
        return is_preprint_server(work.venue or work.text)
    return is_preprint_server(work.venue) or not work.venue


def same_title(cited: str, found: str) -> Verdict:
    ours, theirs = _title_words(cited), _title_words(found)
    if not ours or not theirs:
        return None
    pairs = [(ours, theirs)]
    pairs += [(ours, main) for main in _main_titles(found)]
    pairs += [(main, theirs) for main in _main_titles(cited)]
    if any(_same_words(*pair) for pair in pairs):
        return True
    # Catalogues mangle formulas, and give a title in its own script where authors translate it.
    mangled = re.search(r"[$\ufffd]", cited + found) and fuzz.ratio(ours, theirs) >= 60
    return None if mangled or ours[0].isascii() != theirs[0].isascii() else False


def _title_words(title: str) -> list[str]:
    return [word for word in words(title) if word not in _ARTICLES]


def _main_titles(title: str) -> list[list[str]]:
    return [_title_words(title[: end.start()]) for end in _SUBTITLE.finditer(title)]


def _same_words(ours: list[str], theirs: list[str]) -> bool:
    """But for hyphens, and a letter in a long word: a plural, a slip or British spelling."""
    if "".join(ours) == "".join(theirs):
        return True
    for _, start, end, their_start, their_end in SequenceMatcher(None, ours, theirs).get_opcodes():
        first, second = "".join(ours[start:end]), "".join(theirs[their_start:their_end])
        slips = min(end - start, their_end - their_start) if len(first + second) > 8 else 0
        if OSA.distance(first, second) > (slips if (first + second).isalpha() else 0):
            return False
    return True


def _title_in_text(work: Work, record: Record) -> tuple[Verdict, float]:
    text, title = "".join(_title_words(work.text)), "".join(_title_words(record.title))
    score = fuzz.partial_ratio(title, text) if len(title) <= len(text) else 0
    verdict = same_title(work.title, record.title)
    # A short title could be in the text by chance, as part of another or of the venue.
    parts = {"".join(_title_words(part)) for part in re.split("[,.]", work.text)}
    if verdict or (title and title in parts) or (len(title) >= 25 and score >= 98):
        return True, score
    # Some styles print no title, and then our guess at it is the venue or the authors.
    rest = set(words(" ".join(record.venues + record.authors)))
    unexplained = [
        word
        for word in _title_words(work.title)
        if len(word) > 3 and word.isalpha() and not any(other.startswith(word) for other in rest)
    ]
    guess_score = fuzz.ratio("".join(_title_words(work.title)), title)
    return (verdict if len(unexplained) >= 3 else None), guess_score


def _authors_in_text(work: Work, record: Record) -> tuple[Verdict, bool]:
    """Styles abridge the list as they like, so only the first author must be there."""
    people = [name for name in map(_name, record.authors) if name]
    if not people:
        return None, False
    head = work.text.partition(work.title)[0] if work.title else work.text
    if _has_word(_name(work.text), people[0][-1]):
        listed = _name(AND_OTHERS.split(work.text)[0])
        complete = all(_has_word(listed, name[-1]) for name in people)
        return (True if complete or AND_OTHERS.search(work.text) else None), True
    # A rule stands for the authors of the entry before.
    named = head[:1].isupper() and len(words(YEAR.sub("", head))) >= 2
    unnamed = not named or _GROUP.search(head + record.authors[0])
    return (None if unnamed else False), False


def _same_authors(work: Work, record: Record, shared: bool) -> Verdict:
    cited, found = (
        [name for name in each if _name(name)] for each in (work.authors, record.authors)
    )
    if not cited or not found:
        return None
    matched = _matched(cited, found)
    abridged = work.more_authors or len(cited) >= min(len(found), LONG_AUTHOR_LIST)
    if all(matched) and abridged and _same_person(cited[0], found[0]):
        return True
    has_group = any(_GROUP.search(name) or len(words(name)) == 1 for name in found) or any(
        _GROUP.search(name) for name in cited
    )
    corporate = len(cited) == 1 and len(words(cited[0])) == 1 and not any(matched)
    # Old deposits name the first author alone.
    first_only = len(found) == 1 and matched[0]
    # Authors join, leave and move between a preprint and the paper.
    most = shared and (abridged or 2 * sum(matched) > len(found))
    other_version = record.preprint != cites_preprint(work) and most
    other_script = "".join(words(cited[0])).isascii() != "".join(words(found[0])).isascii()
    excused = has_group and (shared or min(len(cited), len(found)) == 1)
    return None if excused or corporate or first_only or other_version or other_script else False


def _matched(cited: list[str], found: list[str]) -> list[bool]:
    """Which of the cited authors the record has. Each of its authors serves once."""
    left = [_name(name) for name in found]
    matched = []
    for name in map(_name, cited):
        twin = next((other for other in left if _same_name(name, other)), None)
        if twin is not None:
            left.remove(twin)
        matched.append(twin is not None)
    return matched


def _name(name: str) -> list[str]:
    """Müller, Mueller and Muller come out the same."""
    spelled = [word for word in words(name) if word.isalpha() and word not in ("jr", "sr", "iii")]
    return [_UMLAUT.sub("", word) for word in spelled if len(word) > 1] or spelled


def _same_person(first: str, second: str) -> bool:
    return _same_name(_name(first), _name(second))


def _same_name(first: list[str], second: list[str]) -> bool:
    """By family name, wherever the other puts it. Given names vary too much to count."""
    if not first or not second:
        return False
    return first == second or _has_word(first, second[-1]) or _has_word(second, first[-1])


def _has_word(name: list[str], family: str) -> bool:
    if len(family) < 5:
        return len(family) > 1 and family in name
    # "Le Cun" and "LeCun"; a letter lost with its accent.
    joined = [first + second for first, second in pairwise(name)]
    slips = 1 if len(family) > 5 else 0
    return any(OSA.distance(word, family, score_cutoff=1) <= slips for word in name + joined)


def _same_venue(work: Work, record: Record) -> Verdict:
    if is_preprint_server(work.venue):
        return record.preprint or None
    verdict = same_venue(work.venue, record.venues)
    # In free text the venue is our guess, which may have caught an editor or a publisher.
    return (verdict or None) if work.text or record.book or record.preprint else verdict


def _same_year(work: Work, year: int, record: Record) -> Verdict:
    if not record.years:
        return None
    cited = [int(written) for written in YEAR.findall(work.text)] or [year]
    first, last = record.years[0], record.years[-1]
    if any(first <= one <= last for one in cited):
        return True
    if year > datetime.now(UTC).year + 1:
        return False
    # Books have editions, and a preprint may be posted long before or after the paper.
    if record.book or record.preprint != cites_preprint(work):
        return None
    near = any(first - YEARS_BEFORE_PRINT <= one <= last + YEARS_AFTER_PRINT for one in cited)
    return None if near else False


def _same_pages(work: Work, record: Record) -> bool:
    """Volume and first page, which find a paper where the style prints no title."""
    volume, page = words(record.volume), words(record.pages)[:1]
    if not volume or not page:
        return False
    if work.text:
        return {*volume, *page} <= set(words(work.text))
    return words(work.volume) == volume and words(work.pages)[:1] == page
