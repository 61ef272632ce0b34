"""Serves one paper's page. It writes the paper, so it answers only its own page on loopback.

The token keeps out other users of the machine, the Host check a site that points its name at
loopback, and the Origin check any other page in the browser.
"""

import re
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl

import msgspec

from referee.errors import RefereeError, explain
from referee.web.actions import Action
from referee.web.desk import Answer, Desk

MAX_BODY_BYTES = 2_000_000
_LOOPBACK = "127.0.0.1"
# Any port, so that a tunnel to another machine works.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::[0-9]{1,5})?")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _RefusedError(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        self.status, self.reason = status, reason


class _Place(msgspec.Struct):
    file: str
    line: int
    last: int


class Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = True

    def __init__(self, desk: Desk, port: int = 0) -> None:
        self.desk, self.token = desk, secrets.token_urlsafe(24)
        self.turn = threading.Lock()  # the readers of papers are not made for threads
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            raise RefereeError(f"cannot listen on port {port}: {error.strerror}") from error

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}/{self.token}/"

    def server_close(self) -> None:
        """Lets a patch that is being written finish."""
        with self.turn:
            super().server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        self._answer(self._get)

    def do_POST(self) -> None:
        self._answer(self._post)

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing, as every address holds the token."""

    def _get(self, route: str, query: dict[str, str]) -> Answer | str:
        desk = self.server.desk
        with self.server.turn:
            match route:
                case "":
                    return desk.page()
                case "content":
                    return desk.content(query.get("seen", ""))
                case "source":
                    place = msgspec.convert(query, _Place, strict=False)
                    return desk.source(place.file, place.line, place.last)
        raise _RefusedError(HTTPStatus.NOT_FOUND, "there is no such page")

    def _post(self, route: str, _query: dict[str, str]) -> Answer:
        if self.headers["Origin"] != f"http://{self.headers['Host']}":
            raise _RefusedError(HTTPStatus.FORBIDDEN, "only the report's own page may change it")
        if route != "act":
            raise _RefusedError(HTTPStatus.NOT_FOUND, "there is no such page")
        length = msgspec.convert(self.headers.get("Content-Length", ""), int, strict=False)
        if not 0 <= length <= MAX_BODY_BYTES:
            limit = f"a request is limited to {MAX_BODY_BYTES:,} bytes"
            raise _RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
        action: Action = msgspec.json.decode(self.rfile.read(length), type=Action)
        with self.server.turn:
            return self.server.desk.act(action)

    def _route(self) -> tuple[str, dict[str, str]]:
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            raise _RefusedError(HTTPStatus.FORBIDDEN, "this server answers only on loopback")
        path, _, query = self.path.partition("?")
        token, slash, route = path.removeprefix("/").partition("/")
        if not (slash and secrets.compare_digest(token.encode(), self.server.token.encode())):
            reason = "open the whole address that `referee serve` printed"
            raise _RefusedError(HTTPStatus.FORBIDDEN, reason)
        return route, dict(parse_qsl(query))

    def _answer(self, method: Callable[[str, dict[str, str]], Answer | str]) -> None:
        try:
            status, answer = HTTPStatus.OK, method(*self._route())
        except _RefusedError as refusal:
            status, answer = refusal.status, {"refusals": [refusal.reason]}
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            status, answer = HTTPStatus.BAD_REQUEST, {"refusals": [f"a bad request: {error}"]}
        except (RefereeError, OSError) as error:
            status, answer = HTTPStatus.CONFLICT, {"refusals": [explain(error)]}
        if isinstance(answer, str):
            kind, body = "text/html; charset=utf-8", answer.encode()
        else:
            kind, body = "application/json", msgspec.json.encode(answer)
        # The tab may have been closed meanwhile.
        with suppress(ConnectionError):
            self.send_response(status)
            for header in (_HEADERS | {"Content-Type": kind, "Content-Length": len(body)}).items():
                self.send_header(header[0], str(header[1]))
            self.end_headers()
            self.wfile.write(body)
