from contextlib import suppress

import click

from referee.cli.options import print_text, progress
from referee.cli.outcome import language_option, paper_arguments
from referee.cli.workspace import workspace_argument
from referee.ledger.workspace import Workspace
from referee.web.desk import Desk
from referee.web.server import Server


@click.command("serve")
@workspace_argument
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--open", "launch", is_flag=True, help="Open the page in your browser.")
@language_option
def command(workspace: Workspace, port: int, launch: bool, language: str) -> None:
    """Work through the issues in a browser: accept, edit, undo, triage, reply and add.

    The page is served to this machine only. Its address holds a secret, since it edits the paper.
    """
    with Server(Desk(workspace, paper_arguments(workspace.paper), language), port) as server:
        print_text(server.url)
        progress("Open that address. Ctrl-C stops the server.")
        if launch:
            click.launch(server.url)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
