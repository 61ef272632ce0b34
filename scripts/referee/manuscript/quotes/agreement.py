"""Whether a quote says what a passage says, given that their letters and digits are the same.

What is left to differ is case, the gaps between those characters, and where the quote stops.
"""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from referee.manuscript.quotes.spelling import (
    CITATION,
    FONTS,
    LEFT_BRACE,
    RIGHT_BRACE,
    THIN_SPACE,
    TWO_HYPHENS,
    UNSPACED,
)
from referee.manuscript.quotes.structure import CLOSE, COMBINING, OPEN, flatten

# Whether the passage's nth letter or digit is in maths.
InMaths = Callable[[int], bool]

_WORDS = re.compile(r"([^\W_]+)")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NO_FONTS = str.maketrans(dict.fromkeys(FONTS))
_BARE = str.maketrans(
    {
        **dict.fromkeys(f"${THIN_SPACE}{CITATION}"),
        **dict.fromkeys(f"−–—{TWO_HYPHENS}", "-"),
        '"': "''",
        LEFT_BRACE: "{",
        RIGHT_BRACE: "}",
    }
)
# Cell borders, bullets, heading marks, and brackets around an icon.
_LAYOUT = re.compile(r"(?<=\s)[|&](?=\s)|(?<=\n)[ \t]*+(?:[-•*]|#++)(?=\s)|\(\s++\)")
_SPACED = re.compile(rf"[\s&{THIN_SPACE}]")
_SIGN = re.compile(rf"(?:[-−–{TWO_HYPHENS}+±∓¬]\$?|[−±∓¬][\s$]*+)\Z")
_MATHS_SIGN = re.compile(r"[-−–±∓¬][\s$]*+\Z")
_CONTINUES = re.compile(f"[{COMBINING}%‰]")
_NEXT_ACCENT = re.compile(rf"(?<=[\s$])[{COMBINING}]+")  # of the symbol after the quote
_JOINT = re.compile(rf"[{COMBINING}$]*+(?:'|-\s*+|[_^]{OPEN}?)?\$?")
_LONGEST_UNIT = 3


class _Text(NamedTuple):
    """Letters and digits, and the gap before each; the last gap follows them all."""

    letters: str
    gaps: dict[int, str]

    def word_before(self, at: int) -> str:
        start = at - 1
        while start > 0 and start not in self.gaps:
            start -= 1
        return self.letters[max(start, 0) : at]

    def word_after(self, at: int) -> str:
        end = at + 1
        while end < len(self.letters) and end not in self.gaps:
            end += 1
        return self.letters[at:end]


def agrees(quote: str, passage: str, before: str, after: str, in_maths: InMaths) -> bool:
    """`passage` has the whole gap at each end; `before` and `after` are the letters beyond."""
    ours, theirs = _text(quote), _text(passage)
    count = len(ours.letters)
    if ours.letters != theirs.letters and not _cases_agree(ours, theirs, in_maths):
        return False
    cited = (at for at, gap in ours.gaps.items() if CITATION in gap)
    if CITATION in quote and any(CITATION not in theirs.gaps.get(at, "") for at in cited):
        return False
    for at in {at for at, _ in ours.gaps.items() ^ theirs.gaps.items()} - {0, count}:
        if not _gaps_agree(ours.gaps.get(at, ""), theirs, at, in_maths):
            return False
    return _starts_cleanly(ours.gaps.get(0, ""), theirs, before, in_maths) and _ends_cleanly(
        ours.gaps.get(count, ""), theirs, after, in_maths
    )


def _text(spelled: str) -> _Text:
    parts = _WORDS.split(flatten(spelled))
    words = parts[1::2]
    gaps = dict(zip(accumulate(map(len, words), initial=0), parts[::2], strict=True))
    return _Text("".join(words), gaps)


