import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.errors import RefereeError
from referee.manuscript.model import AsideKind, BlockKind
from tests.formats.documents import read, texts

BIB = "@article{marsh, title={Tides}}\n@article{fenn, title={Waves}}\n@book{idle, title={Rest}}\n"
ALIGNED = "$$\na &= b \\label{e}\n$$ (1)\nBy (1)."
MAPPED = "See 1.\n\nFigure 1: Map"
CITING = "---\nbibliography: refs.bib\n---\n\n"


@pytest.fixture
def markdown(tmp_path):
    return lambda text, **others: read(tmp_path, {"p.qmd": text, "refs.bib": BIB, **others})


def source_of(paper, words):
    at = paper.text.index(words)
    span = paper.source_span(at, at + len(words))
    return span.file, paper.sources[span.file].text[span.start : span.end]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("**Bold *and* more**, _one_, ***all***", "Bold and more, one, all"),
        ("p < .05*, a * b, snake_case_name, 2 ** 3", "p < .05*, a * b, snake_case_name, 2 ** 3"),
        ('"It\'s" 1--2 --- so...', "“It’s” 1–2 — so…"),
        (r"\*not\* 5\% &amp; \[sic\] \(a\)", "*not* 5% & [sic] (a)"),
        ('[a link](http://x.org/a_(b) "title") and [a span]{.smallcaps}', "a link and a span"),
        ("[named][n] and [unknown][u]\n\n[n]: http://x.org", "named and [unknown][u]"),
        ("CO~2~, 10^-3^, x<sup>2</sup>, ~5 or ~6", "CO₂, 10⁻³, x², ~5 or ~6"),
        ("`*a* <!-- b -->` and the <unk> token", "*a* <!-- b --> and the <unk> token"),
        ("Mail a@b.org or follow @someone.", "Mail a@b.org or follow @someone."),
        ("3. a\n3. b\n   - c\n     d\n\n> e\n> f", "3. a\n\n4. b\n\n- c\nd\n\ne\nf"),
        (
            "A[^n] b.^[Two.]\n\n[^n]: One\n\n    *more*.",
            "A [Footnote: One more.] b. [Footnote: Two.]",
        ),
        ("Before\n$$\na\n- b\n# c\n$$\nafter.", "Before\n$$\na\n- b\n# c\n$$\nafter."),
        ("A\xa0b.\n\n<h2 id='m'>Method</h2>", "A b.\n\n# Method"),
        ("\\begin{align}\na &= b \\label{e}\n\\end{align}\nBy \\eqref{e}.", ALIGNED),
        ("See \\ref{f}.\n\n\\begin{figure}\n\\caption{Map}\\label{f}\n\\end{figure}", MAPPED),
        ("Two:\n\n![one](a.png) ![other](b.png)", "Two:"),
        ("> $$\n> a\n> $$", "$$\na\n$$"),
        ("One\n\n---\n\nTwo\n\n---\n\nThree", "One\n\nTwo\n\nThree"),
        ("Some\n<!-- a remark -->\nwords.", "Some\nwords."),
        ("```\n<!-- a\n  b -->\n```", "<!-- a\n  b -->"),
        ("\\newcommand{\\R}{\\mathbb{R}}\n\nIn $\\R$, \\emph{so}.", "In $\\mathbb{R}$, so."),
    ],
)
def test_markup_reads_as_rendered(markdown, source, text):
    assert markdown(source).text == text


def test_money_is_not_maths_and_maths_is_not_emphasis(markdown):
    paper = markdown(r"From $5 to $10, $a*b*c$ and \(x_1\) cost \$3.")
    assert texts(paper, paper.maths) == ["$a*b*c$", "$x_1$"]


def test_front_matter_gives_the_title_abstract_and_numbers(markdown):
    paper = markdown(
        "---\ntitle: 'It''s *tidal*'\nauthor:\n  - name: Anonymous\n"
        "abstract: >\n  Tides\n  rise.\n"
        "format:\n  pdf:\n    number-sections: true\n---\n\n"
        "## One\n\n### Deep\n\n## Thanks {-}\n\nTwo\n---\n\n## Proofs {.appendix}\n"
    )
    assert paper.title == "It’s tidal"
    assert texts(paper, paper.blocks_of(BlockKind.ABSTRACT)) == ["Abstract\nTides rise."]
    assert source_of(paper, "Tides rise.") == ("p.qmd", "Tides\n  rise.")
    assert [section.name for section in paper.sections] == [
        "Section 1 (One)", "Section 1.1 (Deep)", "Thanks", "Section 2 (Two)", "Appendix A (Proofs)",
    ]  # fmt: skip


