"""The plan as Markdown. Whatever a paper or a model wrote renders as written."""

from collections.abc import Iterator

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
from referee.reports.text import markdown_code, markdown_text


def plan_markdown(plan: Plan) -> str:
    parts = [
        f"# {markdown_text(plan.title)}",
        f"**{plan.verdict}** `{plan.code}`",
        *(f"> {markdown_text(warning)}" for warning in plan.warnings),
        *map(markdown_text, plan.overview),
        *(part for group in plan.groups for part in _group(plan, group)),
    ]
    for title, text in plan.reports:
        parts += [f"## {markdown_text(title)}", *map(markdown_text, text.splitlines())]
    parts += [*_remarks(plan, plan.confirmed), *_remarks(plan, plan.not_checked)]
    if plan.steps:
        steps = (f"- {markdown_code(step.command)}: {step.purpose}" for step in plan.steps)
        parts += [f"## {plan.say('title.next')}", "\n".join(steps)]
    return "\n\n".join(filter(None, parts))


def _group(plan: Plan, group: Group) -> Iterator[str]:
    yield f"## {group.title} ({len(group.cards)})"
    for card in group.full:
        yield from _card(plan, card)
    lines = [
        f"- **{card.id}** {_heading(plan, card, LINE)} — {markdown_text(card.place)}"
        for card in group.brief
    ]
    lines += [f"- {folded_line(plan, group)}"] if group.folded else []
    yield "\n".join(lines)


def _card(plan: Plan, card: Card) -> Iterator[str]:
    passages = quoted(plan, card)
    yield f"### {card.id} {_heading(plan, card, PROSE)}"
    yield markdown_text(clipped(plan, card.summary, PROSE))
    yield "" if passages else markdown_text(card.place)
    for passage in passages:
        quote = markdown_text(f"“{clipped(plan, passage.quote, QUOTE)}”")
        yield f"> {quote} — {markdown_text(passage.place)}"
    yield "\n".join(f"- **{name}** {markdown_text(text)}" for name, text in facts(plan, card))
    for edit in card.edits:
        yield f"{markdown_code(edit.old)} → {markdown_code(edit.new) or '∅'}"


def _heading(plan: Plan, card: Card, width: int) -> str:
    return markdown_text(f"({label(plan, card)}) {clipped(plan, card.headline, width)}")


def _remarks(plan: Plan, remarks: Remarks) -> Iterator[str]:
    lines = [clipped(plan, line, PROSE) for line in remarks.lines[: remarks.shown]]
    if hidden := remarks.lines[remarks.shown :]:
        lines.append(plan.say("join.hidden", n=len(hidden)))
    if lines:
        yield f"## {remarks.title}"
        yield "\n".join(f"- {markdown_text(line)}" for line in lines)
