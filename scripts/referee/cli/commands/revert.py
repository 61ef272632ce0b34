import click

from referee.cli.options import print_text
from referee.cli.workspace import workspace_argument
from referee.errors import RefereeError
from referee.ledger.log import editing
from referee.ledger.patches import patches_of, revert_patch
from referee.ledger.workspace import Workspace


@click.command("revert")
@workspace_argument
@click.argument("name", metavar="[ID]", required=False)
@click.option("--all", "everything", is_flag=True, help="Undo every patch, the latest first.")
def command(workspace: Workspace, name: str | None, everything: bool) -> None:
    """Undo a patch (P-03) or an issue's patches (I-07), keeping your other edits."""
    if bool(name) == everything:
        raise RefereeError("name a patch or an issue, or give --all")
    with editing(workspace) as books:
        for patch in patches_of(books, name):
            revert_patch(books, patch)
            reopened = f"; {', '.join(patch.issues)} open again" if patch.issues else ""
            print_text(f"Reverted {patch.id}{reopened}.")
