import shutil
import sys

import click

from referee import __version__
from referee.cli.options import print_text
from referee.hosts.base import PROGRAMS


@click.command()
# The launcher acts on this option: it has done the installing by the time that this runs.
@click.option("--mcp", is_flag=True, expose_value=False, help="Prepare `referee mcp` instead.")
def command() -> None:
    """Install the dependencies now, and show what was found.

    The first command that goes through scripts/run.py does this by itself. Run it yourself where
    that command cannot, as in Codex's sandbox.
    """
    print_text(f"Referee {__version__} is ready, with Python {sys.version.split()[0]}.")
    print_text(f"environment: {sys.prefix}")
    for program in PROGRAMS:
        print_text(f"{program}: {shutil.which(program) or 'not on PATH'}")
