"""The papers that are timed, always as copies, since most commands write beside them."""

import json
import re
import shutil
from pathlib import Path

BOOK = "hott-book"
GROWTH = 10
PASSAGE = "these words are here to be patched"
SENTENCE = re.compile(
    r"(?:(?<=[a-z]{3}\.\s)|(?<=\n\n))[A-Z][a-z]* (?:(?!\n\n)[^%]){50,300}?\.(?=\s)"
)
_CHAPTER = re.compile(r"^\\include\{(\w+)\}", re.MULTILINE)
_LABELS = re.compile(r"(\\\w*(?:label|ref)\*?\{)([^{}#]+)(?=\})")


def files_read(folder: Path) -> list[Path]:
    """The files that TeX read, the main one first."""
    truth = json.loads((folder / "truth.json").read_bytes())
    return [folder / name for name in dict.fromkeys([truth["main"], *truth["files"]])]


def kilobytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in files_read(folder) if path.exists()) / 1000


def copy(folder: Path, target: Path) -> Path:
    """Returns the copy's main file."""
    shutil.rmtree(target, ignore_errors=True)
    return files_read(shutil.copytree(folder, target, copy_function=shutil.copyfile))[0]


def editable_copy(folder: Path, target: Path) -> Path:
    """A copy that ends with PASSAGE, since an enlarged book has no passage that occurs once."""
    main, end = copy(folder, target), rb"\end{document}"
    for path in filter(Path.exists, files_read(target)):
        path.write_bytes(path.read_bytes().replace(end, PASSAGE.encode() + b"\n" + end))
    return main


def enlarged(book: Path, target: Path) -> Path:
    """A book that has each chapter GROWTH times, with labels of its own each time."""

    def repeat(chapter: re.Match[str]) -> str:
        text = (target / f"{chapter[1]}.tex").read_text()
        names = [f"{chapter[1]}-{number}" for number in range(1, GROWTH)]
        for number, name in enumerate(names):
            (target / f"{name}.tex").write_text(_relabelled(text, f"-copy{number}"))
        return "\n".join([chapter[0], *(rf"\include{{{name}}}" for name in names)])

    copy(book, target)
    for path in files_read(target):
        path.write_text(_CHAPTER.sub(repeat, path.read_text()))
    return target


def _relabelled(text: str, suffix: str) -> str:
    return _LABELS.sub(
        lambda use: use[1] + ",".join(label.strip() + suffix for label in use[2].split(",")), text
    )
