"""Crossref, arXiv and OpenAlex: the only code that uses the network, and only with consent."""

from referee.catalogues.handles import resolve_dois
from referee.catalogues.lookup import check_references
from referee.catalogues.model import Outcome, ReferenceCheck
from referee.catalogues.report import disclosure, findings

__all__ = [
    "Outcome",
    "ReferenceCheck",
    "check_references",
    "disclosure",
    "findings",
    "resolve_dois",
]
