"""Turns what the user asked for into a run of the panel."""

import json
from pathlib import Path
from typing import Protocol

from msgspec import Struct, structs

from referee.bundle import TEMPLATES
from referee.errors import RefereeError
from referee.ledger.books import Books
from referee.ledger.briefs import reference
from referee.ledger.records import Run
from referee.ledger.runs import begin_run, require_no_open_run, snapshot, unfinished_run
from referee.manuscript.files import read_text
from referee.panel.cost import run_estimate
from referee.panel.planning import Plan
from referee.panel.result import shortcomings
from referee.panel.settings import LENSES, Adjudication, ResultsMode, Settings, Tier, settings_for
from referee.reports.model import Start

_LONGEST_VENUE = 4000
_UNREAD = ("missing-input", "outside-project")


class Agenda(Protocol):
    """What a run does beside the panel, or in its place: assessments, packs and further rules."""

    @property
    def panel(self) -> bool: ...

    @property
    def names(self) -> list[str]:
        """Of its assessments."""

    @property
    def reads_everything(self) -> bool: ...

    def defaults(self, books: Books, wishes: Wishes) -> Wishes:
        """The wishes, with what its assessments need where the user left the choice."""

    def seat(self, books: Books, plan: Plan, tier: Tier | None) -> None:
        """Add to the plan. Without a tier it is for an estimate, and asks nobody anything."""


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
    agenda: Agenda | None = None


def start_review(books: Books, wishes: Wishes, tier: Tier) -> Start:
    """Begin a review, or go on with an unfinished one unless the wishes contradict it."""
    if run := resumable_run(books, wishes):
        run.continue_on(tier)
        return describe(run, resumed=True, paper_changed=run.text_digest != books.text_digest)
    require_no_open_run(books.ledger)
    alone, beside = _assessments(wishes)
    run = begin_run(books, *plan_review(books, wishes, tier), tier=tier, assessments=alone)
    run.beside_panel = beside
    return describe(run)


def resumable_run(books: Books, wishes: Wishes) -> Run | None:
    run = unfinished_run(books.ledger)
    alone, beside = _assessments(wishes)
    if run and wishes.restart:
        run.abandoned = True
    elif run and run.assessments == alone and beside in ([], run.beside_panel):
        current = run.review.settings
        unstated = structs.replace(wishes, budget=None, full=False, agenda=None) == Wishes()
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


def plan_review(books: Books, wishes: Wishes, tier: Tier | None = None) -> tuple[Plan, Settings]:
    settings, plan = settings_of(books, wishes), Plan(books.text.manuscript)
    plan.limits += dict.fromkeys(
        notice.message for notice in plan.manuscript.notices if notice.kind in _UNREAD
    )
    agenda = wishes.agenda
    if agenda is None or agenda.panel:
        _seat_panel(books, wishes, plan, settings)
    if agenda:
        agenda.seat(books, plan, tier)
    return plan, settings


def _assessments(wishes: Wishes) -> tuple[list[str], list[str]]:
    """Those that run in the panel's place, and those that run beside it."""
    if wishes.agenda is None:
        return [], []
    return ([], wishes.agenda.names) if wishes.agenda.panel else (wishes.agenda.names, [])


def _seat_panel(books: Books, wishes: Wishes, plan: Plan, settings: Settings) -> None:
    full = wishes.full or (wishes.agenda and wishes.agenda.reads_everything)
    base = None if full else _last_review_like(books, settings)
    if not (base and plan.read_changes(snapshot(books.workspace, base), reference("revision"))):
        lenses = dict(map(_lens, wishes.lenses or LENSES))
        plan.seat_panel(settings, lenses, reference("close-reader"))


def settings_of(books: Books, wishes: Wishes) -> Settings:
    chosen = structs.asdict(wishes.agenda.defaults(books, wishes) if wishes.agenda else wishes)
    del chosen["full"], chosen["restart"], chosen["agenda"]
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
