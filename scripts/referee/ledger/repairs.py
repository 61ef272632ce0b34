"""Fixing and closing: a fixer writes patches, and a fresh reader says whether they did the job."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import msgspec

from referee.errors import RefereeError
from referee.findings import Replacement
from referee.ledger.books import Books
from referee.ledger.briefs import Brief, reference
from referee.ledger.gate import patched_since_judged
from referee.ledger.journal import require_writable
from referee.ledger.patches import NEVER_PATCHED, patch_issue, rehearse, require_fixable
from referee.ledger.records import Patch, Repair
from referee.ledger.vetting import vet_closure
from referee.ledger.workspace import now
from referee.manuscript.files import Format
from referee.manuscript.model import Manuscript
from referee.panel.intake import Text, UnusableQuoteError
from referee.panel.issue import MANUAL_CHECK, Bucket, Closure, Issue, Remark, Status
from referee.panel.items import clipped, finding_item
from referee.panel.pages import paged, split_pages
from referee.panel.planning import PAGES_PER_VOLUME
from referee.panel.segments import GAP
from referee.panel.source import source_listing
from referee.panel.tasks import Item, Role, Task, batches, encode_items, judge_items, tokens_in

_MOST_PER_TASK = 24
_GUARD = "referee"  # who remarks on a refused fix


def request_fixes(books: Books, names: Sequence[str], *, propose: bool = False) -> list[Issue]:
    """Queue the named issues, or else every open fix-now issue, for a fixer and a closer."""
    if books.paper.format == Format.PDF:
        raise RefereeError(NEVER_PATCHED[Format.PDF])
    propose = propose or books.paper.format in NEVER_PATCHED
    issues = [books.issue(name) for name in names]
    for issue in issues:
        require_fixable(issue)
    if not names:
        issues = [i for i in books.issues if i.status == Status.OPEN and i.bucket == Bucket.FIX_NOW]
    for issue in [] if propose else issues:
        if issue.location and issue.location.file in books.checked.manuscript.files:
            require_writable(books.checked.files, issue.location.file)
    # One that has a patch and has not been judged since needs only its closer.
    patched = patched_since_judged(books)
    to_fix = [issue.id for issue in issues if issue.id not in patched]
    to_close = [] if propose else [issue.id for issue in issues]
    _queue(books, to_fix=to_fix, to_close=to_close, propose=propose)
    return issues


def request_closing(books: Books, names: Sequence[str]) -> list[Issue]:
    """Queue the named issues, or else all open ones, if the paper has changed under them."""
    issues = [
        issue for issue in [*map(books.issue, names)] or books.issues if _closable(books, issue)
    ]
    _queue(books, to_fix=[], to_close=[issue.id for issue in issues], propose=False)
    return issues


def _queue(books: Books, *, to_fix: list[str], to_close: list[str], propose: bool) -> None:
    repairs = books.ledger.repairs
    for earlier in repairs:
        # The newer request stands, so that a withdrawn permission to write is not acted on.
        earlier.to_fix, earlier.to_close = [], []
        for task in earlier.tasks:
            if task.is_open:
                task.give_up("a later request took its place")
    if to_fix or to_close:
        repair = Repair(number=len(repairs) + 1, to_fix=to_fix, to_close=to_close, propose=propose)
        repairs.append(repair)
        RepairJob(books, repair).advance()


class RepairJob:
    def __init__(self, books: Books, repair: Repair) -> None:
        self._books, self._repair = books, repair
        self.folder = books.workspace.folder / "repairs" / str(repair.number)

    @property
    def tasks(self) -> list[Task]:
        return self._repair.tasks

    def advance(self) -> None:
        """One fixer at a time, so that each sees the last one's edits; then all closers."""
        books, repair = self._books, self._repair
        if any(task.is_open for task in repair.tasks):
            return
        fixable = [i for i in map(books.issue, repair.to_fix) if i.status == Status.OPEN]
        if fixable:
            first, *rest = self._batches(fixable)
            repair.to_fix = [issue.id for batch in rest for issue in batch]
            self._add_task(Role.FIXER, first)
            return
        closable = [i for i in map(books.issue, repair.to_close) if _closable(books, i)]
        repair.to_fix, repair.to_close = [], []
        for batch in self._batches(closable):
            self._add_task(Role.CLOSER, batch)

    def brief(self, task: Task) -> Brief:
        issues = [self._books.issue(key) for key in task.items]
        manuscript = self._books.text.manuscript
        sections = [reference(task.role, "fix-paper")]
        if task.role == Role.FIXER:
            documents = _source_documents(manuscript, issues)
            return Brief(sections, documents=documents, items=[*map(_fixer_item, issues)])
        items = [finding_item(issue.id, issue) for issue in issues]
        documents = paged("paper", _text_around(self._books.text, issues))
        return Brief([*sections, reference("ground-rules")], documents=documents, items=items)

    def submit(self, task: Task, answer: str) -> None:
        accept = self._take_fix if task.role == Role.FIXER else self._take_closure
        task.submit(answer, lambda parsed: judge_items(task, parsed, accept))

    def _batches(self, issues: list[Issue]) -> list[list[Issue]]:
        ordered = sorted(issues, key=lambda issue: issue.span or (0, 0))
        return batches(ordered, _fixer_item, _MOST_PER_TASK)

    def _add_task(self, role: Role, issues: list[Issue]) -> None:
        task = Task(id=f"{role}-{len(self.tasks) + 1}", role=role, items=[i.id for i in issues])
        brief = self.brief(task)
        text = "".join((*brief.sections, *brief.documents.values()))
        task.estimate = tokens_in(text) + tokens_in(encode_items(brief.items or []))
        self.tasks.append(task)

    def _take_fix(self, entry: Item) -> str | None:
        books = self._books
        issue = books.issue(entry["id"])
        edits = msgspec.convert(entry["edits"], list[Replacement])
        if not edits and entry.get("fixed_by"):
            self._share_fix(issue, entry["fixed_by"])
            return None
        if not edits:
            issue.bucket, issue.decided_by = Bucket.AUTHOR_REQUIRED, "fixer"
            issue.reason, issue.edits = entry["reason"], []
            return None
        try:
            if self._repair.propose:
                rehearse(books, edits)
            # After a crash the same answer is taken again, and part of it may have landed.
            elif not any(patch.replacements == edits for patch in _patches(books, issue)):
                patch_issue(books, issue, edits)
        except RefereeError as error:
            issue.remarks.append(Remark(_GUARD, f"A fix was not applied: {error}", now()))
            return str(error)
        issue.edits = edits
        issue.remarks = [remark for remark in issue.remarks if remark.by != _GUARD]
        return None

    def _share_fix(self, issue: Issue, other: str) -> None:
        for patch in self._books.ledger.patches:
            if other in patch.issues and issue.id not in patch.issues and not patch.reverted:
                patch.issues.append(issue.id)
        issue.edits = []

    def _take_closure(self, entry: Item) -> str | None:
        books = self._books
        issue = books.issue(entry["id"])
        if entry["met"]:
            if not entry.get("snippets"):
                return "a met criterion needs at least one snippet"
            try:
                sites = [books.text.pin(snippet, issue.section) for snippet in entry["snippets"]]
            except UnusableQuoteError as error:
                return f"a snippet {error}"
            quotes = (issue.evidence_quote, *(site.quote for site in issue.sites))
            removed = [quote for quote in quotes if not books.text.find(quote)]
            issue.closure = Closure(entry["snippets"], entry["reason"], now(), removed)
            issue.closed_after = len(books.ledger.runs)
            vet_closure(books.ledger, books.text.manuscript, [s.span for s in sites if s.span])
        else:
            issue.judged_text = books.text_digest
            if _patches(books, issue) or issue.span is None:
                issue.remarks.append(Remark("closer", entry["reason"], now()))
        books.issues_changed()
        return None


