"""Applies and reverts patches."""

from collections.abc import Sequence

from referee.errors import RefereeError
from referee.findings import Replacement
from referee.ledger.books import Books
from referee.ledger.guard import check_numbers, check_outcome, check_wording
from referee.ledger.journal import backup, write_paper
from referee.ledger.log import editing
from referee.ledger.overleaf import hand_back
from referee.ledger.records import FileChange, Patch
from referee.ledger.splice import Splice
from referee.ledger.vetting import vet_patch
from referee.ledger.workspace import Workspace, now
from referee.manuscript.files import Files, Format, Paper
from referee.panel.issue import Bucket, Issue, Status
from referee.rules.check import CheckResult, check_paper

NEVER_PATCHED = {
    Format.WORD: "a Word file is not changed; `referee fix` has edits written, and "
    "`referee report --format docx` tracks them in a copy",
    Format.PDF: "a PDF is never patched; review its source to have fixes applied",
}


def patch_issue(books: Books, issue: Issue, replacements: Sequence[Replacement]) -> Patch:
    require_fixable(issue)
    return apply_patch(books, replacements, [issue.id], issue.headline)


def accept_edits(books: Books, issue: Issue) -> Patch:
    """Apply the edits that came with an issue."""
    if not issue.edits:
        raise RefereeError(f"{issue.id} has no exact edit; `referee fix` asks for one")
    return patch_issue(books, issue, issue.edits)


def apply_edits(paper: Paper, replacements: Sequence[Replacement], *, reason: str) -> Patch:
    """A linter's fully determined fix, which belongs to no issue."""
    with editing(Workspace(paper)) as books:
        return apply_patch(books, replacements, [], reason)


def require_fixable(issue: Issue) -> None:
    if issue.bucket != Bucket.FIX_NOW:
        raise RefereeError(
            f"{issue.id} is {issue.bucket}, and only fix-now issues are patched; "
            f"`referee triage PAPER {issue.id} fix-now` overrules that"
        )
    if issue.status != Status.OPEN:
        raise RefereeError(f"{issue.id} is already {issue.status}")


def rehearse(books: Books, replacements: Sequence[Replacement]) -> tuple[Splice, CheckResult]:
    """Make the replacements in memory, and refuse them if they would do harm."""
    if not replacements:
        raise RefereeError("a patch needs at least one replacement")
    before = books.checked
    splice = Splice(before.files, before.manuscript)
    for replacement in replacements:
        splice.replace(replacement)
    check_wording(splice.hunks, books.paper.format)
    derivation = ";".join(r.derivation for r in replacements if r.derivation)
    if books.paper.format in NEVER_PATCHED:
        check_numbers(splice.hunks, derivation, before.manuscript)
        return splice, before
    after = check_paper(Files(books.paper, splice.contents()))
    check_outcome(before, after, splice.hunks, derivation)
    for name, text in splice.texts.items():
        if after.files.source(name).text != text:
            raise RefereeError(f"{name} would no longer be read in its encoding; pass --encoding")
    return splice, after


def apply_patch(
    books: Books, replacements: Sequence[Replacement], issues: list[str], reason: str
) -> Patch:
    if books.paper.format in NEVER_PATCHED:
        raise RefereeError(NEVER_PATCHED[books.paper.format])
    before, ledger = books.checked, books.ledger
    splice, after = rehearse(books, replacements)
    changes = write_paper(books.workspace, ledger, before.files.digests, splice.contents())
    patch = Patch(
        id=f"P-{len(ledger.patches) + 1:02}",
        issues=issues,
        reason=reason,
        at=now(),
        replacements=list(replacements),
        hunks=splice.hunks,
        changes=changes,
    )
    ledger.patches.append(patch)
    _commit(books, after)
    return patch


def patches_of(books: Books, name: str | None) -> list[Patch]:
    """The applied patches, the latest first: the one with this id, this issue's, or all."""
    applied = [patch for patch in reversed(books.ledger.patches) if not patch.reverted]
    if name is None:
        found = applied
    elif name.upper().startswith("P"):
        number = name.upper().lstrip("P-0")
        found = [patch for patch in applied if patch.id.lstrip("P-0") == number]
    else:
        issue = books.issue(name)
        found = [patch for patch in applied if issue.id in patch.issues]
    if not found:
        raise RefereeError(f"{name or 'the paper'} has no applied patch to revert")
    return found


def revert_patch(books: Books, patch: Patch) -> None:
    """Undo a patch, keeping whatever else has been edited since."""
    before = books.checked
    files = before.files
    untouched = [change for change in patch.changes if _is_as_left(files, change)]
    contents = {change.file: backup(books.workspace, change.before) for change in untouched}
    splice = Splice(files, before.manuscript)
    for hunk in reversed(patch.hunks):
        if hunk.file not in contents:
            splice.undo(hunk)
    contents |= splice.contents()
    after = check_paper(Files(books.paper, contents))
    write_paper(books.workspace, books.ledger, files.digests, contents)
    patch.reverted = now()
    for issue in books.ledger.issues:
        if issue.id in patch.issues:
            issue.closure = None
    _commit(books, after)


def _is_as_left(files: Files, change: FileChange) -> bool:
    files.source(change.file)
    return files.digests[change.file] == change.after


def _commit(books: Books, after: CheckResult) -> None:
    vet_patch(books.ledger, books.checked.manuscript, after.manuscript)
    books.ledger.writing = []
    books.save()
    books.paper_changed(after)
    if books.paper.zipped:
        hand_back(books.workspace, books.ledger)
