"""A session over MCP, timed call by call in one running server. Needs Linux."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.speed.commands import Session
from benchmarks.speed.papers import PASSAGE
from benchmarks.speed.timing import REFEREE, Bench, Cost, cost_of
from tests import scripted

_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


def serve(bench: Bench, main: Path) -> dict[str, Cost]:
    """The time of each tool, with the peak memory of the whole session."""
    session = Session(bench, REFEREE, main)
    server = _Server(bench, main)
    server.call("check")
    server.call("verify_quote", quote=PASSAGE)
    server.call("start_review")
    task = server.call("next_tasks")["tasks"][0]["id"]
    server.call("read_task", task=task)
    server.call("answer_task", task=task, answer={"issues": [scripted.finding(PASSAGE)]})
    # A book has thousands of pages to fetch, and each costs the same.
    session.answer_tasks()
    issue = session.add_issue()
    server.call("issues")
    server.call("decide", id=issue, decision="fix-now")
    server.call("patch", id=issue, old=PASSAGE, new=f"so {PASSAGE}")
    server.call("revert", id=issue)
    server.call("repair", action="propose")
    server.call("gate")
    return server.close()


class _Server:
    def __init__(self, bench: Bench, main: Path) -> None:
        self._paper = str(main)
        self._seconds: dict[str, float] = {}
        self._process = subprocess.Popen(
            [*REFEREE, "mcp"], env=bench.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._request("start-up", "initialize", _HELLO)
        self._send(method="notifications/initialized")

    def call(self, tool: str, **arguments: object) -> Any:
        call = {"name": tool, "arguments": {"paper": self._paper, **arguments}}
        result = self._request(tool, "tools/call", call)
        if result.get("isError"):
            sys.exit(f"{tool} failed: {result['content']}")
        return result["structuredContent"]

    def close(self) -> dict[str, Cost]:
        assert self._process.stdin
        self._process.stdin.close()
        peak = cost_of(self._process).megabytes
        return {name: Cost(seconds, peak) for name, seconds in self._seconds.items()}

    def _request(self, label: str, method: str, params: object) -> Any:
        assert self._process.stdout
        self._send(id=label, method=method, params=params)
        result = json.loads(self._process.stdout.readline())["result"]
        # What clock_getcpuclockid(3) returns, which Python does not offer.
        so_far = time.clock_gettime(~self._process.pid << 3 | 2)
        self._seconds[label] = so_far - sum(self._seconds.values())
        return result

    def _send(self, **message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
