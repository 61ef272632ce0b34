"""Requests to the catalogues: paced, retried, cached, and honest about failure."""

import os
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from referee import __version__
from referee.manuscript.files import digest

CACHE_SECONDS = 24 * 3600  # short, so that a retraction or a new record shows by the next day
TIMEOUT_SECONDS = (10, 40)  # to connect, to read
RETRIES = 3
MAX_RETRY_AFTER_SECONDS = 60
MAX_FAILURES_IN_A_ROW = 4  # then the service is left alone for the rest of the run


class Service(NamedTuple):
    name: str
    variable: str  # overrides `default_url`
    default_url: str
    interval: float  # seconds between requests

    @property
    def url(self) -> str:
        return (os.environ.get(self.variable) or self.default_url).rstrip("/")


class UnavailableError(Exception):
    """A catalogue gave no usable answer, which says nothing about the reference."""


class UnusableAnswerError(Exception):
    """Raised by a parser for a well-formed answer that cannot be believed."""


class _PatientRetry(Retry):
    def get_backoff_time(self) -> float:
        """urllib3 sends its first retry at once, which would break the service's pace."""
        return max(super().get_backoff_time(), self.backoff_factor)


class Client:
    """One run's connection to the catalogues. It sends one request at a time."""

    def __init__(self) -> None:
        cache = os.environ.get("REFEREE_CACHE_DIR") or platformdirs.user_cache_path("referee")
        self._cache = Path(cache, "catalogues")
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"paper-referee/{__version__}"
        self._adapter = HTTPAdapter()
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, self._adapter)
        self._ready_at: dict[str, float] = {}
        self._failures: defaultdict[str, list[str]] = defaultdict(list)

    def close(self) -> None:
        self._session.close()

    def get[T](
        self,
        service: Service,
        path: str,
        query: Mapping[str, str],
        parse: Callable[[requests.Response], T],
        shape: type[T],
        private: Mapping[str, str] | None = None,
    ) -> T:
        """The parsed answer. `private` parameters reach neither the cache nor a message."""
        request = [__version__, service.url, path, query]
        file = self._cache / f"{digest(msgspec.json.encode(request))}.json"
        with suppress(OSError, msgspec.DecodeError):
            if time.time() - file.stat().st_mtime < CACHE_SECONDS:
                return msgspec.json.decode(file.read_bytes(), type=shape)
        failures = self._failures[service.name]
        if len(failures) >= MAX_FAILURES_IN_A_ROW:
            raise UnavailableError(failures[-1])
        try:
            answer = parse(self._send(service, path, {**query, **(private or {})}))
        except (requests.RequestException, msgspec.DecodeError, UnusableAnswerError) as error:
            failures.append(f"{service.name} {_cause(error)}")
            # The errors of requests quote the URL, key included, so none is kept as the cause.
            cause = error if isinstance(error, UnusableAnswerError) else None
            raise UnavailableError(failures[-1]) from cause
        failures.clear()
        self._store(file, answer)
        return answer

    def _send(self, service: Service, path: str, query: Mapping[str, str]) -> requests.Response:
        self._adapter.max_retries = _retry(service)
        time.sleep(max(0.0, self._ready_at.get(service.name, 0.0) - time.monotonic()))
        interval = service.interval
        try:
            response = self._session.get(service.url + path, params=query, timeout=TIMEOUT_SECONDS)
            interval = max(interval, _advertised_interval(response.headers))
        finally:
            self._ready_at[service.name] = time.monotonic() + interval
        return response

    def _store(self, file: Path, answer: object) -> None:
        # A sandbox may forbid the write; the answer is no worse for that.
        with suppress(OSError):
            self._cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._cache, delete=False) as draft:
                draft.write(msgspec.json.encode(answer))
            Path(draft.name).replace(file)


def _retry(service: Service) -> Retry:
    return _PatientRetry(
        total=RETRIES,
        connect=1,
        read=1,
        backoff_factor=max(service.interval, 1.0),
        status_forcelist=(429, 500, 502, 503, 504),
        raise_on_status=False,
        retry_after_max=MAX_RETRY_AFTER_SECONDS,
    )


def _advertised_interval(headers: Mapping[str, str]) -> float:
    """Crossref announces its current limit as so many requests in so many seconds."""
    limit = f"{headers.get('x-rate-limit-limit')}/{headers.get('x-rate-limit-interval')}"
    match = re.fullmatch(r"([1-9]\d{0,5})/(\d{1,5})s", limit)
    return min(int(match[2]) / int(match[1]), MAX_RETRY_AFTER_SECONDS) if match else 0.0


def _cause(error: Exception) -> str:
    if isinstance(error, UnusableAnswerError) and error.args:
        return str(error)
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"answered with HTTP {error.response.status_code}"
    if isinstance(error, requests.RequestException):
        return "could not be reached"
    return "sent something other than its data, such as a challenge page"
