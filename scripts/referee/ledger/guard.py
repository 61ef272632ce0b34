"""Refuses a patch that would leave the paper worse than it found it."""

import re
from collections import Counter
from collections.abc import Iterator

from referee.errors import RefereeError
from referee.ledger.records import Hunk
from referee.ledger.tex_commands import MATHS_ONLY
from referee.ledger.tex_errors import new_formula_fault, unavailable
from referee.manuscript.files import Format
from referee.manuscript.model import BlockKind, Manuscript
from referee.panel.derivation import adds_no_new_number, is_derived
from referee.rules.check import CheckResult
from referee.rules.numbers.facts import unsourced_numbers

_ESCAPE = re.compile(r"\\[^A-Za-z]")
# A tab may indent or align, but inside a word it is what JSON made of `\times` or `\textbf`.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\t(?=imes|ext|heta|au|ilde|op\b|o\b|frac)")
_NEW_REFERENCE = re.compile(r"@\w+\s*[{(]|\\bibitem")
_AUTHOR_YEAR = re.compile(r"\b([A-Z][\w-]+)(?: et al\.?,? \(?|,? \(|, )((?:19|20)\d\d)\b")
_REACHES_OUT = re.compile(r"\\(?:write|openout|openin|directlua|ShellEscape|catcode)(?![A-Za-z])")
_SIGN_OR_COMMAND = re.compile(r"(?<!\\)(?:[_^#&]|\\([A-Za-z]+))")
_TYPED_MATHS = re.compile("[\u0391-\u03c9\u2200-\u22ff]")
_PAIRS = (("{", "}"), ("\\begin{", "\\end{"), ("\\left", "\\right"))
_DELIMITER = re.compile(r"\\(?:begin\{|end\{|(?:left|right)(?![A-Za-z]))|[{}$%]")


def check_wording(hunks: list[Hunk], markup: Format) -> None:
    """Faults that show in the replaced text itself."""
    old, new = ("\n".join(texts) for texts in zip(*((h.old, h.new) for h in hunks), strict=True))
    if added := set(_CONTROL.findall(new)) - set(old):
        _refuse(
            f"it adds the control character {min(added)!r}; is a backslash not doubled in JSON?"
        )
    if len(_NEW_REFERENCE.findall(new)) > len(_NEW_REFERENCE.findall(old)):
        _refuse("it adds a reference that the paper does not have; the author must add those")
    if markup != Format.LATEX:
        return
    if added := set(_REACHES_OUT.findall(new)) - set(_REACHES_OUT.findall(old)):
        _refuse(f"it adds {min(added)}")
    growth = _delimiters(new)
    growth.subtract(_delimiters(old))
    for opening, closing in _PAIRS:
        if growth[opening] != growth[closing]:
            _refuse(f"it leaves {opening} and {closing} unbalanced")
    if growth["$"] % 2:
        _refuse("it leaves $ unbalanced")


def check_numbers(hunks: list[Hunk], derivation: str, manuscript: Manuscript) -> None:
    """For a paper that cannot be patched, and so cannot be read again to see the outcome."""
    if not all(adds_no_new_number(hunk.new, derivation, manuscript.text) for hunk in hunks):
        _refuse("it adds a number with no source in the paper, and no derivation from its numbers")


def check_outcome(
    before: CheckResult, after: CheckResult, hunks: list[Hunk], derivation: str
) -> None:
    """Faults that show in the patched paper."""
    old, new = before.manuscript, after.manuscript
    if old.format == Format.LATEX:
        _check_special_characters(old, new, hunks)
    errors = _errors(before)
    for finding in after.findings:
        if finding.severity.serious and _errors(after)[finding.rule] > errors[finding.rule]:
            known = {earlier.summary for earlier in before.findings}
            same_rule = [other for other in after.findings if other.rule == finding.rule]
            added = next((other for other in same_rule if other.summary not in known), finding)
            _refuse(f"it adds a lint error ({added.rule}): {added.summary}")
    if keys := _undefined(new) - _undefined(old):
        _refuse(f"it refers to {min(keys)}, which the paper does not define")
    if notices := _notices(new) - _notices(old):
        _refuse(f"the paper no longer reads cleanly: {min(notices)}")
    if old.format == Format.LATEX:
        _check_that_tex_accepts(old, new, hunks)
    numbers = unsourced_numbers(old, new, before.files)
    if numbers := [n for n in numbers if not is_derived(n, derivation, old.text)]:
        _refuse(
            f"it adds {', '.join(numbers)}, with no source in the paper or its facts, and no "
            "derivation from the paper's numbers"
        )
    for name, year in set(_AUTHOR_YEAR.findall(new.text)) - set(_AUTHOR_YEAR.findall(old.text)):
        if not any(name in source.text and year in source.text for source in old.sources.values()):
            _refuse(f"it cites {name} {year}, which the paper does not have")


