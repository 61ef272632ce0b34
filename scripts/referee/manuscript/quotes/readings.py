"""The ways in which a quote may have been typed, beside what its characters literally say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from referee.manuscript.quotes.spelling import CITATION, CITE_COMMAND, NOTHING, is_symbol

# What JSON makes of the backslash in `\beta`, `\frac`, `\times`, `\rho` and `\nu`.
_SWALLOWED = {"\a": "a", "\b": "b", "\f": "f", "\v": "v", "\t": "t", "\r": "r", "\n": "n"}
_SWALLOWED_COMMAND = re.compile(r"([\a\b\f\v\t\r\n])([A-Za-z]++)")
_NOT_SYMBOLS = frozenset({"begin", "ref", "binom", "tan", "tanh", "tag", "arg", "textcolor"})
_UNDECODED = re.compile(r'\\u([0-9a-fA-F]{4})|\\(["/])|\\(?:r\\n|[nt])([A-Za-z]*+)')
# Not `\nu`, which would turn into the variable u.
_BREAK_IN_PROSE = re.compile(r"(?<=[a-z]{2}|[a-z][.,;:])\\n(?=[a-z]{2}|[a-z]\.[a-z])")
_PLAIN_SCRIPT = re.compile(r"([_^√])(?:\(([^()]*+)\)|([-−+]?[^\W_]++(?:\.\d++)?))")
_EDITORIAL = re.compile(r"\s?\[sic\]|\[([^\W\d_])\](?=[a-z])|(?<![\\\d ])%(?=[ \t]*+\r?\n)\s*+")
# The reading text always has a full stop after "Lemma 4 (note)"; not every style prints one.
_UNSTOPPED_HEAD = re.compile(r"\A[A-Z][a-z]++ [A-Z\d]++(?:\.\d++)*+(?: \([^()]*+\))?(?=\s[A-Z])")
_ELLIPSIS = re.compile(r"[\[(]\s?(?:\.\.\.|…|\\l?dots)\s?[\])]|\.(?: ?\.){2,}+|…++|⋯⋯")

# Markdown and HTML, as models and PDF converters write them. The groups are the marks.
_MARKUP = (
    re.compile(r"(!?\[)(?:[^\[\]\\]|\\.){0,300}+(\]\([^\s()]*[#/.][^\s()]++\))"),
    re.compile(r"(?<![\w*])(\*{1,3}|_{1,2})(?=[^\s*_])[^*_]{1,500}+(?<!\s)(\1)(?![^\W_]|\*)"),
    re.compile(r"(`)(?<!``)[^`'\n]{1,200}+(`)"),
    re.compile(r"(</?(?:span|a|b|i|em|strong|br)(?: [a-z]++=[^<>]{0,200}+)?/?>)"),
)
_ESCAPE = re.compile(r"\\(?=[()\[\]])")

_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_NAME = r"[A-Z][^\s,;()\[\]]{1,30}+"
_NUMBERS = r"\[[1-9]\d{0,2}(?:\s?[-–,;]\s?[1-9]\d{0,2})*+\]"
# Groups: what is said by key, and what is printed. Numbers and footnote marks say nothing.
_CITATION = (
    rf"{CITE_COMMAND}((?:\[[^\[\]]*+\]){{0,2}}\{{[^{{}}]*+\}})"
    rf"|\[(?![^\[\]]*? {_YEAR}\b)((?=[^\[\]]*?[^\W\d_]{{2}})[^\[\]]{{1,300}}+)\]"
    rf"|[(\[](?=[^()\[\]]*?[^\W\d_][.,]*+ {_YEAR}\b)([^()\[\]]{{1,300}}+)[)\]]"
    rf"|{_NUMBERS}|(?<=[a-z)][.,])[1-9¹²³⁴-⁹][\d⁰¹²³⁴-⁹]?(?=\s)"
)
_KEYED_GROUPS = 2
# The authors' names may be the paper's own words, or printed by the citation.
_CITATIONS = (
    re.compile(_CITATION),
    re.compile(
        rf"{_CITATION}|\b({_NAME}(?:\set\sal\.?|\s(?:and|&)\s{_NAME})?\s\({_YEAR}\))"
        rf"|\b({_NAME}(?:\set\sal\.?|\sand\s{_NAME}))\s{_NUMBERS}"
    ),
)
_MAY_CITE = re.compile(r"[\[(\d¹²³⁴-⁹]|ite")


class Uncited(NamedTuple):
    """A quote with a mark for each citation, and what those said."""

    quote: str
    keyed: str = ""
    printed: str = ""


def readings(quote: str) -> Iterator[str]:
    """The quote as it stands, then with each kind of damage or liberty undone."""
    yield quote
    seen = {quote}
    for repair in (str, _restore_backslashes, _decode_escapes, _decode_line_breaks):
        repaired = repair(quote)
        if repair is not str and repaired == quote:
            continue
        tidied = _EDITORIAL.sub(r"\1", without_markup(repaired))
        tidied = _UNSTOPPED_HEAD.sub(r"\g<0>.", tidied)
        for reading in (repaired, tidied, *_plain_maths(tidied)):
            if reading not in seen:
                seen.add(reading)
                yield reading


def fragments(quote: str) -> list[str]:
    """The parts between marked omissions."""
    return _ELLIPSIS.split(quote) if "." in quote or "…" in quote or "\\" in quote else [quote]


def without_markup(text: str) -> str:
    """Emphasis, links and tags give way to as many blanks, so that offsets hold."""
    for pattern in _MARKUP:
        text = pattern.sub(_unmarked, text)
    return text


def without_citations(quote: str) -> list[Uncited]:
    if not _MAY_CITE.search(quote):
        return [Uncited(quote)]
    forms = []
    for pattern in _CITATIONS:
        said = pattern.findall(quote)
        keyed = " ".join(part for groups in said for part in groups[:_KEYED_GROUPS])
        printed = " ".join(part for groups in said for part in groups[_KEYED_GROUPS:])
        forms.append(Uncited(pattern.sub(f" {CITATION} ", quote), keyed, printed))
    return forms[:1] if forms[0].quote == forms[1].quote else forms


def _unmarked(match: re.Match[str]) -> str:
    opening, closing = len(match[1]), len(match[2]) if match.re.groups > 1 else 0
    inner = match[0][opening : len(match[0]) - closing]
    if match[1].endswith("["):
        inner = _ESCAPE.sub(NOTHING, inner)
    return NOTHING * opening + inner + NOTHING * closing


def _restore_backslashes(quote: str) -> str:
    def restored(match: re.Match[str]) -> str:
        name = _SWALLOWED[match[1]] + match[2]
        known = match[1] in "\a\b\f\v" or name in _NOT_SYMBOLS or is_symbol(name)
        return f"\\{name}" if known else match[0]

    return _SWALLOWED_COMMAND.sub(restored, quote)


def _decode_escapes(quote: str) -> str:
    """Undoes one round of escaping too many."""

    def decoded(match: re.Match[str]) -> str:
        if match[1] or match[2]:
            return match[2] or chr(int(match[1], 16))
        name = match[0][1:]
        return match[0] if name in _NOT_SYMBOLS or is_symbol(name) else f"\n{match[3]}"

    return "\\".join(_UNDECODED.sub(decoded, part) for part in quote.split("\\\\"))


def _decode_line_breaks(quote: str) -> str:
    """For a line break that spells a command with the next word, as in `\\nless`."""
    return _decode_escapes(_BREAK_IN_PROSE.sub("\n", quote)) if "\\n" in quote else quote


def _plain_maths(quote: str) -> Iterator[str]:
    """Outside TeX, `x_ij` and `e^(a+b)` group as they look, and `{a}` has printed braces."""
    if "$" not in quote and "\\" not in quote:
        grouped = _PLAIN_SCRIPT.sub(r"\1{\2\3}", quote)
        yield grouped
        yield re.sub(r"([_^√]\{[^{}]*+\})|([{}])", lambda m: m[1] or f"\\{m[2]}", grouped)
