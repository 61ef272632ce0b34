"""One author's session on the command line: look, review, decide, fix and report."""

import json
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed.papers import PASSAGE, SENTENCE
from benchmarks.speed.timing import Bench, Cost
from tests import scripted

BATCH = 1000
_LAST = "panel next, last turn"  # it also checks the paper, for the log
WORKDIR = Path(__file__).parents[2] / "examples" / "suite-workdir"


class Session:
    """Keeps, for each name, the cost of its dearest call."""

    def __init__(self, bench: Bench, front: Sequence[object], main: Path) -> None:
        self._bench, self._front, self._main = bench, front, main
        self._costs: dict[str, Cost] = {}

    def run(self) -> dict[str, Cost]:
        text = self._on_paper("text")
        for name in ("check", "scan", "segments", "inventory", "sources", "packs scaffold"):
            self._on_paper(name)
        self._on_paper("compare", self._main)
        self._quotes(text)
        self._on_paper("panel start")
        self.answer_tasks()
        self._edit(self.add_issue())
        for name in ("panel result", "issues", "regate", "gate", "log", "report"):
            self._on_paper(name)
        self._on_paper("report", "-o", self._main.with_name("report.html"), label="report, HTML")
        for name in ("rules", "packs list", "profiles list", "prompts list", "assess --list"):
            self._time(name, *name.split())
        workdir = shutil.copytree(WORKDIR, self._main.parent / "workdir")
        for name in ("draft-lint", "citations-lint"):
            self._time(name, name, workdir)
        return self._costs

    def _quotes(self, text: str) -> None:
        quotes = random.Random(0).choices(SENTENCE.findall(text), k=BATCH)
        batch = self._main.with_name("quotes.jsonl")
        for label, chosen in {
            "1 quote": quotes[:1],
            f"{BATCH:,} found": quotes,
            f"{BATCH:,} missed": [quote.replace(" ", " not ", 1) for quote in quotes],
        }.items():
            batch.write_text("".join(json.dumps({"quote": quote}) + "\n" for quote in chosen))
            self._on_paper("verify-quote", "--batch", batch, label=f"verify-quote, {label}")

    def answer_tasks(self) -> None:
        while tasks := json.loads(self._on_paper("panel next", "--json", label=_LAST))["tasks"]:
            self._keep("panel next", self._costs.pop(_LAST))
            for task in tasks:
                Path(task["answer"]).write_text(json.dumps(scripted.answer_task(task)))

    def add_issue(self) -> str:
        added = self._on_paper("add", "--quote", PASSAGE, "--summary", "Unclear.", "--json")
        return str(json.loads(added)["id"])

    def _edit(self, issue: str) -> None:
        self._on_paper("reply", issue, "Stress it.")
        self._on_paper("triage", issue, "fix-now")
        self._on_paper("patch", issue, "--old", PASSAGE, "--new", f"so {PASSAGE}")
        self._on_paper("revert", issue)
        self._on_paper("accept", "--all")
        self._on_paper("resolve", issue, "--note", "It is clear.")

    def _on_paper(self, name: str, *arguments: object, label: str = "") -> str:
        return self._time(label or name, *name.split(), self._main, *arguments)

    def _time(self, label: str, *arguments: object) -> str:
        self._keep(label, self._bench.once(*self._front, *arguments))
        return self._bench.output.read_text()

    def _keep(self, label: str, cost: Cost) -> None:
        self._costs[label] = max(cost, self._costs.get(label, cost))
