"""The review: read, merge, verify, loop until dry, triage.

A stage ends only when all its tasks have, and then reads their results in the order in which
the tasks were made. So the order of answers, and any restart between them, changes nothing.
"""

from collections.abc import Callable
from itertools import takewhile

from referee.panel import cost, merge, triage, verify
from referee.panel.intake import Text, take_filing
from referee.panel.items import finding_item
from referee.panel.state import Filing, Review, Round, Stage, Stop
from referee.panel.tasks import Answer, Item, Progress, Role, Task

OVER_BUDGET = "the token budget would be exceeded"


def advance(review: Review) -> None:
    """Move on until some task is open or the review is done."""
    if not review.rounds and review.stage == Stage.REVIEW:
        _begin_round(review)
    while review.stage != Stage.DONE and not review.open_tasks:
        _END_OF[review.stage](review)


def submit(review: Review, task: Task, answer_text: str, text: Text) -> None:
    def take(answer: Answer) -> list[str]:
        match task.role:
            case Role.REVIEWER:
                filing = review.filings.setdefault(task.id, Filing())
                return take_filing(filing, answer, task.part, text)
            case Role.MERGER:
                return merge.take_groups(review, task, answer)
            case Role.SKEPTIC:
                return verify.take_verdicts(review, task, answer, text)
            case _:
                return triage.take_decisions(review, task, answer)

    task.submit(answer_text, take)
    if task.is_open:
        task.estimate = cost.input_tokens(review, task, items_of(review, task))
        if not _affordable(review, sum(map(cost.expected_tokens, review.open_tasks))):
            task.give_up(OVER_BUDGET)


def items_of(review: Review, task: Task) -> list[Item] | None:
    match task.role:
        case Role.MERGER:
            return [merge.merger_item(review, key) for key in task.items]
        case Role.SKEPTIC:
            return [finding_item(key, review.candidates[key].issue) for key in task.items]
        case Role.TRIAGE:
            return [triage.triage_item(key, review.candidates[key].issue) for key in task.items]
        case _:
            return None


def _begin_round(review: Review) -> None:
    number = len(review.rounds) + 1
    review.rounds.append(Round(round=number))
    tasks = [
        Task(id=f"r{number}-{m.name}", role=Role.REVIEWER, part=m.name, reads=m.reads)
        for m in cost.mandates_in(review, number)
    ]
    _open(review, Stage.REVIEW, tasks)


def _end_review(review: Review) -> None:
    this_round = review.rounds[-1]
    for task in _tasks_of_round(review):
        filing = review.filings.get(task.id, Filing())
        this_round.accepted += len(filing.findings)
        this_round.filed += len(filing.findings) + len(filing.rejected)
        for finding in filing.findings:
            review.findings_numbered += 1
            review.pending[f"F-{review.findings_numbered}"] = finding
    merge.begin(review)
    review.stage = Stage.MERGE
    _open(review, Stage.MERGE, merge.merge_tasks(review, f"r{this_round.round}-merge"))


def _end_merge(review: Review) -> None:
    mergers = [task for task in _tasks_of_round(review) if task.role == Role.MERGER]
    merge.apply_groups(review)
    review.stage = Stage.MERGE_ACROSS
    prefix = f"r{len(review.rounds)}-merge-across"
    tasks = merge.merge_tasks(review, prefix) if merge.was_split(review, mergers) else []
    asked = [task.items for task in mergers]
    _open(review, Stage.MERGE_ACROSS, [task for task in tasks if task.items not in asked])


def _end_merge_across(review: Review) -> None:
    merge.apply_groups(review)
    merge.settle(review)
    _open(review, Stage.VERIFY, verify.skeptic_tasks(review, f"r{len(review.rounds)}"))


def _end_round(review: Review) -> None:
    verify.count_votes(review)
    this_round = review.rounds[-1]
    this_round.failed_tasks = sum(t.progress == Progress.FAILED for t in _tasks_of_round(review))
    this_round.dry = this_round.sound and not this_round.survived
    review.stop = _reason_to_stop(review)
    if review.stop is None:
        _begin_round(review)
    else:
        triage.number_survivors(review)
        _open(review, Stage.TRIAGE, triage.triage_tasks(review))


def _end_triage(review: Review) -> None:
    triage.conclude(review)
    review.stage = Stage.DONE


_END_OF: dict[Stage, Callable[[Review], None]] = {
    Stage.REVIEW: _end_review,
    Stage.MERGE: _end_merge,
    Stage.MERGE_ACROSS: _end_merge_across,
    Stage.VERIFY: _end_round,
    Stage.TRIAGE: _end_triage,
}


def _reason_to_stop(review: Review) -> Stop | None:
    settings, following = review.settings, len(review.rounds) + 1
    dry_in_a_row = len(list(takewhile(lambda past: past.dry, reversed(review.rounds))))
    if any(t.progress == Progress.FAILED and t.failure == OVER_BUDGET for t in review.tasks):
        return Stop.BUDGET
    if dry_in_a_row >= settings.dry_stop:
        return Stop.DRY
    if following > settings.max_rounds or not cost.mandates_in(review, following):
        return Stop.MAX_ROUNDS
    if not _affordable(review, cost.round_estimate(review, following).tokens):
        return Stop.BUDGET
    return None


def _open(review: Review, stage: Stage, tasks: list[Task]) -> None:
    review.stage = stage
    promised = 0
    for task in tasks:
        task.round = 0 if stage == Stage.TRIAGE else len(review.rounds)
        task.estimate = cost.input_tokens(review, task, items_of(review, task))
        promised += cost.expected_tokens(task)
        if not _affordable(review, promised):
            task.give_up(OVER_BUDGET)
    review.tasks += tasks


def _affordable(review: Review, tokens: int) -> bool:
    budget = review.settings.budget
    return budget is None or review.usage.tokens + tokens <= budget


def _tasks_of_round(review: Review) -> list[Task]:
    return [task for task in review.tasks if task.round == len(review.rounds)]
