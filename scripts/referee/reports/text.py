"""Keeps text from papers and models as text, in terminals and in Markdown."""

import re

# Escape sequences, carriage returns and direction overrides can rewrite what a terminal shows.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&$~]|^[#+=-]|(?<=^\d)[.)](?= )")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, width: int | None = None) -> str:
    line = printable(" ".join(text.split()))
    return line if width is None or len(line) <= width else f"{line[: width - 1].rstrip()}…"


def markdown_text(text: str) -> str:
    """One line that renders as written, in a paragraph or a table cell."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line(text))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def markdown_code(text: str) -> str:
    """One line as a code span, which keeps it verbatim."""
    line = one_line(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{line}{padding}{fence}" if line else ""