def _closable(books: Books, issue: Issue) -> bool:
    changed = issue.judged_text != books.text_digest
    return issue.status == Status.OPEN and changed and issue.category != MANUAL_CHECK


def _patches(books: Books, issue: Issue) -> list[Patch]:
    return [p for p in books.ledger.patches if issue.id in p.issues and not p.reverted]


def _fixer_item(issue: Issue) -> Item:
    item = finding_item(issue.id, issue) | {"advice": clipped(issue.reason)}
    if issue.location:
        item["at"] = issue.location.address
    if issue.remarks:
        item["remarks"] = [clipped(f"{remark.by}: {remark.text}") for remark in issue.remarks[-2:]]
    return item


def _source_documents(manuscript: Manuscript, issues: list[Issue]) -> dict[str, str]:
    """The whole source; of a book, only the files that the issues are in."""
    places = [
        place for i in issues for place in (i.location, *(s.location for s in i.sites)) if place
    ]
    names = list(dict.fromkeys(place.file for place in places if place.file in manuscript.files))
    if len(split_pages(manuscript.text)) <= PAGES_PER_VOLUME:
        names = manuscript.files
    return paged("source", source_listing(manuscript, names), ".txt")


def _text_around(text: Text, issues: list[Issue]) -> str:
    """The whole reading text; of a book, the pages on which the issues are or were."""
    pages = split_pages(text.manuscript.text)
    if len(pages) <= PAGES_PER_VOLUME:
        return text.manuscript.text
    quotes = [
        q for issue in issues for q in (issue.evidence_quote, *(s.quote for s in issue.sites))
    ]
    found = filter(None, (text.index.find(quote) or text.index.nearest(quote) for quote in quotes))
    ends = list(accumulate(map(len, pages)))
    return GAP.join(pages[n] for n in sorted({bisect_right(ends, place.start) for place in found}))
