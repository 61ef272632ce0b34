"""Searches that stay quick on a book: `str.find` first, and a pattern only where it struck."""

import re
from collections.abc import Iterable, Iterator

from referee.manuscript.model import Span

_QUOTATION_REACH = 400
# Chinese and Japanese put no spaces around words.
_FIRST_UNSPACED = "\u2e80"


def _in_word(character: str) -> bool:
    return character.isalnum() and character < _FIRST_UNSPACED


def word_starts(text: str, prefix: str) -> Iterator[int]:
    """Where a word begins with a prefix."""
    at = text.find(prefix)
    while at >= 0:
        if not (_in_word(text[at - 1 : at]) and _in_word(prefix[0])):
            yield at
        at = text.find(prefix, at + len(prefix))


def find_phrases(text: str, phrases: Iterable[str]) -> Iterator[Span]:
    """Where literal phrases stand as whole words."""
    for phrase in phrases:
        for start in word_starts(text, phrase):
            end = start + len(phrase)
            if not (_in_word(text[end : end + 1]) and _in_word(phrase[-1])):
                yield Span(start, end)


def find_patterns(text: str, patterns: Iterable[tuple[str, str]]) -> Iterator[Span]:
    """Where a word begins with a literal prefix and goes on as the pattern beside it."""
    for prefix, rest in patterns:
        for start in word_starts(text, prefix):
            if match := re.compile(rest).match(text, start + len(prefix)):
                yield Span(start, match.end())


def before(text: str, offset: int, length: int) -> str:
    return text[max(offset - length, 0) : offset]


def in_quotation_marks(text: str, offset: int) -> bool:
    lead = before(text, offset, _QUOTATION_REACH).rpartition("\n\n")[2]
    return (
        lead.rfind("“") > lead.rfind("”")
        or lead.rfind("‘") > lead.rfind("’")
        or lead.count('"') % 2 == 1
    )


def shortened(text: str, width: int = 60) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else f"{line[: width - 1].rstrip()}…"
