"""Validation against the JSON Schemas in `templates/schemas`."""

import json
from functools import cache
from typing import Any

from referee.bundle import TEMPLATES

_LONGEST_MESSAGE = 200


@cache
def load_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((TEMPLATES / "schemas" / f"{name}.json").read_bytes())
    return schema


def violation(value: object, schema: dict[str, Any]) -> str | None:
    """One line on the most telling way in which a value breaks a schema, or None."""
    # Importing jsonschema takes longer than checking a short paper.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    error = best_match(Draft202012Validator(schema).iter_errors(value))
    if error is None:
        return None
    message = error.message
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE // 2]} ... {message[-_LONGEST_MESSAGE // 2 :]}"
    where = error.json_path.removeprefix("$").removeprefix(".")
    return f"{where}: {message}" if where else message
