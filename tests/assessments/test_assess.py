import sys
from pathlib import Path

import pytest

from tests.flaws import GAIN, WRONG_GAIN
from tests.scripted import finding, finish
from tests.support import REPOSITORY, contents, edit, latex, write_files

SCRIPTED = f"{sys.executable} -S {REPOSITORY / 'tests/scripted.py'}"
FIGURES = r"""
The error falls with the size of the sample.
\begin{figure}\includegraphics{plot}\caption{Error by size.}\end{figure}
\begin{figure}\includegraphics{old.eps}\caption{The apparatus.}\end{figure}
"""


def files(*findings, **more):
    return lambda task, items: {"issues": list(findings), **more}


def tasks(referee, paper):
    return referee("panel", "next", paper, "--json").json["tasks"]


def gaps(referee, paper):
    notes = referee("panel", "result", paper, "--json").json["not_checked"]
    return " ".join(note["text"] for note in notes)


def test_findings_go_through_the_one_pipeline_and_judges_know_the_remit(referee, paper):
    started = referee("assess", paper, "Check-Tone")
    assert "model calls" in started.out and "panel next" in started.out
    invented = finding("These words are nowhere in the paper at all.")
    seen = finish(referee, paper, reviewer=files(WRONG_GAIN, invented, confirmed=["It is civil."]))
    judges = [task for task in seen if task["role"] in ("skeptic", "triage")]
    assert len(judges) == 4
    assert all("Advocacy and tone" in task["prompt_text"] for task in judges)
    result = referee("assess", paper, "--result", "--json")
    assert result.status == 1
    assert [issue["raised_by"] for issue in result.json["issues"]] == [["check-tone"]]
    assert (result.json["rounds_run"], len(result.json["dropped_no_quote"])) == (1, 1)
    assert "It is civil." in referee("assess", paper, "--result").out


def test_an_assessment_is_no_review_for_the_gate(referee, paper):
    referee("assess", paper, "tone")
    finish(referee, paper, reviewer=files())
    assert referee("assess", paper, "--result").status == 0
    assert "the panel has not reviewed" in referee("gate", paper, "--json").out


def test_inference_has_three_passes_and_then_the_adjudicator(referee, paper):
    referee("assess", paper, "inference")
    seen = finish(referee, paper, reviewer=files(WRONG_GAIN))
    readers = [task["prompt_text"] for task in seen if task["role"] == "reviewer"]
    assert [f"reader {n} of 3" in text for n, text in enumerate(readers, 1)] == [True] * 3
    [issue] = referee("panel", "result", paper, "--json").json["issues"]
    assert (issue["decided_by"], len(issue["raised_by"])) == ("adjudicator", 3)


@pytest.mark.parametrize(("name", "edits"), [("concision", 1), ("headings", 0)])
def test_only_an_assessment_that_proposes_edits_keeps_them(referee, paper, name, edits):
    referee("assess", paper, name)
    finish(referee, paper, reviewer=files(finding(GAIN, edit={"old": "lowers", "new": "cuts"})))
    [issue] = referee("panel", "result", paper, "--json").json["issues"]
    assert len(issue["edits"]) == edits


def test_reviewer_2_prints_its_report(referee, paper):
    referee("assess", paper, "reviewer 2")
    finish(referee, paper, reviewer=files(report="## Rebuttal\n\nIt holds."))
    assert "## Rebuttal\n\nIt holds." in referee("assess", paper, "--result").out


def test_with_a_host_it_runs_to_the_end_and_edits_nothing(referee, workdir):
    before = {name: data for name, data in contents(workdir).items() if "logs/" not in name}
    result = referee("assess", workdir, "tone,concision", "--host-command", SCRIPTED, "--json")
    assert result.json["done"] and result.json["assessments"] == ["concision", "tone"]
    assert "model calls" in result.err
    assert before.items() <= contents(workdir).items()


def test_the_same_command_resumes_and_another_does_not_discard_it(referee, paper):
    referee("assess", paper, "tone", "notation")
    assert "Resuming run 1" in referee("assess", paper, "notation", "tone").out
    assert "unfinished" in referee("assess", paper, "headings").err
    assert "unfinished" in referee("panel", "start", paper).err
    assert "Run 2" in referee("assess", paper, "headings", "--restart").out


def test_mistakes_are_named_and_an_estimate_writes_nothing(referee, paper):
    assert "did you mean proofs" in referee("assess", paper, "proof").err
    assert "--list" in referee("assess", paper).err
    assert "no pack or file" in referee("assess", paper, "proofs", "--pack", "biology").err
    assert referee("assess", paper, "proofs", "--dry-run", "--json").json["run"] is None
    assert not list(paper.rglob("ledger.json"))


@pytest.mark.parametrize("online", [False, True])
def test_a_reader_may_search_only_with_consent(referee, paper, online):
    referee("assess", paper, "novelty", "tone", *["--online"] * online)
    novelty, tone = tasks(referee, paper)
    assert (novelty["web"], tone["web"]) == (online, False)
    assert ("## Searching the web" in Path(novelty["prompt"]).read_text()) == online
    assert ("needs --online" in gaps(referee, paper)) != online


def test_pictures_are_shown_or_said_to_be_unseen(referee, tmp_path):
    source = latex(FIGURES, r"\usepackage{graphicx}")
    paper = write_files(tmp_path, {"main.tex": source, "plot.png": b"\x89PNG", "old.eps": "%!PS"})
    referee("assess", paper, "figures-tables")
    [task] = tasks(referee, paper)
    assert [Path(image).name for image in task["images"]] == ["plot.png"]
    assert "Figure 2" in gaps(referee, paper) and "Figure 1" not in gaps(referee, paper)
    headless = referee("assess", paper, "figures-tables", "--restart", "--host-command", SCRIPTED)
    assert "pictures were not seen" in headless.out


def test_a_profile_seats_the_panel_and_its_assessments_in_one_run(referee, paper):
    assert referee("panel", "start", paper, "--profile", "standard").status == 0
    assert "Resuming" in referee("panel", "start", paper, "--profile", "standard").out
    assert "unfinished" in referee("panel", "start", paper, "--profile", "arxiv").err
    ids = {task["id"] for task in finish(referee, paper, reviewer=files(WRONG_GAIN))}
    assert {"r1-theory", "r2-theory", "r1-check-methods"} <= ids
    assert "r2-check-methods" not in ids
    assert "the panel has not reviewed" not in referee("gate", paper, "--json").out


def test_an_option_outranks_the_profile(referee, paper):
    def preset(*options):
        started = referee("panel", "start", paper, "--dry-run", "--json", *options)
        return started.json["settings"]["preset"]

    assert preset("--profile", "quick") == "cheapest"
    assert preset("--profile", "quick", "--preset", "thorough") == "thorough"


def test_a_profiles_further_rules_file_issues_until_they_are_fixed(referee, tmp_path):
    remark = "% TODO: the reviewers will hate this, and I do not believe the proof myself\n"
    paper = write_files(tmp_path, {"main.tex": latex(f"Cats sleep a lot.\n{remark}")})

    def statuses():
        options = ("--profile", "arxiv", "--host-command", SCRIPTED, "--json")
        issues = referee("review", paper, *options).json["issues"]
        return [issue["status"] for issue in issues if issue["rule"] == "private_comment"]

    assert statuses() == ["open"]
    edit(paper / "main.tex", remark, "")
    assert statuses() == ["resolved"]
