"""Labels, the references to them, and graphics."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from referee.findings import Severity
from referee.manuscript.model import Label, Mention, Span
from referee.manuscript.sourcemap import SourceSpan
from referee.rules.phrases import before, find_patterns, shortened
from referee.rules.registry import LATEX, MARKUP, CannotRunError, Group, Hit, rule
from referee.rules.subject import Subject

# Each suggestion is a search of all the keys.
MAX_SUGGESTIONS = 50
_LEAST_LIKENESS = 80
# What LaTeX and Word print in place of a broken reference.
_PRINTED_BREAKS = (
    ("??", r"(?<![\w?]\?\?)(?!\?)"),
    ("[?", r"(?:, ?\?){0,9}\]"),
    ("Error! ", r"(?:Reference source not found|Bookmark not defined)"),
)
_NOUNS = {
    **dict.fromkeys(["figure", "fig."], "figure"),
    **dict.fromkeys(["table", "tab."], "table"),
    **dict.fromkeys(["algorithm", "alg."], "algorithm"),
    **dict.fromkeys(["equation", "eq.", "eqn."], "equation"),
    **dict.fromkeys(["section", "sec.", "subsection", "chapter", "appendix"], "section"),
    **{noun: noun for noun in ("theorem", "lemma", "proposition", "corollary", "definition")},
}


def nearest_key(key: str, keys: Collection[str]) -> str | None:
    from rapidfuzz import fuzz, process

    best = process.extractOne(
        key, list(keys), scorer=fuzz.ratio, processor=str.lower, score_cutoff=_LEAST_LIKENESS
    )
    return best[0] if best else None


def undefined(
    subject: Subject, mentions: list[Mention], keys: Collection[str], summary: str, advice: str
) -> Iterator[Hit]:
    """A hit for each mention of an undefined key, with the key that was probably meant."""
    meant: dict[str, str | None] = {}
    spellings = Counter(key.lower() for key in keys)
    for mention in mentions:
        if mention.defined is not False:
            continue
        key = mention.key
        if key not in meant:
            meant[key] = nearest_key(key, keys) if len(meant) < MAX_SUGGESTIONS else None
        hit = Hit(Span(mention.start, mention.end), summary.format(key=key), advice)
        # A \nocite prints nothing.
        if mention.command == "nocite" or subject.manuscript.format not in MARKUP:
            hit.severity = Severity.MINOR
        if key.strip() in keys:
            hit.help = "Delete the space, which LaTeX takes as part of the key."
        elif near := meant[key]:
            hit.help = f"Did you mean “{near}”? {advice}"
            written = re.findall(r"[^\s{},\[\];@]+", subject.written(mention.source))
            if (
                spellings[key.lower()] == 1
                and near.lower() == key.lower()
                and written.count(key) == 1
            ):
                hit.edits = subject.edit(_key_span(subject, mention), near)
        yield hit
    if unknown := {mention.key for mention in mentions if mention.defined is None}:
        shown = ", ".join(sorted(unknown)[:3]) + (", …" if len(unknown) > 3 else "")
        raise CannotRunError(f"what would define {shown} was not read")


def _key_span(subject: Subject, mention: Mention) -> SourceSpan:
    whole_key = rf"(?<![^\s{{}},\[\];@]){re.escape(mention.key)}(?![^\s{{}},\[\];@])"
    match = next(re.finditer(whole_key, subject.written(mention.source)))
    start = mention.source.start
    return SourceSpan(mention.source.file, start + match.start(), start + match.end())


def _broken_in_print(subject: Subject) -> Iterator[Hit]:
    paper = subject.manuscript
    for span in find_patterns(subject.prose, _PRINTED_BREAKS):
        summary = f"A broken reference prints as “{paper.text[span.start : span.end]}”."
        yield Hit(span, summary, "Repair the reference at its source.", Severity.MAJOR)
    # Word goes on showing a link's old text until its fields are updated.
    for link in paper.references:
        if link.defined is False:
            summary = "A cross-reference points to a place that is no longer in the document."
            yield Hit(Span(link.start, link.end), summary, "Insert it afresh.", Severity.MINOR)


def _perhaps_undefined(subject: Subject) -> Iterator[Hit]:
    """A generated version.tex that is absent must not hide every broken reference."""
    paper = subject.manuscript
    doubtful = [reference for reference in paper.references if reference.defined is None]
    if doubtful and any(notice.kind == "missing-input" for notice in paper.notices):
        keys = shortened(", ".join(dict.fromkeys(f"“{one.key}”" for one in doubtful)), 200)
        summary = f"No label is named {keys}, unless it is in a file that is missing."
        for reference in doubtful:
            advice = "Add the missing file and check again, or correct the key."
            yield Hit(Span(reference.start, reference.end), summary, advice, Severity.MINOR)


@rule(Group.STRUCTURE, Severity.BLOCKER)
def undefined_reference(subject: Subject) -> Iterator[Hit]:
    """A reference to a label that does not exist, which prints as "??".

    In a PDF or a Word file it finds what was printed instead: "??", "[?]" or "Error! Reference
    source not found". `--fix` corrects a key that differs from a label only in letter case.
    While an input is missing, and so may hold the label, it is minor.
    """
    paper = subject.manuscript
    if paper.format not in MARKUP:
        yield from _broken_in_print(subject)
        return
    yield from _perhaps_undefined(subject)
    yield from undefined(
        subject,
        paper.references,
        dict.fromkeys(label.key for label in paper.labels),
        "No label is named “{key}”.",
        "Correct the key, or add the label.",
    )


@rule(Group.STRUCTURE, Severity.MAJOR, formats=MARKUP)
def duplicate_label(subject: Subject) -> Iterator[Hit]:
    """A label that is defined twice, so that references to it may point to the wrong place.

    It is minor while nothing refers to the label.
    """
    used = {reference.key for reference in subject.manuscript.references}
    first: dict[str, Label] = {}
    for label in subject.manuscript.labels:
        if (original := first.setdefault(label.key, label)) is not label:
            yield Hit(
                label.source,
                f"The label “{label.key}” is defined more than once.",
                "Rename one of them, and check each reference to it.",
                None if label.key in used else Severity.MINOR,
                related=[original.source],
            )


@rule(Group.STRUCTURE, Severity.MINOR, formats=LATEX)
def mislabelled_reference(subject: Subject) -> Iterator[Hit]:
    """A reference that is called one thing and points to another, as in `Figure~\\ref{tab:data}`.

    A `\\label` before its `\\caption` is a common cause: it then names the section.
    """
    paper = subject.manuscript
    names = {label.key: label.name for label in paper.labels}
    # A label in a construct that the reader does not know seems to name its section.
    unknown = " ".join(one.message for one in paper.notices if one.kind.startswith("unknown"))
    doubtful = {noun for noun in _NOUNS.values() if "environment" in unknown or noun in unknown}
    for reference in paper.references:
        name = names.get(reference.key, "")
        noun, _, number = name.partition(" ")
        if paper.text[reference.start : reference.end] != number or "page" in reference.command:
            continue
        lead = before(paper.text, reference.start, 14)
        word = (lead.split() or [""])[-1].lstrip("([")
        called, actual = _NOUNS.get(word.lower()), _NOUNS.get(noun.lower())
        if (
            called
            and actual
            and called != actual
            and (actual != "section" or called not in doubtful)
        ):
            yield Hit(
                Span(reference.start - len(lead) + lead.rfind(word), reference.end),
                f"The text says “{word} {number}”, but “{reference.key}” labels {name}.",
                "Correct the word or the key; in a float, put \\label after \\caption.",
            )


@rule(
    Group.STRUCTURE,
    Severity.MINOR,
    formats=MARKUP,
    grouped="{count} graphics were not found: {items}.",
)
def missing_graphic(subject: Subject) -> Iterator[Hit]:
    """A graphic whose file is not there.

    Figures are often generated or kept elsewhere, so all of them make one minor finding.
    """
    for graphic in subject.manuscript.graphics:
        if graphic.file is None:
            summary = f"The graphic {graphic.name} was not found."
            advice = "Add the file, or correct its name."
            yield Hit(graphic.source, summary, advice, item=graphic.name)


@rule(
    Group.PEDANTIC,
    Severity.NIT,
    default=False,
    formats=MARKUP,
    grouped="{count} labels are never used: {items}.",
)
def unused_label(subject: Subject) -> Iterator[Hit]:
    """A label that nothing refers to."""
    used = {reference.key for reference in subject.manuscript.references}
    for label in subject.manuscript.labels:
        if label.key not in used:
            summary = f"The label “{label.key}” is never used."
            yield Hit(label.source, summary, "Refer to it, or delete it.", item=label.key)


@rule(
    Group.PEDANTIC,
    Severity.NIT,
    default=False,
    formats=LATEX,
    grouped="{count} references can be parted from their noun by a line break.",
)
def missing_tie(subject: Subject) -> Iterator[Hit]:
    """A space instead of `~` in `Figure \\ref{...}`, where a line may break. `--fix` ties them."""
    paper = subject.manuscript
    starts = {reference.source: reference for reference in paper.references}
    for source, reference in starts.items():
        text = paper.sources[source.file].text
        command = text.rfind("\\", max(source.start - 12, 0), source.start + 1)
        match = re.search(r"([A-Za-z]+\.?)( +)\Z", before(text, command, 20))
        if match and match[1].lower() in _NOUNS and reference.command in ("ref", "eqref"):
            gap = SourceSpan(source.file, command - len(match[2]), command)
            yield Hit(
                gap,
                f"A line can break between “{match[1]}” and its number.",
                "Join them with ~.",
                edits=subject.edit(gap, "~"),
                item=str(reference.start),
            )