def _cases_agree(ours: _Text, theirs: _Text, in_maths: InMaths) -> bool:
    """Case tells variables apart, and units: N and n, MW and mW. Prose may be in any case."""
    recased = ours.letters.isupper() or ours.letters.islower()
    changed = [at for at, letter in enumerate(ours.letters) if letter != theirs.letters[at]]
    if any(map(in_maths, changed)):
        return False
    if recased and len(changed) > 1:
        return True
    return not any(_case_matters(theirs, at, recased) for at in changed)


def _case_matters(text: _Text, at: int, recased: bool) -> bool:
    start = at + 1 - len(text.word_before(at + 1))
    word, previous, gap = text.word_after(start), text.word_before(start), text.gaps[start]
    name = word.lstrip("0123456789")
    counted = name != word or (previous[-1:].isdigit() and not _bare(gap))
    if counted and len(name) <= _LONGEST_UNIT:
        return True
    # A lone letter is a variable, unless it is a word or a label, as in "Appendix B".
    return len(name) == 1 and name not in "aAiI" and not (recased and previous.istitle())


def _as_fonts_allow(theirs: str, ours: str) -> str:
    """A quote may leave a maths font out, but not change it."""
    return theirs if any(font in ours for font in FONTS) else theirs.translate(_NO_FONTS)


def _bare(gap: str) -> str:
    return "".join(gap.split()).translate(_BARE)


def _forms(gap: str, in_maths: bool, after_variable: bool) -> set[str]:
    """What a gap may be quoted as, spacing aside."""
    if in_maths:
        return {_bare(gap.replace("&", "").replace(TWO_HYPHENS, "--"))}
    forms = {_bare(_LAYOUT.sub("", gap))}
    if not re.search(r"\n\n[ \t]*-\s", gap):
        forms.add(_bare(gap))
    if not (after_variable and gap.startswith("'")):
        forms |= {form.replace("''", "'") for form in forms}
    return forms


def _gaps_agree(ours: str, text: _Text, at: int, in_maths: InMaths) -> bool:
    theirs = text.gaps.get(at, "")
    left, right = text.letters[at - 1], text.letters[at]
    if ours.isspace() and theirs.isspace():
        return True
    theirs = _as_fonts_allow(theirs, ours)
    maths = in_maths(at - 1), in_maths(at)
    inside = all(maths) and "$" not in theirs
    if right.isdigit() and _dash_made_a_sign(ours, theirs):
        return False
    if left.isdigit() and right.isdigit():
        verdict = _between_digits(ours, theirs, text.word_after(at), inside)
    elif left.isalpha() and right.isalpha() and not any(maths):
        verdict = _between_letters(ours, theirs, text.word_before(at), text.word_after(at))
    else:
        verdict = None
    if verdict is not None:
        return verdict
    after_variable = maths[0] or len(text.word_before(at)) == 1
    quoted = _forms(ours, inside, after_variable)
    printed = _forms(theirs, inside, after_variable)
    if not (maths[0] or theirs == "'" or (after_variable and theirs.startswith("'"))):
        printed |= {form.replace("'", "") for form in printed}
    return bool(quoted & printed)


def _dash_made_a_sign(ours: str, theirs: str) -> bool:
    return ours[-2:] in (" -", " −") and theirs.rstrip(" $").endswith("—")


def _between_digits(ours: str, theirs: str, digits: str, in_maths: bool) -> bool | None:
    """Spacing parts numbers: "1 2" is not "12", nor "1. 5" "1.5", nor "1, 200" "1,200"."""
    thousands = len(digits) == 3
    if thousands and THIN_SPACE in (ours, theirs):
        return {ours, theirs} <= {THIN_SPACE, "", " ", ","}
    mark = _bare(_LAYOUT.sub("", theirs))
    parts = mark in ("", ".", "&") or (mark == "," and thousands and not in_maths)
    return False if parts and bool(_SPACED.search(ours)) != bool(_SPACED.search(theirs)) else None


