import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.rules.numbers.facts import unsourced_numbers
from referee.rules.numbers.printed import Passage, Values, number
from tests.rules.cases import check, expect
from tests.support import latex

PAPER = latex(r"We reach 94.1\% and $0.87$, but claim 55.5 too.")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("json", '{"a": [0.9412, {"b": "87.0% of runs"}], "c": NaN}'),
        ("csv", "run,acc\na,0.9412\nb,0.87\n"),
        ("csv", "\ufeffResults 55.5, final;\r\n\r\nrun;acc\r\na;0,9412\r\nb;0,87\r\n;\r\n"),
        ("csv", 'run,acc\na,"94,12 %"\nb,"0,87"\n'),
        ("csv", "run;acc;n\na;０,９４１２;1 055,5\nb;0,87;2\n"),
        ("csv", "acc\n0,9412\n0,87\n"),
        ("csv", "run,acc\ra,9.412E-01\rb,.87\r"),
        ("tsv", "run\tacc\nä\t0,9412\nb\t0,87\n".encode("utf-16")),
    ],
)
def test_facts_as_people_save_them(tmp_path, name, content):
    files = {"main.tex": PAPER, f"results.facts.{name}": content}
    expect(tmp_path, "unsourced_number", files, "major: 55.5 is not in")


def test_an_ambiguous_fact_is_named(tmp_path):
    files = {"main.tex": latex("We reach 1.23 here."), "results.facts.csv": "run;x\na;1,234\n"}
    expect(tmp_path, "unsourced_number", files, "may mean 1.234 or 1234")


def test_no_audit_without_facts(tmp_path):
    expect(tmp_path, "unsourced_number", {"main.tex": PAPER})


@pytest.mark.parametrize(
    ("addition", "unsourced"),
    [
        (r"It scores 97.3\% on 450 images, $3\times$ faster.", ["97.3%", "450", "3×"]),
        (r"Then $a = 0.37$.", ["0.37"]),
        (r"That is 94\%, or 0.941, and 12.5 in the facts.", []),
        (r"See Section 3.2 and Table 14; $y = 0.5 x^{12} + 2$ in 3 steps, since 2019.", []),
        (r"\subsection{More}\begin{equation}y = x\end{equation}", []),
    ],
)
def test_numbers_that_an_edit_adds(tmp_path, addition, unsourced):
    body = r"\section{Results}We reach 94.12\%. "
    facts = {"results.facts.json": "[12.5]"}
    before = check(tmp_path, {"main.tex": latex(body), **facts})
    after = check(tmp_path, {"main.tex": latex(body + addition), **facts})
    assert unsourced_numbers(before.manuscript, after.manuscript, after.files) == unsourced


@given(st.floats(0, 1), st.integers(0, 4))
def test_any_rounding_of_a_fact_is_sourced(fact, places):
    assert Values([fact]).hold(number(f"{fact:.{places}f}"), percent=False)
    assert Values([fact]).hold(number(f"{100 * fact:.{places}f}"), percent=True)


@given(st.lists(st.sampled_from(["$", "~", r"\,", r"\%", "{", "}", r"\leq ", "²", "a", " ", "7"])))
def test_a_plain_passage_points_back(pieces):
    text = "".join(pieces)
    passage = Passage(text, 0, len(text))
    found = [passage.span(at, at + 1).start for at, c in enumerate(passage.text) if c == "7"]
    assert found == [at for at, c in enumerate(text) if c == "7"]
