"""What a review comes to."""

from collections import Counter

from msgspec import Struct

from referee.panel.issue import Issue, Status, ranked
from referee.panel.settings import Settings
from referee.panel.state import Rejection, Review, Round, Stage, Standing, Stop
from referee.panel.tasks import Progress, Usage


class Note(Struct):
    """What a reviewer said beside its findings."""

    by: str
    text: str


class Result(Struct, kw_only=True):
    issues: list[Issue]
    refuted: list[Issue]
    dropped_no_criterion: list[Rejection]
    rounds_run: int
    per_round: list[Round]
    dropped_no_quote: list[Rejection]
    dropped_malformed: list[Rejection]
    done: bool
    complete: bool
    incomplete_because: list[str]
    stop_reason: Stop | None
    likely_unfound: int | None  # blockers and majors; None when the overlap cannot tell
    confirmed: list[Note]
    not_checked: list[Note]
    reports: list[Note]
    settings: Settings
    usage: Usage


def result_of(review: Review) -> Result:
    filings = [(t.part, review.filings[t.id]) for t in review.tasks if t.id in review.filings]
    rejected = [rejection for _, filing in filings for rejection in filing.rejected]
    raised = [candidate for candidate in review.candidates.values() if candidate.raised]
    issues = ranked([c.issue for c in raised if c.standing in (Standing.SURVIVED, Standing.KNOWN)])
    gaps = shortcomings(review)
    return Result(
        issues=issues,
        refuted=[c.issue for c in raised if c.standing == Standing.REFUTED],
        dropped_no_criterion=review.no_criterion + [r for r in rejected if r.why == "no-criterion"],
        rounds_run=len(review.rounds),
        per_round=review.rounds,
        dropped_no_quote=[r for r in rejected if r.why == "no-quote"],
        dropped_malformed=[r for r in rejected if r.why == "malformed"],
        done=review.stage == Stage.DONE,
        complete=not gaps,
        incomplete_because=gaps,
        stop_reason=review.stop,
        likely_unfound=likely_unfound(issues) if len(filings) > 1 and not review.remit else None,
        confirmed=[Note(by, text) for by, filing in filings for text in filing.confirmed],
        not_checked=[Note(by, text) for by, filing in filings for text in filing.not_checked],
        reports=[Note(by, filing.report) for by, filing in filings if filing.report],
        settings=review.settings,
        usage=review.usage,
    )


def shortcomings(review: Review) -> list[str]:
    """Why the review cannot vouch for the paper. Empty when it is complete."""
    if review.stage != Stage.DONE:
        return ["the review has not finished"]
    failed: dict[str, list[str]] = {}
    for task in review.tasks:
        if task.progress == Progress.FAILED:
            failed.setdefault(task.failure, []).append(task.id)
    gaps = [f"no answer to {', '.join(tasks)}: {reason}" for reason, tasks in failed.items()]
    gaps += [
        f"every finding of round {past.round} was rejected at intake"
        for past in review.rounds
        if past.filed and not past.accepted
    ]
    if review.stop == Stop.BUDGET and not gaps:
        gaps.append("the token budget ended the review before its last round")
    return gaps


def likely_unfound(issues: list[Issue]) -> int | None:
    """How many serious issues the reviewers probably all missed.

    This is the bias-corrected Chao estimator: many issues seen by just one reviewer, against few
    seen by two, point to more that none saw. Reviewers of one model err alike, so it is a floor.
    """
    live = [issue for issue in issues if issue.severity.serious and issue.status != Status.DROPPED]
    sightings = Counter(len(issue.members) for issue in live)
    once, twice = sightings[1], sightings[2]
    return round(once * (once - 1) / (2 * (twice + 1))) if live else None
