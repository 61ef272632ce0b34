"""What a rule is: a documented generator of hits, whose name is its ID.

@rule(Group.PROSE, Severity.MINOR)
def doubled_word(subject: Subject) -> Iterator[Hit]:
    '''One line on what it finds.

    Why that matters, and what it leaves alone. The docstring is the rule's reference entry.
    '''
    for match in PATTERN.finditer(subject.prose):
        yield Hit(Span(*match.span()), "What is wrong.", "What to do.")
"""

from collections.abc import Callable, Iterator
from enum import StrEnum
from importlib import import_module
from typing import Any

from msgspec import Struct

from referee.findings import Replacement, Severity
from referee.manuscript.files import Format
from referee.manuscript.model import Span
from referee.manuscript.sourcemap import SourceSpan
from referee.rules.subject import Subject

EVERY_FORMAT = frozenset(Format)
LATEX = frozenset({Format.LATEX})
MARKUP = frozenset({Format.LATEX, Format.MARKDOWN})
_FORMAT_NAMES = {
    Format.LATEX: "LaTeX",
    Format.MARKDOWN: "Markdown",
    Format.WORD: "Word",
    Format.PDF: "PDF",
    Format.TEXT: "plain text",
}

# Importing one of these registers its rules.
_MODULES = (
    "reading",
    "crossrefs",
    "floats",
    "drafts",
    "entries",
    "numbers",
    "notation",
    "prose",
    "abbreviations",
    "integrity",
    "submission",
)

# A passage of the reading text, a range of a file, or a file as a whole, by its name.
Where = Span | SourceSpan | str


class Group(StrEnum):
    READING = "reading"
    STRUCTURE = "structure"
    REFERENCES = "references"
    NUMBERS = "numbers"
    NOTATION = "notation"
    PROSE = "prose"
    INTEGRITY = "integrity"
    SUBMISSION = "submission"
    PEDANTIC = "pedantic"
    SUITE = "suite"  # these run only in a suite workdir


class Hit(Struct):
    """One occurrence of a fault. A rule's hits with the same summary fold into one finding."""

    where: Where
    summary: str
    help: str  # what to do; it becomes the finding's close criterion
    severity: Severity | None = None  # overrides the rule's
    related: list[Where] = []  # the other side of a contradiction
    edits: list[Replacement] = []  # only a fully determined fix; see `Subject.edit`
    item: str = ""  # its short name in the summary of a rule that is `grouped`
    data: dict[str, Any] = {}  # further fields for the suite linters' JSON


class CannotRunError(Exception):
    """Raised by a rule that lacks what it needs. Hits that it has already yielded are kept."""


Check = Callable[[Subject], Iterator[Hit]]


class Rule(Struct, frozen=True):
    check: Check
    group: Group
    severity: Severity
    default: bool
    formats: frozenset[Format]
    grouped: str
    replaces: tuple[str, ...]
    setting: str

    @property
    def id(self) -> str:
        return self.check.__name__

    @property
    def title(self) -> str:
        return (self.check.__doc__ or self.id).partition("\n")[0].rstrip(".")


_RULES: dict[str, Rule] = {}


def rule(
    group: Group,
    severity: Severity,
    *,
    default: bool = True,
    formats: frozenset[Format] = EVERY_FORMAT,
    grouped: str = "",
    replaces: tuple[str, ...] = (),
    setting: str = "",
) -> Callable[[Check], Check]:
    """Registers a rule.

    `grouped` folds all its hits of one severity into one finding, and is that finding's summary,
    as in "{count} graphics are missing: {items}." `replaces` names rules that report the same
    faults, and that therefore do not run beside it. `setting` names the key of `referee.yaml`
    that turns it on.
    """

    def register(check: Check) -> Check:
        if check.__name__ in _RULES:
            raise ValueError(f"two rules are named {check.__name__}")
        _RULES[check.__name__] = Rule(
            check, group, severity, default, formats, grouped, replaces, setting
        )
        return check

    return register


def load_rules(*, suite: bool) -> dict[str, Rule]:
    """The rules by ID, by group and then by name; the suite's only if they are asked for."""
    for module in (*_MODULES, "suite") if suite else _MODULES:
        import_module(f"referee.rules.{module}")
    return {
        rule.id: rule
        for group in Group
        for _, rule in sorted(_RULES.items())
        if rule.group == group and (suite or group != Group.SUITE)
    }


def format_names(formats: frozenset[Format], conjunction: str) -> str:
    *names, last = (name for one, name in _FORMAT_NAMES.items() if one in formats)
    return f"{', '.join(names)} {conjunction} {last}" if names else last
