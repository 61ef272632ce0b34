import click

from referee.cli.options import paper_argument, print_json, print_text, progress
from referee.manuscript.files import Files, Paper
from referee.reports.diagnostics import check_annotations, check_json, check_text
from referee.reports.text import counted
from referee.rules.check import CheckResult, Selection, check_paper

# Edits that touch each other wait for the next round.
MAX_FIX_ROUNDS = 10


def _names(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> object:
    return tuple(" ".join(given).replace(",", " ").split())


@click.command()
@paper_argument
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json", "sarif", "github"], case_sensitive=False),
    default="text",
    help="How to print the findings.",
)
@click.option(
    "--select",
    multiple=True,
    callback=_names,
    metavar="RULES",
    help="Run only these rules or groups, separated by commas; `default` and `all` work too.",
)
@click.option(
    "--extend-select", multiple=True, callback=_names, metavar="RULES", help="Run these as well."
)
@click.option("--ignore", multiple=True, callback=_names, metavar="RULES", help="Leave these out.")
@click.option("--fix", is_flag=True, help="Make the edits that the findings fully determine.")
def command(paper: Paper, output: str, fix: bool, **names: tuple[str, ...]) -> int:
    """Lint a paper, with no model and no network.

    Exits 1 if there is a blocker or a major finding. `referee rules` lists the rules.
    """
    selection = Selection(**names)
    checked = check_paper(Files(paper), selection)
    if fix:
        checked = _fixed(checked, selection)
    if output == "json":
        print_json(check_json(checked))
    elif output == "sarif":
        from referee.reports.sarif import check_sarif

        print_json(check_sarif(checked))
    else:
        print_text(check_annotations(checked) if output == "github" else check_text(checked))
    return 0 if checked.ok else 1


def _fixed(checked: CheckResult, selection: Selection) -> CheckResult:
    from referee.ledger.patches import apply_edits
    from referee.rules.fixes import compatible_edits

    paper, made = checked.files.paper, 0
    for _ in range(MAX_FIX_ROUNDS):
        if not (edits := compatible_edits(checked)):
            break
        apply_edits(paper, edits, reason="check --fix")
        made += len(edits)
        checked = check_paper(Files(paper), selection)
    progress(f"Made {counted(made, 'edit')}." if made else "No finding has an automatic fix.")
    return checked
