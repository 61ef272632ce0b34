import io

import pytest

from tests.flaws import EVERY_TASK
from tests.reports.reviews import reviewed
from tests.scripted import finding, review
from tests.support import contents, edit

GAIN_FIXED, CLAIM_FIXED = "descent by 30\\%", "on most tasks that"


@pytest.fixture
def ids(referee, paper):
    return reviewed(referee, paper)


def made(paper):
    text = (paper / "main.tex").read_text()
    return [fix for fix in (GAIN_FIXED, CLAIM_FIXED) if fix in text]


@pytest.mark.parametrize(
    ("typed", "fixes"),
    [
        ("y\nn\n", [GAIN_FIXED]),
        ("\nY\n", [CLAIM_FIXED]),
        ("what\na\n", [GAIN_FIXED, CLAIM_FIXED]),
        ("q\n", []),
    ],
)
def test_it_asks_about_each_edit(referee, paper, ids, monkeypatch, typed, fixes):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    outcome = referee("accept", paper)
    assert (outcome.status, made(paper)) == (0, fixes)
    assert "+ descent by 30" in outcome.err


def test_an_edit_can_be_retyped(referee, paper, ids, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("n\ne\nerror on two tasks that we\n"))
    referee("accept", paper)
    assert "lowest error on two tasks that we tried" in (paper / "main.tex").read_text()


def test_with_no_one_to_ask_nothing_changes(referee, paper, ids, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    outcome = referee("accept", paper)
    assert outcome.status != 0
    assert "--all" in outcome.err
    assert not made(paper)


def test_all_applies_everything_and_revert_takes_it_back(referee, paper, ids):
    before = contents(paper)
    assert referee("accept", paper, "--all").status == 0
    assert made(paper) == [GAIN_FIXED, CLAIM_FIXED]
    assert "No edit is ready" in referee("accept", paper, "--all").out
    referee("revert", paper, "--all")
    assert contents(paper) == before


def test_one_refusal_does_not_stop_the_rest(referee, paper, ids):
    edit(paper / "main.tex", "by 40", "by about 40")
    outcome = referee("accept", paper, ids["Gain"], f"{ids['Leak']},", ids["Overclaim"].lower())
    assert (outcome.status, made(paper)) == (1, [CLAIM_FIXED])
    assert f"{ids['Gain']} was not applied" in outcome.err
    assert "Applied 1 of 3" in outcome.out


def test_an_edit_that_two_issues_share_is_offered_once(referee, paper):
    shared = {"old": "every task", "new": "most tasks"}
    review(referee, paper, [finding(EVERY_TASK, said, edit=shared) for said in ("One.", "Two.")])
    outcome = referee("accept", paper, "--all")
    assert (outcome.status, made(paper)) == (0, [CLAIM_FIXED])
    assert "Applied 1 of 1" in outcome.out


def test_an_edit_is_not_made_twice(referee, paper, ids):
    referee("accept", paper, ids["Gain"])
    assert "already been made" in referee("accept", paper, ids["Gain"]).err


def test_an_unknown_id_changes_nothing(referee, paper, ids):
    assert referee("accept", paper, ids["Gain"], "I-99").status == 2
    assert not made(paper)
