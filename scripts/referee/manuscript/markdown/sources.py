"""The works that a Markdown paper may cite: from `.bib` and CSL files, or its front matter."""

import json
from collections.abc import Iterator

from referee.manuscript.bibliography import read_bibliography
from referee.manuscript.files import Files, OutsideProjectError
from referee.manuscript.markdown.metadata import Metadata
from referee.manuscript.model import Entry, Manuscript, Notice
from referee.manuscript.sourcemap import SourceSpan

_BIBTEX = (".bib", ".bibtex", ".biblatex")


def add_bibliography(manuscript: Manuscript, files: Files, metadata: Metadata) -> None:
    """Fills in the cited entries, and says of each citation whether it is defined."""
    start = SourceSpan(manuscript.main, 0, 0)
    named = [files.name(name) for name in metadata.strings("bibliography")]
    readable = [name for name in named if _is_readable(name, files, manuscript, start)]
    uncited = " ".join(metadata.strings("nocite")).replace(",", " ").replace(";", " ")
    wanted = [key.strip("[]")[1:] for key in uncited.split()]
    manuscript.cites_everything = "*" in wanted
    cited = dict.fromkeys([*(citation.key for citation in manuscript.citations), *wanted])
    bibliography = read_bibliography(
        files,
        [name for name in readable if name.lower().endswith(_BIBTEX)],
        cited,
        everything=manuscript.cites_everything,
        ignore_case=False,
    )
    listed = {key: Entry(key, start) for key in metadata.strings("references", "id")}
    complete = readable == named and not metadata.problems
    for name in readable:
        manuscript.sources[name] = files.source(name)
        if name not in bibliography.files:
            entries = {entry.key: entry for entry in _csl_entries(files, name)}
            bibliography.files.append(name)
            listed |= entries
            complete = complete and bool(entries)
    for key in listed.keys() & cited:
        bibliography.entries.setdefault(key, listed[key])
    for citation in manuscript.citations:
        if citation.key not in bibliography.entries:
            # With no bibliography named here, it may be given to pandoc on the command line.
            citation.defined = False if complete and (named or listed) else None
    if named or listed:
        manuscript.bibliography = bibliography


def _is_readable(name: str, files: Files, manuscript: Manuscript, at: SourceSpan) -> bool:
    try:
        if files.exists(name):
            return True
        manuscript.notices.append(Notice("missing-bibliography", f"{name} is missing", at))
    except OutsideProjectError as error:
        manuscript.notices.append(Notice("outside-project", str(error), at))
    return False


def _csl_entries(files: Files, name: str) -> Iterator[Entry]:
    text, source = files.source(name).text, SourceSpan(name, 0, 0)
    if name.lower().endswith((".yaml", ".yml")):
        listing = Metadata(text)
        listing.add(text.rstrip().removesuffix("---"), 0)
        yield from (Entry(key, source) for key in listing.strings("references", "id"))
        return
    try:
        items = json.loads(text)
    except ValueError, RecursionError:
        return
    for item in items if isinstance(items, list) else []:
        if isinstance(item, dict) and "id" in item:
            parts = (item.get(field) for field in ("title", "container-title", "DOI"))
            yield Entry(
                str(item["id"]), source, fields={"text": ". ".join(map(str, filter(None, parts)))}
            )
