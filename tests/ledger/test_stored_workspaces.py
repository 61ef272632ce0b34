"""A workspace that a released version wrote opens whole. Never edit one: write a migration."""

import json
from pathlib import Path

import pytest

from referee.ledger.records import FORMAT_VERSION
from tests.scripted import finish
from tests.support import contents, edit

STORED = Path(__file__).parent / "workspaces"


@pytest.fixture
def paper(copy_of):
    """The example after a review, four fixes, one revert and the author's decisions."""
    stored = copy_of(STORED / "format-1")
    (stored / "workspace").rename(stored / "paper/.referee")
    return stored / "paper"


def test_the_current_format_has_a_stored_workspace():
    (ledger,) = (STORED / f"format-{FORMAT_VERSION}").rglob("ledger.json")
    assert json.loads(ledger.read_bytes())["format"] == FORMAT_VERSION


def test_issues_decisions_and_the_run_are_all_there(referee, paper):
    issues = {issue["id"]: issue for issue in referee("issues", paper, "--all", "--json").json}
    settled = {name: i["status"] for name, i in issues.items() if i["status"] != "open"}
    closed = dict.fromkeys(("I-01", "I-04", "I-05"), "closed")
    assert (len(issues), settled) == (12, closed | {"I-08": "dropped", "I-12": "resolved"})
    assert [remark["text"] for remark in issues["I-02"]["remarks"]] == ["Restrict it to large T."]
    assert len(issues["I-02"]["verdicts"]) == 3
    result = referee("panel", "result", paper, "--json").json
    assert (result["complete"], result["rounds_run"], len(result["issues"])) == (True, 2, 11)
    assert referee("gate", paper, "--json").json["verdict"] == "NOT_READY_MATHEMATICS"
    assert "Theorem 1 is false" in referee("report", paper, "--format", "html").out


def test_its_patches_revert(referee, paper):
    assert referee("revert", paper, "--all").status == 0
    files = contents(paper)
    assert b"by 40\\%" in files["main.tex"]
    assert b"x_t + \\eta" in files["sections/method.tex"]


def test_a_later_review_builds_on_its_snapshot(referee, paper):
    edit(paper / "main.tex", "We have not studied", "We leave to later work the study of")
    assert "changed passages" in referee("panel", "start", paper).out
    assert "r1-revision" in [task["id"] for task in finish(referee, paper)]
