import json

import pytest

from tests.support import write_files

PAPER = "1 Method\n\nThe gain is small.\n\n2 Results\n\nDrift was -0.25 here.\nThe gain is real.\n"


@pytest.fixture
def paper(tmp_path):
    return write_files(tmp_path, {"paper.txt": PAPER}) / "paper.txt"


def test_a_quote_that_is_found_gives_its_place(referee, paper):
    outcome = referee("verify-quote", paper, "-0.25 here")
    assert outcome.status == 0
    assert outcome.out == "Found in Section 2 (Results), paper.txt:7:\n  -0.25 here\n"


def test_a_quote_that_is_not_found_gives_the_nearest_passage(referee, paper):
    outcome = referee("verify-quote", paper, "Drift was 0.25 here")
    assert outcome.status == 1
    assert outcome.out.startswith("Not found.")
    assert "Drift was -0.25 here" in outcome.out


def test_json_and_section(referee, paper):
    answer = referee("verify-quote", paper, "the gain", "--section", "Results", "--json").json
    assert (answer["found"], answer["line"], answer["occurrences"]) == (True, 8, 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_gets_a_line_for_each_quote(referee, paper, encoding):
    lines = '{"quote": "the\u2028gain", "section": "2", "id": 7, "x": 1}\r\n\r\n{"quote": ""}\r\n'
    batch = write_files(paper.parent, {"quotes.jsonl": lines.encode(encoding)}) / "quotes.jsonl"
    outcome = referee("verify-quote", paper, "--batch", batch)
    first, second = map(json.loads, outcome.out.splitlines())
    assert (outcome.status, first["id"], first["line"]) == (1, 7, 8)
    assert second == {"found": False, "nearest": None}


@pytest.mark.parametrize("line", ["tides", '{"text": "tides"}', '{"quote": 4}', "[]"])
def test_a_bad_batch_line_is_named(referee, paper, line):
    batch = write_files(paper.parent, {"q.jsonl": f'{{"quote": "gain"}}\n\n{line}'}) / "q.jsonl"
    outcome = referee("verify-quote", paper, "--batch", batch)
    assert (outcome.status, outcome.out) == (2, "")
    assert "q.jsonl, line 3" in outcome.err


@pytest.mark.parametrize("arguments", [[], [" "], ["gain", "--batch", "q.jsonl"]])
def test_one_quote_or_one_batch_is_needed(referee, paper, arguments):
    outcome = referee("verify-quote", paper, *arguments)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
