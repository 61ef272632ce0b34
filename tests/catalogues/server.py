"""A loopback stand-in for Crossref, arXiv, OpenAlex and doi.org, in their documented shapes."""

import json
import re
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import log
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from referee.manuscript.works import words

SERVICES = ("crossref", "arxiv", "openalex", "doi")
KEY = "key-for-tests"
JSON = {"Content-Type": "application/json"}
HTML = {"Content-Type": "text/html"}
CHALLENGE = (200, HTML, "<!DOCTYPE html><html><body>Checking your browser<br></body></html>")


def feed(entries=(), status=200):
    body = (
        '<?xml version="1.0" encoding="utf-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:arxiv="http://arxiv.org/schemas/atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"><title>ArXiv Query</title>'
        f"<opensearch:totalResults>{len(entries)}</opensearch:totalResults>"
        f"{''.join(entries)}</feed>"
    )
    return status, {"Content-Type": "application/atom+xml"}, body


ARXIV_ERROR = feed(
    [
        "<entry><id>http://arxiv.org/api/errors#incorrect_id_format</id><title>Error</title>"
        "<author><name>arXiv api core</name></author></entry>"
    ],
    400,
)


class Shelf:
    """Items ranked by the rarity of the words that they share with a query."""

    def __init__(self):
        self.items = []
        self.postings = defaultdict(list)

    def add(self, item, text):
        for word in set(words(text)):
            self.postings[word].append(len(self.items))
        self.items.append(item)

    def search(self, query):
        scores = Counter()
        for word in sorted(set(words(query))):
            for at in self.postings.get(word, ()):
                scores[at] += log(1 + len(self.items) / len(self.postings[word]))
        return [self.items[at] for at, _ in scores.most_common()]


@dataclass
class Request:
    service: str
    path: str
    query: dict


@dataclass
class Catalogues:
    requests: list = field(default_factory=list)
    faults: dict = field(default_factory=lambda: defaultdict(list))  # answers to give first
    outages: dict = field(default_factory=dict)  # the answer to give always
    headers: dict = field(default_factory=dict)
    handles: set = field(default_factory=set)
    works: dict = field(default_factory=dict)
    preprints: dict = field(default_factory=dict)
    shelves: dict = field(default_factory=lambda: defaultdict(Shelf))

    def publish(self, doi, title, authors, venue, year, **more):
        names = [name.rpartition(" ") for name in authors]
        work = {
            "DOI": doi,
            "type": "journal-article",
            "title": [title],
            "author": [{"given": given, "family": family} for given, _, family in names],
            "container-title": [venue] if venue else [],
            "issued": {"date-parts": [[year, 3]]},
        } | {name.replace("_", "-"): value for name, value in more.items()}
        self.works[doi.lower()] = work
        self.handles.add(doi.lower())
        self.shelves["crossref"].add(work, f"{title} {' '.join(authors)} {venue} {year}")
        self.shelves["venues"].add(work, " ".join([venue, *work.get("short-container-title", [])]))

    def post(self, arxiv, title, authors, year, version=1, doi="", comment=""):
        entry = (
            f"<entry><id>http://arxiv.org/abs/{arxiv}v{version}</id>"
            f"<published>{year}-02-27T16:02:02Z</published><updated>{year}-06-25T17:09:59Z</updated>"
            f"<title>\n  {escape(title)}\n</title>"
            + "".join(f"<author><name>{escape(name)}</name></author>" for name in authors)
            + (f"<arxiv:doi>{doi}</arxiv:doi>" if doi else "")
            + f"<arxiv:comment>{comment}</arxiv:comment></entry>"
        )
        self.preprints[arxiv] = self.preprints[f"{arxiv}v{version}"] = entry
        self.handles.add(f"10.48550/arxiv.{arxiv}")
        self.shelves["arxiv"].add(entry, title)

    def index(self, title, authors, venue, year, **more):
        work = {
            "doi": None,
            "title": title,
            "type": "article",
            "publication_year": year,
            "authorships": [{"author": {"display_name": name}} for name in authors],
            "primary_location": {"source": {"display_name": venue} if venue else None},
            "is_retracted": False,
        }
        self.shelves["openalex"].add(work | more, title)

    def answer(self, request):
        self.requests.append(request)
        if self.faults[request.service]:
            return self.faults[request.service].pop(0)
        respond = getattr(self, f"_{request.service}")
        return self.outages.get(request.service) or respond(request.path, request.query)

    def _crossref(self, path, query):
        if path != "works":
            message = self.works.get(path.removeprefix("works/").lower())
            if not message:
                return 404, {"Content-Type": "text/plain"}, "Resource not found."
        else:
            if "query.bibliographic" in query:
                items = self.shelves["crossref"].search(query["query.bibliographic"])
            else:
                year = int(re.search(r"from-pub-date:(\d+)", query["filter"])[1])
                items = self.shelves["venues"].search(query["query.container-title"])
                items = [item for item in items if item["issued"]["date-parts"][0][0] == year]
            message = {"total-results": len(items), "items": items[: int(query["rows"])]}
        return 200, JSON | self.headers, json.dumps({"status": "ok", "message": message})

    def _arxiv(self, path, query):
        if "id_list" in query:
            ids = query["id_list"].split(",")
            if any(re.match(r"\d\d(?:00|1[3-9]|[2-9]\d)\.", one) for one in ids):
                return ARXIV_ERROR
            entries = [self.preprints[one] for one in reversed(ids) if one in self.preprints]
        else:
            shelf = self.shelves["arxiv"]
            # The real archive has some title with any word, which this small one may not.
            entries = shelf.search(query["search_query"].replace(" OR ", " ")) or shelf.items[:1]
        return feed(entries[: int(query.get("max_results", 10))])

    def _openalex(self, path, query):
        if query.get("api_key") != KEY:
            return 401, JSON, json.dumps({"error": f"Invalid key {query.get('api_key')}"})
        results = self.shelves["openalex"].search(query["search"])[: int(query["per_page"])]
        return 200, JSON, json.dumps({"meta": {"count": len(results)}, "results": results})

    def _doi(self, path, query):
        doi = path.removeprefix("api/handles/")
        status, code = (200, 1) if doi.lower() in self.handles else (404, 100)
        return status, JSON, json.dumps({"responseCode": code, "handle": doi})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        _, service, path = unquote(url.path).split("/", 2)
        request = Request(service, path, dict(parse_qsl(url.query)))
        status, headers, text = self.server.catalogues.answer(request)
        if status is None:
            self.close_connection = True
            return
        body = text.encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, catalogues):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.catalogues = catalogues

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def environment(self, cache):
        """Points every service here, past any proxy, with no key of the user's."""
        base = f"http://127.0.0.1:{self.server_port}"
        return {f"REFEREE_{name.upper()}_URL": f"{base}/{name}" for name in SERVICES} | {
            "REFEREE_CACHE_DIR": str(cache),
            "REFEREE_MAILTO": "",
            "OPENALEX_API_KEY": "",
            "no_proxy": "127.0.0.1",
        }
