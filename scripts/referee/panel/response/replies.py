"""Checks a drafted reply sentence by sentence. What has no support becomes a note to the author."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from referee.manuscript.cited_sources.sentences import sentences
from referee.manuscript.model import Manuscript
from referee.manuscript.quotes import QuoteIndex
from referee.panel.derivation import is_derived
from referee.panel.items import clipped
from referee.panel.response.claims import claims_change, is_promise
from referee.panel.response.evidence import NO_SUBMITTED_VERSION, Revision
from referee.panel.response.points import text_as_manuscript
from referee.panel.response.state import Evidence, Reply, ReviewerReport
from referee.panel.tasks import Item
from referee.rules.numbers.printed import plain

NOTE_OPENING = "[AUTHOR:"

# The numbers of the second text that neither the first nor the paper's facts hold.
Unsourced = Callable[[Manuscript, Manuscript], list[str]]

_UNVERIFIED = "it claims a change that no verified difference shows"
_HOW_TO_CLAIM = " (put the change's mark in this sentence and give its evidence, or reword it)"
_LONGEST_ECHO = 200
_LEAST_QUOTED_WORDS = 4
_MARK = re.compile(r" ?\[(C\d+(?:, ?C\d+)*)\]")
_MARK_AFTER_STOP = re.compile(rf"([.!?][”\"]?)((?:{_MARK.pattern})+)")
_NOTE = re.compile(rf"{re.escape(NOTE_OPENING)}[^\]]*\]")
_QUOTATION = re.compile(r'“([^“”]*)”|"([^"]*)"')
_NAME_AND_YEAR = re.compile(
    r"\b([A-Z][\w’'-]+)(?: (?:et al\.?|(?:and|&) [A-Z][\w’'-]+))?(?:,? \(|, |(?<=al\.) )"
    r"((?:19|20)\d\d)[a-z]?\b"
)
_ET_AL = re.compile(r"\b([A-Z][\w’'-]+) et al\b")
_IDENTIFIER = re.compile(
    r"https?://[^\s)\]]*[^\s)\].,;]|\b10\.\d{4,9}/[^\s)\]]*[^\s)\].,;]|\b\d{4}\.\d{4,5}\b"
    r"|(?<=[\[{])[A-Za-z][\w:-]*\d\d[\w:-]*(?=[\]},])"
)
_NUMBERED_CITATION = re.compile(r"(?<=\s)\[(\d{1,3})\]")
_NAME_TO_YEAR = 400  # characters, at most, within one entry of a reference list


class ReplyChecker:
    def __init__(
        self, revision: Revision, reports: list[ReviewerReport], unsourced: Unsourced
    ) -> None:
        self._revision, self._unsourced = revision, unsourced
        self._paper = revision.now.manuscript
        earlier = [revision.submitted.manuscript.text] if revision.submitted else []
        self._reports = "\n\n".join(report.text for report in reports)
        self._elsewhere = text_as_manuscript("\n\n".join([self._reports, *earlier]))

    def check(self, entry: Item) -> tuple[Reply, list[str]]:
        """The reply as it may stand in a letter, and what was wrong with it."""
        evidence, problems = self._revision.verify(entry.get("evidence", []))
        text = _MARK_AFTER_STOP.sub(r"\2\1", entry["text"].strip())
        invented = self._invented_numbers(_unmarked(text), entry.get("derivation"))
        parts, used, at = [], [], 0
        for start, end in _sentences(text):
            sentence = text[start:end]
            names = [name for mark in _MARK.findall(sentence) for name in re.split(", ?", mark)]
            shown = [found for found in evidence if found.change in names]
            if fault := self._fault(_unmarked(sentence), names, shown, invented):
                advice = _HOW_TO_CLAIM if fault == _UNVERIFIED else ""
                problems.append(f'{fault}: "{clipped(sentence, _LONGEST_ECHO)}"{advice}')
                words = _unmarked(sentence).translate(str.maketrans("[]", "()"))
                sentence = f"{NOTE_OPENING} left out, as {fault}. It read: {words}]"
            else:
                sentence = _MARK.sub(lambda mark: _places(mark, evidence), sentence)
                used += shown
            parts += [text[at:start], sentence]
            at = end
        return Reply(entry["text"], "".join(parts), list(dict.fromkeys(used))), problems

    def _fault(
        self, sentence: str, names: list[str], shown: list[Evidence], invented: list[str]
    ) -> str | None:
        unshown = set(names) - {found.change for found in shown}
        if unshown or (not shown and claims_change(_QUOTATION.sub("it", sentence))):
            if self._revision.submitted is None:
                return NO_SUBMITTED_VERSION
            return _UNVERIFIED
        for number in invented:
            if re.search(rf"(?<![\d.]){re.escape(number)}(?!\.?\d)", plain(sentence)):
                return f"{number} has no source in the paper, its facts or the reports"
        if work := next(self._unknown_works(sentence), None):
            return f"it cites {work}, which neither the paper nor a report does"
        if not is_promise(sentence):
            for words in map("".join, _QUOTATION.findall(sentence)):
                if len(words.split()) >= _LEAST_QUOTED_WORDS and not self._is_quote(words):
                    return "it quotes words that are in neither the paper nor a report"
        return None

    def _invented_numbers(self, text: str, derivation: str | None) -> list[str]:
        reply = text_as_manuscript(_NAME_AND_YEAR.sub("", _IDENTIFIER.sub("", text)))
        numbers = self._unsourced(self._paper, reply) if re.search(r"\d", text) else []
        also = self._unsourced(self._elsewhere, reply) if numbers else []
        return [n for n in numbers if n in also and not is_derived(n, derivation, self._known)]

    def _unknown_works(self, sentence: str) -> Iterator[str]:
        known = self._known
        for name, year in _NAME_AND_YEAR.findall(sentence):
            near = (
                known[max(at.start() - _NAME_TO_YEAR, 0) : at.end() + _NAME_TO_YEAR]
                for at in re.finditer(rf"\b{re.escape(name)}\b", known)
            )
            if not any(year in text for text in near):
                yield f"{name} {year}"
        named = (*_ET_AL.findall(sentence), *_IDENTIFIER.findall(sentence))
        yield from (name for name in named if name not in known)
        for number in _NUMBERED_CITATION.findall(sentence):
            if f"[{number}]" not in known and number not in self._paper.bibliography.entries:
                yield f"reference {number}"

    def _is_quote(self, words: str) -> bool:
        return bool(self._revision.now.index.find(words) or self._elsewhere_index.find(words))

    @cached_property
    def _elsewhere_index(self) -> QuoteIndex:
        return QuoteIndex(self._elsewhere)

    @cached_property
    def _known(self) -> str:
        return f"{self._paper.text}\n\n{self._elsewhere.text}"


def notes_in(text: str) -> int:
    return text.count(NOTE_OPENING)


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    """A quotation or a note is part of its sentence, whatever full stops it holds."""
    masked = _NOTE.sub(lambda note: "X" * len(note[0]), text)
    masked = _QUOTATION.sub(lambda q: "X" * len(q[0][:-2]) + q[0][-2:], masked)
    return ((span.start, span.end) for span in sentences(text_as_manuscript(masked)))


def _unmarked(text: str) -> str:
    """What the reviewer is told: no marks of changes, and no notes to the author."""
    return _MARK.sub("", _NOTE.sub("", text))


def _places(mark: re.Match[str], evidence: list[Evidence]) -> str:
    """Code names the place of a change, so that it cannot be wrong."""
    names = re.split(", ?", mark[1])
    places = (re.sub(r" \(.*", "", found.place) for found in evidence if found.change in names)
    unsaid = [p for p in dict.fromkeys(places) if p and p.lower() not in mark.string.lower()]
    return f" ({', '.join(unsaid)})" if unsaid else ""
