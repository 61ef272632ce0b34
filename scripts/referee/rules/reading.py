"""What kept the paper from being read in full, so that silence is never taken for a pass."""

from collections.abc import Iterator

from referee.findings import Severity
from referee.manuscript.model import Notice
from referee.rules.ignores import directives
from referee.rules.registry import MARKUP, Group, Hit, load_rules, rule
from referee.rules.selection import named_rules, unknown_rule
from referee.rules.subject import Subject

_MISSING = ("missing-input", "missing-bibliography")
_OUTSIDE = ("outside-project",)
_BROKEN = ("unbalanced",)


def _notices(subject: Subject, kinds: tuple[str, ...]) -> Iterator[Notice]:
    return (notice for notice in subject.manuscript.notices if notice.kind in kinds)


def _sentence(notice: Notice) -> str:
    return f"{notice.message.rstrip('.')}."


@rule(Group.READING, Severity.MAJOR)
def missing_input(subject: Subject) -> Iterator[Hit]:
    """A file that the paper inputs, or a bibliography that it names, is not there.

    The paper will not build, and whatever the file holds has not been checked.
    """
    for notice in _notices(subject, _MISSING):
        advice = "Add the file or correct its name. If your build generates it, build first."
        yield Hit(notice.source, _sentence(notice), advice)


@rule(Group.READING, Severity.MAJOR)
def outside_project(subject: Subject) -> Iterator[Hit]:
    """A file that was not read, because it is outside the project or is a dotfile.

    A stranger's paper must not be able to read your files. `--root` widens the project.
    """
    for notice in _notices(subject, _OUTSIDE):
        yield Hit(notice.source, _sentence(notice), "Move it into the project, or pass --root.")


@rule(Group.READING, Severity.MAJOR)
def broken_source(subject: Subject) -> Iterator[Hit]:
    """A brace, an environment or a formula that is never closed or never opened."""
    for notice in _notices(subject, _BROKEN):
        yield Hit(notice.source, _sentence(notice), "Add its partner, or delete it.")


@rule(
    Group.READING,
    Severity.NIT,
    grouped="{count} things were not understood, so the text may be misread there: {items}.",
)
def not_understood(subject: Subject) -> Iterator[Hit]:
    """Something that Referee could not follow, such as a command of an unknown package.

    It is no fault of the paper, but the other rules may have missed something there.
    """
    for notice in subject.manuscript.notices:
        if notice.kind not in (*_MISSING, *_OUTSIDE, *_BROKEN):
            advice = "Compare this place in `referee text` with the finished paper."
            yield Hit(notice.source, _sentence(notice), advice, item=notice.message.rstrip("."))


@rule(Group.READING, Severity.MINOR, formats=MARKUP)
def bad_ignore(subject: Subject) -> Iterator[Hit]:
    """A `referee: ignore` comment that names no rule, and so silences nothing."""
    for directive in directives(subject.manuscript):
        advice = "Write `referee: ignore RULE`, with commas between several rules."
        if not directive.names:
            yield Hit(directive.source, "This comment names no rule to ignore.", advice)
        for name in directive.names:
            if named_rules(name, load_rules(suite=False)) is None:
                summary = f"This comment has no effect: {unknown_rule(name)}"
                yield Hit(directive.source, summary, advice)
