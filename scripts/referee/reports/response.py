"""A response for its author: the revision plan, the letters, and what is left to do."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from referee.findings import Effort
from referee.panel.response.letters import excess, length, letter
from referee.panel.response.replies import notes_in
from referee.panel.response.state import Evidence, Kind, Point, Response, Standing, Unit
from referee.panel.tasks import Progress
from referee.reports.text import counted, markdown_text, one_line, printable

PLAN_FILE = "plan.md"

_UNPLANNED = "unplanned"
_GROUPS: dict[str, str] = {
    _UNPLANNED: "Not planned",
    Standing.OPEN: "Still to do",
    Standing.PARTLY: "Partly addressed",
    Standing.EXPLAIN: "To answer without a change",
    Standing.ADDRESSED: "Addressed by the revision",
    Standing.NOTHING_ASKED: "Nothing asked",
}
_EFFORTS = {Effort.NEW_WORK: "new work", Effort.REWRITE: "a rewrite", Effort.EDIT: "an edit"}
_UNDONE = (Standing.OPEN, Standing.PARTLY)


class Letter(Struct):
    reviewer: str
    file: str
    text: str
    length: int
    unit: Unit
    over: int  # by how much it passes the limit
    notes: int  # for the author to settle before it is sent


def letters_of(response: Response) -> list[Letter]:
    unit = response.limit.unit if response.limit else Unit.WORDS
    letters: dict[str, Letter] = {}
    for number, reviewer in enumerate(filter(response.to_answer, response.reviewers), 1):
        stem = "-".join(["response", *re.findall(r"[^\W_]+", reviewer.lower())])[:60]
        file = f"{stem}-{number}.txt" if f"{stem}.txt" in letters else f"{stem}.txt"
        text = printable(letter(response, reviewer))
        over = excess(response, reviewer)
        letters[file] = Letter(reviewer, file, text, length(text, unit), unit, over, notes_in(text))
    return list(letters.values())


def ready_to_send(response: Response) -> bool:
    return not (_failures(response) or any(x.over or x.notes for x in letters_of(response)))


def standing_of(response: Response, point: Point) -> str:
    return response.plan[point.id].standing if point.id in response.plan else _UNPLANNED


def response_text(response: Response, paths: dict[str, str]) -> str:
    """For the terminal. `paths` says where each file went."""
    lines = [
        f"{point.id:<7} {standing_of(response, point):<17} {one_line(point.title)}"
        for point in response.points
        if response.needs_answer(point)
    ]
    lines += ["", _tally(response), f"Plan: {paths[PLAN_FILE]}"]
    lines += [
        one_line(f"{item.reviewer}: {_state(response, item)}:") + f" {paths[item.file]}"
        for item in letters_of(response)
    ]
    return "\n".join([*lines, *map(one_line, _caveats(response))])


def plan_markdown(response: Response) -> str:
    blocks = ["# Revision plan", _tally(response), *map(markdown_text, _caveats(response))]
    blocks.append(
        "\n".join(
            f"- {markdown_text(f'{item.reviewer}: {_state(response, item)}')}"
            for item in letters_of(response)
        )
    )
    for standing, title in _GROUPS.items():
        points = [point for point in response.points if standing_of(response, point) == standing]
        points.sort(key=lambda point: _urgency(response, point))
        blocks += [f"## {title}"] * bool(points)
        blocks += (block for point in points for block in _card(response, point))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _urgency(response: Response, point: Point) -> tuple[int, int]:
    """Major points first, and among those the work that takes longest."""
    step = response.plan.get(point.id)
    return point.kind != Kind.MAJOR, list(_EFFORTS).index(step.effort) if step else 0


def _card(response: Response, point: Point) -> Iterator[str]:
    step, reply = response.plan.get(point.id), response.replies.get(point.id)
    facts = [point.reviewer, "left out of the split and kept" if point.overlooked else point.kind]
    if step and step.standing in _UNDONE:
        facts.append(f"needs {_EFFORTS[step.effort]}")
    if step and step.same_as:
        facts.append(f"the same as {step.same_as}")
    yield f"### {markdown_text(f'{point.id} {point.title}')}"
    yield markdown_text("; ".join(facts))
    yield f"> {markdown_text(point.text)}"
    yield markdown_text(step.action) if step else ""
    evidence = [*(step.evidence if step else ()), *(reply.evidence if reply else ())]
    yield "\n".join(map(_evidence_line, dict.fromkeys(evidence)))


def _evidence_line(found: Evidence) -> str:
    where = ", ".join(filter(None, (found.place, found.address)))
    verb = "no longer has" if found.deleted else "now has"
    return f"- {markdown_text(f'{found.change}, {where}, {verb}: “{found.quote}”')}"


def _tally(response: Response) -> str:
    asking = [point for point in response.points if response.needs_answer(point)]
    counts = Counter(standing_of(response, point) for point in asking)
    parts = [f"{counts[key]} {title.lower()}" for key, title in _GROUPS.items() if counts[key]]
    total = f"{counted(len(asking), 'point')} from {counted(len(response.reviewers), 'reviewer')}"
    return f"{total}: {', '.join(parts)}." if parts else f"{total}."


def _state(response: Response, item: Letter) -> str:
    most = f" of {response.limit.most:,}" if response.limit else ""
    parts = [f"{item.length:,}{most} {item.unit}"]
    if item.over:
        parts.append(f"OVER THE LIMIT by {item.over:,}")
    if item.notes:
        parts.append(f"{counted(item.notes, 'note')} for you to settle")
    return ", ".join(parts)


def _failures(response: Response) -> list[str]:
    failed = (task for task in response.tasks if task.progress == Progress.FAILED)
    return [f"Incomplete: {t.id} failed ({t.failure}); --restart asks again." for t in failed]


def _caveats(response: Response) -> list[str]:
    alone = "Without --submitted, no point counts as addressed and no change is claimed."
    return [*_failures(response), *[alone] * (not response.compared), *response.limits]
