"""Finds the assessments: ours, and the author's own beside the paper."""

import re
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from referee.assessments.definitions import (
    MAX_DEFINITION_CHARACTERS,
    parse,
    slug,
    unknown,
    validated,
)
from referee.bundle import SKILLS
from referee.errors import RefereeError
from referee.manuscript.files import Files, Paper, read_text

PREFIX = "check-"

_SKILL = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)(.*)", re.DOTALL)
_FOR_HOSTS = re.compile(r"^## Run it alone\b", re.MULTILINE | re.IGNORECASE)
_TITLE = re.compile(r"\A# +(.*)\n")
_SPELLINGS = {"yes": "true", "no": "false"}


class Need(StrEnum):
    WEB = "web"
    SOURCES = "sources"
    IMAGES = "images"


class Scope(StrEnum):
    """What each of its readers is given."""

    PAPER = "paper"
    PARTS = "parts"  # one segment, with its context
    PROOFS = "proofs"  # one segment that has mathematics, with all that its proofs use
    REFERENCES = "references"  # the paper and its bibliography
    CITATIONS = "citations"  # citing sentences, with passages of their sources


class Assessment(Struct, kw_only=True):
    name: str  # without the prefix
    title: str
    description: str
    instructions: str
    own: bool  # the author's, not ours
    reports: str  # what its judges are told that it may report
    group: str = "own"
    needs: list[Need] = []
    edits: bool = False
    passes: int = 1
    scope: Scope = Scope.PAPER


def short_name(name: str) -> str:
    return slug(name).removeprefix(PREFIX)


def all_assessments(paper: Paper | None) -> list[Assessment]:
    found = [_load(name, paths, paper) for name, paths in _paths(paper).items()]
    return sorted(found, key=lambda one: (one.own, one.group, one.name))


def find_assessments(names: list[str], paper: Paper | None) -> list[Assessment]:
    """Only the named ones are read, so a broken one does not stop the others."""
    paths = _paths(paper)
    for name in names:
        if name not in paths:
            raise unknown("assessment", name, paths, "assess --list")
    return [_load(name, paths[name], paper) for name in names]


def _paths(paper: Paper | None) -> dict[str, list[Path]]:
    paths: dict[str, list[Path]] = {}
    homes = [SKILLS, *((paper.folder, paper.folder / "skills") if paper else ())]
    for home in dict.fromkeys(homes):
        for path in sorted(home.glob("[Cc][Hh][Ee][Cc][Kk][-_]*/*")):
            if path.name.lower() == "skill.md":
                paths.setdefault(short_name(path.parent.name), []).append(path)
    return paths


def _load(name: str, paths: list[Path], paper: Paper | None) -> Assessment:
    path = paths[-1]
    if len(paths) > 1:
        raise RefereeError(f"{path}: there is already an assessment named {name}; rename this one")
    own = path.parent.parent != SKILLS
    origin = path.relative_to(paper.folder).as_posix() if own and paper else str(path)
    text = Files(paper).source(origin).text if own and paper else read_text(path)
    if len(text) > MAX_DEFINITION_CHARACTERS:
        raise RefereeError(f"{origin} is over {MAX_DEFINITION_CHARACTERS:,} characters long")
    parts = _SKILL.match("\n".join(text.splitlines()))
    front = parse(parts[1], origin) if parts else None
    if not parts or not isinstance(front, dict):
        raise RefereeError(
            f"{origin} must open with a name and a description between two --- lines"
        )
    body = _FOR_HOSTS.split(parts[2])[0].strip()
    title = _TITLE.match(body)
    fields = {
        "name": name,
        "title": title[1].strip() if title else name,
        "description": front.get("description", ""),
        "instructions": _TITLE.sub("", body).strip(),
        "own": own,
        "reports": front.get("description", ""),
    }
    registered = _registration(front.get("metadata", {}), origin)
    assessment = validated(fields | registered, "assessment", Assessment, origin)
    if (Need.SOURCES in assessment.needs) != (assessment.scope == Scope.CITATIONS):
        raise RefereeError(f"{origin}: `needs: sources` and `scope: citations` go together")
    return assessment


def _registration(metadata: object, origin: str) -> dict[str, object]:
    """Our keys of the metadata. Any others belong to other tools."""
    if not isinstance(metadata, dict):
        raise RefereeError(f"{origin}: metadata must hold lines such as `group: language`")
    fields: dict[str, object] = {"reports": metadata["reports"]} if "reports" in metadata else {}
    for key in metadata.keys() & {"group", "edits", "passes", "scope"}:
        value = str(metadata[key]).lower()
        fields[key] = _SPELLINGS.get(value, value)
    needs = re.findall(r"\w+", str(metadata.get("needs", "")).lower())
    return fields | {"needs": [need for need in needs if need not in ("nothing", "none", "and")]}
