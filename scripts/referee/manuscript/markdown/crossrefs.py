"""What Quarto, pandoc-crossref and bookdown number, and how a reference to it reads."""

import re
from collections import Counter

from referee.manuscript.model import BlockKind

FLOATS = {"Figure": BlockKind.FIGURE, "Table": BlockKind.TABLE, "Algorithm": BlockKind.ALGORITHM}
STATEMENTS = {
    "thm": "Theorem", "lem": "Lemma", "cor": "Corollary", "prp": "Proposition",
    "cnj": "Conjecture", "def": "Definition", "exm": "Example", "exr": "Exercise",
    "sol": "Solution", "rem": "Remark", "hyp": "Hypothesis",
}  # fmt: skip
_NOUNS = STATEMENTS | {
    "fig": "Figure", "tbl": "Table", "tab": "Table", "eq": "Equation", "sec": "Section",
    "lst": "Listing", "alg": "Algorithm", "nte": "Note", "tip": "Tip", "wrn": "Warning",
    "imp": "Important", "cau": "Caution",
}  # fmt: skip
_PREFIX = re.compile(r"([A-Za-z]++)[-:].")


def noun_of(key: str) -> str:
    """What a key such as `fig-map` or `Tbl:costs` names; "" if it is no cross-reference."""
    match = _PREFIX.match(key)
    return _NOUNS.get(match[1].lower(), "") if match else ""


class Numbers:
    """Counts on one reading, with what the reading before it found for references ahead."""

    def __init__(self, earlier: Numbers | None = None) -> None:
        self.given: dict[str, tuple[str, str]] = {}
        self.missed = False
        self._earlier = earlier.given if earlier else {}
        self._counts: Counter[str] = Counter()

    def next(self, noun: str) -> str:
        self._counts[noun] += 1
        return str(self._counts[noun])

    def define(self, key: str, noun: str, number: str) -> None:
        self.given.setdefault(key, (noun, number))

    def find(self, key: str) -> tuple[str, str] | None:
        """The noun and the number of a key."""
        found = self.given.get(key) or self._earlier.get(key)
        self.missed = self.missed or found is None
        return found
