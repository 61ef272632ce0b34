"""Abbreviations: where each is defined, and where it is used."""

# ruff: noqa: SIM905
import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from referee.findings import Severity
from referee.manuscript.model import BlockKind, Span
from referee.rules.phrases import before
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Regions, Subject, view

_SHORT_FORM = re.compile(r"\(([A-Za-z][A-Za-z0-9&-]{0,8}[A-Z][a-z0-9]{0,2}?)s?(?:\)|[;,] )")
_LONG_FORM_REACH = 160
_MINOR_WORDS = frozenset("a an and at by de for from in of on the to via with".split())
_WELL_KNOWN = frozenset(
    """AI API ASCII CPU CSV DNA DOI EU GB GDP GHz GPS GPU HIV HTML HTTP ID IEEE ISBN JSON KB MB
    MHz MRI NASA NSF OK PC PDF PhD RAM RGB RNA SQL TB TV UK UN URL US USA USD UTC XML""".split()
)
# Each of these is read by itself, so it may use or define an abbreviation out of turn.
_STANDALONE = (
    BlockKind.FRONT_MATTER,
    BlockKind.ABSTRACT,
    BlockKind.HEADING,
    BlockKind.FIGURE,
    BlockKind.TABLE,
    BlockKind.ALGORITHM,
    BlockKind.CAPTION,
    BlockKind.FOOTNOTE,
    BlockKind.QUOTATION,
)
_FRESH_START = (
    r"(?i)conclu|discussion|summary|methods|acknowledg|funding|appendix|supplement|abbreviation"
    r"|glossary|nomenclature|acronym"
)


class Definition(Struct):
    span: Span
    short: str
    long: str

    @property
    def meaning(self) -> str:
        """The long form, blind to case, hyphens, plurals and word endings."""
        words = re.findall(r"[^\W_]+", self.long.lower())
        return " ".join(word[:4].rstrip("s") for word in words if word not in _MINOR_WORDS)


@view
def definitions(subject: Subject) -> dict[str, list[Definition]]:
    """Each "long form (LF)" whose words spell its abbreviation, by that abbreviation."""
    found: dict[str, list[Definition]] = {}
    for match in _SHORT_FORM.finditer(subject.prose):
        short = match[1]
        lead = before(subject.prose, match.start(), _LONG_FORM_REACH).rpartition("\n\n")[2]
        if sum(map(str.isupper, short)) > 1 and (long := _long_form(short, lead)):
            span = Span(match.start() - len(long), match.end(1) + 1)
            found.setdefault(short, []).append(Definition(span, short, " ".join(long.split())))
    return found


def _long_form(short: str, lead: str) -> str:
    """The end of `lead` that the abbreviation stands for, or nothing."""
    letters = "".join(filter(str.isalpha, short)).lower()
    clause = re.split(r"[^\w\s’'/–-]", lead)[-1]
    starts = [word.start() for word in re.finditer(r"[^\W_][\w’']*", clause)][-len(letters) - 3 :]
    lower = clause.replace("İ", "i").lower()
    spelt = ""
    for start in reversed(starts):
        words = re.findall(r"[^\W_][\w’']*", lower[start:])
        if words[0][0] != letters[0] or words[0] in _MINOR_WORDS or short in clause[start:]:
            continue
        initials = "".join(word[0] for word in words if word not in _MINOR_WORDS)
        if letters in (initials, "".join(word[0] for word in words)):
            return clause[start:]
        if not spelt and _within(initials, letters) and _within(letters, lower[start:]):
            spelt = clause[start:]
    return spelt


def _within(letters: str, text: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)


@view
def _standalone(subject: Subject) -> Regions:
    paper = subject.manuscript
    opening = Span(0, paper.sections[0].start if paper.sections else len(paper.title) + 2)
    return Regions([opening, *paper.blocks_of(*_STANDALONE)])


def _in_running_text(subject: Subject, found: list[Definition]) -> list[Definition]:
    return [one for one in found if one.span.start not in _standalone(subject)]


def _known(subject: Subject) -> frozenset[str]:
    return _WELL_KNOWN.union(subject.settings.known_abbreviations)


