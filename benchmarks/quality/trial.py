"""One paper's trial: plant errors, run the arms, and have the findings judged blind."""

import random
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from benchmarks.quality.asking import Dictated, consult
from referee.cli.options import progress
from referee.hosts.base import Host
from referee.hosts.calibration import PlantedError, match_errors, planted_copy
from referee.hosts.crew import Crew
from referee.hosts.driver import drive
from referee.ledger.books import open_books, read_books
from referee.ledger.briefs import reference
from referee.ledger.repairs import request_fixes
from referee.ledger.starting import Wishes, start_review
from referee.ledger.workspace import Workspace
from referee.manuscript.files import Files, Paper
from referee.manuscript.read import read_manuscript
from referee.panel.issue import Angle, Issue, Status
from referee.panel.result import Result, result_of
from referee.panel.settings import Adjudication, Tier
from referee.panel.tasks import Item, Role, batches, tokens_in

ARMS = {
    "bare": Wishes(close_readers=False, adjudication=Adjudication.NONE),
    "referee": Wishes(),
}
PLANTED = 20
FORGED = 16
_BESIDE_THE_FORGED = 36  # together they about fill one file of items
_JUDGED_AT_ONCE = 60
_FILED = ("severity", "section", "summary", "evidence_quote", "close_criterion")


class Pooled(Struct):
    arm: str  # or "forged"
    section: str
    summary: str
    id: str = ""
    confirmed: bool = False
    severity: str = ""  # the judge's
    reason: str = ""


class SkepticTest(Struct):
    batch: int
    false: int
    true: int
    false_refuted: int  # by the bare majority rule
    true_refuted: int
    false_removed: int  # by the whole pipeline
    true_removed: int
    input_tokens: int


class Trial(Struct):
    paper: str
    paper_tokens: int
    errors: list[PlantedError]
    pool: list[Pooled]
    faults: list[list[str]]
    input_tokens: dict[str, int]
    calls: dict[str, int]
    readings: int  # the default arm's reviewers and single verdicts
    complete: bool
    skeptics: list[SkepticTest]
    fixes: list[Item]


