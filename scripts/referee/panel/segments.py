"""Divides the paper among close readers: the riskier the text, the less each one takes."""

import re
from bisect import bisect_left, bisect_right
from math import ceil

from msgspec import Struct

from referee.manuscript.model import BlockKind, Manuscript
from referee.panel.inventory import Inventory, Range
from referee.panel.pages import paragraphs
from referee.panel.tasks import tokens_in

# What one close reader takes: this many characters of plain prose, or fewer of denser text.
_EFFORT_PER_READER = 24_000
_EXTRA_EFFORT = {
    BlockKind.PROOF: 1.0,
    BlockKind.THEOREM: 1.0,
    BlockKind.EQUATION: 0.7,
    BlockKind.ALGORITHM: 0.7,
    BlockKind.TABLE: 0.5,
}
_EFFORT_PER_NUMBER = 25
_RISKS = ((1.6, "high"), (1.2, "medium"), (0.0, "low"))
_MOST_CONTEXT = 14_000
_NUMBER = re.compile(r"\d\.\d|\d ?%")
_INK = re.compile(r"\S")
GAP = "\n\n[...]\n\n"


class Segment(Struct):
    span: Range
    first_place: str
    last_place: str
    risk: str
    tokens: int
    budget: float  # its share of the close readers' effort


def segments_of(manuscript: Manuscript) -> list[Segment]:
    pieces = _indivisible_pieces(manuscript)
    efforts = _efforts(manuscript, pieces)
    total = left = sum(efforts)
    readers = ceil(total / _EFFORT_PER_READER)
    headings = {section.start for section in manuscript.sections}
    segments, first, effort = [], 0, 0.0
    for index, (_, end) in enumerate(pieces):
        effort += efforts[index]
        last = index == len(pieces) - 1
        at_heading = not last and pieces[index + 1][0] in headings
        # A share of what is left, so that early cuts leave no scrap for the last reader.
        enough = left / readers * (0.9 if at_heading else 1.2)
        if last or (readers > 1 and effort >= enough):
            segments.append(_segment(manuscript, (pieces[first][0], end), effort, total))
            first, effort, left, readers = index + 1, 0.0, left - effort, readers - 1
    return segments


def context_for(
    manuscript: Manuscript, inventory: Inventory, spans: list[Range], room: int = _MOST_CONTEXT
) -> str:
    """What a reader of some passages needs from elsewhere, the most needed first."""
    statements = inventory.statements
    near = (statements[index] for index in inventory.near(*spans))
    proved = [s for s in near if any(_meets(proof, spans) for proof in s.proofs)]
    used = [statements[index] for span in spans for index in inventory.used_in(*span)]
    used += [statements[index] for statement in proved for index in statement.depends_on]
    named = {r.key for r in inventory.references_near(*spans) if _meets((r.start, r.end), spans)}
    background = inventory.background
    wanted = [
        *background.abstract,
        *(statement.span for statement in (*proved, *used)),
        *((b.start, b.end) for b in background.floats if named.intersection(b.labels)),
        *(span for span in reversed(background.assumptions) if span[0] < spans[0][0]),
        *background.setting,
        *(span for span in reversed(background.definitions) if span[0] < spans[0][0]),
    ]
    chosen: list[Range] = []
    for start, end in wanted:
        if end - start <= room and not _meets((start, end), [*spans, *chosen]):
            chosen.append((start, end))
            room -= end - start
    return excerpt(manuscript, chosen)


def excerpt(manuscript: Manuscript, spans: list[Range]) -> str:
    """Passages in reading order, each under the name of its section."""
    passages = []
    for start, end in joined(manuscript.text, spans):
        section = manuscript.section_at(start)
        origin = f"[From {section.name}]\n" if section and section.start != start else ""
        passages.append(origin + manuscript.text[start:end].strip())
    return GAP.join(passages)


def joined(text: str, spans: list[Range]) -> list[Range]:
    """The spans in order, with those that overlap or have only space between them made one."""
    result: list[Range] = []
    for start, end in sorted(spans):
        if result and not _INK.search(text, result[-1][1], start):
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def _meets(span: Range, others: list[Range]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def _indivisible_pieces(manuscript: Manuscript) -> list[Range]:
    """Paragraphs outside the reference list, with each proof, theorem or float kept whole."""
    references = [(b.start, b.end) for b in manuscript.blocks_of(BlockKind.BIBLIOGRAPHY)]
    wholes = [
        b for b in manuscript.blocks_of(*_EXTRA_EFFORT) if b.end - b.start < _EFFORT_PER_READER
    ]
    pieces: list[Range] = []
    reach, next_block = 0, 0
    for start, end in paragraphs(manuscript.text):
        if _meets((start, start + 1), references):
            continue
        if pieces and start < reach:
            pieces[-1] = (pieces[-1][0], end)
        else:
            pieces.append((start, end))
        while next_block < len(wholes) and wholes[next_block].start < end:
            reach = max(reach, wholes[next_block].end)
            next_block += 1
    return pieces


def _efforts(manuscript: Manuscript, pieces: list[Range]) -> list[float]:
    numbers = [match.start() for match in _NUMBER.finditer(manuscript.text)]
    efforts: list[float] = [
        end - start + _EFFORT_PER_NUMBER * (bisect_left(numbers, end) - bisect_left(numbers, start))
        for start, end in pieces
    ]
    for block in manuscript.blocks_of(*_EXTRA_EFFORT):
        if piece := bisect_right(pieces, block.start, key=lambda span: span[0]):
            efforts[piece - 1] += _EXTRA_EFFORT[block.kind] * (block.end - block.start)
    return efforts


def _segment(manuscript: Manuscript, span: Range, effort: float, total: float) -> Segment:
    start, end = span
    first, last = (manuscript.section_at(offset) for offset in (start, end - 1))
    return Segment(
        span=span,
        first_place=first.name if first else "the opening",
        last_place=last.name if last else "the opening",
        risk=next(risk for density, risk in _RISKS if effort / (end - start) >= density),
        tokens=tokens_in(manuscript.text[start:end]),
        budget=round(effort / total, 3),
    )