@rule(
    Group.PROSE, Severity.NIT, grouped="{count} abbreviations are defined more than once: {items}."
)
def abbreviation_redefined(subject: Subject) -> Iterator[Hit]:
    """An abbreviation that the running text defines twice.

    The abstract, captions, each chapter, the methods, the discussion, the conclusion and the
    appendices are often read by themselves, and may each define it afresh.
    """
    fresh = [
        section.start
        for section in subject.manuscript.sections
        if section.level < 1
        or (section.level == 1 and section.appendix)
        or (section.level <= 2 and re.search(_FRESH_START, section.title))
    ]
    for short, found in definitions(subject).items():
        running = _in_running_text(subject, found)
        for first, again in pairwise(running):
            apart = bisect(fresh, first.span.start) != bisect(fresh, again.span.start)
            if first.meaning == again.meaning and not apart:
                yield Hit(
                    again.span,
                    f"{short} is defined again, as “{again.long}”.",
                    "Keep the first definition, and use the abbreviation alone after it.",
                    related=[first.span],
                    item=short,
                )


@rule(Group.PROSE, Severity.MINOR)
def abbreviation_conflict(subject: Subject) -> Iterator[Hit]:
    """One abbreviation defined with two different meanings.

    Differences of case, hyphenation, number and word ending do not count.
    """
    for short, (first, *later) in definitions(subject).items():
        for other in later:
            one, two = sorted((first.meaning.split(), other.meaning.split()), key=len)
            joined = first.long.replace("-", "").replace(" ", "").lower()[:-2]
            same_letters = other.long.replace("-", "").replace(" ", "").lower().startswith(joined)
            if not same_letters and not set(one) <= set(two):
                summary = f"{short} stands for both “{first.long}” and “{other.long}”."
                advice = "Give each meaning its own abbreviation, or use one wording."
                yield Hit(other.span, summary, advice, related=[first.span])


@rule(
    Group.PROSE,
    Severity.NIT,
    grouped="{count} abbreviations are used before they are defined: {items}.",
)
def abbreviation_before_definition(subject: Subject) -> Iterator[Hit]:
    """An abbreviation that the running text uses before the paper defines it.

    Titles, headings, the abstract and floats may use it early. Well-known abbreviations, and
    those under `known_abbreviations` in `referee.yaml`, are left alone.
    """
    known, apart = _known(subject), _standalone(subject)
    pending = {
        short: found[0]
        for short, found in definitions(subject).items()
        if short not in known and found[0].span.start not in apart
    }
    if not pending:
        return
    text, last = subject.prose, max(first.span.start for first in pending.values())
    shorts = "|".join(map(re.escape, sorted(pending, key=len, reverse=True)))
    for match in re.compile(rf"({shorts})s?\b( \(|:)?").finditer(text, 0, last):
        start, lead = match.start(), before(text, match.start(), 1)
        if lead.isalnum() or start in apart or not (first := pending.pop(match[1], None)):
            continue
        # In brackets, or before them or a colon, it is being defined in some other way.
        if start < first.span.start and lead != "(" and not match[2]:
            yield Hit(
                Span(*match.span(1)),
                f"{first.short} is used before it is defined as “{first.long}”.",
                "Move the definition to the first use.",
                related=[first.span],
                item=first.short,
            )


@rule(
    Group.PEDANTIC,
    Severity.NIT,
    default=False,
    grouped="{count} abbreviations are never defined: {items}.",
)
def undefined_abbreviation(subject: Subject) -> Iterator[Hit]:
    """An abbreviation that is never spelt out.

    Most are names, or well known in their field: list those under `known_abbreviations`.
    """
    seen = {*_known(subject), *definitions(subject)}
    for match in re.finditer(r"(?<![\w-])(?![IVX]+\b)([A-Z]{2,6})s?\b( \()?", subject.prose):
        short = match[1]
        if short not in seen and match.start() not in _standalone(subject):
            seen.add(short)
            if not match[2]:
                advice = "Spell it out at its first use."
                yield Hit(Span(*match.span()), f"{short} is never defined.", advice, item=short)
