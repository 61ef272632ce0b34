import pytest

from tests.rules.cases import check, citing, entry, expect, markdown

TITLE = "Deep nets in the {W}ild"
LISTED = "Anonymous. A long study of many things. Journal, 2020."

CASES = [
    ("undefined_citation", citing("a,b", entry("a")), "blocker: The bibliography has no entry “b”"),
    ("undefined_citation", citing("a", entry("a"))),
    ("undefined_citation", citing("a}\\nocite{b", entry("a")), "minor"),
    ("duplicate_entry", citing("a", entry("a") * 2), "minor"),
    ("duplicate_entry", citing("a", entry("a") + entry("a", title="Other")), "major"),
    ("duplicate_entry", citing("a", entry("a") + entry("b") * 2)),
    ("broken_entry", citing("a", entry("a").replace("A.},", "A.}")), "comma is missing"),
    ("broken_entry", citing("a", entry("a", author="A. One, B. Two, C. Six, D. Ten")), "commas"),
    ("broken_entry", citing("a", entry("a", author="One, Jr., A. and {Food, Drink, Air, Ltd}"))),
    ("stub_entry", citing("a", "@article{a, title={Only a title}}"), "no author or year or venue"),
    ("stub_entry", citing("a", entry("a", author="TODO")), "no author"),
    ("stub_entry", citing("a", entry("a") + "@article{uncited, title={T}}")),
    ("stub_entry", citing("a", entry("a", title="", volume="4", pages="17"))),
    ("stub_entry", citing("a", entry("a", journal="", eprint="2001.00001"))),
    ("stub_entry", citing("a", "@misc{a, title={A tool}, url={https://example.org}}")),
    (
        "duplicate_work",
        citing("a,b", entry("a", title=TITLE) + entry("b", title="Deep Nets in the Wild.")),
        "“a” and “b” are the same work",
    ),
    (
        "duplicate_work",
        citing("a,b", entry("a", eprint="2001.00001") + entry("b", journal="arXiv:2001.00001v2")),
        "same work",
    ),
    ("duplicate_work", citing("a", entry("a", title=TITLE) + entry("b", title=TITLE))),
    (
        "duplicate_work",
        citing("a,b", entry("a", title=TITLE) + entry("b", title=TITLE, author="X")),
    ),
    (
        "duplicate_work",
        citing("a,b", "".join(entry(k, "book", title=TITLE, volume=k) for k in "ab")),
    ),
    (
        "duplicate_work",
        citing("a,b", "".join(entry(k, title=f"{k} chapter", doi="10.1000/1") for k in "ab")),
    ),
    ("duplicate_work", markdown(f"Text.\n\n# References\n\n[1] {LISTED}\n\n[2] {LISTED}"), "same"),
    ("malformed_doi", citing("a", entry("a", doi="10.1000")), "malformed"),
    ("malformed_doi", citing("a", entry("a", doi="10.1000/ab cd")), "malformed"),
    ("malformed_doi", citing("a", entry("a", doi=r"https://doi.org/10.1007/978-3\_5"))),
    ("malformed_doi", citing("a", entry("a", doi="10.1002/(SICI)1(199)1:1<1::AID>3.0.CO;2-X"))),
    ("malformed_doi", citing("a", entry("a", doi="10/abcd12"))),
    ("impossible_year", citing("a", entry("a", year="2202")), "2202"),
    ("impossible_year", citing("a", entry("a", year="", date="202-05")), "202"),
    ("impossible_year", citing("a,b", entry("a", year="in press") + entry("b", year="1687"))),
    ("unused_entry", citing("a", entry("a") + entry("b")), "“b”"),
    ("missing_doi", citing("a,b", entry("a") + entry("b", doi="10.1000/1")), "“a”"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_rule(tmp_path, case):
    expect(tmp_path, *case)


def test_an_uncited_entry_is_suggested(tmp_path):
    [finding] = check(tmp_path, citing("marsh2012", entry("marsh2011")), "references").findings
    assert "Did you mean “marsh2011”?" in finding.close_criterion


def test_a_missing_bibliography_is_one_fault(tmp_path):
    checked = check(tmp_path, r"See \cite{a,b}.\bibliography{gone}")
    assert [finding.rule for finding in checked.findings] == ["missing_input"]
    assert "undefined_citation" in [skipped.rule for skipped in checked.not_run]
