"""Figures and tables against the words that mention them."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from msgspec import Struct

from referee.findings import Severity
from referee.manuscript.files import Format
from referee.manuscript.model import Block, BlockKind, Manuscript, Span
from referee.rules.phrases import before, word_starts
from referee.rules.registry import LATEX, CannotRunError, Group, Hit, rule
from referee.rules.subject import MASK, Regions, Subject, view

_KINDS = {
    "fig": BlockKind.FIGURE,
    "图": BlockKind.FIGURE,
    "tab": BlockKind.TABLE,
    "表": BlockKind.TABLE,
}
_NOUN = re.compile(
    r"(?:fig(?:ure)?|tab(?:le)?|(?<![代发地试意附])[图表])"
    r"(s?)(?:(?<!e)(?<!es)\.)?[ \xa0]?(?<![a-z])"
)
_NUMBER = re.compile(
    r"((?:[A-Z]{1,2}[.-]?)?\d{1,4}(?:\.\d{1,3}){0,2}|[IVX]{1,6}\b)(?:\s?\([a-zA-Z]\)|[a-zA-Z])?"
    r"(?![a-zA-Z\d])"
)
_JOINT = re.compile(r"\s?(?:(,?\s?and|,?\s?or|[,&])|[–—-]|to|through)\s?")
_LONGEST_RANGE = 50
# The float belongs to another document: "their Figure 2", "Table 1 of Smith et al."
_FOREIGN_BEFORE = (
    r"(?i)(?:\b(?:their|his|her|its|supp\w*\.?|online|web|extended data|appendix|si|esm)"
    r"(?: (?:materials?|information|file \d))?[,:]?"
    rf"|[’']s|\d{{4}}[a-z]?\)?[,;:]|{MASK}\]?[,;:]|\d\],|al\.,?)\s\(?(?:(?:see|cf\.|e\.g\.,?)\s)?$"
)
_FOREIGN_AFTER = (
    rf"[\s,]{{0,2}}(?:therein|ibid|(?:of|in|from)\s(?:[\[({MASK}]|[A-Z]|refs?\b|(?:the|our)\s"
    r"(?:\w+\s){0,3}(?i:supp|online|main|companion|original|paper|appendix|si\b)|that|their))"
)
_FURTHER_FLOATS = r"^(?:(?:,|,?\s?and)\s(?i:fig|tab)\w*\.?\s[\w.]+|\s\([^()]*\))*"
_OWN_PART = r"\s(?:of|in|from)\s(?:Sec|Chap|App)"


class FloatMention(Struct):
    span: Span
    kind: BlockKind
    number: str
    typed: bool  # as opposed to made by a reference command
    foreign: bool

    @property
    def name(self) -> str:
        return f"{self.kind.title()} {self.number}"


@view
def floats(subject: Subject) -> list[Block]:
    """The numbered figures and tables, without their panels."""
    outermost: list[Block] = []
    for block in subject.manuscript.blocks_of(*_KINDS.values()):
        panel = outermost and block.start < outermost[-1].end and not block.number[-1:].isdigit()
        if block.number and not panel:
            outermost.append(block)
    return outermost


@view
def float_mentions(subject: Subject) -> list[FloatMention]:
    paper = subject.manuscript
    made = Regions(paper.references)
    captions = {block.start for block in paper.blocks_of(BlockKind.CAPTION)}
    captions |= {block.start for block in floats(subject)}
    mentions: list[FloatMention] = []
    for prefix, kind in _KINDS.items():
        for start in word_starts(subject.flat_prose, prefix):
            noun = _NOUN.match(subject.flat_prose, start)
            if not noun or start in captions:
                continue
            numbers = list(_numbers(subject.prose, noun.end(), plural=bool(noun[1])))
            if not numbers:
                continue
            span = Span(start, numbers[-1][1].end)
            typed = {number for number, at in numbers if at.start not in made}
            foreign = bool(typed) and _foreign(subject.prose, span)
            mentions += (
                FloatMention(span, kind, number, number in typed, foreign and number in typed)
                for number, _ in numbers
            )
    return mentions


def _numbers(text: str, at: int, *, plural: bool) -> Iterator[tuple[str, Span]]:
    """The numbers of "2", or after a plural those of "2, 4–6 and 8"."""
    range_from = ""
    while match := _NUMBER.match(text, at):
        stem, last = _split(match[1])
        first_stem, first = _split(range_from)
        if first and stem == first_stem and last - first <= _LONGEST_RANGE:
            yield from ((f"{stem}{n}", Span(*match.span())) for n in range(first + 1, last))
        yield match[1], Span(*match.span())
        joint = _JOINT.match(text, match.end())
        if not (joint and plural):
            return
        at, range_from = joint.end(), "" if joint[1] else match[1]


def _split(number: str) -> tuple[str, int]:
    """A number such as S3 as its series and its position in it, which is 0 if it has none."""
    stem = number.rstrip("0123456789")
    return stem, int(number[len(stem) :][:9] or 0)


def _foreign(text: str, span: Span) -> bool:
    if re.search(_FOREIGN_BEFORE, before(text, span.start, 40)):
        return True
    after = re.sub(_FURTHER_FLOATS, "", text[span.end : span.end + 160], count=1)
    return bool(re.match(_FOREIGN_AFTER, after)) and not re.match(_OWN_PART, after)


@view
def unreferenced(subject: Subject) -> list[Block]:
    paper = subject.manuscript
    places: dict[object, list[int]] = {}
    for reference in paper.references:
        places.setdefault(reference.key, []).append(reference.start)
    for mention in float_mentions(subject):
        # Where all mentions are typed, one that only looks foreign is given the benefit.
        if not mention.foreign or paper.format != Format.LATEX:
            places.setdefault((mention.kind, mention.number), []).append(mention.span.start)
    offsets = [label.at for label in paper.labels]
    referenced = set()
    for block in floats(subject):
        inside = paper.labels[bisect_left(offsets, block.start) : bisect_left(offsets, block.end)]
        names = [(block.kind, block.number), *block.labels, *(label.key for label in inside)]
        if any(not block.start <= at < block.end for name in names for at in places.get(name, ())):
            referenced.add(block.name)
    # The parts of a continued float share its number.
    return [block for block in floats(subject) if block.name not in referenced]


def _caption(paper: Manuscript, block: Block) -> Span:
    """Where a float's name stands, or else its beginning."""
    start = paper.text.rfind(f"{block.name}:", block.start, block.end)
    if start < 0:
        return Span(block.start, min(block.end, block.start + len(block.name)))
    return Span(start, start + len(block.name))


