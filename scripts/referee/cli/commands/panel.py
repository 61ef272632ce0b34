import click
import msgspec

from referee.cli.options import json_option, print_json, print_text
from referee.cli.wishes import tier_option, wish_options
from referee.cli.workspace import workspace_argument
from referee.ledger.books import open_books, read_books
from referee.ledger.briefs import Handout
from referee.ledger.inbox import Turn, fail_task, next_turn
from referee.ledger.runs import latest_run
from referee.ledger.starting import Wishes, estimate_review, start_review
from referee.ledger.workspace import Workspace
from referee.panel.result import result_of
from referee.panel.settings import Tier
from referee.panel.tasks import MAX_READ_BYTES
from referee.reports.listing import result_text, start_text


@click.group("panel")
def command() -> None:
    """Run the review step by step, answering its tasks yourself."""


@command.command()
@workspace_argument
@wish_options
@tier_option
@click.option("--dry-run", is_flag=True, help="Only tell the expected calls and tokens.")
@json_option
def start(workspace: Workspace, wishes: Wishes, tier: Tier, dry_run: bool, as_json: bool) -> None:
    """Open a run on a snapshot of the paper, or resume an unfinished one."""
    if dry_run:
        started = estimate_review(read_books(workspace), wishes)
    else:
        with open_books(workspace) as books:
            started = start_review(books, wishes, tier)
    print_json(started) if as_json else print_text(start_text(started))


@command.command("next")
@workspace_argument
@json_option
def next_(workspace: Workspace, as_json: bool) -> None:
    """Take in the answers on disk, and list the open tasks."""
    _print_turn(next_turn(workspace), as_json)


@command.command()
@workspace_argument
@click.argument("task")
@click.option("--reason", default="no answer could be had", help="Why, for the log.")
@json_option
def fail(workspace: Workspace, task: str, reason: str, as_json: bool) -> None:
    """End a task that cannot be answered. The run goes on, and will be incomplete."""
    _print_turn(fail_task(workspace, task, reason), as_json)


@command.command()
@workspace_argument
@json_option
def result(workspace: Workspace, as_json: bool) -> None:
    """Show what the latest run came to."""
    run = latest_run(read_books(workspace).ledger)
    outcome = result_of(run.review)
    if as_json:
        extras = {"run": run.number, "tier": run.tier, "changed_passages": run.changed_passages}
        print_json(msgspec.structs.asdict(outcome) | extras)
    else:
        print_text(result_text(outcome))


def _print_turn(turn: Turn, as_json: bool) -> None:
    shown: list[Handout] = []
    room = MAX_READ_BYTES
    for task in turn.tasks:
        room -= len(msgspec.json.encode(task)) + 1
        if room > 0 or not shown:
            shown.append(task)
    waiting = len(turn.tasks) - len(shown)
    if as_json:
        click.echo(
            msgspec.json.encode({"done": turn.done, "tasks": shown, "waiting": waiting}).decode()
        )
    elif turn.done:
        print_text("done")
    else:
        lines = [f"{task.id}\t{task.prompt}" for task in shown]
        print_text("\n".join([*lines, *[f"and {waiting} more after these"] * bool(waiting)]))
