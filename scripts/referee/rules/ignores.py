"""Comments that silence a rule: `% referee: ignore RULE` and `<!-- referee: ignore RULE -->`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from referee.manuscript.model import Manuscript
from referee.manuscript.sourcemap import SourceSpan

_DIRECTIVE = (
    r"(?i)(?:(?<![\\%])%++|<!--)[ \t]*+referee:[ \t]*+ignore(?P<file>[-_]file)?\b"
    r"[ \t:]*+(?P<names>[a-z]\w*(?:-\w+)*(?:[ \t]*,[ \t]*[a-z]\w*(?:-\w+)*)*)?"
)


class Directive(Struct):
    source: SourceSpan
    names: list[str]
    line: int | None  # the line that it covers; None for its whole file


def directives(manuscript: Manuscript) -> Iterator[Directive]:
    """After text, a comment covers its own line; alone, the next line that holds text."""
    for name, source in manuscript.sources.items():
        if not any(word in source.text for word in ("eferee:", "EFEREE:")):
            continue
        following = 0
        for match in re.finditer(_DIRECTIVE, source.text):
            line, column = source.position(match.start())
            if not source.line(line)[: column - 1].strip():
                following = max(following, line)
                while following < len(source.line_starts) and _bare(source.line(following)):
                    following += 1
                line = following
            names = (match["names"] or "").replace(",", " ").split()
            yield Directive(SourceSpan(name, *match.span()), names, None if match["file"] else line)


def _bare(line: str) -> bool:
    line = line.strip()
    return not line or line.startswith("%") or (line.startswith("<!--") and line.endswith("-->"))
