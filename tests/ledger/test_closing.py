"""Fixing, closing, the gate and the log."""

import json
import re

import pytest

from tests.flaws import EVERY_TASK, GAIN, GAIN_ARITHMETIC, LEAK, OVERCLAIM, WRONG_GAIN
from tests.scripted import finding, finish, review, text_of
from tests.support import contents, edit

QUICK = ("--preset", "cheapest")
GAIN_EDIT = {"old": "by 40", "new": "by 30", "derivation": GAIN_ARITHMETIC}
FIXED_GAIN = GAIN.replace("40", "30")


def fixes(*edits):
    def fixer(_, items):
        return {"fixes": [{"id": item["id"], "reason": "Why.", "edits": edits} for item in items]}

    return fixer


def closes(*snippets):
    def closer(_, items):
        closure = {"met": bool(snippets), "reason": "Read.", "snippets": snippets}
        return {"closures": [{"id": item["id"], **closure} for item in items]}

    return closer


def statuses(referee, paper):
    return {
        issue["id"]: issue["status"] for issue in referee("issues", paper, "--all", "--json").json
    }


def verdict(referee, paper, *options):
    gate = referee("gate", paper, "--json", *options)
    assert gate.status == (gate.json["verdict"] != "READY")
    return gate.json["verdict"]


def log_of(referee, paper):
    return next(paper.rglob("5_review.io.md")).read_text(encoding="utf-8")


def test_fix_close_regate_and_reopen(referee, paper):
    review(referee, paper, [WRONG_GAIN], *QUICK)
    assert verdict(referee, paper) == "NOT_READY_NUMBERS"
    assert "Not re-gated yet" in log_of(referee, paper)

    referee("fix", paper)
    finish(referee, paper, fixer=fixes(GAIN_EDIT), closer=closes(FIXED_GAIN))
    assert statuses(referee, paper) == {"I-01": "closed"}
    assert verdict(referee, paper) == "READY"
    assert referee("regate", paper).status == 0
    log = log_of(referee, paper)
    assert re.search(r"Linters green at \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", log)
    assert f"closed; now reads `{FIXED_GAIN}`" in log

    edit(paper / "main.tex", "by 30", "by 35")
    assert statuses(referee, paper) == {"I-01": "open"}
    assert verdict(referee, paper) == "NOT_READY_NUMBERS"
    assert "STALE" in log_of(referee, paper)
    assert "green" not in log_of(referee, paper)


def test_a_patch_alone_closes_nothing(referee, paper):
    review(referee, paper, [WRONG_GAIN], *QUICK)
    assert referee("close", paper, "I-01").status == 1
    referee("patch", paper, "I-01", *(f"--{name}={text}" for name, text in GAIN_EDIT.items()))
    assert statuses(referee, paper) == {"I-01": "open"}
    for closer in (closes("a snippet that is nowhere in this paper"), closes()):
        referee("close", paper)
        assert finish(referee, paper, closer=closer)
        assert statuses(referee, paper) == {"I-01": "open"}


def test_a_hand_edit_closes_too_and_a_deletion_reopens_when_undone(referee, paper):
    review(referee, paper, [OVERCLAIM], *QUICK)
    original = (paper / "main.tex").read_bytes()
    edit(paper / "main.tex", f"\\method{{}} {EVERY_TASK}.\n", "")
    referee("close", paper)
    finish(referee, paper, closer=closes("We have not studied stochastic gradients."))
    assert statuses(referee, paper) == {"I-01": "closed"}
    assert verdict(referee, paper) == "READY"
    (paper / "main.tex").write_bytes(original)
    assert statuses(referee, paper) == {"I-01": "open"}


