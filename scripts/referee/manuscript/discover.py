"""Works out which paper a path means."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from referee.errors import RefereeError
from referee.manuscript.files import Format, Paper, decode, read_bytes
from referee.manuscript.overleaf import Download, find_copy, zip_around

SUITE_TEMPLATE = "template.json"
MAX_SEARCH_DEPTH = 4
MAX_SEARCH_FILES = 50_000

FORMATS = {
    ".tex": Format.LATEX,
    ".ltx": Format.LATEX,
    ".txt": Format.TEXT,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".qmd": Format.MARKDOWN,
    ".rmd": Format.MARKDOWN,
    ".docx": Format.WORD,
    ".pdf": Format.PDF,
}
_ADVICE = {
    ".doc .odt .rtf .pages .gdoc": "save it as .docx",
    ".bib .bbl .bst .sty .cls .aux .log": "name the paper's .tex file or its folder",
    ".lyx": "export it as LaTeX",
    ".typ .html .htm .ipynb .ps .dvi .epub": "export it as PDF or Markdown",
    ".tar .gz .tgz .7z .rar": "unpack it first",
}
_NOT_PAPERS = re.compile(
    r"(readme|licen[cs]e|copying|changelog|changes|contributing|code.of.conduct|notice|authors"
    r"|todo|requirements|constraints|cmakelists|install|security|claude|agents|skill)(\b|_)|~\$",
    re.IGNORECASE,
)
_SKIPPED_FOLDERS = {"node_modules", "__pycache__", "__MACOSX", "venv", "site-packages"}

_COMMENT = re.compile(r"(?<!\\)%[^\r\n]*")
_MAGIC_ROOT = re.compile(
    r"^%+ *(?:!\s*TEX +root *=|TeX-master:) *\"?([^\"\r\n]+)", re.IGNORECASE | re.MULTILINE
)
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\]\s*)?\{([^{}]*)\}")
_INPUT = re.compile(r"\\(?:input|include|subfile)\b\s*\{?([^\s{}\\]+)")
_SIDE_CLASSES = {"subfiles", "standalone", "letter", "scrlttr2", "beamer", "a0poster", "tikzposter"}
_UNLIKELY = -6
_MAIN_WORDS = {
    "main",
    "paper",
    "ms",
    "manuscript",
    "article",
    "thesis",
    "root",
    "master",
    "book",
    "preprint",
}
_SIDE_WORDS = re.compile(
    r"supp(l\w*)?|si|sm|app(endix|endices)?|(cover)?letter|cover|rebuttal|response|reply|reviews?"
    r"|diff|changes|old|backup|bak|copy|orig(inal)?|archive|slides|talk|poster|template|samples?"
    r"|examples?|test|errata|notes|fig(ure)?s?|highlights|titlepage"
)


def find_paper(
    path: Path | str, *, root: Path | None = None, encoding: str | None = None, patched: bool = True
) -> Paper:
    """The paper that a folder, a file, a zip or a suite workdir stands for.

    A zip is read with the patches that have been made to it, unless `patched` is false.
    """
    given = Path(os.path.realpath(path))
    if packed := zip_around(given):
        download = Download(packed)
        paper = _zipped_paper(download, given, encoding)
        download.copy = find_copy(paper, download) if patched else None
        return paper
    if not given.exists():
        raise RefereeError(f"{path} does not exist")
    workdir = given.parent if given.name == SUITE_TEMPLATE else given
    suite = _is_suite(workdir)
    if suite:
        main = workdir / SUITE_TEMPLATE
    elif given.is_dir():
        main = _main_file(given, _candidates(given), lambda name: read_bytes(given / name, name))
    else:
        main = given
    project = Path(os.path.realpath(root)) if root else _project(main.parent, given)
    if not main.is_relative_to(project):
        raise RefereeError(f"{path} is not inside the root {root}")
    if not main.is_file():
        raise RefereeError(f"{main.name} is not a regular file")
    paper_format = Format.LATEX if suite else _format(main)
    return Paper(main.parent, main.name, project, paper_format, suite, encoding)


def _zipped_paper(download: Download, given: Path, encoding: str | None) -> Paper:
    main, inner = given, download.name_of(given)
    if inner not in download.names:
        prefix = "" if given == download.path else f"{inner}/"
        names = [name.removeprefix(prefix) for name in download.names if name.startswith(prefix)]
        if prefix and not names:
            raise RefereeError(f"{download.path.name} has no {inner}")
        readable = (name for name in names if Path(name).suffix.lower() in FORMATS)
        main = _main_file(given, readable, lambda name: download.original(prefix + name))
    return Paper(main.parent, main.name, download.path, _format(main), False, encoding, download)


def _is_suite(folder: Path) -> bool:
    template = folder / SUITE_TEMPLATE
    if not (template.is_file() and (folder / "sections").is_dir()):
        return False
    text = decode(read_bytes(template, SUITE_TEMPLATE), SUITE_TEMPLATE).text
    # A broken template still marks a workdir, so that its fault is reported.
    return '"sections"' in text or '"results_mode"' in text or not any(folder.glob("*.tex"))


def _project(folder: Path, given: Path) -> Path:
    """The git root, else the folder that the user named, else the paper's own."""
    repository = next(filter(_is_repository, (folder, *folder.parents)), None)
    return repository or (given if given.is_dir() else folder)


