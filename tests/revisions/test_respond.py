import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.panel.response.claims import claims_change
from referee.panel.response.points import settle_points, take_points
from referee.panel.response.state import Response, ReviewerReport
from tests.revisions import responder
from tests.revisions.responder import point
from tests.scripted import finish
from tests.support import EXAMPLES, contents, edit, program

SUBMITTED = ("--submitted", EXAMPLES / "flawed-paper")
TUNING = "The cap is tuned on the test set, which is unfair."
ADAM = "Please compare with Adam, which reaches 0.29 (Kingma and Ba, 2015)."
SEEDS = "How many seeds were used?"
REPORT = f"Reviewer 1\n\nWeaknesses:\n1. {TUNING}\n2. {ADAM}\n\n## Reviewer #2\n\n{SEEDS}\n"
POINTS = [point(TUNING), point(ADAM), point(SEEDS, "Reviewer 2", "question")]
VALIDATION = {"change": "C1", "quote": "the one with the lowest validation error"}


@pytest.fixture
def respond(referee, paper, tmp_path):
    """Runs the whole loop on a paper with two changes, and returns the result and the tasks."""
    edit(paper / "sections/experiments.tex", "lowest test error", "lowest validation error")
    edit(paper / "main.tex", "We have not studied stochastic gradients.", "")
    (tmp_path / "reviews.txt").write_text(REPORT)

    def run(*options, report=tmp_path / "reviews.txt", **scripts):
        command = ("respond", paper, report, "--output", tmp_path / "out", "--json", *options)
        started = referee(*command)
        assert started.status != 2, started.err
        usual = {
            "splitter": lambda task, items: {"points": POINTS},
            "planner": responder.plan,
            "drafter": responder.draft,
        }
        tasks = finish(referee, paper, **(usual | scripts))
        outcome = referee(*command)
        assert outcome.status == int(not outcome.json["ready"])
        return outcome.json, tasks

    return run


def replying(text, **rest):
    def script(task, items):
        replies = responder.draft(task, items)["replies"]
        return {
            "replies": [r | {"text": text, **rest} if r["id"] == "R1.1" else r for r in replies]
        }

    return script


def test_one_split_one_plan_and_one_draft_for_each_reviewer(respond, paper):
    before = contents(paper)
    result, tasks = respond(*SUBMITTED)
    assert [task["role"] for task in tasks] == ["splitter", "planner", "drafter", "drafter"]
    assert [(p["id"], p["text"]) for p in result["points"]] == [
        ("R1.1", TUNING),
        ("R1.2", ADAM),
        ("R2.1", SEEDS),
    ]
    letter = Path(result["letters"][1]["file"]).read_text()
    assert letter == f"Response to Reviewer 2\n\nR2.1\n> {SEEDS}\n\nWe agree.\n"
    assert result["ready"]
    assert contents(paper) == before


def test_a_stretch_left_out_goes_back_once_and_is_then_kept(respond):
    invented = point("The proofs are all wrong in every way.")
    result, tasks = respond(splitter=lambda task, items: {"points": [POINTS[0], invented]})
    again = [task["prompt_text"] for task in tasks if task["role"] == "splitter"][1:]
    assert len(again) == 1
    assert ADAM in again[0]
    assert "its quote is not in report-1" in again[0]
    assert [(p["id"], p["overlooked"]) for p in result["points"]] == [
        ("R1.1", False),
        ("R1.2", True),
        ("R2.1", True),
    ]


def test_a_comment_that_two_reviewers_share_is_two_points(respond, tmp_path):
    (tmp_path / "reviews.txt").write_text(f"Reviewer 1\n{SEEDS}\n\nReviewer 2\n{SEEDS}\n")
    points = [point(SEEDS), point(SEEDS, "Reviewer 2")]
    result, _ = respond(splitter=lambda task, items: {"points": points})
    assert [(p["id"], p["overlooked"]) for p in result["points"]] == [("R1.1", 0), ("R2.1", 0)]


def test_a_remark_goes_unanswered_only_if_the_planner_agrees(respond):
    points = [POINTS[0] | {"kind": "remark"}, POINTS[1] | {"kind": "remark"}, POINTS[2]]

    def planner(task, items):
        steps = responder.plan(task, items)["plan"]
        return {"plan": [steps[0], *(step | {"status": "nothing-asked"} for step in steps[1:])]}

    result, _ = respond(splitter=lambda task, items: {"points": points}, planner=planner)
    assert [bool(p["reply"]) for p in result["points"]] == [True, False, True]
    assert "Please compare with Adam" in Path(result["plan"]).read_text()


