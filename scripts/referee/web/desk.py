"""One paper as the live page sees it."""

from pathlib import Path
from urllib.parse import urlsplit

from referee.errors import RefereeError
from referee.ledger.books import Books, read_books
from referee.ledger.log import editing
from referee.ledger.standing import report_of
from referee.ledger.workspace import Workspace
from referee.manuscript.files import Files, digest
from referee.reports.html import report_content, report_html
from referee.reports.model import Report
from referee.reports.plan import Plan, plan_of
from referee.web.actions import Action, perform

_CONTEXT_LINES = 8
_MOST_LINES = 200

Answer = dict[str, object]


class Desk:
    def __init__(self, workspace: Workspace, arguments: str, language: str = "") -> None:
        """`arguments` name the paper on a command line."""
        self._workspace, self._arguments, self._language = workspace, arguments, language
        self._names: list[str] = []  # of the files that the page was made from
        self._sources: list[str] = []
        self._standing(read_books(workspace))

    def page(self) -> str:
        version = self._version()
        return report_html(*self._standing(read_books(self._workspace)), version=version)

    def content(self, seen: str) -> Answer:
        """The page's content, unless no file has changed since the version `seen`."""
        if (version := self._version()) == seen:
            return {}
        return {"content": report_content(*self._standing(read_books(self._workspace)), version)}

    def act(self, action: Action) -> Answer:
        with editing(self._workspace) as books:
            effect = perform(books, action)
        report, plan = self._standing(books)
        done = [plan.say(effect.phrase, ids=plan.say.listed(effect.ids))] if effect.ids else []
        return {
            "content": report_content(report, plan, self._version()),
            "done": done,
            "refusals": effect.refusals,
            "patches": effect.patches,
        }

    def source(self, name: str, line: int, last: int) -> Answer:
        if name not in self._sources:
            raise RefereeError(f"{name} is not one of the paper's files")
        files = Files(self._workspace.paper)
        source, path = files.source(name), files.path(name)
        first = max(line - _CONTEXT_LINES, 1)
        end = min(last + _CONTEXT_LINES, first + _MOST_LINES, len(source.line_starts))
        return {
            "first": first,
            "lines": [source.line(number) for number in range(first, end + 1)],
            "path": str(path),
            "link": f"vscode://file{urlsplit(path.as_uri()).path}:{line}",
        }

    def _standing(self, books: Books) -> tuple[Report, Plan]:
        report = report_of(books)
        self._names = list(report.gate.linters.digests)
        self._sources = list(report.manuscript.sources)
        return report, plan_of(report, self._arguments, language=self._language)

    def _version(self) -> str:
        """Changes when the ledger or a file of the paper does, and costs no reading."""
        paths = [self._workspace.paper.folder / name for name in self._names]
        paths += self._workspace.folder.glob("*.json")
        return digest(repr([*map(_stamp, paths)]).encode())


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
