"""The task loop, as an orchestrator drives it."""

import json
from pathlib import Path

import pytest

from tests.flaws import ELSEWHERE, EVERY_TASK, GAIN, LEAK, OVERCLAIM, WRONG_GAIN
from tests.scripted import finding, finish, review, text_of
from tests.support import latex, write_files

ONE_ROUND = ("--max-rounds", "1", "--no-close-readers")


def only(name, *answers):
    """One reviewer gives these answers in turn, and the others file nothing."""
    replies = iter(answers)
    return lambda task, _: next(replies) if task["id"] == name else {"issues": []}


def verdicts(*refuting, counter_quote=ELSEWHERE):
    def skeptic(task, items):
        refuted = any(angle in task["id"] for angle in refuting)
        verdict = {"refuted": refuted, "reason": "Because.", "counter_quote": counter_quote}
        return {"verdicts": [{"id": item["id"], **verdict} for item in items]}

    return skeptic


def test_issues_are_ranked_and_pinned_to_file_and_line(referee, paper):
    result = review(referee, paper, [OVERCLAIM, WRONG_GAIN, LEAK])
    rows = [
        (i["id"], i["severity"], i["location"]["file"], i["location"]["line"])
        for i in result["issues"]
    ]
    assert rows == [
        ("I-01", "blocker", "sections/experiments.tex", 6),
        ("I-02", "major", "main.tex", 20),
        ("I-03", "minor", "main.tex", 28),
    ]
    assert (result["rounds_run"], result["stop_reason"], result["complete"]) == (2, "dry", True)


def test_every_tier_gives_the_same_result(referee, paper, tmp_path):
    results = []
    for tier in ("workflow", "subagents", "in-context"):
        home = ("--workspace", tmp_path / tier)
        referee("panel", "start", paper, "--tier", tier, *home)
        finish(referee, paper, *home, skeptic=verdicts("misreading"))
        result = referee("panel", "result", paper, "--json", *home).json
        assert result.pop("tier") == tier
        results.append(result)
    assert results[0]["issues"]
    assert results[0] == results[1] == results[2]
    assert not (paper / ".referee").exists()


def test_a_bad_quote_goes_back_once_with_the_nearest_passage(referee, paper):
    bad = finding(EVERY_TASK.replace("lowest", "highest"), "Huber wins on Ridge.")
    referee("panel", "start", paper, *ONE_ROUND)
    tasks = finish(referee, paper, reviewer=only("r1-theory", *[{"issues": [WRONG_GAIN, bad]}] * 2))
    first, second = (task["prompt_text"] for task in tasks if task["id"] == "r1-theory")
    assert EVERY_TASK not in first
    assert EVERY_TASK in second
    result = referee("panel", "result", paper, "--json").json
    assert [len(issue["members"]) for issue in result["issues"]] == [1]
    assert [row["summary"] for row in result["dropped_no_quote"]] == [bad["summary"]]
    assert result["complete"]


def test_a_mended_quote_is_not_counted_as_dropped(referee, paper):
    answers = {"issues": [{**OVERCLAIM, "evidence_quote": "error"}]}, {"issues": [OVERCLAIM]}
    result = review(referee, paper, [], *ONE_ROUND, reviewer=only("r1-applied", *answers))
    assert (len(result["issues"]), result["dropped_no_quote"]) == (1, [])


def test_a_round_of_invented_quotes_is_neither_dry_nor_complete(referee, paper):
    result = review(referee, paper, [finding("The moon is made of green cheese, we find.")])
    assert result["issues"] == []
    assert [past["dry"] for past in result["per_round"]] == [False, False]
    assert not result["complete"]
    assert referee("gate", paper).out.startswith("NOT_READY_INCOMPLETE_REVIEW")


@pytest.mark.parametrize(
    "wrapping",
    ["Here you are:\n```json\n{}\n```\nDone {{}}.", "\ufeff{}", "Sure. {} Anything else?"],
)
def test_an_answer_may_come_wrapped(referee, paper, wrapping):
    loose = {**WRONG_GAIN, "severity": "Major", "effort": "a lot", "edit": None, "extra": 1}
    answer = wrapping.format(json.dumps({"issues": [loose]}))
    result = review(referee, paper, [], *ONE_ROUND, reviewer=only("r1-theory", answer))
    assert [issue["severity"] for issue in result["issues"]] == ["major"]


