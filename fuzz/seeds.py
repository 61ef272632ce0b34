"""The inputs that fuzzing starts from, and the words that it may insert."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fuzz.targets import SEPARATOR, WORD_PARTS
from referee.errors import RefereeError
from referee.manuscript.archive import Archive
from referee.manuscript.latex.meanings import COMMANDS, ENVIRONMENTS
from tests.support import REPOSITORY

LONGEST = 6000
_TARGETS = {
    ".tex": ("tex", "quotes"),
    ".bib": ("bibliography",),
    ".md": ("markdown",),
    ".qmd": ("markdown",),
    ".txt": ("plain",),
    ".csv": ("facts",),
    ".tsv": ("facts",),
}
_INSIDE = re.compile(r"<w:(body|styles|numbering|\w+notes|comments)\b[^>]*>(.*)</w:\1>", re.DOTALL)


def seeds(folders: list[Path]) -> Iterator[tuple[str, str]]:
    """A target and its input for each case under the folders, such as those that pytest leaves."""
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        targets = ("answers",) if path.match("answer*.json") else _TARGETS.get(path.suffix, ())
        for target in targets:
            yield target, path.read_bytes()[:LONGEST].decode(errors="ignore")
        if path.suffix == ".docx":
            with suppress(RefereeError):
                yield "word", _word_parts(path)


def _word_parts(path: Path) -> str:
    archive, insides = Archive(path.read_bytes(), path.name), []
    for part in (f"word/{name}.xml" for name in ("document", *WORD_PARTS)):
        data = archive.read(part)[:LONGEST] if part in archive.members else b""
        found = _INSIDE.search(data.decode(errors="ignore"))
        insides.append(found[2] if found else "")
    return SEPARATOR.join(insides)


def words() -> list[str]:
    """Every command that the LaTeX reader knows, and each short string in the parsers' tests."""
    known = {f"\\{name}" for name in COMMANDS}
    known |= {f"\\begin{{{name}}}a\\end{{{name}}}" for name in ENVIRONMENTS}
    for area in ("latex", "rules", "formats", "manuscript"):
        for path in (REPOSITORY / "tests" / area).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_bytes()))
            known |= {
                n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) is str
            }
    return sorted(word.encode(errors="ignore").decode() for word in known if 0 < len(word) < 200)
