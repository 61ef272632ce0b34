from collections.abc import Iterator

import click

from referee.cli.options import choice_of, print_text, progress
from referee.cli.outcome import paper_arguments
from referee.cli.workspace import workspace_argument
from referee.errors import RefereeError
from referee.findings import Replacement
from referee.ledger.books import read_books
from referee.ledger.log import editing
from referee.ledger.patches import NEVER_PATCHED, patch_issue
from referee.ledger.standing import acceptable_issues, require_unmade
from referee.ledger.workspace import Workspace
from referee.panel.issue import Issue
from referee.reports.listing import offer_text
from referee.reports.text import counted, one_line

_QUESTION = "Accept it? y yes, n no, e edit first, a this and all the rest, q quit"

Fix = tuple[Issue, list[Replacement]]


@click.command("accept")
@workspace_argument
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Accept every edit that is ready.")
def command(workspace: Workspace, ids: tuple[str, ...], everything: bool) -> int:
    """Apply the exact edits that came with issues. With no ids, it asks about each.

    Exits 1 if an edit was refused; the others are still applied. `referee revert` undoes any.
    """
    if ids and everything:
        raise RefereeError("name issues or give --all, not both")
    if reason := NEVER_PATCHED.get(workspace.paper.format):
        raise RefereeError(reason)
    books, paper = read_books(workspace), paper_arguments(workspace.paper)
    named = {issue.id: issue for issue in map(books.issue, " ".join(ids).replace(",", " ").split())}
    issues = list(named.values()) if ids else acceptable_issues(books)
    if not issues:
        print_text(f"No edit is ready. `referee review {paper} --propose` has fixes written.")
        return 0
    fixes = [(issue, issue.edits) for issue in issues] if ids or everything else _asked(issues)
    outcomes = [_apply(workspace, *fix) for fix in fixes]
    print_text(f"Applied {sum(outcomes)} of {counted(len(issues), 'fix', 'fixes')}.")
    if any(outcomes):
        print_text(f"`referee review {paper}` confirms them; `referee revert` undoes any.")
    return int(not all(outcomes))


def _asked(issues: list[Issue]) -> Iterator[Fix]:
    """The books are not locked while the author thinks."""
    answer = ""
    for number, issue in enumerate(issues, 1):
        if answer != "a":
            progress(f"\n{number}/{len(issues)}  {offer_text(issue)}")
            answer = _answer()
        if answer == "q":
            return
        if answer != "n":
            yield issue, [*map(_retyped, issue.edits)] if answer == "e" else issue.edits


def _answer() -> str:
    try:
        choices = choice_of("yneaq")
        return str(click.prompt(_QUESTION, "n", type=choices, show_choices=False, err=True))
    except click.Abort:
        progress("\nStopped. To accept without being asked, name the issues or give --all.")
        raise


def _retyped(edit: Replacement) -> Replacement:
    question = f"Replace “{one_line(edit.old)}” with (Enter keeps the proposal)"
    new = click.prompt(question, edit.new, show_default=False, err=True)
    return Replacement(edit.old, new, edit.file, edit.derivation)


def _apply(workspace: Workspace, issue: Issue, edits: list[Replacement]) -> bool:
    try:
        if not edits:
            raise RefereeError("it has no exact edit; `referee review --propose` asks for one")
        with editing(workspace) as books:
            require_unmade(books, edits)
            patch = patch_issue(books, books.issue(issue.id), edits)
    except RefereeError as error:
        progress(f"{issue.id} was not applied: {one_line(str(error))}")
        return False
    print_text(f"{issue.id}: {patch.id} changed {', '.join(c.file for c in patch.changes)}.")
    return True
