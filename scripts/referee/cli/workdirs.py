"""What the suite's two linters share: they answer in JSON even when they cannot run."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from referee.bundle import TEMPLATES
from referee.cli.options import print_json, progress
from referee.errors import RefereeError
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files, Format, Paper
from referee.rules.check import CheckResult
from referee.rules.suite.contract import TEMPLATE
from referee.rules.suite.linters import check_workdir


def lint(workdir: Path | None, report: Callable[[CheckResult], dict[str, Any]]) -> int:
    try:
        answer = report(check_workdir(_files(workdir)))
    except RefereeError as error:
        print_json({"ok": False, "error": str(error)})
        raise
    print_json(answer)
    return 0 if answer["ok"] else 1


def _files(workdir: Path | None) -> Files:
    if workdir is None:
        raise RefereeError("usage: name the WORKDIR, the folder that holds sections/")
    if not workdir.is_dir():
        raise RefereeError(f"{workdir} is not a folder")
    folder = workdir.resolve()
    if (folder / TEMPLATE).is_file() and (folder / "sections").is_dir():
        paper = find_paper(folder)
        if paper.suite:
            return Files(paper)
    files = Files(Paper(folder, TEMPLATE, folder, Format.LATEX, suite=True))
    if files.exists(TEMPLATE):
        return files
    progress(f"{workdir} has no {TEMPLATE}, so the generic contract applies.")
    generic = TEMPLATES / "venues" / "generic" / TEMPLATE
    return Files(files.paper, {TEMPLATE: generic.read_bytes()})
