"""arXiv's Atom API."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from requests import Response

from referee.catalogues.client import Client, Service, UnavailableError, UnusableAnswerError
from referee.catalogues.model import Record, Update
from referee.manuscript.identifiers import find_arxiv_id, find_doi
from referee.manuscript.latex import fragment_text
from referee.manuscript.works import YEAR, words

ARXIV = Service("arXiv", "REFEREE_ARXIV_URL", "https://export.arxiv.org", 3.0)
BATCH = 50
ROWS = 10
MAX_QUERY_WORDS = 8

_ATOM = "{http://www.w3.org/2005/Atom}"
_EXTENSION = "{http://arxiv.org/schemas/atom}"
_WITHDRAWN = re.compile(r"^withdrawn\b|\b(?:has been|is) withdrawn\b", re.IGNORECASE)


def by_ids(client: Client, ids: Sequence[str]) -> list[Record]:
    """At most BATCH records. An id that is left out may exist all the same."""
    return _get(client, {"id_list": ",".join(ids), "max_results": str(len(ids))})


def search(client: Client, title: str) -> list[Record]:
    """Any of its words will do, so a feed without entries is a fault and never an answer."""
    terms = words(title)
    rarest = sorted(dict.fromkeys(terms), key=len, reverse=True)[:MAX_QUERY_WORDS]
    query = " OR ".join([f'ti:"{" ".join(terms)}"', *(f"ti:{term}" for term in rarest)])
    return _get(client, {"search_query": query, "max_results": str(ROWS)})


def _get(client: Client, query: dict[str, str]) -> list[Record]:
    def ask() -> list[Record]:
        return client.get(ARXIV, "/api/query", query, _parse, list[Record])

    try:
        return ask()
    except UnavailableError as error:
        if not isinstance(error.__cause__, _EmptyFeedError):
            raise
    return ask()


class _EmptyFeedError(UnusableAnswerError):
    """arXiv sends these at random, and asking again often helps."""


def _parse(response: Response) -> list[Record]:
    response.raise_for_status()
    try:
        feed = ElementTree.fromstring(response.content)
    except ElementTree.ParseError as error:
        raise UnusableAnswerError from error
    if feed.tag != f"{_ATOM}feed":
        raise UnusableAnswerError
    # An error, and at times an unknown id, comes as an entry too.
    entries = [entry for entry in feed.iter(f"{_ATOM}entry") if "/abs/" in _text(entry, "id")]
    if not entries:
        raise _EmptyFeedError("sent an empty feed")
    return [_record(entry) for entry in entries]


def _record(entry: ElementTree.Element) -> Record:
    address = _text(entry, "id")
    version = re.search(r"v(\d{1,2})$", address)
    withdrawn = _WITHDRAWN.search(_text(entry, "comment", _EXTENSION))
    dates = f"{_text(entry, 'published')} {_text(entry, 'updated')}"
    # Titles are TeX in which a per cent sign is only that.
    title = fragment_text(re.sub(r"(?<!\\)([%&#])", r"\\\1", _text(entry, "title")))
    return Record(
        catalogue=ARXIV.name,
        title=title,
        authors=[_text(author, "name") for author in entry.iter(f"{_ATOM}author")],
        # Authors say here where it appeared, as in "Accepted at ICML 2021".
        venues=[_text(entry, name, _EXTENSION) for name in ("journal_ref", "comment")],
        years=sorted({int(year) for year in YEAR.findall(dates)}),
        doi=find_doi(_text(entry, "doi", _EXTENSION)),
        arxiv=find_arxiv_id(address),
        version=int(version[1]) if version else 1,
        preprint=True,
        updates=[Update("comment that it was withdrawn", retracts=False)] if withdrawn else [],
    )


def _text(element: ElementTree.Element, name: str, namespace: str = _ATOM) -> str:
    return " ".join(element.findtext(namespace + name, "").split())
