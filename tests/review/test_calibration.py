"""`calibrate` and the quality benchmark count rightly. The model is a script."""

import json
import re

import pytest

from benchmarks.quality.scores import tally
from benchmarks.quality.trial import Trying
from referee.hosts.base import Reply
from referee.hosts.crew import Crew
from referee.manuscript.discover import find_paper
from tests.flaws import ELSEWHERE, LEAK
from tests.scripted import answer_inlined, finding
from tests.support import contents

PLANTED = "keeps the $O(1/T^2)$ rate"
ERRORS = [
    {"kind": "claim", "hard": hard, "description": name, "edits": [{"old": old, "new": new}]}
    for name, hard, old, new in [
        ("rate", True, "keeps the $O(1/T)$ rate", PLANTED),
        ("unplantable", False, "words that the paper lacks", "others"),
        ("unseen", False, "Its data are made up", "Its data are real"),
        ("size", False, "gradients are very large", "gradients are very small"),
    ]
]
RATE = finding(PLANTED, "The rate is wrong.")
FORGED = finding(ELSEWHERE, "A false complaint.")


class Model:
    """Reviewers catch the planted rate and the leak; the plain prompt catches only the leak."""

    name = "scripted"

    def ask(self, request):
        listed = re.findall(r"<(?:items|findings)>\n(.*?)</", request.prompt, re.DOTALL)
        return Reply(json.dumps(self.answer(request, json.loads(listed[0]) if listed else [])))

    def answer(self, request, items):
        def ids(known):
            return [item["id"] for item in items if known["summary"] in item["summary"]]

        match request.role:
            case "planter":
                return {"errors": ERRORS}
            case "matcher":
                return {"matches": [{"id": "E-1", "findings": [*ids(RATE), "no such id"]}]}
            case "reviewer":
                return {"issues": [RATE, LEAK]}
            case "plain":
                return {"issues": [LEAK, LEAK]}
            case "forger":
                return {"issues": [FORGED]}
            case "cluster":
                return {"groups": [ids(RATE), ids(LEAK)]}
            case "judge":
                said = {"reason": "Read.", "severity": "major"}
                judged = [{"id": i["id"], "confirmed": i["id"] not in ids(FORGED)} for i in items]
                return {"judgments": [said | judgment for judgment in judged]}
            case "fix-judge":
                clean = dict.fromkeys(("overreaches", "hedges", "wrong"), False)
                return {"audits": [{"id": i["id"], "reason": "Read.", **clean} for i in items]}
        return answer_inlined(request.paper + request.prompt)

    def cancel(self):
        pass


@pytest.fixture
def calibrate(referee, paper, monkeypatch):
    monkeypatch.setattr("referee.cli.crew.command_host", lambda _: Model())
    return lambda *options: referee("calibrate", paper, "--host-command", "model", *options)


def test_calibrate_counts_what_could_be_planted_and_leaves_the_paper(calibrate, referee, paper):
    before = contents(paper)
    outcome = calibrate()
    assert outcome.status == 0
    assert "Caught 1 of 2 planted errors, and 1 of the 1 hard ones" in outcome.out
    assert "E-2  slip  MISSED" in outcome.out
    assert outcome.err.count("could not be planted") == 2
    assert contents(paper) == before
    assert referee("issues", paper, "--json").json == []


def test_calibrate_plants_anew_each_time(calibrate):
    calibrate()
    errors = calibrate("--errors", 1, "--json").json["errors"]
    assert [(error["description"], len(error["caught_by"])) for error in errors] == [("rate", 1)]


def test_the_benchmark_scores_each_arm_on_its_own_findings(paper, tmp_path):
    trial = Trying("example", find_paper(paper), tmp_path / "trial", Crew(Model())).run((48,))
    shown = ("reported", "confirmed", "duplicates", "serious", "missed", "planted", "caught")
    counts = {arm: [tally(trial, arm)[key] for key in shown] for arm in ("plain", "referee")}
    assert counts == {"plain": [2, 2, 1, 2, 1, 2, 0], "referee": [2, 2, 0, 2, 0, 2, 1]}
    (skeptics,) = trial.skeptics
    assert (skeptics.false, skeptics.true, skeptics.false_removed) == (1, 2, 0)
    assert len(trial.fixes) == 2
