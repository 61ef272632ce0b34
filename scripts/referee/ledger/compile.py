"""Builds a LaTeX paper in a temporary copy, and reports the first error or the page count."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Literal

from msgspec import Struct

from referee.ledger.build_copy import BuildCopy, as_written
from referee.manuscript.files import Files, Format, digest, read_bytes
from referee.manuscript.model import Manuscript
from referee.reports.text import counted, one_line

TIMEOUT_SECONDS = 300
MAX_PASSES = 5
MAX_FETCHES = 40

_ENGINES = {
    "pdflatex": ["-no-parse-first-line"],
    "xelatex": ["-no-parse-first-line"],
    "lualatex": ["--nosocket"],
}
_OPTIONS = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-file-line-error"]
_SETTINGS = {
    "openin_any": "p",
    "openout_any": "p",
    "shell_escape": "f",
    "MKTEXTEX": "0",
    "max_print_line": "10000",
}
# TeX expands variables in file names, so it gets only those that it needs to run.
_INHERITED = ("PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "LANG", "LC_ALL", "SOURCE_DATE_EPOCH")
_USER_TREES = ("TEXMFHOME", "TEXMFVAR", "TEXMFCONFIG")
_CARRIED_OVER = (".aux", ".toc", ".lof", ".lot", ".out", ".bbl", ".ind")

_MAGIC_COMMENT = re.compile(r"^%[ %]*! ?TEX +(?:TS-)?program *= *(\w+)", re.I | re.M)
# Packages ask for their engine themselves, which also covers those that a class loads.
_LUA = re.compile(r"Lua(?:La)?TeX", re.I)
_NEEDS_LUA = re.compile(rf"(?:requires?|only|use|need)[^.]{{0,40}}{_LUA.pattern}|\\directlua", re.I)
_NEEDS_XE = re.compile(r"(?:requires?|only|use|need)[^.]{0,40}Xe(?:La)?TeX|XeTeX is required", re.I)

_ERROR = re.compile(
    r"^(?:!|(?P<file>[^\s:(][^\n:]{0,300}\.\w+):(?P<line>\d+):) ?(?P<message>\S.*)", re.M
)
_CONTINUED = re.compile(r"\n\([\w-]+\) +")
_CONTEXT = re.compile(r"^(?:l\.\d+|<\w[\w ]*>|\\\S+ .*->) ?(.*)", re.M)
_PAGES = re.compile(r"^Output written on .*\((\d+) pages?", re.M)
_MISSING = re.compile(
    r"(?:File|find file|picture or PDF file|read table file) [`'\"]+([^'\"\n]+)['\"]"
    r"|couldn't open (?:style|database) file (.+)"
)
# Errors that tell of this machine or of our own limits, and nothing of the paper.
_OBSTACLES = {
    r"File `([^']+\.(?:sty|cls|def|clo|ldf|fd|cfg|rtx|code\.tex))' not found"
    r"|couldn't open style file (.+)": "the TeX package that provides {} is not installed",
    r"Font \S+=(\S+).* not loadable|The font \"([^\"]+)\" cannot be|Font (\S+) at \d+ not found"
    r"|cannot open (?:Type 1 font|encoding) file": "a font is not installed: {}",
    r"babel Error: Unknown option [`']([^']+)'": "babel's language {} is not installed",
    r"only possible with scalable": "microtype needs scalable fonts, such as those of cm-super",
    r"shell.escape|write18|eps-converted-to|_svg-tex": "it needs shell escape, which stays off",
}
_BIBTEX_FILES = re.compile(r"^(?:Database file #\d+|The style file): (.+)", re.M)
_BIBTEX_LISTS = re.compile(r"^\\bib(?:data|style)\{([^}\n]*)\}", re.M)
_BIBER_SOURCES = re.compile(r"<bcf:datasource[^>]*>([^<]*)<")


class BuildError(Struct, frozen=True):
    message: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}" if self.file else self.message


class Build(Struct, frozen=True):
    status: Literal["built", "failed", "not compiled"]
    error: BuildError | None = None  # the first one
    pages: int | None = None
    reason: str = ""  # one line on why it failed or was not compiled
    engine: str = ""

    def __str__(self) -> str:
        detail = self.reason if self.pages is None else counted(self.pages, "page")
        return f"{self.status}: {detail}"


def compile_paper(
    files: Files, manuscript: Manuscript, *, timeout: float = TIMEOUT_SECONDS
) -> Build:
    """Every file of the paper that the build read is added to `files.digests`."""
    paper = files.paper
    main = "main.tex" if paper.suite else paper.main
    if paper.suite and not files.exists(main):
        return Build("not compiled", reason="the workdir has no main.tex")
    if not paper.suite and paper.format != Format.LATEX:
        return Build("not compiled", reason=f"{main} is not LaTeX")
    if not shutil.which("kpsewhich"):
        return Build("not compiled", reason="TeX is not installed")
    magic = _MAGIC_COMMENT.search(files.source(main).text)
    named = magic[1].lower() if magic and magic[1].lower() in _ENGINES else None
    graphics = [graphic.file for graphic in manuscript.graphics if graphic.file]
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        copy = BuildCopy(files, Path(folder))
        copy.fill(dict.fromkeys([main, *manuscript.sources, *graphics]))
        job = _Job(copy, main, time.monotonic() + timeout)
        try:
            build = job.build(named or "pdflatex")
            wanted = [] if named or not build.error else _engines_asked_for(job.complaint)
            return job.build(next(filter(shutil.which, wanted), wanted[0])) if wanted else build
        except subprocess.TimeoutExpired:
            return _failed(BuildError(f"the build did not finish in {timeout:g} s"), "")


def _engines_asked_for(complaint: str) -> list[str]:
    if _NEEDS_XE.search(complaint):
        return ["xelatex", "lualatex"] if _LUA.search(complaint) else ["xelatex"]
    return ["lualatex"] if _NEEDS_LUA.search(complaint) else []


def _failed(error: BuildError, engine: str) -> Build:
    for pattern, reason in _OBSTACLES.items():
        if match := re.search(pattern, error.message):
            cause = next(filter(None, match.groups()), error.message)
            return Build("not compiled", error, reason=reason.format(cause), engine=engine)
    return Build("failed", error, reason=str(error), engine=engine)


def _clean(text: str) -> str:
    return one_line(as_written(text).encode(errors="replace").decode(), 300)


class _Job:
    def __init__(self, copy: BuildCopy, main: str, deadline: float) -> None:
        self._copy, self._main, self._deadline = copy, main, deadline
        self._stem = Path(main).stem
        self._environment = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **{name: _tex_variable(name) for name in _USER_TREES},
            **_SETTINGS,
            "HOME": str(copy.folder),
        }
        self.complaint = ""  # the log around the last build's error

    def build(self, engine: str) -> Build:
        if not shutil.which(engine):
            return Build("not compiled", reason=f"{engine} is not installed", engine=engine)
        for number in range(MAX_PASSES):
            before = self._state()
            if error := self._typeset(engine):
                return _failed(error, engine)
            if number == 0 and (stopped := self._make_lists(engine)):
                return stopped
            if self._state() == before:
                break
        pages = _PAGES.search(self._read(f"{self._stem}.log"))
        if not pages:
            return _failed(BuildError("the document has no pages"), engine)
        return Build("built", pages=int(pages[1]), engine=engine)

    def _typeset(self, engine: str) -> BuildError | None:
        for _ in range(MAX_FETCHES):
            status = self._run(engine, *_ENGINES[engine], *_OPTIONS, "-recorder", f"./{self._main}")
            record = self._read(f"{self._stem}.fls").splitlines()
            self._copy.bind({line[6:] for line in record if line.startswith("INPUT ")})
            if not status:
                return None
            error = self._first_error(engine)
            missing = _MISSING.search(error.message)
            if not missing or not self._copy.fetch(missing[1] or missing[2]):
                break
            # A run that stopped leaves these half written.
            for path in self._copy.folder.rglob("*.aux"):
                path.unlink()
        return error

    def _first_error(self, engine: str) -> BuildError:
        log = _CONTINUED.sub(" ", self._read(f"{self._stem}.log"))
        first = _ERROR.search(log)
        if not first:
            return BuildError(f"{engine} stopped without naming an error")
        self.complaint = log[max(first.start() - 300, 0) : first.end() + 500]
        message = first["message"].removesuffix(": using draft setting.")
        if message.startswith("Undefined control") and (
            context := _CONTEXT.search(log, first.end())
        ):
            command = context[1].rpartition("\\")[2]
            message = f"{message.rstrip('.')} \\{command}"
        # LaTeX's own prompt for a missing file has no place; the stop that follows it has.
        for error in _ERROR.finditer(log, first.start()):
            if name := error["file"] and self._copy.name_of(error["file"]):
                return BuildError(_clean(message), name, int(error["line"]))
        return BuildError(_clean(message))

    def _make_lists(self, engine: str) -> Build | None:
        """Makes the index and the reference lists; returns only what stops the build."""
        folder = self._copy.folder
        if (folder / f"{self._stem}.idx").exists() and shutil.which("makeindex"):
            self._run("makeindex", f"./{self._stem}.idx")
        if sources := _BIBER_SOURCES.findall(self._read(f"{self._stem}.bcf")):
            return self._biber(sources, engine)
        for path in sorted(folder.glob("*.aux")):
            lists = _BIBTEX_LISTS.findall(self._read(path.name))
            if lists and (stopped := self._bibtex(path.stem, ",".join(lists).split(","), engine)):
                return stopped
        return None

    def _bibtex(self, stem: str, names: list[str], engine: str) -> Build | None:
        if not shutil.which("bibtex"):
            return Build("not compiled", reason="bibtex is not installed", engine=engine)
        for name in names:
            self._copy.fetch(name.strip())
        listed = self._copy.folder / f"{stem}.bbl"
        supplied = listed.read_bytes() if self._copy.name_of(listed.name) else None
        self._run("bibtex", f"./{stem}")
        log = self._read(f"{stem}.blg")
        self._copy.bind(_BIBTEX_FILES.findall(log))
        # BibTeX's other errors are in single entries, which the linters judge.
        missing = _MISSING.search(log)
        if missing and supplied is None:
            return _failed(BuildError(_clean(f"BibTeX {missing[0]}")), engine)
        if missing and supplied is not None:
            listed.write_bytes(supplied)
        return None

    def _biber(self, sources: list[str], engine: str) -> Build | None:
        for name in sources:
            self._copy.fetch(name)
        # Biber obeys none of TeX's limits: it would read any path, or download an address.
        if absent := [name for name in sources if not self._copy.name_of(name)]:
            if self._copy.name_of(f"{self._stem}.bbl"):
                return None
            return _failed(
                BuildError(_clean(f"{absent[0]} is not among the paper's files")), engine
            )
        if not shutil.which("biber"):
            return Build("not compiled", reason="biber is not installed", engine=engine)
        self._copy.bind(sources)
        if self._run("biber", "--noconf", f"./{self._stem}"):
            error = re.search(r"ERROR - (.*)", self._read(f"{self._stem}.blg"))
            return _failed(BuildError(_clean(f"Biber: {error[1] if error else 'failed'}")), engine)
        return None

    def _run(self, *command: str) -> int:
        return subprocess.run(
            command,
            cwd=self._copy.folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=max(self._deadline - time.monotonic(), 0),
            check=False,
        ).returncode

    def _read(self, name: str) -> str:
        """TeX's logs are bytes in no one encoding; what matters in them is file names."""
        path = self._copy.folder / name
        return os.fsdecode(read_bytes(path, name)).replace("\r\n", "\n") if path.is_file() else ""

    def _state(self) -> dict[Path, str]:
        """What one pass leaves for the next."""
        paths = (path for path in self._copy.folder.rglob("*") if path.suffix in _CARRIED_OVER)
        return {path: digest(path.read_bytes()) for path in paths if path.is_file()}


def _tex_variable(name: str) -> str:
    asked = subprocess.run(["kpsewhich", f"-var-value={name}"], capture_output=True, check=False)
    return os.fsdecode(asked.stdout).strip()
