"""Builds a task's prompt from the skills' Markdown, and lays out its folder."""

from pathlib import Path
from typing import Protocol

from msgspec import Struct

from referee.bundle import SKILLS
from referee.ledger.workspace import write_if_changed
from referee.panel.pages import paged, split_pages
from referee.panel.tasks import MAX_READ_BYTES, Item, Role, Task, encode_items

_FILES_HEADING = "\n\n## Your files\n\n"
_ROOM_FOR_FILE_LIST = 6000
_SENT_BACK = (
    "## Sent back\n\nAn earlier answer to this task had the faults below. Whatever was good in it "
    "has been kept, so answer again for these only. If they are findings, leave each summary as it "
    "is, and leave out one that you cannot support."
)


class Brief(Struct):
    """All that a task's model is given."""

    sections: list[str]
    shared: list[Path] = []  # documents that other tasks read too
    documents: dict[str, str] = {}  # its own, by file name
    items: list[Item] | None = None
    images: list[Path] = []
    web: bool = False


class Handout(Struct):
    """A task as its doer sees it. Every path is absolute."""

    id: str
    role: Role
    prompt: str
    reads: list[str]
    items: str | None
    answer: str
    images: list[str] = []
    attempt: int = 1
    web: bool = False  # its doer may search the web


class Job(Protocol):
    """Work that is done through tasks: a review, or a round of fixing."""

    folder: Path

    @property
    def tasks(self) -> list[Task]: ...

    def brief(self, task: Task) -> Brief: ...

    def submit(self, task: Task, answer: str) -> None: ...

    def advance(self) -> None: ...


def reference(name: str, skill: str = "review-paper") -> str:
    return (SKILLS / skill / "references" / f"{name}.md").read_text(encoding="utf-8").strip()


def answer_path(job: Job, task: Task) -> Path:
    return job.folder / task.id / "answer.json"


def lay_out(job: Job, task: Task) -> Handout:
    folder, brief = job.folder / task.id, job.brief(task)
    sections, documents = list(brief.sections), dict(brief.documents)
    if task.complaints:
        complaints = "\n\n".join(f"- {complaint}" for complaint in task.complaints)
        whole = "\n\n".join([*sections, _SENT_BACK, complaints])
        if len(whole.encode()) > MAX_READ_BYTES - _ROOM_FOR_FILE_LIST:
            documents |= paged("sent-back", complaints)
            complaints = "They are listed in the document named `sent-back`."
        sections += [_SENT_BACK, complaints]
    instructions, *overflow = split_pages("\n\n".join(sections), _ROOM_FOR_FILE_LIST)
    if overflow:
        documents |= paged("instructions-continued", "".join(overflow))
    for name, text in documents.items():
        write_if_changed(folder / name, text.encode())
    items = None if brief.items is None else folder / "items.json"
    if items:
        write_if_changed(items, encode_items(brief.items or []))
    handout = Handout(
        id=task.id,
        role=task.role,
        prompt=str(folder / "prompt.md"),
        reads=[*map(str, brief.shared), *(str(folder / name) for name in documents)],
        items=str(items) if items else None,
        answer=str(answer_path(job, task)),
        images=[*map(str, brief.images)],
        attempt=task.attempts + 1,
        web=brief.web,
    )
    write_if_changed(
        folder / "prompt.md", (instructions + _FILES_HEADING + _files(handout)).encode()
    )
    return handout


def inlined(handout: Handout) -> tuple[str, str]:
    """For a model with no files: the paper's text, and the prompt with everything else."""

    def read(path: str) -> str:
        return Path(path).read_bytes().decode()

    pages = [path for path in handout.reads if Path(path).name.startswith("paper")]
    paper = f"<paper>\n{''.join(map(read, pages))}\n</paper>\n" if pages else ""
    parts = [read(handout.prompt).rpartition(_FILES_HEADING)[0]]
    parts += [
        f'<document name="{Path(path).name}">\n{read(path)}\n</document>'
        for path in handout.reads
        if path not in pages
    ]
    if handout.items:
        parts.append(f"<items>\n{read(handout.items)}</items>")
    if handout.images:
        parts.append("The paper's pictures cannot be shown to you; say so in `not_checked`.")
    return paper, "\n\n".join([*parts, "Reply with the JSON object and nothing else.\n"])


def _files(handout: Handout) -> str:
    listing = "".join(f"- {path}\n" for path in handout.reads)
    parts = [f"Read each of these in full, in order:\n\n{listing}"] if listing else []
    if handout.images:
        pictures = "".join(f"- {path}\n" for path in handout.images)
        parts.append(
            f"Look at these pictures, or say in `not_checked` that you cannot:\n\n{pictures}"
        )
    if handout.items:
        parts.append(f"Your items are in {handout.items}\n")
    parts.append(f"Write the JSON object, and nothing else, to {handout.answer}\n")
    return "\n".join([*parts, "Then reply with the one word: done\n"])
