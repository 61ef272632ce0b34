"""What the commands share: naming a paper, and printing."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click
import msgspec

from referee.manuscript.discover import find_paper
from referee.reports.text import printable

# A command returns its exit status; None means 0.
Handler = Callable[..., int | None]

root_option = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Let the paper read files anywhere under this folder.",
)
encoding_option = click.option("--encoding", help="The files' encoding, if detection is wrong.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def paper_argument(handler: Handler) -> Handler:
    """Adds PAPER with its options, and passes a `Paper` as the first argument."""

    @click.argument("paper", type=click.Path(path_type=Path))
    @root_option
    @encoding_option
    @wraps(handler)
    def with_paper(paper: Path, root: Path | None, encoding: str | None, **rest: Any) -> int | None:
        return handler(find_paper(paper, root=root, encoding=encoding), **rest)

    return with_paper


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=1).decode())


def print_text(text: str) -> None:
    click.echo(printable(text))


def progress(message: str) -> None:
    click.echo(printable(message), err=True)


def choice_of(members: Iterable[str]) -> click.Choice[str]:
    """A choice among an enum's values, where click would offer its names."""
    return click.Choice([str(member) for member in members], case_sensitive=False)
