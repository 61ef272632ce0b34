"""Answers a task with `codex exec`."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, field

from referee.hosts.base import Reply, Request, Usage
from referee.hosts.dialects import from_strict, shape_of, strict
from referee.hosts.headless import HeadlessHost, write_instructions

_OPTIONS = ("exec", "--skip-git-repo-check", "--json", "--ephemeral", "--sandbox=read-only")
_FEATURES_OFF = (
    "apps",
    "goals",
    "hooks",
    "image_generation",
    "memories",
    "plugins",
    "shell_tool",
    "unbounded_connection_retries",
    "view_image",
)
_SETTINGS = (
    *(f"features.{feature}=false" for feature in _FEATURES_OFF),
    "agents.enabled=false",
    'approval_policy="never"',
    'model_reasoning_effort="high"',  # the default, low, is meant for quick edits
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    'web_search="disabled"',
)


class _Server(Struct):
    name: str


class _Item(Struct):
    type: str = ""
    text: str = ""


class _Error(Struct):
    message: str = ""


class _Tokens(Struct):
    input_tokens: int | None = None
    cached_input_tokens: int | None = None
    output_tokens: int | None = None


class _Event(Struct):
    type: str
    item: _Item = field(default_factory=_Item)
    error: _Error = field(default_factory=_Error)
    usage: _Tokens = field(default_factory=_Tokens)


class Headless(HeadlessHost):
    program = "codex"
    login_command = "codex login"
    _servers: list[_Server] | None = None

    def ask_in(self, folder: Path, request: Request) -> Reply:
        # The task goes here too: on stdin, maths such as `$plan` would attach a skill of that name.
        instructions = write_instructions(folder, request.paper, request.prompt)
        settings = [
            *_SETTINGS,
            f"model_instructions_file={_toml(str(instructions))}",
            self._without_servers(folder, request.timeout),
        ]
        command = [self.path, *_OPTIONS, *self.model_options, *(f"--config={s}" for s in settings)]
        if request.schema:
            schema = folder.with_name("schema.json")
            schema.write_bytes(msgspec.json.encode(strict(shape_of(request.schema))))
            command.append(f"--output-schema={schema}")
        finished = self.processes.run([*command, "-"], "Do the task.", request.timeout, {}, folder)
        text = ""
        for event in _events(finished.output):
            if event.item.type == "agent_message":
                text = event.item.text
            elif event.type == "turn.failed":
                raise self.failure(event.error.message, Usage())
            elif event.type == "turn.completed":
                return Reply(from_strict(text), Usage(*msgspec.structs.astuple(event.usage)))
        raise self.crash(finished)

    def _without_servers(self, folder: Path, timeout: float) -> str:
        """The setting that turns off the user's MCP servers, which can only be done by name."""
        if self._servers is None:
            command = [self.path, "--disable=plugins", "mcp", "list", "--json"]
            finished = self.processes.run(command, "", timeout, {}, folder)
            try:
                self._servers = msgspec.json.decode(finished.output, type=list[_Server])
            except msgspec.DecodeError:
                raise self.crash(finished) from None
        disabled = (f"{_toml(server.name)}={{enabled=false}}" for server in self._servers)
        return f"mcp_servers={{{','.join(disabled)}}}"


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _events(output: bytes) -> Iterator[_Event]:
    for line in output.splitlines():
        # A killed call leaves half a line, and other kinds of event have other shapes.
        with suppress(msgspec.DecodeError):
            yield msgspec.json.decode(line, type=_Event)
