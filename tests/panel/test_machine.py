"""The state machine against the algorithm, for any answers in any order."""

import json
import random
from dataclasses import dataclass

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.findings import Severity
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.read import read_manuscript
from referee.panel import machine
from referee.panel.intake import Text
from referee.panel.issue import Angle
from referee.panel.planning import Plan
from referee.panel.result import result_of
from referee.panel.settings import LENSES, Settings
from referee.panel.state import Review, Stage
from referee.panel.tasks import MAX_READ_BYTES, Usage, encode_items
from tests.scripted import finding

SENTENCES = [f"Pond number {n} holds more newts than the ditch beside it." for n in range(100, 400)]
FAULTS = 6
ROUNDS = 3


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "ponds.txt"
    path.write_text("\n\n".join(SENTENCES))
    return Text(read_manuscript(Files(find_paper(path))))


def new_review(text, **chosen):
    plan, chosen = Plan(text.manuscript), Settings(close_readers=False, **chosen)
    plan.seat_panel(chosen, dict.fromkeys(LENSES, ""), "")
    return plan.review(chosen)


@dataclass
class World:
    """What every model would say, whenever it is asked."""

    filed: dict  # (round, lens) -> faults, or None if the task fails
    severities: list
    votes: dict  # (fault, angle) -> refuted, or None if the skeptic never says
    chosen: dict

    def answer(self, task, items):
        if task.role == "reviewer":
            faults = self.filed[task.round, task.part]
            return None if faults is None else {"issues": [self.finding(n, task) for n in faults]}
        faults = {item["id"]: int(item["summary"].split()[1]) for item in items}
        if task.role == "merger":
            return {"groups": [[key for key in faults if faults[key] == n] for n in range(FAULTS)]}
        if task.role == "triage":
            return {
                "decisions": [{"id": key, "bucket": "fix-now", "reason": "."} for key in faults]
            }
        votes = {key: self.votes[fault, task.part] for key, fault in faults.items()}
        verdict = {"reason": ".", "counter_quote": SENTENCES[-1]}
        return {
            "verdicts": [
                {"id": k, "refuted": v, **verdict} for k, v in votes.items() if v is not None
            ]
        }

    def finding(self, fault, task):
        return finding(SENTENCES[fault], f"Fault {fault} by {task.id}", self.severities[fault])

    def expected(self):
        """The algorithm, with none of the machinery."""
        seen, survivors, dry_flags, complete = set(), set(), [], True
        for number in range(1, self.chosen["max_rounds"] + 1):
            answers = [self.filed[number, lens] for lens in LENSES]
            new = {fault for faults in answers for fault in faults or ()} - seen
            seen |= new
            kept = {
                fault for fault in new if not self.chosen["verify"] or self.refutations(fault) < 2
            }
            survivors |= kept
            complete &= None not in answers
            dry_flags.append(None not in answers and not kept)
            if dry_flags[-self.chosen["dry_stop"] :] == [True] * self.chosen["dry_stop"]:
                return survivors, seen - survivors, dry_flags, complete, "dry"
        return survivors, seen - survivors, dry_flags, complete, "max_rounds"

    def refutations(self, fault):
        return sum(self.votes[fault, angle] is True for angle in Angle)


some_faults = st.lists(st.integers(0, FAULTS - 1), unique=True, max_size=3)
worlds = st.builds(
    World,
    filed=st.fixed_dictionaries(
        {
            (number, lens): st.one_of(some_faults, some_faults, some_faults, st.none())
            for number in range(1, ROUNDS + 1)
            for lens in LENSES
        }
    ),
    severities=st.lists(st.sampled_from(Severity), min_size=FAULTS, max_size=FAULTS),
    votes=st.fixed_dictionaries(
        {(n, angle): st.sampled_from([False, True, None]) for n in range(FAULTS) for angle in Angle}
    ),
    chosen=st.fixed_dictionaries(
        {
            "max_rounds": st.integers(1, ROUNDS),
            "dry_stop": st.integers(1, 2),
            "verify": st.booleans(),
            "skeptic_batch": st.integers(1, 4),
        }
    ),
)


