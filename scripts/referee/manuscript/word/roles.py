"""What each paragraph is: by its style where the author used styles, else by its looks."""

import re
from collections import Counter
from typing import NamedTuple

from referee.manuscript.model import BlockKind
from referee.manuscript.outline import (
    ABSTRACT_TITLE,
    CAPTION,
    PROOF,
    REFERENCES_TITLE,
    THEOREM,
    split_heading,
)
from referee.manuscript.word.content import Kind, Paragraph

_LONGEST_HEADING = 250
_MOST_BOLD_HEADING_WORDS = 20
_FEWEST_STYLED_HEADINGS = 2

# Word stores its own styles under English names; other programs and templates may not.
_HEADING_STYLE = re.compile(
    r"(?:heading|head|überschrift|titre|título|titulo|titolo|kop|rubrik|overskrift|otsikko|nadpis"
    r"|nagłówek|címsor|başlık|заголовок|επικεφαλίδα|标题|標題|見出し|제목) ?([1-9])"
)
_TITLE_STYLE = re.compile(
    r"(?:.*_|paper ?|article ?)?title(?:_document)?|titel|titre|título|titolo|название|标题|表題"
)
_STYLE_KINDS = {
    BlockKind.FRONT_MATTER: re.compile(r"authors?|author ?names|affiliations?|date|subtitle"),
    BlockKind.ABSTRACT: re.compile(r"abstract(?: ?text)?"),
    BlockKind.CAPTION: re.compile(r".*caption|beschriftung|légende|didascalia|题注"),
    BlockKind.QUOTATION: re.compile(r"(?:intense |block ?)?quot(?:e|ations?)|block text"),
    BlockKind.CODE: re.compile(r"(?:source )?code|html preformatted|preformatted text"),
    BlockKind.BIBLIOGRAPHY: re.compile(r"(?:endnote )?bibliography(?: 1)?|references?(?: ?item)?"),
}
_BIBLIOGRAPHY_FIELD = re.compile(
    r"\s*(?:BIBLIOGRAPHY|MENDELEY_BIBLIOGRAPHY|ADDIN (?:ZOTERO_BIBL|EN\.REFLIST|Mendeley Bibl"
    r"|CitaviBibliography))"
)
_CONTENTS_FIELD = re.compile(r"\s*(?:TOC|INDEX)\b")
_CONTENTS_STYLE = re.compile(r"toc (?:\d|heading)|contents (?:\d|heading)|table of figures")


class Role(NamedTuple):
    kind: BlockKind | None = None
    level: int = 0  # of a heading
    is_title: bool = False


def is_contents(paragraph: Paragraph) -> bool:
    """Whether it belongs to a table of contents or an index, which only repeat the paper."""
    return bool(_CONTENTS_STYLE.fullmatch(paragraph.style.name)) and (
        not paragraph.text or _in_field(paragraph, _CONTENTS_FIELD)
    )


def roles(paragraphs: list[Paragraph]) -> list[Role]:
    found = [_styled_role(paragraph) for paragraph in paragraphs]
    if sum(role.kind == BlockKind.HEADING for role in found) < _FEWEST_STYLED_HEADINGS:
        _find_typed_headings(paragraphs, found)
    top = min((role.level for role in found if role.level), default=1)
    return [role._replace(level=role.level - top + 1) if role.level else role for role in found]


def _in_field(paragraph: Paragraph, instruction: re.Pattern[str]) -> bool:
    fields = {field for bit in paragraph.bits if bit.text for field in bit.fields}
    return any(instruction.match(field.instruction) for field in fields)


def _styled_role(paragraph: Paragraph) -> Role:
    text, style = paragraph.text, paragraph.style
    if not text:
        return Role()
    if _TITLE_STYLE.fullmatch(style.name):
        return Role(is_title=True)
    named = _HEADING_STYLE.fullmatch(style.name)
    level = int(named[1]) if named else paragraph.outline_level
    typed = sum(len(bit.text) for bit in paragraph.bits if bit.host is None)
    if level and typed <= _LONGEST_HEADING and not CAPTION.match(text):
        return Role(BlockKind.HEADING, level)
    if ABSTRACT_TITLE.fullmatch(text) or REFERENCES_TITLE.fullmatch(text):
        return Role()
    if _in_field(paragraph, _BIBLIOGRAPHY_FIELD):
        return Role(BlockKind.BIBLIOGRAPHY)
    for kind, name in _STYLE_KINDS.items():
        if name.fullmatch(style.name):
            return Role(kind)
    # Word can number captions and theorems as it does lists.
    marker = paragraph.marker
    return Role(BlockKind.LIST if marker and not _opens_block(f"{marker.text} A ") else None)


def _opens_block(text: str) -> bool:
    return bool(CAPTION.match(text) or THEOREM.match(text) or PROOF.match(text))


def _find_typed_headings(paragraphs: list[Paragraph], found: list[Role]) -> None:
    """Marks short paragraphs that stand out, with levels from their numbers or their looks."""
    sizes: Counter[float] = Counter()
    for bit in (bit for paragraph in paragraphs for bit in paragraph.bits):
        sizes[bit.look.points] += len(bit.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    first = next((index for index, paragraph in enumerate(paragraphs) if paragraph.text), None)
    has_title = any(role.is_title for role in found)
    candidates = {}
    for index, paragraph in enumerate(paragraphs):
        if found[index] not in (Role(), Role(BlockKind.LIST)) or paragraph.boxed:
            continue
        marker = paragraph.marker.text if paragraph.marker else ""
        number, title, _ = split_heading(f"{marker} {paragraph.text}")
        if marker == "-" or not (weight := _prominence(paragraph, usual, number)):
            continue
        if index == first and not (has_title or number or ABSTRACT_TITLE.fullmatch(title)):
            found[index] = Role(is_title=True)
        elif _reads_as_heading(title, number):
            candidates[index] = number, weight
    numbered = {weight: number.count(".") + 1 for number, weight in candidates.values() if number}
    ranks = sorted({weight for _, weight in candidates.values()}, reverse=True)
    for index, (number, weight) in candidates.items():
        level = number.count(".") + 1 if number.replace(".", "").isdigit() else None
        level = level or numbered.get(weight) or (1 if numbered else ranks.index(weight) + 1)
        found[index] = Role(BlockKind.HEADING, min(level, 4))


def _prominence(paragraph: Paragraph, usual_points: float, number: str) -> tuple[float, ...]:
    """Something to rank headings by; empty if the paragraph does not stand out."""
    words = [
        bit
        for bit in paragraph.bits
        if bit.kind == Kind.TEXT and bit.host is None and any(map(str.isalpha, bit.text))
    ]
    if not words:
        return ()
    bold, italic = all(bit.look.bold for bit in words), all(bit.look.italic for bit in words)
    points = min(bit.look.points for bit in words)
    if not (bold or points >= usual_points + 2 or (italic and "." in number)):
        return ()
    return points, bold, paragraph.centred, paragraph.text.isupper(), not italic


def _reads_as_heading(title: str, number: str) -> bool:
    return (
        len(title.split()) <= _MOST_BOLD_HEADING_WORDS
        and not title[:1].islower()
        and not title.endswith((",", ";") if number else (",", ";", "."))
        and not _opens_block(title)
    )
