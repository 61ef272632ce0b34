import click

from referee.cli.options import json_option, print_json, print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.books import open_books
from referee.ledger.gate import regate
from referee.ledger.log import write_log
from referee.ledger.workspace import Workspace
from referee.reports.text import counted


@click.command("regate")
@workspace_argument
@json_option
def command(workspace: Workspace, as_json: bool) -> int:
    """Run the linters on the files as they are now, and write the log. Exit 0 if green."""
    with open_books(workspace) as books:
        result = regate(books)
        log = write_log(books)
    if as_json:
        print_json(result)
    else:
        tallies = (
            f"{name}: {counted(tally.n, 'finding')}" for name, tally in result.linters.items()
        )
        colour = "green" if result.ok else "RED (`referee check` says why)"
        print_text(f"Linters {colour} at {result.at}; {', '.join(tallies)}.\nLog: {log}")
    return int(not result.ok)