@rule(Group.STRUCTURE, Severity.MINOR, grouped="The text never refers to {items}.")
def unreferenced_float(subject: Subject) -> Iterator[Hit]:
    """A figure or table that the text never refers to.

    A reference to one of its panels counts, as do a typed "Figure 2" and a range that spans it.
    In an appendix or a supplement, where floats often stand alone, it is a nit.
    """
    paper = subject.manuscript
    for block in unreferenced(subject):
        section = paper.section_at(block.start)
        supplementary = block.noun.startswith("Supp") or block.number.startswith("S")
        yield Hit(
            _caption(paper, block),
            f"The text never refers to {block.name}.",
            "Refer to it where the reader needs it, or remove it.",
            Severity.NIT if supplementary or (section and section.appendix) else None,
            item=block.name,
        )


@rule(Group.STRUCTURE, Severity.MINOR)
def wrong_float_number(subject: Subject) -> Iterator[Hit]:
    """A typed "Table 3" that names no table, or the wrong one.

    The number is wrong if no float has it. In LaTeX it is also reported when that float stands
    in another section, while this section holds one that nothing refers to. Floats of other
    documents ("Table 3 of [1]", "Supplementary Figure 2", "Figure S1") are left alone.
    """
    paper = subject.manuscript
    existing = {(block.kind, block.number): block for block in floats(subject)}
    series = {(kind, _split(number)[0]) for kind, number in existing}
    kinds = {kind for kind, _ in existing}
    unchecked = set()
    captioned = {one.name for one in float_mentions(subject) if _opens_caption(paper, one.span)}
    for mention in float_mentions(subject):
        if not mention.typed or mention.foreign or mention.name in captioned:
            continue
        stem = _split(mention.number)[0]
        if named := existing.get((mention.kind, mention.number)):
            if meant := _meant_instead(subject, mention, named):
                summary = f"“{mention.name}” is typed by hand, and seems to mean {meant.name}."
                yield Hit(mention.span, summary, "Use \\ref.", related=[_caption(paper, meant)])
        elif mention.kind not in kinds and paper.format != Format.LATEX:
            unchecked.add(mention.kind)
        elif not stem or (mention.kind, stem) in series:
            summary = f"The text mentions {mention.name}, which the paper does not have."
            yield Hit(mention.span, summary, f"Correct the number, or add the {mention.kind}.")
    if unchecked:
        raise CannotRunError(f"no {' or '.join(sorted(unchecked))} captions were found")


