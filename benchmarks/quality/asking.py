"""The benchmark's own questions to a model, and the hosts that it wraps around the user's."""

import json
import threading
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec

from referee.cli.options import progress
from referee.hosts.base import Host, Reply, Request
from referee.hosts.crew import Crew
from referee.ledger.workspace import read_record, write_atomically
from referee.manuscript.files import digest
from referee.panel.tasks import Item, Role, answer_schema, encode_items

_PROMPTS = Path(__file__).parent / "prompts"
_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}


def _list_of(key: str, **fields: Any) -> dict[str, Any]:
    required = [name for name in fields if name != "severity"]
    entry = {"type": "object", "required": required, "properties": fields}
    return {
        "type": "object",
        "required": [key],
        "properties": {key: {"type": "array", "items": entry}},
    }


SCHEMAS = {
    "plain": _list_of("issues", severity=_TEXT, section=_TEXT, summary=_TEXT),
    "judge": _list_of("judgments", id=_TEXT, reason=_TEXT, confirmed=_FLAG, severity=_TEXT),
    "fix-judge": _list_of(
        "audits", id=_TEXT, reason=_TEXT, overreaches=_FLAG, hedges=_FLAG, wrong=_FLAG
    ),
    "cluster": answer_schema(Role.MERGER),
    "forger": answer_schema(Role.REVIEWER),
}


def consult(
    crew: Crew, role: str, paper: str, *more: str, items: list[Item] | None = None
) -> list[Any]:
    parts = [(_PROMPTS / f"{role}.md").read_text(encoding="utf-8"), *more]
    if items is not None:
        parts.append(f"<items>\n{encode_items(items).decode()}</items>")
    schema = SCHEMAS[role]
    paper = f"<paper>\n{paper}\n</paper>\n" if paper else ""
    return list(
        crew.consult(role, paper, "\n\n".join(parts), schema, progress)[schema["required"][0]]
    )


class Remembering:
    """Asks each question once. So a rerun resumes, and arms share the calls that they have in
    common, which pairs them."""

    def __init__(self, host: Host, folder: Path, parallel: int) -> None:
        self.name, self._host, self._folder = host.name, host, folder
        self._asking: dict[Path, threading.Lock] = defaultdict(threading.Lock)
        self._slots = threading.Semaphore(parallel)

    def ask(self, request: Request) -> Reply:
        path = (
            self._folder
            / f"{request.role}-{digest((request.paper + request.prompt).encode())[:20]}.json"
        )
        with self._asking[path]:
            if not path.exists():
                with self._slots:
                    write_atomically(path, msgspec.json.encode(self._host.ask(request)))
            return read_record(path, Reply)

    def cancel(self) -> None:
        self._host.cancel()


class Dictated:
    """Always gives one answer, so that chosen findings can be put before the skeptics."""

    name = "dictated"

    def __init__(self, answer: object) -> None:
        self._reply = Reply(json.dumps(answer))

    def ask(self, request: Request) -> Reply:
        return self._reply

    def cancel(self) -> None:
        """There is never a call in progress."""
