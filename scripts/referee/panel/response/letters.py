"""A reviewer's letter as it is sent, which is also what its length is measured on."""

import re

from referee.manuscript.quotes.spelling import UNSPACED
from referee.panel.response.replies import NOTE_OPENING
from referee.panel.response.state import Limit, Point, Response, Unit

_UNANSWERED = f"{NOTE_OPENING} no answer to this point was drafted.]"
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


def letter(response: Response, reviewer: str) -> str:
    points = response.to_answer(reviewer)
    opening = response.openings.get(reviewer)
    replies = [
        response.replies[point.id].text if point.id in response.replies else _UNANSWERED
        for point in points
    ]
    return _laid_out(response, reviewer, opening.text if opening else "", replies)


def room(response: Response, reviewer: str, limit: Limit) -> int:
    """What the headings leave for the drafter's own words."""
    blank = _laid_out(response, reviewer, "", [""] * len(response.to_answer(reviewer)))
    return limit.most - length(blank, limit.unit)


def excess(response: Response, reviewer: str) -> int:
    limit = response.limit
    return max(length(letter(response, reviewer), limit.unit) - limit.most, 0) if limit else 0


def length(text: str, unit: Unit) -> int:
    """As a submission form counts: spaces too, and every Chinese character as a word."""
    return len(_WORD.findall(text)) if unit == Unit.WORDS else len(text)


def _laid_out(response: Response, reviewer: str, opening: str, replies: list[str]) -> str:
    answers = (
        f"{_heading(point, quoting=response.limit is None)}\n{reply}"
        for point, reply in zip(response.to_answer(reviewer), replies, strict=True)
    )
    return "\n\n".join(filter(None, (f"Response to {reviewer}", opening, *answers))) + "\n"


def _heading(point: Point, *, quoting: bool) -> str:
    """Journals expect each comment in full; under a limit there is room only for its title."""
    if not quoting:
        return f"{point.id} {point.title}"
    return "\n".join([point.id, *(f"> {line}".rstrip() for line in point.text.splitlines()), ""])
