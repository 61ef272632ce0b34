"""Hands the fixes back: the changed files, and the same changes as a find-and-replace list."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec import Struct

from referee.errors import RefereeError
from referee.ledger.overleaf.carrying import UNDOING
from referee.ledger.overleaf.replacing import Step, steps_between
from referee.ledger.records import Fate, Ledger, Patch, Project
from referee.ledger.workspace import Workspace, write_if_changed
from referee.manuscript.files import DEFAULT_FOLDER, decode, digest
from referee.manuscript.overleaf import Download, project_name
from referee.reports.text import counted, markdown_code, markdown_text, printable

LIST_FILE = "find-and-replace.md"


class Exported(Struct):
    folder: str | None  # None when there is nothing to hand back
    files: list[str]
    waiting: list[str]
    landed: list[str]
    conflicts: list[str]
    newer: str | None  # a later download, on account of which the files are held back


def export(workspace: Workspace, ledger: Ledger, output: Path | None = None) -> Exported:
    """Make the folder of fixes say what Overleaf lacks now, and nothing that it said before."""
    download, project = workspace.paper.zipped, ledger.project
    if not (download and project):
        raise RefereeError(
            f"{workspace.paper.main} is not in a zip: its patches are made in its own files"
        )
    changed = {
        name: data
        for name in download.names
        if (data := download.current(name)) != download.original(name)
    }
    fates = _fates(ledger.patches, project)
    newer = _newer_download(download)
    by_fate = {fate: [key for key in fates if fates[key] == fate] for fate in Fate}
    result = Exported(
        None,
        [] if newer else sorted(changed),
        by_fate[Fate.WAITING],
        by_fate[Fate.LANDED],
        by_fate[Fate.CONFLICT],
        newer,
    )
    if changed or result.conflicts:
        listing = _listing(download, changed, result, ledger.patches, workspace.paper.encoding)
        files = {name: changed[name] for name in result.files} | {LIST_FILE: listing.encode()}
        folder = _folder(workspace, download, project, files, output)
        withdraw(project)
        project.exported = {name: digest(data) for name, data in files.items()}
        result.folder = project.export_folder = str(folder)
        workspace.save(ledger)
        for name, data in files.items():
            write_if_changed(folder / name, data)
    else:
        withdraw(project)
    return result


def not_on_overleaf(ledger: Ledger) -> list[str]:
    """The patches that only Referee's copy of a zip has."""
    fates = _fates(ledger.patches, ledger.project) if ledger.project else {}
    return [key for key, fate in fates.items() if fate == Fate.WAITING]


def withdraw(project: Project) -> None:
    """Remove the files of the last export, but none that the author has edited."""
    folder = Path(project.export_folder)
    for name in _as_exported(project):
        (folder / name).unlink()
        with suppress(OSError):
            for parent in Path(name).parents:
                (folder / parent).rmdir()
    project.exported = {}


def _as_exported(project: Project) -> list[str]:
    paths = {name: Path(project.export_folder, name) for name in project.exported}
    return [
        name
        for name, path in paths.items()
        if path.is_file() and digest(path.read_bytes()) == project.exported[name]
    ]


def export_text(result: Exported) -> str:
    lines = [
        f"{title}: {', '.join(ids)}."
        for title, ids in (
            ("Already on Overleaf", result.landed),
            ("To take to Overleaf", result.waiting),
            ("Not applied, as the same place was edited there", result.conflicts),
        )
        if ids
    ]
    if result.folder is None:
        return "\n".join([*lines, "There is nothing to take to Overleaf."])
    if result.newer:
        lines.append(f"{result.newer} is newer, so the changed files are held back: name that zip.")
    files = f"{counted(len(result.files), 'changed file')} and " * bool(result.files)
    return printable("\n".join([*lines, f"Wrote {files}{LIST_FILE} to {result.folder}"]))


