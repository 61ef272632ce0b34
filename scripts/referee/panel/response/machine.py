"""The steps of a response: split the reports, plan the revision, draft each letter."""

from functools import partial

from referee.findings import Effort
from referee.panel.items import clipped
from referee.panel.response.evidence import Revision
from referee.panel.response.letters import excess, room
from referee.panel.response.points import settle_points
from referee.panel.response.replies import ReplyChecker
from referee.panel.response.state import Point, Response, Stage, Standing, Step
from referee.panel.tasks import Answer, Item, Role, Task, batches, judge_items

_SHOWN_BY_A_CHANGE = (Standing.ADDRESSED, Standing.PARTLY)
_LONGEST_POINT = 6000  # its report, which the task also reads, has all of it


def advance(response: Response) -> list[Task]:
    """Move on for as long as no task is open. Returns the tasks that this adds."""
    known = len(response.tasks)
    while response.unfinished and not any(task.is_open for task in response.tasks):
        match response.stage:
            case Stage.SPLIT if not (response.tasks or response.points):
                _add_task(response, Role.SPLITTER, [])
            case Stage.SPLIT:
                if response.tasks:
                    settle_points(response)
                response.stage = Stage.PLAN
                for batch in batches(response.points, partial(_item, response)):
                    _add_task(response, Role.PLANNER, batch)
            case Stage.PLAN:
                response.stage = Stage.DRAFT
                for reviewer in response.reviewers:
                    if points := response.to_answer(reviewer):
                        _add_task(response, Role.DRAFTER, points, reviewer)
            case _:
                response.stage = Stage.DONE
    return response.tasks[known:]


def items_of(response: Response, task: Task) -> list[Item]:
    return [_item(response, point) for point in response.points if point.id in task.items]


def take_plan(response: Response, task: Task, answer: Answer, revision: Revision) -> list[str]:
    ids = {point.id for point in response.points}

    def accept(entry: Item) -> str | None:
        evidence, problems = revision.verify(entry.get("evidence", []))
        standing, action = Standing(entry["status"]), entry.get("action", "")
        if standing in _SHOWN_BY_A_CHANGE and not evidence:
            problems = problems or [f"it is {standing} only with evidence of a change"]
            standing, action = Standing.OPEN, f"No verified change shows this: {action}"
        elif standing == Standing.ADDRESSED and problems:
            standing = Standing.PARTLY
        response.plan[entry["id"]] = Step(
            standing=standing,
            action=action,
            effort=Effort(entry.get("effort", Effort.EDIT)),
            evidence=evidence,
            same_as=entry["same_as"] if entry.get("same_as") in ids - {entry["id"]} else "",
        )
        return "; ".join(problems) or None

    return judge_items(task, answer, accept)


def take_draft(response: Response, task: Task, answer: Answer, checker: ReplyChecker) -> list[str]:
    reviewer, limit = task.part, response.limit

    def accept(entry: Item) -> str | None:
        if not entry["text"].strip():
            return "its reply is empty"
        response.replies[entry["id"]], problems = checker.check(entry)
        return "; ".join(problems) or None

    complaints = judge_items(task, answer, accept)
    if isinstance(answer.get("opening"), str):
        response.openings[reviewer], problems = checker.check({"text": answer["opening"]})
        complaints += [f"the opening: {problem}" for problem in problems]
    if limit and (over := excess(response, reviewer)):
        task.items = [point.id for point in response.to_answer(reviewer)]
        complaints.append(
            f"The letter is {over:,} {limit.unit} over its limit. Write the opening and every "
            f"reply again, shorter: {room(response, reviewer, limit):,} {limit.unit} in all."
        )
    return complaints


def _add_task(response: Response, role: Role, points: list[Point], part: str = "") -> None:
    number = 1 + sum(task.role == role for task in response.tasks)
    items = [point.id for point in points]
    response.tasks.append(Task(id=f"{role}-{number}", role=role, part=part, items=items))


def _item(response: Response, point: Point) -> Item:
    item: Item = {
        "id": point.id,
        "reviewer": point.reviewer,
        "comment": clipped(point.text, _LONGEST_POINT),
    }
    if response.stage == Stage.DRAFT and (step := response.plan.get(point.id)):
        item |= {"kind": point.kind, "status": step.standing, "plan": clipped(step.action)}
        item["evidence"] = [{"change": e.change, "quote": clipped(e.quote)} for e in step.evidence]
    if reply := response.replies.get(point.id):
        item["earlier_draft"] = clipped(reply.draft, _LONGEST_POINT)
    return item
