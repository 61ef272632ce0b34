"""An issue's edits to the source, as the least changes to the words of the reading text."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from referee.findings import Replacement
from referee.manuscript.files import Format
from referee.manuscript.model import Manuscript

_WORD = re.compile(r"\d+(?:\.\d+)+|\w+|\s+|.", re.DOTALL)
# What would stand for something else in the source, and so cannot be shown as typed.
_STRUCTURE = r"[\x00-\x1f$]|\[Footnote:"
_MARKUP = {
    Format.LATEX: re.compile(r"[\\{}$%&~`]|--|''|\n\s*\n"),
    Format.MARKDOWN: re.compile(r"[\\{}$*_`<@^~\[\]|]|--|\n\s*\n"),
}


class Change(NamedTuple):
    start: int
    end: int
    new: str


class ChangeFinder:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._markup = _MARKUP.get(manuscript.format, re.compile(_STRUCTURE))
        # For each file, its runs that the reading text copies: their range, and where they land.
        self._copies: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for start, end, source in manuscript.source_map.runs():
            if end - start == source.end - source.start:
                self._copies[source.file].append((source.start, source.end, start))
        for copies in self._copies.values():
            copies.sort()

    def changes(self, edits: list[Replacement]) -> list[Change]:
        """All of the edits, or none if one of them is more than a change of plain words."""
        found = []
        for edit in edits:
            if not (match := self._only_match(edit)):
                return []
            for start, end, new in _differences(edit.old, edit.new):
                change = self._shown(match[0], match[1] + start, match[1] + end, new)
                if change is None:
                    return []
                found.append(change)
        return found

    def _only_match(self, edit: Replacement) -> tuple[str, int] | None:
        matches = []
        for name, source in self._manuscript.sources.items():
            if edit.old and edit.file in (None, name) and (at := source.text.find(edit.old)) >= 0:
                matches += [(name, at)] * (1 + (source.text.find(edit.old, at + 1) >= 0))
        return matches[0] if len(matches) == 1 else None

    def _shown(self, file: str, start: int, end: int, new: str) -> Change | None:
        first = self._offset(file, start)
        if first is None and start == end and (before := self._offset(file, start - 1)) is not None:
            first = before + 1
        last = self._offset(file, end - 1) if start < end else None if first is None else first - 1
        if first is None or last is None or self._markup.search(new):
            return None
        old = self._manuscript.sources[file].text[start:end]
        if last + 1 < first or self._manuscript.text[first : last + 1].split() != old.split():
            return None
        return Change(first, last + 1, re.sub(r"[ \t]*+\r?\n[ \t]*+", " ", new))

    def _offset(self, file: str, at: int) -> int | None:
        copies = self._copies[file]
        index = bisect_right(copies, at, key=lambda copy: copy[0]) - 1
        if index < 0 or at >= copies[index][1]:
            return None
        return copies[index][2] + at - copies[index][0]


def _differences(old: str, new: str) -> Iterator[Change]:
    """Whole words, and neighbouring ones as one change."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    offsets = [0, *accumulate(map(len, before))]
    pending: Change | None = None
    for step in Levenshtein.opcodes(before, after):
        if step.tag == "equal":
            continue
        start, end = offsets[step.src_start], offsets[step.src_end]
        words = "".join(after[step.dest_start : step.dest_end])
        if pending and old[pending.end : start] in ("", " "):
            pending = Change(pending.start, end, pending.new + old[pending.end : start] + words)
        else:
            yield from [pending] if pending else []
            pending = Change(start, end, words)
    yield from [pending] if pending else []
