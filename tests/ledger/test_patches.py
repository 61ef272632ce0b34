import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.errors import RefereeError
from referee.findings import Replacement
from referee.ledger.log import editing
from referee.ledger.patches import apply_edits, revert_patch
from referee.ledger.workspace import Workspace
from referee.manuscript.discover import find_paper
from tests.flaws import EVERY_TASK, GAIN, GAIN_ARITHMETIC, OVERCLAIM, WRONG_GAIN
from tests.scripted import finding, finish, review
from tests.support import contents, edit, latex, write_files


@pytest.fixture
def patch(referee, paper):
    referee("add", paper, "--quote", EVERY_TASK, "--summary", "Too strong.")
    return lambda old, new: referee("patch", paper, "I-01", "--old", old, "--new", new)


def test_a_patch_changes_only_its_text_and_reverts(referee, paper, patch):
    before = contents(paper)
    assert patch("on every task", "on two of three tasks").status == 0
    assert contents(paper) == before | {
        "main.tex": before["main.tex"].replace(b"on every task", b"on two of three tasks")
    }
    assert referee("revert", paper, "i-1").status == 0
    assert contents(paper) == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("on no task", "x", "not in the source"),
        ("gradient", "x", "times"),
        ("", "x", "empty"),
        ("on every task", "on every task", "the same"),
        ("on every task", "on Table~\\ref{tab:none}", "tab:none"),
        ("on every task", "on every task~\\cite{madeup}", "madeup"),
        ("on every task", "on every task (Marsh et al., 2019)", "2019"),
        ("on every task", "on 87.3\\% of tasks", "87.3"),
        ("on every task", "on \\emph{most tasks", "unbalanced"),
        ("on every task", "on $n tasks", "unbalanced"),
        ("on every task", "on 5% of tasks", "bare %"),
        ("on every task", "on task_one", "bare _"),
        ("on every task", "for every \\eta", "write $\\eta$"),
        ("on every task", "for every α", "pdfLaTeX rejects"),
        ("on every task", "on Sine & Spiral", "bare &"),
        ("on every task", "on \x0crac{1}{2} of them", "control character"),
        ("on every task", "on \\immediate\\write18{ls} every task", "\\write"),
        ("on every task", "on $2 \times 2$ tasks", "control character"),
        ("\\label{tab:error}", "", "tab:error"),
        ("@book{nesterov2004,", "@misc{new, title={T}}\n@book{nesterov2004,", "adds a reference"),
    ],
)
def test_a_harmful_patch_is_refused(paper, patch, old, new, cause):
    before = contents(paper)
    outcome = patch(old, new)
    assert outcome.status == 2
    assert cause in outcome.err
    assert contents(paper) == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("by 40\\%", "to 35\\%"),
        ("on every task", "on Sine and Spiral (Table~\\ref{tab:error}, 0.33 and 0.41)"),
        ("x_t + \\eta", "x_t - \\eta"),
        ("on every task", "on\n\tmost tasks"),
        ("on every task", "on each task~\\cite{huber1964} with $c_1 = 2$"),
    ],
)
def test_a_sourced_patch_is_applied(patch, old, new):
    assert patch(old, new).err == ""


@pytest.mark.parametrize(
    ("derivation", "status"),
    [
        ("100 * (0.50 - 0.35) / 0.50", 0),
        ("1 / 0; 100 - 100 * 0.35 / 0.5", 0),
        ("100 * (0.50 - 0.38) / 0.50", 2),
        ("100 * 0.3", 2),
        ("10 ** 10 ** 10 ** 10", 2),
        ("len('x') * 30", 2),
    ],
)
def test_a_new_number_must_follow_from_the_papers_own(referee, paper, patch, derivation, status):
    change = ("--old", "by 40", "--new", "by 30", "--derivation", derivation)
    assert referee("patch", paper, "I-01", *change).status == status


def test_several_replacements_apply_all_or_none(referee, paper, patch, tmp_path):
    before, listing = contents(paper), tmp_path / "edits.json"
    edits = [{"old": "every task", "new": "most tasks"}, {"old": "the the", "new": "the"}]
    listing.write_text(json.dumps([*edits, {"old": "absent words", "new": "x"}]))
    assert referee("patch", paper, "I-01", "--from", listing).status == 2
    assert contents(paper) == before
    listing.write_text(json.dumps(edits))
    assert referee("patch", paper, "I-01", "--from", listing).status == 0
    assert sum(data != before[name] for name, data in contents(paper).items()) == 2


def test_only_fix_now_issues_are_patched(referee, paper, patch):
    referee("triage", paper, "I-01", "author-required")
    assert "only fix-now" in patch("every task", "most tasks").err


