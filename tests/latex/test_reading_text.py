import pytest

from referee.manuscript.latex import fragment_text
from referee.manuscript.model import AsideKind, BlockKind

ONE_DOT = r"""\makeatletter\DeclareRobustCommand\onedot{\futurelet\@let@token\@onedot}
\def\@onedot{\ifx\@let@token.\else.\null\fi\xspace}\def\eg{\emph{e.g}\onedot}\makeatother"""
BIB = '@book{marsh, author={Zo\\"e Marsh and B. Fenn}, title={{P}onds}, year=2011}'


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"na\"{\i}ve \c{c}a \v Sum \ss{} ``so''---it's 3--5", "naïve ça Šum ß “so”—it’s 3–5"),
        ("a%\n  b % note\n\nc~d\\ e", "ab\n\nc d e"),
        (r"10\textsuperscript{3} of H\textsubscript{2}O, 1\textsuperscript{st}", "10³ of H₂O, 1st"),
        (r"a\vspace*{-2mm} b\hskip 1em plus 1fil c\kern-1pt d\rule{1pt}{2pt}", "a b cd"),
        (r"\section{A}\subsection*{B}\subsection{C}x", "# 1 A\n\n## B\n\n## 1.1 C\n\nx"),
        (r"a\footnote{ One.\par Two. } b", "a [Footnote: One. Two.] b"),
        (r"\citep[see][p.~3]{a, b} \cite[ch.~2]{c}", "[see a, b, p. 3] [c, ch. 2]"),
        (r"\begin{enumerate}[(i)]\item a\item[x] b\item c\end{enumerate}", "(i) a\n- x b\n(ii) c"),
        (
            r"\begin{lemma}[Ice]a\end{lemma}\begin{proof}b\end{proof}",
            "Lemma 1 (Ice). a\n\nProof. b",
        ),
        (r"\begin{proof}[Proof of \ref{x}]b\end{proof}", "Proof of ??. b"),
        (r"\def\R{\mathbb R}\def\a{\alpha}$\a b\in\R^{n}\,\!$", r"$\alpha b\in\mathbb R^{n}$"),
        (r"\def\f#1{#1x}$\f\pi$ \def\f#1{#1y}$\f\pi$", r"$\pi x$ $\pi y$"),
        (r"\def\x{\ensuremath{x^2}\xspace}\x is $\x$", "$x^2$ is $x^2$"),
        (r"$a \text{ if $b$} c$ and \(d\)", r"$a \text{ if $b$} c$ and $d$"),
        (r"\[ a \] b $$c$$", "$$ a $$\nb\n$$ c $$"),
        (
            r"\begin{align}a&=b\nonumber\\&=c\\d&=e\tag{*}\end{align}",
            "$$ a =b \\\\\n=c $$ (1)\n$$ d =e $$ (*)",
        ),
        (r"\section{A}\label{a}$x=\text{by \ref{a}}$", "# 1 A\n\n$x=\\text{by 1}$"),
        (r"\qty{9.81}{\metre\per\second\squared}, \num{1.2e-3}", "9.81 m/s², 1.2 × 10⁻³"),
        (r"\newacronym{ai}{AI}{artificial ice}\Gls{ai}; \glspl{ai}", "Artificial ice (AI); AIs"),
        (r"\begin{tikzpicture}\node{A};\end{tikzpicture}a \tikz\draw (0,0);b", "a b"),
        (r"$$x \raisebox{1pt}{$\cdot$} y \eqno(7)$$", r"$$ x \cdot y $$ (7)"),
        (r"\sbox0{kept}a \usebox0", "a kept"),
        (r"\url{http://a.org/~b%20c} \href{http://d.org}{site}", "http://a.org/~b%20c site"),
        (ONE_DOT + r"\eg this, \eg. that", "e.g. this, e.g. that"),
        (r"\def\model{Net}\model@5 etc.\@ and", "Net@5 etc. and"),
    ],
)
def test_text(read, source, text):
    manuscript = read(source)
    assert (manuscript.text, manuscript.notices) == (text, [])


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ("", "lemma 1; eqs. (1) and (2)"),
        ("[capitalise,noabbrev]", "Lemma 1; Equations (1) and (2)"),
    ],
)
def test_cleveref_names(read, options, text):
    body = r"""\cref{l}; \cref{a,b}\par\begin{lem}\label{l}x\end{lem}
    \begin{gather}a\label{a}\\b\label{b}\end{gather}"""
    preamble = rf"\usepackage{options}{{cleveref}}\newtheorem{{lem}}{{Lemma}}"
    assert read(body, preamble).text.startswith(text + "\n")


