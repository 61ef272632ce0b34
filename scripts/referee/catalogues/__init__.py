"""Crossref, arXiv and OpenAlex: the only code that uses the network, and only with consent."""

from referee.catalogues.handles import resolve_dois

__all__ = ["resolve_dois"]