def test_a_refused_fix_goes_back_and_a_declined_one_goes_to_the_author(referee, paper):
    review(referee, paper, [WRONG_GAIN], *QUICK)
    before = contents(paper)
    fixers = iter([fixes(GAIN_EDIT | {"new": "by 77.7"}), fixes()])
    referee("fix", paper)
    tasks = finish(referee, paper, fixer=lambda *asked: next(fixers)(*asked))
    assert "77.7" in tasks[1]["prompt_text"]
    assert referee("issues", paper, "--json").json[0]["bucket"] == "author-required"
    assert contents(paper) == before


def test_a_proposal_changes_nothing_and_the_fixer_sees_no_comments(referee, paper):
    review(referee, paper, [WRONG_GAIN], *QUICK)
    before = contents(paper)
    referee("fix", paper, "--propose")
    (task,) = finish(referee, paper, fixer=fixes(GAIN_EDIT))
    assert "\\newcommand{\\method}" in text_of(task)
    assert "deliberate faults" not in text_of(task)
    assert referee("issues", paper, "--json").json[0]["edits"] == [GAIN_EDIT]
    assert contents(paper) == before


@pytest.mark.parametrize(
    ("category", "severity", "expected"),
    [
        ("mathematics", "blocker", "NOT_READY_MATHEMATICS"),
        ("claims", "major", "NOT_READY_CLAIMS"),
        ("methods", "major", "NOT_READY_AUTHOR_INPUT"),
        ("manual-check", "minor", "NOT_READY_MANUAL_CHECK"),
        ("claims", "minor", "READY"),
    ],
)
def test_the_gate_names_the_cause(referee, paper, category, severity, expected):
    filed = finding(EVERY_TASK, severity=severity, category=category)
    review(referee, paper, [filed], *QUICK, triage=lambda *_: {"decisions": []})
    assert verdict(referee, paper) == expected
    assert verdict(referee, paper, "--mechanical-only") == "READY"
    referee("resolve", paper, "I-01", "--note", "Checked.")
    assert verdict(referee, paper) == "READY"


def test_the_gate_is_never_ready_without_a_review_of_this_text(referee, paper, tmp_path):
    (tmp_path / "empty").mkdir()
    assert referee("gate", tmp_path / "empty", "--mechanical-only").status == 2
    assert verdict(referee, paper) == "NOT_READY_INCOMPLETE_REVIEW"
    referee("panel", "start", paper, *QUICK)
    assert verdict(referee, paper) == "NOT_READY_INCOMPLETE_REVIEW"
    finish(referee, paper, reviewer=lambda *_: {"issues": []})
    assert verdict(referee, paper) == "READY"

    edit(paper / "main.tex", "\\section{Conclusion}", "% a comment\n\\section{Conclusion}")
    edit(paper / "refs.bib", "{Kluwer}", "{Kluwer Academic}")
    assert verdict(referee, paper) == "READY"
    edit(paper / "main.tex", "We have not studied", "It also works for")
    assert verdict(referee, paper) == "NOT_READY_INCOMPLETE_REVIEW"
    edit(paper / "sections/method.tex", "\\label{lem:descent}", "")
    assert verdict(referee, paper) == "NOT_READY_SOURCE_OR_BUILD"
    assert referee("regate", paper).status == 1
    assert "Linters RED" in log_of(referee, paper)


def test_a_patch_does_not_launder_a_hand_edit_beside_it(referee, paper):
    review(referee, paper, [OVERCLAIM], *QUICK)
    edit(paper / "main.tex", "We have not studied", "It also works for")
    referee("patch", paper, "I-01", "--old", "every task", "--new", "most tasks")
    assert verdict(referee, paper) == "NOT_READY_INCOMPLETE_REVIEW"


