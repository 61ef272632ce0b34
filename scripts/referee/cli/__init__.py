"""The command line. Exit 0: fine. 1: findings, or not ready. 2: could not do the job."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import click

from referee import __version__
from referee.errors import RefereeError, explain
from referee.reports.text import one_line

FAILED = 2
INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


class LazyCommands(click.Group):
    """Imports only the command that runs, since imports are most of a short command's time."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (Path(__file__).parent / "commands").glob("[a-z]*.py")
        return sorted(module.stem.replace("_", "-") for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"referee.cli.commands.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="referee")
def referee() -> None:
    """Argue against a research paper before a reviewer does.

    PAPER is a folder, a file or a suite workdir. Start with `referee check PAPER`, which needs
    no model, or `referee review PAPER`.
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command. Every expected failure ends here, as one line."""
    # Nearly all that a command makes is kept, so looking for garbage, most of all at the exit,
    # only costs time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = referee.main(arguments, prog_name="referee", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = FAILED
    except click.ClickException as error:
        status = _fail(error.format_message())
    except (RefereeError, OSError) as error:
        status = _fail(explain(error))
    except UnicodeEncodeError:
        status = _fail("an argument or a file's name is not valid UTF-8; retype or rename it")
    except click.Abort:
        status = INTERRUPTED
    sys.exit(status or 0)


def _fail(message: str) -> int:
    click.echo(f"referee: {one_line(message)}", err=True)
    return FAILED
