import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.findings import Finding, Replacement, Severity
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.read import read_manuscript
from referee.reports.html.inline import Passages, prose, word_diff
from referee.reports.html.paper import rows_of
from tests.support import EXAMPLES

PAPER = read_manuscript(Files(find_paper(EXAMPLES / "flawed-paper")))
OFFSETS = st.integers(0, len(PAPER.text))
WORDS = st.text("ab <&$1.\n中", max_size=30)


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", str(html)))


def letters(text):
    return re.sub(r"[\s#|]", "", text)


def finding_at(span):
    fields = dict.fromkeys(("section", "summary", "evidence_quote", "close_criterion"), "")
    return Finding(severity=Severity.MAJOR, raised_by=[], span=span, **fields)


def set_paper(manuscript, findings):
    rows = rows_of(manuscript, findings, Passages(manuscript, findings))
    return rows, "".join(paragraph for row in rows for paragraph in row.paragraphs)


@given(st.lists(st.tuples(OFFSETS, OFFSETS).map(sorted).map(tuple), max_size=6))
def test_marks_anywhere_lose_no_text_and_cut_no_formula(spans):
    findings = {f"I-{number}": finding_at(span) for number, span in enumerate(spans)}
    rows, html = set_paper(PAPER, findings)
    assert letters(text_of(html)) == letters(PAPER.text)
    assert html.count('class="math"') == len(PAPER.maths)
    assert sorted(name for row in rows for name in row.notes) == sorted(findings)


@pytest.mark.parametrize("name", ["qubit-routing/qroute.tex", "qubit-routing/qroute.pdf"])
def test_a_real_paper_is_set_whole(shared_data, name):
    manuscript = read_manuscript(Files(find_paper(shared_data / "papers" / name)))
    assert letters(text_of(set_paper(manuscript, {})[1])) == letters(manuscript.text)


def test_the_structure_is_set_as_such():
    html = set_paper(PAPER, {})[1]
    for piece in ("<h3>1 Method</h3>", "<b>Lemma 1.</b>", "<b>Table 1:</b>", ">0.27</td>"):
        assert piece in html


@given(WORDS, WORDS)
def test_a_diff_holds_both_texts(old, new):
    html = str(word_diff(Replacement(old, new)))
    assert text_of(re.sub("(?s)<ins>.*?</ins>", "", html)) == old
    assert text_of(re.sub("(?s)<del>.*?</del>", "", html)) == new


def test_a_diff_is_by_words_and_whole_numbers():
    html = word_diff(Replacement("on every task by 0.45", "on most tasks by 0.41"))
    assert html == "on <del>every task</del><ins>most tasks</ins> by <del>0.45</del><ins>0.41</ins>"


def test_prices_are_not_formulas():
    assert prose("$5 or $10") == "$5 or $10"
    assert prose("if $a<b$") == 'if <span class="math">$a&lt;b$</span>'
