"""Answers a paper's open tasks through hosts, several at a time, until none is left."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from msgspec import Struct

from referee.findings import Severity
from referee.hosts.base import FatalHostError, HostError, Reply, Request, TransientError
from referee.hosts.base import Usage as Bill
from referee.hosts.crew import Crew, Tell
from referee.hosts.waiting import first_finished
from referee.ledger.books import read_books
from referee.ledger.briefs import Handout, inlined
from referee.ledger.inbox import Turn, answer_task, fail_task, next_turn
from referee.ledger.workspace import Workspace
from referee.panel.machine import OVER_BUDGET
from referee.panel.state import Standing
from referee.panel.tasks import Usage, answer_schema, tokens_in
from referee.reports.text import one_line

_LEAST_ANSWER_TOKENS = 500


class _Call(Struct):
    task: Handout
    request: Request
    reserved: int  # tokens set aside from the budget


def drive(workspace: Workspace, crew: Crew, tell: Tell, allowance: int | None = None) -> Usage:
    """Work until no task is open, spending at most `allowance` tokens. Returns what was spent."""
    with ThreadPoolExecutor(crew.parallel) as pool:
        driver = _Driver(workspace, crew, tell, allowance, pool)
        try:
            driver.run()
        except KeyboardInterrupt:
            crew.cancel()
            driver.keep_answers()
            raise
    if driver.halt:
        raise FatalHostError(
            f"{driver.halt}; answers so far are kept, and the same command resumes"
        )
    return driver.spent


class _Driver:
    def __init__(
        self,
        workspace: Workspace,
        crew: Crew,
        tell: Tell,
        allowance: int | None,
        pool: ThreadPoolExecutor,
    ) -> None:
        self._workspace, self._crew, self._tell = workspace, crew, tell
        self._allowance, self._pool = allowance, pool
        self._calls: dict[Future[Reply], _Call] = {}
        self._longest_answer = _LEAST_ANSWER_TOKENS
        self._announced: set[str] = set()
        self.spent = Usage()
        self.halt: HostError | None = None

    def run(self) -> None:
        turn = next_turn(self._workspace)
        while self._calls or not (turn.done or self.halt):
            # Calls in flight are paid for, so even after a fatal error they may finish.
            if not self.halt and (changed := self._launch(turn)):
                turn = changed
                continue
            for future in first_finished(self._calls):
                turn = self._collect(future) or turn
            self._announce_blockers()

    def keep_answers(self) -> None:
        """Hand in what had come when the calls were cancelled."""
        still_open = {task.id: task.attempt for task in next_turn(self._workspace).tasks}
        for future, call in self._calls.items():
            if still_open.get(call.task.id) == call.task.attempt and not future.exception():
                self._hand_in(call, future.result())

    def _launch(self, turn: Turn) -> Turn | None:
        """Start what can start. Returns the new turn if the budget ended a task instead."""
        running = {call.task.id for call in self._calls.values()}
        waiting = [task for task in turn.tasks if task.id not in running]
        for task in waiting[: self._crew.parallel - len(running)]:
            paper, prompt = inlined(task)
            request = Request(
                task.role, paper, prompt, answer_schema(task.role), self._crew.timeout
            )
            call = _Call(task, request, tokens_in(paper + prompt) + self._longest_answer)
            promised = sum(other.reserved for other in (call, *self._calls.values()))
            if self._allowance is not None and self.spent.tokens + promised > self._allowance:
                if self._calls:
                    return None
                self._tell_of(task, f"not asked, as {OVER_BUDGET}")
                return fail_task(self._workspace, task.id, OVER_BUDGET)
            tell = partial(self._tell_of, task)
            self._calls[self._pool.submit(self._crew.ask, request, tell)] = call
        return None

    def _tell_of(self, task: Handout, message: str) -> None:
        self._tell(f"{task.id}: {message}")

    def _collect(self, future: Future[Reply]) -> Turn | None:
        call = self._calls[future]
        try:
            turn = self._hand_in(call, future.result())
        except (FatalHostError, TransientError) as error:
            self.halt = self.halt or error
            turn = None
        except HostError as error:
            usage = self._charge(call, error.usage, None)
            self._tell_of(call.task, str(error))
            turn = fail_task(self._workspace, call.task.id, str(error), for_good=False, usage=usage)
        self._calls.pop(future)
        return turn

    def _hand_in(self, call: _Call, reply: Reply) -> Turn:
        usage = self._charge(call, reply.usage, reply.text)
        turn = answer_task(self._workspace, call.task.id, reply.text, usage)
        again = any(task.id == call.task.id for task in turn.tasks)
        self._tell(
            f"{call.task.id}: {'sent back' if again else 'answered'} ({len(turn.tasks)} open)"
        )
        return turn

    def _charge(self, call: _Call, bill: Bill, answer: str | None) -> Usage:
        guessed = bill.input_tokens is None and answer is not None
        usage = Usage(
            calls=1,
            input_tokens=bill.input_tokens
            or guessed * tokens_in(call.request.paper + call.request.prompt),
            output_tokens=bill.output_tokens or guessed * tokens_in(answer or ""),
            cost=bill.cost or 0.0,
            estimated=guessed,
        )
        self.spent += usage
        self._longest_answer = max(self._longest_answer, usage.output_tokens)
        return usage

    def _announce_blockers(self) -> None:
        for run in read_books(self._workspace).ledger.runs:
            survivors = run.review.with_standing(Standing.SURVIVED) if run.unfinished else {}
            for issue in survivors.values():
                if issue.severity == Severity.BLOCKER and issue.summary not in self._announced:
                    self._announced.add(issue.summary)
                    self._tell(
                        f"blocker survived, at {issue.location}: {one_line(issue.headline, 160)}"
                    )
