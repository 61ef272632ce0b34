from pathlib import Path

import pytest
import yaml

from referee.assessments.packs import all_packs
from referee.manuscript.cited_sources import read_source
from referee.panel.inventory import Inventory
from tests.scripted import finding, finish
from tests.support import latex, write_files

KINDS = ("assumption", "lemma", "theorem", "definition")
PREAMBLE = "".join(rf"\newtheorem{{{kind}}}{{{kind.title()}}}" for kind in KINDS)
FILLER = "\n\n".join(f"Plain prose, number {n}, stands between the two parts." for n in range(900))
BODY = rf"""
\section{{Tools}}
\begin{{assumption}}\label{{a}} The drift is bounded by one.\end{{assumption}}
\begin{{lemma}}\label{{l}} The mean is at most the horizon.\end{{lemma}}
\begin{{proof}} Integrate the bound of Assumption~\ref{{a}} over time:
\begin{{equation}}\label{{e}} m \le T \end{{equation}}\end{{proof}}
\begin{{definition}} The index is the least mean.\end{{definition}}
\begin{{proof}} A least one exists.\end{{proof}}

{FILLER}

\section{{Result}}
\begin{{theorem}}\label{{t}} The process does not explode.\end{{theorem}}
\begin{{proof}} Change the measure by Girsanov's theorem, and apply \eqref{{e}}.\end{{proof}}

Using Theorem~\ref{{t}}, we show that prices stay finite. In Figure 1 we show a path.
We cannot prove more. Squaring \eqref{{e}} gives
\begin{{equation}} m^2 \le T^2. \end{{equation}}
"""
PACK = """\
name: tides
description: For café tides.
checks:
  - no
manual_checks:
  - question: Was the gauge calibrated?
  - question: Is the moon full?
    when: [lunar]
"""


@pytest.fixture
def paper(tmp_path):
    return write_files(tmp_path / "paper", {"main.tex": latex(BODY, PREAMBLE)})


def quiet(task, items):
    return {"issues": []}


def test_the_inventory_follows_dependencies_through_equations_to_claims(referee, paper):
    rows = {row["name"]: row for row in referee("inventory", paper, "--json").json}
    assert rows["Lemma 1"]["depends_on"] == [rows["Assumption 1"]["id"]]
    assert rows["Assumption 1"]["falls_with"] == [
        "Lemma 1",
        "Theorem 1",
        "the claim in Section 2 (Result)",
        "Equation (2)",
    ]
    assert [len(rows[name]["proofs"]) for name in ("Lemma 1", "Definition 1")] == [1, 1]
    claims = referee("inventory", paper, "--kind", "claim", "--json").json
    assert [row["text"] for row in claims] == ["Using Theorem 1, we show that prices stay finite."]
    assert "rests on: Equation (1)" in referee("inventory", paper, "theorem 1").out
    assert referee("inventory", paper, "Theorem 9").status == 2


def test_a_list_of_names_in_words_counts_each(referee, tmp_path):
    body = r"\begin{lemma}One.\end{lemma}" * 3
    body += r"\begin{theorem}All.\end{theorem}\begin{proof}By Lemmas 1, 2 and 3.\end{proof}"
    paper = write_files(tmp_path, {"main.tex": latex(body, PREAMBLE)})
    assert "rests on: Lemma 1, Lemma 2, Lemma 3" in referee("inventory", paper, "Theorem 1").out


def test_every_proof_of_a_book_has_its_statement(shared_data):
    book = read_source(shared_data / "papers/hott-book")
    attached = [proof for statement in Inventory(book).statements for proof in statement.proofs]
    assert sorted(attached) == [(b.start, b.end) for b in book.blocks if b.kind == "proof"]


def test_the_segments_share_out_the_whole_budget(referee, paper):
    segments = referee("segments", paper, "--json").json
    assert len(segments) > 1
    assert sum(segment["budget"] for segment in segments) == pytest.approx(1, abs=0.01)
    assert "Section 2 (Result)" in referee("segments", paper).out


@pytest.mark.parametrize(("sections", "readers"), [(11, 1), (23, 2), (34, 3), (44, 4)])
def test_no_close_reader_is_left_with_a_scrap(referee, tmp_path, sections, readers):
    section = "\\section{Part}\n" + "Plain prose stands here. " * 80 + "\n\n"
    write_files(tmp_path, {"main.tex": latex(section * sections)})
    budgets = [segment["budget"] for segment in referee("segments", tmp_path, "--json").json]
    assert len(budgets) == readers
    assert min(budgets) > 0.7 / readers


