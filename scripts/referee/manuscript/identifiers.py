"""DOIs and arXiv ids, as people write them."""

__lazy_modules__ = ["urllib.parse"]  # few DOIs are percent-encoded

import re
from urllib.parse import unquote

ARXIV_DOI_PREFIX = "10.48550/arxiv."

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d{1,5}){0,3}/[^\s\"“”]{1,200}")
_LATEX_ESCAPES = {r"\textunderscore": "_", r"\textless": "<", r"\textgreater": ">"}
_LATEX_ESCAPE = re.compile(r"(\\text(?:underscore|less|greater)) ?|[\\{}$]")
_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]{2,10}(?:\.[a-z]{2})?/\d{7})(v\d{1,2})?(?!\d)"
_BARE_ARXIV = re.compile(_ARXIV_ID, re.IGNORECASE)
_NAMED_ARXIV = re.compile(
    rf"(?:arxiv(?:\.org/(?:abs|pdf|html)/|[\s:.,]{{0,3}}(?:(?:preprint|e-prints?)[\s:,]{{0,3}})?)"
    rf"|(?<![\w/])abs/){_ARXIV_ID}",
    re.IGNORECASE,
)
_BRACKETS = {")": "(", "]": "[", ">": "<"}


def find_doi(written: str) -> str:
    """The first DOI in a field, a URL or a line of text, in lower case; else ""."""
    plain = _LATEX_ESCAPE.sub(lambda escape: _LATEX_ESCAPES.get(escape[1], ""), written)
    match = _DOI.search(unquote(plain) if "%" in plain else plain)
    # Typesetting turns a DOI's hyphens into dashes.
    doi = re.sub("[‐‑–−]", "-", match[0].lower()) if match else ""
    # Closing punctuation is the sentence's, unless the DOI opened that bracket.
    while doi and (doi[-1] in ".,;:’'" or _closes_nothing(doi)):
        doi = doi[:-1]
    return "" if doi.endswith("/") and doi.count("/") == 1 else doi


def find_arxiv_id(written: str, *, bare: bool = False) -> str:
    """The first arXiv id, without its version; else "". `bare` needs no "arXiv" before it."""
    match = (_BARE_ARXIV if bare else _NAMED_ARXIV).search(written)
    # The subject class of an old id, as in math.GT/0309136, is no part of it.
    return re.sub(r"\.[a-z]{2}/", "/", match[1].lower()) if match else ""


def registered_doi(doi: str) -> str:
    """arXiv registers one DOI for all versions, though exporters often append one."""
    return re.sub(r"v\d+$", "", doi) if doi.startswith(ARXIV_DOI_PREFIX) else doi


def _closes_nothing(doi: str) -> bool:
    last = doi[-1]
    return last in _BRACKETS and doi.count(last) > doi.count(_BRACKETS[last])
