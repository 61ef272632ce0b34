import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.panel.comparison.pairing import pair_up
from tests.support import EXAMPLES, edit, latex, program, write_files

OLD = EXAMPLES / "flawed-paper"
TIDES = "The tides rise twice a day along the whole northern coast of the island."
BIRDS = "Many birds nest on the cliffs, where no fox has ever been seen to climb."
RAINS = "Autumn rains fill the reservoirs that supply every village in the valley."


@pytest.fixture
def compared(referee, tmp_path):
    def run(old, new, suffix="md"):
        write_files(tmp_path, {f"old.{suffix}": old, f"new.{suffix}": new})
        outcome = referee(
            "compare", *(tmp_path / f"{n}.{suffix}" for n in ("old", "new")), "--json"
        )
        assert outcome.status == 0, outcome.err
        return outcome.json

    return run


def named(differences):
    return [(d["status"], (d["new"] or d["old"])["name"]) for d in differences]


def edits(differences):
    return [(e["removed"], e["added"]) for d in differences for e in d["edits"]]


def test_a_paper_does_not_differ_from_itself_rewrapped(referee, paper):
    edit(paper / "main.tex", "large.\nWe study", "large. We\n  study % a comment\n")
    edit(paper / "sections/method.tex", "$c > 0$", "$c>0$")
    assert referee("compare", OLD, paper).out == "No differences.\n"


def test_each_kind_of_change_is_told(referee, paper):
    edit(paper / "main.tex", "by 40\\%", "by 30\\%")
    edit(paper / "sections/method.tex", "x_t + \\eta", "x_t - \\eta")
    edit(paper / "sections/method.tex", "for some real", "for some finite")
    edit(paper / "sections/experiments.tex", "\\cite{huber1964}", "")
    found = referee("compare", OLD, paper, "--json").json
    assert named(found["equations"]) == [("changed", "Equation 1")]
    assert edits(found["equations"]) == [("+", "-")]
    assert named(found["theorems"]) == [("changed", "Assumption 1")]
    assert [(n["old"]["text"], n["new"]["text"]) for n in found["numbers"]] == [("40%", "30%")]
    assert named(found["citations"]) == [("removed", "huber1964")]
    assert "Section 3 (Conclusion)" not in dict(map(reversed, named(found["sections"])))
    text = referee("compare", OLD, paper).out
    assert "[-real-]{+finite+}" in text
    assert "40% → 30%" in text


def test_renumbering_and_renamed_labels_are_no_change(referee, paper):
    added = (
        "\\section{Setting}\nEvery vector is a column.\n"
        "\\begin{lemma}Each norm is convex.\\begin{equation}a=b\\end{equation}\\end{lemma}\n"
    )
    edit(paper / "main.tex", "\\input{sections/method}", added + "\\input{sections/method}")
    edit(paper / "sections/method.tex", "lem:descent", "lem:decrease")
    for name in ("refs.bib", "sections/experiments.tex"):
        edit(paper / name, "huber1964", "huber64")
    found = referee("compare", OLD, paper, "--json").json
    assert named(found["sections"]) == [("added", "Section 1 (Setting)")]
    assert named(found["theorems"]) == [("added", "Lemma 1")]
    assert named(found["equations"]) == [("added", "Equation 1")]
    assert {passage["status"] for passage in found["passages"]} == {"added"}
    assert found["numbers"] == found["citations"] == []


def test_roman_lettered_and_foreign_numbers_are_no_change(compared):
    preamble = (
        "\\usepackage{amsmath}\\renewcommand{\\thesection}{\\Roman{section}}"
        "\\newtheorem{lemma}{Lemma}[section]"
    )
    body = (
        f"\\section{{Sea}}\\begin{{lemma}}{TIDES}\\end{{lemma}}\n\n"
        "\\begin{subequations}\\begin{align}x&=y\\\\y&=z\\end{align}\\end{subequations}\n\n"
        "As in Sections I, II of their book, and in our Section~\\ref{here}.\\label{here}"
    )
    added = f"\\section{{Land}}{BIRDS}\\begin{{equation}}a<b\\end{{equation}}\n\n"
    found = compared(latex(body, preamble), latex(added + body, preamble), "tex")
    assert [passage["status"] for passage in found["passages"]] == ["added", "added"]


