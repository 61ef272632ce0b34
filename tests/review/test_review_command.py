"""`referee review` with a host command."""

import shlex
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future

import pytest

from referee.hosts import crew
from referee.hosts.waiting import first_finished
from tests import scripted
from tests.support import REPOSITORY, contents, latex, write_files

SCRIPTED = shlex.join([sys.executable, "-S", scripted.__file__])
QUICK = ("--preset", "cheapest")


def test_a_paper_is_not_changed_unless_asked(referee, paper):
    before = contents(paper)
    outcome = referee("review", paper, "--host-command", SCRIPTED, "--json")
    assert (outcome.status, outcome.json["complete"]) == (1, True)
    assert outcome.json["issues"]
    assert contents(paper) == before
    assert "model calls" in outcome.err.splitlines()[2]


def test_fix_runs_through_to_a_green_log(referee, paper):
    outcome = referee("review", paper, "--host-command", SCRIPTED, *QUICK, "--fix", "--json")
    assert outcome.status == 0
    assert {issue["status"] for issue in outcome.json["issues"]} == {"closed"}
    assert "Linters green" in next(paper.rglob("5_review.io.md")).read_text()


def test_a_suite_workdir_is_fixed_by_default_and_can_be_reviewed_again(referee, workdir):
    before = contents(workdir)
    referee("review", workdir, "--host-command", SCRIPTED, *QUICK, "--re-review", "1")
    assert [
        name
        for name in before
        if name.startswith("sections") and before[name] != contents(workdir)[name]
    ]
    log = (workdir / "logs/5_review.io.md").read_text()
    assert "- run 2" in log
    assert "changed passage" in log


def test_with_no_host_it_says_so_and_is_not_green(referee, paper, monkeypatch):
    monkeypatch.setenv("PATH", "")
    outcome = referee("review", paper)
    assert outcome.status == 1
    assert "The panel did not run" in outcome.out
    assert "--host-command" in outcome.out


@pytest.mark.parametrize("command", ["echo It looks fine to me.", "exit 3", "sleep 30"])
def test_a_useless_host_never_looks_clean(referee, paper, command):
    outcome = referee(
        "review", paper, "--host-command", command, *QUICK, "--timeout", "0.3", "--json"
    )
    assert (outcome.status, outcome.json["complete"]) == (1, False)
    assert outcome.json["gate"]["verdict"] == "NOT_READY_INCOMPLETE_REVIEW"


def test_a_busy_host_is_retried_and_then_the_run_waits_to_be_resumed(referee, paper, monkeypatch):
    monkeypatch.setattr(crew, "BACK_OFF", (0.01, 0.01))
    outcome = referee("review", paper, "--host-command", "exit 75", *QUICK)
    assert (outcome.status, outcome.err.count("asking again")) == (2, 6)
    resumed = referee("review", paper, "--host-command", SCRIPTED, "--json")
    assert "Resuming run 1" in resumed.err
    assert resumed.json["complete"]


def test_roles_may_have_their_own_hosts(referee, paper, tmp_path):
    calls = tmp_path / "roles"
    second = f"skeptic=command:echo $REFEREE_ROLE >> {calls}; {SCRIPTED}"
    referee("review", paper, "--host-command", SCRIPTED, "--role-host", second, "--max-rounds", "1")
    assert calls.read_text().split() == ["skeptic"] * 3


def test_the_budget_covers_fixing_too(referee, paper):
    outcome = referee(
        "review", paper, "--host-command", SCRIPTED, "--fix", "--budget", "12000", "--json"
    )
    usage = outcome.json["usage"]
    assert 0 < usage["input_tokens"] + usage["output_tokens"] <= 12_000
    assert (outcome.status, outcome.json["stop_reason"]) == (1, "budget")


def test_one_bad_paper_does_not_stop_the_rest(referee, paper, tmp_path):
    other = write_files(
        tmp_path / "other", {"main.tex": latex("So the newts came back to our pond in May.")}
    )
    outcome = referee(
        "review", paper, tmp_path / "nowhere", other, "--host-command", SCRIPTED, *QUICK
    )
    assert outcome.status == 2
    assert outcome.out.count("I-01") >= 2
    assert "nowhere" in outcome.err


@pytest.mark.parametrize("stop_in", ["skeptic", "closer"])
def test_ctrl_c_resumes_with_no_task_paid_for_twice(referee, paper, tmp_path, stop_in):
    paid, reached = tmp_path / "paid", tmp_path / "reached"
    answering = f"{SCRIPTED}; echo $REFEREE_ROLE >> {paid}"
    hanging = f'if [ "$REFEREE_ROLE" = {stop_in} ]; then touch {reached}; sleep 60; fi; {answering}'
    options = [
        "review",
        str(paper),
        "--fix",
        "--max-rounds",
        "1",
        "--no-close-readers",
        "--host-command",
    ]
    process = subprocess.Popen(
        [sys.executable, "-m", "referee", *options, hanging],
        cwd=REPOSITORY / "scripts",
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while not reached.exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert b"resumes" in process.communicate(timeout=30)[1]
    assert process.returncode == 130

    assert referee(*options, answering).status == 0
    roles = ["reviewer"] * 3 + ["merger"] + ["skeptic"] * 3 + ["triage", "fixer", "closer"]
    assert paid.read_text().split() == roles


def test_ctrl_c_ends_a_wait_though_another_thread_receives_it():
    never = Future()
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    rescue = threading.Timer(20, never.set_result, [None])
    rescue.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            first_finished([never])
        assert not never.done()
    finally:
        rescue.cancel()
        signal.signal(signal.SIGINT, earlier)
