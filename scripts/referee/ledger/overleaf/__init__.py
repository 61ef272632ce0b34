"""Keeps one history for all downloads of an Overleaf project, and a working copy of the latest."""

import logging
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from referee.errors import RefereeError
from referee.ledger.overleaf.carrying import carry
from referee.ledger.overleaf.export import export, export_text, withdraw
from referee.ledger.overleaf.identity import folder_for, likeness_of
from referee.ledger.records import Fate, Ledger, Likeness, Project
from referee.ledger.workspace import Workspace, now
from referee.manuscript.files import Files
from referee.manuscript.overleaf import COPIES, Download, copy_name, find_copy
from referee.manuscript.read import read_manuscript
from referee.reports.text import one_line

# Every command may meet a new download, so what came of it goes to stderr from here.
_tell = logging.getLogger(__name__).warning


def open_download(workspace: Workspace, download: Download) -> None:
    """Point the workspace at its project's folder, and take the download in if it is new."""
    paper = workspace.paper
    download.opened, download.copy = False, None
    copy = find_copy(paper, download, workspace.home)
    if copy:
        workspace.move_to(copy.parent.parent)
    else:
        likeness = likeness_of(paper, download)
        workspace.move_to(folder_for(paper, download, likeness, workspace.home))
        copy = workspace.folder / COPIES / copy_name(paper, download)
        with workspace.locked():
            if not copy.exists():
                _take_in(workspace, download, likeness, copy)
    download.opened, download.copy = True, copy


def hand_back(workspace: Workspace, ledger: Ledger) -> None:
    """After a patch or its undoing. The folder is told when it is new, or has gone."""
    assert ledger.project
    earlier = ledger.project.export_folder if workspace.handed_back else None
    result = export(workspace, ledger)
    workspace.save(ledger)
    if result.folder is None:
        _tell("There is nothing left to take to Overleaf.")
    elif result.folder != earlier or result.newer:
        held = f" {result.newer} is newer, so it has only the list." if result.newer else ""
        _tell(
            one_line(f"The zip is unchanged. What to take to Overleaf is in {result.folder}{held}")
        )
    workspace.handed_back = True


def _take_in(workspace: Workspace, download: Download, likeness: Likeness, copy: Path) -> None:
    ledger, path = workspace.load(), download.path
    project = ledger.project = ledger.project or Project(likeness=likeness)
    stamp, previous = path.stat().st_mtime_ns, project.file
    again = project.downloads[-1:] == [copy.name]
    if not again and (copy.name in project.downloads or stamp < project.stamp):
        raise RefereeError(
            f"{path.name} is an older download than {previous}; name that one, or download the "
            "project again"
        )
    patched = _carried(workspace, ledger, project)
    project.likeness, project.file, project.stamp = likeness, path.name, stamp
    project.downloads += [copy.name] * (not again)
    ledger.writing = []
    copy.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=workspace.folder) as scratch:
        fresh = Path(scratch, "copy")
        _unpack(download, patched, fresh)
        # In this order, a crash leaves nothing stale, and the next command does the rest again.
        withdraw(project)
        for earlier in copy.parent.iterdir():
            shutil.rmtree(workspace.folder / "previous", ignore_errors=True)
            earlier.rename(workspace.folder / "previous")
        workspace.save(ledger)
        fresh.rename(copy)
    download.opened, download.copy = True, copy
    if previous and previous != path.name:
        _tell(one_line(f"{path.name} carries on the history of {previous}."))
    if ledger.patches:
        _tell(export_text(export(workspace, ledger)))
        workspace.save(ledger)


def _carried(workspace: Workspace, ledger: Ledger, project: Project) -> dict[str, bytes]:
    """The patched files, by their names in the zip. A patch in conflict counts as undone."""
    if not ledger.patches:
        return {}
    paper, files = workspace.paper, Files(workspace.paper)
    assert paper.zipped
    contents = carry(files, list(read_manuscript(files).sources), ledger.patches, project.fates)
    for patch in ledger.patches:
        if project.fates.get(patch.id) == Fate.CONFLICT and not patch.reverted:
            patch.reverted = now()
    return {paper.zipped.name_of(files.path(name)): data for name, data in contents.items()}


def _unpack(download: Download, patched: dict[str, bytes], folder: Path) -> None:
    for name in download.names:
        path = folder / name
        if path.exists():
            raise RefereeError(
                f"{download.path.name} has two files named {name} in different letter case, "
                "which this disk cannot tell apart"
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(patched[name] if name in patched else download.original(name))
