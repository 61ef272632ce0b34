"""Running text as HTML: formulas, marked passages and word-level differences, all escaped."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from itertools import pairwise

from markupsafe import Markup
from rapidfuzz.distance import Indel

from referee.findings import Finding, Replacement
from referee.manuscript.model import Manuscript

# As in pandoc, so that "$5 and $10" is no formula.
_FORMULA = re.compile(r"\$\$[^$]+\$\$|(?<!\\)\$(?=\S)[^$]+(?<=[^\s\\])\$(?!\d)")
_EQUATION_NUMBER = re.compile(r" (\([^\n$]{1,80}\))(?=\n|\Z)")
_WORD = re.compile(r"\\[A-Za-z]+|\d+(?:[.,]\d+)+|[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\s+|.")
_MARK = Markup(
    '<mark class="{kind}" data-severity="{severity}" data-ids="{ids}" data-faults="{faults}" '
    'data-at="{at}">{text}</mark>'
)

_Quoting = tuple[str, bool]  # a finding's id, and whether it quotes the passage as the fault


def formula(source: str, number: str = "") -> str:
    """The source, which the page's script replaces if KaTeX can set it."""
    maths = f'<span class="math">{escape(source)}</span>'
    if not source.startswith("$$"):
        return maths
    return f'<span class="display">{maths}<span class="number">{escape(number)}</span></span>'


def prose(text: str) -> Markup:
    """A model's words, in which dollar signs may enclose a formula."""
    pieces, at = [], 0
    for match in _FORMULA.finditer(text):
        pieces += [escape(text[at : match.start()]), formula(f"${match[0].strip('$')}$")]
        at = match.end()
    return Markup("".join([*pieces, escape(text[at:])]))


def word_diff(edit: Replacement) -> Markup:
    old, new = _WORD.findall(edit.old), _WORD.findall(edit.new)
    steps = list(Indel.opcodes(old, new))
    pieces, removed, added = [], "", ""
    for number, step in enumerate(steps):
        before = "".join(old[step.src_start : step.src_end])
        after = "".join(new[step.dest_start : step.dest_end])
        # A space or hyphen that two rewritten phrases happen to share would only chop them up.
        if step.tag != "equal" or (
            (before.isspace() or before == "-") and 0 < number < len(steps) - 1
        ):
            removed, added = removed + before, added + after
        else:
            pieces += [_change(removed, added), escape(before)]
            removed = added = ""
    return Markup("".join([*pieces, _change(removed, added)]))


def _change(removed: str, added: str) -> str:
    sides = (("del", removed), ("ins", added))
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in sides if text)


class Passages:
    """Sets any range of the reading text. A formula is never cut, by a mark or by a quote."""

    def __init__(self, manuscript: Manuscript, findings: Mapping[str, Finding]) -> None:
        self._text, self._findings = manuscript.text, findings
        self._starts: list[int] = []
        self._ends: list[int] = []  # of each formula, with its number
        self._formulas: list[tuple[str, str]] = []
        for span in manuscript.maths:
            if not self._ends or span.start >= self._ends[-1]:
                source = self._text[span.start : span.end]
                number = source.startswith("$$") and _EQUATION_NUMBER.match(self._text, span.end)
                self._starts.append(span.start)
                self._ends.append(number.end() if number else span.end)
                self._formulas.append((source, number[1] if number else ""))
        self._cuts, self._marks = self._marked_stretches()

    def widened(self, start: int, end: int) -> tuple[int, int]:
        first, last = self._formula_around(start), self._formula_around(end)
        return (
            start if first is None else self._starts[first],
            end if last is None else self._ends[last],
        )

    def in_formula(self, offset: int) -> bool:
        return self._formula_around(offset) is not None

    def quote(self, span: tuple[int, int]) -> Markup:
        return Markup("".join(self._pieces(*self.widened(*span))))

    def marked(self, start: int, end: int) -> Markup:
        first = bisect_right(self._cuts, start)
        cuts = [start, *self._cuts[first : bisect_left(self._cuts, end)], end]
        pieces = []
        for index, stretch in enumerate(pairwise(cuts), first - 1):
            html = "".join(self._pieces(*stretch))
            if quoting := self._marks[index]:
                faults = [name for name, at_fault in quoting if at_fault]
                names = list(dict.fromkeys(name for name, _ in quoting))
                html = _MARK.format(
                    kind="fault" if faults else "",
                    severity=self._findings[names[0]].severity,
                    ids=" ".join(names),
                    faults=" ".join(faults),
                    at=stretch[0],
                    text=Markup(html),
                )
            pieces.append(html)
        return Markup("".join(pieces))

    def _formula_around(self, offset: int) -> int | None:
        index = bisect_left(self._starts, offset) - 1
        return index if index >= 0 and offset < self._ends[index] else None

    def _pieces(self, start: int, end: int) -> Iterator[str]:
        for index in range(bisect_left(self._starts, start), bisect_right(self._ends, end)):
            yield escape(self._text[start : self._starts[index]])
            yield formula(*self._formulas[index])
            start = self._ends[index]
        yield escape(self._text[start:end])

    def _marked_stretches(self) -> tuple[list[int], list[list[_Quoting]]]:
        """Where the findings over the text change, and those findings: faults first, by rank."""
        changes: dict[int, list[tuple[_Quoting, int]]] = defaultdict(list, {0: []})
        for name, finding in self._findings.items():
            # A linter's further sites repeat the fault; a reviewer's may well be right.
            sites = [(site.span, finding.rule is not None) for site in finding.sites]
            for span, at_fault in ((finding.span, True), *sites):
                for edge, step in zip(self.widened(*span), (1, -1), strict=True) if span else ():
                    changes[edge].append(((name, at_fault), step))
        depth: dict[_Quoting, int] = {}
        cuts, marks = sorted(changes), []
        for cut in cuts:
            for quoting, step in changes[cut]:
                depth[quoting] = depth.get(quoting, 0) + step
            depth = {quoting: count for quoting, count in depth.items() if count}
            marks.append(
                sorted(depth, key=lambda q: (not q[1], self._findings[q[0]].severity.rank))
            )
        return cuts, marks
