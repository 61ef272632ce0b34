"""Plants errors in a copy of a paper, to see how many of them a review catches."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from referee.errors import RefereeError
from referee.findings import Replacement
from referee.hosts.crew import Crew, Tell
from referee.hosts.review import Fixing, review_paper
from referee.ledger.briefs import reference
from referee.ledger.patches import NEVER_PATCHED
from referee.ledger.splice import Splice
from referee.ledger.starting import Wishes
from referee.ledger.workspace import Workspace, read_record, write_atomically
from referee.manuscript.files import Files, Format, Paper
from referee.manuscript.read import read_manuscript
from referee.panel.issue import Status
from referee.panel.pages import split_pages
from referee.panel.planning import PAGES_PER_VOLUME
from referee.panel.source import source_listing
from referee.panel.tasks import Usage, encode_items
from referee.rules.check import check_paper
from referee.schemas import load_schema


class PlantedError(Struct):
    kind: str
    hard: bool
    description: str
    edits: list[Replacement]
    id: str = ""
    caught_by: list[str] = []


class Calibration(Struct):
    errors: list[PlantedError]
    complete: bool
    spent: Usage  # by the review
    copy: str


def calibrate(
    workspace: Workspace, wishes: Wishes, crew: Crew, count: int, tell: Tell
) -> Calibration:
    """After an interruption this goes on with the same errors; once finished, it plants anew."""
    folder = workspace.folder / "calibration"
    with workspace.locked("calibration.lock", patience=0):
        if folder.exists() and (wishes.restart or (folder / "result.json").exists()):
            shutil.rmtree(folder)
        copy, errors = planted_copy(workspace.paper, folder, crew, count, tell)
        tell(f"Planted {len(errors)} errors in a copy; reviewing it.")
        outcome = review_paper(Workspace(copy), wishes, crew, tell, fixing=Fixing.NONE)
        report = outcome.report
        reported = {
            i.id: f"{i.location}: {i.summary}" for i in report.issues if i.status == Status.OPEN
        }
        reported |= {
            f"{f.rule}-{n}": f"{f.location}: {f.summary}" for n, f in enumerate(report.findings, 1)
        }
        caught = match_errors(errors, reported, crew, tell)
        errors = [structs.replace(error, caught_by=caught[error.id]) for error in errors]
        result = Calibration(
            errors, report.runs[-1].result.complete, outcome.spent, str(copy.folder)
        )
        write_atomically(folder / "result.json", msgspec.json.encode(result))
        return result


def planted_copy(
    paper: Paper, folder: Path, crew: Crew, count: int, tell: Tell
) -> tuple[Paper, list[PlantedError]]:
    """A copy of the paper under `folder` with errors in it, made now unless it is there."""
    key, copy = folder / "planted.json", _copy_of(paper, folder / "paper")
    if key.exists():
        return copy, read_record(key, list[PlantedError])
    _write_copy(paper, copy)
    manuscript = read_manuscript(Files(copy))
    source = source_listing(manuscript, manuscript.files)
    if len(split_pages(source)) > PAGES_PER_VOLUME:
        raise RefereeError("the paper is too long to calibrate on; name one chapter's file")
    prompt = f"{reference('planter')}\n\nPlant {count} errors."
    answer = crew.consult("planter", source, prompt, load_schema("answer-planter"), tell)
    errors: list[PlantedError] = []
    for error in msgspec.convert(answer["errors"], list[PlantedError])[:count]:
        try:
            _plant(copy, error)
        except RefereeError as refusal:
            tell(f"One error could not be planted: {refusal}")
        else:
            errors.append(structs.replace(error, id=f"E-{len(errors) + 1}"))
    if not errors:
        raise RefereeError("none of the planter's errors could be put into the paper")
    write_atomically(key, msgspec.json.encode(errors))
    return copy, errors


def match_errors(
    errors: list[PlantedError], reported: Mapping[str, str], crew: Crew, tell: Tell
) -> dict[str, list[str]]:
    """For each planted error, the ids of the findings that report it."""
    planted = [{"id": e.id, "description": e.description, "edits": e.edits} for e in errors]
    findings = [{"id": key, "summary": summary} for key, summary in reported.items()]
    prompt = (
        f"{reference('matcher')}\n\n<errors>\n{encode_items(planted).decode()}</errors>\n\n"
        f"<findings>\n{encode_items(findings).decode()}</findings>"
    )
    answer = crew.consult("matcher", "", prompt, load_schema("answer-matcher"), tell)
    matches = {match["id"]: match["findings"] for match in answer["matches"]}
    return {e.id: [key for key in matches.get(e.id, ()) if key in reported] for e in errors}


def _copy_of(paper: Paper, root: Path) -> Paper:
    if paper.format in NEVER_PATCHED:
        return Paper(root, "paper.txt", root, Format.TEXT)
    return structs.replace(paper, folder=root / paper.folder.relative_to(paper.root), root=root)


def _write_copy(paper: Paper, copy: Paper) -> None:
    checked, target = check_paper(Files(paper)), Files(copy)
    if paper.format in NEVER_PATCHED:
        write_atomically(target.path(copy.main), checked.manuscript.text.encode())
        return
    for name in list(checked.files.digests):
        if checked.files.exists(name):
            write_atomically(target.path(name), checked.files.data(name))


def _plant(copy: Paper, error: PlantedError) -> None:
    files = Files(copy)
    before = read_manuscript(files)
    splice = Splice(files, before)
    for edit in error.edits:
        splice.replace(edit)
    contents = splice.contents()
    if read_manuscript(Files(copy, contents)).text == before.text:
        raise RefereeError("a reader would not see it")
    for name, data in contents.items():
        write_atomically(files.path(name), data)
