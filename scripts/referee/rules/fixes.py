"""Which of the findings' edits can be made together."""

from bisect import bisect_left

from referee.findings import Replacement
from referee.rules.check import CheckResult


def compatible_edits(checked: CheckResult) -> list[Replacement]:
    """Edits that do not overlap. Those left out turn up again when the result is checked."""
    chosen: list[Replacement] = []
    taken: dict[str, list[tuple[int, int]]] = {}
    for edit in dict.fromkeys(edit for finding in checked.findings for edit in finding.edits):
        name = edit.file or checked.manuscript.main
        start = checked.files.source(name).text.find(edit.old)
        end = start + len(edit.old)
        spans = taken.setdefault(name, [])
        index = bisect_left(spans, (start, end))
        if all(b <= start or end <= a for a, b in spans[max(index - 1, 0) : index + 1]):
            spans.insert(index, (start, end))
            chosen.append(edit)
    return chosen
