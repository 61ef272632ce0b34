"""Naming a paper together with its workspace."""

from functools import wraps
from pathlib import Path
from typing import Any

import click

from referee.cli.options import Handler, paper_argument
from referee.ledger.workspace import Workspace
from referee.manuscript.files import Paper

workspace_option = click.option(
    "--workspace",
    "home",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="REFEREE_WORKSPACE",
    help="Keep the books here rather than in .referee/ beside the paper.",
)


def workspace_argument(handler: Handler) -> Handler:
    """Adds PAPER with its options, and passes its `Workspace` as the first argument."""

    @paper_argument
    @workspace_option
    @wraps(handler)
    def with_workspace(paper: Paper, home: Path | None, **rest: Any) -> int | None:
        return handler(Workspace(paper, home), **rest)

    return with_workspace
