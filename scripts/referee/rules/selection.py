"""Which rules run: the defaults, as changed by `referee.yaml` and then by the command line."""

from collections.abc import Iterable

from msgspec import Struct

from referee.errors import RefereeError
from referee.rules.registry import Group, Rule, load_rules
from referee.rules.settings import SETTINGS_FILE, Settings, canonical


class Selection(Struct, frozen=True):
    """Each name is a rule, a group, `default` or `all`."""

    select: tuple[str, ...] = ()  # in place of the defaults
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


def named_rules(name: str, rules: dict[str, Rule]) -> set[str] | None:
    """The IDs that a name stands for, or None if it names nothing."""
    name = canonical(name)
    if name in rules:
        return {name}
    if name in ("all", "default"):
        return {rule.id for rule in rules.values() if rule.default or name == "all"}
    if name in tuple(Group):
        return {rule.id for rule in rules.values() if rule.group == name}
    return set() if name in load_rules(suite=True) else None


def unknown_rule(name: str) -> str:
    from difflib import get_close_matches

    near = get_close_matches(canonical(name), [*load_rules(suite=True), *map(str, Group)], 1)
    advice = f"did you mean {near[0]}?" if near else "`referee rules` lists them"
    return f"there is no rule or group named '{name}'; {advice}"


def chosen_rules(rules: dict[str, Rule], settings: Settings, selection: Selection) -> list[Rule]:
    def expand(names: Iterable[str], origin: str) -> set[str]:
        found: set[str] = set()
        for name in names:
            named = named_rules(name, rules)
            if named is None:
                raise RefereeError(origin + unknown_rule(name))
            found |= named
        return found

    def apply(chosen: set[str], layer: Settings | Selection, origin: str) -> set[str]:
        if layer.select:
            chosen = expand(layer.select, origin)
        chosen = (chosen | expand(layer.extend_select, origin)) - expand(layer.ignore, origin)
        # A rule that is asked for by name outranks an ignored group.
        asked = {canonical(name) for name in (*layer.select, *layer.extend_select)}
        return chosen | (asked - {canonical(name) for name in layer.ignore})

    chosen = {
        rule.id
        for rule in rules.values()
        if rule.default or (rule.setting and getattr(settings, rule.setting))
    }
    chosen = apply(apply(chosen, settings, f"{SETTINGS_FILE}: "), selection, "")
    running = [rule for rule in rules.values() if rule.id in chosen]
    replaced = {name for rule in running for name in rule.replaces}
    return [rule for rule in running if rule.id not in replaced]
