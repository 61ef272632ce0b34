"""A Word file with each issue as a comment, and each exact edit as a tracked change."""

from collections.abc import Mapping

from referee.findings import Finding
from referee.manuscript.model import Manuscript
from referee.manuscript.quotes import QuoteIndex
from referee.manuscript.word.package import Package
from referee.manuscript.word.reader import read_package
from referee.reports.text import one_line
from referee.reports.word.changes import Change, ChangeFinder
from referee.reports.word.markup import Markup
from referee.reports.word.rendering import rendered

Span = tuple[int, int]


def annotated_word(
    manuscript: Manuscript, findings: Mapping[str, Finding], original: bytes | None
) -> bytes:
    """A copy of the author's file, or without one, of the reading text. `findings` are by id."""
    if original is None:
        shown, (package, placed) = manuscript, rendered(manuscript)
    else:
        package = Package(original, manuscript.main)
        shown, placed = read_package(package)
    quotes = None if shown.text == manuscript.text else QuoteIndex(shown)

    def place(span: Span | None) -> Span | None:
        if span and quotes:
            match = quotes.find(manuscript.text[span[0] : span[1]])
            return (match.start, match.end) if match else None
        return span

    markup, finder = Markup(package, placed), ChangeFinder(shown)
    tracked: list[Change] = []
    for issue, finding in findings.items():
        changes = finder.changes(finding.edits)
        trackable = bool(changes) and markup.reserve(changes)
        tracked += changes if trackable else []
        span = place(finding.span)
        markup.comment(span, _comment(issue, finding, placed=span is not None, tracked=trackable))
        for site in finding.sites:
            if other := place(site.span):
                about = one_line(finding.title or finding.summary)
                markup.comment(other, [f"{issue}, another passage", about])
    for change in tracked:
        markup.track(change)
    return package.save()


def _comment(issue: str, finding: Finding, *, placed: bool, tracked: bool) -> list[str]:
    lines = [f"{issue} ({finding.severity})" + (f": {finding.title}" if finding.title else "")]
    lines += filter(str.strip, finding.summary.splitlines())
    if not placed and finding.evidence_quote:
        lines.append(f"Not in the visible text: “{finding.evidence_quote}”")
    if finding.close_criterion:
        lines.append(f"To close: {finding.close_criterion}")
    if not tracked:
        lines += [
            f"Replace “{edit.old}” with “{edit.new}”." if edit.new else f"Delete “{edit.old}”."
            for edit in finding.edits
        ]
    return [one_line(line) for line in lines]