def test_revert_keeps_later_edits_and_stops_at_a_conflict(referee, paper, patch):
    main = paper / "main.tex"
    original = main.read_text()
    patch("every task", "most tasks")
    main.write_text(main.read_text().replace("is fragile", "is brittle"))
    assert referee("revert", paper, "P-1").status == 0
    assert main.read_text() == original.replace("is fragile", "is brittle")

    patch("every task", "most tasks")
    edited = main.read_text().replace("most tasks", "some tasks")
    main.write_text(edited)
    assert "has been edited" in referee("revert", paper, "P-02").err
    assert main.read_text() == edited


def test_a_read_only_file_is_left_alone(paper, patch):
    (paper / "main.tex").chmod(0o444)
    assert "read-only" in patch("every task", "most tasks").err


@settings(max_examples=25)
@given(
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    last_line=st.sampled_from(["", "\n", "% no line end"]),
)
def test_every_other_byte_stays(tmp_path_factory, encoding, line_end, last_line):
    def saved(words):
        text = latex(f"Le café près de la rivière est fermé.  \n{words}\tà côté.") + last_line
        mark = "\ufeff" * (encoding == "utf-16-be")
        return (mark + text.replace("\n", line_end)).encode(encoding)

    folder = write_files(
        tmp_path_factory.mktemp("paper"), {"main.tex": saved("Frogs sing\nat dusk")}
    )
    (folder / "main.tex").chmod(0o640)
    paper = find_paper(folder)
    patch = apply_edits(paper, [Replacement("sing\nat dusk", "rêvent\nat\ndawn")], reason="test")
    assert (folder / "main.tex").read_bytes() == saved("Frogs rêvent\nat\ndawn")
    assert (folder / "main.tex").stat().st_mode & 0o777 == 0o640
    with editing(Workspace(paper)) as books:
        revert_patch(books, patch)
    assert (folder / "main.tex").read_bytes() == saved("Frogs sing\nat dusk")


def test_a_character_that_the_encoding_lacks_is_refused(tmp_path):
    source = latex("Frogs sing at dusk.", "\\usepackage[latin1]{inputenc}")
    paper = find_paper(write_files(tmp_path, {"main.tex": source}))
    with pytest.raises(RefereeError, match="write it as a command"):
        apply_edits(paper, [Replacement("sing", "rêvent")], reason="test")


@pytest.mark.parametrize(
    ("filed", "old", "new", "in_source"),
    [
        (WRONG_GAIN, "by 40%", "by 30%", "descent by 30\\%."),
        (OVERCLAIM, "every task", "two tasks", "error on two tasks that"),
        (
            finding("x_{t+1} = x_t + \\eta \\, \\alpha_t \\, g_t"),
            "x_t + \\eta",
            "x_t - \\eta",
            "x_t - \\eta",
        ),
        (WRONG_GAIN, "by 40%", "by 37%", None),
        (OVERCLAIM, "every task", "the tasks of Table 1", None),
        (finding(f"Leash {GAIN}"), "Leash", "Lead", None),
    ],
)
def test_a_reviewers_edit_is_kept_only_where_it_is_exact(
    referee, paper, filed, old, new, in_source
):
    filed = filed | {"edit": {"old": old, "new": new, "derivation": GAIN_ARITHMETIC}}
    (issue,) = review(referee, paper, [filed], "--preset", "cheapest")["issues"]
    assert bool(issue["edits"]) == bool(in_source)
    for made in issue["edits"]:
        assert in_source in (paper / made["file"]).read_text().replace(made["old"], made["new"])


def test_a_patch_cannot_pull_a_line_into_a_comment(paper, patch):
    edit(paper / "main.tex", "that we tried.", "that we tried. % check this")
    assert "into a comment" in patch("this\nWe have not", "this We have not").err


def test_the_gate_waits_until_a_patch_has_been_read(referee, paper):
    review(referee, paper, [OVERCLAIM], "--preset", "cheapest")
    assert referee("gate", paper).status == 0
    referee("patch", paper, "I-01", "--old", "every task", "--new", "any task at all")
    assert referee("gate", paper, "--json").json["verdict"] == "NOT_READY_INCOMPLETE_REVIEW"
    referee("close", paper)
    finish(referee, paper)
    assert referee("gate", paper).status == 0


def test_no_fixer_is_paid_for_a_read_only_paper(referee, paper, patch):
    (paper / "main.tex").chmod(0o444)
    outcome = referee("fix", paper)
    assert (outcome.status, outcome.err) == (2, "referee: main.tex is read-only\n")


def test_an_argument_that_is_not_utf_8_is_named_and_loses_nothing(referee, paper, patch):
    outcome = referee("reply", paper, "I-01", "caf\udce9")
    assert (outcome.status, "not valid UTF-8" in outcome.err) == (2, True)
    assert len(referee("issues", paper, "--json").json) == 1
