"""From hits to findings: each is located and quoted, and repeats fold into one."""

from msgspec import Struct

from referee.findings import Finding, Severity, Site
from referee.manuscript.model import Location, Manuscript, Span
from referee.manuscript.sourcemap import SourceSpan
from referee.rules.registry import Hit, Rule, Where
from referee.rules.subject import Subject

_QUOTE_CONTEXT = 40
_LONGEST_QUOTE = 300
_ITEMS_NAMED = 8


class Placed(Struct):
    """A hit, with its rule and its place."""

    rule: Rule
    hit: Hit
    site: Site
    related: list[Site]

    @property
    def severity(self) -> Severity:
        return self.hit.severity or self.rule.severity


def place(rule: Rule, hit: Hit, subject: Subject) -> Placed:
    related = [_site(where, subject) for where in hit.related]
    return Placed(rule, hit, _site(hit.where, subject), related)


def fold(hits: list[Placed], manuscript: Manuscript) -> list[Finding]:
    """One finding for each rule and summary; the most severe first, then in reading order."""
    repeats: dict[tuple[str, Severity, str], list[Placed]] = {}
    for placed in hits:
        key = placed.rule.id, placed.severity, placed.rule.grouped or placed.hit.summary
        repeats.setdefault(key, []).append(placed)
    file_order = {name: index for index, name in enumerate(manuscript.files)}

    def order(group: list[Placed]) -> tuple[int, int, str, int, int]:
        at = group[0].site.location
        rank = group[0].severity.rank
        return rank, file_order.get(at.file, len(file_order)), at.file, at.line, at.column

    return [_finding(group) for group in sorted(repeats.values(), key=order)]


def _finding(group: list[Placed]) -> Finding:
    first = group[0]
    sites = dict.fromkeys(site for placed in group for site in (placed.site, *placed.related))
    return Finding(
        severity=first.severity,
        section=first.site.location.place or first.site.location.file,
        summary=_summary(group),
        evidence_quote=first.site.quote,
        close_criterion=first.hit.help,
        raised_by=[f"rule:{first.rule.id}"],
        title=first.rule.title,
        category=first.rule.group.value,
        rule=first.rule.id,
        location=first.site.location,
        span=first.site.span,
        sites=list(sites)[1:],
        edits=list(dict.fromkeys(edit for placed in group for edit in placed.hit.edits)),
    )


def _summary(group: list[Placed]) -> str:
    items = list(dict.fromkeys(placed.hit.item or placed.hit.summary for placed in group))
    if len(items) == 1 or not group[0].rule.grouped:
        return group[0].hit.summary
    named = ", ".join(items[:_ITEMS_NAMED])
    if len(items) > _ITEMS_NAMED:
        named += f" and {len(items) - _ITEMS_NAMED:,} more"
    return group[0].rule.grouped.format(count=f"{len(items):,}", items=named)


def _site(where: Where, subject: Subject) -> Site:
    paper = subject.manuscript
    if isinstance(where, Span):
        start, end = _widened(paper.text, where.start, where.end)
        return Site(paper.text[start:end], paper.locate(where.start, where.end), (start, end))
    if isinstance(where, SourceSpan):
        source = paper.sources.get(where.file) or subject.files.source(where.file)
        first, last = source.position(where.start), source.position(where.end)
        location = Location(where.file, *first, *last, page=source.page(where.start))
        return Site(source.text[where.start : where.end][:_LONGEST_QUOTE], location)
    return Site("", Location(where, 1, 1, 1, 1))


def _widened(text: str, start: int, end: int) -> tuple[int, int]:
    """A passage with a few whole words of its paragraph on each side, to serve as a quote."""
    if end - start > _LONGEST_QUOTE:
        return start, max(text.rfind(" ", start, start + _LONGEST_QUOTE), start + 1)
    before = text[max(start - _QUOTE_CONTEXT, 0) : start]
    if "\n\n" in before:
        before = before.rpartition("\n\n")[2]
    elif start > _QUOTE_CONTEXT:
        before = before.partition(" ")[2]
    after = text[end : end + _QUOTE_CONTEXT]
    if "\n\n" in after:
        after = after.partition("\n\n")[0]
    elif end + _QUOTE_CONTEXT < len(text):
        after = after.rpartition(" ")[0]
    return start - len(before.lstrip()), end + len(after.rstrip())
