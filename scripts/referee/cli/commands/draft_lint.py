from pathlib import Path

import click

from referee.cli.workdirs import lint
from referee.rules.suite import draft_report


@click.command("draft-lint")
@click.argument("workdir", type=click.Path(path_type=Path), required=False)
def command(workdir: Path | None) -> int:
    """Check a suite workdir's sections against its template, as JSON."""
    return lint(workdir, draft_report)
