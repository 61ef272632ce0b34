"""The source as a model that writes edits may see it."""

from collections import defaultdict

from referee.manuscript.model import Manuscript

_WITHHELD = "⟦…⟧"


def source_listing(manuscript: Manuscript, names: list[str]) -> str:
    """The named files, without their comments and their unused or hidden text."""
    withheld = defaultdict(list)
    for aside in manuscript.asides:
        withheld[aside.source.file].append(aside.source)
    listing = []
    for name in names:
        text, parts, at = manuscript.sources[name].text, [], 0
        for span in sorted(withheld[name], key=lambda span: span.start):
            if span.start >= at and span.end > span.start:
                line_end = "\n" * text[span.start : span.end].endswith("\n")
                parts += [text[at : span.start], _WITHHELD, line_end]
                at = span.end
        listing.append(f"===== file: {name} =====\n{''.join(parts)}{text[at:]}")
    return "\n".join(listing).replace("\r\n", "\n")
