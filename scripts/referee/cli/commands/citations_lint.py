from pathlib import Path
from typing import Any

import click

from referee.cli.workdirs import lint
from referee.rules.check import CheckResult
from referee.rules.suite.linters import citations_report, entry_dois


@click.command("citations-lint")
@click.argument("workdir", type=click.Path(path_type=Path), required=False)
@click.option("--resolve", is_flag=True, help="Also ask, online, whether each DOI exists.")
def command(workdir: Path | None, resolve: bool) -> int:
    """Check a suite workdir's citations, bibliography and claims map, as JSON."""
    return lint(workdir, _resolved_report if resolve else citations_report)


def _resolved_report(checked: CheckResult) -> dict[str, Any]:
    from referee.catalogues import resolve_dois

    return citations_report(checked, resolve_dois(list(entry_dois(checked.files).values())))
