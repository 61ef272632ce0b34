"""The one loop of every tier: take in the answers on disk, and hand out what is to do next."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from msgspec import Struct

from referee.errors import RefereeError
from referee.ledger.books import Books, open_books, read_books
from referee.ledger.briefs import Handout, Job, answer_path, lay_out
from referee.ledger.runs import ReviewJob, latest_run
from referee.ledger.workspace import Workspace, write_atomically
from referee.manuscript.files import decode, digest
from referee.panel.tasks import MAX_ANSWER_BYTES, Task, Usage, tokens_in


class Turn(Struct):
    done: bool
    tasks: list[Handout]


def next_turn(workspace: Workspace, billed: Mapping[str, Usage] | None = None) -> Turn:
    """`billed` gives what an answer cost, by task, where the host has told."""
    with _working(workspace) as (books, jobs):
        for job in jobs:
            for task in job.tasks:
                if task.is_open:
                    _take_answer(books, job, task, (billed or {}).get(task.id))
        return _turn(books, jobs)


def answer_task(workspace: Workspace, task_id: str, text: str, usage: Usage | None = None) -> Turn:
    """Hand in an answer for a doer that cannot write files."""
    with _working(workspace) as (_, jobs):
        job, task = _open_task(jobs, task_id)
        write_atomically(answer_path(job, task), text.encode(errors="replace") or b"(empty)")
    return next_turn(workspace, {task_id: usage} if usage else None)


def fail_task(
    workspace: Workspace,
    task_id: str,
    reason: str,
    *,
    for_good: bool = True,
    usage: Usage | None = None,
) -> Turn:
    """End a task, or only its current attempt."""
    with _working(workspace) as (books, jobs):
        _, task = _open_task(jobs, task_id)
        task.usage += usage or Usage()
        if for_good:
            task.give_up(reason)
        else:
            task.attempt_failed(reason)
        return _turn(books, jobs)


def unfinished_jobs(books: Books) -> list[Job]:
    jobs: list[Job] = [ReviewJob(books, run) for run in books.ledger.runs if run.unfinished]
    if repairs := [repair for repair in books.ledger.repairs if repair.unfinished]:
        # Fixing needs the reader and the rules, which a turn of the review can do without.
        from referee.ledger.repairs import RepairJob

        jobs += [RepairJob(books, repair) for repair in repairs]
    if responses := [response for response in books.ledger.responses if response.unfinished]:
        from referee.ledger.response import ResponseJob

        jobs += [ResponseJob(books, response) for response in responses]
    return jobs


@contextmanager
def _working(workspace: Workspace) -> Iterator[tuple[Books, list[Job]]]:
    ledger = read_books(workspace).ledger
    if not (ledger.repairs or ledger.responses):
        latest_run(ledger)
    with open_books(workspace) as books:
        jobs = unfinished_jobs(books)
        yield books, jobs
        if jobs and not unfinished_jobs(books) and (ledger.runs or ledger.repairs):
            from referee.ledger.log import write_log

            books.save()
            write_log(books)


def _turn(books: Books, jobs: list[Job]) -> Turn:
    for job in jobs:
        job.advance()
    books.save()
    handouts = [lay_out(job, task) for job in jobs for task in job.tasks if task.is_open]
    return Turn(done=not handouts, tasks=handouts)


def _open_task(jobs: list[Job], task_id: str) -> tuple[Job, Task]:
    for job in jobs:
        for task in job.tasks:
            if task.id == task_id and task.is_open:
                return job, task
    raise RefereeError(f"{task_id} is not an open task; `referee panel next` lists them")


def _take_answer(books: Books, job: Job, task: Task, billed: Usage | None) -> None:
    path = answer_path(job, task)
    if not path.is_file():
        return
    with path.open("rb") as stream:
        data = stream.read(MAX_ANSWER_BYTES + 1)
    # An answer that is still being written counts once, however often it is looked at.
    mark = f"{digest(data)}:{path.stat().st_mtime_ns}"
    if (not data.strip() and len(data) <= MAX_ANSWER_BYTES) or mark == task.last_taken:
        return
    was_answered = task.answered
    task.usage += billed or Usage(1, task.estimate, tokens_in(data), estimated=True)
    try:
        text = decode(data, "the answer").text
    except RefereeError:
        text = ""
    job.submit(task, text)
    task.last_taken = mark
    if task.is_open and task.answered and not was_answered:
        # Clear the inbox for the second answer, but only once the first is safe in the ledger.
        books.save()
        path.replace(path.with_name(f"answer-{task.attempts}.json"))
