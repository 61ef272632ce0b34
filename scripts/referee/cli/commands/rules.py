import click

from referee.cli.options import json_option, print_json, print_text
from referee.errors import RefereeError
from referee.rules.reference import description, reference_page, traits
from referee.rules.registry import load_rules
from referee.rules.selection import named_rules, unknown_rule


@click.command()
@click.argument("name", required=False)
@json_option
@click.option("--markdown", is_flag=True, help="Print the whole reference as Markdown.")
def command(name: str | None, as_json: bool, markdown: bool) -> None:
    """List the rules of `check`, or explain the rule or group NAME."""
    known = load_rules(suite=True)
    named = named_rules(name or "all", known)
    if named is None:
        raise RefereeError(unknown_rule(name or ""))
    rules = [rule for rule in known.values() if rule.id in named]
    if markdown:
        print_text(reference_page().rstrip())
    elif as_json:
        print_json(
            [
                {
                    "rule": rule.id,
                    "group": rule.group,
                    "severity": rule.severity,
                    "default": rule.default,
                    "formats": sorted(rule.formats),
                    "description": description(rule),
                }
                for rule in rules
            ]
        )
    elif name:
        print_text("\n\n".join(f"{r.id}\n{description(r)}\n{traits(r)}" for r in rules))
    else:
        width = max(len(rule.id) for rule in rules)
        for rule in rules:
            state = "on" if rule.default else "off"
            print_text(
                f"{rule.id:{width}} {rule.group:10} {rule.severity:7} {state:3} {rule.title}"
            )
