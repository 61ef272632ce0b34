import click

from referee.cli.options import print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.books import open_books
from referee.ledger.log import record_skip, write_log
from referee.ledger.workspace import Workspace


@click.command("log")
@workspace_argument
@click.option("--skip", metavar="REASON", help="Record in 0_route.io.md that no review is wanted.")
def command(workspace: Workspace, skip: str | None) -> None:
    """Write 5_review.io.md from the books as they stand, and print its path."""
    if skip is not None:
        print_text(str(record_skip(workspace, skip)))
        return
    with open_books(workspace) as books:
        print_text(str(write_log(books)))