@pytest.mark.parametrize(
    ("evidence", "status"),
    [
        (VALIDATION, "addressed"),
        ({"change": "C2", "quote": "We have not studied stochastic gradients."}, "addressed"),
        ({"change": "C1", "quote": "we try ten values of $c$ on each task"}, "open"),
        (VALIDATION | {"change": "C2"}, "open"),
        (VALIDATION | {"change": "C9"}, "open"),
        ({"change": "C1", "quote": "we use a separate validation split"}, "open"),
    ],
)
def test_a_point_is_addressed_only_by_a_verified_change(respond, evidence, status):
    step = {"status": "addressed", "evidence": [evidence]}
    result, _ = respond(
        *SUBMITTED,
        planner=lambda *task: {"plan": [s | step for s in responder.plan(*task)["plan"]]},
    )
    assert result["points"][0]["status"] == status


def test_a_verified_change_is_told_with_its_place(respond):
    drafter = replying("We now tune on held-out data. [C1]", evidence=[VALIDATION])
    result, _ = respond(*SUBMITTED, drafter=drafter)
    assert result["points"][0]["reply"]["text"] == "We now tune on held-out data (Section 2)."
    assert result["ready"]


def test_without_the_submitted_version_no_change_is_claimed(respond):
    result, _ = respond(drafter=replying("We now tune on it [C1].", evidence=[VALIDATION]))
    assert result["points"][0]["reply"]["text"].startswith("[AUTHOR: left out, as no change can")


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("We have also added an ablation.", "claims a change"),
        ("See the ablation [C2].", "claims a change"),
        ("The error is 0.123 there.", "0.123 has no source"),
        ("This follows Nobody et al. (2019).", "cites Nobody 2019"),
        ("See https://example.org/code for that.", "cites https://example.org/code"),
        ("The paper says “the cap is never tuned. It is fixed”.", "quotes words"),
    ],
)
def test_an_unsupported_sentence_goes_back_and_then_becomes_a_note(respond, sentence, cause):
    drafter = replying(f"We changed the tuning [C1]. {sentence}", evidence=[VALIDATION])
    result, tasks = respond(*SUBMITTED, drafter=drafter)
    assert [cause in t["prompt_text"] for t in tasks if t["attempt"] == 2] == [True]
    reply = result["points"][0]["reply"]["text"]
    assert reply.startswith("We changed the tuning (Section 2). [AUTHOR: left out")
    assert not result["ready"]


def test_numbers_and_works_with_a_source_stand(respond):
    text = (
        "Its 0.29 (Kingma and Ba, 2015) beats our 0.35, which is 30% below Huber (1964). "
        "The paper says “we try ten values of $c$ on each task”."
    )
    result, _ = respond(drafter=replying(text, derivation="100 * (0.50 - 0.35) / 0.50"))
    assert result["points"][0]["reply"]["text"] == text


@pytest.mark.parametrize("limit", [("--limit", 50), ("--limit", 300, "--count", "characters")])
def test_a_long_letter_goes_back_and_is_never_cut(respond, limit):
    long = "We agree with this. " * 20
    result, tasks = respond(*limit, drafter=replying(long))
    assert sum("over its limit" in task["prompt_text"] for task in tasks) == 1
    first, second = result["letters"]
    assert long.strip() in first["text"]
    size = len(first["text"] if "characters" in limit else first["text"].split())
    assert (first["over"], second["over"]) == (size - limit[1], 0)

    def mending(task, items):
        return replying(long if task["attempt"] == 1 else "Yes.")(task, items)

    assert respond(*limit, "--json", *SUBMITTED, drafter=mending)[0]["ready"]


def test_when_every_task_fails_no_point_is_lost(respond):
    failing = dict.fromkeys(("splitter", "planner", "drafter"), lambda task, items: None)
    result, _ = respond(**failing)
    assert [letter["notes"] for letter in result["letters"]] == [2, 1]
    assert not result["ready"]


