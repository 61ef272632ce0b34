"""What a host is: something that answers one task, or says what to do about its failure."""

import shutil
from importlib import import_module
from typing import Any, Protocol

from msgspec import Struct

from referee.errors import RefereeError

# The programs that can be named as hosts, in order of preference. Each has a module here.
PROGRAMS = ("claude", "codex")


class Request(Struct, frozen=True):
    role: str
    paper: str  # the text that tasks share, sent first so that it can be cached; may be empty
    prompt: str  # the task, with its other files inlined
    schema: dict[str, Any] | None
    timeout: float  # seconds


class Usage(Struct, frozen=True):
    """What one call was billed. None means that the host did not say."""

    input_tokens: int | None = None  # all of them, the cached ones included
    cached_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None  # US dollars


class Reply(Struct, frozen=True):
    text: str  # not yet validated: it may be prose
    usage: Usage = Usage()


class HostError(RefereeError):
    """A call gave no answer. `usage` is what it cost all the same."""

    def __init__(self, message: str, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.usage = usage or Usage()


class TransientError(HostError):
    """A rate limit, a server error or a time-out: back off, then ask again."""

    def __init__(
        self, message: str, usage: Usage | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(message, usage)
        self.retry_after = retry_after


class FatalHostError(HostError):
    """No call can succeed until the user acts: stop the run, which can be resumed."""


class TaskError(HostError):
    """This attempt at this task failed."""


class Host(Protocol):
    name: str

    def ask(self, request: Request) -> Reply:
        """Answer one task, or raise one of the three errors. Safe to call from many threads."""

    def cancel(self) -> None:
        """Kill the calls in progress. They, and all later ones, raise `FatalHostError`."""


def make_host(spec: str) -> Host:
    """The host named `claude`, `codex`, `claude:MODEL` or `codex:MODEL`."""
    program, _, model = spec.strip().partition(":")
    program = program.lower()
    if program not in PROGRAMS:
        raise RefereeError(
            f"unknown host {spec!r}: use {' or '.join(PROGRAMS)}, with :MODEL to choose a model"
        )
    path = shutil.which(program)
    if path is None:
        raise FatalHostError(f"{program} is not on PATH; install it, or use --host-command")
    host: Host = import_module(f"referee.hosts.{program}").Headless(path, model or None)
    return host


def command_host(command: str) -> Host:
    # Imported here because every host imports this module.
    from referee.hosts.command import CommandHost

    return CommandHost(command)


def default_host() -> Host | None:
    return next((make_host(program) for program in PROGRAMS if shutil.which(program)), None)
