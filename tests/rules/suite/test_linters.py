import json
import shutil
import subprocess
import sys

import pytest

from referee.bundle import TEMPLATES
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.rules.suite.contract import load_contract
from tests.support import EXAMPLES, REPOSITORY, write_files

STUB = "@misc{stub, title={Only a title}}\n"
DISPLAY = r"\begin{equation}y = \psi x\end{equation}"
ROW = "Full network & --"


@pytest.fixture
def folder(copy_of):
    return copy_of(EXAMPLES / "suite-workdir")


def edit(folder, name, old, new):
    """An empty `old` puts `new` first."""
    path = folder / (name if "." in name else f"sections/{name}.tex")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.fixture
def broken(referee, folder):
    """The rules that both linters report, having seen that `check` reports the same."""

    def run():
        draft, cites = referee("draft-lint", folder), referee("citations-lint", folder)
        found = [*draft.json["violations"], *cites.json["issues"]]
        for outcome in (draft, cites):
            assert outcome.status == (outcome.json["n"] > 0) == (not outcome.json["ok"])
        checked = referee("check", folder, "--format", "json").json
        serious = {f["rule"] for f in checked["findings"] if f["severity"] in ("blocker", "major")}
        assert serious == {fault["rule"] for fault in found}
        return sorted(fault["rule"] for fault in found)

    return run


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (r"We reach 92\% here.", "percent_in_prose"),
        (r"We reach $92.5\%$ here.", "percent_in_prose"),
        ("We reach $92.5$ here.", "decimal_in_prose"),
        ("We reach $F_1 = 0.92$ here.", "decimal_in_prose"),
        ("It was 92.5 in every run.", "decimal_in_prose"),
        ("The error is 1.8.", "decimal_in_prose"),
        ("It gains +3 points.", "delta_in_prose"),
        ("It is 2.5x faster.", "multiplier_in_prose"),
        (r"It is $3\times$ faster.", "multiplier_in_prose"),
        ("It doubles the throughput.", "word_form_number_in_prose"),
        ("We reach XX.X here.", "placeholder_token"),
        ("We reach [TBD] here.", "placeholder_token"),
        ("We reach [X] here.", "placeholder_token"),
        ("A naïve rule.", "non_ascii_outside_math"),
        (r"A \textbf{bold} rule.", "banned_latex_in_prose"),
        (r"\usepackage{amsmath}", "banned_latex_in_prose"),
        (r"\subsection{2.1 Scope}", "number_in_heading"),
        ("```latex\n", "markdown_fence"),
        ("It is worth\nnoting this.", "ai_tell"),
        ("Many more words here. " * 40, "word_band"),
        (r"\begin{itemize}\item More.\end{itemize}", "contrib_items"),
        ("% 92.5\\% naïve \\cite{madeup} \\textbf{x} \\item\n", None),
        (r"A learning rate of 0.001, dropout 0.1, $\lambda = 0.5$ and $0.5 x$.", None),
        (r"See Section 3.2, Python 3.11, a 2.4 GHz band, -3 dB and a $3\times3$ kernel.", None),
        (r"A ResNet-50, 3--5 runs, labels $-1$ and $+1$, and a 95\% confidence interval.", None),
        (r"A na\"ive rule---$α$ and $\textbf{x}$.\subsection{3D scenes}", None),
    ],
)
def test_a_sentence_in_a_proposal(folder, broken, text, rule):
    edit(folder, "introduction", "", f"{text} ")
    assert broken() == [*filter(None, [rule])]


@pytest.mark.parametrize(
    ("name", "old", "new", "rules"),
    [
        ("experiments", ROW, r"Full network & \textbf{92}", "fabricated_number_in_result_table"),
        ("experiments", "Method &", r"\textbf{Top-1 (95\% CI)} &", ""),
        ("experiments", "", r"\subsection{More}", "subsection_count"),
        (
            "experiments",
            r"\label{tab:main_results}",
            r"\label{tab:main_results}\label{tab:b}",
            "result_table_order",
        ),
        ("experiments", "", r"\[y = x\]", "display_math_not_allowed"),
        ("method", "{Notation}\n", "{Symbols}\n", "method_notation_subsection"),
        ("method", "", DISPLAY, "notation_incomplete"),
        ("method", "", rf"With a gain $\psi$, {DISPLAY}", ""),
        ("abstract", "", "First.\n\n", "abstract_multi_paragraph"),
        ("abstract", "", "First.\n% a comment\n", ""),
        ("abstract", "", "Many more words here. " * 20, "abstract_wordcount"),
        ("conclusion", "", "First.\r\n\r\n", "must_be_single_paragraph"),
        ("conclusion", "", r"\begin{itemize}\item One.\end{itemize}", "no_lists"),
        ("template.json", '"citations"', '"figures": {"min": 1}, "citations"', "figure_floor"),
        ("template.json", '"proposal"', '"data_aware"', "missing_results_facts"),
        ("template.json", '"floor": 8, ', "", "coverage_below_floor"),
        (
            "method",
            r"~\cite{guo2017calibration}",
            "",
            "claims_map_section_mismatch section_zero_citations",
        ),
        (
            "method",
            "",
            r"\citep[p.~3]{madeup}",
            "cite_without_claim_justification cite_without_entry",
        ),
        (
            "method",
            "",
            r"\parencite{madeup}",
            "cite_without_claim_justification cite_without_entry",
        ),
        ("refs.bib", "", STUB, "orphan_entry stub_or_incomplete"),
        (
            "refs.bib",
            "",
            '@string{v = "V"}\n@misc{b, author={A}, year=2020, journal=v, url={u}}',
            "orphan_entry",
        ),
        ("refs.bib", "", STUB.replace("stub", "he2016resnet"), "duplicate_key stub_or_incomplete"),
        ("claims_map.json", "direct_core", "adjacent", "weak_claim_match"),
        ("claims_map.json", "{", "[", "missing_claims_map"),
    ],
)
def test_an_edit(folder, broken, name, old, new, rules):
    edit(folder, name, old, new)
    assert broken() == rules.split()


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        ("", r"We reach 92\% and $77.7$. ", 2),
        (ROW, "Full network & 77.7", 1),
        ("", r"We reach 94.1\%, 0.94 and 0.90. ", 0),
        (ROW, "Full network & 94.1", 0),
    ],
)
def test_the_audit(folder, broken, old, new, count):
    edit(folder, "template.json", '"proposal"', '"data_aware"')
    write_files(folder, {"results.facts.json": '{"a": [0.9412, "0.9"], "rate": 0.1}'})
    edit(folder, "experiments", old, new)
    assert broken() == ["suspicious_number"] * count


