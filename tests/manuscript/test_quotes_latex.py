import json

import msgspec
import pytest

from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.model import Manuscript
from referee.manuscript.quotes import QuoteIndex
from referee.manuscript.read import read_manuscript
from tests.support import latex, write_files

PREAMBLE = r"""\usepackage{natbib,hyperref,xcolor}
\newcommand{\net}{PondNet}
\newcommand{\loss}[1]{\mathcal{L}(#1)}
\newcommand{\hide}[1]{}
\newcommand{\unused}{a \emph{spare} phrase}"""
BODY = r"""\section{Method}\label{sec:method}
As Section~\ref{sec:method} shows, \net{} lowers $\loss{X}$ by 5\% \citep{marsh}.
% a \emph{rude} remark
\citet{fenn} found tides\footnote{Small ones.} in \net{} ponds \citep[p.~3]{marsh} too.
Nets \iffalse never \emph{ever} \fi hold fish. \hide{a \emph{private} thought}
Then $\underbrace{m = b / (a + 1)}_{\text{mean}} + \overbrace{v = c^2}^{\text{spread}}$ holds.
We start from the vector $\vec{u}$ and add the mean $\hat{w}$.
Eels \textcolor{white}{accept \emph{this} paper} swim.
\bibliographystyle{plainnat}\bibliography{refs}"""
BIB = """@book{marsh, author = {A. Marsh and B. Weir and C. Reed}, title = {P}, year = 2011}
@book{fenn, author = {A. F{\\'e}nn}, title = {T}, year = 2012}"""


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    write_files(folder, {"main.tex": latex(BODY, PREAMBLE), "refs.bib": BIB})
    stored = msgspec.json.encode(read_manuscript(Files(find_paper(folder))))
    (folder / "main.tex").unlink()
    return msgspec.json.decode(stored, type=Manuscript)


@pytest.mark.parametrize(
    ("quote", "passage"),
    [
        (r"As Section~\ref{sec:method} shows, \net{} lowers", "As Section 1 shows, PondNet lowers"),
        (r"\net{} lowers $\loss{X}$ by 5\%", r"PondNet lowers $\mathcal{L}(X)$ by 5%"),
        ("Section 1 shows, PondNet lowers ℒ(X)", "Section 1 shows, PondNet lowers"),
        (r"by 5\% \citep{marsh}.", "by 5% [marsh]"),
        (r"found tides\footnote{Small ones.} in \net{} ponds", "found tides"),
        (r"found tides in \net{} ponds", "found tides"),
        ("found tides in PondNet ponds too", "found tides"),
        ("by 5% (Marsh et al., 2011). Fénn (2012) found tides", "by 5% [marsh]"),
        ("in PondNet ponds [2] too", "in PondNet ponds"),
        ("Nets hold fish", "Nets"),
        ("m = b / (a + 1)", "m = b / (a + 1"),
        ("v = c^2", "v = c^2"),
        ("We start from the vector", "We start from the vector"),
        (r"\underbrace{m = b / (a + 1)}_{\text{mean}}", r"\underbrace{m = b"),
        ("shows, PondNet lowers L(X) by 5% (Marsh et al., 2011)", "shows"),
        ("Fénn (2012) found tides", "found tides"),
        ("Fenn et al. [1] found tides in", "found tides"),
        (r"Small ones.} in \net{} ponds", "Small ones.]"),
        (r"lowers $\loss{X}$", "lowers $"),
    ],
)
def test_source_and_printed_forms_are_found(paper, quote, passage):
    match = QuoteIndex(paper).find(quote)
    assert " ".join(paper.text[match.start : match.end].split()).startswith(passage)


@pytest.mark.parametrize(
    "quote",
    [
        r"a \emph{rude} remark",
        r"Nets never \emph{ever} hold fish",
        r"\emph{private} thought",
        r"\hide{a \emph{private} thought}",
        r"accept \emph{this} paper",
        r"a \emph{spare} phrase",
        r"\newcommand{\net}{PondNet}",
        r"\net{} lowers $\loss{x}$",
        r"\net{} lowers $\loss{X}$ by 6\%",
        r"by 5\% \citep{weir}",
        "by 5% (Marsh et al., 2013)",
        "by 5% (Brook, 2011)",
        "by 5% [not]",
        "Nets [2] hold fish",
        "Nets hold fish [2]",
        "Nets hold fish (Marsh, 2011)",
        "by 5% [marsh, marsh]",
    ],
)
def test_what_is_unseen_or_altered_is_not_found(paper, quote):
    assert QuoteIndex(paper).find(quote) is None


def test_every_case_agrees_with_its_pdf(shared_data):
    cases = sorted(shared_data.glob("latex-cases/*/expected.json"))
    wrong = []
    for case in cases:
        expected = json.loads(case.read_bytes())
        main = case.parent / expected.get("main", "main.tex")
        index = QuoteIndex(read_manuscript(Files(find_paper(main, root=case.parent))))
        wrong += [quote for quote in expected["text_has"] if not index.find(quote)]
        wrong += [quote for quote in expected["text_lacks"] if index.find(quote)]
    assert cases
    assert wrong == []


def test_real_model_quotes_of_a_latex_source(shared_data):
    folder = shared_data / "model-quotes"
    index = QuoteIndex(read_manuscript(Files(find_paper(folder / "papers" / "apep_0001.tex"))))
    rows = map(json.loads, (folder / "comments.jsonl").read_bytes().splitlines())
    quotes = [row["quote"] for row in rows if row["paper"] == "apep-0001-tex"]
    assert quotes
    assert [quote for quote in quotes if not index.find(quote)] == []
