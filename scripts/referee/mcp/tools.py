"""The server's tools. A docstring here is the description that the client's model reads."""

from pathlib import Path
from typing import Any, Literal

import msgspec

from referee.errors import RefereeError
from referee.findings import Replacement
from referee.ledger.books import open_books, read_books
from referee.ledger.briefs import inlined
from referee.ledger.decisions import reply_to_issue, resolve_issue, triage_issue
from referee.ledger.gate import judge, regate
from referee.ledger.inbox import Turn, answer_task, fail_task, next_turn
from referee.ledger.log import editing, write_log
from referee.ledger.patches import accept_edits, patch_issue, patches_of, revert_patch
from referee.ledger.repairs import request_closing, request_fixes
from referee.ledger.starting import Wishes, start_review
from referee.ledger.workspace import Workspace
from referee.manuscript.discover import find_paper
from referee.panel.issue import Bucket, Status
from referee.panel.pages import split_pages
from referee.panel.settings import ResultsMode, Tier
from referee.reports.listing import issue_details, issue_line, start_text

Fields = dict[str, Any]


class Tools:
    """Every `paper` is the path of a folder or file on the machine that runs the server."""

    def __init__(self, root: Path | None, encoding: str | None, home: Path | None) -> None:
        self._root, self._encoding, self._home = root, encoding, home

    def check(self, paper: str) -> Fields:
        """Run the linters on a paper, given as the path of its folder or file. Needs no model."""
        checked = read_books(self._workspace(paper)).checked
        lines = [f"{f.severity} {f.rule}, {f.location}: {f.summary}" for f in checked.findings]
        not_run = {skipped.rule: skipped.reason for skipped in checked.not_run}
        return {"ok": checked.ok, "n": len(lines), "findings": lines, "not_run": not_run}

    def verify_quote(self, paper: str, quote: str) -> Fields:
        """Say whether a quote is in the paper and where, or else give the nearest passage."""
        text = read_books(self._workspace(paper)).text
        if site := text.find(quote):
            return {"found": True, "place": str(site.location)}
        return {"found": False, "nearest": text.nearest(quote)}

    def start_review(
        self,
        paper: str,
        preset: Literal["cheapest", "lean", "thorough"] | None = None,
        results_mode: ResultsMode | None = None,
        venue: str | None = None,
        language: str | None = None,
        budget: int | None = None,
        full: bool = False,
        restart: bool = False,
    ) -> Fields:
        """Start or resume a review. Tell the user the estimate, then do the tasks.

        After edits, only the changed passages are read unless `full` is set. `budget` is in
        tokens. `restart` sets an unfinished review aside.
        """
        wishes = Wishes(
            preset=preset,
            results_mode=results_mode,
            venue=venue,
            language=language,
            budget=budget,
            full=full,
            restart=restart,
        )
        with open_books(self._workspace(paper)) as books:
            started = start_review(books, wishes, Tier.MCP)
        return {"estimate": start_text(started), **self.next_tasks(paper)}

    def next_tasks(self, paper: str) -> Fields:
        """List the open tasks. `done` is true when none is left."""
        return _listed(next_turn(self._workspace(paper)))

    def read_task(self, paper: str, task: str, page: int = 1) -> Fields:
        """One page of a task, with the paper and all else that it needs. Read every page."""
        handout = next((t for t in next_turn(self._workspace(paper)).tasks if t.id == task), None)
        if handout is None:
            raise RefereeError(f"{task} is not an open task")
        return _page("\n".join(inlined(handout)), page)

    def answer_task(
        self, paper: str, task: str, answer: Fields | None = None, give_up: str | None = None
    ) -> Fields:
        """Hand in a task's JSON answer, and get the open tasks.

        If this task is among them, it was sent back: read it again for the reason. Give a reason
        in `give_up`, instead of an answer, only if it cannot be done.
        """
        workspace = self._workspace(paper)
        if give_up:
            return _listed(fail_task(workspace, task, give_up))
        if answer is None:
            raise RefereeError("give an answer, or a reason in give_up")
        return _listed(answer_task(workspace, task, msgspec.json.encode(answer).decode()))

    def issues(self, paper: str, id: str | None = None, page: int = 1) -> Fields:
        """The open issues, most severe first; or one issue in full."""
        books = read_books(self._workspace(paper))
        if id:
            return _page(issue_details(books.issue(id)), page)
        return _page(
            "\n".join(issue_line(i) for i in books.issues if i.status == Status.OPEN), page
        )

    def decide(
        self,
        paper: str,
        id: str,
        decision: Literal["fix-now", "author-required", "drop", "reply", "resolve"],
        words: str = "",
    ) -> Fields:
        """Record the author's own decision on an issue, in their words. Never decide for them."""
        with editing(self._workspace(paper)) as books:
            if decision in list(Bucket):
                issue = triage_issue(books, id, Bucket(decision), words)
            else:
                issue = (reply_to_issue if decision == "reply" else resolve_issue)(books, id, words)
        return {"issue": issue_line(issue)}

    def repair(
        self, paper: str, action: Literal["propose", "fix", "close"], ids: list[str] | None = None
    ) -> Fields:
        """Open tasks that deal with issues, and list them.

        `propose` has edits written for the fix-now issues but changes nothing. `fix` applies them
        too, so it needs the author's yes. `close` checks which issues earlier edits have fixed.
        """
        with editing(self._workspace(paper)) as books:
            if action == "close":
                wanted = request_closing(books, ids or [])
            else:
                wanted = request_fixes(books, ids or [], propose=action == "propose")
        return self.next_tasks(paper) if wanted else _listed(Turn(done=True, tasks=[]))

    def patch(self, paper: str, id: str, old: str | None = None, new: str | None = None) -> Fields:
        """Change the paper's source, with the author's yes, for one fix-now issue.

        `old` must occur exactly once. With neither `old` nor `new`, the issue's own edit is used.
        """
        if (old is None) != (new is None):
            raise RefereeError("give both old and new, or neither")
        with editing(self._workspace(paper)) as books:
            issue = books.issue(id)
            if old is None or new is None:
                return {"patch": accept_edits(books, issue).id}
            return {"patch": patch_issue(books, issue, [Replacement(old, new)]).id}

    def revert(self, paper: str, id: str) -> Fields:
        """Undo a patch, or all of an issue's patches."""
        with editing(self._workspace(paper)) as books:
            patches = patches_of(books, id)
            for patch in patches:
                revert_patch(books, patch)
        return {"reverted": [patch.id for patch in patches]}

    def gate(self, paper: str, mechanical_only: bool = False) -> Fields:
        """Lint the files as they are now, write the log, and say whether the paper is ready."""
        with open_books(self._workspace(paper)) as books:
            green, log = regate(books).ok, write_log(books)
            gate = judge(books, mechanical_only=mechanical_only)
        return {
            "verdict": gate.verdict.value,
            "ready": gate.ready,
            "linters_green": green,
            "obstacles": [obstacle.text for obstacle in gate.obstacles],
            "log": str(log),
        }

    def _workspace(self, paper: str) -> Workspace:
        found = find_paper(Path(paper).expanduser(), root=self._root, encoding=self._encoding)
        return Workspace(found, self._home)


def _listed(turn: Turn) -> Fields:
    return {"done": turn.done, "tasks": [{"id": t.id, "role": t.role.value} for t in turn.tasks]}


def _page(text: str, page: int) -> Fields:
    pages = split_pages(text)
    if not 1 <= page <= len(pages):
        raise RefereeError(f"there is no page {page}; the last is {len(pages)}")
    return {"page": page, "pages": len(pages), "text": pages[page - 1]}
