"""What no section file of a workdir may hold."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from referee.findings import Severity
from referee.manuscript.model import AsideKind, BlockKind, Span
from referee.manuscript.sourcemap import SourceSpan
from referee.rules.drafts import draft_marker
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Regions, Subject
from referee.rules.suite.workdir import FLOATS, workdir

_PLACEHOLDER = r"\[\s*(?:[XY]|TBD)\s*\]|\bXX\.X+\b"
_STOCK_PHRASES = (
    "in order to",
    "it (?:is worth (?:noting|mentioning|emphasi[sz]ing)|should be noted)",
    "plays? a (?:central|critical|crucial|key|pivotal|significant|vital) role",
    "a testament to",
    "(?:intricate|rich) tapestry|tapestry of",
    "delv(?:es?|ing) into",
    "(?:with)?in the realm of",
    "ever-(?:changing|evolving|growing)",
    "in today['’]?s (?:era|landscape|world)",
    "navigat(?:es?|ing) the (?:complexit|intricac|landscape)[a-z]*",
    "paradigm shifts?",
    r"game[-\s]chang(?:ers?|ing)",
)


def in_source(
    subject: Subject, pattern: str, exempt: list[Span]
) -> Iterator[tuple[SourceSpan, str]]:
    """Matches in the live source, unless the text that they lead to is exempt."""
    paper, spared = subject.manuscript, Regions(exempt)
    runs: dict[str, list[tuple[int, int, int, int]]] = {
        part.file: [] for part in workdir(subject).parts.values()
    }
    for start, end, source in paper.source_map.runs():
        if source.file in runs and paper.text[start:end].strip():
            runs[source.file].append((source.end, source.start, start, end))
    dead = [
        aside.source
        for aside in paper.asides
        if aside.kind in (AsideKind.COMMENT, AsideKind.UNUSED)
    ]
    for file, found in runs.items():
        found.sort()
        unread = Regions(Span(span.start, span.end) for span in dead if span.file == file)
        for match in re.finditer(pattern, paper.sources[file].text):
            following = bisect_right(found, match.start(), key=lambda run: run[0])
            at = -1
            if following < len(found):
                _, source_start, start, end = found[following]
                at = min(start + max(match.start() - source_start, 0), end - 1)
            if match.start() not in unread and at not in spared:
                yield SourceSpan(file, *match.span()), match[0]


def _not_prose(subject: Subject) -> list[Span]:
    paper = subject.manuscript
    return [*paper.maths, *paper.tables, *paper.blocks_of(*FLOATS)]


@rule(Group.SUITE, Severity.MAJOR, replaces=("draft_marker",))
def placeholder_token(subject: Subject) -> Iterator[Hit]:
    """A blank such as [X], XX.X or [TBD], or any other draft marker."""
    markers = list(draft_marker(subject))
    known = Regions(hit.where for hit in markers if isinstance(hit.where, Span))
    yield from markers
    for match in re.finditer(_PLACEHOLDER, subject.prose):
        if not any(offset in known for offset in range(*match.span())):
            summary = f"The text still says “{match[0]}”."
            yield Hit(Span(*match.span()), summary, "Fill it in, or remove it.", item=match[0])


@rule(Group.SUITE, Severity.MAJOR)
def non_ascii_outside_math(subject: Subject) -> Iterator[Hit]:
    """A character outside ASCII in running text, which the venue's LaTeX may not accept."""
    for span, character in in_source(subject, r"[^\x00-\x7f]", _not_prose(subject)):
        summary = f"The source holds “{character}” (U+{ord(character):04X})."
        yield Hit(span, summary, "Write it as a LaTeX command or in ASCII.", item=character)


@rule(Group.SUITE, Severity.MAJOR)
def banned_latex_in_prose(subject: Subject) -> Iterator[Hit]:
    r"""`\textbf` or `\textit` in running text, or a preamble command in a section."""
    code: list[Span] = [*subject.manuscript.blocks_of(BlockKind.CODE)]
    for pattern, exempt, advice in (
        (r"\\text(?:bf|it)\b", code + _not_prose(subject), r"Use \emph or plain text."),
        (r"\\(?:documentclass|usepackage)\b|\\begin\{document\}", code, "Remove it."),
    ):
        for span, command in in_source(subject, pattern, exempt):
            yield Hit(span, f"A section uses {command}.", advice, item=command)


@rule(Group.SUITE, Severity.MAJOR)
def number_in_heading(subject: Subject) -> Iterator[Hit]:
    """A heading that opens with a number, which LaTeX adds by itself; "3D" is a word."""
    pattern = (
        r"\\(?:sub){0,2}section\*?(?:\[[^\]\n]{0,99}\])?\{\s*\d[\d.]{0,9}+(?![A-Z]\b|-[A-Za-z])"
    )
    for span, heading in in_source(subject, pattern, []):
        yield Hit(
            span, f"The heading {heading}… is numbered by hand.", "Remove the number.", item=heading
        )


@rule(Group.SUITE, Severity.MAJOR)
def markdown_fence(subject: Subject) -> Iterator[Hit]:
    """A Markdown code fence left in the LaTeX."""
    for span, fence in in_source(subject, "`{3,}", [*subject.manuscript.blocks_of(BlockKind.CODE)]):
        yield Hit(span, "A Markdown fence is left in the source.", "Remove it.", item=fence)


@rule(Group.SUITE, Severity.MAJOR)
def ai_tell(subject: Subject) -> Iterator[Hit]:
    """A stock phrase of machine-written prose, such as "it is worth noting"."""
    pattern = rf"\b(?:{'|'.join(_STOCK_PHRASES)})\b".replace(" ", r"\s+")
    floats = subject.regions(*FLOATS)
    for match in re.finditer(pattern, subject.lower_prose):
        if match.start() not in floats:
            phrase = " ".join(subject.prose[match.start() : match.end()].split())
            summary = f"“{phrase}” is a stock phrase."
            yield Hit(Span(*match.span()), summary, "Say it plainly, or cut it.", item=phrase)
