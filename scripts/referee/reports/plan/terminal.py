"""The plan as plain text."""

from collections.abc import Iterator

from referee.reports.listing import edit_text, wrapped
from referee.reports.plan.excerpts import (
    LINE,
    PROSE,
    QUOTE,
    clipped,
    facts,
    folded_line,
    label,
    quoted,
)
from referee.reports.plan.model import Card, Group, Plan, Remarks
from referee.reports.text import one_line

_INDENT = " " * 6
_EDITS_SHOWN = 2


def plan_text(plan: Plan) -> str:
    opening = [plan.verdict, *plan.warnings, *plan.overview]
    parts = [
        [f"{plan.code}  {one_line(plan.title, 60)}", *map(wrapped, opening)],
        *(_group(plan, group) for group in plan.groups),
        *(_report(title, text) for title, text in plan.reports),
        _remarks(plan, plan.confirmed),
        _remarks(plan, plan.not_checked),
        _steps(plan),
    ]
    return "\n\n".join(filter(None, map("\n".join, parts)))


def _group(plan: Plan, group: Group) -> Iterator[str]:
    yield f"{group.title.upper()} ({len(group.cards)})"
    for card in group.full:
        yield from _card(plan, card)
    for card in group.brief:
        yield _heading(plan, card, clipped(plan, card.headline, LINE), card.place)
    if group.folded:
        yield wrapped(folded_line(plan, group), _INDENT)


def _card(plan: Plan, card: Card) -> Iterator[str]:
    passages = quoted(plan, card)
    yield _heading(plan, card, clipped(plan, card.headline, PROSE), "" if passages else card.place)
    if card.summary:
        yield wrapped(clipped(plan, card.summary, PROSE), _INDENT)
    for passage in passages:
        place = f"{passage.place}: " if passage.place else ""
        yield wrapped(f"{place}“{clipped(plan, passage.quote, QUOTE)}”", _INDENT + "| ")
    yield from (wrapped(f"{name} {text}", _INDENT) for name, text in facts(plan, card))
    yield from map(edit_text, card.edits if plan.whole else card.edits[:_EDITS_SHOWN])


def _heading(plan: Plan, card: Card, headline: str, place: str) -> str:
    text = f"[{label(plan, card)}] {headline}" + (f" — {place}" if place else "")
    return wrapped(text, _INDENT, first=f"{card.id:5} ")


def _report(title: str, text: str) -> Iterator[str]:
    yield one_line(title).upper()
    yield from (wrapped(line, "  ") for line in text.splitlines())


def _remarks(plan: Plan, remarks: Remarks) -> Iterator[str]:
    if remarks.lines:
        yield remarks.title.upper()
    for line in remarks.lines[: remarks.shown]:
        yield wrapped(clipped(plan, line, PROSE), "  ", first="- ")
    if hidden := remarks.lines[remarks.shown :]:
        yield "- " + plan.say("join.hidden", n=len(hidden))


def _steps(plan: Plan) -> Iterator[str]:
    if plan.steps:
        yield plan.say("title.next").upper()
    for step in plan.steps:
        yield f"  {one_line(step.command)}  # {step.purpose}"
