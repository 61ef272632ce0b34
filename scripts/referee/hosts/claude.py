"""Answers a task with `claude -p`."""

import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from referee.hosts.base import Reply, Request, Usage
from referee.hosts.dialects import shape_of
from referee.hosts.headless import HeadlessHost, write_instructions

# --safe-mode keeps out CLAUDE.md, plugins, hooks and MCP; unlike --bare, it keeps the login.
_OPTIONS = (
    "--print",
    "--output-format=json",
    "--safe-mode",
    "--tools=",
    "--no-session-persistence",
)
_VARIABLES = {
    # Otherwise `@path` in a quoted passage attaches that file, even with tools off.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    # Its own retries are silent, and it spends them on a failed login too.
    "CLAUDE_CODE_MAX_RETRIES": "0",
}


class _Tokens(Struct, rename="camel"):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Result(Struct):
    type: str
    is_error: bool = False
    subtype: str = ""
    result: str | None = None
    errors: list[str] = []
    structured_output: Any = None
    api_error_status: int | None = None
    total_cost_usd: float | None = None
    # Unlike `usage`, this counts the last request of a call that failed.
    by_model: dict[str, _Tokens] = msgspec.field(default_factory=dict, name="modelUsage")

    @property
    def usage(self) -> Usage:
        used = self.by_model.values()
        cached = sum(tokens.cache_read_input_tokens for tokens in used)
        fresh = sum(tokens.input_tokens + tokens.cache_creation_input_tokens for tokens in used)
        written = sum(tokens.output_tokens for tokens in used)
        return Usage(fresh + cached, cached, written, self.total_cost_usd)


class Headless(HeadlessHost):
    program = "claude"
    login_command = "claude auth login"

    def ask_in(self, folder: Path, request: Request) -> Reply:
        # Only as the system prompt does the paper end at a cache breakpoint.
        instructions = write_instructions(folder, request.paper)
        command = [
            self.path,
            *_OPTIONS,
            *self.model_options,
            f"--system-prompt-file={instructions}",
        ]
        if request.schema:
            command.append(f"--json-schema={json.dumps(shape_of(request.schema))}")
        # The heading keeps a leading slash from running a command.
        task = f"Your task:\n\n{request.prompt}"
        finished = self.processes.run(command, task, request.timeout, _VARIABLES, folder)
        try:
            printed = msgspec.json.decode(finished.output)
            # With the `verbose` setting, every message is printed and the result comes last.
            result = msgspec.convert(printed[-1] if isinstance(printed, list) else printed, _Result)
        except msgspec.DecodeError:
            raise self.crash(finished) from None
        if result.is_error:
            message = result.result or "; ".join(result.errors) or result.subtype
            raise self.failure(message, result.usage, result.api_error_status)
        if result.structured_output is None:
            return Reply(result.result or "", result.usage)
        return Reply(json.dumps(result.structured_output, ensure_ascii=False), result.usage)
