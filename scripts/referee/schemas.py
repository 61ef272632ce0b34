"""Validation against the JSON Schemas in `templates/schemas`."""

__lazy_modules__ = ["jsonschema_rs"]

import json
from functools import cache
from typing import Any

from jsonschema_rs import Draft202012Validator, ValidationError, ValidationErrorKind

from referee.bundle import TEMPLATES

_LONGEST_MESSAGE = 200


@cache
def load_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((TEMPLATES / "schemas" / f"{name}.json").read_bytes())
    return schema


def violation(value: object, schema: dict[str, Any]) -> str | None:
    """One line on the first way in which a value breaks a schema, or None."""
    try:
        Draft202012Validator(schema).validate(value)
    except ValidationError as error:
        return _described(error)
    except ValueError as error:
        return f"it holds a value that JSON cannot ({error})"
    return None


def _described(error: ValidationError) -> str:
    message = error.message
    if isinstance(error.kind, ValidationErrorKind.Enum):
        # The library's own message lists only two of the choices.
        message = f"{error.instance!r} is not one of {error.kind.options}"
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE // 2]} ... {message[-_LONGEST_MESSAGE // 2 :]}"
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.instance_path)
    where = "".join(steps).removeprefix(".")
    return f"{where}: {message}" if where else message
