"""Shows what a whole review came to."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from referee.cli.options import print_json, print_text, progress
from referee.ledger.workspace import write_atomically
from referee.manuscript.files import Paper
from referee.reports.html import REPORT_NAME, report_html
from referee.reports.listing import usage_text
from referee.reports.plan import plan_of, plan_text
from referee.reports.plan.phrases import language_code

if TYPE_CHECKING:
    from referee.hosts.review import Outcome

_NO_PANEL = (
    "The panel did not run, so this is not a review: only the checks ran. To run it, install "
    "claude or codex, pass --host-command CMD, or ask your coding agent to use the review-paper "
    "skill."
)
_PAPER_OPTIONS = {"root": "--root", "encoding": "--encoding", "home": "--workspace"}


def _language(_context: click.Context, _option: click.Parameter, language: str) -> str:
    if language and not language_code(language):
        progress(f"There are no phrases in {language}, so Referee's own are in English.")
    return language


language_option = click.option(
    "--language",
    default="",
    metavar="CODE",
    callback=_language,
    help="The language of Referee's own phrases.  [default: that of the review]",
)


def show_outcome(outcome: Outcome, as_json: bool, name: str | None = None) -> int:
    """Print it, under the paper's name if there are several. Returns the exit status."""
    report = outcome.report
    plan = plan_of(report, paper_arguments(report.paper))
    page = report.folder / REPORT_NAME
    write_atomically(page, report_html(report, plan).encode())
    if as_json:
        result = msgspec.structs.asdict(report.runs[-1].result) if outcome.panel_ran else {}
        standing = {"issues": report.issues, "findings": report.findings, "gate": report.gate}
        extras = {
            "panel_ran": outcome.panel_ran,
            "history": report.history,
            "log": str(outcome.log),
            "report": str(page),
        }
        print_json({"paper": name or report.manuscript.main} | result | standing | extras)
    else:
        heading = [f"== {name}"] if name else []
        files = [plan.say("join.page", path=page), plan.say("join.log", path=outcome.log)]
        print_text("\n".join([*heading, plan_text(plan), "", *files]))
    if outcome.panel_ran:
        progress(f"Used {usage_text(outcome.spent)}.")
    else:
        (progress if as_json else print_text)(_NO_PANEL)
    return int(not (outcome.panel_ran and report.gate.ready))


def paper_arguments(paper: Paper) -> str:
    """What names this paper and its workspace, for a command that the user can paste."""
    path, here = paper.folder if paper.suite else paper.folder / paper.main, Path.cwd()
    shown = str(path.relative_to(here) if path.is_relative_to(here) else path)
    given = click.get_current_context().params
    options = [f"{flag}={given[key]}" for key, flag in _PAPER_OPTIONS.items() if given.get(key)]
    return shlex.join([f"./{shown}" if shown.startswith("-") else shown, *options])
