import click

from referee.cli.options import choice_of, json_option, print_json, print_text
from referee.cli.workspace import workspace_argument
from referee.findings import Severity
from referee.ledger.decisions import add_issue
from referee.ledger.log import editing
from referee.ledger.workspace import Workspace
from referee.panel.issue import MANUAL_CHECK, Bucket
from referee.reports.listing import issue_line


@click.command("add")
@workspace_argument
@click.option("--quote", required=True, help="The passage, as the paper has it.")
@click.option("--summary", required=True, help="What is wrong.")
@click.option("--criterion", default="", help="What will be true once it is fixed.")
@click.option("--severity", type=choice_of(Severity), default="minor", show_default=True)
@click.option("--bucket", type=choice_of(Bucket), default="fix-now", show_default=True)
@click.option("--section", default="", help="Which one is meant, if the quote occurs twice.")
@click.option("--manual-check", is_flag=True, help="Block the gate until a person resolves it.")
@json_option
def command(
    workspace: Workspace,
    severity: str,
    bucket: str,
    manual_check: bool,
    as_json: bool,
    **wording: str,
) -> None:
    """File an issue of your own."""
    with editing(workspace) as books:
        issue = add_issue(
            books,
            severity=Severity(severity),
            bucket=Bucket.AUTHOR_REQUIRED if manual_check else Bucket(bucket),
            category=MANUAL_CHECK if manual_check else "",
            **wording,
        )
    print_json(issue) if as_json else print_text(issue_line(issue))
