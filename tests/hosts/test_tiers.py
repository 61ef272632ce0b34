"""The installed skills, invoked in the real hosts and followed to the end."""

import json
from collections import Counter
from pathlib import Path

import pytest

from tests import scripted
from tests.hosts.actors import PRIVATE_REMARK, Cast, panelist
from tests.hosts.papers import assert_isolated_and_whole, long_paper
from tests.support import EXAMPLES, write_files

INVOKE = {
    "claude": (["claude", "-p", "--output-format=json"], "/referee:review-paper"),
    "codex": (
        ["codex", "exec", "--skip-git-repo-check", "--sandbox=workspace-write"],
        "$referee:review-paper",
    ),
}


def invoke(lab, host, cast):
    command, skill = INVOKE[host]
    run = lab.run(*command, stdin=f"{skill} and fix it. {PRIVATE_REMARK}", brain=cast)
    assert run.status == 0, run
    if host == "claude":
        assert json.loads(run.out)["permission_denials"] == []
    return run


def log_of(paper):
    (log,) = paper.rglob("5_review.io.md")
    return log.read_text()


@pytest.mark.parametrize(
    ("host", "tier"), [("claude", "workflow"), ("claude", "subagents"), ("codex", "subagents")]
)
def test_isolated_tiers_review_and_fix_a_long_paper(lab, checkout, referee, host, tier):
    lab.install(host, checkout)
    paper = long_paper(lab)
    write_files(lab.work, {"CLAUDE.md": "PRIVATE"})
    if host == "codex":  # whose sandbox can write only below its working folder
        lab.work = lab.root
    cast = Cast(host, tier, paper, "--max-rounds", "1")
    run = invoke(lab, host, cast)

    assert referee("panel", "result", paper, "--json").json["complete"]
    assert cast.printed["gate"].startswith("READY")
    assert "the indeed estimator" in (paper / "main.tex").read_text()
    assert f"tier: {tier}" in log_of(paper)
    assert_isolated_and_whole(cast.by_task.values())
    assert not any(PRIVATE_REMARK in request.raw for request in cast.by_task.values())
    assert not any("Mark250" in request.raw for request in run.requests if not request.agent)
    if host == "claude":
        assert {tuple(request.tools) for request in cast.by_task.values()} == {("Read", "Write")}


def test_in_context_the_log_admits_that_nothing_was_isolated(lab, checkout, referee, copy_of, host):
    lab.install(host, checkout)
    lab.work = paper = copy_of(EXAMPLES / "flawed-paper")
    cast = Cast(host, "in-context", ".", "--preset", "cheapest")
    invoke(lab, host, cast)

    ending = (checkout / "skills/review-paper/SKILL.md").read_text().splitlines()[-1]
    assert ending in cast.skill_text
    assert referee("panel", "result", paper, "--json").json["complete"]
    assert "I-01" in cast.printed["issues"]
    assert "isolation: none" in log_of(paper)


def test_the_workflow_asks_again_after_prose_and_gives_up_on_silence(
    lab, checkout, referee, copy_of
):
    asked = Counter()

    def unreliable(tools, prompt):
        task = Path(prompt).parent.name
        asked[task] += 1
        if task == "r1-applied" and asked[task] == 1:
            yield from tools.write(str(Path(prompt).with_name("answer.json")), "It is flawless.")
        elif task != "r1-theory":
            yield from panelist(tools, prompt)

    lab.install("claude", checkout)
    paper = copy_of(EXAMPLES / "flawed-paper")
    cast = Cast("claude", "workflow", paper, "--preset", "cheapest", panelist=unreliable)
    invoke(lab, "claude", cast)

    assert (asked["r1-empirical"], asked["r1-applied"], asked["r1-theory"]) == (1, 2, 3)
    assert not referee("panel", "result", paper, "--json").json["complete"]
    assert "INCOMPLETE" in cast.printed["gate"]


def test_waiting_ends_when_the_tasks_do(referee, copy_of):
    paper = copy_of(EXAMPLES / "flawed-paper")
    referee("panel", "start", paper, "--preset", "cheapest")
    assert referee("wait", paper, "--seconds", "0").out == "working: 0 tasks ended, 3 open\n"
    scripted.finish(referee, paper)
    assert referee("wait", paper).out == "done\n"
