"""One version of a paper, with the numbers that only point at things told apart from its words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from referee.manuscript.files import Format
from referee.manuscript.model import BlockKind, Manuscript
from referee.panel.comparison.model import Side
from referee.panel.inventory import Range
from referee.panel.pages import paragraphs

SECTION = "section"
EQUATION = "equation"
CITATION = "citation"

_NUMBER = r"(?<![\w.])(?:(?:[A-Z]\.?)?\d++(?:\.\d++)*+|[IVX]{1,6}\b(?:\.\d++)*+|[A-Z]\b)"
_NUMBERS = re.compile(_NUMBER)
_LIST = rf"\(?{_NUMBER}[a-z]?\)?(?:(?:,?\s(?:and|or|to)\s|,\s?|\s?[–-]\s?)\(?{_NUMBER}[a-z]?\)?)*"
_NOUNS = {
    SECTION: "section subsection sec sect chapter ch appendix appendices app part §",
    EQUATION: "equation eq eqn",
    "figure": "figure fig",
    "table": "table tab",
    "algorithm": "algorithm alg",
    "theorem": "theorem thm",
    "proposition": "proposition prop",
    "definition": "definition def",
    "corollary": "corollary corollaries cor",
}
_KINDS = {word: kind for kind, words in _NOUNS.items() for word in words.split()}
_TYPED = {
    EQUATION: re.compile(r"(?<![\w)])\((?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3})*[a-z]?\)"),
    CITATION: re.compile(r"\[\d{1,4}(?:\s?[,;–-]\s?\d{1,4})*\]"),
}
_LINE = re.compile(r"\S.*")


class Pointer(NamedTuple):
    """The number of a section, theorem, float or equation, or the key of a cited work."""

    start: int
    end: int
    kind: str
    label: str = ""


def kind_of(noun: str) -> str:
    word = noun.lower()
    return _KINDS.get(word) or _KINDS.get(word.removesuffix("s")) or word.removesuffix("s")


class Version:
    def __init__(self, manuscript: Manuscript) -> None:
        self.manuscript, self.text = manuscript, manuscript.text
        # The kind and the number of what each label names.
        self.labelled = {
            label.key: (kind_of(noun), number[0])
            for label in manuscript.labels
            for noun, _, rest in [label.name.rpartition(" ")]
            if (number := _NUMBERS.match(rest))
        }
        found = {pointer.start: pointer for pointer in (*self._typed(), *self._marked())}
        self._pointers: list[Pointer] = []
        for _, pointer in sorted(found.items()):
            if not self._pointers or pointer.start >= self._pointers[-1].end:
                self._pointers.append(pointer)
        self._reference_lists = manuscript.blocks_of(BlockKind.BIBLIOGRAPHY)

    @cached_property
    def passages(self) -> list[Range]:
        """Its paragraphs, and each work of a generated reference list."""
        found: list[Range] = []
        generated = bool(self.manuscript.bibliography.files)
        for start, end in paragraphs(self.text):
            if generated and self.in_reference_list(start):
                found += (line.span() for line in _LINE.finditer(self.text, start, end))
            else:
                found.append((start, end))
        return found

    def in_reference_list(self, offset: int) -> bool:
        return any(block.start <= offset < block.end for block in self._reference_lists)

    def pointers(self, span: Range) -> list[Pointer]:
        first = bisect_left(self._pointers, span[0], key=lambda pointer: pointer.start)
        last = bisect_right(self._pointers, span[1], key=lambda pointer: pointer.end)
        return self._pointers[first:last]

    def unnumbered(self, span: Range) -> str:
        """A passage on one line, as it reads whatever the numbering."""
        parts, at = [], span[0]
        for pointer in self.pointers(span):
            parts.append(self.text[at : pointer.start])
            at = pointer.end
        return " ".join("#".join([*parts, self.text[at : span[1]]]).split())

    def side(self, span: Range, name: str | None = None, text: str | None = None) -> Side:
        location = self.manuscript.locate(*span)
        written = self.text[slice(*span)] if text is None else text
        return Side(name or location.place, location.address, span, written)

    def _typed(self) -> Iterator[Pointer]:
        """Those that the words show, as in "Figs. 2 and 3"."""
        nouns = {*_KINDS, *(block.noun.lower() for block in self.manuscript.blocks if block.number)}
        known = {kind_of(noun) for noun in nouns}
        for match in re.finditer(rf"(\b[^\W\d]{{2,}}+|§)\.?\s?({_LIST})", self.text):
            if (kind := kind_of(match[1])) in known:
                yield from self._numbers(match.span(2), kind)
        if self.manuscript.format != Format.LATEX:
            for kind, pattern in _TYPED.items():
                for match in pattern.finditer(self.text):
                    yield from self._numbers(match.span(), kind)

    def _marked(self) -> Iterator[Pointer]:
        """Those that the reader recognised."""
        manuscript, text = self.manuscript, self.text
        for section in manuscript.sections:
            at = text.find(section.number, section.start, section.start + 20)
            if section.number and at >= 0:
                yield Pointer(at, at + len(section.number), SECTION)
        for block in manuscript.blocks_of(BlockKind.EQUATION):
            for match in _TYPED[EQUATION].finditer(text, block.start, block.end):
                if text.endswith(("$$ ", "$$", "\\tag"), 0, match.start()) or (
                    match.end() == block.end
                ):
                    yield from self._numbers(match.span(), EQUATION)
        for mention in manuscript.references:
            kind, number = self.labelled.get(mention.key, ("", None))
            for pointer in self._numbers((mention.start, mention.end), kind):
                if number in (None, text[pointer.start : pointer.end]):
                    yield pointer._replace(label=mention.key)
        for mention in manuscript.citations:
            key = re.compile(rf"(?<!\w){re.escape(mention.key)}(?!\w)")
            if mention.key and (shown := key.search(text, mention.start, mention.end)):
                yield Pointer(*shown.span(), CITATION)
        for block in manuscript.blocks_of(BlockKind.BIBLIOGRAPHY):
            for match in re.compile(r"(?m)^\[?([^\s\]]+?)[\].] ").finditer(
                text, block.start, block.end
            ):
                if match[1] in manuscript.bibliography.entries:
                    yield Pointer(*match.span(1), CITATION)

    def _numbers(self, span: Range, kind: str) -> Iterator[Pointer]:
        return (Pointer(*match.span(), kind) for match in _NUMBERS.finditer(self.text, *span))