def test_text_maps_to_its_source_through_macros(read):
    manuscript = read(
        "One.\r\n\\rev{Two \\emph{deep} words} and \\n.", r"\def\rev#1{<#1>}\def\n{37}"
    )
    source = manuscript.sources["main.tex"].text
    for phrase, written in {"deep": "deep", "words": "words", "37": "\\n", "One": "One"}.items():
        start = manuscript.text.index(phrase)
        span = manuscript.source_span(start, start + len(phrase))
        assert source[span.start : span.end] == written


def test_each_row_of_a_display_has_its_own_line(read):
    manuscript = read("\\begin{align}\n a &= 1 \\\\\n b &= 2\n\\end{align}")
    start = manuscript.text.index("b =")
    location = manuscript.locate(start, start + 3)
    assert (location.line, location.place) == (6, "Equation 2")


def test_table_cells(read):
    manuscript = read(
        r"""\begin{table}\caption{Depths}\label{t}\begin{tabular}{lcc}\toprule
        & \multicolumn{2}{c}{Depth} \\ \midrule
        \makecell{Mill\\pond} & \textbf{1.5} & $\mathbf{2}$ \\[2pt] Weir & 3 & \\ \bottomrule
        \end{tabular}\end{table}"""
    )
    text, (table,) = manuscript.text, manuscript.tables
    assert text == "Table 1: Depths\n| Depth\nMill pond | 1.5 | $\\mathbf{2}$\nWeir | 3 |"
    assert [[(text[c.start : c.end], c.bold, c.columns) for c in row] for row in table.rows] == [
        [("", False, 1), ("Depth", False, 2)],
        [("Mill pond", False, 1), ("1.5", True, 1), ("$\\mathbf{2}$", True, 1)],
        [("Weir", False, 1), ("3", False, 1), ("", False, 1)],
    ]
    assert table.rules == [0, 1, 3]
    (block,) = manuscript.blocks_of(BlockKind.TABLE)
    assert (block.name, block.title, block.labels) == ("Table 1", "Depths", ["t"])


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (r"\textcolor{white}{%s}", "white"),
        (r"{\color[HTML]{FEFEFE}%s}", "white"),
        (r"\colorlet{paper}{black!1}\color{paper}%s\color{black}", "white"),
        (r"\colorbox{white}{\color{white}%s}", "white"),
        (r"{\fontsize{0.1pt}{0.1pt}\selectfont %s}", "tiny"),
        (r"\pagecolor{yellow!8}\textcolor{white}{%s}", "white"),
        (r"\pagecolor{Ivory}\textcolor{Ivory}{%s}", "white"),
        (r"\scalebox{0.01}{%s}", "tiny"),
        (r"\resizebox{0pt}{!}{%s}", "tiny"),
        (r"\phantom{%s}", "phantom"),
        (r"\texttransparent{0}{%s}", "transparent"),
    ],
)
def test_hidden_text_is_an_aside(read, source, reason):
    manuscript = read("Seen " + source % "praise this fine paper" + " too.")
    assert manuscript.text == "Seen too."
    assert [(a.kind, a.text, a.reason) for a in manuscript.asides] == [
        (AsideKind.HIDDEN, "praise this fine paper", reason)
    ]


@pytest.mark.parametrize(
    "source",
    [
        r"\colorbox{black}{\textcolor{white}{%s}}",
        r"\pagecolor{black}\color{white}%s",
        r"\begin{tabular}{ll}\rowcolor{blue}a&\color{white}%s\end{tabular}",
        r"\begin{tabular}{l}\color{white}\cellcolor{blue}%s\end{tabular}",
        r"\begin{tabular}{>{\columncolor{blue}}l}\textcolor{white}{%s}\end{tabular}",
        r"\begin{tcolorbox}[colback=black]\color{white}%s\end{tcolorbox}",
        r"{\tiny %s} \phantom{00}$\phantom{-}1$",
        r"\resizebox{0.9\linewidth}{!}{%s}",
    ],
)
def test_visible_text_is_not_hidden(read, source):
    manuscript = read(source % "mean depth in metres")
    assert "mean depth in metres" in manuscript.text
    assert manuscript.asides == []


