"""Pins a splitter's points to the reports, and accounts for every word that it left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePath

from referee.manuscript.files import Format, SourceFile
from referee.manuscript.model import Manuscript
from referee.manuscript.quotes import QuoteIndex
from referee.manuscript.sourcemap import SourceMap
from referee.panel.inventory import Range
from referee.panel.items import clipped
from referee.panel.response.state import Kind, Point, Response, ReviewerReport
from referee.panel.tasks import Answer, Item, Role, entries

_LONGEST_TITLE = 80
_LONGEST_NAME = 40
_LONGEST_ECHO = 400
_MOST_HEADING_WORDS = 8
_MOST_REPEATS = 50

_LINE = re.compile(r"\S(?:.*\S)?")
_MARKER = r"(?:[-*•–]|\(?(?:[A-Za-z]{0,2}\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{2,4})[.):\]]{1,2})"
_OPENS_ITEM = re.compile(rf"{_MARKER}\s")
_REVIEWER = re.compile(
    r"(?im)^[^\w\n]{0,12}(?:official review[^\n]{0,40}? by |(?:comments|report) (?:of|from) )?"
    r"((?:reviewer|referee)[ \t]*#?[ \t]*(?:\d{1,2}|(?-i:[A-Z]|(?=\w*[A-Z\d])\w{4}))"
    r"|(?:associate |handling )?editor|area chair)(?:[ \t]*\([^)\n]{0,60}\))?[^\w\n]{0,12}$"
)
_FORM_HEADING = re.compile(
    r"(?i)(?:(?:major|minor|main|general|specific|detailed|other|additional|overall) )?"
    r"(?:comments?|concerns?|issues?|points?|remarks?|revisions?|questions?|suggestions?|summary"
    r"|strengths?(?: and weaknesses)?|weakness(?:es)?|limitations|typos|major|minor)"
    r"(?: (?:to|for) (?:the )?authors?)?"
)


def text_as_manuscript(text: str) -> Manuscript:
    """A bare text in the shape that quote and number checks take."""
    source_map = SourceMap()
    source_map.add(len(text), "text", 0, len(text))
    return Manuscript(
        format=Format.TEXT,
        main="text",
        text=text,
        source_map=source_map,
        sources={"text": SourceFile("text", text)},
        files=["text"],
    )


def take_points(response: Response, answer: Answer) -> list[str]:
    """Keep the points that are in the reports. Returns what was wrong, and what is left over."""
    finders = {report.id: _Finder(report, response.points) for report in response.reports}
    complaints = []
    for entry, problem in entries(answer, Role.SPLITTER):
        if not problem and entry["report"] not in finders:
            problem = f"its report must be one of {', '.join(finders)}"
        if problem := problem or finders[entry["report"]].add(entry):
            complaints.append(
                f"A point was not kept, as {problem}: {clipped(str(entry), _LONGEST_ECHO)}"
            )
    for report in response.reports:
        points = [point for point in response.points if point.report == report.id]
        complaints += [
            f"No point covers this stretch of {report.id}: {report.text[slice(*span)]}"
            for span in _uncovered(report.text, points)
        ]
    return complaints


def settle_points(response: Response) -> None:
    """Keep what is still uncovered as points of its own, and number them all."""
    settled = []
    for report in response.reports:
        points = [point for point in response.points if point.report == report.id]
        names = list(_REVIEWER.finditer(report.text))
        gaps = _uncovered(report.text, points)
        kept = [_overlooked(report, span, points, names) for span in gaps]
        settled += sorted([*points, *kept], key=lambda point: point.span)
    # Two files may each have a "Reviewer 1", who are not one person.
    homes = defaultdict(set)
    for point in settled:
        homes[point.reviewer].add(point.report)
    places = {report.id: f"{report.id}, {report.file}" for report in response.reports}
    for point in settled:
        if len(homes[point.reviewer]) > 1:
            point.reviewer += f" ({places[point.report]})"
    response.points = settled
    prefixes, counts = _prefixes(response.reviewers), Counter[str]()
    for point in settled:
        # Remarks are counted apart, so that a letter's points run on without gaps.
        series = prefixes[point.reviewer] + (".r" if point.kind == Kind.REMARK else ".")
        counts[series] += 1
        point.id = f"{series}{counts[series]}"


class _Finder:
    def __init__(self, report: ReviewerReport, points: list[Point]) -> None:
        self._report, self._points = report, points
        self._index = QuoteIndex(text_as_manuscript(report.text))
        self._taken = bytearray(len(report.text))
        self._last = 0
        for point in points:
            if point.report == report.id:
                self._take(point.span)

    def add(self, entry: Item) -> str | None:
        text = self._report.text
        found = list(self._occurrences(entry["quote"], 0))
        if not found:
            return f"its quote is not in {self._report.id}"
        free = [span for span in found if self._taken.find(0, *span) >= 0]
        if not free:
            return None
        start, end = next((span for span in free if span[0] >= self._last), free[0])
        if entry.get("until", "").strip():
            ending = next(self._occurrences(entry["until"], start), None)
            if ending is None:
                return f"its `until` does not follow its quote in {self._report.id}"
            end = max(end, ending[1])
        while end < len(text) and not (text[end].isspace() or text[end].isalnum()):
            end += 1
        self._take((start, end))
        self._points.append(
            Point(
                report=self._report.id,
                span=(start, end),
                text=text[start:end],
                reviewer=_line(entry["reviewer"], _LONGEST_NAME) or _file_name(self._report),
                title=_line(entry.get("title") or text[start:end], _LONGEST_TITLE),
                kind=Kind(entry["kind"]),
            )
        )
        return None

    def _take(self, span: Range) -> None:
        self._taken[slice(*span)] = b"\1" * (span[1] - span[0])
        self._last = span[1]

    def _occurrences(self, quote: str, start: int) -> Iterator[Range]:
        """Reviewers repeat themselves and each other, so a quote may stand in several places."""
        text, index, offset = self._report.text, self._index, 0
        for _ in range(_MOST_REPEATS):
            if not (match := index.find(quote)):
                return
            if offset + match.start >= start:
                yield offset + match.start, offset + match.end
            if match.occurrences == 1:
                return
            offset = max(offset + match.end, start)
            index = QuoteIndex(text_as_manuscript(text[offset:]))


def _uncovered(text: str, points: list[Point]) -> Iterator[Range]:
    """What no point covers, one paragraph or list item at a time."""
    at = 0
    for start, end in [*sorted(point.span for point in points), (len(text), len(text))]:
        stretch: Range | None = None
        for line in _LINE.finditer(text, at, max(at, start)):
            bare = _is_furniture(line[0])
            parted = stretch and text.count("\n", stretch[1], line.start()) > 1
            if stretch and (bare or parted or _OPENS_ITEM.match(line[0])):
                yield stretch
                stretch = None
            if not bare:
                stretch = (stretch[0] if stretch else line.start(), line.end())
        if stretch:
            yield stretch
        at = max(at, end)


def _is_furniture(line: str) -> bool:
    """A list's marker, a rule, a reviewer's name or a heading of the form: no words of theirs."""
    words = re.sub(rf"^{_MARKER}(?!\w)", "", line.strip("#*_= \t")).strip("#*_=:. \t")
    if not any(map(str.isalnum, words)):
        return True
    short = len(words.split()) <= _MOST_HEADING_WORDS
    return short and bool(_FORM_HEADING.fullmatch(words) or _REVIEWER.fullmatch(line))


def _overlooked(
    report: ReviewerReport, span: Range, points: list[Point], names: list[re.Match[str]]
) -> Point:
    """It goes to the reviewer of the nearest point under the same name in the report."""
    above = [name for name in names if name.start() <= span[0]]
    start = above[-1].start() if above else 0
    end = names[len(above)].start() if len(names) > len(above) else len(report.text)
    near = [point for point in points if start <= point.span[0] < end]
    if near:
        reviewer = min(near, key=lambda p: (p.span[0] > span[0], abs(p.span[0] - span[0]))).reviewer
    else:
        reviewer = above[-1][1] if above else _file_name(report)
    text = report.text[slice(*span)]
    return Point(
        report=report.id,
        span=span,
        text=text,
        reviewer=reviewer,
        title=_line(text, _LONGEST_TITLE),
        kind=Kind.MINOR,
        overlooked=True,
    )


def _prefixes(reviewers: list[str]) -> dict[str, str]:
    """R2 for "Reviewer 2" and E for "Editor"; by position, where that would confuse two."""
    prefixes = {}
    for name in reviewers:
        words = re.findall(r"[^\W\d_]+\w*|\d+", name) or ["R"]
        prefixes[name] = words[0][0].upper() + (words[-1][:4] if len(words) > 1 else "")
    if len(set(prefixes.values())) == len(reviewers):
        return prefixes
    return {name: f"R{number}" for number, name in enumerate(reviewers, 1)}


def _file_name(report: ReviewerReport) -> str:
    return _line(PurePath(report.file).stem, _LONGEST_NAME)


def _line(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1].rstrip()}…"
