"""Which paragraphs differ between two versions of a paper, and what rests on them."""

__lazy_modules__ = ["rapidfuzz.distance"]  # most turns of a review compare nothing

import hashlib
import re
from collections import Counter

from msgspec import Struct
from rapidfuzz.distance import Indel

from referee.manuscript.model import BlockKind, Manuscript
from referee.panel.inventory import Inventory, Range
from referee.panel.pages import paragraphs

_TERM = re.compile(r"\d+(?:[.,]\d+)+|\d{2,}|[^\W\d]{4,}")
_RARE = 4  # a term that is in at most this many paragraphs ties them together
_WEIGHT_OF_A_NUMBER = 3
_LEAST_KINSHIP = 3
_MOST_KIN = 3


class Change(Struct):
    """A run of paragraphs that took the place of another. Either may be empty."""

    old: Range  # indices of paragraphs
    new: Range
    span: Range  # in the new text; for a deletion, the paragraphs on either side


def body_of(manuscript: Manuscript) -> str:
    """The reading text with its reference list blanked, whose changes call for no new review."""
    text = manuscript.text
    for block in manuscript.blocks_of(BlockKind.BIBLIOGRAPHY):
        text = text[: block.start] + "\n" * (block.end - block.start) + text[block.end :]
    return text


def fingerprints(text: str) -> list[str]:
    """One for each paragraph, blind to how its lines are wrapped."""
    return [
        hashlib.blake2b(" ".join(text[start:end].split()).encode(), digest_size=8).hexdigest()
        for start, end in paragraphs(text)
    ]


def changes_since(old: list[str], text: str) -> list[Change]:
    """How a text differs from the version with the `old` fingerprints."""
    spans, new = list(paragraphs(text)), fingerprints(text)
    changes, old_at, new_at = [], 0, 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        if block.a > old_at or block.b > new_at:
            around = spans[new_at : block.b] or spans[max(new_at - 1, 0) : new_at + 1] or [(0, 0)]
            span = (around[0][0], around[-1][1])
            changes.append(Change((old_at, block.a), (new_at, block.b), span))
        old_at, new_at = block.a + block.size, block.b + block.size
    return changes


def with_changes(old: list[str], text: str, accepted: list[Change]) -> list[str]:
    """The fingerprints of the old version with some of its changes made."""
    result, new = list(old), fingerprints(text)
    for change in reversed(accepted):
        result[slice(*change.old)] = new[slice(*change.new)]
    return result


def earlier_wording(old_text: str, changes: list[Change]) -> list[str]:
    spans = list(paragraphs(old_text))
    runs = (spans[slice(*change.old)] for change in changes)
    return [old_text[run[0][0] : run[-1][1]] if run else "" for run in runs]


def dependents(
    manuscript: Manuscript, inventory: Inventory, changes: list[Change], earlier: list[str]
) -> list[Range]:
    """Paragraphs that name what changed, or that share its numbers and rare words."""
    text = manuscript.text
    spans = list(paragraphs(text))

    def changed(start: int, end: int) -> bool:
        return any(change.span[0] < end and start < change.span[1] for change in changes)

    touched = {
        index
        for index, statement in enumerate(inventory.statements)
        if any(changed(*span) for span in (statement.span, *statement.proofs))
    }
    labels = {label.key for label in manuscript.labels if changed(label.at - 1, label.at + 1)}
    mentions = inventory.mentions_of(touched)
    mentions += [mention.start for mention in manuscript.references if mention.key in labels]
    found = [proof for index in touched for proof in inventory.statements[index].proofs]
    found += [span for span in spans if any(span[0] <= at < span[1] for at in mentions)]

    terms = [set(_TERM.findall(text[start:end].lower())) for start, end in spans]
    spread = Counter(term for paragraph in terms for term in paragraph)
    for change, was in zip(changes, earlier, strict=True):
        own = set(_TERM.findall(f"{text[slice(*change.span)]} {was}".lower()))
        rare = {term for term in own if spread[term] <= _RARE}
        kinship = Counter(
            {
                span: sum(_WEIGHT_OF_A_NUMBER if term[0].isdigit() else 1 for term in rare & theirs)
                for span, theirs in zip(spans, terms, strict=True)
                if not changed(*span)
            }
        )
        found += [span for span, score in kinship.most_common(_MOST_KIN) if score >= _LEAST_KINSHIP]
    return found
