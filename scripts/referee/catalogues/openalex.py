"""OpenAlex's works API, which is used only with a key."""

import os

import msgspec
from msgspec import Struct
from requests import Response

from referee.catalogues.client import Client, Service
from referee.catalogues.model import Record, Update
from referee.manuscript.identifiers import ARXIV_DOI_PREFIX, find_doi
from referee.manuscript.works import words

OPENALEX = Service("OpenAlex", "REFEREE_OPENALEX_URL", "https://api.openalex.org", 0.1)
ROWS = 10

_FIELDS = "doi,title,type,publication_year,authorships,primary_location,is_retracted"


class _Named(Struct):
    display_name: str | None = None


class _Authorship(Struct):
    author: _Named
    raw_author_name: str | None = None


class _Location(Struct):
    source: _Named | None = None


class _Work(Struct):
    doi: str | None = None
    title: str | None = None
    type: str | None = None
    publication_year: int | None = None
    authorships: list[_Authorship] = []
    primary_location: _Location | None = None
    is_retracted: bool | None = None


class _Page(Struct):
    results: list[_Work]


def api_key() -> str:
    return os.environ.get("OPENALEX_API_KEY", "").strip()


def search(client: Client, title: str) -> list[Record]:
    # Bare lower-case words, since commas, bars and capitalised operators are query syntax.
    query = {"search": " ".join(words(title)), "per_page": str(ROWS), "select": _FIELDS}
    return client.get(OPENALEX, "/works", query, _parse, list[Record], {"api_key": api_key()})


def _parse(response: Response) -> list[Record]:
    response.raise_for_status()
    return [_record(work) for work in msgspec.json.decode(response.content, type=_Page).results]


def _record(work: _Work) -> Record:
    source = work.primary_location.source if work.primary_location else None
    doi = find_doi(work.doi or "")
    # OpenAlex has marked corrections as retractions, so only Crossref's word retracts.
    doubt = Update("retraction mark that Crossref does not confirm", retracts=False)
    return Record(
        catalogue=OPENALEX.name,
        title=work.title or "",
        authors=[one.raw_author_name or one.author.display_name or "" for one in work.authorships],
        venues=[source.display_name] if source and source.display_name else [],
        years=[work.publication_year] if work.publication_year else [],
        doi="" if doi.startswith(ARXIV_DOI_PREFIX) else doi,
        preprint=work.type == "preprint" or doi.startswith(ARXIV_DOI_PREFIX),
        book=work.type == "book",
        updates=[doubt] if work.is_retracted else [],
    )
