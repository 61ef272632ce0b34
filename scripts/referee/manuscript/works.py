"""What a bibliography entry says of the work that it cites, as plain text."""

import html
import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from referee.manuscript.identifiers import ARXIV_DOI_PREFIX, find_arxiv_id, find_doi
from referee.manuscript.latex import fragment_text
from referee.manuscript.model import Entry, Manuscript

MAX_ENTRY_CHARACTERS = 20_000  # of one field; only a collaboration's author list is longer

YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
AND_OTHERS = re.compile(r",?\s?(?:\bet\.? al\b\.?|\bothers\b|…|\.\.\.)", re.IGNORECASE)

# Letters that Unicode does not decompose.
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_GREEK = re.compile("[α-ω]")
_STYLE_COMMAND = re.compile(r"\\(?:math|text)[a-z]*|\\(?:rm|it|bf|em|cal|emph|operatorname)\b")
_HTML_ENTITY = re.compile(r"\\?&(?:amp|apos|quot|lt|gt|\\?#\d{2,5});")
_WORD = re.compile(r"[^\W_]+")
_NAME_TOKEN = re.compile(r"[{}]|(?<=\s)and(?=\s)", re.IGNORECASE)
_NAME_SUFFIX = re.compile(r"[, ] ?(?:Jr|Sr|II|III|IV|\d{4})\b\.?")
_VENUE_FIELDS = ("journal", "journaltitle", "booktitle", "eventtitle")
_LINK_FIELDS = (
    "doi",
    "url",
    "journal",
    "journaltitle",
    "volume",
    "number",
    "pages",
    "howpublished",
    "note",
)

_LINK = re.compile(r"(?:https?://|www\.|doi: ?|arxiv: ?|\b10\.\d{4,9}/)\S+", re.IGNORECASE)
# A DOI that ran over the end of a line goes on with something like a DOI's tail.
_WRAPPED_DOI = re.compile(
    r"(\b10\.\d{4,9}/(?:\S{0,80}[./_-]"
    r"(?= (?!https?:|arxiv|\d{4}[.,;]?(?: |$))[a-z\d][\w.-]{0,40}\d))?) "
)
_NAME = r"(?:[A-Z]\w?\.[ -]?){1,4}(?:[a-z]{2,3} ){0,2}[^\W\d][\w’'-]{1,30}(?: [A-Z][\w’'-]{1,30})?"
# The style in which commas alone part the authors, the title and the venue.
_TITLE_AFTER_COMMA = re.compile(
    rf"(?:{_NAME}(?:,? and |, )){{0,99}}+(?<=, )(?!and |et al)([^,.]{{10,300}}[^,.\d])[,.]"
)
_LABEL = re.compile(r"^(?:\[[^\]]{1,40}\]|\d{1,4}[.)])\s*")
_QUOTED_TITLE = re.compile(r"[“\"‘]([^“”\"]{10,400}?)[,.]?[”\"’](?!\w)")
# A full stop after an initial ends nothing, unless the name ends there and no other follows.
_PART_END = re.compile(
    r"(?<![\s.-][A-Z])(?<!^[A-Z])(?<!\bvs)\. |[?!] |\(?\b\d{4}[a-z]?\)[.:,]? |(?<=[A-Z]\.): "
    r"|(?<=\s[A-Z])\. (?=[A-Z][\w-]* (?!(?:and|et|van|von|de)\b)[a-z])"
)
_FIRST_AUTHOR_END = re.compile(r"[,;:(&\d]| and | et al|(?<=\w\w)\. ")
_VENUE = re.compile(r"[\s,.]*(?:[Ii]n:? )?(.*?)(?:[,;:(]| \d{1,4}\b(?!\w)|$)")


class Work(Struct, kw_only=True):
    """A cited work. With `text`, the entry had no fields, so title and venue are guesses."""

    key: str
    type: str = ""
    title: str = ""
    authors: list[str] = []  # each "Given Family"
    more_authors: bool = False  # the list ends in "et al."
    venue: str = ""
    year: int | None = None
    volume: str = ""
    pages: str = ""
    doi: str = ""  # never arXiv's own, which becomes `arxiv`
    arxiv: str = ""
    note: str = ""
    text: str = ""


def words(text: str) -> list[str]:
    """Words without case, accents or markup, so that two spellings can be compared."""
    plain = unicodedata.normalize("NFKD", _STYLE_COMMAND.sub("", text)).casefold()
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    plain = _GREEK.sub(_greek_name, plain.translate(_LETTERS))
    return _WORD.findall(re.sub(r"['’{}]", "", plain))


def first_family_name(work: Work) -> str:
    """Its last word, as `words` spells it; else ""."""
    first = work.authors[0] if work.authors else _FIRST_AUTHOR_END.split(work.text, maxsplit=1)[0]
    # Initials may follow the name without a comma, as in "Marsh JA".
    spelled = words(first if first.isupper() else re.sub(r"\b[A-Z]{1,3}\b", "", first))
    return spelled[-1] if spelled else ""