def test_a_second_review_tells_fixed_open_returned_and_new_apart(referee, paper):
    nit = finding("Gradient descent is fragile when", "Vague.", "nit")
    review(referee, paper, [LEAK, WRONG_GAIN, OVERCLAIM, nit], *QUICK)
    referee("triage", paper, "I-04", "wont-fix")
    edit(paper / "main.tex", "by 40", "by 30")
    edit(paper / "main.tex", "that we tried", "that we ran")
    referee("close", paper, "I-02", "I-03")
    finish(referee, paper, closer=closes(FIXED_GAIN))

    def merger(_, items):
        words = ("Huber", "Vague", "Loose")
        return {"groups": [[i["id"] for i in items if word in i["summary"]] for word in words]}

    again = [
        finding("has the lowest error on every task", "Still, Huber is better on one."),
        finding("when a few gradients are very large", "Vague, in other words.", "major"),
        finding("costs one norm for each iteration", "Loose."),
    ]
    review(referee, paper, again, *QUICK, "--full", merger=merger)
    assert statuses(referee, paper) == {
        "I-01": "open", "I-02": "closed", "I-03": "open", "I-04": "dropped", "I-05": "open",
    }  # fmt: skip
    history = referee("report", paper, "--format", "json").json["history"]
    assert history == {
        "fixed": ["I-02"],
        "still_open": ["I-01"],
        "came_back": ["I-03"],
        "new": ["I-05"],
    }


def test_a_second_review_reads_only_what_changed_and_what_depends_on_it(referee, paper):
    review(referee, paper, [], *QUICK)
    edit(paper / "sections/method.tex", "\\leq 1/L$ then\n$f", "\\leq 2/L$ then\n$f")
    assert "1 changed passage" in referee("panel", "start", paper, *QUICK).out
    (task,) = finish(referee, paper, reviewer=lambda *_: {"issues": []})
    for needed in ("2/L", "By smoothness", "Summing Lemma 1", "is $L$-Lipschitz"):
        assert needed in text_of(task)
    assert "hidden layer" not in text_of(task)
    assert verdict(referee, paper) == "READY"


def test_the_author_can_reinstate_a_refuted_finding(referee, paper):
    def skeptic(_, items):
        refutation = {"refuted": True, "reason": "No.", "counter_quote": EVERY_TASK}
        return {"verdicts": [{"id": item["id"], **refutation} for item in items]}

    (refuted,) = review(referee, paper, [WRONG_GAIN], skeptic=skeptic)["refuted"]
    assert referee("triage", paper, refuted["id"], "fix-now").status == 0
    assert statuses(referee, paper) == {"I-01": "open"}


def test_the_suites_log_keeps_other_stages_lines_and_text_stays_text(referee, workdir):
    index = workdir / "logs/index.md"
    index.write_bytes("# Étapes déjà terminées\r\n- [0 route](0_route.io.md)".encode())
    hostile = "a | b\n## OUTPUT\n<script>x</script> \x1b[2J ![x](http://example.org)"

    def reviewer(task, _):
        quote = " ".join(text_of(task).split("\n\n")[1].split()[:8])
        return {"issues": [finding(quote, close_criterion=hostile)]}

    review(referee, workdir, [], *QUICK, reviewer=reviewer)
    assert referee("regate", workdir).status == 0
    log = (workdir / "logs/5_review.io.md").read_text(encoding="utf-8")
    assert re.findall("^## (.*)", log, re.MULTILINE) == ["INPUT", "DECISIONS", "OUTPUT"]
    row = next(line for line in log.splitlines() if line.startswith("| I-01"))
    assert len(re.findall(r"(?<!\\)\|", row)) == 8
    assert not re.search(r"(?<!\\)<script|\x1b|!\[", log)
    linters = json.loads(log.split("```json")[1].split("```")[0])
    assert linters["draft_lint"] == linters["citations_lint"] == {"ok": True, "n": 0}
    assert index.read_bytes().decode().split("\r\n")[1:] == [
        "- [0 route](0_route.io.md)", "- [5 review](5_review.io.md)", "",
    ]  # fmt: skip


def test_a_skip_is_recorded_after_the_other_stages_lines(referee, workdir):
    route = workdir / "logs/0_route.io.md"
    before = route.read_text()
    assert referee("review", workdir, "--skip", "a quick draft").status == 0
    assert route.read_text().startswith(before)
    assert route.read_text().endswith("a quick draft\n")
