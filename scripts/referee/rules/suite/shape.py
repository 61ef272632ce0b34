"""The shape that the template asks of each section."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from referee.findings import Severity
from referee.manuscript.model import BlockKind, Section, Span
from referee.rules.notation import undefined_symbol
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Regions, Subject
from referee.rules.suite.contract import AbstractTerms, word_bands
from referee.rules.suite.wording import in_source
from referee.rules.suite.workdir import Part, workdir

_ABSTRACT_UNDER, _ABSTRACT_OVER = 10, 20
# Not π, Π and Δ, which need no introduction.
_GREEK = (
    r"\\((?:var)?(?:epsilon|theta|rho|sigma|phi)|alpha|beta|gamma|delta|zeta|eta|iota|kappa|lambda"
    r"|mu|nu|xi|tau|upsilon|chi|psi|omega|Gamma|Theta|Lambda|Xi|Sigma|Upsilon|Phi|Psi|Omega)"
    r"(?![a-zA-Z])"
)


def _subsections(subject: Subject, part: Part) -> list[Section]:
    return [section for section in part.own(subject.manuscript.sections) if section.level == 2]


def _labels(subject: Subject, part: Part) -> list[str]:
    labels = subject.manuscript.labels
    return [
        label.key
        for label in labels
        if label.source.file == part.file
        or (part.start < label.at < part.end and not label.source.file.startswith("sections/"))
    ]


@rule(Group.SUITE, Severity.BLOCKER)
def missing_section(subject: Subject) -> Iterator[Hit]:
    """A section that the template lists and the workdir lacks, or no section at all."""
    folder = workdir(subject)
    required = [terms.id for terms in folder.contract.sections]
    for name in dict.fromkeys([*(["abstract"] if folder.contract.abstract else []), *required]):
        part, file = folder.parts.get(name), f"sections/{name}.tex"
        if part is None or not folder.paper.text[part.start : part.end].strip():
            summary = f"{file} is {'empty' if subject.files.exists(file) else 'missing'}."
            yield Hit(
                folder.paper.main, summary, "Write the section.", data={"file": f"{name}.tex"}
            )
    if not (required or folder.contract.abstract or folder.parts):
        yield Hit(folder.paper.main, "sections/ holds no section.", "Write the sections.")


@rule(Group.SUITE, Severity.MAJOR)
def word_band(subject: Subject) -> Iterator[Hit]:
    """A section that is shorter or longer than its band.

    The band is the template's, else the blueprint's. Words are counted outside maths, tables,
    figures and algorithms.
    """
    folder = workdir(subject)
    for name, (low, high) in word_bands(subject.files, folder.contract).items():
        part = folder.parts.get(name)
        if part and name != "abstract" and not low <= (words := folder.words(part)) <= high:
            advice = "Develop the section." if words < low else "Shorten the section."
            yield Hit(part.file, f"{name} has {words} words (want {low}-{high}).", advice)


@rule(Group.SUITE, Severity.MAJOR)
def abstract_wordcount(subject: Subject) -> Iterator[Hit]:
    """An abstract more than 10 words under its band, or more than 20 over."""
    folder = workdir(subject)
    low, high = (folder.contract.abstract or AbstractTerms()).words
    if part := folder.parts.get("abstract"):
        words = folder.words(part)
        if not low - _ABSTRACT_UNDER <= words <= high + _ABSTRACT_OVER:
            summary = f"The abstract has {words} words (want {low}-{high})."
            yield Hit(part.file, summary, "Bring it within the band.")


@rule(Group.SUITE, Severity.MAJOR)
def abstract_multi_paragraph(subject: Subject) -> Iterator[Hit]:
    """An abstract of several paragraphs, where the template wants one."""
    folder = workdir(subject)
    single = (folder.contract.abstract or AbstractTerms()).single_paragraph
    if single and (part := folder.parts.get("abstract")) and folder.paragraphs(part) > 1:
        yield Hit(part.file, "The abstract must be one paragraph.", "Join its paragraphs.")


@rule(Group.SUITE, Severity.MAJOR)
def contrib_items(subject: Subject) -> Iterator[Hit]:
    r"""A section without exactly as many `\item`s as its recipe asks for."""
    code: list[Span] = [*subject.manuscript.blocks_of(BlockKind.CODE)]
    files = [span.file for span, _ in in_source(subject, r"\\item\b", code)]
    for part, recipe in workdir(subject).recipes():
        if recipe.contrib_items and (count := files.count(part.file)) != recipe.contrib_items:
            summary = f"{part.id} has {count} \\item (want exactly {recipe.contrib_items})."
            yield Hit(part.file, summary, "List exactly that many contributions.")


@rule(Group.SUITE, Severity.MAJOR)
def subsection_count(subject: Subject) -> Iterator[Hit]:
    """A section without exactly as many subsections as its recipe asks for."""
    for part, recipe in workdir(subject).recipes():
        wanted = recipe.subsections or recipe.theme_subsections
        if wanted and (count := len(_subsections(subject, part))) != wanted:
            summary = f"{part.id} has {count} \\subsection (want exactly {wanted})."
            yield Hit(part.file, summary, "Split or join its subsections.")


@rule(Group.SUITE, Severity.MAJOR)
def result_table_order(subject: Subject) -> Iterator[Hit]:
    """A section whose tables are not those of its recipe, labelled `tab:<id>` and in order."""
    for part, recipe in workdir(subject).recipes():
        wanted = [f"tab:{name}" for name in recipe.result_tables]
        found = [key for key in _labels(subject, part) if key.startswith("tab:")]
        if wanted and found != wanted:
            summary = f"{part.id} has the tables [{', '.join(found)}] (want [{', '.join(wanted)}])."
            yield Hit(part.file, summary, "Give it exactly those tables, in that order.")


@rule(Group.SUITE, Severity.MAJOR)
def display_math_not_allowed(subject: Subject) -> Iterator[Hit]:
    """A displayed equation in a section whose recipe has `display_math: false`."""
    for part, recipe in workdir(subject).recipes():
        if not recipe.display_math:
            for display in part.own(subject.manuscript.blocks_of(BlockKind.EQUATION))[:1]:
                summary = f"No display maths is allowed in {part.id}."
                yield Hit(display, summary, "Set it inline, or move it to the method.")


@rule(Group.SUITE, Severity.MAJOR)
def method_notation_subsection(subject: Subject) -> Iterator[Hit]:
    """A section whose recipe has `require_notation_table`, without a Notation subsection."""
    for part, recipe in workdir(subject).recipes():
        titles = (section.title.lower() for section in _subsections(subject, part))
        if recipe.require_notation_table and not any(
            "notation" in title.replace("annotation", "") for title in titles
        ):
            yield Hit(part.file, f"{part.id} has no \\subsection{{Notation}}.", "Add one.")


@rule(Group.SUITE, Severity.MAJOR)
def method_notation_table(subject: Subject) -> Iterator[Hit]:
    """A section whose recipe has `require_notation_table`, without `tab:notation`."""
    for part, recipe in workdir(subject).recipes():
        named = [
            *_labels(subject, part),
            *(r.key for r in part.own(subject.manuscript.references) if r.defined),
        ]
        if recipe.require_notation_table and "tab:notation" not in named:
            yield Hit(part.file, f"{part.id} has no table labelled tab:notation.", "Add one.")


@rule(Group.SUITE, Severity.MAJOR, replaces=("undefined_symbol",))
def notation_incomplete(subject: Subject) -> Iterator[Hit]:
    """A Greek symbol in a display that no inline maths or notation row introduces.

    Major in a section whose recipe has `require_notation_table`, else minor.
    """
    displays = subject.manuscript.blocks_of(BlockKind.EQUATION)
    displayed = Regions(displays)
    strict = Regions(
        display
        for part, recipe in workdir(subject).recipes()
        if recipe.require_notation_table
        for display in part.own(displays)
    )
    uses = list(re.finditer(_GREEK, subject.body))
    known = {use[1] for use in uses if use.start() not in displayed}
    for use in uses:
        # As in σ(x), a function that is applied is taken as a standard one.
        if (
            use.start() in strict
            and use[1] not in known
            and not subject.body.startswith("(", use.end())
        ):
            known.add(use[1])
            summary = f"{use[0]} is used in an equation and never introduced."
            yield Hit(Span(*use.span()), summary, "Give it a notation row, or define it inline.")
    reported = Regions(Span(*use.span()) for use in uses if use[1] in known)
    for hit in undefined_symbol(subject):
        if isinstance(hit.where, Span) and hit.where.start not in reported:
            yield replace(hit, severity=Severity.MINOR)


@rule(Group.SUITE, Severity.MAJOR)
def must_be_single_paragraph(subject: Subject) -> Iterator[Hit]:
    """A section of several paragraphs, whose recipe has `paragraphs: 1`."""
    folder = workdir(subject)
    for part, recipe in folder.recipes():
        if recipe.paragraphs == 1 and folder.paragraphs(part) > 1:
            yield Hit(part.file, f"{part.id} must be one paragraph.", "Join its paragraphs.")


@rule(Group.SUITE, Severity.MAJOR)
def no_lists(subject: Subject) -> Iterator[Hit]:
    """A list in a section whose recipe has `lists: false`."""
    for part, recipe in workdir(subject).recipes():
        if not recipe.lists:
            for found in part.own(subject.manuscript.blocks_of(BlockKind.LIST))[:1]:
                yield Hit(found, f"No list is allowed in {part.id}.", "Write it as prose.")


@rule(Group.SUITE, Severity.MAJOR)
def figure_floor(subject: Subject) -> Iterator[Hit]:
    """Fewer figures than the template's minimum; subfigures do not count."""
    wanted = workdir(subject).contract.figures.min
    count = sum(1 for _ in in_source(subject, r"\\begin\{(?:wrap)?figure\*?\}", []))
    if count < wanted:
        summary = f"The paper has {count} figures (want at least {wanted})."
        yield Hit(subject.manuscript.main, summary, "Add figures that explain the work.")
