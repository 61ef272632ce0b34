from collections import Counter

import click

from referee.cli.options import choice_of, json_option, paper_argument, print_json, print_text
from referee.errors import RefereeError
from referee.manuscript.files import Files, Paper
from referee.manuscript.read import read_manuscript
from referee.panel.inventory import Inventory
from referee.reports.text import counted, one_line

_KINDS = ("result", "assumption", "definition", "equation", "claim", "remark")
_EXCERPT_WIDTH = 92


@click.command("inventory")
@paper_argument
@click.argument("name", required=False)
@click.option("--kind", "kinds", type=choice_of(_KINDS), multiple=True, help="Only these.")
@json_option
def command(paper: Paper, name: str | None, kinds: tuple[str, ...], as_json: bool) -> None:
    """List the theorems, assumptions, equations and claims, with what each rests on.

    NAME, such as "Lemma 4", shows only that one.
    """
    manuscript = read_manuscript(Files(paper))
    inventory = Inventory(manuscript)
    statements = inventory.statements
    chosen = {
        index: statement
        for index, statement in enumerate(statements)
        if statement.kind in (kinds or _KINDS)
        and (not name or _plain(name) == _plain(statement.name))
    }
    if name and not chosen:
        raise RefereeError(f"the paper has no {name}; `referee inventory PAPER` lists what it has")
    fallen = {
        index: [other for other in inventory.falls_with(s.span[0]) if other != s.name]
        for index, s in chosen.items()
    }
    if as_json:
        rows = [
            {
                "id": index,
                "name": statement.name,
                "kind": statement.kind,
                "location": manuscript.locate(*statement.span),
                "text": manuscript.text[slice(*statement.span)],
                "proofs": [manuscript.locate(*proof) for proof in statement.proofs],
                "depends_on": statement.depends_on,
                "falls_with": fallen[index],
            }
            for index, statement in chosen.items()
        ]
        print_json(rows)
        return
    for index, statement in chosen.items():
        unproved = "  (no proof found)" * (statement.kind == "result" and not statement.proofs)
        details = {
            "": one_line(manuscript.text[slice(*statement.span)], None if name else _EXCERPT_WIDTH),
            "rests on: ": ", ".join(statements[other].name for other in statement.depends_on),
            "falls with it: ": ", ".join(fallen[index]),
        }
        lines = [f"{statement.name}  {manuscript.locate(*statement.span).address}{unproved}"]
        lines += [f"    {label}{text}" for label, text in details.items() if text]
        print_text("\n".join(lines))
    if not name:
        counts = Counter(statement.kind for statement in chosen.values())
        totals = [counted(counts[kind], kind) for kind in _KINDS if counts[kind]]
        print_text(", ".join(totals) or "No statements were found.")


def _plain(name: str) -> list[str]:
    return name.lower().replace("(", " ").replace(")", " ").split()
