"""Answering real reviewers, as one more job in the loop of tasks."""

import re
from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property, partial
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct

from referee.errors import RefereeError
from referee.ledger.books import Books
from referee.ledger.briefs import Brief, reference
from referee.ledger.workspace import Workspace, read_record, write_atomically, write_if_changed
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files, digest, read_text
from referee.manuscript.model import Manuscript
from referee.manuscript.read import read_manuscript
from referee.panel.comparison import compare
from referee.panel.comparison.model import Difference
from referee.panel.intake import Text
from referee.panel.pages import paged, split_pages
from referee.panel.planning import PAGES_PER_VOLUME
from referee.panel.response import machine
from referee.panel.response.evidence import Revision
from referee.panel.response.letters import room
from referee.panel.response.points import take_points
from referee.panel.response.replies import ReplyChecker
from referee.panel.response.state import Limit, Response, ReviewerReport, Stage
from referee.panel.segments import GAP
from referee.panel.tasks import (
    MAX_READ_BYTES,
    Answer,
    Progress,
    Role,
    Task,
    encode_items,
    tokens_in,
)
from referee.reports.comparison import changes_listing
from referee.reports.response import PLAN_FILE, letters_of, plan_markdown
from referee.rules.numbers.facts import unsourced_numbers

MAX_REPORT_CHARACTERS = 300_000  # of all the reports together

_SKILL = "respond-to-reviewers"
# These are taken as typed, since a reader of papers would drop what looks like markup.
_TYPED_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown")
_LONG_WORD = re.compile(r"\w{6,}")
_NO_CHANGES = "The paper is as it was submitted. There are no changes to name."
_NOT_COMPARED = "The submitted version was not given, so no change can be named or claimed."


class _Versions(Struct):
    now: Manuscript
    submitted: Manuscript | None
    changes: list[Difference]


def read_reports(paths: Sequence[Path]) -> list[ReviewerReport]:
    texts: dict[str, Path] = {}
    for path in paths:
        if path.is_dir():
            raise RefereeError(f"{path} is a folder; name the files that hold the reports")
        if path.suffix.lower() in _TYPED_SUFFIXES:
            text = "\n".join(read_text(path).splitlines())
        else:
            text = read_manuscript(Files(find_paper(path))).text
        if not any(map(str.isalpha, text)):
            raise RefereeError(f"{path} has no text to answer")
        texts.setdefault(text.strip(), path)
    if sum(map(len, texts)) > MAX_REPORT_CHARACTERS:
        raise RefereeError(
            f"the reports are longer than the limit of {MAX_REPORT_CHARACTERS:,} characters"
        )
    return [
        ReviewerReport(f"report-{number}", path.name, text)
        for number, (text, path) in enumerate(texts.items(), 1)
    ]


def request_response(
    books: Books,
    reports: list[ReviewerReport],
    submitted: Manuscript | None,
    limit: Limit | None,
    *,
    restart: bool = False,
) -> Response:
    """The latest response if it was made from the same inputs, else a new one."""
    responses, paper = books.ledger.responses, books.text.manuscript
    texts = [report.text for report in reports]
    inputs = digest(msgspec.json.encode([texts, paper.text, submitted and submitted.text, limit]))
    last = responses[-1] if responses else None
    if last and last.inputs == inputs and not restart:
        return last
    response = Response(
        number=len(responses) + 1,
        inputs=inputs,
        reports=reports,
        limit=limit,
        compared=submitted is not None,
    )
    if last:
        last.abandoned, response.written = last.unfinished, dict(last.written)
        failed = any(t.role == Role.SPLITTER and t.progress == Progress.FAILED for t in last.tasks)
        # The points keep their numbers while the author revises.
        if last.reports == reports and last.stage != Stage.SPLIT and not (restart or failed):
            response.points = deepcopy(last.points)
    responses.append(response)
    job = ResponseJob(books, response)
    job.take_snapshot(paper, submitted)
    job.advance()
    return response


def deliver(workspace: Workspace, response: Response, output: Path | None) -> dict[str, str]:
    """Write the plan and the letters, never over a file that the author has edited."""
    folder = (output or workspace.folder / "response").resolve()
    texts = {PLAN_FILE: plan_markdown(response)} | {x.file: x.text for x in letters_of(response)}
    paths = {}
    for name, text in texts.items():
        data, first = text.encode(), folder / name
        for number in count(1):
            path = first.with_stem(f"{first.stem}.{number}") if number > 1 else first
            ours = (digest(data), response.written.get(str(path)))
            if not path.exists() or digest(path.read_bytes()) in ours:
                break
        write_if_changed(path, data)
        response.written[str(path)], paths[name] = digest(data), str(path)
    return paths