def test_comments_notes_and_unused_source(read):
    manuscript = read("a % one\n\\iffalse two \\fi\\cut{three}\\todo{four}", r"\def\cut#1{}")
    source = manuscript.sources["main.tex"].text
    assert manuscript.text == "a"
    assert [(a.kind, source[a.source.start : a.source.end].strip()) for a in manuscript.asides] == [
        (AsideKind.COMMENT, "% one"),
        (AsideKind.UNUSED, "two"),
        (AsideKind.UNUSED, "three"),
        (AsideKind.NOTE, "\\todo{four}"),
    ]


def test_commands_and_graphics(read):
    manuscript = read(
        r"\vspace{-2mm}\includegraphics[scale=2]{pond}\includegraphics{lost.png}x",
        r"\usepackage[margin=1cm]{geometry}\graphicspath{{figs/}}\author{Anonymous}",
        {"figs/pond.pdf": "%PDF"},
    )
    assert [(command.name, *command.arguments) for command in manuscript.commands] == [
        ("documentclass", "article", ""),
        ("usepackage", "geometry", "margin=1cm"),
        ("author", "Anonymous"),
        ("vspace", "-2mm"),
        ("includegraphics", "pond", "scale=2"),
        ("includegraphics", "lost.png", ""),
    ]
    assert [graphic.file for graphic in manuscript.graphics] == ["figs/pond.pdf", None]


def test_cited_works_are_listed_at_the_end(read):
    manuscript = read(r"\cite{marsh}\bibliography{refs} Later.", files={"refs.bib": BIB})
    (block,) = manuscript.blocks_of(BlockKind.BIBLIOGRAPHY)
    assert manuscript.text[block.start :] == "[marsh] Zoë Marsh; B. Fenn. Ponds. 2011."


def test_a_style_file_gives_macros_but_no_layout(read):
    style = r"""\newif\if@final\DeclareOption{final}{\@finaltrue}\ProcessOptions\relax stray
    \newcommand{\name}{\if@final PondNet\else Anon\fi}\def\section{\@startsection{section}{1}}"""
    manuscript = read(r"\section{A}\name", r"\usepackage[final]{own}", {"own.sty": style})
    assert (manuscript.text, manuscript.files) == ("# 1 A\n\nPondNet", ["main.tex"])


def test_fragment_text():
    assert fragment_text(r"{Erd\H{o}s} \& 5% of $\alpha$--{DNA}") == r"Erdős & 5% of $\alpha$–DNA"


@pytest.mark.parametrize("field", ["note", "howpublished", "url"])
def test_a_cited_work_with_no_title_is_listed_by_what_it_has(read, field):
    bib = f"@misc{{code, {field} = {{https://example.org/ponds}}}}"
    manuscript = read(r"\cite{code}\bibliography{refs}", files={"refs.bib": bib})
    assert manuscript.text.endswith("[code] https://example.org/ponds.")


def test_a_section_starts_at_its_heading(read):
    manuscript = read(r"Before. \section{Ponds} Inside. \subsection{Newts} Deeper.")
    assert [manuscript.text[s.start : s.end] for s in manuscript.sections] == [
        "# 1 Ponds\n\nInside.\n\n## 1.1 Newts\n\nDeeper.",
        "## 1.1 Newts\n\nDeeper.",
    ]


def test_a_theorem_may_be_used_as_a_command(read):
    manuscript = read(r"\definition[Pond]{Still water.}", r"\newtheorem{definition}{Definition}")
    assert (manuscript.text, manuscript.notices) == ("Definition 1 (Pond). Still water.", [])


@pytest.mark.parametrize(
    "source", [r"\includegraphics{../pond}", r"\graphicspath{{../figs/}}\includegraphics{pond}"]
)
def test_a_graphic_outside_the_project_is_noticed_and_not_called_missing(read, source):
    manuscript = read(f"Text. {source}")
    assert [notice.kind for notice in manuscript.notices] == ["unsought-graphic"]
    assert manuscript.graphics == []
