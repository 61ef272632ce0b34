import gc
from importlib.util import find_spec
from pathlib import Path

import click

from referee.cli.options import encoding_option, root_option
from referee.cli.workspace import workspace_option
from referee.errors import RefereeError


@click.command("mcp")
@root_option
@encoding_option
@workspace_option
def command(root: Path | None, encoding: str | None, home: Path | None) -> None:
    """Serve the review over MCP, on stdin and stdout."""
    if find_spec("mcp") is None:
        raise RefereeError(
            "the MCP server needs the mcp extra: pip install '.[mcp]' in the checkout"
        )
    from referee.mcp.server import build_server
    from referee.mcp.tools import Tools

    server = build_server(Tools(root, encoding, home))
    gc.freeze()  # so that collecting after each call passes over the SDK's objects
    server.run()
