import json

import pytest

from referee.hosts.dialects import from_strict, shape_of, strict
from referee.panel.tasks import Role, answer_schema
from referee.schemas import violation


def parts(schema):
    yield schema
    below = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for part in [*below, *([schema["items"]] if "items" in schema else [])]:
        yield from parts(part)


def instance(schema, choice):
    """A value for a strict schema, with every optional field present (0) or null (1)."""
    if "anyOf" in schema:
        return instance(schema["anyOf"][choice], choice)
    if "properties" in schema:
        return {name: instance(part, choice) for name, part in schema["properties"].items()}
    if "items" in schema:
        return [instance(schema["items"], choice)]
    plain = {"string": "text", "boolean": True, "integer": 1, "null": None}
    return schema["enum"][0] if "enum" in schema else plain[schema["type"]]


@pytest.mark.parametrize("role", Role)
def test_every_answer_schema_has_a_strict_form(role):
    for part in parts(strict(shape_of(answer_schema(role)))):
        assert "type" in part or "anyOf" in part
        if part.get("type") == "object":
            assert part["required"] == list(part["properties"])
            assert part["additionalProperties"] is False


@pytest.mark.parametrize("role", Role)
@pytest.mark.parametrize("choice", [0, 1])
def test_what_the_strict_form_allows_meets_our_schema(role, choice):
    schema = strict(shape_of(answer_schema(role)))
    answer = instance(schema, choice)
    assert violation(answer, schema) is None
    assert violation(json.loads(from_strict(json.dumps(answer))), answer_schema(role)) is None


def test_a_field_named_like_a_keyword_stays():
    schema = {"title": "x", "properties": {"title": {"type": "string", "minLength": 2}}}
    assert shape_of(schema) == {"properties": {"title": {"type": "string"}}}
