"""Reads the YAML in which assessments, packs and profiles are defined."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import msgspec
import yaml

from referee.errors import RefereeError
from referee.schemas import load_schema, violation

MAX_DEFINITION_CHARACTERS = 40_000
MAX_DEPTH = 8


def parse(text: str, origin: str) -> Any:
    """Every scalar stays text, so that `no` and `1e-3` mean what they say."""
    if len(text) > MAX_DEFINITION_CHARACTERS:
        raise RefereeError(f"{origin} is over {MAX_DEFINITION_CHARACTERS:,} characters long")
    text = text.replace("\xa0", " ")
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                raise RefereeError(f"{origin} may have no *alias and at most {MAX_DEPTH} levels")
        return _value(yaml.compose(text, yaml.BaseLoader), origin)
    except yaml.YAMLError as error:
        raise RefereeError(f"{origin} is not valid YAML: {error}") from error


def validated[T](value: object, schema: str, shape: type[T], origin: str) -> T:
    if problem := violation(value, load_schema(schema)):
        # Unquoted, "Signs: check each" is a mapping to YAML.
        colon = problem.endswith('} is not of type "string"')
        advice = "; put a line that has a colon in quotation marks" * colon
        raise RefereeError(f"{origin}: {problem}{advice}")
    return msgspec.convert(value, shape, strict=False)


def slug(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def unknown(kind: str, name: str, known: Iterable[str], listing: str) -> RefereeError:
    near = get_close_matches(name, list(known), 1)
    advice = f"did you mean {near[0]}?" if near else f"`referee {listing}` lists them"
    return RefereeError(f"there is no {kind} named '{name}'; {advice}")


def _value(node: yaml.Node | None, origin: str) -> Any:
    """Keys in any case, none of them twice; an empty entry is left out."""
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, origin) for item in node.value if item.value != ""]
    if not isinstance(node, yaml.MappingNode):
        return node.value.strip() if node else {}
    fields = {}
    for key, item in node.value:
        name = slug(str(key.value)).replace("-", "_")
        if name in fields:
            raise RefereeError(f"{origin}: {name} is given twice")
        fields[name] = _value(item, origin)
    return {name: value for name, value in fields.items() if value != ""}