def _opens_caption(paper: Manuscript, span: Span) -> bool:
    """Whether this may be a caption that nothing set apart from the paragraph before it."""
    opens_line = before(paper.text, span.start, 2).endswith((".\n", "\n\n"))
    return (
        opens_line and paper.format != Format.LATEX and paper.text.startswith((".", ":"), span.end)
    )


def _meant_instead(subject: Subject, mention: FloatMention, named: Block) -> Block | None:
    paper = subject.manuscript
    section = paper.section_at(mention.span.start)
    if paper.format != Format.LATEX or not section or section.start <= named.start < section.end:
        return None
    near = [
        block
        for block in unreferenced(subject)
        if block.kind == mention.kind and section.start <= block.start < section.end
    ]
    return near[0] if len(near) == 1 else None


@rule(Group.STRUCTURE, Severity.MINOR)
def float_numbering(subject: Subject) -> Iterator[Hit]:
    """Typed caption numbers that repeat, skip or run backwards.

    Each series (1, 2, ...; S1, S2, ...; 3.1, 3.2, ...) is followed by itself. LaTeX numbers its
    own floats, and in a PDF their order depends on the layout, so neither is faulted for that.
    """
    paper = subject.manuscript
    if paper.format == Format.LATEX:
        return
    series: dict[tuple[str, str], list[tuple[int, Block]]] = {}
    for block in floats(subject):
        stem, position = _split(block.number)
        if position and not re.match(r"(?i)\W*cont(?:inued|\.|’d|'d)", block.title):
            series.setdefault((block.noun, stem), []).append((position, block))
    for (noun, stem), members in series.items():
        positions = {position for position, _ in members}
        seen: dict[int, Block] = {}
        lowest, highest = min(positions), 0
        for position, block in members:
            where, advice = _caption(paper, block), "Renumber the captions and their mentions."
            if position in seen:
                other = _caption(paper, seen[position])
                yield Hit(where, f"Two captions say {block.name}.", advice, related=[other])
            elif position > lowest and position - 1 not in positions:
                summary = f"There is a {block.name} but no {noun} {stem}{position - 1}."
                yield Hit(where, summary, advice)
            elif position < highest and paper.format != Format.PDF:
                yield Hit(where, f"{block.name} comes after {seen[highest].name}.", advice)
            seen[position] = block
            highest = max(highest, position)


@rule(Group.STRUCTURE, Severity.MINOR, grouped="The captions of {items} are empty.")
def empty_caption(subject: Subject) -> Iterator[Hit]:
    """A numbered figure or table whose caption says nothing.

    Panels with only a letter are fine.
    """
    for block in floats(subject):
        if not block.title.strip() and block.number[-1].isdigit():
            yield Hit(
                _caption(subject.manuscript, block),
                f"The caption of {block.name} is empty.",
                "Say what it shows.",
                item=block.name,
            )


@rule(
    Group.PEDANTIC,
    Severity.NIT,
    default=False,
    formats=LATEX,
    grouped="{count} float numbers are typed by hand: {items}.",
)
def typed_float_number(subject: Subject) -> Iterator[Hit]:
    """A "Table 1" typed by hand, which goes wrong when a float is added or moved."""
    for mention in float_mentions(subject):
        if mention.typed and not mention.foreign:
            summary = f"“{mention.name}” is typed by hand."
            yield Hit(mention.span, summary, "Use \\ref.", item=mention.name)
