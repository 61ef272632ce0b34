"""Shows what a whole review came to."""

import msgspec

from referee.cli.options import print_json, print_text, progress
from referee.hosts.review import Outcome
from referee.reports.listing import gate_text, issue_line, usage_text

_NO_PANEL = (
    "The panel did not run, so this is not a review: only the checks ran. To run it, install "
    "claude or codex, pass --host-command CMD, or ask your coding agent to use the review-paper "
    "skill."
)


def show_outcome(outcome: Outcome, as_json: bool, name: str | None = None) -> int:
    """Print it, under the paper's name if there are several. Returns the exit status."""
    report = outcome.report
    if as_json:
        result = msgspec.structs.asdict(report.runs[-1].result) if outcome.panel_ran else {}
        standing = {"issues": report.issues, "findings": report.findings, "gate": report.gate}
        extras = {
            "panel_ran": outcome.panel_ran,
            "history": report.history,
            "log": str(outcome.log),
        }
        print_json({"paper": name or report.manuscript.main} | result | standing | extras)
    else:
        heading = [f"== {name}"] if name else []
        print_text(
            "\n".join([*heading, *map(issue_line, report.open_issues), gate_text(report.gate)])
        )
        print_text(f"Log: {outcome.log}")
    if outcome.panel_ran:
        progress(f"Used {usage_text(outcome.spent)}.")
    else:
        (progress if as_json else print_text)(_NO_PANEL)
    return int(not (outcome.panel_ran and report.gate.ready))
