"""Reads `.bib` files as BibTeX and Biber do.

One regular expression steps over every entry, and only the wanted ones are taken apart.
bibtexparser is not used: it parses every entry, takes as long to import as this takes to read
2 MB, and passes over the missing commas and undefined strings that authors need to hear of.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from referee.errors import RefereeError
from referee.manuscript.files import Files, SourceFile
from referee.manuscript.model import Bibliography, Entry
from referee.manuscript.sourcemap import SourceSpan

MAX_BRACE_DEPTH = 16
MAX_INHERITANCE_DEPTH = 8
MAX_STRING_CHARACTERS = 20_000

_MONTHS = "January February March April May June July August September October November December"
_JOURNALS = (
    "acmcs acta cacm ibmjrd ibmsj ieeese ieeetc ieeetcad ipl jacm jcss scp sicomp tocs tods tog "
    "toms toois toplas tcs"
)
# The standard styles define these.
_STYLE_STRINGS = {month[:3].lower(): month for month in _MONTHS.split()} | {
    journal: journal for journal in _JOURNALS.split()
}
# These come from IEEEabrv.bib, which is installed with TeX and not kept with the paper.
_INSTALLED_STRING_PREFIX = "ieee_"
# A slip in any other field, such as a reference manager's own, does not reach the page.
_PRINTED_FIELDS = frozenset(
    """address author booktitle chapter date edition editor howpublished institution journal
    journaltitle month number organization pages publisher school series title volume
    year""".split()  # noqa: SIM905
)
_UNINHERITED_FIELDS = frozenset({"crossref", "ids", "xdata", "xref"})
# What Biber calls a parent's title in its child.
_INHERITED_TITLE = {
    **dict.fromkeys(["book", "collection", "proceedings", "reference"], "booktitle"),
    **dict.fromkeys(["mvbook", "mvcollection", "mvproceedings", "mvreference"], "maintitle"),
    "periodical": "journaltitle",
}

_BRACED = r"\{(?:[^{}]++|" * MAX_BRACE_DEPTH + "(?!)" + r")*+\}" * MAX_BRACE_DEPTH
_QUOTED = rf'"(?:[^"{{}}]++|{_BRACED})*+"'
_NAME = r"""[^\s"#%'(),={}@]++"""
_GAP = r"(?:\s++|%[^\r\n]*+)*+"

_HEAD = re.compile(rf"@\s*+({_NAME})\s*+([{{(])\s*+([^\s,}}]*+)")
_BODY = re.compile(rf'(?:[^{{}}"@%)]++|{_BRACED}|{_QUOTED}|%[^\r\n{{}}]*+(?![{{}}])|%)*+')
_SPACE = re.compile(_GAP)
_FIELD = re.compile(rf"({_NAME})\s*+=\s*+")
_VALUE = re.compile(rf"({_BRACED}|{_QUOTED}|{_NAME})(\s*+#\s*+)?")
_IDS = re.compile(r"\bids\s*=", re.IGNORECASE)
_BIBER_HEAD = re.compile(rf"%[^\r\n]*+|{_HEAD.pattern}")


class _Record(NamedTuple):
    """An entry that has been found but not taken apart."""

    order: int
    source: SourceFile
    head: re.Match[str]
    end: int

    @property
    def type(self) -> str:
        return self.head[1].lower()

    @property
    def key(self) -> str:
        return self.head[3]

    @property
    def closer(self) -> str:
        return "}" if self.head[2] == "{" else ")"


def read_bibliography(
    files: Files,
    names: Iterable[str],
    cited: Iterable[str],
    *,
    everything: bool = False,
    ignore_case: bool = True,
) -> Bibliography:
    """The cited entries of the named files; a file that is missing is left out of `.files`.

    BibTeX ignores the case of keys and Biber does not, so `ignore_case=False` reads as Biber
    does in all else too: `%` and `@comment{...}` are comments, and `ids` gives further keys.
    """
    database = _Database(files, names, biber=not ignore_case)
    bibliography = Bibliography(files=database.files)
    found = {key: records for key in cited if (records := database.definitions(key))}
    if everything:
        taken = {records[0].order for records in found.values()}
        for record in database.records:
            records = database.definitions(record.key)
            if records[0].order not in taken:
                found[records[0].key] = records
    repeated = {}
    for key, (first, *later) in found.items():
        if first.type != "xdata":
            bibliography.entries[key] = database.entry(first)
            repeated.update({record.order: database.entry(record) for record in later})
    bibliography.duplicates = list(repeated.values())
    return bibliography


def all_entries(files: Files, names: Iterable[str]) -> list[Entry]:
    """Every entry that BibTeX sees, in order, repeated keys included."""
    database = _Database(files, names, biber=False)
    return [database.entry(record) for record in database.records if record.type != "xdata"]


class _Database:
    def __init__(self, files: Files, names: Iterable[str], *, biber: bool) -> None:
        named = list(dict.fromkeys(files.name(name) for name in names))
        self.files = [name for name in named if files.exists(name)]
        self.records: list[_Record] = []
        self._complete = self.files == named
        self._biber = biber
        self._by_key: dict[str, list[_Record]] = {}
        self._strings: dict[str, list[tuple[int, str]]] = {}
        self._entries: dict[int, Entry] = {}
        for name in self.files:
            for record in self._scan(files.source(name)):
                if record.type == "string":
                    self._define_strings(record)
                elif record.type not in ("comment", "preamble"):
                    self.records.append(record)
                    self._by_key.setdefault(self._folded(record.key), []).append(record)

    def definitions(self, key: str) -> list[_Record]:
        return self._by_key.get(self._folded(key)) or self._aliases.get(key, [])

    def entry(self, record: _Record, depth: int = 0) -> Entry:
        if record.order not in self._entries:
            fields, problems = self._fields(record, record.head.end())
            span = SourceSpan(record.source.name, record.head.start(), record.end)
            # Stored before its parents are read, so that a circle of them ends.
            entry = self._entries[record.order] = Entry(record.key, span, record.type, fields)
            if depth < MAX_INHERITANCE_DEPTH:
                problems += self._inherit(entry, depth)
            entry.problem = problems[0] if problems else ""
        return self._entries[record.order]

    def _folded(self, key: str) -> str:
        return key if self._biber else key.lower()

    def _scan(self, source: SourceFile) -> Iterator[_Record]:
        text, at = source.text, 0
        while head := (_BIBER_HEAD if self._biber else _HEAD).search(text, at):
            at = head.end()
            if not head[1]:
                continue
            kind = head[1].lower()
            if kind in ("comment", "preamble", "string"):
                at = head.end(2)
            # BibTeX skips only the word `@comment`, and reads any entry that follows it.
            if kind != "comment" or self._biber:
                at = _body_end(text, at, "}" if head[2] == "{" else ")", kind == "comment")
                yield _Record(len(self.records), source, head, at)

    def _define_strings(self, record: _Record) -> None:
        for name, value in self._fields(record, record.head.end(2))[0].items():
            if len(value) > MAX_STRING_CHARACTERS:
                raise RefereeError(
                    f"{record.source.name}: the @string {name} is longer than the limit of "
                    f"{MAX_STRING_CHARACTERS:,} characters"
                )
            self._strings.setdefault(name, []).append((record.order, value))

    @cached_property
    def _aliases(self) -> dict[str, list[_Record]]:
        return {
            alias: [record]
            for record in reversed(self.records)
            if self._biber and _IDS.search(record.source.text, record.head.end(), record.end)
            for alias in _keys(self._fields(record, record.head.end())[0].get("ids", ""))
        }

    def _fields(self, record: _Record, at: int) -> tuple[dict[str, str], list[str]]:
        """Reads on after a slip, so that one slip is not reported as many missing fields."""
        text, end = record.source.text, record.end
        fields: dict[str, str] = {}
        problems = [] if record.key else ["it has no key"]
        after, separated = "the key", False
        while True:
            gap = _matched(_SPACE, text, at, end)
            if "%" in text[at:gap] and not self._biber:
                problems.append(f"BibTeX has no % comments, and stops at the one after {after}")
            at = gap
            if text.startswith(",", at, end):
                at, separated = at + 1, True
                continue
            if not (field := _FIELD.match(text, at, end)):
                break
            if not separated:
                problems.append(f"a comma is missing after {after}")
            name = field[1].lower()
            value, at, undefined = self._value(record, field.end())
            if at == field.end():
                return fields, [*problems, f"the {name} is missing, or its braces do not balance"]
            if name in _PRINTED_FIELDS and undefined:
                problems.append(f"the {name} {undefined} is neither in braces nor a @string")
            if fields.setdefault(name, value) != value and name in _PRINTED_FIELDS:
                problems.append(f"the {name} is given twice")
            after, separated = f"the {name}", False
        if at == end:
            problems.append(f"the entry is not closed after {after}")
        elif text[at] != record.closer:
            problems.append(f"what follows {after} is not a field")
        return fields, problems

    def _value(self, record: _Record, at: int) -> tuple[str, int, str]:
        """The value at an offset, where it ends, and an undefined string that it uses."""
        parts, undefined = [], ""
        while part := _VALUE.match(record.source.text, at, record.end):
            word, at = part[1], part.end()
            if word[0] in '{"':
                parts.append(word[1:-1])
            elif (string := self._string(word, record.order)) is not None:
                parts.append(string)
            else:
                parts.append(word)
                undefined = word
            if not part[2]:
                break
        value = re.sub(r"\s+", " ", "".join(parts))
        return value if record.type == "string" else value.strip(), at, undefined

    def _string(self, word: str, order: int) -> str | None:
        name = word.lower()
        for defined_at, value in reversed(self._strings.get(name, [])):
            if defined_at <= order:
                return value
        unknowable = not self._complete or name.startswith(_INSTALLED_STRING_PREFIX)
        return _STYLE_STRINGS.get(name, word if word.isdigit() or unknowable else None)

    def _inherit(self, entry: Entry, depth: int) -> list[str]:
        problems = []
        for link in ("xdata", "crossref") if self._biber else ("crossref",):
            for key in _keys(entry.fields.get(link, "")):
                if records := self.definitions(key):
                    parent = self.entry(records[0], depth + 1)
                    title = _INHERITED_TITLE.get(parent.type, "title") if self._biber else "title"
                    for name, value in list(parent.fields.items()):
                        if name not in _UNINHERITED_FIELDS:
                            entry.fields.setdefault(title if name == "title" else name, value)
                elif self._complete:
                    problems.append(f"its {link} {key} is not in the bibliography")
        return problems


def _body_end(text: str, at: int, closer: str, comment: bool) -> int:
    """Just past the entry's closer; if it has none, where reading had to stop."""
    passable = {"}": ")", ")": ""}[closer] + ('@"' if comment else "")
    while (at := _matched(_BODY, text, at, len(text))) < len(text) and text[at] in passable:
        at += 1
    return at + text.startswith(closer, at)


def _matched(pattern: re.Pattern[str], text: str, at: int, end: int) -> int:
    match = pattern.match(text, at, end)
    return match.end() if match else at


def _keys(listed: str) -> list[str]:
    return listed.replace(",", " ").split()
