import sys

import click

from referee.assessments.sources import confirm_sources, match_sources, split_arguments
from referee.cli.options import json_option, print_json, print_text, progress
from referee.cli.workspace import workspace_argument
from referee.ledger.attachments import forget_sources
from referee.ledger.books import open_books, read_books
from referee.ledger.workspace import Workspace
from referee.manuscript.cited_sources import Proposal
from referee.reports.text import counted, one_line

_MISSING_WIDTH = 400


@click.command("sources")
@workspace_argument
@click.argument("arguments", metavar="[FOLDER] [KEY=FILE]...", nargs=-1)
@click.option("--yes", is_flag=True, help="Confirm every proposed match.")
@click.option("--forget", multiple=True, metavar="KEY", help="Take a confirmed source back.")
@json_option
def command(
    workspace: Workspace,
    arguments: tuple[str, ...],
    yes: bool,
    forget: tuple[str, ...],
    as_json: bool,
) -> int:
    """Say which file in FOLDER is the full text of which reference, for `assess PAPER sources`.

    A proposed match counts once you confirm it. KEY=FILE states one yourself. Exits 1 if
    proposals are still waiting for an answer.
    """
    manuscript = read_books(workspace).text.manuscript
    folder, stated = split_arguments(arguments, manuscript)
    proposals = match_sources(manuscript, folder, stated) if folder else []
    matches = [proposal for proposal in proposals if proposal.key]
    asking = not yes and not as_json and sys.stdin.isatty()
    accepted = dict(stated)
    for proposal in proposals:
        if not as_json and not (asking and proposal.key):
            print_text(_line(proposal))
        if folder and proposal.key and (yes or (asking and _agrees(proposal))):
            accepted[proposal.key] = folder / proposal.file
    if forget:
        with open_books(workspace) as books:
            forget_sources(books, forget)
    confirm_sources(workspace, accepted)
    kept = {key: source.file for key, source in read_books(workspace).ledger.sources.items()}
    missing = [key for key in manuscript.bibliography.entries if key not in kept]
    waiting = [] if yes or asking else [match for match in matches if match.key not in kept]
    if as_json:
        print_json({"proposals": proposals, "confirmed": kept, "without_source": missing})
    else:
        for key, file in kept.items():
            print_text(one_line(f"Confirmed: [{key}] is {file}"))
        if missing:
            keys = one_line(", ".join(missing), _MISSING_WIDTH)
            print_text(f"No full text for {counted(len(missing), 'reference')}: {keys}")
    if waiting:
        progress("The proposals are not confirmed: pass --yes, and KEY=FILE to correct one.")
    return int(bool(waiting))


def _line(proposal: Proposal) -> str:
    verdict = f"looks like [{proposal.key}]" if proposal.key else f"is {proposal.status}"
    return one_line(f"{proposal.file} {verdict}: {proposal.reason}")


def _agrees(proposal: Proposal) -> bool:
    return click.confirm(f"{_line(proposal)}. Is that right?", err=True)