def play(review, text, answer, chance=None):
    """Runs a review to its end; with `chance`, in a random order, with garbage and restarts."""
    machine.advance(review)
    while review.stage != Stage.DONE:
        task = chance.choice(review.open_tasks) if chance else review.open_tasks[0]
        items = machine.items_of(review, task)
        assert len(encode_items(items or [])) <= MAX_READ_BYTES
        reply = answer(task, items)
        task.usage += Usage(1, task.estimate, 100)
        if chance and not task.attempts and chance.random() < 0.2:
            machine.submit(review, task, '{"issues": [{"sev', text)
        elif reply is None:
            task.give_up("no answer")
        else:
            machine.submit(review, task, json.dumps(reply), text)
        machine.advance(review)
        if chance and chance.random() < 0.3:
            review = msgspec.json.decode(msgspec.json.encode(review), type=Review)
    return result_of(review)


def faults_of(issues):
    return [int(issue.summary.split()[1]) for issue in issues]


@settings(max_examples=120)
@given(worlds, st.integers(0, 1000))
def test_any_order_of_answers_follows_the_algorithm(text, world, seed):
    result = play(new_review(text, **world.chosen), text, world.answer, random.Random(seed))

    survivors, refuted, dry_flags, complete, stop = world.expected()
    ranking = sorted(survivors, key=lambda fault: (world.severities[fault].rank, fault))
    assert faults_of(result.issues) == ranking
    assert [issue.id for issue in result.issues] == [f"I-{n + 1:02}" for n in range(len(ranking))]
    assert sorted(faults_of(result.refuted)) == sorted(refuted)
    assert [past.dry for past in result.per_round] == dry_flags
    assert (result.rounds_run, result.complete, result.stop_reason) == (
        len(dry_flags),
        complete,
        stop,
    )
    for fault, issue in zip(ranking, result.issues, strict=True):
        silent = any(world.votes[fault, angle] is None for angle in Angle)
        contested = world.chosen["verify"] and world.refutations(fault) == 1
        assert issue.unverified == (silent or not world.chosen["verify"])
        assert issue.decided_by == ("adjudicator" if contested else "triage")
        filers = [
            k for k, f in world.filed.items() if k[0] <= len(dry_flags) and fault in (f or ())
        ]
        assert len(issue.members) == len(filers)
        assert set(issue.raised_by) == {lens for _, lens in filers}


@settings(max_examples=40)
@given(worlds, st.integers(0, 1000))
def test_order_and_restarts_change_nothing(text, world, seed):
    orderly = play(new_review(text, **world.chosen), text, world.answer)
    chaotic = play(new_review(text, **world.chosen), text, world.answer, random.Random(seed))
    chaotic.usage = orderly.usage
    assert chaotic == orderly


@settings(max_examples=40)
@given(worlds, st.integers(1, 120_000))
def test_the_budget_is_kept(text, world, budget):
    result = play(new_review(text, budget=budget, **world.chosen), text, world.answer)
    assert result.usage.tokens <= budget
    assert not (result.stop_reason == "budget" and result.complete)


def test_hundreds_of_findings_are_merged_in_batches_that_fit(text):
    def answer(task, items):
        if task.role == "reviewer":
            padding = f"by {task.part} " + "and so on " * 20
            return {
                "issues": [
                    finding(s, f"Fault {n} {padding}") for n, s in enumerate(SENTENCES[:100])
                ]
            }
        groups = {}
        for item in items:
            groups.setdefault(item["summary"].split()[1], []).append(item["id"])
        return {"groups": list(groups.values()), "decisions": []}

    result = play(new_review(text, max_rounds=1, verify=False), text, answer)
    assert faults_of(result.issues) == list(range(100))
    assert {tuple(issue.raised_by) for issue in result.issues} == {LENSES}
