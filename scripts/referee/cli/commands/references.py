"""`referee references`: check the cited entries against the catalogues."""

import sys
from collections import Counter

import click

from referee.catalogues import Outcome, ReferenceCheck, check_references, disclosure, findings
from referee.catalogues.report import details
from referee.cli.options import json_option, paper_argument, print_json, print_text, progress
from referee.errors import RefereeError
from referee.manuscript.files import Files, Paper
from referee.manuscript.model import Manuscript
from referee.manuscript.read import read_manuscript
from referee.reports.text import counted, one_line

CITED_WIDTH = 88


@click.command()
@paper_argument
@click.option("--online", is_flag=True, help="Send the cited entries to the catalogues.")
@json_option
def command(paper: Paper, online: bool, as_json: bool) -> int:
    """Look up the cited works, and flag wrong, missing and retracted ones.

    Only the bibliography's cited entries are sent, and only with --online or a yes.
    """
    manuscript = read_manuscript(Files(paper))
    entries = manuscript.bibliography.entries
    if not entries:
        raise RefereeError(f"found no cited bibliography entries in {paper.main}")
    if not online:
        _ask_consent(len(entries))
    checks = check_references(manuscript, progress if sys.stderr.isatty() else None)
    alarming = any(check.alarming for check in checks)
    failed = [check for check in checks if check.failed]
    without_entry = sorted({mention.key for mention in manuscript.citations} - entries.keys())
    if as_json:
        print_json(
            {
                "ok": not alarming and not failed,
                "complete": not failed,
                "counts": _counts(checks),
                "references": checks,
                "cited_without_entry": without_entry,
                "findings": findings(manuscript, checks),
            }
        )
    else:
        _show(manuscript, checks, without_entry)
    if failed and not alarming:
        unchecked = counted(len(failed), "reference")
        raise RefereeError(f"{unchecked} went unchecked: {failed[0].reason}; run it again later")
    return int(alarming)


def _ask_consent(entries: int) -> None:
    if not sys.stdin.isatty():
        raise RefereeError(f"nothing was checked: pass --online to agree. {disclosure(entries)}")
    if not click.confirm(f"{disclosure(entries)} Go ahead?", err=True):
        raise RefereeError("nothing was sent, so nothing was checked")


def _counts(checks: list[ReferenceCheck]) -> dict[str, int]:
    outcomes = Counter(check.outcome for check in checks)
    counts = {outcome.value: outcomes[outcome] for outcome in Outcome}
    return counts | {"retracted": sum(check.retracted for check in checks)}


def _show(manuscript: Manuscript, checks: list[ReferenceCheck], without_entry: list[str]) -> None:
    for check in sorted(checks, key=lambda one: (one.alarming, one.outcome == Outcome.UNCHECKED)):
        place = manuscript.locate_source(manuscript.bibliography.entries[check.key].source)
        label = "retracted" if check.retracted else check.outcome.replace("-", " ")
        print_text(f"{label:<10} {one_line(check.key)}  {place.address}")
        if check.cited and (check.alarming or check.outcome != Outcome.CONFIRMED):
            print_text(f"{'':<10} {one_line(check.cited, CITED_WIDTH)}")
        for line in details(check):
            print_text(f"{'':<10} {one_line(line)}")
    if without_entry:
        print_text(f"\nCited without an entry, so not checked: {', '.join(without_entry)}")
    totals = [f"{count} {name.replace('-', ' ')}" for name, count in _counts(checks).items()]
    print_text(f"\n{counted(len(checks), 'reference')}: {', '.join(totals)}")
    if in_part := sum(one.outcome == Outcome.CONFIRMED and bool(one.unverified) for one in checks):
        print_text(f"{in_part} of the confirmed only in part: the record leaves a field open.")
    if failed := sum(check.failed for check in checks):
        print_text(f"Incomplete: requests failed for {counted(failed, 'reference')}.")
