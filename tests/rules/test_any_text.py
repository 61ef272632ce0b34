"""Whatever the text, the rules finish, point into it, and offer only edits that apply."""

from hypothesis import given, settings
from hypothesis import strategies as st

from referee.rules.fixes import compatible_edits
from tests.rules.cases import check, figure
from tests.support import latex

PIECES = [
    *"()[]$ \n.,:?İß图",
    *["\n\n", "the ", "the\n", "of ", "Figure 1", "Tables 1–", "99999", "TODO", "??", "# "],
    *["(GNN)", "graph neural net ", " GNN ", "Figure 2: ", "% referee: ignore ", "prose"],
    *[r"\kappa", r"\[", r"\]", r"\ref{A}", r"\label{a}", r"\cite{k}", r"\section{S}", figure("a")],
]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.sampled_from(["paper.tex", "paper.md", "paper.txt"]),
)
def test_any_text(tmp_path, text, name):
    source = latex(f"Text. {text}") if name.endswith(".tex") else f"Text. {text}"
    checked = check(tmp_path, {name: source}, "all")
    for finding in checked.findings:
        assert 1 <= finding.location.line <= source.count("\n") + 1
        if finding.span:
            assert checked.manuscript.text[slice(*finding.span)] == finding.evidence_quote
    for edit in compatible_edits(checked):
        assert source.count(edit.old) == 1
        source = source.replace(edit.old, edit.new)
