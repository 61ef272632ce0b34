"""Three skeptics attack each new issue. It falls only to a majority."""

from math import ceil

from referee.findings import Severity
from referee.panel.intake import Text, UnusableQuoteError
from referee.panel.issue import Angle, Verdict
from referee.panel.items import by_volume, finding_item
from referee.panel.state import Review, Standing
from referee.panel.tasks import Answer, Item, Role, Task, judge_items

MAJORITY = ceil(len(Angle) / 2)
# These claim that the paper says something, so they must show where.
_NEEDS_COUNTER_QUOTE = (Angle.MISREADING, Angle.ALREADY_ADDRESSED)


def skeptic_tasks(review: Review, prefix: str) -> list[Task]:
    if not review.settings.verify:
        return []
    new = review.with_standing(Standing.NEW)
    dealt = by_volume(review, new, finding_item, review.settings.skeptic_batch)
    return [
        Task(
            id=f"{prefix}-{angle}-{number}",
            role=Role.SKEPTIC,
            part=angle,
            reads=pages,
            items=[*keys],
        )
        for number, (keys, pages) in enumerate(dealt, 1)
        for angle in Angle
    ]


def take_verdicts(review: Review, task: Task, answer: Answer, text: Text) -> list[str]:
    angle = Angle(task.part)

    def accept(entry: Item) -> str | None:
        counter_quote = entry.get("counter_quote", "")
        if entry["refuted"] and angle in _NEEDS_COUNTER_QUOTE:
            if not counter_quote.strip():
                return "a refutation on this angle needs a counter_quote from the paper"
            try:
                text.pin(counter_quote)
            except UnusableQuoteError as error:
                return f"the counter_quote {error}"
        elif counter_quote and not text.find(counter_quote):
            counter_quote = ""
        issue = review.candidates[entry["id"]].issue
        severity = Severity(entry.get("severity", issue.severity))
        lower = severity if severity.rank > issue.severity.rank else None
        verdict = Verdict(angle, entry["refuted"], entry["reason"], counter_quote, lower)
        issue.verdicts = sorted(
            [*issue.verdicts, verdict], key=lambda v: list(Angle).index(v.angle)
        )
        return None

    return judge_items(task, answer, accept)


def count_votes(review: Review) -> None:
    """A missing verdict is never a vote."""
    this_round = review.rounds[-1]
    for key, issue in review.with_standing(Standing.NEW).items():
        refutations = sum(verdict.refuted for verdict in issue.verdicts)
        survives = refutations < MAJORITY
        issue.unverified = survives and len(issue.verdicts) < len(Angle)
        issue.contested = survives and refutations > 0
        review.candidates[key].standing = Standing.SURVIVED if survives else Standing.REFUTED
        this_round.new += 1
        this_round.survived += survives
        this_round.refuted += not survives