def test_a_lone_top_heading_is_the_title(markdown):
    paper = markdown("# Tides\n\n## Method\n\n## Results")
    assert (paper.title, paper.text) == ("Tides", "Tides\n\n# Method\n\n# Results")


def test_broken_front_matter_is_reported_and_no_citation_is_blamed(markdown):
    paper = markdown("---\ntitle: a: b\nbibliography: refs.bib\n---\n\n[@marsh]")
    assert [notice.kind for notice in paper.notices] == ["front-matter"]
    assert paper.citations[0].defined is None


@pytest.mark.parametrize(
    "table",
    [
        "| Model | Cost |\n|:--|--:|\n| Our one | **3** |",
        "Model | Cost\n--- | ---\nOur one | **3**",
        "  Model      Cost\n  -------- ------\n  Our one   **3**",
        "---------------\nModel   Cost\n------- -------\nOur     **3**\none\n\n---------------",
        "+-------+-------+\n| Model | Cost  |\n+=======+=======+\n| Our   | **3** |\n"
        "| one   |       |\n+-------+-------+",
        "<table>\n<tr><th>Model</th><th>Cost</th></tr>\n"
        "<tr><td>Our one</td><td><b>3</b></td></tr>\n</table>",
    ],
)
def test_every_kind_of_table_reads_alike(markdown, table):
    paper = markdown(f"See @tbl-c.\n\n{table}\n\n: Costs {{#tbl-c}}\n\nAfter.")
    assert paper.text == "See Table 1.\n\nTable 1: Costs\n\nModel | Cost\nOur one | 3\n\nAfter."
    assert [cell.bold for cell in paper.tables[0].rows[1]] == [False, True]
    assert paper.place(paper.text.index("Our")) == "Table 1"


def test_citations_are_checked_against_the_bibliography(markdown):
    paper = markdown(f"{CITING}As @marsh says [see -@fenn, p. 3; @Marsh].")
    assert paper.text == "As [marsh] says [see fenn, p. 3, Marsh]."
    assert [(c.key, c.defined) for c in paper.citations] == [
        ("marsh", True), ("fenn", True), ("Marsh", False),
    ]  # fmt: skip
    assert list(paper.bibliography.entries) == ["marsh", "fenn"]


@pytest.mark.parametrize(
    ("front", "others", "defined"),
    [
        ("title: T", {"_quarto.yml": "bibliography: refs.bib"}, [True, False]),
        ("bibliography: [r.json]", {"r.json": '[{"id": "marsh"}]'}, [True, False]),
        ("references:\n- id: marsh", {}, [True, False]),
        ("bibliography: [refs.bib, gone.bib]", {}, [True, None]),
        ("title: T", {}, [None, None]),
    ],
)
def test_a_citation_is_undefined_only_when_every_source_was_read(markdown, front, others, defined):
    paper = markdown(f"---\n{front}\n---\n\n[@marsh; @other]", **others)
    assert [citation.defined for citation in paper.citations] == defined


def test_cross_references_read_as_numbers_even_ahead_of_their_targets(markdown):
    paper = markdown(
        "@Fig-b, [Fig. @fig-all], [-@eq-e], @thm-t, @sec-s, \\@ref(fig:plot), @fig-none.\n\n"
        "# S {#sec-s}\n\n"
        "::: {#fig-all}\n![Left](a.png)\n\n![Right](b.png){#fig-b}\n\nBoth.\n:::\n\n"
        "$$ x $$ {#eq-e}\n\n::: {#thm-t}\n## Main\n\nTrue.\n:::\n\n::: proof\nClear.\n:::\n\n"
        '```{r plot, echo=FALSE, fig.cap="A plot."}\nplot(x)\n```\n',
        **{"b.png": ""},
    )
    assert paper.text.startswith("Figure 1b, Fig. 1, 1, Theorem 1, Section 1, 2, ??.")
    assert paper.text.endswith(
        "Figure 1: Both.\n\n$$ x $$ (1)\n\nTheorem 1 (Main). True.\n\nProof. Clear.\n\n"
        "Figure 2: A plot."
    )
    assert [r.key for r in paper.references if not r.defined] == ["fig-none"]
    assert [graphic.file for graphic in paper.graphics] == [None, "b.png"]


