"""Readers of proofs, each with every statement that its proofs use."""

from bisect import bisect_left

from referee.manuscript.model import BlockKind
from referee.panel.inventory import Inventory, Range
from referee.panel.planning import Plan
from referee.panel.segments import context_for, excerpt, segments_of
from referee.panel.state import Filing, Mandate

# In characters. A segment's proofs would have to name about a hundred statements to fill it.
MOST_CONTEXT = 56_000


def seat_proof_readers(plan: Plan, name: str, instructions: str, notes: Filing) -> None:
    manuscript, inventory = plan.manuscript, Inventory(plan.manuscript)
    formal = manuscript.blocks_of(BlockKind.PROOF, BlockKind.THEOREM, BlockKind.EQUATION)
    starts = sorted(block.start for block in formal)
    segments = segments_of(manuscript)
    # Where the format shows no structure, any part may hold a proof.
    spans = [
        segment.span
        for segment in segments
        if not formal or bisect_left(starts, segment.span[0]) < bisect_left(starts, segment.span[1])
    ]
    if left_out := len(segments) - len(spans):
        notes.not_checked.append(
            f"{left_out} of {len(segments)} parts have no statement, proof or displayed equation, "
            "and were not read for proofs."
        )
    for number, span in enumerate(spans, 1):
        reader = f"{name}-{number}"
        documents = {
            "context": context_for(manuscript, inventory, [span], MOST_CONTEXT),
            "dependencies": _dependencies(inventory, span),
            "your-part": excerpt(manuscript, [span]),
        }
        reads = [
            page
            for stem, text in documents.items()
            if text
            for page in plan.add_document(f"{reader}-{stem}", text)
        ]
        plan.mandates.append(Mandate(reader, instructions, reads))


def _dependencies(inventory: Inventory, span: Range) -> str:
    statements, lines = inventory.statements, []
    for statement in statements:
        here = any(span[0] <= start < span[1] for start, _ in (statement.span, *statement.proofs))
        if statement.kind == "result" and here:
            uses = ", ".join(statements[index].name for index in statement.depends_on)
            fallen = inventory.falls_with(statement.span[0])
            bears = ", ".join(name for name in fallen if name != statement.name)
            away = any(not span[0] <= start < span[1] for start, _ in statement.proofs)
            lines.append(
                f"- {statement.name}. Names: {uses or 'nothing'}. Named, through any chain, by: "
                f"{bears or 'nothing'}.{' Its proof is in another part.' * away}\n"
            )
    return "".join(lines)
