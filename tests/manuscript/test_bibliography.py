import pytest

from referee.errors import RefereeError
from referee.manuscript.bibliography import all_entries, read_bibliography
from referee.manuscript.files import Files, Format, Paper
from tests.support import write_files


@pytest.fixture
def files(tmp_path):
    def holding(text):
        write_files(tmp_path, {"refs.bib": text})
        return Files(Paper(tmp_path, "main.tex", tmp_path, Format.LATEX))

    return holding


@pytest.fixture
def read(files):
    return lambda text, *cited, **options: read_bibliography(
        files(text), ["refs.bib"], cited, **options
    )


@pytest.mark.parametrize(
    ("text", "bibtex", "biber"),
    [
        ("@book{a, year = 1}@misc{b,year=2}", "ab", "ab"),
        ('@BOOK ( a, title = "x) {"}" )\r\n@misc{b}', "ab", "ab"),
        ("%@book{a, year = 1}\nbook{b, year = 2}", "a", ""),
        ("@misc{a, note = {me@x.org @misc{b, year = 1}}}", "a", "a"),
        ("@comment{ @misc{a, year = 1} }\n@Comment loose\n@misc{b}", "ab", "b"),
        ('@string{a = "x"} @preamble{"b"}', "", ""),
        ("@misc{A, year = 1}", "a", ""),
        ("@misc{c, ids = {a, d}} @xdata{b, year = 1}", "", "a"),
        ("@misc{a, title = {x}\n\n@misc{b, year = 1}", "ab", "ab"),
        ("@misc{a, title = {x {y {z},\n}\n@misc{b, year = 1}", "ab", "ab"),
        ("Mail me@example.org (or not).\n@misc{a, url = {a%20b}}", "a", "a"),
    ],
)
def test_which_keys_are_defined(read, text, bibtex, biber):
    assert "".join(read(text, "a", "b").entries) == bibtex
    assert "".join(read(text, "a", "b", ignore_case=False).entries) == biber


def test_strings_are_joined_and_the_span_is_the_entry(read):
    entry = (
        '@Book{a/b+c, Publisher = Reed # " House", month = JAN, title = {A\n  {B}}, year = 2011,}'
    )
    text = f'@string{{r = "Re"}} @string(reed = r # {{ed}})\n{entry}\n@string{{reed = "Late"}}'
    found = read(text, "a/b+c").entries["a/b+c"]
    assert (found.type, found.problem) == ("book", "")
    assert text[found.source.start : found.source.end] == entry
    assert found.fields == {
        "publisher": "Reed House",
        "month": "January",
        "title": "A {B}",
        "year": "2011",
    }


def test_parents_lend_their_fields(read):
    text = """@inproceedings{a, title = {Larks}, crossref = {meet}}
        @proceedings{meet, title = {Meeting}, year = 2014, xdata = {house}, crossref = {a}}
        @xdata{house, publisher = {Reed}}"""
    own = {"title": "Larks", "crossref": "meet", "year": "2014"}
    assert read(text, "a").entries["a"].fields == own
    biber = read(text, "a", ignore_case=False).entries
    assert list(biber) == ["a"]
    assert biber["a"].fields == own | {"booktitle": "Meeting", "publisher": "Reed"}


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("title = {x} year = 1}", "a comma is missing after the title"),
        ("journal = nature}", "the journal nature is neither in braces nor a @string"),
        ("year = 1, year = 2}", "the year is given twice"),
        ("crossref = {gone}}", "its crossref gone is not in the bibliography"),
        ("title = {x},", "the entry is not closed after the title"),
        ("title = {x {y", "the title is missing, or its braces do not balance"),
        ("pages = 1 2}", "what follows the pages is not a field"),
        (
            "year = 1, % don't \"x\n title = {x}}",
            "BibTeX has no % comments, and stops at the one after the year",
        ),
        ("journal = IEEE_J_IT, url = {a}, url = {b}, owner = me}", ""),
    ],
)
def test_problems(read, body, problem):
    assert read(f"@misc{{a, {body}", "a").entries["a"].problem == problem


def test_the_first_definition_wins(read, files):
    text = "@misc{a, year = 1} @misc{A, year = 2} @misc{b} @misc{b}"
    bibliography = read(text, "A")
    assert bibliography.entries["A"].fields == {"year": "1"}
    assert [entry.fields for entry in bibliography.duplicates] == [{"year": "2"}]
    assert list(read(text, "A", everything=True).entries) == ["A", "b"]
    assert [entry.key for entry in all_entries(files(text), ["refs.bib"])] == ["a", "A", "b", "b"]


def test_a_missing_file_may_hold_the_strings(files):
    bibliography = read_bibliography(files("@misc{a, journal = j}"), ["abbr.bib", "refs.bib"], "a")
    assert (bibliography.files, bibliography.entries["a"].problem) == (["refs.bib"], "")


def test_strings_that_double_without_end_are_refused(read):
    with pytest.raises(RefereeError, match="@string s is longer than the limit"):
        read('@string{s = "xx"}' + "@string{s = s # s}" * 60)
