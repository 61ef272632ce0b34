"""`referee.yaml`, which stands beside the paper."""

import msgspec
from msgspec import Struct

from referee.errors import RefereeError
from referee.manuscript.files import Files

SETTINGS_FILE = "referee.yaml"
MAX_SETTINGS_CHARACTERS = 100_000


class Settings(Struct, frozen=True):
    select: tuple[str, ...] = ()
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    known_abbreviations: tuple[str, ...] = ()
    anonymous: bool = False
    page_limit: int | None = None
    required_sections: tuple[str, ...] = ()
    arxiv: bool = False


def read_settings(files: Files) -> Settings:
    if not files.exists(SETTINGS_FILE):
        return Settings()
    # Most papers have no settings, and these imports take longer than checking a short one.
    import yaml

    from referee.schemas import load_schema, violation

    text = files.source(SETTINGS_FILE).text
    if len(text) > MAX_SETTINGS_CHARACTERS:
        raise RefereeError(f"{SETTINGS_FILE} is over {MAX_SETTINGS_CHARACTERS:,} characters long")
    try:
        value = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise RefereeError(f"{SETTINGS_FILE} is not YAML: {error}") from error
    if problem := violation(value, load_schema("config")):
        raise RefereeError(f"{SETTINGS_FILE}: {problem}")
    return msgspec.convert(value, Settings)
