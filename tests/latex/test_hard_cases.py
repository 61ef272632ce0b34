"""Sources on which the reader once differed from pdflatex, whose result each case states."""

import pytest

from referee.manuscript.model import AsideKind

SECTIONS = r"\section{A}\label{a}\section{B}\label{b}"


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", r"\begin{figure}{\phantomsubcaption\label{k}}\caption{Ponds}\end{figure}"),
        ("", r"\begin{table}\captionlistentry{Ponds}\label{k}\end{table}"),
        ("", r"\begin{adjustbox}{caption=Ponds,label={k},float=table}x\end{adjustbox}"),
        ("", r"\begin{tikzpicture}\begin{axis}[legend to name=k]\end{axis}\end{tikzpicture}"),
        (r"\AtEndDocument{\section{Late}\label{k}}", ""),
        (r"\AddToHook{begindocument/end}{\section{Early}\label{k}}", ""),
        (r"\usepackage{refstyle}", r"\begin{equation}x\label{eq:k}\end{equation}"),
        ("", r"\foreach \n in {j,...,m}{\section{S}\label{\n}}"),
        ("", r"\foreach \n in {1,3,...,7}{\section{S}\label{k\n}}\label{k}\ref{k5}"),
        ("", r"\newcounter{i}\forloop{i}{1}{\value{i}<3}{\label{k\thei}}\label{k}\ref{k2}"),
        ("", r"\label{k}\mysection{intro}\ref{sec:intro}"),
        ("", r"\label{k}\label{fig:\fromkeys}\ref{fig:ponds}"),
        ("", r"\label{k}\ifdraft{\ref{gone}}{final}\IfInteger{3}{whole}{\ref{lost}}"),
        (r"\excludeversion{long}", r"\label{k}\processifversion{long}{\ref{gone}}"),
    ],
)
def test_a_reference_that_tex_resolves_is_not_called_undefined(read, preamble, body):
    manuscript = read(rf"{body} See \ref{{k}}.", preamble)
    assert [mention.key for mention in manuscript.references if mention.defined is False] == []
    assert "??" not in manuscript.text


@pytest.mark.parametrize(
    ("body", "undefined"),
    [
        (r"\cref{a, b}", [" b"]),
        ("\\cref{a,\nb}", [" b"]),
        ("\\cref{a,%\n  b}", []),
        (r"\label{c }\ref{c}", ["c"]),
        (r"\footref{c}\refeq{d}\algref{a}{e}\cpagerefrange{a}{f}", ["c", "d", "e", "f"]),
    ],
)
def test_a_reference_that_tex_cannot_resolve_is_undefined(read, body, undefined):
    references = read(SECTIONS + body).references
    assert [mention.key for mention in references if mention.defined is False] == undefined


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"\begin{tcolorbox}[title={Ice, thin}]Cold.\end{tcolorbox}", "Ice, thin\nCold."),
        (r"\begin{mdframed}[frametitle=Ice]Cold.\end{mdframed}", "Ice\nCold."),
        (r"\begin{displayquote}[Anonymous]Cold.\end{displayquote}", "Cold. (Anonymous)"),
        (r"Ice\marginpar{A printed gloss}", "Ice [Footnote: A printed gloss]"),
        (r"\string$ \string{ \detokenize{a$b}", "$ { a$b"),
        (r"\SaveVerb{v}|$x{|Run \UseVerb{v}", "Run $x{"),
        ("\\CustomVerbatimEnvironment{sh}{Verbatim}{}\\begin{sh}\n$HOME {\n\\end{sh}", "$HOME {"),
        (r"\begin{figure}\caption{A \caption{B}}\end{figure}", "Figure 1: A\nFigure 2: B"),
    ],
)
def test_printed_text_is_kept(read, body, text):
    manuscript = read(body)
    assert (manuscript.text, manuscript.notices) == (text, [])


def test_a_coloured_remark_in_the_margin_is_a_note(read):
    manuscript = read(r"Ice\marginpar{\color{red}check this}")
    assert [(aside.kind, aside.text) for aside in manuscript.asides] == [
        (AsideKind.NOTE, "check this")
    ]


def test_a_label_after_a_theorems_bare_command_names_the_theorem(read):
    body = SECTIONS + r"\definition[Small]{Few ponds.}\label{k}"
    labels = read(body, r"\newtheorem{definition}{Definition}").labels
    assert {label.key: label.name for label in labels}["k"] == "Definition 1"
