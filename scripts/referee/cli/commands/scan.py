from collections import Counter
from typing import Any

import click

from referee.cli.options import json_option, paper_argument, print_json, print_text
from referee.manuscript.files import Files, Paper
from referee.manuscript.model import BlockKind, Manuscript, Mention
from referee.manuscript.read import read_manuscript
from referee.reports.text import counted, one_line

_LISTED = {
    "theorems": BlockKind.THEOREM,
    "equations": BlockKind.EQUATION,
    "figures": BlockKind.FIGURE,
    "tables": BlockKind.TABLE,
    "algorithms": BlockKind.ALGORITHM,
}
_FAULTS = {
    "undefined_refs": "Undefined references",
    "undefined_cites": "Undefined citations",
    "duplicate_labels": "Duplicate labels",
    "unchecked_refs": "References that could not be checked",
    "unchecked_cites": "Citations that could not be checked",
}


@click.command("scan")
@paper_argument
@json_option
def command(paper: Paper, as_json: bool) -> None:
    """Show the paper's structure: files, sections, labels and citations."""
    structure = _structure(read_manuscript(Files(paper)))
    if as_json:
        print_json(structure)
    else:
        print_text("\n".join(_summary(structure)))


def _structure(manuscript: Manuscript) -> dict[str, Any]:
    def place(offset: int) -> dict[str, Any]:
        location = manuscript.locate(offset, offset + 1)
        return {"file": location.file, "line": location.line}

    labels = Counter(label.key for label in manuscript.labels)
    return {
        "main": manuscript.main,
        "format": manuscript.format,
        "title": manuscript.title,
        "files": manuscript.files,
        "bibliographies": manuscript.bibliography.files,
        "sections": [
            {"number": part.number, "title": part.title, "level": part.level, **place(part.start)}
            for part in manuscript.sections
        ],
        **{
            key: [
                {"name": part.name, "title": part.title, "labels": part.labels, **place(part.start)}
                for part in manuscript.blocks_of(kind)
            ]
            for key, kind in _LISTED.items()
        },
        "labels": sorted(labels),
        "cited": sorted({citation.key for citation in manuscript.citations}),
        "nocite_all": manuscript.cites_everything,
        "undefined_refs": _keys(manuscript.references, defined=False),
        "undefined_cites": _keys(manuscript.citations, defined=False),
        "duplicate_labels": sorted(key for key, count in labels.items() if count > 1),
        "unchecked_refs": _keys(manuscript.references, defined=None),
        "unchecked_cites": _keys(manuscript.citations, defined=None),
        "notices": [
            {
                "kind": notice.kind,
                "message": notice.message,
                "file": notice.source.file,
                "line": manuscript.locate_source(notice.source).line,
            }
            for notice in manuscript.notices
        ],
    }


def _keys(mentions: list[Mention], *, defined: bool | None) -> list[str]:
    return sorted({mention.key for mention in mentions if mention.defined is defined})


def _summary(structure: dict[str, Any]) -> list[str]:
    nouns = {key: key.removesuffix("s") for key in ("files", *_LISTED, "labels")}
    nouns["cited"] = "cited work"
    lines = [
        one_line(structure["title"] or structure["main"]),
        ", ".join(counted(len(structure[key]), noun) for key, noun in nouns.items()),
        "",
    ]
    top = min((section["level"] for section in structure["sections"]), default=0)
    for section in structure["sections"]:
        heading = one_line("{number} {title} ({file}:{line})".format(**section))
        lines.append("  " * (section["level"] - top) + heading)
    lines.append("")
    lines += [
        one_line(f"{heading}: {', '.join(structure[key])}")
        for key, heading in _FAULTS.items()
        if structure[key]
    ] or ["No undefined references or citations, and no duplicate labels."]
    return lines + [one_line("{file}:{line}: {message}".format(**n)) for n in structure["notices"]]
