import io
import sys

import pytest

from tests.scripted import finding, finish, text_of
from tests.support import latex, write_files

WIDE = "Text reminders reduce missed appointments in every age group"
BODY = rf"""{WIDE} \cite{{trial}}.
One study of reminders enrolled 2,400 patients \cite{{trial}}.
Letters cost more than messages do \cite{{post}}.
\bibliography{{refs}}"""
BIB = """@article{trial, title={Text reminders and missed appointments}, year=2021}
@article{post, title={The cost of postal reminders in primary care}, year=2015}"""
CONFINED = "The reduction was confined to patients under 65"
ENROLLED = "We enrolled 2,400 patients at six clinics"
TRIAL = f"# Text reminders and missed appointments\n\n{ENROLLED}. Reminders helped. {CONFINED}.\n"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def paper(tmp_path):
    return write_files(tmp_path / "paper", {"main.tex": latex(BODY), "refs.bib": BIB})


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path / "texts", {"a.md": TRIAL, "b.md": "# Notes\n\nA stamp is dear.\n"})


def verdict(claim, verdict, quote):
    return {"claim": claim, "verdict": verdict, "source_quote": quote, "reason": "Compared."}


def assess(referee, paper, folder, *answers):
    referee("sources", paper, folder, "--yes")
    referee("assess", paper, "sources")
    replies = iter(answers)
    seen = finish(referee, paper, reviewer=lambda task, items: {"issues": [], **next(replies)})
    return referee("assess", paper, "--result", "--json").json, seen


def test_a_proposal_counts_only_once_confirmed(referee, paper, folder):
    proposed = referee("sources", paper, folder)
    assert proposed.status == 1 and "a.md looks like [trial]" in proposed.out
    assert referee("sources", paper, "--json").json["confirmed"] == {}
    confirmed = referee("sources", paper, folder, "POST=b.md", "--yes", "--json")
    assert (confirmed.status, confirmed.json["confirmed"]) == (0, {"post": "b.md", "trial": "a.md"})
    assert referee("sources", paper, "--forget", "post", "--json").json["without_source"] == [
        "post"
    ]


@pytest.mark.parametrize("reply", ["y", "n"])
def test_at_a_terminal_each_match_is_asked_about(referee, paper, folder, monkeypatch, reply):
    monkeypatch.setattr(sys, "stdin", Terminal(f"{reply}\n"))
    assert ("Confirmed: [trial]" in referee("sources", paper, folder).out) == (reply == "y")


def test_a_stated_match_outranks_a_proposal(referee, paper, folder):
    result = referee("sources", paper, folder, "post=a.md", "--yes", "--json")
    assert result.json["confirmed"] == {"post": "a.md"}


@pytest.mark.parametrize(
    ("given", "cause"),
    [("trail=a.md", "did you mean trial"), ("post=c.md", "no such file"), ("x", "one folder")],
)
def test_a_mistake_confirms_nothing(referee, paper, folder, given, cause):
    assert cause in referee("sources", paper, folder, given, "--yes").err
    assert referee("sources", paper, "--json").json["confirmed"] == {}


def test_without_sources_no_model_is_asked_and_it_is_not_green(referee, paper):
    result = referee("assess", paper, "sources")
    assert result.status == 1
    assert "Unverifiable" in result.out and "3 of 3 citations" in " ".join(result.out.split())
    assert finish(referee, paper) == []


def test_verdicts_with_quotes_from_the_source_count(referee, paper, folder):
    support = [verdict("C-1", "partly", CONFINED), verdict("C-2", "supported", ENROLLED)]
    result, seen = assess(referee, paper, folder, {"support": support})
    assert CONFINED in text_of(seen[0]) and "against [post]" not in text_of(seen[0])
    [issue] = result["issues"]
    assert issue["evidence_quote"].startswith(WIDE) and issue["severity"] == "minor"
    assert CONFINED in issue["summary"] and "a.md:3" in issue["summary"]
    assert ENROLLED in result["confirmed"][0]["text"]
    assert ["(post)" in note["text"] for note in result["not_checked"]] == [True]


def test_a_quote_that_is_not_in_the_source_goes_back_and_then_never_counts(referee, paper, folder):
    first = [
        verdict("C-1", "unsupported", WIDE),
        verdict("C-2", "supported", "We had 2,400 of them"),
    ]
    second = [verdict("C-1", "unsupported", CONFINED), first[1]]
    result, seen = assess(referee, paper, folder, {"support": first}, {"support": second})
    assert "must come from [trial]" in seen[1]["prompt_text"]
    assert [issue["severity"] for issue in result["issues"]] == ["major"]
    assert result["confirmed"] == []
    assert sum("No verdict" in note["text"] for note in result["not_checked"]) == 1


def test_a_finding_from_memory_is_no_verdict(referee, paper, folder):
    answer = {"issues": [finding(WIDE)], "confirmed": ["All is supported."]}
    result, _ = assess(referee, paper, folder, answer, answer)
    assert (result["issues"], result["confirmed"], result["complete"]) == ([], [], False)
