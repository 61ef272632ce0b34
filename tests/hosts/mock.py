"""A stand-in for the Anthropic Messages and OpenAI Responses services, and for a git server.

A test supplies `brain(request)`, which returns a list of `say` and `call` items, or a `Fail`.
"""

import itertools
import json
import os
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_ids = itertools.count(10**6)  # of one width, so that they sort as text


def say(text):
    return {"text": text}


def call(name, arguments, namespace=None):
    """A tool call. Arguments that are a string make a free-form call of the Responses service."""
    return {"name": name, "arguments": arguments, "namespace": namespace}


@dataclass
class Fail:
    status: int
    kind: str = "api_error"
    message: str = "mock failure"
    headers: dict = field(default_factory=dict)


def flatten(content):
    if isinstance(content, list):
        return "\n".join(flatten(part) for part in content)
    if isinstance(content, dict):
        keys = ("text", "content", "encrypted_content", "output")
        return flatten(next((content[key] for key in keys if content.get(key)), ""))
    return content or ""


@dataclass
class ModelRequest:
    headers: dict
    body: dict

    @property
    def items(self):
        return self.body.get("messages") or self.body.get("input") or []

    @property
    def agent(self):
        """Which subagent is asking; None for the main conversation."""
        if metadata := self.headers.get("x-codex-turn-metadata"):
            return json.loads(metadata)["agent_name"].removeprefix("/root") or None
        return self.headers.get("x-claude-code-agent-id")

    @cached_property
    def raw(self):
        return json.dumps(self.body, ensure_ascii=False)

    @cached_property
    def text(self):
        """The system prompt and the messages, without the tool calls."""
        return flatten([self.body.get("system"), self.body.get("instructions"), self.items])

    @property
    def tools(self):
        listed = [tool for holder in (self.body, *self.items) for tool in holder.get("tools") or []]
        return [
            tool.get("name") or tool["type"]
            for group in listed
            for tool in group.get("tools", [group])
        ]

    @cached_property
    def results(self):
        """The text of every tool result so far, in the order of the calls."""
        found = {}
        for item in self.items:
            if str(item.get("type")).endswith("_output"):
                found[item["call_id"]] = item
            elif isinstance(item.get("content"), list):
                found |= {b["tool_use_id"]: b for b in item["content"] if "tool_use_id" in b}
        return [flatten(found[key]) for key in sorted(found)]


def anthropic_events(request, reply):
    usage = {
        "input_tokens": 100,
        "output_tokens": 10,
        "cache_creation_input_tokens": 20,
        "cache_read_input_tokens": 30,
    }
    message = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "content": []}
    message |= {"model": request.body["model"], "stop_reason": None, "usage": usage}
    yield {"type": "message_start", "message": message}
    for index, item in enumerate(reply):
        if "text" in item:
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": item["text"]}
        else:
            block = {"type": "tool_use", "id": f"t_{next(_ids)}", "name": item["name"], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(item["arguments"])}
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = "tool_use" if any("name" in item for item in reply) else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


def openai_item(item):
    if "text" in item:
        content = [{"type": "output_text", "text": item["text"]}]
        return {"type": "message", "role": "assistant", "id": f"m_{next(_ids)}", "content": content}
    named = {"call_id": f"call_{next(_ids)}", "name": item["name"], "namespace": item["namespace"]}
    if isinstance(item["arguments"], str):
        return {**named, "type": "custom_tool_call", "input": item["arguments"]}
    return {**named, "type": "function_call", "arguments": json.dumps(item["arguments"])}


def openai_events(request, reply):
    response = {"id": f"resp_{next(_ids)}"}
    yield {"type": "response.created", "response": response}
    for item in reply:
        yield {"type": "response.output_item.done", "item": openai_item(item)}
    usage = {
        "input_tokens": 150,
        "input_tokens_details": {"cached_tokens": 30},
        "output_tokens": 10,
        "output_tokens_details": {"reasoning_tokens": 5},
        "total_tokens": 160,
    }
    yield {"type": "response.completed", "response": {**response, "usage": usage}}


_SERVICES = {"/v1/messages": anthropic_events, "/v1/responses": openai_events}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path, _, query = self.path.partition("?")
        if path.startswith("/referee.git/"):
            self.serve_git(path.removeprefix("/referee.git"), query, body)
        elif path.endswith("/count_tokens"):  # Claude Code's Read asks this about large files
            self.answer(200, json.dumps({"input_tokens": len(body) // 4}))
        elif path in _SERVICES:
            self.serve_model(_SERVICES[path], json.loads(body))
        else:
            self.answer(404, "{}")

    do_GET = do_POST

    def serve_model(self, events, body):
        request = ModelRequest({key.lower(): value for key, value in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.brain(request)
        if isinstance(reply, Fail):
            error = {"type": reply.kind, "code": reply.kind, "message": reply.message}
            self.answer(reply.status, json.dumps({"type": "error", "error": error}), reply.headers)
        else:
            stream = (
                f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events(request, reply)
            )
            self.answer(200, "".join(stream), {"content-type": "text/event-stream"})

    def serve_git(self, path, query, body):
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.repository / ".git"),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("content-type", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=body, env=variables, capture_output=True
        )
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + done.stdout)

    def answer(self, status, payload, headers=None):
        data = payload.encode()
        self.send_response(status)
        usual = {"content-type": "application/json", "content-length": len(data)}
        for key, value in (usual | (headers or {})).items():
            self.send_header(key, str(value))
        self.end_headers()
        self.wfile.write(data)


class Mock(ThreadingHTTPServer):
    def __init__(self, listener):
        super().__init__(listener.getsockname(), Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.url = "http://{}:{}".format(*listener.getsockname())
        self.requests, self.faults, self.brain, self.repository = [], [], None, None
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # hosts hang up when they exit
            self.faults.append(sys.exception())
