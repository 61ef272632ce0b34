"""Proposes which file in a folder is which cited work. The author confirms."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from rapidfuzz import fuzz

from referee.errors import RefereeError
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.model import BlockKind, Manuscript
from referee.manuscript.read import read_manuscript
from referee.manuscript.works import Work, cited_works, first_family_name, words

MAX_SOURCE_FILES = 2_000
# Further on, a title or a DOI is more likely that of a work which the source cites.
TITLE_CHARACTERS = 600
IDENTIFIER_CHARACTERS = 6_000
SHORTEST_TITLE = 20  # in letters; a shorter one needs its first author beside it


class Proposal(Struct):
    file: str  # relative to the folder
    status: Literal["matched", "unmatched", "unreadable"]
    reason: str
    key: str | None = None


class _Source(NamedTuple):
    """Where a file gives itself away. Each is only letters and digits, in lower case."""

    name: str
    name_words: list[str]
    title: str
    top: str
    front: str
    prints: str  # except this: the front with its punctuation


class _Clue(NamedTuple):
    weight: int
    reason: str


def read_source(path: Path) -> Manuscript:
    return read_manuscript(Files(find_paper(path)))


def propose_sources(manuscript: Manuscript, folder: Path) -> list[Proposal]:
    """One proposal for every file under the folder. No key is proposed twice."""
    if not folder.is_dir():
        raise RefereeError(f"{folder} is not a folder")
    works = cited_works(manuscript)
    scored = [_propose(works, folder, name) for name in _file_names(folder)]
    taken: dict[str, str] = {}
    for _, proposal in sorted(scored, key=lambda pair: -pair[0]):
        if proposal.key and taken.setdefault(proposal.key, proposal.file) != proposal.file:
            proposal.reason = f"it looks like {proposal.key}, but so does {taken[proposal.key]}"
            proposal.status, proposal.key = "unmatched", None
    return [proposal for _, proposal in scored]


def _file_names(folder: Path) -> list[str]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
        if len(found) > MAX_SOURCE_FILES:
            raise RefereeError(f"{folder} has over {MAX_SOURCE_FILES:,} files")
    return sorted(path.relative_to(folder).as_posix() for path in found)


def _propose(works: list[Work], folder: Path, name: str) -> tuple[int, Proposal]:
    if not Path(os.path.realpath(folder / name)).is_relative_to(folder.resolve()):
        return 0, Proposal(name, "unreadable", "it is a link that leads out of the folder")
    try:
        source = _describe(name, read_source(folder / name))
    except RefereeError as error:
        return 0, Proposal(name, "unreadable", str(error))
    clues = {work.key: list(_clues(work, source)) for work in works}
    scores = {key: sum(clue.weight for clue in found) for key, found in clues.items() if found}
    if not scores:
        return 0, Proposal(name, "unmatched", "no cited DOI, arXiv id, title or name fits it")
    best = max(scores.values())
    keys = [key for key, score in scores.items() if score == best]
    if len(keys) > 1:
        return 0, Proposal(name, "unmatched", f"it could be any of {', '.join(keys)}")
    reason = "; ".join(clue.reason for clue in clues[keys[0]])
    return best, Proposal(name, "matched", reason, keys[0])


def _describe(name: str, source: Manuscript) -> _Source:
    lists = [block.start for block in source.blocks_of(BlockKind.BIBLIOGRAPHY)]
    front = source.text[: min([IDENTIFIER_CHARACTERS, *lists])]
    abstracts = [block.start for block in source.blocks_of(BlockKind.ABSTRACT)]
    top = front[: min([TITLE_CHARACTERS, *abstracts])]
    stem = name.rpartition(".")[0].rpartition("/")[2]
    return _Source(
        name=_letters(stem),
        name_words=words(stem),
        title=_letters(source.title or front.strip().partition("\n")[0]),
        top=_letters(f"{source.title} {top}"),
        front=_letters(front),
        prints=front.lower(),
    )


def _clues(work: Work, source: _Source) -> Iterator[_Clue]:
    for kind, identifier in (("DOI", work.doi), ("arXiv id", work.arxiv)):
        if not identifier:
            continue
        if _names_identifier(source, identifier):
            yield _Clue(8, f"the file is named after the {kind} {identifier}")
        if _prints_identifier(source, identifier):
            yield _Clue(4, f"its opening has the {kind} {identifier}")
    first_author = first_family_name(work)
    title = _letters(work.title)
    by_author = first_author and first_author in source.front
    if title and (len(title) >= SHORTEST_TITLE or by_author):
        if fuzz.ratio(title, source.title) >= 97:
            yield _Clue(9, "it has the same title")
        elif len(title) >= SHORTEST_TITLE and _holds(source.top, title):
            yield _Clue(5, "its opening has the title")
        if len(title) >= SHORTEST_TITLE and title[:40] in source.name:
            yield _Clue(3, "the file is named after the title")
    if source.name and source.name == _letters(work.key):
        yield _Clue(1 if work.key.isdigit() else 6, "the file is named after the key")
    elif work.year and first_author and _names_author_and_year(source, first_author, work.year):
        yield _Clue(2, "the file is named after the first author and the year")


def _names_identifier(source: _Source, identifier: str) -> bool:
    """File names lose the slash, and publishers' downloads the prefix too."""
    suffix = _letters(identifier.partition("/")[2])
    unversioned = source.name.rstrip("0123456789").removesuffix("v")
    return _letters(identifier) in (
        source.name,
        unversioned,
        unversioned.removeprefix("arxiv"),
    ) or (len(suffix) >= 8 and source.name.endswith(suffix))


def _prints_identifier(source: _Source, identifier: str) -> bool:
    _, found, rest = source.prints.partition(identifier)
    return bool(found) and not rest[:1].isdigit()


def _names_author_and_year(source: _Source, author: str, year: int) -> bool:
    named = author in source.name_words or source.name.startswith(f"{author}{year}")
    return named and str(year) in source.name


def _holds(text: str, title: str) -> bool:
    return len(text) >= len(title) and fuzz.partial_ratio(title, text, score_cutoff=96) > 0


def _letters(text: str) -> str:
    return "".join(words(text))
