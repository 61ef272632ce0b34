import time

import click

from referee.cli.options import print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.books import read_books
from referee.ledger.inbox import unfinished_jobs
from referee.ledger.workspace import Workspace
from referee.reports.text import counted

_PAUSE = 1.0  # seconds


@click.command("wait")
@workspace_argument
@click.option(
    "--seconds",
    type=click.IntRange(min=0),
    default=100,
    show_default=True,
    help="The longest wait.",
)
def command(workspace: Workspace, seconds: int) -> None:
    """Wait while something else, such as the workflow, does the open tasks.

    Claude Code withdraws a skill's permissions when its turn ends. This keeps the turn going.
    """
    deadline = time.monotonic() + seconds
    while jobs := unfinished_jobs(read_books(workspace)):
        if time.monotonic() >= deadline:
            tasks = [task for job in jobs for task in job.tasks]
            ended = sum(not task.is_open for task in tasks)
            print_text(f"working: {counted(ended, 'task')} ended, {len(tasks) - ended} open")
            return
        time.sleep(_PAUSE)
    print_text("done")
