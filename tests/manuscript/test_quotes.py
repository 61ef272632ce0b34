import json
import re
import tempfile
from functools import cache
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.model import Manuscript
from referee.manuscript.quotes import QuoteIndex, too_short
from referee.manuscript.read import read_manuscript
from tests.support import write_files


def read(text):
    with tempfile.TemporaryDirectory() as folder:
        path = write_files(folder, {"paper.txt": text}) / "paper.txt"
        return read_manuscript(Files(find_paper(path, encoding="utf-8")))


def passage(text, quote, section=""):
    manuscript = read(text)
    match = QuoteIndex(manuscript).find(quote, section)
    return match and manuscript.text[match.start : match.end]


HONEST = [
    ("the tide turns\ntwice   daily", "the tide turns twice daily"),
    ("The Tide turns in Appendix B", "the tide turns in appendix b"),
    ("The tide turns in Appendix B", "THE TIDE TURNS IN APPENDIX B"),
    ("a “ﬁne” café—on days 3–5", 'a "fine" caf\\\'e---on days 3--5'),
    ("a “fine” rule isn’t new", "a 'fine' rule isn't new"),
    ("a “fine” rule", "a fine rule"),
    ("a naïve rule", 'a na\\"{\\i}ve rule'),
    ("the hydro-\nlogy of well-\nknown ponds", "the hydrology of well-known ponds"),
    ("it is clearly strict", r"it is \emph{clearly} \textbf{strict}"),
    ("it is clearly strict", "it is *clearly* **strict**"),
    ("it is **clearly** [strict](#page-2)", "it is clearly strict"),
    ("62.5 % of R&D took 5 mm", r"62.5\% of R\&D took 5mm"),
    ("drift was −0.25 overall", "drift was $-0.25$ overall"),
    (r"we saw $12\,480$ fish", "we saw 12,480 fish"),
    (r"we saw $12{,}480$ fish", "we saw 12,480 fish"),
    (r"let $\alpha \leq \beta_{1}$ hold", "let α≤β₁ hold"),
    (r"let $\alpha \leq \beta_{1}$ hold", r"let \(\alpha\le\beta_1\) hold"),
    (r"let $\alpha \leq \beta_{1}$ hold", "let α <= β_1 hold"),
    (r"so $\left( x^{2} + y \right) \cdot z$ is", "so (x² + y)·z is"),
    (r"so $x_{ij} = 10^{-3}$ is", "so x_ij = 10^-3 is"),
    (r"so $e^{a+b}$ is", "so e^(a+b) is"),
    (r"so $\frac{a+b}{c}$ is", "so (a+b)/c is"),
    (r"so $\frac12 x$ is", r"so $\dfrac{1}{2}x$ is"),
    (r"so $x \in \mathbb{R}^n$ is", "so x ∈ ℝⁿ is"),
    (r"so $\mathcal{L}_{\text{max}}$ is", "so L_max is"),
    (r"so $\hat{\theta} \neq f^{\prime}$ is", "so θ̂ ≠ f' is"),
    (r"so $S = \{1, 2\}$ is", "so S = {1, 2} is"),
    (r"the $k$th root", "the kth root"),
    (r"so $$ a &= b \\ &= c $$ (3) holds", "so a = b = c holds"),
    (r"so $\beta \times \frac{\nu}{\rho}$ is", "so $\beta \times \frac{\nu}{\rho}$ is"),
    (r"so $\beta + \nu$ is", r"so $\\beta + \\nu$ is"),
    ("the tide\nturns at β", r"the tide\nturns at \u03b2"),
    ("tides turn [Footnote: Mostly [sic].] twice", "tides turn twice"),
    ("tides turn\n\n12\n\ntwice a day", "tides turn twice a day"),
    ("tides turn\n\nFigure 2: A tide.\n\ntwice a day", "tides turn twice a day"),
    ("Model | Score\nOurs | 91.4", r"Model & Score \\ Ours & 91.4"),
    ("Model | Score\nOurs | 91.4", "Model Score Ours 91.4"),
    ("we need:\n\n- nets\n- 5 boats", "we need: nets 5 boats"),
    ("Lemma 4 (Ebb). Tides turn", "Lemma 4 (Ebb) Tides turn"),
    ("we built\nless wind", r"we built\nless wind"),
    ("say “up to $x$”", "say “up to x”"),
    ("tides, as all know, turn twice", "tides ... turn twice"),
    ("tides, as all know, turn twice", "[T]ides […] turn twice"),
    (r"for $x_1, \ldots, x_n$ alike", "for x_1, ..., x_n alike"),
    ("准确率达到95%，显著优于\n基线方法", "准确率达到 95%, 显著优于基线方法"),
]
ALTERED = [
    ("it rose by 9.5 points", "it rose by 95 points"),
    ("it rose by 9.5 points", "it rose by 9,5 points"),
    ("in step 1. 5 boats", "in step 1.5 boats"),
    ("sizes 1, 200 and 3", "sizes 1,200 and 3"),
    ("cells 1 | 2 here", "cells 12 here"),
    ("drift was −0.25 overall", "drift was 0.25 overall"),
    ("it fell — 5 points", "it fell -5 points"),
    ("we need:\n\n- 5 boats", "we need: -5 boats"),
    ("we need:\n\n- 5 boats", "-5 boats"),
    ("it is 0.5** here", "it is 0.5* here"),
    ("a typical case", "atypical case"),
    ("the notable case", "the not able case"),
    ("so we're done", "so were done"),
    ("it draws 5 MW today", "it draws 5 mW today"),
    ("for N samples", "for n samples"),
    ("so $a < b$ is", "so $a > b$ is"),
    ("so $a - b$ is", "so $ab$ is"),
    ("so $a--b$ is", "so $a-b$ is"),
    (r"so $a \leq b$ is", "so $a < b$ is"),
    (r"so $a \neq b$ is", "so $a = b$ is"),
    (r"so $a \not\in B$ is", r"so $a \in B$ is"),
    ("so $Ax$ is", "so $ax$ is"),
    (r"so $\Delta$ is", r"so $\delta$ is"),
    ("so $x_i$ is", "so $x^i$ is"),
    ("so $x^2$ is", "so $x2$ is"),
    ("so $x^{2n}$ is", "so $x^2n$ is"),
    ("so $x^{n+1}$ is", "so x^n+1 is"),
    ("so $f'(x)$ is", "so $f(x)$ is"),
    ("so $f''(x)$ is", "so $f'(x)$ is"),
    (r"so $a \neq b$ is", "so $a b$ is"),
    ("so $u$ is", r"so $\nu$ is"),
    ("so $|x|$ is", "so $x$ is"),
    (r"so $P(a \mid b)$ is", "so $P(a b)$ is"),
    (r"so $\hat{x}$ is", "so $x$ is"),
    (r"so $\mathcal{L}$ is", r"so $\mathbb{L}$ is"),
    (r"so $\frac{a+b}{c}$ is", r"so $a+\frac{b}{c}$ is"),
    (r"so $\frac{1}{2x}$ is", r"so $\frac{1}{2}x$ is"),
    (r"so $\frac{12}{3}$ is", r"so $\frac{1}{23}$ is"),
    (r"so $\sqrt{x+1}$ is", r"so $\sqrt{x}+1$ is"),
    ("in 95% of runs", "5% of runs"),
    ("at 0.05 or less", "05 or less"),
    ("at 0.05 or less", ".05 or less"),
    ("at .05 or less", "05 or less"),
    ("we saw 12,480 fish", "480 fish"),
    ("we saw 12,480 fish", "we saw 12"),
    ("it rose by 9.5 points", "it rose by 9."),
    ("it rose by 9% today", "it rose by 9"),
    ("it took $10^{5}$ steps", "it took 10"),
    ("it took $10^{5}$ steps", "5 steps"),
    (r"so $x = \frac{a}{b}$ is", "so x = a"),
    ("so $y = f'$ is", "so y = f"),
    ("drift was −0.25 overall", "0.25 overall"),
    ("drift was $- 0.25$ overall", "0.25 overall"),
    ("drift was -.25 overall", ".25 overall"),
    ("so $y = -x + 1$ is", "x + 1"),
    ("an insignificant gain", "significant gain"),
    ("a non-significant gain", "significant gain"),
    ("so we can't say", "so we can"),
    ("the test is useless", "the test is use"),
    ("准确率达到95%以上", "5%以上"),
    ("该方法不优于基线", "该方法……优于基线"),
    ("it is not significant", "it is ... significant"),
    ("the drug does not always help", "the drug ... help"),
    ("it was, in every one of the ten trials, not significant", "it was ... significant"),
    ("drift was -0.25 overall", "drift was ... 0.25 overall"),
    ("first the tide, later the moon", "later the moon ... first the tide"),
    ("We tried. " + "Filler words go here. " * 40 + "They won.", "We ... won"),
    ("Tides turn. Moons wax. Fish swim.", "Tides turn. Fish swim."),
]