@pytest.mark.parametrize(
    "garbage",
    [
        "The paper is fine.",
        "[]",
        '{"issues": 3}',
        '{"issues": ["\\ud800"]}',
        '{"a":' * 100_000 + "}",
        "\0\1\2",
    ],
    ids=["prose", "list", "shape", "surrogate", "nesting", "binary"],
)
def test_garbage_ends_a_task_at_the_attempt_limit(referee, paper, garbage):
    result = review(referee, paper, [], *ONE_ROUND, reviewer=only("r1-theory", *[garbage] * 3))
    assert not result["complete"]
    assert "r1-theory" in result["incomplete_because"][0]


def test_a_half_written_answer_waits_however_often_it_is_polled(referee, paper):
    referee("panel", "start", paper, *ONE_ROUND)
    task = referee("panel", "next", paper, "--json").json["tasks"][0]
    whole = json.dumps({"issues": [WRONG_GAIN]})
    with Path(task["answer"]).open("w") as stream:
        stream.write(whole[:40])
        stream.flush()
        for _ in range(5):
            assert task["id"] in referee("panel", "next", paper).out
        stream.write(whole[40:])
    finish(referee, paper, reviewer=lambda *_: {"issues": []})
    assert len(referee("panel", "result", paper, "--json").json["issues"]) == 1


def test_the_most_severe_member_stands_for_its_group(referee, paper):
    mild = finding(EVERY_TASK, "Mild.", "nit")
    grave = finding(GAIN, "Grave.", "blocker", close_criterion="")

    def merger(_, items):
        return {"groups": [[item["id"] for item in items] + ["F-99"], [items[0]["id"]]]}

    (issue,) = review(referee, paper, [mild, grave], *ONE_ROUND, merger=merger)["issues"]
    assert (issue["severity"], issue["summary"], issue["evidence_quote"]) == (
        "blocker",
        "Grave.",
        GAIN,
    )
    assert issue["close_criterion"] == mild["close_criterion"]
    assert [site["quote"] for site in issue["sites"]] == [EVERY_TASK]
    assert len(issue["members"]) == 6


@pytest.mark.parametrize(("severity", "edits"), [("major", 1), ("minor", 0)])
def test_an_edit_is_taken_from_any_member_that_saw_a_serious_fault(referee, paper, severity, edits):
    edit = {"old": "every task", "new": "most tasks"}
    findings = [
        finding(EVERY_TASK, "First.", "blocker"),
        finding(EVERY_TASK, "Next.", severity, edit=edit),
    ]

    def merger(_, items):
        return {"groups": [[item["id"] for item in items]]}

    (issue,) = review(referee, paper, findings, *ONE_ROUND, merger=merger)["issues"]
    assert (issue["summary"], len(issue["edits"])) == ("First.", edits)


def test_forgotten_ids_stay_and_findings_without_a_criterion_go(referee, paper):
    findings = [WRONG_GAIN, OVERCLAIM, {**LEAK, "close_criterion": " N/A "}]
    result = review(referee, paper, findings, *ONE_ROUND, merger=lambda *_: {"groups": []})
    assert len(result["issues"]) == 2
    assert [row["summary"] for row in result["dropped_no_criterion"]] == [LEAK["summary"]]


def test_a_refutation_needs_a_counter_quote_from_the_paper(referee, paper):
    skeptic = verdicts(
        "misreading", "already", counter_quote="We never said any such thing at all."
    )
    (issue,) = review(referee, paper, [WRONG_GAIN], *ONE_ROUND, skeptic=skeptic)["issues"]
    assert issue["unverified"]
    assert [verdict["angle"] for verdict in issue["verdicts"]] == ["scope-or-severity"]


