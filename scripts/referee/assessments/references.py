"""The bibliography for a reader, and what the catalogues say of it."""

from collections.abc import Callable

from referee.manuscript.model import Manuscript
from referee.manuscript.works import cited_works
from referee.panel.planning import Plan
from referee.panel.state import Filing
from referee.reports.text import counted, one_line

_RULES = ("reference_retracted", "reference_in_doubt", "reference_mismatch", "reference_not_found")
_LONGEST_ENTRY = 500


def look_up(plan: Plan, notes: Filing, consent: Callable[[str], bool]) -> dict[str, str]:
    """With consent, file the catalogues' alarms. Returns each entry's outcome, by key."""
    from referee.catalogues import Outcome, check_references, disclosure, findings

    manuscript = plan.manuscript
    entries = len(manuscript.bibliography.entries)
    if not entries:
        notes.not_checked.append("No cited bibliography entries were found to look up.")
        return {}
    if not consent(disclosure(entries)):
        notes.not_checked.append(
            f"Whether the cited works exist as cited, or are retracted ({entries:,} in all): "
            "looking them up needs --online."
        )
        return {}
    checks = check_references(manuscript)
    plan.established += findings(manuscript, checks)
    if not any(check.failed for check in checks):
        plan.rules_run.update(_RULES)
    if sound := [c.key for c in checks if c.outcome == Outcome.CONFIRMED and not c.updates]:
        notes.confirmed.append(
            f"The catalogues confirm {counted(len(sound), 'entry', 'entries')}: {', '.join(sound)}."
        )
    notes.not_checked += (
        f"Reference {check.key}: {check.reason or 'a request failed'}."
        for check in checks
        if check.outcome == Outcome.UNCHECKED or check.failed
    )
    return {check.key: check.outcome for check in checks}


def reference_list(manuscript: Manuscript, outcomes: dict[str, str]) -> str:
    lines = []
    for work in cited_works(manuscript):
        authors = ", ".join(work.authors) + " et al." * work.more_authors
        fields = (authors, work.title, work.venue, work.year, work.doi, work.arxiv, work.note)
        entry = work.text or ". ".join(str(field) for field in fields if field)
        outcome = f" (catalogue: {outcomes[work.key]})" if work.key in outcomes else ""
        lines.append(f"- [{work.key}] {one_line(entry, _LONGEST_ENTRY)}{outcome}\n")
    return "".join(lines)
