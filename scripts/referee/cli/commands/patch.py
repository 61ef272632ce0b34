from pathlib import Path

import click
import msgspec

from referee.cli.options import print_text
from referee.cli.workspace import workspace_argument
from referee.errors import RefereeError
from referee.findings import Replacement
from referee.ledger.log import editing
from referee.ledger.patches import patch_issue
from referee.ledger.workspace import Workspace
from referee.manuscript.files import read_text


@click.command("patch")
@workspace_argument
@click.argument("issue_id", metavar="ID")
@click.option("--old", help="Source text that occurs exactly once.")
@click.option("--new", help="What takes its place.")
@click.option("--file", help="The file to look in.  [default: all of the paper's]")
@click.option("--derivation", help="Arithmetic on the paper's numbers that gives a new one.")
@click.option(
    "--from",
    "listing",
    type=click.Path(path_type=Path),
    help='A JSON list of {"old", "new", "file"}, applied all or none.',
)
def command(
    workspace: Workspace,
    issue_id: str,
    old: str | None,
    new: str | None,
    file: str | None,
    derivation: str | None,
    listing: Path | None,
) -> None:
    """Fix a fix-now issue by literal replacements in the source."""
    if listing and old is None and new is None:
        replacements = _read_replacements(listing)
    elif not listing and old is not None and new is not None:
        replacements = [Replacement(old, new, file, derivation)]
    else:
        raise RefereeError("give both --old and --new, or --from")
    with editing(workspace) as books:
        patch = patch_issue(books, books.issue(issue_id), replacements)
    files = ", ".join(change.file for change in patch.changes)
    print_text(
        f"{patch.id} changed {files}. `referee close` has the fix checked; `revert` undoes it."
    )


def _read_replacements(path: Path) -> list[Replacement]:
    try:
        return msgspec.json.decode(read_text(path), type=list[Replacement])
    except msgspec.DecodeError as error:
        raise RefereeError(f'{path} must be a JSON list of {{"old", "new"}}: {error}') from error
