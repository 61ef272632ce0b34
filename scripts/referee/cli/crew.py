"""The options that choose who answers the tasks."""

import signal
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from referee.cli.options import Handler, print_text, progress
from referee.errors import RefereeError
from referee.hosts.base import Host, command_host, make_host
from referee.hosts.crew import Crew
from referee.hosts.driver import drive
from referee.ledger.books import read_books
from referee.ledger.workspace import Workspace
from referee.panel.issue import Status
from referee.panel.tasks import Role
from referee.reports.listing import issue_line, usage_text

NO_HOST = "none"
HAND_OVER = "Next: `referee panel next PAPER --json` hands out the tasks; or pass --host."


class CrewChoice:
    def __init__(
        self,
        host: str | None,
        command: str | None,
        roles: tuple[str, ...],
        parallel: int,
        timeout: float,
    ) -> None:
        if host and command:
            raise RefereeError("give --host or --host-command, not both")
        self._declined = host == NO_HOST
        self._host = command_host(command) if command is not None else None
        if host and not self._declined:
            self._host = make_host(host)
        self._by_role = dict(map(_role_host, roles))
        self._parallel, self._timeout = parallel, timeout

    def crew(self, fallback: Callable[[], Host | None] = lambda: None) -> Crew | None:
        host = self._host or (None if self._declined else fallback())
        if host is None:
            return None
        # Being told to end is handled like Ctrl-C, so that no call is left running.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        return Crew(host, self._by_role, self._parallel, self._timeout)


def crew_options(handler: Handler) -> Handler:
    """Adds the options, and passes them as `hosts`."""

    @click.option("--host", metavar="NAME[:MODEL]", help="claude, codex or none.")
    @click.option("--host-command", metavar="CMD", help="Reads a task on stdin, prints the answer.")
    @click.option(
        "--role-host",
        multiple=True,
        metavar="ROLE=HOST",
        help="Another host for one role, as in skeptic=codex or skeptic=command:CMD.",
    )
    @click.option("--parallel", type=click.IntRange(1, 64), default=4, help="Calls at a time.")
    @click.option(
        "--timeout",
        type=click.FloatRange(min=0, min_open=True, max=86_400),
        default=900.0,
        help="Seconds for one call.",
    )
    @wraps(handler)
    def with_crew(*arguments: Any, **options: Any) -> int | None:
        names = ("host", "host_command", "role_host", "parallel", "timeout")
        hosts = CrewChoice(*(options.pop(name) for name in names))
        return handler(*arguments, hosts=hosts, **options)

    return with_crew


def repair(workspace: Workspace, hosts: CrewChoice, ids: list[str]) -> int:
    """Do the queued fixing and closing if a host was named. Returns how many it left open."""
    crew = hosts.crew()
    if crew is None:
        print_text(HAND_OVER)
        return 0
    with workspace.locked("driver.lock", patience=0):
        progress(f"Used {usage_text(drive(workspace, crew, progress))}.")
    issues = [*map(read_books(workspace).issue, ids)]
    print_text("\n".join(map(issue_line, issues)))
    return sum(issue.status == Status.OPEN for issue in issues)


def _role_host(assignment: str) -> tuple[str, Host]:
    role, _, spec = assignment.partition("=")
    if role not in list(Role) or not spec:
        raise RefereeError(f"--role-host takes ROLE=HOST, where ROLE is one of {', '.join(Role)}")
    kind, _, command = spec.partition(":")
    return role, command_host(command) if kind == "command" else make_host(spec)
