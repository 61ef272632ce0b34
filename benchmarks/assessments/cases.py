"""The cases, and how an assessment's issues are scored on one."""

import json
import re
import shutil
from pathlib import Path

import msgspec
from msgspec import Struct

from referee.findings import Severity
from referee.manuscript.files import read_text
from referee.panel.issue import Issue

# In these groups nearly every finding is small, so a quiet case may not get even a nit.
STYLE_GROUPS = ("editorial", "language")


class Case(Struct, kw_only=True, forbid_unknown_fields=True):
    assessment: str
    name: str
    faults: list[list[str]] = []
    paper: str = ""
    sources: dict[str, str] = {}
    shared: str = ""
    index: int | None = None  # of a case within a shared JSON file
    whole_pipeline: bool = False

    @property
    def label(self) -> str:
        return f"{self.assessment}/{self.name}"


class Score(Struct, kw_only=True):
    case: Case
    found: int
    others: int  # issues that count, and are on no expected passage
    calls: int
    judged: bool  # by merger, skeptics and triage too
    complete: bool

    @property
    def passed(self) -> bool:
        right = self.found == len(self.case.faults) if self.case.faults else not self.others
        return self.complete and right


def load_cases() -> list[Case]:
    return msgspec.yaml.decode(Path(__file__).with_name("cases.yaml").read_bytes(), type=list[Case])


def write_paper(case: Case, folder: Path, data: Path | None) -> Path:
    """A fresh copy of the case's paper, without its labels."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    text = case.paper
    if case.shared and data and case.index is None:
        for path in (data / case.shared).iterdir():
            if path.suffix in (".tex", ".bib"):
                shutil.copyfile(path, folder / path.name)
        return folder
    if case.shared and data:
        text = json.loads(read_text(data / case.shared))[case.index]["input"]
    (folder / "paper.md").write_text(text, encoding="utf-8")
    return folder / "paper.md"


def spans_of(passages: list[str], text: str) -> list[tuple[int, int]]:
    patterns = (r"\s+".join(map(re.escape, passage.split())) for passage in passages)
    return [match.span() for pattern in patterns for match in re.finditer(pattern, text)]


def tally(case: Case, group: str, issues: list[Issue], text: str) -> tuple[int, int]:
    """The faults on which an issue's own quote lands, and the issues that land on none."""
    counting = [i for i in issues if group in STYLE_GROUPS or i.severity != Severity.NIT]
    hits = [
        {issue.id for issue in counting if _lands(issue, spans_of(passages, text))}
        for passages in case.faults
    ]
    return sum(map(bool, hits)), len(counting) - len(set().union(*hits))


def _lands(issue: Issue, spans: list[tuple[int, int]]) -> bool:
    quoted = [member.span for member in issue.members if member.span]
    return any(start < high and low < end for start, end in quoted for low, high in spans)
