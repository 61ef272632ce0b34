"""Crossref's REST API."""

import html
import os
import re

import msgspec
from msgspec import Struct, field
from requests import Response

from referee.catalogues.client import Client, Service
from referee.catalogues.handles import doi_path
from referee.catalogues.model import Record, Update

CROSSREF = Service("Crossref", "REFEREE_CROSSREF_URL", "https://api.crossref.org", 1.0)
ROWS = 10
MAX_QUERY_CHARACTERS = 500

# Seconds between requests, by whether it is a list and whether a contact address is given.
_INTERVALS = {(False, False): 1 / 5, (False, True): 1 / 10, (True, False): 1, (True, True): 1 / 3}
# Whether each kind of notice takes the work back. Corrections are no cause for alarm.
_RETRACTS = {
    "retraction": True,
    "withdrawal": True,
    "removal": True,
    "partial retraction": False,
    "expression of concern": False,
}
_RETRACTED_TITLE = re.compile(r"^(?:RETRACTED|WITHDRAWN)(?: ARTICLE| CHAPTER)?: ?")
# These repeat the title of the work that they are about.
_ABOUT_ANOTHER_WORK = frozenset({"peer-review", "component", "dataset", "grant"})
_BOOKS = frozenset({"book", "monograph", "edited-book", "reference-book", "proceedings"})
_TAG = re.compile(r"</?[a-zA-Z][\w:-]*(?:\s[^<>]*)?/?>")


class _Date(Struct, rename="kebab"):
    date_parts: list[list[int | None]] = []


class _Name(Struct):
    given: str = ""
    family: str = ""
    name: str = ""  # of an organisation or an event


class _Notice(Struct):
    type: str = ""
    doi: str = field(name="DOI", default="")


class _Work(Struct, rename="kebab"):
    doi: str = field(name="DOI")
    type: str = ""
    title: list[str] = []
    subtitle: list[str] = []
    author: list[_Name] = []
    container_title: list[str] = []
    short_container_title: list[str] = []
    event: _Name = field(default_factory=_Name)
    issued: _Date = field(default_factory=_Date)
    published_print: _Date = field(default_factory=_Date)
    published_online: _Date = field(default_factory=_Date)
    volume: str = ""
    page: str = ""
    article_number: str = ""
    updated_by: list[_Notice] = []


class _List(Struct):
    items: list[_Work]


class _Envelope[T](Struct):
    message: T


def by_doi(client: Client, doi: str) -> list[Record]:
    """The record, or none: which is also the answer for another agency's DOI."""
    return _get(client, f"/works/{doi_path(doi)}", {})


def search(client: Client, citation: str) -> list[Record]:
    query = {"query.bibliographic": citation[:MAX_QUERY_CHARACTERS], "rows": str(ROWS)}
    return _get(client, "/works", query)


def sample_of(client: Client, venue: str, year: int) -> list[Record]:
    """Works of that year from venues with such a name."""
    query = {
        "query.container-title": venue[:MAX_QUERY_CHARACTERS],
        "filter": f"from-pub-date:{year},until-pub-date:{year}",
        "rows": str(ROWS),
    }
    return _get(client, "/works", query)


def _get(client: Client, path: str, query: dict[str, str]) -> list[Record]:
    contact = os.environ.get("REFEREE_MAILTO")
    service = CROSSREF._replace(interval=_INTERVALS[bool(query), bool(contact)])
    parse = _parse_list if query else _parse_one
    return client.get(
        service, path, query, parse, list[Record], {"mailto": contact} if contact else None
    )


def _parse_one(response: Response) -> list[Record]:
    # Crossref's own 404 is plain text; one in HTML comes from something in between.
    if response.status_code == 404 and "html" not in response.headers.get("Content-Type", ""):
        return []
    response.raise_for_status()
    return [_record(msgspec.json.decode(response.content, type=_Envelope[_Work]).message)]


def _parse_list(response: Response) -> list[Record]:
    response.raise_for_status()
    works = msgspec.json.decode(response.content, type=_Envelope[_List]).message.items
    return [_record(work) for work in works if work.type not in _ABOUT_ANOTHER_WORK]


def _record(work: _Work) -> Record:
    title = ": ".join(_plain(part) for part in work.title[:1] + work.subtitle[:1] if part)
    dates = (work.issued, work.published_print, work.published_online)
    venues = [*work.container_title, *work.short_container_title, work.event.name]
    return Record(
        catalogue=CROSSREF.name,
        title=_RETRACTED_TITLE.sub("", title),
        authors=[_plain(f"{one.given} {one.family} {one.name}") for one in work.author],
        venues=[_plain(venue) for venue in venues if venue],
        years=sorted({day[0] for date in dates for day in date.date_parts if day and day[0]}),
        volume=work.volume,
        pages=work.page or work.article_number,
        doi=work.doi.lower(),
        preprint=work.type == "posted-content",
        book=work.type in _BOOKS,
        updates=_updates(work, title),
    )


def _updates(work: _Work, title: str) -> list[Update]:
    # The publisher and Retraction Watch often both report the one notice.
    notices = {re.sub("[_-]", " ", notice.type.lower()): notice.doi for notice in work.updated_by}
    if _RETRACTED_TITLE.match(title) and not any(map(_RETRACTS.get, notices)):
        notices["retraction"] = ""
    stands = "reinstatement" not in notices
    return [
        Update(kind, _RETRACTS[kind] and stands, doi)
        for kind, doi in notices.items()
        if kind in _RETRACTS
    ]


def _plain(markup: str) -> str:
    # Publishers deposit JATS and MathML, some of it escaped twice.
    return " ".join(html.unescape(_TAG.sub("", html.unescape(markup))).split())