def test_a_reference_to_something_else_is_a_change(compared):
    body = "\\section{A}\\label{a}\n%s\n\\section{B}\\label{b}\nSee Section~\\ref{%s} for more."
    found = compared(latex(body % (TIDES, "a")), latex(body % (TIDES, "b")), "tex")
    assert edits(found["passages"]) == [("1", "2")]
    assert found["numbers"] == []


def test_typed_numbers_follow_what_they_name(compared):
    def paper(n, extra="", work=""):
        return (
            f"1 Introduction\n\n{extra}Figure {n}: {TIDES}\n\n"
            f"As Fig. {n} shows, it floods [{n}].\n\n"
            f"References\n\n{work}[{n}] Anonymous. A survey of coastal floods. 2001.\n"
        )

    new = paper(2, f"Figure 1: {BIRDS}\n\n", "[1] Anonymous. Seabirds of the north. 1999.\n")
    found = compared(paper(1), new, "txt")
    assert named(found["floats"]) == [("added", "Figure 1")]
    assert named(found["citations"]) == [("added", "1")]
    assert not any("it floods" in (p["new"] or p["old"])["text"] for p in found["passages"])


def test_a_moved_section_is_not_removed_and_added(compared):
    one, two = f"# Sea\n\n{TIDES}\n\n", f"# Land\n\n{BIRDS}\n\n{RAINS}\n\n# Sky\n\nIt is grey.\n\n"
    found = compared(one + two, two + one)
    assert named(found["sections"]) == [("moved", "Sea")]
    assert {passage["status"] for passage in found["passages"]} == {"moved"}


def test_a_split_paragraph_shows_only_its_new_words(compared):
    found = compared(f"{TIDES} {BIRDS} {RAINS}", f"{TIDES}\n\n{BIRDS}\n\n{RAINS[:-1]} today.")
    assert edits(found["passages"]) == [("", "today")]


@pytest.mark.parametrize(("was", "now"), [("0.41", "-0.41"), ("12", "21"), ("5%", "5.5%")])
def test_a_changed_number_is_paired(compared, was, now):
    found = compared(f"{TIDES} The shift is {was} here.", f"{TIDES} The shift is {now} here.")
    assert [(n["old"]["text"], n["new"]["text"]) for n in found["numbers"]] == [(was, now)]


def test_text_stays_text_in_the_terminal(referee, tmp_path):
    write_files(tmp_path, {"a.txt": TIDES, "b.txt": f"{TIDES} \x1b[2J gone"})
    assert "\x1b" not in referee("compare", tmp_path / "a.txt", tmp_path / "b.txt").out


def test_versions_in_two_formats(referee, tmp_path):
    text = f"# Sea\n\n{TIDES} Let $x_i \\leq \\alpha$ hold.\n\n{BIRDS}\n"
    write_files(tmp_path, {"old.md": text, "new.md": text.replace("no fox", "no stoat")})
    subprocess.run([program("pandoc"), "old.md", "-o", "old.docx"], cwd=tmp_path, check=True)
    found = referee("compare", tmp_path / "old.docx", tmp_path / "new.md", "--json").json
    assert edits(found["passages"]) == [("fox", "stoat")]
    assert "different formats" in found["limits"][0]


def test_a_real_revision(referee, shared_data):
    folder = shared_data / "papers/randomized-som"
    versions = (folder / "article-arxiv.tex", folder / "article-arxiv-revision.tex")
    found = referee("compare", *versions, "--json").json
    assert named(found["floats"]) == [("added", "Figure 3")]
    assert ("added", "Appendix A.6 (Topological Data Analysis)") in named(found["sections"])
    assert edits(found["equations"]) == [("", "S")]


texts = st.lists(
    st.sampled_from([TIDES, BIRDS, RAINS, f"{TIDES} {BIRDS}", "a", "b", ""]), max_size=9
)


@given(texts, texts)
def test_pairing_takes_every_text_once(old, new):
    pairs = pair_up(old, new, joins=True)
    assert sorted(index for pair in pairs for index in pair.old) == list(range(len(old)))
    assert [index for pair in pairs for index in pair.new] == list(range(len(new)))
