"""Our answer schemas, restated as each host demands. Intake still checks against ours."""

import json
from typing import Any

Schema = dict[str, Any]

_SHAPE = ("type", "enum", "description", "required")


def shape_of(schema: Schema) -> Schema:
    """Types, fields and choices alone.

    Claude rejects our `$schema`, and OpenAI many constraints. Leaving those to intake also lets it
    keep the good findings of an answer that has a bad one.
    """
    shape = {key: schema[key] for key in _SHAPE if key in schema}
    if "properties" in schema:
        shape["properties"] = {name: shape_of(part) for name, part in schema["properties"].items()}
    if "items" in schema:
        shape["items"] = shape_of(schema["items"])
    return shape


def strict(shape: Schema) -> Schema:
    """OpenAI's strict form of a shape: objects are closed, and an absent field is a null."""
    if "items" in shape:
        return shape | {"items": strict(shape["items"])}
    if "properties" not in shape:
        return shape
    fields = {name: strict(part) for name, part in shape["properties"].items()}
    for name in fields.keys() - shape.get("required", ()):
        fields[name] = {"anyOf": [fields[name], {"type": "null"}]}
    return shape | {"properties": fields, "required": list(fields), "additionalProperties": False}


def from_strict(text: str) -> str:
    """An answer to a strict schema without its nulls. What is not JSON is left to intake."""
    try:
        answer = json.loads(
            text, object_pairs_hook=lambda pairs: {k: v for k, v in pairs if v is not None}
        )
    except ValueError, RecursionError:
        return text
    return json.dumps(answer, ensure_ascii=False)
