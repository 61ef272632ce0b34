"""Counts what the trials show."""

from collections import Counter
from collections.abc import Iterator

from msgspec import structs

from benchmarks.quality.trial import Pooled, Trial

_ARMS = ("plain", "bare", "referee")
_ROWS = {
    "Confirmed blockers and majors missed": ("missed", "serious"),
    "Planted errors reported": ("caught", "planted"),
    "Hard planted errors reported": ("caught hard", "hard"),
    "Findings confirmed": ("confirmed", "reported"),
    "Duplicates": ("duplicates", "reported"),
    "Distinct confirmed faults found": ("found", "faults"),
}


def tally(trial: Trial, arm: str) -> Counter[str]:
    pool = {finding.id: finding for finding in trial.pool}
    own = [finding for finding in trial.pool if finding.arm == arm]
    counts = Counter(reported=len(own), confirmed=sum(finding.confirmed for finding in own))
    repeats: set[str] = set()
    for fault in trial.faults:
        members = [pool[key] for key in fault if key in pool]
        mine = [member.id for member in members if member.arm == arm]
        repeats.update(mine[1:])
        if _most([member.confirmed for member in members]):
            counts.update(faults=1, found=bool(mine))
            if _is_serious(members):
                counts.update(serious=1, missed=not mine)
    for error in trial.errors:
        caught = any(pool[key].arm == arm for key in error.caught_by)
        counts.update(
            {
                "planted": 1,
                "caught": caught,
                "hard": error.hard,
                "caught hard": caught and error.hard,
            }
        )
    counts.update(duplicates=len(repeats), tokens=trial.input_tokens[arm], calls=trial.calls[arm])
    return counts


def tables(trials: list[Trial]) -> Iterator[str]:
    totals = {arm: sum((tally(trial, arm) for trial in trials), Counter[str]()) for arm in _ARMS}
    yield f"| {', '.join(trial.paper for trial in trials)} | {' | '.join(_ARMS)} |"
    yield "|---|---|---|---|"
    for title, (part, whole) in _ROWS.items():
        yield f"| {title} | {' | '.join(f'{t[part]} of {t[whole]}' for t in totals.values())} |"
    for title, key in (("Model calls", "calls"), ("Input tokens", "tokens")):
        yield f"| {title} | {' | '.join(f'{t[key]:,}' for t in totals.values())} |"
    naive = sum(trial.readings * trial.paper_tokens for trial in trials)
    saving = naive / totals["referee"]["tokens"]
    yield f"\nOne reading for each reviewer and verdict: {naive:,} tokens, {saving:.1f}x ours."
    tests = [test for trial in trials for test in trial.skeptics]
    for batch in sorted({test.batch for test in tests}):
        sums: Counter[str] = Counter()
        for test in tests:
            sums.update(structs.asdict(test) if test.batch == batch else {})
        yield (
            f"Skeptic batch {batch}: of {sums['false']} false and {sums['true']} true findings, "
            f"the majority rule removed {sums['false_refuted']} and {sums['true_refuted']}, "
            f"the whole pipeline {sums['false_removed']} and {sums['true_removed']}; "
            f"{sums['input_tokens']:,} tokens."
        )
    fixes = [fix for trial in trials for fix in trial.fixes]
    flaws = ", ".join(
        f"{flaw}: {sum(f[flaw] for f in fixes)}" for flaw in ("overreaches", "hedges", "wrong")
    )
    yield f"Fixes applied: {len(fixes)}; {flaws}."
    if not all(trial.complete for trial in trials):
        yield "Some review was incomplete."


def _is_serious(members: list[Pooled]) -> bool:
    return _most(
        [member.severity in ("blocker", "major") for member in members if member.confirmed]
    )


def _most(votes: list[bool]) -> bool:
    """At least half, since the judge may rule differently on two wordings of one fault."""
    return any(votes) and 2 * sum(votes) >= len(votes)
