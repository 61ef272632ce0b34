"""`referee.yaml`, which stands beside the paper."""

from collections import Counter

import msgspec
from msgspec import Struct

from referee.errors import RefereeError
from referee.manuscript.files import Files

SETTINGS_FILE = "referee.yaml"
MAX_SETTINGS_CHARACTERS = 20_000
MAX_SETTINGS_LISTS = 20


class Settings(Struct, frozen=True):
    select: tuple[str, ...] = ()
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    known_abbreviations: tuple[str, ...] = ()
    anonymous: bool = False
    page_limit: int | None = None
    page_limit_counts: str = "all"
    required_sections: tuple[str, ...] = ()
    arxiv: bool = False


def canonical(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def read_settings(files: Files) -> Settings:
    if not files.exists(SETTINGS_FILE):
        if files.exists("referee.yml"):
            raise RefereeError(f"referee.yml would be ignored; name it {SETTINGS_FILE}")
        return Settings()
    # Most papers have no settings, and these imports take longer than checking a short one.
    import yaml

    from referee.schemas import load_schema, violation

    text = files.source(SETTINGS_FILE).text.replace("\xa0", " ")
    if len(text) > MAX_SETTINGS_CHARACTERS:
        raise RefereeError(f"{SETTINGS_FILE} is over {MAX_SETTINGS_CHARACTERS:,} characters long")
    try:
        lists = 0
        for event in yaml.parse(text):
            lists += isinstance(event, yaml.CollectionStartEvent)
            # An alias can make a short file stand for a huge value.
            if lists > MAX_SETTINGS_LISTS or isinstance(event, yaml.AliasEvent):
                raise RefereeError(f"{SETTINGS_FILE} may have no nested lists and no *alias")
        root = yaml.compose(text, yaml.SafeLoader)
        value = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise RefereeError(f"{SETTINGS_FILE} is not valid YAML: {error}") from error
    if not isinstance(value, dict):
        raise RefereeError(f"{SETTINGS_FILE} must hold lines such as `ignore: [doubled_word]`")
    keys = [canonical(str(key.value)) for key, _ in (root.value if root and value else ())]
    if repeated := [key for key, count in Counter(keys).items() if count > 1]:
        raise RefereeError(f"{SETTINGS_FILE}: {repeated[0]} is given twice")
    given = {canonical(str(key)): item for key, item in value.items() if item is not None}
    if isinstance(limit := given.get("page_limit"), str) and limit.isdecimal():
        given["page_limit"] = int(limit[:9])
    schema = load_schema("config")
    if problem := violation(given, schema):
        raise RefereeError(f"{SETTINGS_FILE}: {problem}")
    for key, item in given.items():
        if isinstance(item, str) and "$ref" in schema["properties"][key]:
            given[key] = [name.strip() for name in item.split(",") if name.strip()]
    return msgspec.convert(given, Settings)
