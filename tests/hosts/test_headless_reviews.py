"""`referee review` through the real hosts, when all goes well and when it does not."""

import itertools
import os
import signal
import sys
import threading

import pytest

from tests import scripted
from tests.hosts.actors import answers_at_once
from tests.hosts.mock import Fail, say
from tests.hosts.papers import assert_isolated_and_whole, long_paper
from tests.support import EXAMPLES, REPOSITORY

REVIEW = (sys.executable, REPOSITORY / "scripts/run.py", "review")
# One at a time: three lenses, a merger and triage.
CHEAPEST_CALLS = 5


@pytest.fixture
def paper(copy_of):
    return copy_of(EXAMPLES / "flawed-paper")


@pytest.fixture
def review(paper, host):
    return (*REVIEW, paper, "--host", host, "--preset", "cheapest", "--parallel", "1")


@pytest.fixture
def is_complete(referee, paper):
    def ask():
        result = referee("panel", "result", paper, "--json")
        return result.status == 0 and result.json["complete"]

    return ask


def with_mishaps(*mishaps):
    """Answers well, except that the second and following requests meet these in turn."""
    brains = itertools.chain([answers_at_once], mishaps, itertools.repeat(answers_at_once))
    return lambda request: next(brains)(request)


def test_a_long_paper_is_reviewed_and_fixed(lab, host):
    paper = long_paper(lab)
    command = (*REVIEW, paper, "--host", host, "--max-rounds", "1", "--fix")
    run = lab.run(*command, brain=answers_at_once)
    assert (run.status, run.out.split()[0]) == (0, "READY"), run
    assert "the indeed estimator" in (paper / "main.tex").read_text()
    assert f"{150 * len(run.requests):,} tokens in" in run.out + run.err
    assert_isolated_and_whole(run.requests)


def test_the_host_on_the_path_is_the_default_and_another_can_be_the_skeptic(lab, paper):
    command = (*REVIEW, paper, "--max-rounds", "1", "--role-host", "skeptic=codex")
    run = lab.run(*command, brain=answers_at_once)
    asked = {("input" in r.body, scripted.ROLE_HEADINGS["skeptic"] in r.text) for r in run.requests}
    assert asked == {(True, True), (False, False)}


def test_prose_never_looks_like_a_clean_paper(lab, review, is_complete):
    run = lab.run(*review, brain=lambda request: [say("The paper is flawless.")])
    assert run.status != 0
    assert "INCOMPLETE" in run.out
    assert not is_complete()


def test_a_failed_login_stops_the_run_and_nothing_is_paid_for_twice(lab, review, is_complete):
    refused = with_mishaps(*[lambda request: Fail(401, "authentication_error")] * 9)
    run = lab.run(*review, brain=refused)
    assert (run.status, run.out, len(run.requests)) == (2, "", 2)
    assert "cannot log in" in run.err.splitlines()[-1]
    assert not is_complete()
    assert len(lab.run(*review, brain=answers_at_once).requests) == CHEAPEST_CALLS - 1
    assert is_complete()


def test_a_rate_limit_a_server_error_and_a_hang_are_outlived(lab, review, is_complete):
    over = threading.Event()
    brain = with_mishaps(
        lambda request: Fail(429, "rate_limit_error"),
        answers_at_once,
        lambda request: Fail(500),
        lambda request: over.wait(60) and [],
    )
    run = lab.run(*review, "--timeout", "6", brain=brain)
    over.set()
    assert run.err.count("asking again") >= 2
    assert "no answer in 6 s" in run.err
    assert is_complete()


@pytest.mark.parametrize(("host", "ending"), [("claude", signal.SIGKILL), ("codex", signal.SIGINT)])
def test_a_killed_run_resumes_where_it_was(lab, review, is_complete, ending):
    asked, over = threading.Event(), threading.Event()
    brain = with_mishaps(lambda request: asked.set() or (over.wait(60) and Fail(401)))
    # A test run that was started in the background has inherited a deafness to Ctrl-C.
    with lab.start("env", "--default-signal=INT", *review, brain=brain) as process:
        assert asked.wait(60)
        os.killpg(process.pid, ending)
        assert process.wait(60) == {signal.SIGINT: 130, signal.SIGKILL: -signal.SIGKILL}[ending]
    over.set()
    assert not is_complete()
    assert len(lab.run(*review, brain=answers_at_once).requests) == CHEAPEST_CALLS - 1
    assert is_complete()
