"""A suite workdir, which has section bodies and a template but no main file."""

import re

import msgspec

from referee.errors import RefereeError
from referee.manuscript.files import Files
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.inputs import load, read_file
from referee.manuscript.latex.source import made
from referee.manuscript.latex.structure import open_abstract

_ABSTRACT = "abstract"
_OWN_HEADING = re.compile(r"(?:\s|%.*)*+\\(?:section|begin\{abstract\})")


def read_workdir(tex: Engine, files: Files) -> None:
    tex.draft.sources[tex.main] = files.source(tex.main)
    present = sorted(
        path.stem
        for path in files.path("sections").glob("*.tex")
        if not path.name.endswith(".proc.tex") and not path.name.startswith(".")
    )
    titles = _titles(files)
    bodies = (load(tex, f"sections/{part}.tex").code for part in present)
    if not any(body.strip() for body in bodies):
        raise RefereeError(f"{files.paper.folder / 'sections'} has no text to read")
    for part in dict.fromkeys([_ABSTRACT, *titles, *present]):
        name = f"sections/{part}.tex"
        if files.exists(name) and part in present:
            _read_section(tex, name, part, titles.get(part) or part.replace("_", " ").title())
    tex.draft.databases["refs.bib"] = (tex.main, 0, 0)


def _read_section(tex: Engine, name: str, part: str, title: str) -> None:
    body = load(tex, name)
    tex.frame, tex.start = made("", (name, 0, 0)), 0
    headed = _OWN_HEADING.match(body.text)
    if part == _ABSTRACT and not headed:
        group = tex.open_group("")
        open_abstract(tex)
        read_file(tex, name)
        tex.close_through(group)
        return
    if not headed:
        escaped = re.sub(r"(?<!\\)[&%#]", r"\\\g<0>", title)
        tex.run_text(f"\\section{{{escaped}}}")
    read_file(tex, name)


def _titles(files: Files) -> dict[str, str]:
    """The template's sections in order, each with its title if it has one."""
    name = files.paper.main
    try:
        template = msgspec.json.decode(files.source(name).text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RefereeError(f"{name} is not valid JSON: {error}") from error
    sections = template.get("sections", []) if isinstance(template, dict) else None
    if not isinstance(sections, list) or not all(
        isinstance(section, dict) and isinstance(section.get("id"), str) for section in sections
    ):
        raise RefereeError(f"{name}: `sections` must be a list of objects that each have an `id`")
    return {section["id"]: str(section.get("title") or "") for section in sections}
