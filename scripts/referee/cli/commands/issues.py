import click

from referee.cli.options import json_option, print_json, print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.books import read_books
from referee.ledger.workspace import Workspace
from referee.panel.issue import Status
from referee.reports.listing import issue_details, issue_line


@click.command("issues")
@workspace_argument
@click.argument("ids", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Include closed and dropped issues.")
@json_option
def command(workspace: Workspace, ids: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """List the open issues, or show the named ones in full."""
    books = read_books(workspace)
    listed = [issue for issue in books.issues if everything or issue.status == Status.OPEN]
    issues = [*map(books.issue, ids)] or listed
    if as_json:
        print_json(issues)
    elif ids:
        print_text("\n\n".join(map(issue_details, issues)))
    elif issues:
        print_text("\n".join(map(issue_line, issues)))
    elif any(run.finished for run in books.ledger.runs):
        print_text("No open issues.")
    else:
        print_text("No review has finished, so there are no issues yet.")
