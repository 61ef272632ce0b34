"""Answers where a quote is, and if it is nowhere, which passage comes nearest."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from msgspec import Struct

from referee.manuscript.model import Manuscript, Span
from referee.manuscript.quotes.passages import Hit, Passages, Phrase, phrase
from referee.manuscript.quotes.readings import Uncited, fragments, readings, without_citations
from referee.manuscript.quotes.spelling import UNSPACED, respell
from referee.manuscript.quotes.structure import COMBINING, flatten
from referee.manuscript.quotes.views import BRACKETS, View, Views

MAX_QUOTE_CHARACTERS = 20_000
MAX_FRAGMENTS = 12

# Lengths count letters and digits.
_SHORTEST_QUOTE = 12
_SHORTEST_FORMULA = 6  # a symbol says more than a letter of a word
_TELLING_FRAGMENT = 20  # anything shorter could be anywhere, so it must be near its neighbour
_NEAR = 500
_LEAST_LIKENESS = 0.5

_UNSPACED = re.compile(f"[{UNSPACED}]")
_FORMULA = re.compile(r"[$=]|\\[A-Za-z]")
_SPECIFIC = re.compile(r"\S\s*(?:[=<>≤≥]|\\[lg]eq?\b)\s*\S|\w\s+\d|\d\S*\s+\w")
_OPERATOR = re.compile(r"[=<>+^_/|()∈∑∫·×]")
_NEGATION = re.compile(
    r"\b(?:not|no|non|nor|never|neither|none|nothing|cannot|without|unable|hardly|scarcely|rarely"
    r"|seldom|barely|fail(?:s|ed)?)\b|n['’]t\b|[不未没无非¬≠∉]|\\(?:neg|lnot|neq?|notin)\b",
    re.IGNORECASE,
)
_HIDDEN_WORDS = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_CLAUSE_END = re.compile(r"[.;:!?,)]\s|[。；，]")
_NEGATION_REACH = 4  # words
_CITATION_WORD = re.compile(r"\d++|[^\W\d_]{2,}")
_CITATION_FILLERS = frozenset({"et", "al", "and", "see", "also", "cf"})
_CITED_FIELDS = ("author", "editor", "year", "date", "text")
_BRACKETS_BEFORE = re.compile(r"\[[^\[\]]*+\]\W*+\Z")
_BRACKETS_AFTER = re.compile(r"[^\w\[]*+\[[^\[\]]*+\]")
# The 4 of "Lemma 4" is not a section's number.
_NUMBERED_BLOCK = re.compile(r" (?!sec|subsec|chap|app|part)[a-z]++ \d\S*+")


class Match(Struct, frozen=True):
    """Where a quote is in the reading text, and in how many places it could have been."""

    start: int
    end: int
    occurrences: int


def too_short(quote: str) -> bool:
    """Whether a quote says too little to identify a place."""
    text = phrase(" ".join(fragments(quote[:MAX_QUOTE_CHARACTERS])))
    weight = len(_UNSPACED.findall(text.key)) + len(_OPERATOR.findall(text.spelled))
    lone_word = not weight and len(text.spelled.split()) < 2
    shortest = _SHORTEST_FORMULA if _FORMULA.search(quote) else _SHORTEST_QUOTE
    return lone_word or len(text.key) + weight < shortest


class QuoteIndex:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._views = Views(manuscript)

    def find(self, quote: str, section: str = "") -> Match | None:
        """A repeated quote is placed by `section`: a title, a number, or "Lemma 4"."""
        if len(quote) > MAX_QUOTE_CHARACTERS:
            return None
        spans = next(filter(None, self._attempts(quote)), None)
        if not spans:
            return None
        best = spans[0]
        if section and len(spans) > 1:
            hint = _words(section)
            best = max(spans, key=lambda span: self._fit(hint, span.start))
        return Match(best.start, best.end, len(spans))

    def is_vague(self, quote: str) -> bool:
        """Too short to name a place. An equation, or words with a number, does if unique."""
        if not too_short(quote):
            return False
        match = self.find(quote) if _SPECIFIC.search(quote) else None
        return match is None or match.occurrences > 1

    def nearest(self, quote: str) -> Span | None:
        """A suggestion only: a passage may be near and say the opposite."""
        from rapidfuzz.distance import Indel

        passages = self._views.whole.passages
        key = phrase(quote[:MAX_QUOTE_CHARACTERS]).key
        likeness = {
            start: Indel.normalized_similarity(key, passages.key[start : start + len(key)])
            for start in passages.alignments(key)
        }
        start = max(likeness, key=likeness.__getitem__, default=0)
        if likeness.get(start, 0) < _LEAST_LIKENESS:
            return None
        return passages.words_around(start, min(start + len(key), len(passages.key)))

    def _attempts(self, quote: str) -> Iterator[list[Span]]:
        for reading in readings(quote):
            for view in self._views.suiting(reading):
                yield _spans(view, reading)
            for cited in without_citations(reading) if self._views.uncited else ():
                for view in self._views.uncited:
                    yield [span for span in _spans(view, cited.quote) if self._cites(span, cited)]

    def _cites(self, span: Span, cited: Uncited) -> bool:
        """Whether the names, years and keys in a quote's citations are the passage's own."""
        if not (cited.keyed + cited.printed).strip():
            return True
        manuscript = self._manuscript
        text, start, end = manuscript.text, span.start, span.end
        # A citation at either end of the quote lies just outside the match.
        if opening := _BRACKETS_BEFORE.search(text, max(start - _NEAR, 0), start):
            start = opening.start()
        if closing := _BRACKETS_AFTER.match(text, end):
            end = closing.end()
        keyed = _citation_words(" ".join(BRACKETS.findall(text, start, end)))
        known = [*keyed, *_CITATION_FILLERS]
        for citation in manuscript.citations:
            if start <= citation.start < end and citation.key in manuscript.bibliography.entries:
                fields = manuscript.bibliography.entries[citation.key].fields
                known += [fields.get(name, "") for name in _CITED_FIELDS]
        printed = _citation_words(" ".join(known)).keys()
        return (
            _citation_words(cited.keyed) <= keyed
            and _citation_words(cited.printed).keys() <= printed
        )

    def _fit(self, hint: str, offset: int) -> tuple[bool, int, bool]:
        """Whether a hint names the place, how much of it names its sections, or part of one."""
        manuscript = self._manuscript
        place = _words(manuscript.place(offset))
        names = {_words(PurePosixPath(manuscript.source_map.source_of(offset).file).stem)}
        for section in manuscript.sections:
            if section.start <= offset < section.end:
                names |= {_words(section.title), _words(section.number)}
        sectional = _NUMBERED_BLOCK.sub("", hint)
        return (
            place != " " and place in hint,
            sum(len(name) for name in names if name != " " and name in sectional),
            any(hint in name for name in names),
        )


def _citation_words(text: str) -> Counter[str]:
    unaccented = re.sub(f"[{COMBINING}]", "", flatten(respell(text)))
    return Counter(_CITATION_WORD.findall(unaccented.lower()))


def _words(text: str) -> str:
    """Lower-case words and numbers, each with a space on both sides."""
    return " ".join(["", *re.findall(r"[^\W_]+(?:\.\d+)*", text.lower()), ""])


def _spans(view: View, quote: str) -> list[Span]:
    hits = list(view.passages.find(phrase(quote)))
    if not hits and len(parts := fragments(quote)) > 1:
        hits = _shortened(view.passages, [part for part in map(phrase, parts) if part.key])
    return [span for hit in hits if (span := view.reading_span(hit))]


def _shortened(passages: Passages, parts: list[Phrase]) -> list[Hit]:
    """The tightest passages that hold the parts in order, with no negation cut out."""
    if not 0 < len(parts) <= MAX_FRAGMENTS:
        return []
    chains = list(passages.find(parts[0]))
    for previous, part in pairwise(parts):
        near = min(len(previous.key), len(part.key)) < _TELLING_FRAGMENT
        ends = [chain.key_end for chain in chains]
        if not ends:
            break
        extended: dict[int, Hit] = {}
        limit = ends[-1] + _NEAR + len(part.key) if near else None
        for hit in passages.find(part, ends[0], limit):
            extended.setdefault(bisect_right(ends, hit.key_start) - 1, hit)
        chains = [
            Hit(chains[at].start, hit.end, chains[at].key_start, hit.key_end)
            for at, hit in extended.items()
            if not (near and hit.key_start - ends[at] > _NEAR)
            and not _hides_negation(passages.text[chains[at].end : hit.start])
        ]
    return chains


def _hides_negation(hidden: str) -> bool:
    """Whether what is left out is little but a negation, or ends by negating what follows."""
    words = _HIDDEN_WORDS.findall(hidden[-_NEAR:])
    if len(words) > _NEGATION_REACH:
        words = _HIDDEN_WORDS.findall(_CLAUSE_END.split(hidden[-_NEAR:])[-1])[-_NEGATION_REACH:]
    return bool(_NEGATION.search(" ".join(words)))
