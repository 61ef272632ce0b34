from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from referee.cli import FAILED
from referee.cli.crew import CrewChoice, crew_options
from referee.cli.options import encoding_option, json_option, progress, root_option
from referee.cli.outcome import show_outcome
from referee.cli.wishes import wish_options
from referee.cli.workspace import workspace_option
from referee.errors import RefereeError, explain
from referee.hosts.base import default_host
from referee.hosts.review import Fixing, Outcome, review_paper
from referee.hosts.waiting import first_finished
from referee.ledger.log import record_skip
from referee.ledger.starting import Wishes
from referee.ledger.workspace import Workspace
from referee.manuscript.discover import find_paper

_PAPERS_AT_ONCE = 4


@click.command("review")
@click.argument(
    "papers", metavar="PAPER...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@root_option
@encoding_option
@workspace_option
@crew_options
@wish_options
@click.option(
    "--fix/--no-fix", default=None, help="Patch the paper.  [default: in a suite workdir]"
)
@click.option("--propose", is_flag=True, help="Have fixes written, for you to accept.")
@click.option(
    "--re-review",
    type=click.IntRange(0, 10),
    default=0,
    is_flag=False,
    flag_value=3,
    help="Review the fixes too, up to this many times, until no major survives.",
)
@click.option("--skip", metavar="REASON", help="Do not review; record why in 0_route.io.md.")
@json_option
def command(
    papers: tuple[Path, ...],
    root: Path | None,
    encoding: str | None,
    home: Path | None,
    hosts: CrewChoice,
    wishes: Wishes,
    fix: bool | None,
    propose: bool,
    re_review: int,
    skip: str | None,
    as_json: bool,
) -> int:
    """Check, review, triage, fix where asked, re-gate and report. Exit 0 only for READY.

    The host is the claude or codex on PATH, unless you name one. After an interruption, the same
    command resumes.
    """
    fixing = (
        Fixing.PROPOSE if propose else {None: None, True: Fixing.APPLY, False: Fixing.NONE}[fix]
    )
    crew = None if skip is not None else hosts.crew(default_host)
    if crew:
        progress(f"The paper goes to: {', '.join(dict.fromkeys(crew.names.values()))}.")

    def review(path: Path) -> Outcome | None:
        workspace = Workspace(find_paper(path, root=root, encoding=encoding), home)
        tell = partial(_tell, f"{path}: " if len(papers) > 1 else "")
        if skip is not None:
            tell(f"Skipped, and recorded in {record_skip(workspace, skip)}.")
            return None
        return review_paper(workspace, wishes, crew, tell, fixing=fixing, passes=1 + re_review)

    statuses = []
    with ThreadPoolExecutor(_PAPERS_AT_ONCE) as pool:
        try:
            for path, future in [(path, pool.submit(review, path)) for path in papers]:
                name = str(path) if len(papers) > 1 else None
                first_finished([future])
                try:
                    outcome = future.result()
                except (RefereeError, OSError) as error:
                    statuses.append(FAILED)
                    progress(f"referee: {name + ': ' if name else ''}{explain(error)}")
                else:
                    statuses.append(show_outcome(outcome, as_json, name) if outcome else 0)
        except KeyboardInterrupt:
            if crew:
                crew.cancel()
            pool.shutdown(cancel_futures=True)
            progress("Interrupted. Answers so far are kept, and the same command resumes.")
            raise
    return max(statuses)


def _tell(prefix: str, message: str) -> None:
    progress(prefix + message)
