import click

from referee.cli.crew import CrewChoice, crew_options, repair
from referee.cli.options import print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.log import editing
from referee.ledger.repairs import request_closing
from referee.ledger.workspace import Workspace
from referee.reports.text import counted


@click.command("close")
@workspace_argument
@click.argument("ids", nargs=-1)
@crew_options
def command(workspace: Workspace, ids: tuple[str, ...], hosts: CrewChoice) -> int:
    """Have a fresh reader check which open issues the edits have fixed, whoever made them."""
    with editing(workspace) as books:
        wanted = [issue.id for issue in request_closing(books, ids)]
    if not wanted:
        print_text(
            "Nothing to close: no issue is open whose paper has changed since it was judged."
        )
        return int(bool(ids))
    print_text(f"{counted(len(wanted), 'issue')} to check.")
    return int(bool(repair(workspace, hosts, wanted)))
