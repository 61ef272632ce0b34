"""Turns what the user asked for into a run of the panel."""

import json
from pathlib import Path

from msgspec import Struct, structs

from referee.bundle import TEMPLATES
from referee.errors import RefereeError
from referee.ledger.books import Books
from referee.ledger.briefs import reference
from referee.ledger.records import Run
from referee.ledger.runs import begin_run, snapshot, unfinished_run
from referee.manuscript.files import read_text
from referee.panel.cost import run_estimate
from referee.panel.planning import Plan
from referee.panel.result import shortcomings
from referee.panel.settings import LENSES, Adjudication, ResultsMode, Settings, Tier, settings_for
from referee.reports.model import Start

_LONGEST_VENUE = 4000
_UNREAD = ("missing-input", "outside-project")


class Wishes(Struct, frozen=True, kw_only=True):
    """The user's options for a review. None leaves the choice to the preset or the paper."""

    preset: str | None = None
    max_rounds: int | None = None
    dry_stop: int | None = None
    verify: bool | None = None
    skeptic_batch: int | None = None
    close_readers: bool | None = None
    adjudication: Adjudication | None = None
    results_mode: ResultsMode | None = None
    venue: str | None = None
    language: str | None = None
    budget: int | None = None
    lenses: tuple[str, ...] = ()  # names of ours, or Markdown files
    full: bool = False  # read everything, even where only some passages have changed
    restart: bool = False  # set an unfinished run aside


def start_review(books: Books, wishes: Wishes, tier: Tier) -> Start:
    """Begin a review, or go on with an unfinished one unless the wishes contradict it."""
    if run := resumable_run(books, wishes):
        run.continue_on(tier)
        return describe(run, resumed=True, paper_changed=run.text_digest != books.text_digest)
    return describe(begin_run(books, *plan_review(books, wishes), tier=tier))


def resumable_run(books: Books, wishes: Wishes, assessments: list[str] | None = None) -> Run | None:
    run = unfinished_run(books.ledger)
    if run and wishes.restart:
        run.abandoned = True
    elif run and run.assessments == (assessments or []):
        current = run.review.settings
        unstated = structs.replace(wishes, budget=None, full=False) == Wishes()
        asked = structs.replace(settings_of(books, wishes), budget=current.budget)
        if unstated or asked == current:
            run.review.settings = structs.replace(current, budget=wishes.budget or current.budget)
            return run
    return None


def estimate_review(books: Books, wishes: Wishes) -> Start:
    plan, settings = plan_review(books, wishes)
    estimate = run_estimate(plan.review(settings))
    return Start(
        run=None, changed_passages=plan.changed_passages, settings=settings, estimate=estimate
    )


def describe(run: Run, *, resumed: bool = False, paper_changed: bool = False) -> Start:
    return Start(
        run=run.number,
        resumed=resumed,
        paper_changed=paper_changed,
        changed_passages=run.changed_passages,
        settings=run.review.settings,
        estimate=run_estimate(run.review),
    )


def plan_review(books: Books, wishes: Wishes) -> tuple[Plan, Settings]:
    settings, plan = settings_of(books, wishes), Plan(books.text.manuscript)
    plan.limits += dict.fromkeys(
        notice.message for notice in plan.manuscript.notices if notice.kind in _UNREAD
    )
    base = None if wishes.full else _last_review_like(books, settings)
    if not (
        base and plan.read_changes(snapshot(books.workspace, base).text, reference("revision"))
    ):
        lenses = dict(map(_lens, wishes.lenses or LENSES))
        plan.seat_panel(settings, lenses, reference("close-reader"))
    return plan, settings


def settings_of(books: Books, wishes: Wishes) -> Settings:
    chosen = structs.asdict(wishes)
    del chosen["full"], chosen["restart"]
    chosen["lenses"] = tuple(_lens(lens)[0] for lens in wishes.lenses) or None
    chosen["venue"] = _venue_profile(wishes.venue) if wishes.venue else None
    if books.paper.suite:
        from referee.rules.suite.contract import load_contract

        contract = load_contract(books.checked.files)
        chosen["results_mode"] = wishes.results_mode or ResultsMode(contract.results_mode)
        chosen["venue"] = chosen["venue"] or contract.venue
    return settings_for(**chosen)


def _last_review_like(books: Books, settings: Settings) -> Run | None:
    """The last complete review, if it went as deep as this one is to go."""
    reviews = [run for run in books.ledger.runs if not run.assessments]
    last = next((run for run in reversed(reviews) if not shortcomings(run.review)), None)
    if last is None:
        return None
    earlier = last.review.settings
    comparable = structs.replace(
        settings,
        budget=earlier.budget,
        skeptic_batch=earlier.skeptic_batch,
        language=earlier.language,
    )
    return last if comparable == earlier else None


def _lens(name: str) -> tuple[str, str]:
    if name in LENSES:
        return name, reference(f"lenses/{name}")
    path = Path(name)
    if not path.is_file():
        raise RefereeError(f"the lens {name} is neither a file nor one of {', '.join(LENSES)}")
    label = "".join(character if character.isalnum() else "-" for character in path.stem.lower())
    return f"lens-{label}", read_text(path)


def _venue_profile(venue: str) -> str:
    """One of our venues by name, or the user's own description."""
    ours = {path.parent.name: path for path in (TEMPLATES / "venues").glob("*/template.json")}
    if venue.lower() in ours:
        return str(json.loads(ours[venue.lower()].read_bytes())["reviewer_profile"])
    if len(venue) > _LONGEST_VENUE:
        raise RefereeError(f"the venue's description is over {_LONGEST_VENUE:,} characters long")
    return venue
