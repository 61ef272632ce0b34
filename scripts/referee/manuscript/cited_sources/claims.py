"""Pairs each citing sentence with the passages of its sources that bear on it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing

from msgspec import Struct

from referee.manuscript.cited_sources.passages import Passage, PassageIndex
from referee.manuscript.cited_sources.sentences import sentences
from referee.manuscript.model import Location, Manuscript, Span
from referee.manuscript.works import cited_works, first_family_name, words

PASSAGES = 3
FEWEST_WORDS = 6  # a shorter sentence, such as "See [3].", leans on the one before it
MAX_RANGE = 50

_NUMBERED = re.compile(r"\[(\d{1,4}(?:\s?[,;–-]\s?\d{1,4}){0,50})(?:, [^\[\]]{1,30})?\]")
_RANGE = re.compile(r"(\d+)(?:\s?[–-]\s?(\d+))?")
_AUTHOR_YEAR = re.compile(
    r"\b([^\W\d_a-z][\w’'-]{1,40})"
    r"(?:\set\sal\.?|(?:,\s[\w’'-]{1,40},?)?\s(?:and|&)\s[\w’' -]{1,40}?)?"
    r"(?:[’']s)?,?\s[(\[]?(\d{4})([a-z]?)\b"
)


class Evidence(Struct):
    key: str
    unverifiable: bool  # there is no source; with one, `passages` may still be empty
    passages: list[Passage] = []


class Claim(Struct):
    text: str
    span: tuple[int, int]  # in the paper's reading text
    location: Location
    keys: list[str]
    evidence: list[Evidence]  # one for each key, in their order


def claims_with_passages(
    manuscript: Manuscript, sources: Mapping[str, Manuscript], count: int = PASSAGES
) -> list[Claim]:
    """Every sentence that cites, in reading order."""
    spans = list(sentences(manuscript))
    cited: defaultdict[int, list[tuple[str, Span]]] = defaultdict(list)
    for key, place in _citations(manuscript):
        at = bisect_right(spans, place.start, key=lambda span: span.start) - 1
        if at >= 0 and place.start < spans[at].end:
            cited[at].append((key, place))
    claims = []
    wanted: defaultdict[str, list[tuple[str, Evidence]]] = defaultdict(list)
    for at in sorted(cited):
        start, end = spans[at].start, spans[at].end
        query = _without(manuscript.text, spans[at], [place for _, place in cited[at]])
        if at and len(words(query)) < FEWEST_WORDS:
            query += " " + manuscript.text[spans[at - 1].start : spans[at - 1].end]
        keys = list(dict.fromkeys(key for key, _ in cited[at]))
        evidence = [Evidence(key, unverifiable=key not in sources) for key in keys]
        for one in evidence:
            wanted[one.key].append((query, one))
        location = manuscript.locate(start, end)
        claims.append(Claim(manuscript.text[start:end], (start, end), location, keys, evidence))
    for key in wanted.keys() & sources.keys():
        with closing(PassageIndex(sources[key])) as index:
            for query, one in wanted[key]:
                one.passages = index.search(query, count)
    return claims


def _citations(manuscript: Manuscript) -> Iterator[tuple[str, Span]]:
    if manuscript.citations:
        yield from ((mention.key, mention) for mention in manuscript.citations)
    else:
        yield from _numbered(manuscript)
        yield from _by_author_and_year(manuscript)


def _numbered(manuscript: Manuscript) -> Iterator[tuple[str, Span]]:
    """As a PDF or a Word file prints them: [3], [2, 5–7]."""
    entries = manuscript.bibliography.entries
    in_maths = {at for span in manuscript.maths for at in range(span.start, span.end)}
    for match in _NUMBERED.finditer(manuscript.text):
        keys = [
            str(number)
            for first, last in _RANGE.findall(match[1])
            for number in range(int(first), int(last or first) + 1)[:MAX_RANGE]
        ]
        # [0, 1] is an interval.
        if match.start() not in in_maths and all(key in entries for key in keys):
            yield from ((key, Span(*match.span())) for key in keys)


def _by_author_and_year(manuscript: Manuscript) -> Iterator[tuple[str, Span]]:
    works = defaultdict(list)
    for work in cited_works(manuscript):
        works[first_family_name(work), work.year].append(work)
    for match in _AUTHOR_YEAR.finditer(manuscript.text):
        name = words(re.sub("[’']s$", "", match[1]))
        for work in works.get(("".join(name[-1:]), int(match[2])), []):
            if not match[3] or match[2] + match[3] in work.text:
                yield work.key, Span(*match.span())


def _without(text: str, sentence: Span, places: list[Span]) -> str:
    pieces, start = [], sentence.start
    for place in sorted(places, key=lambda span: span.start):
        pieces.append(text[start : place.start])
        start = max(start, place.end)
    return " ".join([*pieces, text[start : sentence.end]])
