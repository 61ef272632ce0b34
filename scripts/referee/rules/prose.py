"""Slips in the wording."""

# ruff: noqa: SIM905
import re
from collections.abc import Iterator

from referee.findings import Replacement, Severity
from referee.manuscript.model import BlockKind, Span
from referee.manuscript.sourcemap import SourceSpan
from referee.rules.phrases import before, find_phrases
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Regions, Subject

# Sound English, names and terms.
_MAY_REPEAT = frozenset(
    "had that very many much long far so no yes really blah bye do her log".split()
)
# Doubling one of these is never meant, so the second can be deleted unseen.
_NEVER_REPEATS = frozenset("the an of and we are be with from by this which".split())
_LONGEST_SENTENCE = 60
_HYPE = (
    "groundbreaking",
    "ground-breaking",
    "revolutionary",
    "unprecedented",
    "paradigm shift",
    "game-changing",
    "cutting-edge",
    "remarkably",
    "dramatically",
    "vastly superior",
    "for the first time",
)


@rule(Group.PROSE, Severity.MINOR)
def doubled_word(subject: Subject) -> Iterator[Hit]:
    """The same word twice in a row, as in "the the".

    "That that", "had had", names, single letters and table cells are left alone. `--fix` deletes
    the second word where the doubling can never be meant.
    """
    paper = subject.manuscript
    apart = subject.regions(BlockKind.FRONT_MATTER, BlockKind.ALGORITHM, BlockKind.EQUATION)
    floats = Regions([*paper.blocks_of(BlockKind.FIGURE, BlockKind.TABLE), *paper.tables])
    captions = subject.regions(BlockKind.CAPTION)
    # Opening with a literal space makes the search several times faster than `\b` would.
    for match in re.finditer(r" ([a-z]++) \1(?![\w’'/–@*-]|\.\w)", f" {subject.flat_prose}"):
        word, start, end = match[1], match.start(), match.end() - 1
        second = paper.text[end - len(word) : end]
        if word in _MAY_REPEAT or second != word or (len(word) == 1 and paper.text[start] != "a"):
            continue
        # Three in a row, or two with no sentence around them, are data or labels.
        lead, rest = before(paper.text, start, len(word) + 1), paper.text[end : end + len(word) + 1]
        if word in (lead.strip(), rest.strip()) or (lead[-2:] == rest[:2] == "\n\n"):
            continue
        if start in apart or (start in floats and start not in captions):
            continue
        yield Hit(
            Span(start, end),
            f"“{word}” is doubled.",
            "Delete one of the two.",
            edits=_undouble(subject, start, end, word),
        )


def _undouble(subject: Subject, start: int, end: int, word: str) -> list[Replacement]:
    source = subject.manuscript.source_span(start, end)
    written = subject.written(source)
    if word not in _NEVER_REPEATS or written.lower().split() != [word, word]:
        return []
    # The line break between the two stays, so that no line is joined to a comment or to another.
    gap = written[len(word) : -len(word)]
    text = subject.manuscript.sources[source.file].text
    if gap.strip(" \t") and text[source.end : source.end + 2].rstrip()[:1] == " ":
        return subject.edit(SourceSpan(source.file, source.end - len(word), source.end + 1), "")
    return subject.edit(SourceSpan(source.file, source.start + len(word), source.end), "")


@rule(
    Group.PEDANTIC,
    Severity.NIT,
    default=False,
    grouped=f"{{count}} sentences run past {_LONGEST_SENTENCE} words.",
)
def long_sentence(subject: Subject) -> Iterator[Hit]:
    """A sentence of more than 60 words, not counting its maths."""
    apart = subject.regions(
        BlockKind.FRONT_MATTER, BlockKind.TABLE, BlockKind.ALGORITHM, BlockKind.LIST
    )
    for match in re.finditer(r"\S(?:[^.!?\n]|[.!?](?=\S)|\n(?!\n))*+", subject.prose):
        words = len(re.findall(r"[^\W\d][\w’'-]*", match[0]))
        if words > _LONGEST_SENTENCE and match.start() not in apart:
            summary = f"This sentence has {words} words."
            yield Hit(Span(*match.span()), summary, "Split it.", item=str(match.start()))


@rule(Group.PEDANTIC, Severity.NIT, default=False, grouped="The text uses hype words: {items}.")
def hype_word(subject: Subject) -> Iterator[Hit]:
    """A word such as "groundbreaking" or "unprecedented", which invites a reviewer to disagree."""
    for span in find_phrases(subject.flat_prose, _HYPE):
        word = f"“{subject.flat_prose[span.start : span.end]}”"
        yield Hit(span, f"{word} is a hype word.", "Let the result speak.", item=word)