def test_revising_keeps_the_points_and_the_authors_own_letter(respond, paper):
    first, _ = respond(*SUBMITTED)
    assert respond(*SUBMITTED)[1] == []
    mine = Path(first["letters"][0]["file"])
    mine.write_text("My own words.")
    edit(paper / "main.tex", "40\\%", "30\\%")
    second, tasks = respond(*SUBMITTED)
    assert "splitter" not in [task["role"] for task in tasks]
    assert mine.read_text() == "My own words."
    assert [Path(letter["file"]).name for letter in second["letters"]] == [
        "response-reviewer-1.2.txt",
        "response-reviewer-2.txt",
    ]


def test_a_reviewers_words_stay_text(respond, tmp_path):
    points = [point(TUNING, "../<b>x", title="<script>\x1b[2J"), *POINTS[1:]]
    result, _ = respond("--limit", 99, splitter=lambda task, items: {"points": points})
    assert Path(result["letters"][0]["file"]).parent == tmp_path / "out"
    assert "\x1b" not in result["letters"][0]["text"]
    assert not re.search(r"(?<!\\)<", Path(result["plan"]).read_text())


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_report_as_windows_saves_it(respond, tmp_path, encoding):
    (tmp_path / "reviews.txt").write_bytes(REPORT.replace("\n", "\r\n").encode(encoding))
    assert [p["text"] for p in respond()[0]["points"]] == [TUNING, ADAM, SEEDS]


def test_a_report_in_word(respond, tmp_path):
    command = [program("pandoc"), "-f", "commonmark", "reviews.txt", "-o", "reviews.docx"]
    subprocess.run(command, cwd=tmp_path, check=True)
    result, _ = respond(report=tmp_path / "reviews.docx")
    assert [p["text"] for p in result["points"]] == [TUNING, ADAM, SEEDS]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.txt", " \n", "no text"), ("a.doc", "x", ".docx"), ("a.md", "word " * 70_000, "limit")],
    ids=["empty", "old-word", "long"],
)
def test_a_bad_report_gets_one_line(referee, paper, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    outcome = referee("respond", paper, tmp_path / name)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert cause in outcome.err


def test_through_a_host(referee, paper, tmp_path):
    (tmp_path / "reviews.md").write_text(f"1. {TUNING}\n2. {ADAM}\n")
    host = shlex.join([sys.executable, responder.__file__])
    outcome = referee("respond", paper, tmp_path / "reviews.md", "--host-command", host)
    assert outcome.status == 0, outcome.err
    assert "2 points from 1 reviewer: 2 still to do." in outcome.out
    assert "3 model calls" in outcome.err


@pytest.mark.parametrize(
    "sentence",
    [
        "We have, as suggested, rewritten the proof.",
        "We've added a baseline.",
        "The typo has been corrected.",
        "Section 3 now explains this.",
        "Fixed.",
        "This is fixed.",
        "Thanks, done.",
        "We agree and have removed it.",
        "We ran additional experiments.",
        "We have highlighted this limitation.",
        "This is discussed in the revised manuscript.",
        "We added a table and will release the code.",
        "我们已经修改了摘要。",
    ],
)
def test_claims_of_a_change(sentence):
    assert claims_change(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "We will add this to the revised manuscript.",
        "We have not changed the notation.",
        "We agree that the fixed step is a limitation.",
        "The cap is fixed before training.",
        "This will be corrected.",
        "We leave that aside for now.",
        "We thank the reviewer for the detailed comments.",
        "Fixed points of the map are stationary.",
    ],
)
def test_sentences_that_claim_none(sentence):
    assert not claims_change(sentence)


LINES = [TUNING, ADAM, SEEDS, "Fix typos.", "### It is too long", "Rating: 3", "图太小。"]


@given(
    st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from([" ", "\n", "\n\n- "])), min_size=1),
    st.lists(st.sampled_from([*LINES, "on the test set", "not there at all"])),
)
def test_no_word_of_a_report_is_lost(lines, quotes):
    text = "".join(line + gap for line, gap in lines)
    reports = [ReviewerReport("report-1", "reviews.txt", text)]
    response = Response(number=1, inputs="", reports=reports, limit=None, compared=False)
    take_points(response, {"points": [*map(point, quotes)]})
    settle_points(response)
    covered = {at for found in response.points for at in range(*found.span)}
    assert all(at in covered for at, letter in enumerate(text) if letter.isalnum())
    assert len({found.id for found in response.points}) == len(response.points)
