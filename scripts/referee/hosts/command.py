"""Any shell command as a host: the task on stdin, the answer on stdout."""

import json

from referee.errors import RefereeError
from referee.hosts.base import FatalHostError, Reply, Request, TaskError, TransientError
from referee.hosts.processes import Processes
from referee.manuscript.files import decode

# The shell's "cannot execute" and "not found", then EX_TEMPFAIL and EX_NOPERM of sysexits.h.
_FAILURES = {126: FatalHostError, 127: FatalHostError, 75: TransientError, 77: FatalHostError}


class CommandHost:
    name = "command"

    def __init__(self, command: str) -> None:
        if not command.strip():
            raise RefereeError("the host command is empty")
        self._command = command
        self._processes = Processes("the host command")

    def ask(self, request: Request) -> Reply:
        finished = self._processes.run(
            self._command,
            "\n\n".join(filter(None, (request.paper, request.prompt))),
            request.timeout,
            {"REFEREE_ROLE": request.role, "REFEREE_SCHEMA": json.dumps(request.schema or {})},
        )
        if finished.status:
            failure = _FAILURES.get(finished.status, TaskError)
            raise failure(f"the host command failed ({finished.complaint})")
        if not finished.output.strip():
            raise TaskError(f"the host command printed nothing ({finished.complaint})")
        try:
            return Reply(decode(finished.output, "the host command's output").text)
        except RefereeError as error:
            raise TaskError(str(error)) from error

    def cancel(self) -> None:
        self._processes.cancel()
