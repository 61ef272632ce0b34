"""Crashes, a full disk and many writers lose no issue, no answer and no byte of the paper."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee.cli import main
from tests.flaws import EVERY_TASK, OVERCLAIM, WRONG_GAIN
from tests.scripted import answer_task, finish, review
from tests.support import REPOSITORY, contents

KILLED = 137
EDITS = [{"old": "every task", "new": "most tasks"}, {"old": "the the", "new": "the"}]

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def die():
    os._exit(KILLED)


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def run_with_fault(arguments, fault, at):
    """Runs a command in a child whose `at`-th write meets the fault; tells whether one did.

    A write is a flush to disk or a rename. A full disk stays full.
    """
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        with os.fdopen(reading) as stream:
            struck = bool(stream.read())
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status == (0 if not struck else KILLED if fault is die else 2)
        return struck
    writes, status = itertools.count(1), 99

    def faulty(real):
        def write(*given):
            if next(writes) >= at:
                os.write(writing, b"!")
                fault()
            return real(*given)

        return write

    os.fsync, os.replace = faulty(os.fsync), faulty(os.replace)
    try:
        main([str(argument) for argument in arguments])
    except SystemExit as stop:
        status = stop.code
    finally:
        os._exit(status)


def at_every_write(paper, arguments, fault):
    """Yields after each failed attempt, restoring the folder before the next."""
    saved = shutil.copytree(paper, paper.with_name("saved"))
    for at in itertools.count(1):
        if not run_with_fault(arguments, fault, at):
            assert at > 2
            return
        yield
        shutil.rmtree(paper)
        shutil.copytree(saved, paper)


@pytest.mark.parametrize("fault", [die, fill_disk])
@pytest.mark.parametrize("command", ["patch", "revert"])
def test_a_patch_of_two_files_lands_whole_or_not_at_all(referee, paper, tmp_path, fault, command):
    review(referee, paper, [OVERCLAIM], "--preset", "cheapest")
    (tmp_path / "edits.json").write_text(json.dumps(EDITS))
    commands = {
        "patch": ["patch", paper, "I-01", "--from", tmp_path / "edits.json"],
        "revert": ["revert", paper, "I-01"],
    }
    original = contents(paper)
    referee(*commands["patch"])
    patched = contents(paper)
    if command == "patch":
        referee(*commands["revert"])
    for _ in at_every_write(paper, commands[command], fault):
        assert [issue["id"] for issue in referee("issues", paper, "--json").json] == ["I-01"]
        found = contents(paper)
        assert found in (original, patched)
        assert (referee("revert", paper, "--all").status == 0) == (found == patched)
        assert contents(paper) == original


@pytest.mark.parametrize("fault", [die, fill_disk])
def test_no_answer_is_lost_or_taken_twice(referee, paper, fault):
    referee("panel", "start", paper, "--preset", "cheapest")
    invented = {**OVERCLAIM, "evidence_quote": "words that the paper does not have"}
    tasks = referee("panel", "next", paper, "--json").json["tasks"]
    for task, issues in zip(
        tasks, ([WRONG_GAIN], [WRONG_GAIN, invented], [OVERCLAIM]), strict=True
    ):
        Path(task["answer"]).write_text(json.dumps({"issues": issues}))
    for _ in at_every_write(paper, ["panel", "next", paper], fault):
        asked = finish(referee, paper, reviewer=lambda *_: {"issues": []})
        assert {task["id"] for task in asked if task["role"] == "reviewer"} <= {tasks[1]["id"]}
        result = referee("panel", "result", paper, "--json").json
        assert [len(issue["members"]) for issue in result["issues"]] == [2, 1]
        assert (result["complete"], len(result["dropped_no_quote"])) == (True, 1)


@pytest.mark.parametrize("fault", [die, fill_disk])
def test_a_fixers_answer_is_applied_once(referee, paper, fault):
    review(referee, paper, [OVERCLAIM], "--preset", "cheapest")
    referee("fix", paper)
    (task,) = referee("panel", "next", paper, "--json").json["tasks"]
    Path(task["answer"]).write_text(json.dumps(answer_task(task)))
    for _ in at_every_write(paper, ["panel", "next", paper], fault):
        assert [task["role"] for task in finish(referee, paper)] == ["closer"]
        assert (paper / "main.tex").read_text().count("indeed") == 1


@pytest.mark.parametrize("fault", [die, fill_disk])
def test_a_start_that_fails_can_be_repeated(referee, paper, fault):
    for _ in at_every_write(paper, ["panel", "start", paper, "--preset", "cheapest"], fault):
        assert review(referee, paper, [OVERCLAIM], "--preset", "cheapest")["complete"]


def test_32_writers_at_once(referee, paper):
    add = [sys.executable, "-m", "referee", "add", paper, "--quote", EVERY_TASK, "--summary"]
    writers = [
        subprocess.Popen(
            [*add, f"Writer {n}"], cwd=REPOSITORY / "scripts", stdout=subprocess.DEVNULL
        )
        for n in range(32)
    ]
    assert [writer.wait() for writer in writers] == [0] * 32
    issues = referee("issues", paper, "--json").json
    assert [issue["id"] for issue in issues] == [f"I-{n:02}" for n in range(1, 33)]
    assert {issue["summary"] for issue in issues} == {f"Writer {n}" for n in range(32)}


@pytest.mark.parametrize(
    ("stored", "cause"),
    [('{"format": 99, "runs": 3}', "newer Referee"), ('{"format": 1, "ru', "damaged")],
)
def test_a_ledger_that_cannot_be_read_is_left_as_it_is(referee, paper, stored, cause):
    referee("panel", "start", paper)
    ledger = next(paper.rglob("ledger.json"))
    ledger.write_text(stored)
    for command in (["panel", "start"], ["gate"], ["regate"]):
        outcome = referee(*command, paper)
        assert (outcome.status, cause in outcome.err) == (2, True)
    assert ledger.read_text() == stored
