import click

from referee.cli.options import choice_of, print_text
from referee.cli.workspace import workspace_argument
from referee.findings import Severity
from referee.ledger.decisions import triage_issue
from referee.ledger.log import editing
from referee.ledger.workspace import Workspace
from referee.panel.issue import Bucket
from referee.reports.listing import issue_line

_WONT_FIX = "wont-fix"


@click.command("triage")
@workspace_argument
@click.argument("issue_id", metavar="ID")
@click.argument("bucket", type=choice_of([*Bucket, _WONT_FIX]))
@click.option("--reason", default="", help="Why, for the log.")
@click.option("--severity", type=choice_of(Severity), help="Rate it differently too.")
def command(
    workspace: Workspace, issue_id: str, bucket: str, reason: str, severity: str | None
) -> None:
    """Overrule the panel on an issue, or on a refuted finding (F-12).

    What you drop (wont-fix is the same) stays dropped in later reviews, however they word it.
    """
    chosen = Bucket.DROP if bucket == _WONT_FIX else Bucket(bucket)
    with editing(workspace) as books:
        issue = triage_issue(
            books, issue_id, chosen, reason, Severity(severity) if severity else None
        )
    print_text(issue_line(issue))
