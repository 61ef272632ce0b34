"""Carries a reviewer's edit from the reading text to the source, where that is exact."""

import re
from itertools import takewhile

from referee.findings import Replacement
from referee.manuscript.files import Format
from referee.manuscript.model import Manuscript
from referee.panel.derivation import adds_no_new_number
from referee.panel.inventory import Range

_WORD = re.compile(r"\\[A-Za-z]+|\w+(?:[.,]\d+)*|\s+|.")
_INLINE_MATHS = re.compile(r"\$[^$]+\$")
# In prose these would be markup, a citation or a reference that only the source can spell.
_NEEDS_MARKUP = {
    Format.LATEX: re.compile(r'[\\\[\]{}#&_^~$%<>|"]|\b(?:Fig|Tab|Sec|Eq|The|Lem|App)\w*\.? \(?\d'),
    Format.MARKDOWN: re.compile(r"[\\\[\]*_`<>|$@]"),
}
_CONTEXT_STEP = 12
_LONGEST_CONTEXT = 600


def source_edit(manuscript: Manuscript, quote: Range, edit: Replacement) -> Replacement | None:
    """The source replacement for an edit inside a quote, or None if a fixer must write it."""
    read = _only_match(edit.old, manuscript.text, quote)
    if read is None:
        return None
    start, end, inserted = _changed_part(read, edit.new.strip())
    if (start == end and not inserted) or not _can_be_typed(manuscript, start, inserted):
        return None
    if not adds_no_new_number(inserted, edit.derivation, manuscript.text):
        return None
    # An insertion is placed by the character before it.
    anchor = start if start < end else max(start - 1, 0)
    source = manuscript.source_span(anchor, end)
    text = manuscript.sources[source.file].text
    if text[source.start : source.end] == manuscript.text[anchor:end]:
        start, end = source.start + start - anchor, source.end
    # Maths maps as a whole, though most of it reads as it is written.
    elif written := _only_match(edit.old, text, (source.start, source.end)):
        start, end, inserted = _changed_part(written, edit.new.strip())
    else:
        return None
    unique = _in_unique_context(text, start, end, inserted)
    return Replacement(*unique, source.file, edit.derivation) if unique else None


def _only_match(words: str, text: str, within: Range) -> re.Match[str] | None:
    pattern = r"\s+".join(map(re.escape, words.split()))
    matches = list(re.compile(pattern).finditer(text, *within)) if pattern else []
    return matches[0] if len(matches) == 1 else None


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
    return sum(takewhile(bool, map(str.__eq__, one, other, strict=False)))


def _can_be_typed(manuscript: Manuscript, at: int, inserted: str) -> bool:
    if any(maths.start < at < maths.end for maths in manuscript.maths):
        return "$" not in inserted and "%" not in inserted
    markup = _NEEDS_MARKUP.get(manuscript.format)
    return not (markup and markup.search(_INLINE_MATHS.sub("", inserted)))


def _in_unique_context(text: str, start: int, end: int, new: str) -> tuple[str, str] | None:
    for reach in range(_CONTEXT_STEP, _LONGEST_CONTEXT, _CONTEXT_STEP):
        before = text[max(start - reach, 0) : start]
        after = text[end : end + reach]
        # Whole words within one line read best in a diff.
        before = re.sub(r"(?s)\A(?:.*[\r\n]|\S*\s(?=.*\S))", "", before)
        after = re.sub(r"(?s)[\r\n].*|(?<=\S)[ \t]\S*\Z", "", after)
        old = before + text[start:end] + after
        if old and text.find(old) == text.rfind(old):
            return old, before + new + after
    return None