def _fates(patches: list[Patch], project: Project) -> dict[str, Fate]:
    """A conflict is told until a later patch fixes its issue."""
    fates = {}
    fixed = {issue for patch in patches if not patch.reverted for issue in patch.issues}
    for patch in patches:
        fate = project.fates.get(patch.id, Fate.WAITING)
        if not patch.reverted or (fate == Fate.CONFLICT and fixed.isdisjoint(patch.issues)):
            fates[patch.id] = fate
        elif fate == Fate.LANDED:
            fates[UNDOING + patch.id] = project.fates.get(UNDOING + patch.id, Fate.WAITING)
    return fates


def _newer_download(download: Download) -> str | None:
    path = download.path
    later = [
        other
        for other in path.parent.iterdir()
        if other.suffix.lower() == ".zip"
        and project_name(other) == project_name(path)
        and other.is_file()
        and other.stat().st_mtime_ns > path.stat().st_mtime_ns
        and other.read_bytes() != path.read_bytes()
    ]
    return max(later, key=lambda other: other.stat().st_mtime_ns).name if later else None


def _folder(
    workspace: Workspace,
    download: Download,
    project: Project,
    files: dict[str, bytes],
    output: Path | None,
) -> Path:
    """The one named, else the last one used, else one beside the zip, if nothing is in the way."""

    def in_the_way(folder: Path) -> list[str]:
        names = [*files, *download.names]  # a file of the project that is there may be stale
        used_last = folder.resolve() == Path(project.export_folder).resolve()
        ours = _as_exported(project) if used_last else []
        return [n for n in names if n not in ours and (folder / n).exists(follow_symlinks=False)]

    if output:
        if names := in_the_way(output):
            raise RefereeError(f"{output} already has {names[0]}; name an empty folder")
        return output.resolve()
    if project.export_folder and not in_the_way(Path(project.export_folder)):
        return Path(project.export_folder)
    beside = download.path.parent
    stem = f"{project.likeness.name}-fixes"
    parent = beside if workspace.home == beside / DEFAULT_FOLDER else workspace.folder
    folders = (parent / (f"{stem}-{n}" if n > 1 else stem) for n in count(1))
    return next(folder for folder in folders if not folder.exists())


def _listing(
    download: Download,
    changed: dict[str, bytes],
    result: Exported,
    patches: list[Patch],
    encoding: str | None,
) -> str:
    by_id = {patch.id: patch for patch in patches}

    def purpose(key: str) -> str:
        patch = by_id[key.removeprefix(UNDOING)]
        return markdown_text(f"{', '.join([key, *patch.issues])}: {patch.reason}")

    blocks = [f"# Fixes for {markdown_text(download.path.name)}"]
    if changed:
        blocks.append(
            "Make these replacements in Overleaf's editor, in order. That is safe while others "
            "write: where a text is not found, someone has edited it, so leave it. Upload a "
            "changed file only if nobody has edited it since the download."
        )
        blocks.append("\n".join(f"- {purpose(key)}" for key in result.waiting))
    for name, data in sorted(changed.items()):
        old, new = (decode(d, name, encoding).text for d in (download.original(name), data))
        blocks += [f"## {markdown_code(name)}", *map(_step_text, steps_between(old, new))]
    if result.conflicts:
        blocks += ["## Conflicts", "These were not applied, as the same place has been edited."]
    for key in result.conflicts:
        blocks.append(f"### {purpose(key)}")
        for hunk in by_id[key.removeprefix(UNDOING)].hunks:
            blocks += [f"In {markdown_code(hunk.file)}, it changed", _fenced(hunk.old)]
            blocks += ["to", _fenced(hunk.new)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _step_text(step: Step) -> str:
    only = "" if step.unique else ", and only there"
    find, replace = _fenced(step.find), _fenced(step.replace)
    return f"At line {step.line}{only}, find\n\n{find}\n\nand replace it with\n\n{replace}"


def _fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{printable(text)}\n{fence}"
