"""The paper's statements, and which of them rest on which."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from referee.manuscript.model import Block, BlockKind, Manuscript, Mention

Range = tuple[int, int]

_KINDS = {
    "assumption": ("assumption", "hypothesis", "condition", "axiom", "postulate"),
    "definition": ("definition", "notation", "convention"),
    "remark": ("remark", "example", "exercise", "note", "problem", "question"),
}
_NUMBER = r"\(?([A-Z]?\d+(?:\.\d+)*|[A-Z](?:\.\d+)+)"
_NAMED = re.compile(rf"\b([A-Z][a-z]+?)(s?)\.?[ \u00a0\n]{_NUMBER}")
_AND_ANOTHER = re.compile(rf"\)?(?:,?\sand|,)\s{_NUMBER}")
_CLAIM = re.compile(
    r"\b(?:[Ww]e\s(?:(?:also|then|now|first|further|thus|have|\w+ly)\s)?"
    r"(?:(?:prove|establish|demonstrate|derive|achieve)(?:e?d|n)?|show(?:n|ed)?|find|found|obtain)"
    r"|[Oo]ur\s(?:main\s(?:result|theorem|contribution)s?|results\s(?:show|imply)))\b"
)
# "We show X in Figure 2" only points somewhere.
_SHOWS = re.compile(r"[Ww]e\s(?:\w+\s)?show\s(?!that|how)")
_FLOAT = re.compile(r"\b(?:Fig|Table)")
_SETTING_TITLE = re.compile(r"notation|preliminar|setting|set-?up|assumptions", re.IGNORECASE)
_NEW_SENTENCE = re.compile(r"\s+(?=[A-Z])")
# A proof with no name of its own proves the statement that ends at most this far above it.
_PROOF_DISTANCE = 3000
_STRETCH = 2000  # characters; statements and references are filed by the stretches they touch


class Statement(Struct):
    name: str  # "Lemma 4", "Equation (3)", "Claim in Abstract"
    kind: str  # "result", "assumption", "definition", "remark", "equation" or "claim"
    span: Range
    proofs: list[Range] = []
    depends_on: list[int] = []  # indices into the inventory

    def holds(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in (self.span, *self.proofs))


class Background(Struct):
    """What the reader of any part may need, gathered once for all the parts."""

    abstract: list[Range]
    floats: list[Block]
    assumptions: list[Range]
    setting: list[Range]
    definitions: list[Range]


class Inventory:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._clauses = _clauses(manuscript)
        self.statements = sorted(
            [*_theorems(manuscript), *_equations(manuscript), *_claims(manuscript, self._clauses)],
            key=lambda statement: statement.span,
        )
        self._mentions = self._find_mentions()
        self._attach_proofs()
        self._link()

    @cached_property
    def background(self) -> Background:
        manuscript = self._manuscript
        return Background(
            [(block.start, block.end) for block in manuscript.blocks_of(BlockKind.ABSTRACT)],
            manuscript.blocks_of(BlockKind.TABLE, BlockKind.FIGURE, BlockKind.ALGORITHM),
            [s.span for s in self.statements if s.kind == "assumption"],
            [(s.start, s.end) for s in manuscript.sections if _SETTING_TITLE.search(s.title)],
            [s.span for s in self.statements if s.kind == "definition"],
        )

    def used_in(self, start: int, end: int) -> list[int]:
        """The statements that a passage names."""
        first, last = (bisect_left(self._mentions, (edge, -1)) for edge in (start, end))
        return list(dict.fromkeys(index for _, index in self._mentions[first:last]))

    def near(self, *spans: Range) -> list[int]:
        """In order, at least those statements that overlap a span, or whose proofs do."""
        return sorted({i for at in _stretches(*spans) for i in self._statements_by_stretch[at]})

    def references_near(self, *spans: Range) -> list[Mention]:
        return [found for at in _stretches(*spans) for found in self._references_by_stretch[at]]

    def falls_with(self, offset: int) -> list[str]:
        """The results and claims that rest, through any chain, on the passage at an offset.

        An equation counts as a result where it is derived outside any statement or proof.
        """
        here = {i for i in self.near((offset, offset)) if self.statements[i].holds(offset)}
        reached = set(here)
        frontier = list(reached)
        while frontier:
            fresh = self._dependents[frontier.pop()] - reached
            reached |= fresh
            frontier += fresh
        derived = {index for index in reached - here if index not in self._holders}
        fallen = (
            statement.name
            for index in sorted(reached)
            if (statement := self.statements[index]).kind == "result"
            or (statement.kind == "claim" and index not in here)
            or (statement.kind == "equation" and index in derived)
        )
        return list(dict.fromkeys(fallen))

    def mentions_of(self, indices: set[int]) -> list[int]:
        return [offset for offset, index in self._mentions if index in indices]

    @cached_property
    def _statements_by_stretch(self) -> dict[int, list[int]]:
        filed = defaultdict(list)
        for index, statement in enumerate(self.statements):
            for at in _stretches(statement.span, *statement.proofs):
                filed[at].append(index)
        return filed

    @cached_property
    def _references_by_stretch(self) -> dict[int, list[Mention]]:
        filed = defaultdict(list)
        for reference in self._manuscript.references:
            for at in _stretches((reference.start, reference.end)):
                filed[at].append(reference)
        return filed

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
        # A label that opens a block stands just before it, so its name is the surer guide.
        for label in self._manuscript.labels:
            holder = self.statements[by_label[label.key]].name if label.key in by_label else ""
            if label.name != holder and label.name in by_name:
                by_label[label.key] = by_name[label.name]
        labelled = [(r.start, by_label.get(r.key)) for r in self._manuscript.references]
        worded = [(offset, by_name.get(name)) for offset, name in _names(self._manuscript.text)]
        return sorted(
            (offset, index)
            for offset, index in (*labelled, *worded)
            if index is not None and not self.statements[index].holds(offset)
        )

    def _attach_proofs(self) -> None:
        results = [s for s in self.statements if s.kind == "result"]
        definitions = [s for s in self.statements if s.kind == "definition"]
        for proof in self._manuscript.blocks_of(BlockKind.PROOF):
            heading_end = proof.start + len(proof.title) + len("Proof ().") if proof.title else 0
            named = [self.statements[index] for index in self.used_in(proof.start, heading_end)]
            above = _just_above(results, proof.start)
            if all(statement.proofs for statement in above):
                # A definition may need a proof that it makes sense.
                above += _just_above(definitions, proof.start)
            owners = [s for s in named if s.kind == "result"]
            owners += [s for s in named if s.kind == "definition"]
            owners += sorted(above, key=lambda statement: statement.span, reverse=True)
            for statement in owners[:1]:
                statement.proofs.append((proof.start, proof.end))

    def _link(self) -> None:
        self._dependents: dict[int, set[int]] = defaultdict(set)
        self._holders = self._holders_of_equations()
        for index, statement in enumerate(self.statements):
            used = {i for span in (statement.span, *statement.proofs) for i in self.used_in(*span)}
            if index in self._holders:
                used.add(self._holders[index])
            elif statement.kind == "equation":
                # The sentence that displays it names what it is derived from.
                sentence = self._sentence_around(statement.span[0])
                used.update(i for i in self.used_in(*sentence) if i < index)
            statement.depends_on = sorted(
                other for other in used if not statement.holds(self.statements[other].span[0])
            )
            for other in statement.depends_on:
                self._dependents[other].add(index)

    def _holders_of_equations(self) -> dict[int, int]:
        """For each equation inside a statement or its proof, that statement."""
        starts = [statement.span[0] for statement in self.statements]
        return {
            inner: index
            for index, statement in enumerate(self.statements)
            if statement.kind not in ("equation", "claim")
            for start, end in (statement.span, *statement.proofs)
            for inner in range(bisect_right(starts, start), bisect_left(starts, end))
            if self.statements[inner].kind == "equation"
        }

    def _sentence_around(self, offset: int) -> Range:
        before = bisect_right(self._clauses, offset, key=lambda clause: clause[0])
        return self._clauses[before - 1] if before else (offset, offset)


def _stretches(*spans: Range) -> set[int]:
    return {at for start, end in spans for at in range(start // _STRETCH, end // _STRETCH + 1)}


def _names(text: str) -> Iterator[tuple[int, str]]:
    """Each "Lemma 4" with its offset, also the later ones of "Lemmas 2, 3 and 4"."""
    for match in _NAMED.finditer(text):
        noun, plural, number = match.groups()
        yield match.start(), f"{noun} {number}"
        end = match.end()
        while plural and (another := _AND_ANOTHER.match(text, end)):
            yield another.start(1), f"{noun} {another[1]}"
            end = another.end()


def _just_above(statements: list[Statement], offset: int) -> list[Statement]:
    before = bisect_left(statements, offset, key=lambda statement: statement.span[0])
    return [
        s for s in statements[max(before - 1, 0) : before] if offset - s.span[1] < _PROOF_DISTANCE
    ]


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


def _clauses(manuscript: Manuscript) -> list[Range]:
    """Sentences, cut also after a displayed equation that a capital letter follows."""
    # Its package brings in every reader, which most turns of a review can do without.
    from referee.manuscript.cited_sources.sentences import sentences

    text = manuscript.text
    displays = manuscript.blocks_of(BlockKind.EQUATION)
    cuts = sorted(gap.end() for block in displays if (gap := _NEW_SENTENCE.match(text, block.end)))
    return [
        (start, start + len(text[start:end].rstrip()))
        for sentence in sentences(manuscript)
        for inner in [cuts[bisect_right(cuts, sentence.start) : bisect_left(cuts, sentence.end)]]
        for start, end in pairwise([sentence.start, *inner, sentence.end])
    ]


def _claims(manuscript: Manuscript, clauses: list[Range]) -> list[Statement]:
    """Sentences outside proofs in which the authors say what they have shown."""
    text, claims = manuscript.text, []
    formal = manuscript.blocks_of(BlockKind.PROOF, BlockKind.THEOREM)
    for start, end in clauses:
        match = _CLAIM.search(text, start, end)
        if not match or (_SHOWS.match(text, match.start()) and _FLOAT.search(text, start, end)):
            continue
        before = bisect_right(formal, match.start(), key=lambda block: block.start)
        if not before or match.start() >= formal[before - 1].end:
            name = f"the claim in {manuscript.place(match.start()) or 'the opening'}"
            claims.append(Statement(name, "claim", (start, end)))
    return claims
