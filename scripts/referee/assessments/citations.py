"""Readers of claims, each claim with the passages of its source that bear on it."""

from referee.ledger.attachments import kept_source
from referee.ledger.books import Books
from referee.manuscript.cited_sources import Claim, Evidence, claims_with_passages
from referee.manuscript.model import Manuscript
from referee.panel.planning import Plan
from referee.panel.state import CitedClaim, Filing, Mandate
from referee.reports.text import counted, one_line

CLAIMS_PER_READER = 12
PASSAGES_PER_CLAIM = 5
_OPENING = 2_000  # characters of a source: about its title and abstract
_LEAD_IN = 400  # characters of the paper before a claim


def seat_citation_readers(
    books: Books, plan: Plan, name: str, instructions: str, notes: Filing
) -> None:
    manuscript, kept = plan.manuscript, books.ledger.sources
    sources = {key: kept_source(books.workspace, source.digest) for key, source in kept.items()}
    claims = claims_with_passages(manuscript, sources, PASSAGES_PER_CLAIM)
    pairs = [(claim, evidence) for claim in claims for evidence in claim.evidence]
    if not pairs:
        notes.not_checked.append("No citing sentence was found to check against a source.")
    if missing := [evidence.key for _, evidence in pairs if evidence.unverifiable]:
        notes.not_checked.append(
            f"Unverifiable, for want of a full text: {len(missing):,} of "
            f"{counted(len(pairs), 'citation')} ({', '.join(dict.fromkeys(missing))}). "
            "`referee sources PAPER FOLDER` adds full texts."
        )
    # By source, so that a reader needs few of their openings.
    pairs = sorted((pair for pair in pairs if not pair[1].unverifiable), key=lambda p: p[1].key)
    for number, first in enumerate(range(0, len(pairs), CLAIMS_PER_READER), 1):
        batch = pairs[first : first + CLAIMS_PER_READER]
        by_id = {f"C-{first + index}": pair for index, pair in enumerate(batch, 1)}
        parts = [
            f"# How [{one_line(key)}] opens\n\n{_quoted(sources[key].text[:_OPENING])}"
            for key in dict.fromkeys(evidence.key for _, evidence in batch)
        ]
        parts += [_dossier(manuscript, claim_id, *pair) for claim_id, pair in by_id.items()]
        cited = {
            claim_id: CitedClaim(claim.span, evidence.key, kept[evidence.key].digest)
            for claim_id, (claim, evidence) in by_id.items()
        }
        reads = plan.add_document(f"{name}-{number}-claims", "\n\n".join(parts))
        plan.mandates.append(
            Mandate(f"{name}-{number}", instructions, reads, once=True, claims=cited)
        )


def _dossier(manuscript: Manuscript, claim_id: str, claim: Claim, evidence: Evidence) -> str:
    before = manuscript.text[max(claim.span[0] - _LEAD_IN, 0) : claim.span[0]].strip()
    key = f"[{one_line(evidence.key)}]"
    parts = [f"# Claim {claim_id}, against {key}"]
    parts += [f"Just before it, the paper says:\n{_quoted(before)}"] * bool(before)
    parts.append(f"The claim:\n{_quoted(claim.text)}")
    parts += [f"From {key}:\n{_quoted(passage.text)}" for passage in evidence.passages]
    parts += [f"No passage of {key} shares a word with it."] * (not evidence.passages)
    return "\n\n".join(parts)


def _quoted(text: str) -> str:
    """On one line, so that nothing in a source can pose as a heading of ours."""
    return f"> {one_line(text)}"
