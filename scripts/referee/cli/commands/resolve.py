import click

from referee.cli.options import print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.decisions import resolve_issue
from referee.ledger.log import editing
from referee.ledger.workspace import Workspace
from referee.reports.listing import issue_line


@click.command("resolve")
@workspace_argument
@click.argument("issue_id", metavar="ID")
@click.option("--note", required=True, help="What you checked or decided.")
def command(workspace: Workspace, issue_id: str, note: str) -> None:
    """Settle a manual check, or any issue, on your own word."""
    with editing(workspace) as books:
        issue = resolve_issue(books, issue_id, note)
    print_text(issue_line(issue))