class ResponseJob:
    def __init__(self, books: Books, response: Response) -> None:
        self._books, self._response = books, response
        self.folder = books.workspace.folder / "responses" / str(response.number)

    @property
    def tasks(self) -> list[Task]:
        return self._response.tasks

    def take_snapshot(self, paper: Manuscript, submitted: Manuscript | None) -> None:
        comparison = compare(submitted, paper) if submitted else None
        versions = _Versions(paper, submitted, comparison.passages if comparison else [])
        write_atomically(self.folder / "versions.json", msgspec.json.encode(versions))
        self._response.limits += comparison.limits if comparison else []
        changes = changes_listing(versions.changes) or (_NO_CHANGES if submitted else _NOT_COMPARED)
        for stem, text in (("paper", paper.text), ("changes", changes)):
            for name, page in paged(stem, self._within_reach(stem, text)).items():
                write_atomically(self.folder / "documents" / name, page.encode())

    def advance(self) -> None:
        for task in machine.advance(self._response):
            brief = self.brief(task)
            own = "".join((*brief.sections, *brief.documents.values())).encode()
            shared = b"".join(path.read_bytes() for path in brief.shared)
            task.estimate = tokens_in(own + shared + encode_items(brief.items or []))

    def brief(self, task: Task) -> Brief:
        response = self._response
        sections = [reference(task.role, _SKILL)]
        wanted = {point.report for point in response.points if point.id in task.items}
        documents = {
            name: page
            for report in response.reports
            if task.role == Role.SPLITTER or report.id in wanted
            for name, page in paged(report.id, report.text).items()
        }
        if task.role == Role.SPLITTER:
            files = (f"- `{r.id}` came in a file named {r.file!r}" for r in response.reports)
            return Brief([*sections, "## The reports\n\n" + "\n".join(files)], documents=documents)
        sections += [reference("evidence", _SKILL), reference("ground-rules")]
        if task.role == Role.DRAFTER and (limit := response.limit):
            sections.append(
                f"## The limit\n\nThe opening and all the replies together may take "
                f"{max(room(response, task.part, limit), 0):,} {limit.unit}, spaces and notes "
                "included. Code counts them. Aim for nine tenths of that."
            )
        items = machine.items_of(response, task)
        if len(listing := encode_items(items)) > MAX_READ_BYTES:
            # One letter is one task, however long its report.
            documents |= paged("items-in-full", listing.decode())
            items = [{"id": item["id"], "see": "items-in-full"} for item in items]
        return Brief(sections, self._shared, documents, items)

    def submit(self, task: Task, answer: str) -> None:
        task.submit(answer, partial(self._take, task))

    def _take(self, task: Task, answer: Answer) -> list[str]:
        response = self._response
        if task.role == Role.SPLITTER:
            return take_points(response, answer)
        if task.role == Role.PLANNER:
            return machine.take_plan(response, task, answer, self._revision)
        unsourced = partial(unsourced_numbers, files=Files(self._books.paper))
        checker = ReplyChecker(self._revision, response.reports, unsourced)
        return machine.take_draft(response, task, answer, checker)

    @cached_property
    def _revision(self) -> Revision:
        versions = read_record(self.folder / "versions.json", _Versions)
        submitted = Text(versions.submitted) if versions.submitted else None
        return Revision(Text(versions.now), submitted, versions.changes)

    @cached_property
    def _shared(self) -> list[Path]:
        """The paper's pages, and then those of the changes, each in order."""
        pages = (self.folder / "documents").glob("*.md")
        return sorted(pages, key=lambda p: (not p.name.startswith("paper"), len(p.name), p.name))

    def _within_reach(self, stem: str, text: str) -> str:
        """All of a text; of a book, the pages that share most words with the reports."""
        pages = split_pages(text)
        if len(pages) <= PAGES_PER_VOLUME:
            return text
        asked = set(_LONG_WORD.findall(" ".join(r.text for r in self._response.reports).lower()))
        shared = [len(asked.intersection(_LONG_WORD.findall(page.lower()))) for page in pages]
        best = sorted(range(len(pages)), key=lambda n: -shared[n])[:PAGES_PER_VOLUME]
        self._response.limits.append(
            f"Only {len(best)} of {len(pages)} parts of the {stem} were read: "
            "those that share most words with the reports."
        )
        return GAP.join(pages[n] for n in sorted(best))
