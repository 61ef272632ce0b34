"""PDFs as TeX really makes them."""

import subprocess

import pytest

from referee.manuscript.model import BlockKind
from referee.manuscript.pdf import read_pages
from tests.formats.pdf_builder import page_of
from tests.support import program

SENTENCE = (
    "Uncharacteristically efficient classification of heterogeneous measurements requires "
    "well-calibrated instrumentation and considerable experimental sophistication."
)
SOURCE = r"""
\documentclass[twocolumn]{article}
%s
\pagestyle{headings}
\title{Drift in Sensors}\author{Anonymous}\date{}
\begin{document}\maketitle
\begin{abstract}We measure drift.\end{abstract}
\section{Introduction}
Erd\H{o}s, G\"odel and Ch\'ebychev found a na\"{\i}ve fa\c{c}ade.\footnote{So they say.}
We drew $10^{5}$ values of $x_i$, and
\begin{equation} y = \frac{n+1}{2} + \sum_{i=1}^{n} x_i \end{equation}
\begin{figure*}\centering\rule{10cm}{3cm}\caption{A wide figure.}\end{figure*}
\subsection{The scope of $k$-means}
%s
\section*{Acknowledgements}
We thank nobody in particular.
\begin{thebibliography}{9}\bibitem{a} Anonymous. Drift. 2011.\end{thebibliography}
\end{document}
"""


@pytest.fixture(scope="module", params=["", r"\usepackage{hyperref}"], ids=["fonts", "bookmarks"])
def paper(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("typeset")
    (folder / "paper.tex").write_text(SOURCE % (request.param, f"{SENTENCE} " * 70))
    for _ in range(2):
        command = [program("pdflatex"), "-interaction=batchmode", "paper.tex"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return read_pages((folder / "paper.pdf").read_bytes(), "paper.pdf").manuscript


def test_every_sentence_survives_columns_pages_floats_and_hyphenation(paper):
    assert paper.text.count(SENTENCE) == 70
    assert "INTRODUCTION" not in paper.text
    assert page_of(paper, "Figure 1: A wide figure.") == 2


def test_accents_footnotes_and_formulas(paper):
    assert "Erdős, Gödel and Chébychev found a naïve façade. [Footnote: So they say.]" in paper.text
    assert "We drew 10⁵ values of x_i, and" in paper.text
    [equation] = paper.blocks_of(BlockKind.EQUATION)
    assert paper.text[equation.start : equation.end] == "y = (n + 1)/2 + ∑^n_{i=1} x_i (1)"
    assert equation.name == "Equation 1"


def test_structure(paper):
    assert paper.title == "Drift in Sensors"
    assert [(section.level, section.name) for section in paper.sections] == [
        (1, "Section 1 (Introduction)"),
        (2, "Section 1.1 (The scope of k-means)"),
        (1, "Acknowledgements"),
        (1, "References"),
    ]
    [abstract] = paper.blocks_of(BlockKind.ABSTRACT)
    assert paper.text[abstract.start : abstract.end] == "We measure drift."
    assert list(paper.bibliography.entries) == ["1"]


@pytest.mark.parametrize(
    ("name", "sections", "references", "passage", "page"),
    [
        ("papers/qubit-routing/qroute.pdf", 15, 36, "also an important problem and it can", 3),
        ("planted-pdf/original_draft.pdf", 46, 26, "Unlike review-as-reward loops", 4),
    ],
)
def test_real_papers(shared_data, name, sections, references, passage, page):
    paper = read_pages((shared_data / name).read_bytes(), "paper.pdf").manuscript
    assert (len(paper.sections), len(paper.bibliography.entries)) == (sections, references)
    assert page_of(paper, passage) == page
    assert paper.asides == paper.notices == []