def cited_works(manuscript: Manuscript) -> list[Work]:
    return [read_work(key, entry) for key, entry in manuscript.bibliography.entries.items()]


def read_work(key: str, entry: Entry) -> Work:
    fields = {
        name: _HTML_ENTITY.sub(_character, value[:MAX_ENTRY_CHARACTERS])
        for name, value in entry.fields.items()
    }
    if not entry.type and "text" in fields:
        return _from_text(key, fields["text"])

    def plain(*names: str) -> str:
        written = next((fields[name] for name in names if fields.get(name)), "")
        return " ".join(fragment_text(written).split())

    links = [fields.get(name, "") for name in _LINK_FIELDS]
    doi, arxiv = _identifiers(" ".join(" ".join(links).split()))
    if (fields.get("archiveprefix") or fields.get("eprinttype") or "arxiv").lower() == "arxiv":
        eprint = fields.get("eprint") or fields.get("arxivid", "")
        # Publishers' exports put a link to their PDF in `eprint`.
        arxiv = arxiv or find_arxiv_id(eprint, bare="://" not in eprint)
    names = [" ".join(fragment_text(name).split()) for name in _split(fields.get("author", ""))]
    year = YEAR.search(fields.get("year") or fields.get("date", ""))
    return Work(
        key=key,
        type=entry.type,
        title=": ".join(filter(None, [plain("title"), plain("subtitle")])),
        authors=[person for name in names for person in _people(name)],
        more_authors=any(AND_OTHERS.search(name) for name in names),
        venue=plain(*_VENUE_FIELDS),
        year=int(year[0]) if year else None,
        volume=plain("volume"),
        pages=plain("pages", "eid"),
        doi=doi,
        arxiv=arxiv,
        note=plain("pubstate", "note", "howpublished"),
    )


def _character(entity: re.Match[str]) -> str:
    """Exports from web pages leave these in."""
    return html.unescape(entity[0].replace("\\", "")).replace("&", r"\&")


def _identifiers(written: str) -> tuple[str, str]:
    doi = find_doi(written)
    return "" if doi.startswith(ARXIV_DOI_PREFIX) else doi, find_arxiv_id(
        re.sub("[{}]", "", written)
    )


def _split(names: str) -> Iterator[str]:
    """At each "and" outside braces."""
    depth = start = 0
    for token in _NAME_TOKEN.finditer(names):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0 and token[0].lower() == "and":
            yield names[start : token.start()]
            start = token.end()
    yield names[start:]


def _people(name: str) -> list[str]:
    """One name as a rule; several where someone has separated them with commas."""
    cleaned = _NAME_SUFFIX.sub("", AND_OTHERS.sub("", name))
    parts = [part.strip() for part in re.split("[,;]", cleaned) if words(part)]
    # "A. Marsh, B. Fenn" is two people, where "Marsh, A." is one.
    if len(parts) == 2 and not re.match(r"\w\. ?\w", parts[0]):
        return [f"{parts[1]} {parts[0]}"]
    return [part for part in parts if len(parts) == 1 or max(map(len, words(part))) > 1]


def _from_text(key: str, written: str) -> Work:
    unwrapped = _WRAPPED_DOI.sub(r"\1", " ".join(written.split()))
    doi, arxiv = _identifiers(unwrapped)
    text = _LABEL.sub("", unwrapped)
    prose = _LINK.sub("", text).strip()
    title = _guess_title(prose)
    venue = _VENUE.match(prose.partition(title)[2].lstrip('?!,.”"’')) if title else None
    years = YEAR.findall(re.sub(r"\d+ ?[-–]+ ?\d+", "", prose.replace(title, "")))
    return Work(
        key=key,
        title=title,
        venue=venue[1].strip(" .") if venue else "",
        year=int(years[-1]) if years else None,
        doi=doi,
        arxiv=arxiv,
        text=text,
    )


def _guess_title(text: str) -> str:
    """What is in quotation marks, else the first part after the authors that reads as a title."""
    if quoted := _QUOTED_TITLE.search(text):
        return quoted[1]
    if after_comma := _TITLE_AFTER_COMMA.match(text):
        # "in Proceedings of ..." straight after the authors: this style prints no title.
        return "" if after_comma[1].startswith("in ") else after_comma[1]
    parts = (part for part in _PART_END.split(text)[1:] if not re.match(r"\d+[, ]", part))
    titles = (part for part in parts if sum(len(w) > 2 and w.isalpha() for w in words(part)) >= 2)
    return next(titles, "").strip(" .")


def _greek_name(letter: re.Match[str]) -> str:
    return f" {unicodedata.name(letter[0]).split()[-1].lower().replace('lamda', 'lambda')} "
