"""Cuts text into files that reach a model whole."""

import re
from collections.abc import Iterator

from referee.panel.tasks import MAX_READ_BYTES

_BREAKS = (b"\n\n", b"\n", b" ")
_CONTINUATION_BYTE = range(0x80, 0xC0)
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")


def split_pages(text: str, reserve: int = 0) -> list[str]:
    """Pages that join up to the text again, cut between paragraphs where that is possible."""
    data, start, pages = text.encode(), 0, []
    size = MAX_READ_BYTES - reserve
    while len(data) - start > size:
        limit = start + size
        cuts = (data.rfind(gap, start + size // 2, limit) + len(gap) for gap in _BREAKS)
        end = next((cut for cut in cuts if cut > start + len(_BREAKS[0])), limit)
        while data[end] in _CONTINUATION_BYTE:
            end -= 1
        pages.append(data[start:end].decode())
        start = end
    return [*pages, data[start:].decode()]


def paged(stem: str, text: str, suffix: str = ".md") -> dict[str, str]:
    """A text as documents, by name."""
    pages = split_pages(text)
    if len(pages) == 1:
        return {f"{stem}{suffix}": text}
    return {f"{stem}-{n}-of-{len(pages)}{suffix}": page for n, page in enumerate(pages, 1)}


def paragraphs(text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _PARAGRAPH.finditer(text))
