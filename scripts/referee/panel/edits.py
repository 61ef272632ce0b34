"""Carries a reviewer's edit from the reading text to the source, where that is exact."""

import re
from itertools import takewhile

from referee.findings import Replacement
from referee.manuscript.files import Format
from referee.manuscript.model import Manuscript

_WORD = re.compile(r"\\[A-Za-z]+|\w+(?:[.,]\d+)*|\s+|.")
_INLINE_MATHS = re.compile(r"\$[^$]+\$")
# In prose these would be markup, a citation or a reference that only the source can spell.
_NEEDS_MARKUP = {
    Format.LATEX: re.compile(r'[\\\[\]{}#&_^~$%<>|"]|\b(?:Fig|Tab|Sec|Eq|The|Lem|App)\w*\.? \(?\d'),
    Format.MARKDOWN: re.compile(r"[\\\[\]*_`<>|$@]"),
}
_CONTEXT_STEP = 12
_LONGEST_CONTEXT = 600


def source_edit(
    manuscript: Manuscript, quote: tuple[int, int], old: str, new: str
) -> Replacement | None:
    """The source replacement for an edit inside a quote, or None if a fixer must write it."""
    pattern = r"\s+".join(map(re.escape, old.split()))
    matches = list(re.compile(pattern).finditer(manuscript.text, *quote)) if pattern else []
    if len(matches) != 1:
        return None
    start, end, inserted = _changed_part(matches[0], new.strip())
    # A character on each side proves that the change falls between literal text.
    before, after = max(start - 1, 0), min(end + 1, len(manuscript.text))
    source = manuscript.source_span(before, after)
    text = manuscript.sources[source.file].text
    if (start == end and not inserted) or not _can_be_typed(manuscript, start, inserted):
        return None
    if text[source.start : source.end] != manuscript.text[before:after]:
        return None
    shift = source.start - before
    return _in_unique_context(source.file, text, start + shift, end + shift, inserted)


def _changed_part(match: re.Match[str], new: str) -> tuple[int, int, str]:
    """The range of the words that differ, and what takes their place."""
    old_words, new_words = _WORD.findall(match.group()), _WORD.findall(new)
    old_keys, new_keys = ([word.strip() for word in words] for words in (old_words, new_words))
    head = _shared_start(old_keys, new_keys)
    tail = _shared_start(old_keys[head:][::-1], new_keys[head:][::-1])
    start = match.start() + len("".join(old_words[:head]))
    removed = "".join(old_words[head : len(old_words) - tail])
    return start, start + len(removed), "".join(new_words[head : len(new_words) - tail])


def _shared_start(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _can_be_typed(manuscript: Manuscript, at: int, inserted: str) -> bool:
    if any(maths.start < at < maths.end for maths in manuscript.maths):
        return "$" not in inserted and "%" not in inserted
    markup = _NEEDS_MARKUP.get(manuscript.format)
    return not (markup and markup.search(_INLINE_MATHS.sub("", inserted)))


def _in_unique_context(file: str, text: str, start: int, end: int, new: str) -> Replacement | None:
    for reach in range(_CONTEXT_STEP, _LONGEST_CONTEXT, _CONTEXT_STEP):
        before = text[max(start - reach, 0) : start]
        after = text[end : end + reach]
        # Whole words within one line read best in a diff.
        before = re.sub(r"(?s)\A(?:.*[\r\n]|\S*\s(?=.*\S))", "", before)
        after = re.sub(r"(?s)[\r\n].*|(?<=\S)[ \t]\S*\Z", "", after)
        old = before + text[start:end] + after
        if old and text.find(old) == text.rfind(old):
            return Replacement(old, before + new + after, file)
    return None
