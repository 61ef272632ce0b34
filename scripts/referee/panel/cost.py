"""What a review is expected to cost, in calls and tokens."""

from math import ceil

from msgspec import Struct

from referee.panel.issue import Angle
from referee.panel.state import Mandate, Review
from referee.panel.tasks import Item, Role, Task, encode_items, tokens_in

# Typical sizes in tokens, from real runs.
_PROMPT = {Role.REVIEWER: 1700, Role.MERGER: 500, Role.SKEPTIC: 1000, Role.TRIAGE: 1200}
_FINDING = 220
_JUDGEMENT = 70
_FINDINGS_PER_REVIEWER = 15
_SHARE_DISTINCT = 0.5  # of the first round's findings; each later round adds half as many again
_PAPER_TOKENS_PER_FINDING = 200  # a short paper holds only so many faults


class Estimate(Struct):
    calls: int = 0
    tokens: int = 0

    def __add__(self, other: Estimate) -> Estimate:
        return Estimate(self.calls + other.calls, self.tokens + other.tokens)


def input_tokens(review: Review, task: Task, items: list[Item] | None) -> int:
    mandate = next((m.instructions for m in review.mandates if m.name == task.part), "")
    documents = sum(review.document_tokens[name] for name in task.reads)
    return (
        _PROMPT[task.role] + tokens_in(mandate) + documents + tokens_in(encode_items(items or []))
    )


def expected_tokens(task: Task) -> int:
    """One attempt at a task, with its answer."""
    answer = _JUDGEMENT * len(task.items) or _FINDING * _FINDINGS_PER_REVIEWER
    return task.estimate + answer


def mandates_in(review: Review, round_number: int) -> list[Mandate]:
    return [mandate for mandate in review.mandates if round_number == 1 or not mandate.once]


def round_estimate(review: Review, round_number: int) -> Estimate:
    """A round's reviewers, merger and skeptics, and its share of triage."""
    total, findings = Estimate(), 0
    for mandate in mandates_in(review, round_number):
        read = sum(review.document_tokens[name] for name in mandate.reads)
        filed = min(_FINDINGS_PER_REVIEWER, ceil(read / _PAPER_TOKENS_PER_FINDING))
        prompt = _PROMPT[Role.REVIEWER] + tokens_in(mandate.instructions)
        total += Estimate(1, prompt + read + filed * _FINDING)
        findings += filed
    total += Estimate(1, _PROMPT[Role.MERGER] + findings * _FINDING)
    new = ceil(findings * _SHARE_DISTINCT**round_number)
    volume = max(sum(review.document_tokens[name] for name in v.pages) for v in review.volumes)
    batch_count = max(ceil(new / review.settings.skeptic_batch), len(review.volumes))
    for role in [Role.SKEPTIC] * len(Angle) * review.settings.verify + [Role.TRIAGE]:
        calls = batch_count if role == Role.SKEPTIC else len(review.volumes)
        total += Estimate(calls, calls * (_PROMPT[role] + volume) + new * (_FINDING + _JUDGEMENT))
    return total


def run_estimate(review: Review) -> Estimate:
    """The whole review, if no round is dry."""
    rounds = range(1, review.settings.max_rounds + 1)
    return sum((round_estimate(review, number) for number in rounds), Estimate())
