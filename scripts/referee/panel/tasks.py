"""A unit of work for a model, and what becomes of it as answers arrive."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from math import ceil
from typing import Any

import msgspec
from msgspec import Struct

from referee.schemas import load_schema, violation

ATTEMPT_LIMIT = 3
MAX_ANSWER_BYTES = 2_000_000
# The largest file that reaches a model whole through every tool of every host.
MAX_READ_BYTES = 28_000

Answer = dict[str, Any]
Item = dict[str, Any]

_FENCED = re.compile(r"^```(?:json)?[ \t]*\r?\n(?=\s*\{)", re.MULTILINE | re.IGNORECASE)


class Role(StrEnum):
    """Which shape of answer a task takes: `templates/schemas/answer-ROLE.json`."""

    REVIEWER = "reviewer"
    MERGER = "merger"
    SKEPTIC = "skeptic"
    TRIAGE = "triage"
    FIXER = "fixer"
    CLOSER = "closer"
    SPLITTER = "splitter"
    PLANNER = "planner"
    DRAFTER = "drafter"


class Progress(StrEnum):
    OPEN = "open"
    DONE = "done"
    FAILED = "failed"


class Usage(Struct, omit_defaults=True):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0  # US dollars, where the host tells
    estimated: bool = False  # some of the tokens were counted as characters / 4

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cost + other.cost,
            self.estimated or other.estimated,
        )


class Task(Struct, kw_only=True):
    id: str
    role: Role
    part: str = ""  # the reviewer's mandate, the skeptic's angle, or "adjudicator"
    round: int = 0
    reads: list[str] = []  # names of documents
    items: list[str] = []  # ids of what is still to be judged
    estimate: int = 0  # input tokens of one attempt
    progress: Progress = Progress.OPEN
    attempts: int = 0
    answered: bool = False  # an answer of the right shape has come
    complaints: list[str] = []  # why it is being asked again
    failure: str = ""
    usage: Usage = msgspec.field(default_factory=Usage)
    last_taken: str = ""  # identifies the last answer, so that none is taken twice

    @property
    def is_open(self) -> bool:
        return self.progress == Progress.OPEN

    def give_up(self, reason: str) -> None:
        """End the task. What an earlier answer gave stands."""
        self.progress = Progress.DONE if self.answered else Progress.FAILED
        self.failure = reason

    def attempt_failed(self, reason: str) -> None:
        self.attempts += 1
        if self.attempts >= ATTEMPT_LIMIT:
            self.give_up(reason)

    def submit(self, text: str, take: Callable[[Answer], list[str]]) -> None:
        """Pass an answer to `take`, which keeps what is good and returns its complaints."""
        try:
            answer = parse_answer(text, answer_schema(self.role))
        except BadAnswerError as error:
            self.complaints = [*self.complaints, str(error)] if self.answered else [str(error)]
            self.attempt_failed(str(error))
            return
        complaints = take(answer)
        self.attempts += 1
        ask_again = complaints and not self.answered and self.attempts < ATTEMPT_LIMIT
        self.answered = True
        self.complaints = complaints
        if not ask_again:
            self.progress = Progress.DONE


class BadAnswerError(Exception):
    """Nothing in the answer can be used."""


def answer_schema(role: Role) -> dict[str, Any]:
    return load_schema(f"answer-{role}")


def parse_answer(text: str, schema: dict[str, Any]) -> Answer:
    """The answer's JSON object, with or without a code fence or words around it."""
    if len(text) > MAX_ANSWER_BYTES:
        raise BadAnswerError(f"the answer is over the limit of {MAX_ANSWER_BYTES // 10**6} MB")
    key = schema["required"][0]
    fence = _FENCED.search(text)
    body = text[fence.end() :].partition("\n```")[0] if fence else text
    start, end = body.find("{"), body.rfind("}")
    if start < 0:
        raise BadAnswerError(f'the answer is not JSON; it must be one object with the key "{key}"')
    try:
        decoded = msgspec.json.decode(body[start : end + 1 if end > start else None])
        answer: Answer = _without_nulls(decoded)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadAnswerError(
            f"the answer is cut short or is not valid JSON ({error}); "
            "a backslash in a string is written twice"
        ) from error
    if not isinstance(answer.get(key), list):
        raise BadAnswerError(f'the answer has no list under the key "{key}"')
    return answer


def _without_nulls(value: Any) -> Any:
    """A host with strict schemas sends null for a field that it leaves out."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [*map(_without_nulls, value)] if isinstance(value, list) else value


def entries(answer: Answer, role: Role, key: str | None = None) -> Iterator[tuple[Any, str | None]]:
    """Each entry of one of the answer's lists, with how it breaks the schema, if it does.

    One bad entry must not cost the good ones, nor one bad optional field its entry.
    """
    whole = answer_schema(role)
    key = key or whole["required"][0]
    schema = whole["properties"][key]["items"]
    for entry in answer[key] if isinstance(answer.get(key), list) else ():
        if isinstance(entry, dict) and "properties" in schema:
            entry = _known_fields(entry, schema["properties"])
            if violation(entry, schema) is None:
                yield entry, None
                continue
            entry = {
                name: value
                for name, value in entry.items()
                if name in schema["required"] or not violation(value, schema["properties"][name])
            }
        yield entry, violation(entry, schema)


def _known_fields(entry: Item, properties: dict[str, Any]) -> Item:
    return {
        name: value.strip().lower()
        if isinstance(value, str) and "enum" in properties[name]
        else value
        for name, value in entry.items()
        if name in properties
    }


def judge_items(task: Task, answer: Answer, accept: Callable[[Item], str | None]) -> list[str]:
    """Take one entry for each of the task's items. Those left without one stay in the task.

    `accept` records an entry, or returns why it cannot.
    """
    problems = dict.fromkeys(task.items, "it is missing from the answer")
    for entry, problem in entries(answer, task.role):
        item = entry.get("id") if isinstance(entry, dict) else None
        if isinstance(item, str) and item in problems:
            if problem := problem or accept(entry):
                problems[item] = problem
            else:
                del problems[item]
    task.items = list(problems)
    return [f"{item}: {problem}" for item, problem in problems.items()]


def encode_items(items: Sequence[Item]) -> bytes:
    """A JSON list with one item a line."""
    return b"[\n" + b",\n".join(map(msgspec.json.encode, items)) + b"\n]\n"


def batches[T](
    things: Sequence[T], item: Callable[[T], Item], most: int | None = None
) -> list[list[T]]:
    """Consecutive batches of about equal length, whose items each fit in one file."""
    if not things:
        return []
    sizes = [len(encode_items([item(thing)])) for thing in things]
    count = max(ceil(len(things) / (most or len(things))), ceil(sum(sizes) / MAX_READ_BYTES))
    longest = ceil(len(things) / count)
    result: list[list[T]] = [[]]
    used = 0
    for thing, size in zip(things, sizes, strict=True):
        if result[-1] and (len(result[-1]) == longest or used + size > MAX_READ_BYTES):
            result.append([])
            used = 0
        result[-1].append(thing)
        used += size
    return result


def tokens_in(text: str | bytes) -> int:
    """A host-independent estimate: a token for every four bytes."""
    return ceil(len(text.encode() if isinstance(text, str) else text) / 4)
