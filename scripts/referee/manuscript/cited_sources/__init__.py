"""The full texts of cited works: which file is which, and what each says about a claim."""

from referee.manuscript.cited_sources.claims import Claim, Evidence, claims_with_passages
from referee.manuscript.cited_sources.passages import Passage
from referee.manuscript.cited_sources.proposals import Proposal, propose_sources, read_source

__all__ = [
    "Claim",
    "Evidence",
    "Passage",
    "Proposal",
    "claims_with_passages",
    "propose_sources",
    "read_source",
]
