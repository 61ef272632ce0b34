import click

from referee.assessments.prompts import all_prompts, find_prompt
from referee.cli.options import json_option, print_json, print_text
from referee.reports.text import one_line

_OPENING_WIDTH = 60


@click.group("prompts")
def command() -> None:
    """The texts from which every task's prompt is put together."""


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the prompts, each with its first line."""
    openings = {name: text.partition("\n")[0].lstrip("# ") for name, text in all_prompts().items()}
    if as_json:
        print_json([{"name": name, "opening": line} for name, line in openings.items()])
        return
    width = max(map(len, openings))
    for name, line in openings.items():
        print_text(f"{name:{width}}  {one_line(line, _OPENING_WIDTH)}")


@command.command()
@click.argument("name")
def show(name: str) -> None:
    """Print a prompt as a model gets it."""
    print_text(find_prompt(name))
