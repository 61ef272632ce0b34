import pytest

from tests.rules.cases import check, expect, markdown
from tests.support import latex


def authored(author, preamble=""):
    preamble += rf"\title{{T}}\author{{{author}}}"
    return {"main.tex": latex(r"\maketitle Text.", preamble)}


def requiring(names, body):
    return {"main.tex": latex(body), "referee.yaml": f"required_sections: {names}"}


CASES = [
    ("anonymity_leak", authored("The Example Group"), "major: The authors are named"),
    ("anonymity_leak", authored("Anonymous authors")),
    ("anonymity_leak", authored("The Example Group", r"\usepackage{neurips_2026}")),
    ("anonymity_leak", authored("The Example Group", r"\usepackage[final]{neurips_2026}"), "named"),
    ("anonymity_leak", markdown("Write to lab@university.test."), "e-mail"),
    ("anonymity_leak", r"In our previous work~\cite{a} we did.", "own work"),
    ("anonymity_leak", r"\section*{Acknowledgments}We thank the lab.", "Acknowledgements"),
    ("anonymity_leak", r"Our code is at \url{https://github.com/lab/tool}.", "github.com/lab/tool"),
    ("anonymity_leak", r"We ran their tool, \url{https://github.com/lab/tool}, for pass@1.5."),
    ("required_section", requiring("[Limitations]", r"\section{Method}Text."), "Limitations"),
    ("required_section", requiring("[Limitations]", r"\paragraph{A limitation.}Text.")),
    ("required_section", requiring("Ethics|Broader impact", r"\section*{Broader Impacts}Text.")),
    ("layout_hack", r"Text.\vspace{-3mm}\vspace{3mm}% \vspace{-1mm}", "-3mm"),
    ("layout_hack", {"main.tex": latex("Text.", r"\addtolength{\textheight}{1cm}")}, "textheight"),
    ("private_comment", "Text. % reviewer 2 will hate this\n\nMore. % page break", "reviewer 2"),
    ("private_comment", "Text.\\iffalse " + "a cut sentence " * 15 + "\\fi", "cut sentence"),
    ("private_comment", markdown("Text.\n\n<!-- should we admit this? -->"), "admit"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_rule(tmp_path, case):
    expect(tmp_path, *case)


def test_they_run_only_on_request(tmp_path):
    paper = authored("The Example Group")
    assert check(tmp_path, paper).ok
    assert not check(tmp_path, paper | {"referee.yaml": "anonymous: yes"}).ok


def test_the_page_limit_needs_a_page_count(tmp_path):
    paper = {"main.tex": latex("Text."), "referee.yaml": "page_limit:\xa0'8'"}
    assert [skipped.rule for skipped in check(tmp_path, paper).not_run] == ["page_limit"]
    within = check(tmp_path, paper, pages=8)
    assert not within.findings
    assert not within.not_run
    [finding] = check(tmp_path, paper, pages=9).findings
    assert finding.summary == "The paper has 9 pages, and the limit is 8."


def test_a_limit_on_the_main_text_is_not_judged_by_the_total(tmp_path):
    paper = {"main.tex": latex("Text."), "referee.yaml": "page_limit: 8\npage_limit_counts: main"}
    checked = check(tmp_path, paper, pages=12)
    assert not checked.findings
    assert [skipped.rule for skipped in checked.not_run] == ["page_limit"]


@pytest.mark.parametrize("counts", ["all", "main"])
def test_a_pdf_gives_its_own_pages(tmp_path, shared_data, counts):
    pdf = next((shared_data / "papers/qubit-routing").glob("*.pdf")).read_bytes()
    paper = {"paper.pdf": pdf, "referee.yaml": f"page_limit: 4\npage_limit_counts: {counts}"}
    expect(
        tmp_path,
        "page_limit",
        paper,
        {"all": "paper has 10 pages", "main": "text has 9 pages"}[counts],
    )
