"""How deep a review goes."""

from enum import StrEnum

from msgspec import Struct, structs

LENSES = ("theory", "empirical", "applied")


class Tier(StrEnum):
    """What answers the tasks, from the most isolated down. It is recorded, and changes nothing."""

    HEADLESS = "headless"
    WORKFLOW = "workflow"
    SUBAGENTS = "subagents"
    MCP = "mcp"
    UNSTATED = "unstated"
    IN_CONTEXT = "in-context"


class ResultsMode(StrEnum):
    PROPOSAL = "proposal"
    DATA_AWARE = "data_aware"


class Adjudication(StrEnum):
    """Which issues go to an adjudicator rather than to plain triage."""

    NONE = "none"
    CONTESTED = "contested"
    ALL = "all"


class Settings(Struct, frozen=True, kw_only=True):
    preset: str = "lean"
    max_rounds: int = 2
    dry_stop: int = 1
    verify: bool = True
    skeptic_batch: int = 64
    lenses: tuple[str, ...] = LENSES
    close_readers: bool = True
    adjudication: Adjudication = Adjudication.CONTESTED
    results_mode: ResultsMode = ResultsMode.DATA_AWARE
    venue: str = ""  # what the venue values, in prose
    language: str = ""  # of the findings; empty for the paper's own
    budget: int | None = None  # tokens


PRESETS = {
    "cheapest": Settings(preset="cheapest", max_rounds=1, verify=False, close_readers=False),
    "lean": Settings(),
    "thorough": Settings(preset="thorough", max_rounds=4, dry_stop=2),
}


def settings_for(preset: str | None = None, **overrides: object) -> Settings:
    """A preset, changed by those overrides that are not None."""
    given = {name: value for name, value in overrides.items() if value is not None}
    return structs.replace(PRESETS[preset or "lean"], **given)