def _between_letters(ours: str, theirs: str, left: str, right: str) -> bool | None:
    """Spacing parts words, and a hyphen may come and go with the wrapping."""
    if _UNSPACED.search(left[-1] + right[0]):
        return None
    joints = {ours.strip(), theirs.strip()}
    if joints == {"", "-"} and len(left) > 1 and len(right) > 1:
        return "" in (ours, theirs) and (ours or theirs).startswith("-")
    if len(left) == len(right) == 1:
        return False if "|" in theirs and "|" not in ours else None
    if not _bare(ours).strip("'") or not _bare(theirs):
        spaced = bool(_SPACED.search(ours)), bool(_SPACED.search(theirs))
        return None if spaced[0] == spaced[1] else False
    return None


def _starts_cleanly(ours: str, text: _Text, before: str, in_maths: InMaths) -> bool:
    """Whether the quote's opening marks are there, and it starts no word or number halfway."""
    theirs, first = _as_fonts_allow(text.gaps[0], ours), text.letters[0]
    if not before or _LAYOUT.search(theirs):
        ours, theirs = _LAYOUT.sub("", f"\n{ours}"), _LAYOUT.sub("", f"\n{theirs}"[bool(before) :])
    marks = _bare(ours).lstrip("'")
    if not _bare(theirs).endswith(marks) or _dash_made_a_sign(f" {ours}", theirs):
        return False
    # What the quote leaves out of the gap.
    left = theirs
    while marks and len(_bare(theirs)) - len(_bare(left)) < len(marks):
        left = left[:-1]
    if marks in ("", ".", "(", "-", "√"):
        if in_maths(0) and _MATHS_SIGN.search(left if "$" not in left else left.rpartition("$")[2]):
            return False
        signable = first.isdigit() or len(text.word_after(0)) == 1 or in_maths(0)
        if signable and _SIGN.search(left):
            return False
    if first.isdigit() and marks in ("", "."):
        if left.endswith(".") and not left.endswith(".."):
            return theirs == "." and before.isalpha()
        if before[-1:].isdigit() and theirs in ("", ".", ",", "/", THIN_SPACE):
            return theirs == "," and len(text.word_after(0)) != 3
    if marks == "-" and before and _bare(theirs) == marks and not _SPACED.search(theirs):
        return False
    if marks or not before or _UNSPACED.search(before[-1] + first):
        return True
    return not _JOINT.fullmatch(theirs)


def _ends_cleanly(ours: str, text: _Text, after: str, in_maths: InMaths) -> bool:
    """Whether the quote's closing marks are there, and it leaves no word or number unfinished."""
    count = len(text.letters)
    theirs, last = _NEXT_ACCENT.sub("", text.gaps[count]), text.letters[-1]
    maths = in_maths(count - 1)
    variable = maths or len(text.word_before(count)) == 1
    primes = len(ours) - len(ours.lstrip("'")) if variable else 0
    bare = _bare(ours.replace("&", "") if maths else ours)
    marks = bare[:primes] + bare[primes:].rstrip(".,;:'" if maths else ".,;:'!?")
    printed = _bare(theirs.replace("&", "") if maths else theirs)
    if not any(form.startswith(marks) for form in (printed, *_forms(theirs, maths, variable))):
        return False
    rest = printed[len(marks) :]
    if (maths and rest.startswith(("^", "_", "/"))) or _CONTINUES.match(rest):
        return False
    if maths and theirs.startswith("'" * (primes + 1)):
        return False
    if marks.strip(CLOSE) or not after:
        return True
    if last.isdigit() and after[0].isdigit() and theirs in (".", ",", "/", THIN_SPACE):
        return theirs == "," and len(after) != 3
    if rest.startswith(("^", "_")) and not theirs[0].isspace():
        return rest[0] == "^" and not (variable or last.isdigit())
    if _UNSPACED.search(last + after[0]):
        return True
    if theirs == "'":
        return after == "s"
    if theirs.rstrip() == "-" and not maths:
        return False
    return bool(rest or _SPACED.search(theirs))
