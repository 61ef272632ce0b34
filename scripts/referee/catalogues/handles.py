"""Whether a DOI exists, whichever agency registered it: the handle API of doi.org."""

from collections.abc import Iterable
from contextlib import closing
from urllib.parse import quote

import msgspec
from requests import Response

from referee.catalogues.client import Client, Service, UnavailableError, UnusableAnswerError
from referee.manuscript.identifiers import find_doi, registered_doi

HANDLES = Service("doi.org", "REFEREE_DOI_URL", "https://doi.org", 0.2)

# By HTTP status and response code. Code 200 is a handle that exists without values.
_EXISTS = {(200, 1): True, (200, 200): True, (404, 100): False}


class _Answer(msgspec.Struct, rename="camel"):
    response_code: int


def doi_exists(client: Client, doi: str) -> bool:
    return client.get(HANDLES, f"/api/handles/{doi_path(doi)}", {}, _parse, bool)


def doi_path(doi: str) -> str:
    """A DOI as part of a URL. Its later slashes are escaped, so `/../` in one leads nowhere."""
    prefix, _, suffix = doi.partition("/")
    return f"{prefix}/{quote(suffix, safe='')}"


def resolve_dois(dois: Iterable[str]) -> dict[str, bool | None]:
    """For each DOI as written: True if it resolves, False if it surely does not, else None.

    This uses the network: the caller must have the user's consent.
    """
    with closing(Client()) as client:
        return {written: _resolves(client, written) for written in dict.fromkeys(dois)}


def _resolves(client: Client, written: str) -> bool | None:
    doi = find_doi(written)
    try:
        return doi_exists(client, registered_doi(doi)) if doi else None
    except UnavailableError:
        return None


def _parse(response: Response) -> bool:
    if response.status_code != 404:
        response.raise_for_status()
    code = msgspec.json.decode(response.content, type=_Answer).response_code
    if (response.status_code, code) not in _EXISTS:
        raise UnusableAnswerError(f"answered with response code {code}")
    return _EXISTS[response.status_code, code]
