"""The stage log: INPUT, DECISIONS and OUTPUT."""

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from referee.bundle import LOG_TEMPLATES
from referee.reports.model import ISOLATION, Report
from referee.reports.text import markdown_code, markdown_text

LOG_NAME = "5_review.io.md"


class _Raw(str):
    """Markdown that we made ourselves."""


def render_log(report: Report) -> str:
    # Every value is escaped unless it is marked, since most are a model's or the paper's words.
    environment = Environment(
        loader=FileSystemLoader(LOG_TEMPLATES),
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, _Raw) else markdown_text(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"verbatim": _verbatim, "json": _json}
    return environment.get_template(LOG_NAME).render(report=report, isolation=ISOLATION)


def _verbatim(text: object) -> _Raw:
    return _Raw(markdown_code(str(text)).replace("|", "\\|"))


def _json(value: object) -> _Raw:
    return _Raw(msgspec.json.format(msgspec.json.encode(value), indent=1).decode())
