"""Puts one request from stdin to a host, inside the lab, and prints what came of it."""

import sys

import msgspec

from referee.hosts.base import HostError, Request, make_host

try:
    reply = make_host(sys.argv[1]).ask(msgspec.json.decode(sys.stdin.read(), type=Request))
    outcome = {"kind": "Reply", "text": reply.text, "usage": reply.usage}
except HostError as error:
    outcome = {"kind": type(error).__name__, "text": str(error), "usage": error.usage}
    outcome["retry_after"] = getattr(error, "retry_after", None)
print(msgspec.json.encode(outcome).decode())
