"""How much of a card the terminal and Markdown show."""

import re

from referee.reports.plan.model import Card, Group, Passage, Plan
from referee.reports.text import one_line

QUOTE, PROSE, LINE = 150, 280, 100  # characters
_ACTION = 400
_QUOTES_SHOWN = 2
_NAMED = 3
_IDS_NAMED = 10
_SPACE = re.compile(" ")
_SENTENCE_END = re.compile(r"[.?!](?= [A-Z])|[。？！]")


def clipped(plan: Plan, text: str, width: int) -> str:
    """Cut after a sentence or else a word, unless that would lose most of the room."""
    line = one_line(text)
    if plan.whole or len(line) <= width:
        return line
    ends = [end.end() for end in _SENTENCE_END.finditer(line, width // 2, width)]
    spaces = [space.start() for space in _SPACE.finditer(line, width // 2, width)]
    return f"{line[: (ends or spaces or [width])[-1]]} …"


def label(plan: Plan, card: Card) -> str:
    return ", ".join([plan.say(f"severity.{card.severity}"), *card.tags])


def quoted(plan: Plan, card: Card) -> list[Passage]:
    return [passage for passage in card.passages[: _most(plan, _QUOTES_SHOWN)] if passage.quote]


def facts(plan: Plan, card: Card) -> list[tuple[str, str]]:
    """The labelled lines that follow a card's quotes."""
    say = plan.say
    named = {passage.place for passage in (card.passages[0], *quoted(plan, card))}
    further = [passage.place for passage in card.passages if passage.place not in named]
    others = [
        f"{name} ({other.title or other.summary})" if plan.whole else name
        for name, other in card.others.items()
    ]
    rows = {
        "also": say.listed(list(dict.fromkeys(further)), _most(plan, _NAMED), "join.clauses"),
        "same_cause": say.listed(others, _most(plan, _IDS_NAMED)),
        "falls": say.listed(card.falls, _most(plan, _NAMED)),
        "action": clipped(plan, card.action, _ACTION),
    }
    return [(say(f"card.{name}"), text) for name, text in rows.items() if text]


def folded_line(plan: Plan, group: Group) -> str:
    ids = plan.say.listed([card.id for card in group.folded], _IDS_NAMED)
    only = len(group.folded) == len(group.cards)
    return ids if only else plan.say("join.folded", n=len(group.folded), ids=ids)


def _most(plan: Plan, limit: int) -> int | None:
    return None if plan.whole else limit