@pytest.mark.parametrize(("text", "quote"), HONEST)
def test_honest_quoting_is_forgiven(text, quote):
    assert passage(f"Before it, {text} and after.", quote)
    assert passage(text, quote)


@pytest.mark.parametrize(("text", "quote"), ALTERED)
def test_an_altered_quote_is_not_found(text, quote):
    assert passage(f"Before it, {text} and after.", quote) is None
    assert passage(text, quote) is None


@pytest.mark.parametrize(
    ("text", "quote", "expected"),
    [
        ("A ﬁne day. Tides turn, they say.", "tides turn.", "Tides turn,"),
        (r"So $\alpha + 1$ holds.", r"$\alpha+1$", r"$\alpha + 1$"),
        ("It fell by −5% today.", "-5% today", "−5% today"),
        ("It fell—5 boats sank.", "5 boats sank", "5 boats sank"),
        ("Fenn's tides turn.", "Fenn", "Fenn"),
        ("A tide. A tide that turns fast.", "A tide ... fast", "A tide that turns fast"),
        ("我们提出一种新方法。", "一种新方法", "一种新方法"),
    ],
)
def test_the_match_covers_the_quoted_passage(text, quote, expected):
    assert passage(text, quote) == expected


REPEATED = """1 Introduction

The bound is tight.

2 Method

The bound is tight.

Lemma 4. The bound is tight.

2.1 Setup

The bound is tight.

4 Results

The bound is tight.
"""