def test_a_number_of_unknown_kind_is_a_warning(folder, referee):
    edit(folder, "template.json", '"proposal"', '"data_aware"')
    write_files(folder, {"results.facts.csv": "rate,momentum\n0.1,0.9\n"})
    edit(folder, "method", "", "Let $y = 0.37 x$. ")
    report = referee("draft-lint", folder).json
    assert report["ok"]
    assert "cannot be told" in report["warnings"][0]["snippet"]


def test_a_missing_notation_table(folder, broken):
    for _ in range(2):
        edit(folder, "method", "tab:notation", "tab:symbols")
    assert broken() == ["method_notation_table"]


def test_missing_sections(folder, broken, referee):
    (folder / "sections/conclusion.tex").rename(folder / "sections/conclusion.proc.tex")
    assert broken() == ["missing_section"]
    shutil.rmtree(folder / "sections")
    assert referee("draft-lint", folder).json["n"] == 6
    assert referee("citations-lint", folder).status == 1


def test_a_latin_1_section(folder, broken):
    path = folder / "sections/conclusion.tex"
    path.write_bytes("A café rule. ".encode("latin-1") + path.read_bytes())
    assert broken() == ["non_ascii_outside_math"]


def test_the_blueprint_fills_in_a_band(folder, broken):
    edit(folder, "blueprint.json", "[40, 120]", "[400, 500]")
    assert broken() == []
    edit(folder, "template.json", '"words": [40, 120], ', "")
    assert broken() == ["word_band"]


def test_a_band_of_citations_only_warns(folder, referee):
    edit(folder, "template.json", "[3, 8]", "[5, 8]")
    report = referee("citations-lint", folder).json
    assert report["ok"]
    assert [(w["rule"], w["n"]) for w in report["warnings"]] == [
        ("section_coverage_out_of_band", 4)
    ]


def test_resolving(folder, referee, monkeypatch):
    answers = {"10.1109/cvpr.2016.90": False, "10.1109/cvpr.2009.5206848": None}
    monkeypatch.setattr(
        "referee.catalogues.resolve_dois", lambda dois: {d: answers[d] for d in dois}
    )
    report = referee("citations-lint", folder, "--resolve").json
    assert [(i["rule"], i["key"]) for i in report["issues"]] == [("doi_unresolved", "he2016resnet")]
    assert [warning["rule"] for warning in report["warnings"]] == ["doi_unverified"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"proposal"', '"final"', "results_mode"),
        ("[40, 120]", "[120, 40]", "backwards"),
        ("{", "", "JSON"),
    ],
)
def test_a_bad_template_is_a_usage_error(folder, referee, old, new, cause):
    edit(folder, "template.json", old, new)
    outcome = referee("draft-lint", folder)
    assert outcome.status == 2
    assert cause in outcome.json["error"]


@pytest.mark.parametrize("venue", ["generic", "conference", "journal"])
def test_our_contracts_are_valid(folder, venue):
    shutil.copy(TEMPLATES / "venues" / venue / "template.json", folder)
    contract = load_contract(Files(find_paper(folder)))
    assert contract.name == venue
    assert "It values" in contract.venue


@pytest.mark.parametrize("script", ["draft_lint.py", "citations_lint.py"])
def test_the_scripts(script):
    command = [sys.executable, REPOSITORY / "scripts" / script]
    for arguments, status in (([EXAMPLES / "suite-workdir"], 0), ([], 2)):
        done = subprocess.run([*command, *arguments], capture_output=True, check=False)
        assert (done.returncode, json.loads(done.stdout)["ok"]) == (status, not status)


def test_with_no_bibliography_every_citation_lacks_its_entry(referee, folder):
    (folder / "refs.bib").unlink()
    report = referee("citations-lint", folder).json
    assert not report["ok"]
    assert [issue["rule"] for issue in report["issues"]] == ["cite_without_entry"] * 8
