import click

from referee.cli.options import paper_argument, print_text, progress
from referee.manuscript.files import Files, Paper
from referee.manuscript.read import read_manuscript


@click.command("text")
@paper_argument
def command(paper: Paper) -> None:
    """Print the paper as reviewers read it.

    Inputs are followed, macros expanded, and comments and dead branches left out. Whatever could
    not be read is listed on stderr.
    """
    manuscript = read_manuscript(Files(paper))
    print_text(manuscript.text)
    for notice in manuscript.notices:
        progress(f"{manuscript.locate_source(notice.source).address}: {notice.message}")
