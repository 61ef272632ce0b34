import click
import msgspec

from referee.cli.options import json_option, paper_argument, print_json, print_text
from referee.manuscript.files import Files, Paper
from referee.manuscript.read import read_manuscript
from referee.panel.segments import segments_of
from referee.reports.text import one_line


@click.command("segments")
@paper_argument
@json_option
def command(paper: Paper, as_json: bool) -> None:
    """Show how the paper is divided among close readers, with each part's risk and budget.

    The budget is a part's share of the reading effort. Riskier text makes shorter parts.
    """
    manuscript = read_manuscript(Files(paper))
    segments = segments_of(manuscript)
    if as_json:
        print_json(
            [msgspec.structs.asdict(s) | {"location": manuscript.locate(*s.span)} for s in segments]
        )
        return
    print_text("part  risk     tokens  budget  covers")
    for number, segment in enumerate(segments, 1):
        covers = one_line(" to ".join(dict.fromkeys((segment.first_place, segment.last_place))))
        print_text(
            f"{number:>4}  {segment.risk:7} {segment.tokens:>7,} {segment.budget:>7.1%}  {covers}"
        )