@pytest.mark.parametrize(
    ("repeat", "verified_again"),
    [({}, False), ({"severity": "blocker"}, True), ({"evidence_quote": EVERY_TASK}, True)],
)
def test_a_refuted_issue_returns_only_with_something_new(referee, paper, repeat, verified_again):
    def reviewer(task, _):
        return {"issues": [WRONG_GAIN | (repeat if task["id"].startswith("r2") else {})]}

    def skeptic(task, items):
        return verdicts("r1-")(task, items)

    result = review(referee, paper, [], "--dry-stop", "2", reviewer=reviewer, skeptic=skeptic)
    assert (len(result["issues"]), len(result["refuted"])) == (verified_again, not verified_again)


def test_the_adjudicator_sees_the_dissent_and_may_only_lower_severity(referee, paper):
    def triage(task, items):
        assert task["id"] == "adjudicator-1"
        assert [item["dissent"]["counter_quote"] for item in items] == [ELSEWHERE] * 3
        return {
            "decisions": [
                {"id": "I-01", "bucket": "drop", "reason": "No fault."},
                {
                    "id": "I-02",
                    "bucket": "fix-now",
                    "reason": ".",
                    "severity": "nit",
                    "same_cause_as": "I-03",
                },
                {"id": "I-03", "bucket": "fix-now", "reason": ".", "severity": "blocker"},
            ]
        }

    findings = [LEAK, WRONG_GAIN, OVERCLAIM]
    result = review(referee, paper, findings, skeptic=verdicts("misreading"), triage=triage)
    assert [(i["id"], i["severity"], i["bucket"], i["cause"]) for i in result["issues"]] == [
        ("I-01", "blocker", "drop", None),
        ("I-03", "minor", "fix-now", None),
        ("I-02", "nit", "fix-now", "I-03"),
    ]


def test_a_run_reviews_its_snapshot_and_start_does_not_discard_it(referee, paper):
    referee("panel", "start", paper, "--preset", "cheapest")
    main = paper / "main.tex"
    main.write_text(main.read_text().replace("40\\%", "30\\%"))
    assert "Resuming run 1" in referee("panel", "start", paper).out
    refused = referee("panel", "start", paper, "--preset", "thorough")
    assert (refused.status, "--restart" in refused.err) == (2, True)
    finish(referee, paper, reviewer=lambda *_: {"issues": [WRONG_GAIN]})
    assert len(referee("panel", "result", paper, "--json").json["issues"]) == 1


def test_a_run_that_changes_tier_is_logged_as_the_least_isolated(referee, paper):
    referee("panel", "start", paper, "--tier", "workflow")
    referee("panel", "start", paper, "--tier", "in-context")
    task = referee("panel", "next", paper, "--json").json["tasks"][0]
    Path(task["answer"]).write_text('{"issues": []}')
    referee("panel", "next", paper)
    referee("panel", "start", paper, "--tier", "subagents")
    assert referee("panel", "result", paper, "--json").json["tier"] == "in-context"


def test_mode_venue_and_language_reach_the_prompts(referee, workdir):
    referee("panel", "start", workdir, "--venue", "A journal of ponds", "--language", "Chinese")
    for task in finish(referee, workdir):
        if task["role"] != "merger":
            for words in ("is a proposal", "A journal of ponds", "in Chinese"):
                assert words in task["prompt_text"]


def test_every_file_and_reply_fits_and_the_whole_paper_arrives(referee, tmp_path):
    body = "\n\n".join(
        f"Paragraph {n} tells of the 池塘 and its many newts. " * 8 for n in range(1500)
    )
    folder = write_files(tmp_path, {"main.tex": latex(body)})
    referee("panel", "start", folder, "--max-rounds", "1")
    reply = referee("panel", "next", folder, "--json")
    assert len(reply.out.encode()) < 29_000
    tasks = finish(referee, folder)
    for task in tasks:
        for path in filter(None, [task["prompt"], task["items"], *task["reads"]]):
            assert Path(path).stat().st_size < 29_000
    read = "".join(text_of(task) for task in tasks if task["id"].startswith("r1-theory"))
    assert read.strip() == referee("text", folder).out.strip()


def test_next_before_start_names_the_cause_and_writes_nothing(referee, paper):
    outcome = referee("panel", "next", paper)
    assert (outcome.status, "panel start" in outcome.err) == (2, True)
    assert referee("panel", "start", paper, "--dry-run").out.startswith("Estimate")
    assert not (paper / ".referee").exists()
