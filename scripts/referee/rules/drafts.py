"""What was meant to be gone before anyone read the paper."""

import re
from collections.abc import Iterator

from referee.findings import Severity
from referee.manuscript.model import AsideKind, BlockKind, Span
from referee.rules.abbreviations import definitions
from referee.rules.phrases import before, find_patterns, find_phrases, in_quotation_marks, shortened
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Regions, Subject

_MARKERS = ("TODO", "FIXME", "TBD", "TKTK")
# In a paper about such markers: "TODO comments", "TODO and FIXME".
_TOPIC = r"(?:-|/|,? (?:and|or) [A-Z]{3}|, [A-Z]{3}|\s(?:comment|list|item|marker|tag|annotation))"
_BLANKS = (
    ("XX", r"X?(?:\.X{1,3})?\s?%|X?\.X{1,3}\b"),
    ("X.X", r"X?\s?%|X\b"),
    ("???", r"\?{0,9}(?<!\w\?\?\?)"),
)
_BRACKETED = (
    r"\[(?:(?:citations?|refs?|references?|sources?) needed|cite|citation|refs?\?*|todo|tbd"
    r"|(?:insert|add|todo:|cite) (?![^\]]{0,60}about here)"
    r"(?!(?:figure|table) \w+ here)[^\]]{1,60})\]"
)
_LEFTOVERS = (
    "lorem ipsum",
    "your name here",
    "title goes here",
    "abstract goes here",
    "caption goes here",
    "text goes here",
    "insert your abstract here",
    "insert your title here",
    "your text comes here",
    "the abstract paragraph should be indented",
    "this document is a model and instructions for",
    "given name surname",
    "dept. name of organization",
    "identify applicable funding agency",
    "the name of the title is hope",
    "make sure to enter the correct conference title",
    "formatting instructions for neurips",
    "click or tap here to enter text",
    "as an ai language model",
    "as of my last knowledge update",
    "certainly! here is",
    "certainly, here is a",
    "regenerate response",
)


@rule(
    Group.STRUCTURE, Severity.MAJOR, grouped="The paper still holds {count} draft markers: {items}."
)
def draft_marker(subject: Subject) -> Iterator[Hit]:
    """A TODO, a blank to fill in, or a to-do note that would be printed.

    It finds TODO, FIXME, TBD, "XX%", "???", "[citation needed]" and `\\todo`. Comments, code,
    quoted markers and the word "draft" are left alone.
    """
    paper = subject.manuscript
    marked = [span for span in find_phrases(subject.prose, _MARKERS) if _is_marker(subject, span)]
    references = Regions(paper.references)  # two undefined ones print as ????
    marked += (s for s in find_patterns(subject.prose, _BLANKS) if s.start not in references)
    marked += (Span(*match.span()) for match in re.finditer(_BRACKETED, subject.flat_prose))
    done = 0
    for span in sorted(marked, key=lambda span: span.start):
        if span.start >= done and not in_quotation_marks(paper.text, span.start):
            marker, done = shortened(paper.text[span.start : span.end]), span.end
            summary = f"The text still says “{marker}”."
            yield Hit(span, summary, "Finish it, and remove the marker.", item=f"“{marker}”")
    for aside in paper.asides:
        if aside.kind == AsideKind.NOTE:
            note = shortened(aside.text, 40)
            summary = f"A to-do note is still in the paper: “{note}”."
            yield Hit(aside.source, summary, "Deal with the note, and remove it.", item=f"“{note}”")


def _is_marker(subject: Subject, span: Span) -> bool:
    word = subject.prose[span.start : span.end]
    topic = re.compile(_TOPIC).match(subject.prose, span.end)
    # A PDF does not say which of its lines are code.
    commented = before(subject.prose, span.start, 3).rstrip().endswith(("%%", "//", " #"))
    return (
        not topic
        and not commented
        and word not in definitions(subject)
        and word not in subject.manuscript.title
    )


@rule(Group.STRUCTURE, Severity.MAJOR)
def template_leftover(subject: Subject) -> Iterator[Hit]:
    """Filler from a template, or a chatbot's own words, left in the text.

    For example "Lorem ipsum", "Given Name Surname" or "As an AI language model". Quotations,
    figures and tables may show such text on purpose, and are left alone.
    """
    text = subject.manuscript.text
    shown = subject.regions(BlockKind.QUOTATION, BlockKind.FIGURE, BlockKind.TABLE)
    captions = subject.regions(BlockKind.CAPTION)
    for span in find_phrases(subject.flat_prose, _LEFTOVERS):
        on_purpose = span.start in shown and span.start not in captions
        if not on_purpose and not in_quotation_marks(text, span.start):
            summary = f"“{shortened(text[span.start : span.end])}” looks like leftover filler."
            yield Hit(span, summary, "Replace it with your own text, or remove it.")
