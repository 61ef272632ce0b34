import json

import pytest

from tests.rules.cases import check, expect, figure, markdown, table
from tests.support import latex

PANEL = r"\begin{subfigure}{1cm}\caption{}\label{panel}\end{subfigure}"
THREE = figure("a") + figure("b") + figure("c")
LEMMA = r"\newtheorem{lemma}{Lemma}"
CAPTIONS = "Figure {}: One.\n\nFigure {}: Two.\n\nFigure {}: Three.\n"

CASES = [
    ("missing_input", r"Text. \input{results}", "major: "),
    ("missing_input", r"Text. \IfFileExists{v.tex}{\input{v}}{}"),
    ("missing_input", r"See \cite{a}.\bibliography{gone}", "gone"),
    (
        "unread_part",
        {"main.tex": latex(r"Text. \include{b}", r"\includeonly{a}"), "b.tex": "B"},
        "left out",
    ),
    ("outside_project", {"a/m.tex": latex(r"Text. \includegraphics{../b.pdf}"), "b.pdf": "B"}),
    ("outside_project", {"a/m.tex": latex(r"Text. \input{.env}"), "a/.env": "B"}, "dotfile"),
    ("undefined_reference", r"See \ref{gone}. \input{results}", "minor: No label"),
    ("broken_source", r"Text. \begin{itemize}\item one", "itemize"),
    ("bad_ignore", "Text. % referee: ignore dubled_word", "did you mean doubled_word"),
    ("bad_ignore", "Text. % referee: ignore", "names no rule"),
    ("bad_ignore", "Text. % referee: ignore prose, Draft-Marker (a name)"),
    ("undefined_reference", r"See \ref{gone}.", "blocker: No label is named “gone”"),
    ("undefined_reference", "Text. % \\ref{gone}\n\\iffalse\\ref{gone}\\fi \\verb|\\ref{gone}|"),
    ("undefined_reference", {"p.txt": "See Figure ?? and [?]. Really?? Yes."}, "“??”", "“[?]”"),
    ("duplicate_label", r"\section{A}\label{a}\section{B}\label{a}\ref{a}", "major"),
    ("duplicate_label", r"\section{A}\label{a}\section{B}\label{a}", "minor"),
    ("mislabelled_reference", r"Figure~\ref{t}" + table("t"), "labels Table 1"),
    ("mislabelled_reference", r"Table~\ref{t}, the figure on page~\pageref{t}" + table("t")),
    ("mislabelled_reference", r"\appendix\section{A}\label{a} Section~\ref{a}"),
    (
        "mislabelled_reference",
        {"main.tex": latex(r"\begin{lemma}\label{l}So.\end{lemma} By Theorem~\ref{l}.", LEMMA)},
        "labels Lemma 1",
    ),
    (
        "mislabelled_reference",
        r"\section{A}\begin{figure}\label{f}\caption{P}\end{figure}Figure~\ref{f}",
        "labels Section 1",
    ),
    ("mislabelled_reference", r"\section{A}\begin{mybox}\label{d}So.\end{mybox}Lemma~\ref{d}"),
    ("missing_graphic", r"Text. \includegraphics{plot}", "plot"),
    ("missing_graphic", {"main.tex": latex(r"Text. \includegraphics{plot}"), "plot.png": b"x"}),
    ("unreferenced_float", "Text." + figure("a"), "Figure 1"),
    ("unreferenced_float", figure("a", r"As Figure~\ref{a} shows."), "Figure 1"),
    ("unreferenced_float", r"\appendix\section{More}" + table("a"), "nit"),
    ("unreferenced_float", r"See \ref{panel}." + figure("a", inside=PANEL)),
    ("unreferenced_float", r"See Figures~\ref{a}--\ref{c}." + THREE),
    ("unreferenced_float", r"See Figures~\ref{a} and~\ref{c}." + THREE, "Figure 2"),
    ("unreferenced_float", "See Fig.~1b." + figure("a")),
    ("unreferenced_float", {"p.txt": "结果如图1所示。\n\n图1 结果\n\n图2 其他"}, "Figure 2"),
    ("wrong_float_number", "See Table 2." + table("t"), "Table 2, which the paper does not have"),
    ("wrong_float_number", "See Table~1." + table("t")),
    ("wrong_float_number", r"Table 2 of \cite{a}, \cite[Table 3]{a}, their Table 4." + table("t")),
    ("wrong_float_number", "Supplementary Table 7, Table S2, a stable 3, Table 5 in Roe."),
    ("wrong_float_number", r"Figure 15, Table 2, and Table 7 of \cite{a}." + table("t")),
    ("wrong_float_number", "It is in the table. 3 rows differ." + table("t")),
    (
        "wrong_float_number",
        r"\section{A}Table~\ref{a}" + table("a") + r"\section{B}Table 1 has it." + table("b"),
        "seems to mean Table 2",
    ),
    ("float_numbering", markdown(CAPTIONS.format(1, 2, 2)), "Two captions say Figure 2"),
    ("float_numbering", markdown(CAPTIONS.format(1, 2, 4)), "no Figure 3"),
    ("float_numbering", markdown(CAPTIONS.format(1, 3, 2)), "Figure 2 comes after Figure 3"),
    ("float_numbering", markdown(CAPTIONS.format(1, "S1", 2))),
    ("float_numbering", markdown("Table 1: Scores.\n\nTable 1: (continued)\n")),
    ("empty_caption", "Text." + figure("a", ""), "Figure 1"),
    ("empty_caption", figure("a", inside=PANEL)),
    ("draft_marker", r"TODO: say why. It gains XX\% [citation needed].", "TODO", "XX%", "citation"),
    ("draft_marker", r"Text.\todo{check this}", "check this"),
    ("draft_marker", "A draft genome, the XXX chain, TODO comments, ``FIXME''. % TODO\n"),
    ("draft_marker", r"We use tracking by detection (TBD). TBD works. \verb|TODO|"),
    ("draft_marker", markdown("Text.\n\n[Insert Table 1 about here]\n\n[insert name]"), "name"),
    ("template_leftover", "Lorem\nipsum dolor sit amet.", "Lorem ipsum"),
    ("template_leftover", "It answered ``As an AI language model, I cannot''."),
    ("unused_label", r"\section{A}\label{a}\section{B}\label{b}\ref{b}", "“a”"),
    ("missing_tie", r"Figure \ref{a} and Figure~\ref{a}" + figure("a"), "“Figure”"),
    ("typed_float_number", r"Figure 1 and Figure~\ref{a}" + figure("a"), "Figure 1"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_rule(tmp_path, case):
    expect(tmp_path, *case)


def test_a_key_that_could_not_be_checked_is_listed_and_not_faulted(tmp_path):
    preamble = r"\usepackage{xr}\externaldocument{supplement}"
    checked = check(tmp_path, {"main.tex": latex(r"See \ref{far}.", preamble)}, "structure")
    assert not checked.findings
    assert [(skipped.rule, "far" in skipped.reason) for skipped in checked.not_run] == [
        ("undefined_reference", True)
    ]


def test_an_unknown_command_is_listed_and_not_faulted(tmp_path):
    checked = check(tmp_path, r"Text. \mystery{x}")
    assert not checked.findings
    assert "main.tex:4: \\mystery" in checked.not_run[0].reason


def test_the_nearest_label_is_suggested(tmp_path):
    [finding] = check(tmp_path, r"\section{A}\label{sec:method}\ref{sec:methods}").findings
    assert "Did you mean “sec:method”?" in finding.close_criterion
    assert not finding.edits


def test_mentions_without_any_captions_are_unchecked(tmp_path):
    checked = check(tmp_path, markdown("See Figure 2."), "wrong_float_number")
    assert not checked.findings
    assert checked.not_run[0].reason == "no figure captions were found"


def test_figure_and_table_cases_labelled_by_others(tmp_path, shared_data):
    cases = json.loads((shared_data / "assessment-cases/figures_tables_check.json").read_bytes())
    rules = {
        "Figure/Table Missing Title": "empty_caption",
        "Unreferenced Figure/Table": "unreferenced_float",
        "Missing Figure/Table": "wrong_float_number",
        "Inconsistent Numbering": "float_numbering",
    }
    for case in (case for case in cases if "\n" in case["input"]):
        # A grid with no caption at all is too often meant to be reported.
        titles = [title for title in case["target_issue_titles"] if "Unlabeled" not in title]
        found = check(tmp_path, markdown(case["input"]), "structure").hits
        expected = [rules[title.partition(":")[0]] for title in titles]
        assert sorted(placed.rule.id for placed in found) == sorted(expected), titles
