"""The styles and scripts that a page carries, and the policy that lets it load nothing else."""

import base64
import hashlib
import re
from functools import cache

from referee.bundle import TEMPLATES

PAGES = TEMPLATES / "report"
_FONT = re.compile(r"src:url\((fonts/[\w-]+\.woff2)\)[^;}]*")


def styles(*, maths: bool, live: bool) -> list[str]:
    own = [_read(name) for name in ("page.css", "cards.css", "paper.css", *["live.css"] * live)]
    return [_katex_style(), *own] if maths else own


def scripts(*, maths: bool, live: bool) -> list[str]:
    katex = [f"/*! KaTeX\n{_read('katex/LICENSE')}*/\n{_read('katex/katex.min.js')}"]
    return [*katex * maths, _read("page.js"), *[_read("live.js")] * live]


def policy(style_sheets: list[str], programs: list[str], *, live: bool) -> str:
    rules = {
        "default-src": "'none'",
        "script-src": " ".join(map(_hash, programs)),
        "style-src": " ".join(map(_hash, style_sheets)),
        # KaTeX sizes its boxes by attribute. With every source refused, a style can fetch nothing.
        "style-src-attr": "'unsafe-inline'",
        "font-src": "data:",
        "img-src": "data:",
        "connect-src": "'self'" if live else "'none'",
        "base-uri": "'none'",
        "form-action": "'none'",
    }
    return "; ".join(f"{name} {sources}" for name, sources in rules.items())


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


@cache
def _read(name: str) -> str:
    return (PAGES / name).read_text(encoding="utf-8")


@cache
def _katex_style() -> str:
    def inlined(font: re.Match[str]) -> str:
        data = base64.b64encode((PAGES / "katex" / font[1]).read_bytes()).decode()
        return f"src:url(data:font/woff2;base64,{data})"

    return _FONT.sub(inlined, _read("katex/katex.min.css"))
