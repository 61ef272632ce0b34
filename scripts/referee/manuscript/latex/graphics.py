"""Looks for the files that a paper includes as pictures, without reading them."""

import posixpath
import re

from referee.manuscript.files import OutsideProjectError
from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.inputs import file_name, find
from referee.manuscript.latex.meanings import command
from referee.manuscript.model import Graphic
from referee.manuscript.sourcemap import SourceSpan

_GRAPHICS_SUFFIXES = "pdf png jpg jpeg eps PDF PNG JPG JPEG mps ps jbig2 svg tikz"


@command("graphicspath")
def _graphicspath(tex: Engine, name: str) -> None:
    tex.setup.graphics_folders = re.findall(r"[^{}\s][^{}]*", tex.name_argument())


@command("includegraphics includesvg includepdf epsfbox plotone", in_maths=True)
def _includegraphics(tex: Engine, name: str) -> None:
    tex.accept("*")
    options = tex.optional_code()
    tex.optional()
    written = file_name(tex).replace("{", "").replace("}", "")
    if tex.setup.in_preamble or tex.setup.in_style or not written:
        return
    tex.record("includegraphics", written, options)
    if "addtotoc" in options or "addtolist" in options:
        tex.draft.possible_labels.update(re.findall(r"[^\s,{}]+", options))
    suffixes = _GRAPHICS_SUFFIXES.split()
    names = [written]
    if written.rpartition(".")[2] not in suffixes:
        names += [f"{written}.{suffix}" for suffix in suffixes]
    folders = [
        posixpath.join(base, folder)
        for folder in tex.setup.graphics_folders
        for base in ("", *tex.setup.import_folders)
    ]
    try:
        # The mwe package installs these placeholders.
        file = written if written.startswith("example-image") else find(tex, names, folders)
        for folder in folders if file is None else ():
            find(tex, [posixpath.join(folder, written)])  # refuses a folder outside the project
    except OutsideProjectError as error:
        tex.notice("unsought-graphic", f"the graphic {written} was not looked for: {error}")
        return
    tex.draft.graphics.append(Graphic(written, tex.out.mark, SourceSpan(*tex.here()), file))
