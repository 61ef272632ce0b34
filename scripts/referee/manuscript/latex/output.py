"""The reading text as it grows.

It is a list of parts, and a *mark* is an index into that list. Marks stay valid when a part is
rewritten, as a forward reference is, and become offsets only at the end.
"""

from itertools import accumulate, compress

from referee.manuscript.latex.source import Origin
from referee.manuscript.sourcemap import SourceMap

NONE, SPACE, LINE, PARAGRAPH = range(4)
_GAPS = ("", " ", "\n", "\n\n")


class Output:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.origins: list[Origin] = []
        self.pending = NONE  # white space that is written only if more text follows
        self.widest = PARAGRAPH  # SPACE keeps a heading or a table row on one line
        self.held: int | None = NONE  # the gap that the next text gets, whatever is pending
        self.muted = False

    @property
    def mark(self) -> int:
        return len(self.parts)

    def write(self, text: str, origin: Origin) -> None:
        if self.muted or not text:
            return
        if self.held is not None:
            self.pending, self.held = self.held, None
        if self.pending:
            file, _, end = self.origins[-1] if self.origins else origin
            adjacent = file == origin[0] and 0 < origin[1] - end <= self.pending
            self.parts.append(_GAPS[self.pending])
            self.origins.append((file, end, origin[1] if adjacent else end))
            self.pending = NONE
        self.parts.append(text if self.widest > SPACE else text.replace("\n", " "))
        self.origins.append(origin)

    def gap(self, width: int) -> None:
        if width > self.widest:
            width = self.widest
        if width > self.pending and not self.muted:
            self.pending = width

    def force(self, width: int) -> None:
        """A gap that even an opener such as `Proof.` does not swallow."""
        self.gap(width)
        if self.held and not self.muted:
            self.pending, self.held = max(self.held, min(width, self.widest)), None

    def opener(self, text: str, origin: Origin, gap: int = SPACE) -> None:
        """Text that keeps what follows on its line."""
        self.write(text, origin)
        if text and not self.muted:
            self.held = gap

    def closer(self, text: str, origin: Origin) -> None:
        """Text that follows what came before without a gap."""
        if not self.muted:
            self.held = NONE
        self.write(text, origin)

    def take(self, mark: int) -> str:
        """Removes the text since a mark, and gives it on one line."""
        taken = self.parts[mark:]
        self.parts[mark:] = [""] * len(taken)
        return " ".join("".join(taken).split())

    def finish(self) -> tuple[str, SourceMap, list[int]]:
        """The text, its map, and the offset of each mark."""
        offsets = [0, *accumulate(map(len, self.parts))]
        origins = list(compress(self.origins, self.parts))
        source_map = SourceMap(
            list(compress(offsets, self.parts)),
            [origin[0] for origin in origins],
            [origin[1] for origin in origins],
            [origin[2] for origin in origins],
            offsets[-1],
        )
        return "".join(self.parts), source_map, offsets