@pytest.mark.parametrize(
    ("hint", "line"),
    [
        ("", 3),
        ("nowhere", 3),
        ("method", 7),
        ("Section 2", 7),
        ("Lemma 4", 9),
        ("Method, Lemma 4", 9),
        ("§2.1", 13),
        ("Method > Setup", 13),
        ("4", 17),
    ],
)
def test_a_repeated_quote_is_placed_by_its_section(hint, line):
    manuscript = msgspec.json.decode(msgspec.json.encode(read(REPEATED)), type=Manuscript)
    match = QuoteIndex(manuscript).find("The bound is tight", hint)
    assert (manuscript.locate(match.start, match.end).line, match.occurrences) == (line, 5)


def test_the_nearest_passage_is_only_suggested():
    manuscript = read("Moons wax and wane. The gain is not significant in any trial. Fish swim.")
    index = QuoteIndex(manuscript)
    quote = "The gain is significant in any trial"
    nearest = index.nearest(quote)
    assert index.find(quote) is None
    assert "gain is not significant in any" in manuscript.text[nearest.start : nearest.end]
    assert index.nearest("Quartz jugs vex my lyre") is None


@pytest.mark.parametrize(
    "quote",
    ["", "...", "the model", "significantly", "Table 2", "方法", r"$\mathbf{x}_1$", "$n = 1$"],
)
def test_too_short(quote):
    assert too_short(quote)


@pytest.mark.parametrize(
    "quote",
    [
        "the bound is tight",
        "$f(x) = x^2 + y_1$",
        "显著优于基线方法",
        r"\hat{c} = S \hat{m}_k",
        r"\cos t & r \sin t",
    ],
)
def test_long_enough(quote):
    assert not too_short(quote)