class Trying:
    def __init__(self, name: str, paper: Paper, folder: Path, crew: Crew) -> None:
        self._name, self._folder, self._crew = name, folder, crew
        self._paper, self._errors = planted_copy(paper, folder, crew, PLANTED, self._tell)
        self._text = read_manuscript(Files(self._paper)).text

    def run(self, batch_sizes: tuple[int, ...], max_rounds: int | None = None) -> Trial:
        wishes = [structs.replace(arm, max_rounds=max_rounds) for arm in ARMS.values()]
        with ThreadPoolExecutor(16) as pool:
            plain = pool.submit(consult, self._crew, "plain", self._text)
            forging = pool.submit(
                consult, self._crew, "forger", self._text, f"Write {FORGED} findings."
            )
            arms = dict(zip(ARMS, pool.map(self._review, ARMS, wishes), strict=True))
            fixes = pool.submit(self._fix_and_audit)
            default = arms["referee"]
            findings = [Pooled("plain", f["section"], f["summary"]) for f in plain.result()]
            findings += [Pooled("forged", f["section"], f["summary"]) for f in forging.result()]
            findings += [Pooled("bare", i.section, i.summary) for i in arms["bare"].issues]
            kept = [issue for issue in default.issues if issue.status != Status.DROPPED]
            findings += [Pooled("referee", issue.section, issue.summary) for issue in kept]
            random.Random(0).shuffle(findings)
            for number, finding in enumerate(findings, 1):
                finding.id = f"X-{number}"
            real = {f.id: f"{f.section}: {f.summary}" for f in findings if f.arm != "forged"}
            matching = pool.submit(match_errors, self._errors, real, self._crew, self._tell)
            faults = pool.submit(
                consult,
                self._crew,
                "cluster",
                "",
                items=[{"id": k, "summary": s} for k, s in real.items()],
            )
            list(pool.map(self._judge, batches(findings, _item, _JUDGED_AT_ONCE)))
            test = self._skeptic_test(
                findings, forging.result(), [*default.issues, *default.refuted]
            )
            skeptics = list(pool.map(test, batch_sizes))
        plain_tokens = tokens_in(self._text)
        return Trial(
            paper=self._name,
            paper_tokens=plain_tokens,
            errors=[structs.replace(e, caught_by=matching.result()[e.id]) for e in self._errors],
            pool=findings,
            faults=faults.result(),
            input_tokens={"plain": plain_tokens}
            | {a: r.usage.input_tokens for a, r in arms.items()},
            calls={"plain": 1} | {arm: result.usage.calls for arm, result in arms.items()},
            readings=self._readings(default),
            complete=all(result.complete for result in arms.values()),
            skeptics=skeptics,
            fixes=fixes.result(),
        )

    def _workspace(self, arm: str) -> Workspace:
        """Each arm has a copy of its own, which fixes may change."""
        root = self._folder / arm
        if not root.exists():
            shutil.copytree(self._paper.root, root)
        folder = root / self._paper.folder.relative_to(self._paper.root)
        return Workspace(structs.replace(self._paper, folder=folder, root=root))

    def _review(self, arm: str, wishes: Wishes, crew: Crew | None = None) -> Result:
        workspace = self._workspace(arm)
        with open_books(workspace) as books:
            if not books.ledger.runs:
                start_review(books, wishes, Tier.HEADLESS)
        drive(workspace, crew or self._crew, partial(self._tell, arm))
        return result_of(read_books(workspace).ledger.runs[0].review)

    def _readings(self, result: Result) -> int:
        tasks = read_books(self._workspace("referee")).ledger.runs[0].review.tasks
        reviewers = sum(task.role == Role.REVIEWER for task in tasks)
        return reviewers + len(Angle) * sum(past.new for past in result.per_round)

    def _judge(self, findings: list[Pooled]) -> None:
        items = [*map(_item, findings)]
        answers = consult(self._crew, "judge", self._text, reference("severity"), items=items)
        judgments = {judgment["id"]: judgment for judgment in answers}
        for finding in findings:
            judgment = judgments[finding.id]
            finding.confirmed, finding.reason = judgment["confirmed"], judgment["reason"]
            finding.severity = judgment.get("severity", "")

    def _skeptic_test(
        self, findings: list[Pooled], forged: list[Item], issues: list[Issue]
    ) -> Callable[[int], SkepticTest]:
        """Forged findings that the judge rejected, beside real ones that it confirmed."""
        confirmed = {finding.summary: finding.confirmed for finding in findings}
        false = [{name: f[name] for name in _FILED} for f in forged if not confirmed[f["summary"]]]
        true = [
            {name: getattr(i, name) for name in _FILED} for i in issues if confirmed.get(i.summary)
        ]
        true = random.Random(0).sample(true, min(_BESIDE_THE_FORGED, len(true)))
        dictated: dict[str, Host] = {
            Role.REVIEWER: Dictated({"issues": false + true}),
            Role.MERGER: Dictated({"groups": []}),
        }

        def test(batch: int) -> SkepticTest:
            wishes = Wishes(
                max_rounds=1, close_readers=False, lenses=("theory",), skeptic_batch=batch
            )
            crew = structs.replace(self._crew, by_role=dictated)
            result = self._review(f"skeptics-{batch}", wishes, crew)
            dropped = [issue for issue in result.issues if issue.status == Status.DROPPED]
            groups = (
                [*result.issues, *result.refuted],
                result.refuted,
                [*result.refuted, *dropped],
            )
            counts = [
                sum(confirmed[issue.summary] == truth for issue in group)
                for group in groups
                for truth in (False, True)
            ]
            return SkepticTest(batch, *counts, result.usage.input_tokens)

        return test

    def _fix_and_audit(self) -> list[Item]:
        workspace = self._workspace("referee")
        with open_books(workspace) as books:
            if not books.ledger.repairs:
                request_fixes(books, [])
        drive(workspace, self._crew, partial(self._tell, "fixing"))
        books = read_books(workspace)
        items = [
            {
                "id": patch.id,
                "issues": [
                    {"summary": issue.summary, "close_criterion": issue.close_criterion}
                    for issue in map(books.issue, patch.issues)
                ],
                "edits": patch.replacements,
            }
            for patch in books.ledger.patches
        ]
        return consult(self._crew, "fix-judge", self._text, items=items) if items else []

    def _tell(self, *parts: str) -> None:
        progress(": ".join((self._name, *parts)))


def _item(finding: Pooled) -> Item:
    """Without its quote, criterion and severity, which would give the arm away."""
    return {"id": finding.id, "section": finding.section, "summary": finding.summary}
