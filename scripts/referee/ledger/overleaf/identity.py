"""Tells whether a download is of a project that a workspace already knows."""

import re
import zlib
from pathlib import Path

from msgspec import Struct

from referee.ledger.records import Likeness, Project
from referee.ledger.workspace import LEDGER, read_record
from referee.manuscript.files import Files, Paper
from referee.manuscript.overleaf import COPIES, Download, copy_name, main_name, project_name
from referee.manuscript.read import read_manuscript

_SAMPLE = 400
_PHRASE = 4  # words
# The share of phrases that two downloads must have in common, by (same name, same title).
_LEAST_SHARED = {(True, True): 0.2, (True, False): 0.6, (False, True): 0.7, (False, False): 0.95}


class _Known(Struct):
    project: Project | None = None


def likeness_of(paper: Paper, download: Download) -> Likeness:
    manuscript = read_manuscript(Files(paper))
    words = re.findall(r"\w+", manuscript.text.lower())
    phrases = (" ".join(words[at : at + _PHRASE]) for at in range(len(words)))
    sample = sorted({zlib.crc32(phrase.encode()) for phrase in phrases})[:_SAMPLE]
    title = " ".join(manuscript.title.casefold().split())
    return Likeness(project_name(download.path), main_name(paper, download), title, sample)


def folder_for(paper: Paper, download: Download, likeness: Likeness, home: Path) -> Path:
    """The workspace of the project that this is a download of, or else a new one."""
    matches = []
    for folder in sorted(copies.parent for copies in home.glob(f"*/{COPIES}")):
        project = (
            read_record(folder / LEDGER, _Known).project if (folder / LEDGER).exists() else None
        )
        if project is None:
            continue
        known = project.likeness
        if copy_name(paper, download) in project.downloads:
            return folder
        # While the earlier main file is still there, this one is another paper.
        if known.main != likeness.main and known.main in download.names:
            continue
        same_name = known.name.casefold() == likeness.name.casefold()
        same_title = bool(known.title) and known.title == likeness.title
        shared = _shared(known.sample, likeness.sample)
        if shared >= _LEAST_SHARED[same_name, same_title]:
            matches.append((same_name, shared, folder))
    return (
        max(matches)[2] if matches else home / f"{likeness.name}-{copy_name(paper, download)[:6]}"
    )


def _shared(one: list[int], other: list[int]) -> float:
    """Estimates the share from the smallest hashes of both, which are a fair sample."""
    sample = sorted({*one, *other})[:_SAMPLE]
    return len(set(one).intersection(other, sample)) / max(len(sample), 1)
