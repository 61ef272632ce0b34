"""Replays a recording: a real model's review of the example. No model runs here."""

import re
from pathlib import Path

import pytest

from tests.scripted import ROLE_HEADINGS, finish
from tests.support import REPOSITORY, contents

RECORDING = Path(__file__).parent / "recording"


def recorded(task, _items):
    assert task["attempt"] == 1
    return (RECORDING / f"{task['id']}.json").read_text(encoding="utf-8")


def replay(referee, paper):
    return finish(referee, paper, **dict.fromkeys(ROLE_HEADINGS, recorded))


@pytest.fixture
def reviewed(referee, paper):
    referee("panel", "start", paper)
    return replay(referee, paper)


def test_the_readme_shows_what_the_recorded_review_prints(referee, paper, reviewed):
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    shown = re.search(r"```text\n(.*?)```", readme, re.DOTALL)[1]
    printed = referee("report", paper).out
    for passage in shown.split("[...]\n"):
        assert passage.strip() in printed


def test_its_fixes_land_close_and_revert(referee, paper, reviewed):
    before = contents(paper)
    referee("fix", paper)
    asked = {task["id"] for task in reviewed + replay(referee, paper)}
    assert asked == {path.stem for path in RECORDING.glob("*.json")}
    issues = referee("issues", paper, "--all", "--json").json
    closed = [issue["id"] for issue in issues if issue["status"] == "closed"]
    assert closed == ["I-01", "I-02", "I-07", "I-10", "I-11"]
    assert "x_t - \\eta" in (paper / "sections/method.tex").read_text()
    assert referee("regate", paper).status == 0
    assert referee("gate", paper, "--json").json["verdict"] == "NOT_READY_MATHEMATICS"
    referee("revert", paper, "--all")
    assert contents(paper) == before
