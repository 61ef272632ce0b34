import click

from referee.cli.crew import CrewChoice, crew_options, repair
from referee.cli.options import print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.log import editing
from referee.ledger.repairs import request_fixes
from referee.ledger.workspace import Workspace
from referee.reports.text import counted


@click.command("fix")
@workspace_argument
@click.argument("ids", nargs=-1)
@click.option("--propose", is_flag=True, help="Change nothing; keep the edits for `accept`.")
@crew_options
def command(workspace: Workspace, ids: tuple[str, ...], propose: bool, hosts: CrewChoice) -> int:
    """Have the fix-now issues patched, and the patches checked by a fresh reader."""
    with editing(workspace) as books:
        wanted = [issue.id for issue in request_fixes(books, ids, propose=propose)]
    print_text(f"{counted(len(wanted), 'issue')} to fix.")
    left_open = repair(workspace, hosts, wanted) if wanted else 0
    return int(bool(left_open) and not propose)
