"""Small documents and real papers, against what TeX made of them."""

import json
from pathlib import Path

import pytest

from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.quotes import QuoteIndex
from referee.manuscript.read import read_manuscript

CASES = sorted(path.parent for path in (Path(__file__).parent / "cases").glob("*/expected.json"))
FAULTS = ("undefined_refs", "undefined_cites", "duplicate_labels")
PAPERS = [
    *("broad-ranges", "build-systems", "chembench", "conceptual-knowledge", "equivalent-sources"),
    *("evidential-regression", "hott-book", "qubit-routing", "randomized-som", "rsa-factoring"),
    *("sticky-expectations", "sympy", "yellow-paper"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, referee):
    expected = json.loads((case / "expected.json").read_text("utf-8"))
    scan = referee("scan", case, "--json").json
    assert scan["main"] == expected.get("main", "main.tex")
    for key in ("labels", "cited", *FAULTS):
        assert scan[key] == sorted(expected.get(key, [])), key
    assert scan["notices"] == []
    index = QuoteIndex(read_manuscript(Files(find_paper(case, root=case))))
    assert [phrase for phrase in expected.get("text_has", []) if not index.find(phrase)] == []
    assert [phrase for phrase in expected.get("text_lacks", []) if index.find(phrase)] == []


@pytest.mark.parametrize("name", PAPERS)
def test_real_paper(name, shared_data, referee):
    folder = shared_data / "papers" / name
    truth = json.loads((folder / "truth.json").read_text("utf-8"))
    scan = referee("scan", folder / truth["main"], "--json").json
    for key in FAULTS:
        assert scan[key] == sorted(truth[key]), key
    assert scan["unchecked_refs"] == scan["unchecked_cites"] == []
    assert scan["cited"] == sorted(truth["cited"])
    # TeX never writes this label, which stands in a multline* environment.
    assert set(scan["labels"]) - {"eq:plump"} == set(truth["labels"])
    assert set(truth["files"]) - set(truth["written_by_tex"]) <= set(scan["files"])
    assert [notice for notice in scan["notices"] if notice["kind"] == "unbalanced"] == []


@pytest.mark.parametrize(("line_end", "encoding"), [("\r\n", "utf-16"), ("\r", "utf-8-sig")])
@pytest.mark.parametrize("name", ["numbering.tex", "programming.tex"])
def test_line_ends_and_encoding_change_nothing(name, line_end, encoding, tmp_path, referee):
    clean = Path(__file__).parent / "documents" / name
    (tmp_path / name).write_bytes(clean.read_text("utf-8").replace("\n", line_end).encode(encoding))
    for command in (["text"], ["scan", "--json"]):
        assert referee(*command, tmp_path / name) == referee(*command, clean)
