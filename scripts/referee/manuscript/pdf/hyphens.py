"""Decides what joins two lines: a space, nothing, or nothing in place of a hyphen.

No dictionary is at hand, so the paper's own spelling elsewhere is the evidence.
"""

import re
from collections import Counter
from itertools import pairwise

from referee.manuscript.pdf.lines import Line

HYPHENS = "-\u2010\u00ad"

_COMPOUND = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_LETTERS = re.compile(r"(?<![^\W\d_])[^\W\d_]+\Z")
_ADDRESS = re.compile(r"https?:|www\.|doi\.org|doi:|\b10\.\d{4,9}/")
_ADDRESS_REST = re.compile(r"[/_=#]|\w\.\w|\A[a-z\d]+\.\Z")
_UNSPACED_SCRIPT = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
_STEM = 4
# Words that are more often the start or the end of a longer word.
_AFFIXES = re.compile(
    "abl[ey]|ages?|ance|ant|any|ate|can|co[mn]|dis|ever|fore?|ful|hood|ical|ing|i[sz]e|ity|less"
    "|like|ment|ness|not|off|out|over|per|pro|self|selves|ship|side|some|the|there|thing|under"
    "|ward|where|wise|with"
)
_ALWAYS_HYPHENATED = frozenset(["self", "well", "cross", "half", "ill", "quasi", "non"])
_SUSPENDING = frozenset(["and", "or"])


class Spelling:
    def __init__(self, lines: list[Line]) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        breaks = []
        broken = False
        for line, following in pairwise([*lines, *lines[:1]]):
            compounds = _COMPOUND.findall(line.text.lower())[broken:]
            broken = line.text[-1] in HYPHENS
            if broken:
                breaks.append(_halves(line.text, following.text))
            for compound in compounds[: -1 if broken else None]:
                parts = compound.split("-")
                self._words.update(parts)
                self._pairs.update(pairwise(parts))
        self._starts = {
            word[:end] for word in self._words for end in range(5, min(len(word), 30) + 1)
        }
        self._firsts = Counter(first for first, _ in self._pairs)
        self._seconds = Counter(second for _, second in self._pairs)
        # Word processors break lines only at hyphens that the author typed.
        split = sum(
            head + tail in self._words or not (head in self._words or tail in self._words)
            for head, tail in breaks
        )
        self._hyphenates = split > 0.3 * len(breaks)

    def joint(self, before: str, after: str) -> tuple[bool, str]:
        """Whether the first line loses its last character, and what then comes between them."""
        token, following = before.rpartition(" ")[2], after.partition(" ")[0]
        if before[-1] == "\u00ad":
            return True, ""
        if _ADDRESS.search(token):
            runs_on = token[-1] in "-_:" or (token[-1] in "/." and _ADDRESS_REST.search(following))
            return False, "" if runs_on and not _ADDRESS.match(following) else " "
        if len(token) > 1 and token[-1] in HYPHENS:
            head, tail = _halves(token, following)
            if tail in _SUSPENDING and head + tail not in self._words:
                return False, " "
            return self._is_break(token, following), ""
        closed = len(token) > 1 and token[-1] in "–—/"
        unspaced = _UNSPACED_SCRIPT.match(before[-1]) and _UNSPACED_SCRIPT.match(after)
        return False, "" if closed or unspaced else " "

    def _is_break(self, token: str, following: str) -> bool:
        head, tail = _halves(token, following)
        if not head or not tail:
            return False
        joined, hyphenated = self._words[head + tail], self._pairs[head, tail]
        if joined or hyphenated:
            return joined > hyphenated
        if not self._hyphenates or len(head) < 2 or following[0].isupper() != token[-2].isupper():
            return False
        if (head + tail[:_STEM]) in self._starts or len(tail) < 3:
            return True
        # TeX breaks a compound only at its own hyphens.
        if "-" in token[:-1] or "-" in following[:-1] or head in _ALWAYS_HYPHENATED:
            return False
        if _AFFIXES.fullmatch(tail) or _AFFIXES.fullmatch(head) or len(head) < 3:
            return True
        whole = head in self._words and (tail in self._words or min(len(head) - 1, len(tail)) > 4)
        return not (
            whole or (len(tail) > 4 and (self._firsts[head] > 1 or self._seconds[tail] > 1))
        )


def _halves(before: str, after: str) -> tuple[str, str]:
    head, tail = _LAST_LETTERS.search(before[-60:-1]), _COMPOUND.match(after)
    return head[0].lower() if head else "", tail[0].partition("-")[0].lower() if tail else ""
