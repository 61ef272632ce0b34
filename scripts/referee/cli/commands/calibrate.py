import click

from referee.cli.crew import CrewChoice, crew_options
from referee.cli.options import json_option, print_json, print_text, progress
from referee.cli.wishes import wish_options
from referee.cli.workspace import workspace_argument
from referee.errors import RefereeError
from referee.hosts.base import default_host
from referee.hosts.calibration import Calibration, calibrate
from referee.ledger.starting import Wishes
from referee.ledger.workspace import Workspace
from referee.reports.listing import usage_text, wrapped


@click.command("calibrate")
@workspace_argument
@click.option(
    "--errors", "count", type=click.IntRange(1, 40), default=12, help="How many to plant."
)
@crew_options
@wish_options
@json_option
def command(
    workspace: Workspace, count: int, hosts: CrewChoice, wishes: Wishes, as_json: bool
) -> int:
    """Plant errors in a copy of the paper, and count how many your model and settings catch.

    This costs one review and two more calls. The paper itself is not changed.
    """
    crew = hosts.crew(default_host)
    if crew is None:
        raise RefereeError(
            "calibrating needs a host: install claude or codex, or pass --host-command"
        )
    result = calibrate(workspace, wishes, crew, count, progress)
    print_json(result) if as_json else print_text(_summary(result))
    return int(not result.complete)


def _summary(result: Calibration) -> str:
    lines = []
    for error in result.errors:
        outcome = f"caught by {', '.join(error.caught_by)}" if error.caught_by else "MISSED"
        lines.append(f"{error.id}  {'hard' if error.hard else 'slip'}  {outcome}")
        lines.append(wrapped(error.description, " " * 6))
    hard = [error for error in result.errors if error.hard]
    caught, caught_hard = (sum(bool(e.caught_by) for e in group) for group in (result.errors, hard))
    lines.append(
        f"\nCaught {caught} of {len(result.errors)} planted errors, and {caught_hard} of the "
        f"{len(hard)} hard ones (model-labelled)."
    )
    if not result.complete:
        lines.append("The review was incomplete, so this understates what it can catch.")
    return "\n".join(
        [*lines, f"The review used {usage_text(result.spent)}. The copy: {result.copy}"]
    )
