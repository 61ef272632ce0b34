"""Literal replacements in source files, leaving every other byte as it is."""

import codecs
import re
from collections.abc import Sequence

from referee.errors import RefereeError
from referee.findings import Replacement
from referee.ledger.records import Hunk
from referee.manuscript.files import Files, Format, SourceFile
from referee.manuscript.model import Manuscript
from referee.reports.text import one_line

_CONTEXT = 40
# How much of each side must still stand around a change for it to be undone there.
_ANCHORS = ((_CONTEXT, _CONTEXT), (12, 12), (_CONTEXT, 0), (0, _CONTEXT))
_LINE_END = re.compile(r"\r\n?|\n")
_LEGACY_INPUT = re.compile(
    r"^[^%\n]*\\usepackage\s*\[(?!utf8)[^\]]+\]\s*\{inputenc\}", re.MULTILINE
)


class Splice:
    """The paper's files with some replacements made, in memory."""

    def __init__(self, files: Files, manuscript: Manuscript) -> None:
        self._files = files
        self._manuscript = manuscript
        self.texts: dict[str, str] = {}  # of the files that changed
        self.hunks: list[Hunk] = []

    def replace(self, replacement: Replacement) -> None:
        name, start, end = self._only_match(replacement)
        text = self._text(name)
        line_end = _LINE_END.search(text, start) or _LINE_END.search(text)
        new = _LINE_END.sub(line_end.group() if line_end else "\n", replacement.new)
        if new == text[start:end]:
            raise RefereeError("the old and the new text are the same")
        before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        self.hunks.append(Hunk(name, text[start:end], new, before, after))
        self.texts[name] = text[:start] + new + text[end:]

    def undo(self, hunk: Hunk) -> None:
        text = self._text(hunk.file)
        for left, right in _ANCHORS:
            before, after = hunk.before[-left:] if left else "", hunk.after[:right]
            found = _matches(before + hunk.new + after, text) if before or after else []
            if len(found) == 1:
                start = found[0][0] + len(before)
                self.texts[hunk.file] = text[:start] + hunk.old + text[start + len(hunk.new) :]
                return
        raise RefereeError(
            f"{hunk.file} has been edited at {_shown(hunk.new or hunk.before)} since the patch; "
            "revert the later patch first, or undo this one by hand"
        )

    def contents(self) -> dict[str, bytes]:
        legacy = any(
            _LEGACY_INPUT.search(source.text) for source in self._manuscript.sources.values()
        )
        return {
            name: encode_like(self._files.source(name), self._files.data(name), text, legacy)
            for name, text in self.texts.items()
        }

    def _text(self, name: str) -> str:
        if name in self.texts:
            return self.texts[name]
        if self._manuscript.format == Format.WORD:
            return self._manuscript.sources[name].text
        return self._files.source(name).text

    def _only_match(self, replacement: Replacement) -> tuple[str, int, int]:
        if not replacement.old:
            raise RefereeError(
                "the old text is empty; to insert, include the words next to the place"
            )
        names: Sequence[str] = list(self._manuscript.sources)
        if replacement.file:
            if self._files.name(replacement.file) not in names:
                raise RefereeError(f"{replacement.file} is not one of the paper's files")
            names = [self._files.name(replacement.file)]
        found = [
            (name, *span)
            for name in names
            for span in _matches(replacement.old, self._text(name), True)
        ]
        if not found:
            raise RefereeError(
                f"{_shown(replacement.old)} is not in the source; it must match exactly, "
                "with its markup and line breaks"
            )
        if len(found) > 1:
            places = (
                f"{n}:{SourceFile(n, self._text(n)).position(at)[0]}" for n, at, _ in found[:4]
            )
            raise RefereeError(
                f"{_shown(replacement.old)} matches {len(found)} times ({', '.join(places)}); "
                "include more of the text around it"
            )
        return found[0]


def encode_like(source: SourceFile, original: bytes, text: str, ascii_only: bool = False) -> bytes:
    """New text for a file, in the file's own encoding. An ASCII file may become UTF-8."""
    encoding, mark = source.encoding, b""
    if encoding == "ascii" and not ascii_only:
        encoding = "utf-8"
    elif encoding == "utf-16" and original.startswith(codecs.BOM_UTF16_BE):
        encoding, mark = "utf-16-be", codecs.BOM_UTF16_BE
    if mark + source.text.encode(encoding) != original:
        raise RefereeError(
            f"{source.name} cannot be written back as {encoding} without other changes"
        )
    try:
        return mark + text.encode(encoding)
    except UnicodeEncodeError as error:
        character = ascii(text[error.start])
        raise RefereeError(
            f"{source.name} is {encoding}, which has no {character}; write it as a command"
        ) from error


def _matches(literal: str, text: str, any_line_end: bool = False) -> list[tuple[int, int]]:
    """Every match, overlapping ones too."""
    lines = _LINE_END.split(literal) if any_line_end else [literal]
    pattern = re.compile(r"(?:\r\n|\r(?!\n)|(?<!\r)\n)".join(map(re.escape, lines)))
    found, match = [], pattern.search(text)
    while match:
        found.append(match.span())
        match = pattern.search(text, match.start() + 1)
    return found


def _shown(text: str) -> str:
    return f'"{one_line(text, 70)}"'
