"""The hosts of one command: which answers each role, and how patiently they are asked."""

import threading
import time
from collections.abc import Callable
from typing import Any

from msgspec import Struct, field, structs

from referee.errors import RefereeError
from referee.hosts.base import Host, Reply, Request, TaskError, TransientError
from referee.panel.tasks import ATTEMPT_LIMIT, Answer, BadAnswerError, parse_answer
from referee.schemas import violation

Tell = Callable[[str], None]

BACK_OFF = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0)  # seconds; over a minute, which most rate limits count
_LONGEST_WAIT = 120.0


class Crew(Struct):
    host: Host
    by_role: dict[str, Host] = {}
    parallel: int = 4
    timeout: float = 900.0  # seconds for one call
    stopped: threading.Event = field(default_factory=threading.Event)

    @property
    def names(self) -> dict[str, str]:
        return {"host": self.host.name} | {role: host.name for role, host in self.by_role.items()}

    def ask(self, request: Request, tell: Tell) -> Reply:
        """One answer, waiting out a busy host. A call that ran out of time is a failed attempt."""
        host = self.by_role.get(request.role, self.host)
        for pause in BACK_OFF:
            began = time.monotonic()
            try:
                return host.ask(request)
            except TransientError as error:
                if time.monotonic() - began >= request.timeout:
                    raise TaskError(str(error), error.usage) from error
                pause = min(error.retry_after or pause, _LONGEST_WAIT)
                tell(f"{error}; asking again in {pause:.0f} s")
                if self.stopped.wait(pause):
                    raise
        return host.ask(request)

    def consult(
        self, role: str, paper: str, prompt: str, schema: dict[str, Any], tell: Tell
    ) -> Answer:
        """A valid answer to a question that belongs to no run."""
        request = first = Request(role, paper, prompt, schema, self.timeout)
        for _ in range(ATTEMPT_LIMIT):
            try:
                answer = parse_answer(self.ask(request, tell).text, schema)
                problem = violation(answer, schema)
            except (BadAnswerError, TaskError) as error:
                problem = str(error)
            if problem is None:
                return answer
            tell(f"{role}: {problem}")
            again = f"{request.prompt}\n\nAn earlier answer could not be used: {problem}"
            request = structs.replace(first, prompt=again)
        raise RefereeError(f"the {role} gave no usable answer: {problem}")

    def cancel(self) -> None:
        self.stopped.set()
        for host in (self.host, *self.by_role.values()):
            host.cancel()
