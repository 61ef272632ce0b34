import click

from referee.cli.options import print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.decisions import reply_to_issue
from referee.ledger.log import editing
from referee.ledger.workspace import Workspace
from referee.reports.listing import issue_line


@click.command("reply")
@workspace_argument
@click.argument("issue_id", metavar="ID")
@click.argument("text")
def command(workspace: Workspace, issue_id: str, text: str) -> None:
    """Answer an issue's question. The fixer reads your reply."""
    with editing(workspace) as books:
        issue = reply_to_issue(books, issue_id, text)
    print_text(issue_line(issue))
