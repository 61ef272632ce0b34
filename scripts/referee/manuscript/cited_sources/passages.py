"""Finds the passages of one source that bear on a claim, with SQLite's FTS5 and BM25."""

import sqlite3
from collections.abc import Iterator

from msgspec import Struct

from referee.manuscript.cited_sources.sentences import sentences
from referee.manuscript.model import Location, Manuscript, Span
from referee.manuscript.works import words

PASSAGE_CHARACTERS = 700
MAX_QUERY_WORDS = 80

# BM25 discounts these by itself only in a long source.
_COMMON = frozenset(
    words(
        "a al also an and are as at be been by can eg et for from has have ie in is it its of on "
        "or our see such that the their these they this to was we were which with"
    )
)


class Passage(Struct):
    text: str
    span: tuple[int, int]  # in the source's reading text
    location: Location


class PassageIndex:
    def __init__(self, source: Manuscript) -> None:
        self._source = source
        self._spans = list(_windows(source))
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE VIRTUAL TABLE passages USING fts5(body, tokenize=porter)")
        self._database.executemany(
            "INSERT INTO passages (rowid, body) VALUES (?, ?)",
            (
                (row, " ".join(words(source.text[span.start : span.end])))
                for row, span in enumerate(self._spans)
            ),
        )

    def close(self) -> None:
        self._database.close()

    def search(self, claim: str, count: int) -> list[Passage]:
        """The best passages, best first, none overlapping another."""
        terms = [word for word in words(claim) if word not in _COMMON][:MAX_QUERY_WORDS]
        if not terms:
            return []
        # Neighbouring words count again as a phrase, which also holds "12.5" together.
        phrases = [" ".join(terms[at : at + 2]) for at in range(len(terms) - 1)]
        query = " OR ".join(f'"{term}"' for term in dict.fromkeys(terms + phrases))
        rows = self._database.execute(
            "SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rank, rowid LIMIT ?",
            (query, 5 * count),
        )
        chosen: list[Span] = []
        for span in (self._spans[row] for (row,) in rows):
            if all(span.end <= other.start or other.end <= span.start for other in chosen):
                chosen.append(span)
        return [self._passage(span.start, span.end) for span in chosen[:count]]

    def _passage(self, start: int, end: int) -> Passage:
        return Passage(self._source.text[start:end], (start, end), self._source.locate(start, end))


def _windows(source: Manuscript) -> Iterator[Span]:
    """Runs of whole sentences, each sharing its last with the next."""
    run: list[Span] = []
    for sentence in (piece for whole in sentences(source) for piece in _pieces(source, whole)):
        if run and sentence.end - run[0].start > PASSAGE_CHARACTERS:
            yield Span(run[0].start, run[-1].end)
            adjoins = sentence.start - run[-1].end < 10
            run = run[-1:] if len(run) > 1 and adjoins else []
        run.append(sentence)
    if run:
        yield Span(run[0].start, run[-1].end)


def _pieces(source: Manuscript, sentence: Span) -> Iterator[Span]:
    """A table or a text without full stops is cut at spaces."""
    start = sentence.start
    while sentence.end - start > PASSAGE_CHARACTERS:
        limit = start + PASSAGE_CHARACTERS
        space = source.text.rfind(" ", start + 1, limit)
        end = space if space > 0 else limit
        yield Span(start, end)
        start = end
    yield Span(start, sentence.end)
