"""Every prompt under `skills/`, by name."""

from referee.assessments.definitions import slug, unknown
from referee.assessments.registry import PREFIX, all_assessments
from referee.assessments.seating import mandate_text
from referee.bundle import SKILLS
from referee.errors import RefereeError
from referee.ledger.briefs import reference

# These guide whoever carries the tasks, and reach no task.
_GUIDES = ("review-paper/mcp", "review-paper/tiers")


def all_prompts() -> dict[str, str]:
    prompts = {}
    for path in sorted(SKILLS.glob("*/references/**/*.md")):
        skill, _, *rest = path.relative_to(SKILLS).with_suffix("").parts
        name = "/".join(rest)
        if f"{skill}/{name}" not in _GUIDES:
            prompts[f"{skill}/{name}"] = reference(name, skill)
    return prompts | {PREFIX + one.name: mandate_text(one) for one in all_assessments(None)}


def find_prompt(name: str) -> str:
    """By its whole name, or by its last part where that is enough."""
    prompts, wanted = all_prompts(), slug(name).removesuffix(".md")
    fitting = [
        known
        for known in prompts
        if wanted in (known, known.removeprefix(PREFIX)) or known.endswith(f"/{wanted}")
    ]
    if not fitting:
        raise unknown("prompt", name, prompts, "prompts list")
    if len(fitting) > 1:
        raise RefereeError(f"{name} could be any of {', '.join(fitting)}")
    return prompts[fitting[0]]