def _check_that_tex_accepts(old: Manuscript, new: Manuscript, hunks: list[Hunk]) -> None:
    if fault := new_formula_fault(old, new):
        _refuse(f"it leaves a formula with {fault}")
    if command := unavailable(old, "\n".join(hunk.new for hunk in hunks)):
        _refuse(f"it adds {command}")


def _check_special_characters(old: Manuscript, new: Manuscript, hunks: list[Hunk]) -> None:
    if _comments(new) > _comments(old):
        if any(_delimiters(hunk.new)["%"] > _delimiters(hunk.old)["%"] for hunk in hunks):
            _refuse("it adds a bare %, which hides the rest of the line; write \\%")
        _refuse("it puts text into a comment, or elsewhere out of the reader's sight")
    typed = {symbol for hunk in hunks for symbol in _TYPED_MATHS.findall(hunk.new)}
    if typed := {s for s in typed if not any(s in old.sources[name].text for name in old.files)}:
        _refuse(f"it adds {min(typed)}, which pdfLaTeX rejects; write it as a command, in maths")
    names = {hunk.file for hunk in hunks if any(_specials(hunk.new))}
    if names and (added := _bare_specials(new, names) - _bare_specials(old, names)):
        bare = min(added)
        mended = f"${bare}$" if bare.startswith("\\") else f"\\{bare}"
        _refuse(f"it adds a bare {bare} to running text, which TeX rejects; write {mended}")


def _bare_specials(manuscript: Manuscript, names: set[str]) -> Counter[str]:
    """Characters and commands that TeX allows only in maths, tables or code, found elsewhere."""
    safe = [*manuscript.maths, *manuscript.tables, *manuscript.citations, *manuscript.references]
    safe += manuscript.blocks_of(BlockKind.CODE, BlockKind.BIBLIOGRAPHY, BlockKind.EQUATION)
    masked = [manuscript.source_span(span.start, span.end) for span in safe]
    masked += (part.source for part in manuscript.asides)
    masked += (part.source for part in manuscript.labels)
    masked += (part.source for part in manuscript.graphics)
    masked += (part.source for part in manuscript.commands if part.name in ("url", "href"))
    found: Counter[str] = Counter()
    for name in names.intersection(manuscript.files):
        text = manuscript.sources[name].text
        prose = bytearray(b"\1") * len(text)
        for span in masked:
            if span.file == name:
                prose[span.start : span.end] = bytes(span.end - span.start)
        found.update(match.group() for match in _specials(text) if prose[match.start()])
    return found


def _specials(latex: str) -> Iterator[re.Match[str]]:
    return (m for m in _SIGN_OR_COMMAND.finditer(latex) if not m[1] or m[1] in MATHS_ONLY)


def _delimiters(latex: str) -> Counter[str]:
    found = Counter(_DELIMITER.findall(_ESCAPE.sub("", latex)))
    found["{"] += found["\\begin{"] + found["\\end{"]
    return found


def _comments(manuscript: Manuscript) -> int:
    return sum(aside.source.end - aside.source.start for aside in manuscript.asides)


def _errors(checked: CheckResult) -> Counter[str | None]:
    counts: Counter[str | None] = Counter()
    for finding in checked.findings:
        if finding.severity.serious:
            counts[finding.rule] += 1 + len(finding.sites)
    return counts


def _undefined(manuscript: Manuscript) -> set[str]:
    mentions = (*manuscript.references, *manuscript.citations)
    return {mention.key for mention in mentions if not mention.defined}


def _notices(manuscript: Manuscript) -> set[str]:
    return {notice.message for notice in manuscript.notices}


def _refuse(reason: str) -> None:
    raise RefereeError(f"the patch is refused, as {reason}")
