"""Runs a host's programs so that a time-out or Ctrl-C leaves nothing running."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from msgspec import Struct

from referee.hosts.base import FatalHostError, TransientError

_LONGEST_COMPLAINT = 300


class Finished(Struct, frozen=True):
    status: int
    output: bytes
    errors: bytes

    @property
    def complaint(self) -> str:
        """How the program ended, and the last that it wrote to stderr."""
        ending = f"exit {self.status}" if self.status >= 0 else f"killed by signal {-self.status}"
        said = " ".join(self.errors.decode(errors="replace").split())[-_LONGEST_COMPLAINT:]
        return f"{ending}: {said}" if said else ending


class Processes:
    def __init__(self, name: str) -> None:
        self._name = name
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._cancelled = False

    def run(
        self,
        command: str | Sequence[str],
        text: str,
        timeout: float,
        variables: Mapping[str, str],
        folder: Path | None = None,
    ) -> Finished:
        """Run a shell line or an argument list, with `text` on stdin."""
        # Files, not pipes: a server that the program leaves behind would hold a pipe open.
        with TemporaryFile() as source, TemporaryFile() as output, TemporaryFile() as errors:
            source.write(text.encode(errors="replace"))
            source.seek(0)
            with self._lock:
                self._stop_if_cancelled()
                try:
                    process = subprocess.Popen(
                        command,
                        shell=isinstance(command, str),
                        stdin=source,
                        stdout=output,
                        stderr=errors,
                        cwd=folder,
                        env={**os.environ, **variables},
                        start_new_session=True,
                    )
                except OSError as error:
                    raise FatalHostError(f"cannot run {self._name}: {error.strerror}") from error
                self._running.add(process)
            status = self._wait(process, timeout)
            output.seek(0)
            errors.seek(0)
            return Finished(status, output.read(), errors.read())

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            for process in self._running:
                _kill(process)

    def _wait(self, process: subprocess.Popen[bytes], timeout: float) -> int:
        try:
            status = process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise TransientError(f"{self._name} gave no answer in {timeout:g} s") from None
        finally:
            with self._lock:
                self._running.discard(process)
                _kill(process)
            process.wait()
        # An answer that arrived before the cancellation has been paid for.
        if status:
            self._stop_if_cancelled()
        return status

    def _stop_if_cancelled(self) -> None:
        if self._cancelled:
            raise FatalHostError(f"{self._name} was stopped")


def _kill(process: subprocess.Popen[bytes]) -> None:
    """End a process that is still running, with everything that it started."""
    if process.returncode is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        # macOS refuses to signal a group whose members have all exited.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
