"""Processor time and peak memory of whole processes."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

REFEREE = (sys.executable, "-c", "from referee.cli import main; main()")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Bench:
    """Runs commands with bytecode, which the first run of each compiles into `scratch`."""

    def __init__(self, scratch: Path, repeats: int) -> None:
        self.scratch = scratch
        self.repeats = repeats
        self.environment = dict(os.environ, PYTHONPYCACHEPREFIX=str(scratch / "bytecode"))
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def once(self, *command: object) -> Cost:
        with tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                [*map(str, command)], env=self.environment, stdout=subprocess.DEVNULL, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            errors.seek(0)
            said = errors.read().decode()
        if process.returncode not in (0, 1) or "Traceback" in said:
            sys.exit(f"{command} failed: {said}")
        per_megabyte = 10**6 if sys.platform == "darwin" else 10**3
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_megabyte)

    def best(
        self, *commands: Sequence[object], before: Callable[[], object] = object
    ) -> list[Cost]:
        """The least cost of each command. They take turns, so that all meet the same load."""
        costs: list[list[Cost]] = [[] for _ in commands]
        for _ in range(self.repeats):
            for command, so_far in zip(commands, costs, strict=True):
                before()
                so_far.append(self.once(*command))
        return [min(each) for each in costs]
