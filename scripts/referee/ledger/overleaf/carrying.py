"""Carries patches over to a new download, where each is in place, still applies, or conflicts."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from referee.errors import RefereeError
from referee.ledger.records import Fate, Hunk, Patch
from referee.ledger.splice import encode_like
from referee.manuscript.files import Files

UNDOING = "undoing "

# How many characters on each side must be as they were. Both sides always count.
_ANCHORS = ((40, 40), (40, 12), (12, 40), (12, 12), (40, 3), (3, 40))
_LINE_END = re.compile(r"\r\n?|\n")


class _Place(NamedTuple):
    file: str
    start: int
    end: int
    landed: bool  # the new text stands there, and not the old


def carry(
    files: Files, names: list[str], patches: list[Patch], fates: dict[str, Fate]
) -> dict[str, bytes]:
    """The files with what still applies made again. Records the fate of each waiting change."""
    waiting = dict(_waiting(patches, fates))
    # The latest first, since a later patch may have rewritten an earlier one's words.
    peeled, missing = _Texts(files, names), {}
    for key, hunks in reversed(waiting.items()):
        missing[key] = [hunk for hunk in reversed(hunks) if not peeled.undo(hunk)][::-1]
    texts, contents = _Texts(files, names), {}
    for key in waiting:
        earlier = dict(texts.changed)
        fates[key] = Fate.WAITING if missing[key] else Fate.LANDED
        if not (all(map(texts.apply, missing[key])) and (encoded := texts.contents()) is not None):
            fates[key], texts.changed = Fate.CONFLICT, earlier
        else:
            contents = encoded
    return contents


def _waiting(patches: list[Patch], fates: dict[str, Fate]) -> Iterator[tuple[str, list[Hunk]]]:
    """What Overleaf was not yet known to have: patches, and the undoing of those that it had."""
    for patch in reversed(patches):
        undone = patch.reverted and fates.get(patch.id) == Fate.LANDED
        if undone and fates.get(UNDOING + patch.id, Fate.WAITING) == Fate.WAITING:
            hunks = [Hunk(h.file, h.new, h.old, h.before, h.after) for h in reversed(patch.hunks)]
            yield UNDOING + patch.id, hunks
    for patch in patches:
        if not patch.reverted and fates.get(patch.id, Fate.WAITING) == Fate.WAITING:
            yield patch.id, patch.hunks


class _Texts:
    def __init__(self, files: Files, names: list[str]) -> None:
        self._files, self._names = files, names
        self.changed: dict[str, str] = {}

    def undo(self, hunk: Hunk) -> bool:
        place = self._place(hunk)
        if place and place.landed:
            self._write(place, hunk.old)
        return bool(place and place.landed)

    def apply(self, hunk: Hunk) -> bool:
        place = self._place(hunk)
        if place and not place.landed:
            self._write(place, hunk.new)
        return place is not None

    def contents(self) -> dict[str, bytes] | None:
        """None if a file's encoding cannot hold its new text."""
        files = self._files
        try:
            return {
                name: encode_like(files.source(name), files.data(name), text)
                for name, text in self.changed.items()
            }
        except RefereeError:
            return None

    def _text(self, name: str) -> str:
        return self.changed[name] if name in self.changed else self._files.source(name).text

    def _write(self, place: _Place, words: str) -> None:
        text = self._text(place.file)
        line_end = _LINE_END.search(text)
        words = _LINE_END.sub(line_end[0] if line_end else "\n", words)
        self.changed[place.file] = text[: place.start] + words + text[place.end :]

    def _place(self, hunk: Hunk) -> _Place | None:
        """In its own file; or, with all of its surroundings, in one that the passage moved to."""
        suffix = PurePosixPath(hunk.file).suffix
        own = [hunk.file] * (hunk.file in self._names)
        others = [name for name in self._names if name != hunk.file and name.endswith(suffix)]
        for names, anchor in (*((own, anchor) for anchor in _ANCHORS), (others, _ANCHORS[0])):
            # Where one text holds the other, only the longer one tells.
            for landed in sorted(
                (True, False), key=lambda new: -len(hunk.new if new else hunk.old)
            ):
                pattern = _pattern(hunk, *anchor, landed=landed)
                found = [
                    _Place(name, *match.span(1), landed)
                    for name in names
                    for match in pattern.finditer(self._text(name))
                ]
                if found:
                    return found[0] if len(found) == 1 else None
        return None


def _pattern(hunk: Hunk, left: int, right: int, *, landed: bool) -> re.Pattern[str]:
    """Rewrapping may touch the surroundings, or a fix typed by hand, but never the old text."""
    before, after = hunk.before[-left:], hunk.after[:right]
    opening = _loosely(before.lstrip()) if before.strip() else rf"(?<!\S){_loosely(before)}"
    closing = _loosely(after.rstrip()) if after.strip() else r"(?!\S)" * bool(after)
    if landed:
        middle = _loosely(hunk.new)
    else:
        middle = r"(?:\r\n?|\n)".join(map(re.escape, _LINE_END.split(hunk.old)))
    return re.compile(f"{opening if before else ''}({middle}){closing}")


def _loosely(text: str) -> str:
    return r"\s{1,80}".join(map(re.escape, re.split(r"\s+", text)))
