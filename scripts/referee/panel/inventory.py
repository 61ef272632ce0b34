"""The paper's statements, and which of them rest on which."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict

from msgspec import Struct

from referee.manuscript.model import Block, BlockKind, Manuscript

Range = tuple[int, int]

_KINDS = {
    "assumption": ("assumption", "hypothesis", "condition", "axiom", "postulate"),
    "definition": ("definition", "notation", "convention"),
    "remark": ("remark", "example", "exercise", "note", "problem", "question"),
}
_NAMED = re.compile(r"\b([A-Z][a-z]+?)s?\.?[ \u00a0\n]\(?([A-Z]?\d+(?:\.\d+)*|[A-Z](?:\.\d+)+)")
_CLAIM = re.compile(
    r"\b(?:[Ww]e (?:\w+ )?(?:prove|show|establish|demonstrate|derive|obtain|find|achieve|give)"
    r"|[Oo]ur (?:main )?(?:result|theorem|contribution)s?)\b"
)
_SENTENCE_END = re.compile(r"[.!?](?=\s+[A-Z#]|\s*\Z)|\n\n")
_LONGEST_CLAIM = 600
# A proof with no name of its own proves the statement that ends at most this far above it.
_PROOF_DISTANCE = 3000


class Statement(Struct):
    name: str  # "Lemma 4", "Equation (3)", "Claim in Abstract"
    kind: str  # "result", "assumption", "definition", "remark", "equation" or "claim"
    span: Range
    proofs: list[Range] = []
    depends_on: list[int] = []  # indices into the inventory

    def holds(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in (self.span, *self.proofs))


class Inventory:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self.statements = sorted(
            [*_theorems(manuscript), *_equations(manuscript), *_claims(manuscript)],
            key=lambda statement: statement.span,
        )
        self._mentions = self._find_mentions()
        self._attach_proofs()
        self._link()

    def used_in(self, start: int, end: int) -> list[int]:
        """The statements that a passage names."""
        first, last = (bisect_left(self._mentions, (edge, -1)) for edge in (start, end))
        return list(dict.fromkeys(index for _, index in self._mentions[first:last]))

    def falls_with(self, offset: int) -> list[str]:
        """The results and claims that rest, through any chain, on the passage at an offset."""
        reached = {index for index, found in enumerate(self.statements) if found.holds(offset)}
        frontier = list(reached)
        while frontier:
            fresh = self._dependents[frontier.pop()] - reached
            reached |= fresh
            frontier += fresh
        fallen = (self.statements[index] for index in sorted(reached))
        return list(dict.fromkeys(s.name for s in fallen if s.kind in ("result", "claim")))

    def mentions_of(self, indices: set[int]) -> list[int]:
        return [offset for offset, index in self._mentions if index in indices]

    def _find_mentions(self) -> list[tuple[int, int]]:
        """Offsets that name a statement, by label or in words, with the statement's index."""
        by_label, by_name = {}, {}
        starts = [statement.span[0] for statement in self.statements]
        for label in self._manuscript.labels:
            around = range(bisect_right(starts, label.at) - 1, -1, -1)[:20]
            holders = [i for i in around if label.at <= self.statements[i].span[1]]
            holders = [i for i in holders if self.statements[i].kind != "claim"]
            if holders:
                by_label[label.key] = holders[0]
        for index, statement in enumerate(self.statements):
            by_name[statement.name.replace("(", "").replace(")", "")] = index
        labelled = [(r.start, by_label.get(r.key)) for r in self._manuscript.references]
        worded = [
            (match.start(), by_name.get(" ".join(match.groups())))
            for match in _NAMED.finditer(self._manuscript.text)
        ]
        return sorted(
            (offset, index)
            for offset, index in (*labelled, *worded)
            if index is not None and not self.statements[index].holds(offset)
        )

    def _attach_proofs(self) -> None:
        results = [s for s in self.statements if s.kind == "result"]
        for proof in self._manuscript.blocks_of(BlockKind.PROOF):
            heading_end = proof.start + len(proof.title) + len("Proof ().") if proof.title else 0
            named = [self.statements[index] for index in self.used_in(proof.start, heading_end)]
            before = bisect_left(results, proof.start, key=lambda statement: statement.span[0])
            above = [s for s in results[:before][-1:] if proof.start - s.span[1] < _PROOF_DISTANCE]
            for statement in ([s for s in named if s.kind == "result"] or above)[:1]:
                statement.proofs.append((proof.start, proof.end))

    def _link(self) -> None:
        self._dependents: dict[int, set[int]] = defaultdict(set)
        for index, statement in enumerate(self.statements):
            used = (i for span in (statement.span, *statement.proofs) for i in self.used_in(*span))
            statement.depends_on = sorted(
                {other for other in used if not statement.holds(self.statements[other].span[0])}
            )
            for other in statement.depends_on:
                self._dependents[other].add(index)


def _theorems(manuscript: Manuscript) -> list[Statement]:
    return [
        Statement(block.name or "Statement", _kind(block), (block.start, block.end))
        for block in manuscript.blocks_of(BlockKind.THEOREM)
    ]


def _kind(block: Block) -> str:
    noun = block.noun.lower()
    return next((kind for kind, nouns in _KINDS.items() if noun.startswith(nouns)), "result")


def _equations(manuscript: Manuscript) -> list[Statement]:
    return [
        Statement(f"Equation ({block.number})", "equation", (block.start, block.end))
        for block in manuscript.blocks_of(BlockKind.EQUATION)
        if block.number
    ]


def _claims(manuscript: Manuscript) -> list[Statement]:
    """Sentences outside proofs in which the authors say what they have shown."""
    text, claims = manuscript.text, []
    formal = manuscript.blocks_of(BlockKind.PROOF, BlockKind.THEOREM)
    for match in _CLAIM.finditer(text):
        before = bisect_right(formal, match.start(), key=lambda block: block.start)
        if before and match.start() < formal[before - 1].end:
            continue
        stop = _SENTENCE_END.search(text, match.end(), match.end() + _LONGEST_CLAIM)
        name = f"the claim in {manuscript.place(match.start()) or 'the opening'}"
        claims.append(
            Statement(name, "claim", (match.start(), stop.end() if stop else match.end()))
        )
    return claims
