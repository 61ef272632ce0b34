"""What the page's buttons ask for. Each is carried out by the ledger."""

from msgspec import Struct

from referee.errors import RefereeError
from referee.findings import Replacement, Severity
from referee.ledger.books import Books
from referee.ledger.decisions import add_issue, reply_to_issue, resolve_issue, triage_issue
from referee.ledger.patches import apply_patch, patch_issue, patches_of, revert_patch
from referee.ledger.records import Patch
from referee.ledger.standing import require_unmade
from referee.panel.issue import Bucket
from referee.reports.plan.cards import LINT_PREFIX


class _Action(Struct, tag_field="do", tag=str.lower):
    pass


class Fix(Struct):
    """The edits come from the page, so that what is applied is what the author saw or typed."""

    id: str
    edits: list[Replacement]


class Accept(_Action):
    fixes: list[Fix]


class Undo(_Action):
    ids: list[str]  # of patches or issues


class Triage(_Action):
    id: str
    bucket: Bucket
    severity: Severity | None = None
    reason: str = ""


class Reply(_Action):
    id: str
    text: str


class Resolve(_Action):
    id: str
    text: str


class Add(_Action):
    quote: str
    summary: str
    severity: Severity = Severity.MINOR


Action = Accept | Undo | Triage | Reply | Resolve | Add


class Effect(Struct):
    phrase: str  # for what was done
    ids: list[str] = []
    refusals: list[str] = []
    patches: list[str] = []  # made just now


def perform(books: Books, action: Action) -> Effect:
    match action:
        case Accept():
            return _accept(books, action.fixes)
        case Undo():
            return _undo(books, action.ids)
        case Triage():
            issue = triage_issue(books, action.id, action.bucket, action.reason, action.severity)
        case Reply():
            issue = reply_to_issue(books, action.id, action.text)
        case Resolve():
            issue = resolve_issue(books, action.id, action.text)
        case Add():
            issue = add_issue(books, action.quote, action.summary, severity=action.severity)
    return Effect("live.saved", [issue.id])


def _accept(books: Books, fixes: list[Fix]) -> Effect:
    effect = Effect("live.applied")
    for fix in fixes:
        try:
            effect.patches.append(_apply(books, fix).id)
            effect.ids.append(fix.id)
        except RefereeError as error:
            effect.refusals.append(f"{fix.id}: {error}")
    return effect


def _apply(books: Books, fix: Fix) -> Patch:
    require_unmade(books, fix.edits)
    if fix.id.startswith(LINT_PREFIX):
        return apply_patch(books, fix.edits, [], "a linter's fix")
    return patch_issue(books, books.issue(fix.id), fix.edits)


def _undo(books: Books, names: list[str]) -> Effect:
    effect = Effect("live.undone")
    for name in names:
        try:
            for patch in patches_of(books, name):
                revert_patch(books, patch)
                effect.ids.append(patch.id)
        except RefereeError as error:
            effect.refusals.append(f"{name}: {error}")
    return effect
