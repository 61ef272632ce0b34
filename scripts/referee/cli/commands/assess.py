from functools import partial
from pathlib import Path

import click
import msgspec

from referee.assessments.registry import Assessment, all_assessments
from referee.cli.crew import HAND_OVER, CrewChoice, crew_options
from referee.cli.options import (
    encoding_option,
    json_option,
    print_json,
    print_text,
    progress,
    root_option,
)
from referee.cli.wishes import tier_option, wish_options
from referee.cli.workspace import workspace_option
from referee.errors import RefereeError
from referee.hosts.crew import Crew
from referee.hosts.review import Fixing, review_paper
from referee.ledger.books import open_books, read_books
from referee.ledger.runs import latest_run
from referee.ledger.starting import Wishes, estimate_review, start_review
from referee.ledger.workspace import Workspace
from referee.manuscript.discover import find_paper
from referee.panel.issue import Status
from referee.panel.result import Note, result_of
from referee.panel.settings import Tier
from referee.reports.listing import result_text, start_text, wrapped


@click.command("assess")
@click.argument("path", metavar="PAPER", required=False, type=click.Path(path_type=Path))
@click.argument("assessments", metavar="NAME...", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="List the assessments, with PAPER's own.")
@click.option("--result", is_flag=True, help="Show what the latest run came to.")
@click.option("--dry-run", is_flag=True, help="Only tell the expected calls and tokens.")
@root_option
@encoding_option
@workspace_option
@crew_options
@wish_options
@tier_option
@json_option
def command(
    path: Path | None,
    listing: bool,
    result: bool,
    dry_run: bool,
    root: Path | None,
    encoding: str | None,
    home: Path | None,
    hosts: CrewChoice,
    wishes: Wishes,
    tier: Tier,
    as_json: bool,
) -> int:
    """Run narrow assessments, each of which asks one question of the paper.

    Without a host, this opens their tasks for `referee panel next`. It never edits the paper.
    """
    paper = find_paper(path, root=root, encoding=encoding) if path else None
    if listing:
        _list(all_assessments(paper), as_json)
        return 0
    if paper and result:
        return _show_result(Workspace(paper, home), as_json)
    if not (paper and wishes.agenda and wishes.agenda.names):
        raise RefereeError("name a paper and assessments; `referee assess --list` lists them")
    workspace = Workspace(paper, home)
    if dry_run:
        started = estimate_review(read_books(workspace), wishes)
        print_json(started) if as_json else print_text(start_text(started))
        return 0
    if crew := hosts.crew():
        _run(workspace, wishes, crew)
        return _show_result(workspace, as_json)
    with open_books(workspace) as books:
        started = start_review(books, wishes, tier)
        so_far = result_of(latest_run(books.ledger).review)
    if as_json:
        print_json(msgspec.structs.asdict(started) | {"not_checked": so_far.not_checked})
    elif so_far.done:
        return _show_result(workspace, as_json)
    else:
        gaps = _section("Not checked", so_far.not_checked)
        print_text("\n".join([start_text(started), *gaps, HAND_OVER]))
    return 0


def _run(workspace: Workspace, wishes: Wishes, crew: Crew) -> None:
    progress(f"The paper goes to: {', '.join(dict.fromkeys(crew.names.values()))}.")
    runs = read_books(workspace).ledger.runs
    review = partial(review_paper, workspace, wishes, crew, progress, fixing=Fixing.NONE)
    review()
    # The first call may only have delivered another run, which was interrupted at its very end.
    last = latest_run(read_books(workspace).ledger)
    asked = wishes.agenda.names if wishes.agenda else []
    if last.number == len(runs) and asked not in (last.assessments, last.beside_panel):
        review()


def _list(assessments: list[Assessment], as_json: bool) -> None:
    if as_json:
        rows = map(msgspec.structs.asdict, assessments)
        print_json([{k: v for k, v in row.items() if k != "instructions"} for row in rows])
        return
    width = max(len(one.name) for one in assessments)
    for one in assessments:
        traits = [f"needs {need}" for need in one.needs] + ["proposes edits"] * one.edits
        traits += [f"{one.passes} passes"] * (one.passes > 1)
        remark = f" ({', '.join(traits)})" if traits else ""
        print_text(f"{one.name:{width}}  {one.group:11}  {one.title}{remark}")


def _show_result(workspace: Workspace, as_json: bool) -> int:
    books = read_books(workspace)
    run = latest_run(books.ledger)
    result, current = result_of(run.review), {issue.id: issue for issue in books.issues}
    result.issues = [current.get(issue.id, issue) for issue in result.issues]
    if as_json:
        extras = {"run": run.number, "assessments": run.assessments or run.beside_panel}
        print_json(msgspec.structs.asdict(result) | extras | {"limits": run.limits})
    else:
        lines = [f"== {note.by}\n\n{note.text}\n" for note in result.reports]
        lines += [result_text(result), *_section("Confirmed", result.confirmed)]
        limits = [Note("reading", limit) for limit in run.limits]
        print_text("\n".join([*lines, *_section("Not checked", result.not_checked + limits)]))
    nothing_read = not run.review.mandates
    unsettled = any(issue.status == Status.OPEN for issue in result.issues)
    return int(unsettled or nothing_read or not result.complete)


def _section(heading: str, notes: list[Note]) -> list[str]:
    lines = [wrapped(f"{note.by}: {note.text}", "  ") for note in notes]
    return [f"{heading}:", *lines] if lines else []
