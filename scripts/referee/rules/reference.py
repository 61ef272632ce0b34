"""The rule reference, written from the rules' docstrings."""

from inspect import cleandoc

from referee.rules.registry import EVERY_FORMAT, Group, Rule, format_names, load_rules

_PREFACE = """# Rules

`referee rules --markdown > docs/rules.md` writes this page from the rules' docstrings.
[Linting](linting.md) explains how to run, choose and silence them."""
_GROUP_NOTES = {
    Group.SUBMISSION: "These run with `--select submission`, or when `referee.yaml` asks for them.",
    Group.PEDANTIC: "These are noise on most papers, so they run only when selected.",
    Group.SUITE: "These run only in a suite workdir.",
}


def description(rule: Rule) -> str:
    return cleandoc(rule.check.__doc__ or "")


def traits(rule: Rule) -> str:
    formats = "every format" if rule.formats == EVERY_FORMAT else format_names(rule.formats, "and")
    state = "on by default" if rule.default else "off by default"
    if rule.setting:
        state = f"turned on by `{rule.setting}`"
    return f"{rule.severity.capitalize()}; {state}; {formats}."


def reference_page() -> str:
    rules = load_rules(suite=True).values()
    parts = [_PREFACE]
    for group in Group:
        parts += [f"## {group}", _GROUP_NOTES.get(group, "")]
        for rule in rules:
            if rule.group == group:
                parts += [f"### {rule.id}", description(rule), traits(rule)]
    return "\n\n".join(filter(None, parts)) + "\n"
