import click

from referee.cli.options import json_option, print_json, print_text
from referee.cli.workspace import workspace_argument
from referee.ledger.books import read_books
from referee.ledger.gate import judge
from referee.ledger.workspace import Workspace
from referee.reports.listing import gate_text


@click.command("gate")
@workspace_argument
@click.option("--mechanical-only", is_flag=True, help="Ignore the panel: linters and build alone.")
@click.option("--compile", "compiling", is_flag=True, help="Also build it, in a temporary copy.")
@json_option
def command(workspace: Workspace, mechanical_only: bool, compiling: bool, as_json: bool) -> int:
    """Say whether the paper is ready as it is now. Exit 0 only for READY."""
    books = read_books(workspace)
    if books.ledger.regate:
        # The log must not go on showing green for files that have changed.
        from referee.ledger.log import editing

        with editing(workspace) as books:
            pass
    gate = judge(books, mechanical_only=mechanical_only, compiling=compiling)
    print_json(gate) if as_json else print_text(gate_text(gate))
    return int(not gate.ready)
