from pathlib import Path

import click
import msgspec

from referee.cli.crew import CrewChoice, crew_options
from referee.cli.options import choice_of, json_option, print_json, print_text, progress
from referee.cli.workspace import workspace_argument
from referee.hosts.driver import drive
from referee.ledger.books import open_books
from referee.ledger.inbox import unfinished_jobs
from referee.ledger.response import deliver, read_reports, request_response
from referee.ledger.workspace import Workspace
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.read import read_manuscript
from referee.panel.response.state import Limit, Response, Unit
from referee.reports.listing import usage_text
from referee.reports.response import (
    PLAN_FILE,
    letters_of,
    ready_to_send,
    response_text,
    standing_of,
)

_HAND_OVER = (
    "Next: `referee panel next PAPER --json` hands out the tasks; or pass --host. When they are "
    "done, this same command writes the plan and the letters."
)


@click.command("respond")
@workspace_argument
@click.argument(
    "files", metavar="REPORT...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--submitted",
    type=click.Path(path_type=Path),
    metavar="OLD",
    help="The version that the reviewers read. Without it, no change can be claimed.",
)
@click.option("--limit", type=click.IntRange(min=1), help="The longest that one letter may be.")
@click.option("--count", type=choice_of(Unit), default="words", help="What --limit counts.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the plan and the letters.  [default: in the workspace]",
)
@click.option("--restart", is_flag=True, help="Draft again, though nothing has changed.")
@crew_options
@json_option
def command(
    workspace: Workspace,
    files: tuple[Path, ...],
    submitted: Path | None,
    limit: int | None,
    count: str,
    output: Path | None,
    restart: bool,
    hosts: CrewChoice,
    as_json: bool,
) -> int:
    """Split reviewers' reports into points, plan the revision, and draft a letter to each.

    Exits 1 if a letter is over its limit or holds a note for you. The same command resumes.
    """
    reports, earlier = read_reports(files), None
    if submitted:
        sent = find_paper(submitted, encoding=workspace.paper.encoding, patched=False)
        earlier = read_manuscript(Files(sent))
    most = Limit(limit, Unit(count)) if limit else None
    with open_books(workspace) as books:
        response = request_response(books, reports, earlier, most, restart=restart)
        if response.unfinished and len(unfinished_jobs(books)) > 1:
            progress("This paper has other unfinished work, whose tasks are handed out too.")
    if response.unfinished:
        if not (crew := hosts.crew()):
            print_json({"done": False}) if as_json else print_text(_HAND_OVER)
            return 0
        with workspace.locked("driver.lock", patience=0):
            progress(f"Used {usage_text(drive(workspace, crew, progress))}.")
    with open_books(workspace) as books:
        response = books.ledger.responses[response.number - 1]
        paths = deliver(workspace, response, output)
    print_json(_as_json(response, paths)) if as_json else print_text(response_text(response, paths))
    return int(not ready_to_send(response))


def _as_json(response: Response, paths: dict[str, str]) -> dict[str, object]:
    points = [
        msgspec.structs.asdict(point)
        | {
            "status": standing_of(response, point),
            "plan": response.plan.get(point.id),
            "reply": response.replies.get(point.id),
        }
        for point in response.points
    ]
    return {
        "done": True,
        "ready": ready_to_send(response),
        "points": points,
        "plan": paths[PLAN_FILE],
        "letters": [msgspec.structs.replace(x, file=paths[x.file]) for x in letters_of(response)],
        "limits": response.limits,
    }
