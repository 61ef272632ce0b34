from pathlib import Path

import click

from referee.cli.options import encoding_option, json_option, print_json, print_text, root_option
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.read import read_manuscript
from referee.panel.comparison import compare
from referee.reports.comparison import comparison_text


@click.command("compare")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@root_option
@encoding_option
@json_option
def command(old: Path, new: Path, root: Path | None, encoding: str | None, as_json: bool) -> None:
    """Show how two versions differ in sections, theorems, equations, numbers and citations.

    Each is a paper in any format. Renumbering and rewrapping are no changes.
    """
    before = find_paper(old, root=root, encoding=encoding, patched=False)
    after = find_paper(new, root=root, encoding=encoding)
    comparison = compare(read_manuscript(Files(before)), read_manuscript(Files(after)))
    print_json(comparison) if as_json else print_text(comparison_text(comparison))
