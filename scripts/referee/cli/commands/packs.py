from pathlib import Path

import click

from referee.assessments.packs import (
    all_packs,
    create_pack,
    find_pack,
    likely_pack,
    pack_yaml,
    scaffold,
)
from referee.cli.options import json_option, paper_argument, print_json, print_text
from referee.cli.workspace import workspace_argument, workspace_option
from referee.ledger.workspace import Workspace
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files, Paper
from referee.manuscript.read import read_manuscript
from referee.reports.text import counted, one_line

_optional_paper = click.argument(
    "path", metavar="[PAPER]", required=False, type=click.Path(path_type=Path)
)


@click.group("packs")
def command() -> None:
    """Checklists for one field's mathematics, for --pack."""


@command.command("list")
@_optional_paper
@workspace_option
@json_option
def list_(path: Path | None, home: Path | None, as_json: bool) -> None:
    """List the packs. With PAPER, its own too, and which of ours fits it."""
    paper = find_paper(path) if path else None
    packs = all_packs(Workspace(paper, home) if paper else None)
    if as_json:
        print_json(packs)
        return
    likely = likely_pack(read_manuscript(Files(paper))) if paper else None
    width = max(len(pack.name) for pack in packs)
    for pack in packs:
        fits = " (fits this paper)" * (pack == likely)
        print_text(f"{pack.name:{width}}  {one_line(pack.description)}{fits}")


@command.command()
@click.argument("name")
@_optional_paper
@workspace_option
@json_option
def show(name: str, path: Path | None, home: Path | None, as_json: bool) -> None:
    """Print a pack: one of ours, one of PAPER's own, or a file."""
    pack = find_pack(name, Workspace(find_paper(path), home) if path else None)
    print_json(pack) if as_json else print_text(pack_yaml(pack).rstrip())


@command.command("scaffold")
@paper_argument
def scaffold_(paper: Paper) -> None:
    """Print a draft pack for this paper, to edit and pass to `create`. Needs no model."""
    print_text(pack_yaml(scaffold(read_manuscript(Files(paper)))).rstrip())


@command.command()
@workspace_argument
@click.argument("file", type=click.Path(path_type=Path))
def create(workspace: Workspace, file: Path) -> None:
    """Validate a pack in YAML or JSON, and keep it in the paper's workspace."""
    pack = create_pack(workspace, file)
    print_text(
        f"Kept {pack.name}, with {counted(len(pack.checks), 'check')} and "
        f"{counted(len(pack.manual_checks), 'manual check')}. Use it with --pack {pack.name}."
    )