@pytest.mark.parametrize(
    ("quote", "vague"),
    [
        (r"\hat{\mathbf{c}} = \mathbf{S} \hat{\mathbf{m}}", False),
        (r"$a \le b$", False),
        ("$n = 1$", True),
        ("$n = 2$", True),
        ("so that", True),
        ("by 40%", False),
    ],
)
def test_a_short_equation_names_a_place_if_it_stands_once(quote, vague):
    text = r"Let $n = 1$, so that $\hat{\mathbf{c}} = \mathbf{S} \hat{\mathbf{m}}$. "
    assert QuoteIndex(read(text + r"If $n = 1$, then $a \le b$ by 40%.")).is_vague(quote) == vague


words = st.lists(st.sampled_from(["tide", "gain", "the", "rose", "Ponds,"]), min_size=1, max_size=4)
numbers = st.from_regex(r"[1-9][0-9]{0,2}(\.[0-9]{1,2})?", fullmatch=True)
settings = st.sampled_from(["{}", "${}$", "({})", "{}%", "$x = {}$", "$10^{{{}}}$", "| {} |"])
retypings = st.sampled_from(
    [str, str.upper, lambda q: q.replace(" ", "\n"), lambda q: q.replace("$", "")]
)


@st.composite
def sentences(draw):
    """A sentence with a gap, and a way to quote it that keeps the gap's neighbours or not."""
    before, after, setting = " ".join(draw(words)), " ".join(draw(words)), draw(settings)
    retype = draw(retypings)
    if "x" in setting and retype is str.upper:
        retype = str
    opening = draw(st.sampled_from([f"{before} ", ""]))

    def found(printed, quoted):
        text = f"First, {before} {setting.format(printed)} {after} at last."
        return passage(text, retype(f"{opening}{setting.format(quoted)} {after}"))

    return found


@given(sentences(), numbers, numbers)
def test_no_quote_passes_with_its_number_changed(found, printed, quoted):
    assert found(printed, printed)
    assert bool(found(printed, quoted)) == (printed == quoted)
    for at in range(len(printed)):
        assert not found(printed, printed[:at] + printed[at + 1 :] or "0")


@given(sentences(), numbers, st.sampled_from(["-", "−"]), st.sampled_from(["", "+", "±"]))
def test_no_quote_passes_with_its_sign_changed(found, number, minus, other):
    assert found(minus + number, f"-{number}")
    assert not found(minus + number, other + number)
    assert not found(other + number, minus + number)


@given(words, words, st.sampled_from(["not", "never", "no", "cannot", "does not"]), retypings)
def test_no_quote_passes_with_its_negation_changed(before, after, negation, retype):
    before, after = " ".join(["Here", *before]), " ".join([*after, "today"])
    negated, plain = f"{before} {negation} {after}", f"{before} {after}"
    assert passage(negated, retype(negated))
    assert not passage(negated, retype(plain))
    assert not passage(negated, retype(f"{before} ... {after}"))
    assert not passage(plain, retype(negated))


@given(st.text(r"ab1 .-$\{}^_[]()'’é中²…" "\n", max_size=30), st.data())
def test_any_text_may_be_searched_for_in_any_paper(text, data):
    manuscript = read(f"Tides {text}")
    index = QuoteIndex(manuscript)
    quote = text[data.draw(st.integers(0, 30)) :]
    for span in filter(None, (index.find(quote), index.nearest(quote))):
        assert 0 <= span.start < span.end <= len(manuscript.text)


def test_real_model_quotes(shared_data):
    folder = shared_data / "model-quotes"

    @cache
    def index(paper):
        return QuoteIndex(read_manuscript(Files(find_paper(folder / "papers" / f"{paper}.txt"))))

    found = {True: [], False: []}
    for line in Path(folder, "comments.jsonl").read_bytes().splitlines():
        row = json.loads(line)
        honest = row["match"] not in ("spliced", "paraphrase", "wrong")
        found[honest].append(bool(index(row["paper"]).find(row["quote"])))
        for digit in re.finditer(r"\d(?![^<>]*>)(?![\d-]*\)(?<=#page-\d\d-\d\)))", row["quote"]):
            at, changed = digit.start(), str((int(digit[0]) + 1) % 10)
            assert not index(row["paper"]).find(
                row["quote"][:at] + changed + row["quote"][at + 1 :]
            )
    assert sum(found[True]) >= 0.97 * len(found[True]) > 100
    assert found[False] == [False, False]
