"""Crossref, arXiv and OpenAlex: the only code that uses the network."""
