"""Processor time and peak memory, which other work on the machine disturbs least."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

REFEREE = (Path(sys.executable).with_name("referee"),)


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def least_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The time of a call in this process, with the garbage collector off."""
    return min(timeit.repeat(work, timer=time.process_time, repeat=repeats, number=1))


def cost_of(process: subprocess.Popen[bytes]) -> Cost:
    """Waits for the process to end."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 10**6)


class Bench:
    """Runs commands with bytecode, which the first run of each compiles into `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self.output = scratch / "output"  # what the latest command printed
        self.environment = dict(
            os.environ,
            PYTHONPYCACHEPREFIX=str(scratch / "bytecode"),
            XDG_CACHE_HOME=str(scratch / "cache"),
        )
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def once(self, *command: object) -> Cost:
        with tempfile.TemporaryFile() as errors, self.output.open("wb") as output:
            process = subprocess.Popen(
                [*map(str, command)], env=self.environment, stdout=output, stderr=errors
            )
            cost = cost_of(process)
            errors.seek(0)
            said = errors.read().decode()
        if process.returncode not in (0, 1) or "Traceback" in said:
            sys.exit(f"{command} failed: {said}")
        return cost

    def best(self, *commands: Sequence[object], repeats: int) -> list[Cost]:
        """The least cost of each command. They take turns, so that all meet the same load."""
        turns = [[self.once(*command) for command in commands] for _ in range(repeats)]
        return [min(costs) for costs in zip(*turns, strict=True)]