def _is_repository(folder: Path) -> bool:
    """A home folder under version control is not a paper's project."""
    git = folder / ".git"
    return (git.is_file() or (git / "HEAD").is_file()) and folder != Path.home().resolve()


def _format(main: Path) -> Format:
    suffix = main.suffix.lower()
    if suffix in FORMATS:
        return FORMATS[suffix]
    advice = next(
        (advice for suffixes, advice in _ADVICE.items() if suffix in suffixes.split()),
        f"a paper is one of {', '.join(FORMATS)}",
    )
    raise RefereeError(f"cannot read {main.name} as a paper: {advice}")


def _main_file(folder: Path, candidates: Iterator[str], read: Callable[[str], bytes]) -> Path:
    names = sorted(candidates)
    sources = {
        # Only ASCII markup is sought, so the encoding does not matter.
        name: read(name).replace(b"\0", b"").decode("latin-1")
        for name in names
        if FORMATS[Path(name).suffix.lower()] == Format.LATEX
    }
    scores = _document_scores(sources, folder.name)
    # A figure or a template in LaTeX yields to a paper in another format.
    if max(scores.values(), default=_UNLIKELY) <= _UNLIKELY:
        scores = _other_scores(names, folder.name) | scores
    best = _highest(scores)
    if not best:
        raise RefereeError(f"no paper in {folder}: it has no {', '.join(FORMATS)} file to read")
    if len(best) > 1:
        raise RefereeError(
            f"several files could be the paper; name one of them: {', '.join(best[:20])}"
            + (f" and {len(best) - 20} more" if len(best) > 20 else "")
            + (f", as in {folder.name}/{best[0]}" if folder.is_file() else "")
        )
    return folder / best[0]


def _candidates(folder: Path) -> Iterator[str]:
    seen = 0
    for parent, folders, names in os.walk(folder):
        below = Path(parent).relative_to(folder)
        folders[:] = [
            name
            for name in folders
            if len(below.parts) < MAX_SEARCH_DEPTH
            and not name.startswith(".")
            and name not in _SKIPPED_FOLDERS
        ]
        seen += len(names)
        if seen > MAX_SEARCH_FILES:
            raise RefereeError(f"{folder} has over {MAX_SEARCH_FILES:,} files; name the main file")
        for name in names:
            readable = name[name.rfind(".") :].lower() in FORMATS and not name.startswith(".")
            if readable and Path(parent, name).is_file():
                yield (below / name).as_posix()


def _other_scores(names: list[str], folder_name: str) -> dict[str, int]:
    """By name alone. A source beats its own PDF."""
    sources = {name.rpartition(".")[0] for name in names if not name.lower().endswith(".pdf")}
    return {
        name: _name_score(name, folder_name)
        for name in names
        if not _NOT_PAPERS.match(Path(name).name)
        and not (name.lower().endswith(".pdf") and name[:-4] in sources)
    }


def _document_scores(sources: dict[str, str], folder_name: str) -> dict[str, int]:
    live = {name: _COMMENT.sub("", text) for name, text in sources.items()}
    inputs = {name: _named(name, _INPUT.findall(text), sources) for name, text in live.items()}
    classes = {name: found[1] for name, text in live.items() if (found := _CLASS.search(text))}
    included = {child for name, children in inputs.items() for child in children - {name}}
    roots = {
        root
        for name, text in sources.items()
        for root in _named(name, _MAGIC_ROOT.findall(text[:1000] + text[-1000:]), sources) - {name}
    }
    scores = {}
    for name, text in live.items():
        kind = classes.get(name) or next(
            (classes[child] for child in sorted(inputs[name]) if child in classes), None
        )
        # A section that inputs a standalone figure is no document.
        if kind is None or (name not in classes and kind in _SIDE_CLASSES):
            continue
        whole = any("{document}" in live[part] for part in (name, *inputs[name]))
        scores[name] = (
            _name_score(name, folder_name)
            + 6 * (name in roots)
            - 8 * (name in included)
            - 8 * (not whole)
            - 12 * (kind.strip() in _SIDE_CLASSES)
            - 12 * ("\\DIFadd" in text)
        )
    return scores


def _name_score(name: str, folder_name: str) -> int:
    path = Path(name.lower())
    words = re.findall("[a-z]+", str(path.with_suffix("")))
    return (
        2 * (path.stem in _MAIN_WORDS)
        + (path.stem == "main")
        + 2 * (path.stem == folder_name.lower() or not _MAIN_WORDS.isdisjoint(words))
        - 8 * any(_SIDE_WORDS.fullmatch(word) for word in words)
        - name.count("/")
    )


def _named(parent: str, written: list[str], sources: dict[str, str]) -> set[str]:
    paths = (posixpath.join(posixpath.dirname(parent), name.strip()) for name in written)
    return {
        name
        for path in map(posixpath.normpath, paths)
        for name in (path, f"{path}.tex")
        if name in sources
    }


def _highest(scores: dict[str, int]) -> list[str]:
    best = max(scores.values(), default=0)
    return [name for name, score in scores.items() if score == best]