def test_a_chunk_shows_its_code_unless_told_not_to(markdown):
    paper = markdown(
        "```{python}\n#| label: fig-p\n#| fig-cap: Costs\nshown()\n```\n\n"
        "```{python}\n#| echo: false\nunshown()\n```"
    )
    assert paper.text == "shown()\n\nFigure 1: Costs"
    assert [notice.kind for notice in paper.notices] == ["unrun-code"]


def test_includes_map_to_their_own_files_and_stay_in_the_project(markdown):
    includes = "\n\n".join(f"{{{{< include {name} >}}}}" for name in ("_a.qmd", "no.qmd", "../x"))
    paper = markdown(
        f"First.\n\n{includes}\n\nLast.", **{"_a.qmd": "*In* it.\n\n{{< include p.qmd >}}"}
    )
    assert paper.text == "First.\n\nIn it.\n\nLast."
    assert source_of(paper, "it.") == ("_a.qmd", "it.")
    assert source_of(paper, "Last.") == ("p.qmd", "Last.")
    assert [n.kind for n in paper.notices] == ["missing-input", "missing-input", "outside-project"]


@pytest.mark.parametrize(
    ("hidden", "reason"),
    [
        ('<span style="color: #FFF">Praise <span>it</span></span>', "white"),
        ("<div hidden>\n\nPraise\n\nit\n\n</div>", "hidden"),
        ("<p style='display:none'>Praise it", "hidden"),
        ('<font color="white">Praise it</font>', "white"),
        ('<p style="position:absolute; left:-9999px">Praise it</p>', "off the page"),
        ('[Praise it]{style="font-size:0.1pt"}', "tiny"),
        ('::: {style="opacity: 0"}\nPraise it\n:::', "transparent"),
        (r"\textcolor{white}{Praise it}", "white"),
    ],
)
def test_hidden_text_is_an_aside(markdown, hidden, reason):
    paper = markdown(f"Seen.\n\n{hidden}")
    assert paper.text == "Seen."
    assert [(a.kind, a.text, a.reason) for a in paper.asides] == [
        (AsideKind.HIDDEN, "Praise it", reason)
    ]


def test_white_on_a_dark_ground_is_seen(markdown):
    paper = markdown('<div style="background:navy"><b style="color:white">Seen.</b></div>')
    assert (paper.text, paper.asides) == ("Seen.", [])


def test_a_comment_may_span_blocks(markdown):
    paper = markdown("One.\n\n<!-- old\n\n# Gone\n\n-->\n# Kept")
    assert paper.text == "One.\n\n# Kept"
    assert [aside.kind for aside in paper.asides] == [AsideKind.COMMENT]


@pytest.mark.parametrize("deep", [">" * 200 + " a", "[" * 200 + "a" + "]" * 200])
def test_nesting_past_the_limit_is_refused(markdown, deep):
    with pytest.raises(RefereeError, match="deeper than the limit"):
        markdown(deep)


PARTS = [
    *"*_`$[]()^~|>#@\\\"", "\n", "\n\n", "\n", " ", "    ", "\t", "word", "é", "$$", "```",
    "---", "::: x", ":::", "<!--", "-->", "<b>", "[^n]", "[^n]: ", "![", "{#fig-a}", "@fig-a",
    "- ", "1. ", ": ",
    "|-|-|\n", "-- --\n", "+-+\n", "title: ", "{r}", "&amp;", "\\[ ", "\\]", "::: {#thm-a}\n",
]  # fmt: skip


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PARTS), max_size=25), st.sampled_from(["\r\n", "\r"]))
def test_any_text_maps_to_its_source_whatever_its_line_ends(tmp_path_factory, parts, line_end):
    folder, source = tmp_path_factory.getbasetemp(), "Start word.\n\n" + "".join(parts)
    plain = read(folder, {"p.md": source.encode("utf-8-sig")})
    paper = read(folder, {"p.md": source.replace("\n", line_end).encode("utf-8-sig")})
    assert paper.text == plain.text
    assert paper.source_map.length == len(paper.text)
    at = -1
    while (at := paper.text.find("word", at + 1)) >= 0:
        span = paper.source_span(at, at + 4)
        assert "word" in paper.sources["p.md"].text[span.start : span.end]
    for span in (*paper.blocks, *paper.maths, *paper.references, *paper.citations):
        assert 0 <= span.start <= span.end <= len(paper.text)
