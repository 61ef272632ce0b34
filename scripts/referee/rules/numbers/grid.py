"""A table as a grid with headers, and what its headers say."""

import re
from functools import cached_property, lru_cache

from referee.manuscript.model import Block, BlockKind, Cell, Manuscript, Table
from referee.rules.numbers.printed import NUMBER, Number, number, plain

HIGHER = (
    r"acc|accuracy|precision|recall|f_?-?1|f-score|auc|auroc|auprc|bleu|rouge|meteor|map|m?iou|dice"
    r"|psnr|ssim|ndcg|mrr|throughput|speed-?up|reward|success|r\^?2"
)
LOWER = r"err|errors?|loss|r?mse|mae|mape|wer|cer|fid|lpips|ppl|perplexity|latency|runtime|ece|nll"

_MOST_HEADER_ROWS = 4
_MOST_SPANNED = 100
_VALUE = rf"[≈ ]*({NUMBER}) ?[%×x]?[*†‡^ ]*(?:_? ?[±(\[].{{0,30}})?"


@lru_cache(maxsize=4096)
def value_of(text: str) -> Number | None:
    """The number in a cell that holds one, perhaps with its spread or a footnote mark."""
    match = re.fullmatch(_VALUE, re.sub(r"^(\d+),(\d\d?)\b", r"\1.\2", text))
    return number(match[1]) if match else None


class Grid:
    def __init__(self, text: str, table: Table) -> None:
        self._text = text
        self.table = table
        self.rows = [
            [cell for cell in row for _ in range(min(cell.columns, _MOST_SPANNED))]
            for row in table.rows
        ]

    def text(self, cell: Cell) -> str:
        return plain(self._text[cell.start : cell.end]).strip()

    @cached_property
    def header_rows(self) -> int:
        """The first row, and those after it that hold no data and stand above a rule or data."""
        for index, row in enumerate(self.rows[:_MOST_HEADER_ROWS]):
            texts = [self.text(cell) for cell in row]
            spanned = len(self.table.rows[index - 1]) < len(self.rows[index - 1])
            if index == 0 or (spanned and texts and not texts[0]):
                continue
            if index in self.table.rules or any(
                value_of(text) or re.fullmatch("[-–—]+", text) for text in texts[1:]
            ):
                return index
        return 1

    def headings(self, column: int) -> list[str]:
        above = self.rows[: self.header_rows]
        return [self.text(row[column]) if column < len(row) else "" for row in above]

    def data(self) -> list[tuple[int, int, Cell]]:
        """Row, column and cell, without the headers, the row labels and cells that span."""
        return [
            (index, column, cell)
            for index, row in enumerate(self.rows)
            for column, cell in enumerate(row)
            if index >= self.header_rows and column and cell.columns == 1
        ]


def floats_and_tables(paper: Manuscript) -> list[tuple[Block | None, Table]]:
    """Each table, with the outermost float around it."""
    floats = iter(paper.blocks_of(BlockKind.TABLE))
    around = next(floats, None)
    pairs = []
    for table in paper.tables:
        while around and around.end <= table.start:
            around = next(floats, None)
        pairs.append((around if around and around.start <= table.start else None, table))
    return pairs
