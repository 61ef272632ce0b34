"""Our own words, in the author's language. The tables are in templates/languages."""

import re
import tomllib
from functools import cache
from typing import Any

from referee.bundle import TEMPLATES

LANGUAGES = TEMPLATES / "languages"
_DEFAULT = "en"


class Phrases:
    """A language is named by its code (`zh-CN`) or name (`Chinese`, `中文`); else it is English."""

    def __init__(self, language: str = "") -> None:
        self.code = language_code(language) or _DEFAULT
        self._table = _table(self.code)

    def __call__(self, key: str, **values: object) -> str:
        """A phrase that is a pair has its singular first, and is chosen by the value `n`."""
        group, _, name = key.partition(".")
        phrase = self._table[group][name]
        form: str = phrase if isinstance(phrase, str) else phrase[values["n"] != 1]
        return form.format(**values)

    def group(self, name: str) -> dict[str, str]:
        return dict(self._table[name])

    def listed(self, items: list[str], most: int | None = None, joint: str = "join.list") -> str:
        shown = self(joint).join(items[:most])
        hidden = len(items[most:]) if most else 0
        return self("join.more", items=shown, n=hidden) if hidden else shown


def language_code(language: str) -> str | None:
    words = re.findall(r"[^\W_]+", language.casefold())
    for code in sorted(path.stem for path in LANGUAGES.glob("*.toml")) if words else ():
        if words[0] == code or set(words) & set(_table(code)["names"]):
            return code
    return None


@cache
def _table(code: str) -> dict[str, Any]:
    with (LANGUAGES / f"{code}.toml").open("rb") as stream:
        return tomllib.load(stream)