def test_a_proofs_reader_gets_what_it_uses_and_a_finding_names_what_falls(referee, paper):
    referee("assess", paper, "proofs")
    fault = finding("Integrate the bound of Assumption 1 over time", category="mathematics")
    seen = finish(referee, paper, reviewer=lambda task, items: {"issues": [fault]})
    last = [task for task in seen if task["role"] == "reviewer"][-1]
    context, dependencies, part = (Path(path).read_text() for path in last["reads"])
    assert r"m \le T" in context and r"m \le T" not in part and "Girsanov" in part
    assert "Theorem 1. Names: Equation (1)" in dependencies
    assert "Checklist: general" in last["prompt_text"]
    [issue] = referee("assess", paper, "--result", "--json").json["issues"]
    assert issue["falls_with"][:2] == ["Lemma 1", "Theorem 1"]


def test_a_packs_manual_check_blocks_the_gate_until_a_person_resolves_it(referee, paper):
    start = ("panel", "start", paper, "--pack", "Stochastic analysis", "--preset", "cheapest")
    referee(*start)
    seen = {task["id"]: task["prompt_text"] for task in finish(referee, paper, reviewer=quiet)}
    assert "Itô's formula" in seen["r1-theory"] and "Itô" not in seen["r1-empirical"]
    [issue] = referee("panel", "result", paper, "--json").json["issues"]
    assert issue["category"] == "manual-check" and "Girsanov" in issue["evidence_quote"]
    assert referee("gate", paper, "--json").json["verdict"] == "NOT_READY_MANUAL_CHECK"
    referee("resolve", paper, issue["id"], "--note", "The drift is bounded, so Novikov holds.")
    referee(*start)
    finish(referee, paper, reviewer=quiet)
    assert referee("gate", paper, "--json").json["verdict"] == "READY"


def test_our_six_packs_are_valid_and_print_as_they_read(referee):
    packs = referee("packs", "list", "--json").json
    assert len(packs) == len(all_packs()) == 6
    for pack in packs:
        assert yaml.safe_load(referee("packs", "show", pack["name"]).out) == pack


def test_a_scaffold_can_be_created_and_used(referee, paper, tmp_path):
    draft = tmp_path / "draft.yaml"
    draft.write_text(referee("packs", "scaffold", paper).out, encoding="utf-8")
    assert not (paper / ".referee").exists()
    assert "--pack this-paper" in referee("packs", "create", paper, draft).out
    assert "this-paper" in referee("packs", "list", paper).out
    referee("assess", paper, "assumptions", "--pack", "this-paper")
    [task] = finish(referee, paper, reviewer=quiet)
    assert "Assumption 1 holds wherever" in task["prompt_text"]


@pytest.mark.parametrize(
    "saved",
    [
        PACK.encode(),
        PACK.replace("\n", "\r\n").encode("utf-16"),
        PACK.replace("manual_checks", "Manual checks").replace("- no", "- no\n  -").encode(),
    ],
)
def test_a_pack_file_as_people_save_it(referee, paper, tmp_path, saved):
    file = write_files(tmp_path, {"pack.yaml": saved}) / "pack.yaml"
    shown = referee("packs", "show", file, "--json").json
    assert (shown["description"], shown["checks"]) == ("For café tides.", ["no"])
    referee("assess", paper, "notation", "--pack", file)
    issues = referee("panel", "result", paper, "--json").json["issues"]
    assert [issue["summary"] for issue in issues] == ["Was the gauge calibrated?"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "required"),
        (PACK.replace("checks:\n  - no\n", ""), "checks"),
        (PACK + "chekcs: [a]\n", "chekcs"),
        (PACK.replace("name: tides", "name: ../tides"), "name"),
        (PACK.replace("name: tides", "name: pde"), "one of our packs"),
        (PACK.replace("- no", "- &a no\n  - *a"), "alias"),
        (PACK.replace("- no", "- Signs: check each"), "quotation marks"),
    ],
    ids=range(7),
)
def test_a_bad_pack_is_refused_with_its_cause(referee, paper, tmp_path, text, cause):
    file = write_files(tmp_path, {"pack.yaml": text}) / "pack.yaml"
    refused = referee("packs", "create", paper, file)
    assert refused.status == 2 and cause in refused.err
    assert not (paper / ".referee").exists()
