from pathlib import Path

import click

from referee.cli.options import json_option, print_json, print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.books import open_books
from referee.ledger.overleaf.export import export, export_text
from referee.ledger.workspace import Workspace


@click.command("export")
@workspace_argument
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write.  [default: NAME-fixes beside the zip]",
)
@json_option
def command(workspace: Workspace, output: Path | None, as_json: bool) -> int:
    """Hand back the fixes to an Overleaf zip, as changed files and a find-and-replace list.

    Exits 1 if a fix conflicts with an edit made on Overleaf.
    """
    with open_books(workspace) as books:
        result = export(workspace, books.ledger, output)
    print_json(result) if as_json else print_text(export_text(result))
    return int(bool(result.conflicts))
