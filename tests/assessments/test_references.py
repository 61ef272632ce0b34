import io
import sys

import pytest

from tests.catalogues.conftest import catalogues, waits
from tests.catalogues.server import CHALLENGE
from tests.catalogues.support import FIELDS, publish
from tests.scripted import finish, text_of
from tests.support import edit, latex, write_files

__all__ = ["catalogues", "waits"]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def paper(tmp_path):
    fields = ",".join(f"{name}={{{value}}}" for name, value in (FIELDS | {"year": "2009"}).items())
    body = "Our secret result extends \\cite{tides}.\n\\bibliography{refs}"
    files = {"main.tex": latex(body), "refs.bib": f"@article{{tides,{fields}}}"}
    return write_files(tmp_path / "paper", files)


def assess(referee, paper, *options):
    assert referee("assess", paper, "references", *options).status == 0
    finish(referee, paper, reviewer=lambda task, items: {"issues": []})
    return referee("assess", paper, "--result", "--json").json


def test_nothing_is_sent_without_consent(referee, paper, catalogues):
    assert "needs --online" in assess(referee, paper)["not_checked"][0]["text"]
    assert referee("assess", paper, "references", "--online", "--dry-run").status == 0
    assert referee("panel", "start", paper, "--profile", "full").status == 0
    assert "unfinished" in referee("assess", paper, "references", "--online").err
    assert catalogues.requests == []


@pytest.mark.parametrize("reply", ["y", "n"])
def test_at_a_terminal_the_author_is_asked(referee, paper, catalogues, monkeypatch, reply):
    monkeypatch.setattr(sys, "stdin", Terminal(f"{reply}\n"))
    assert "Crossref" in referee("assess", paper, "references").err
    assert bool(catalogues.requests) == (reply == "y")


def test_an_alarm_is_one_issue_until_the_entry_is_mended(referee, paper, catalogues):
    publish(catalogues)
    for _ in range(2):
        [issue] = assess(referee, paper, "--online")["issues"]
        assert (issue["id"], issue["rule"], issue["status"]) == (
            "I-01",
            "reference_mismatch",
            "open",
        )
    assert "secret" not in repr(catalogues.requests)
    edit(paper / "refs.bib", "2009", "2019")
    result = assess(referee, paper, "--online")
    assert result["issues"] == [] and "tides" in result["confirmed"][0]["text"]
    assert "resolved" in referee("issues", paper, "I-01").out
    edit(paper / "refs.bib", "2019", "2009")
    assert [issue["status"] for issue in assess(referee, paper, "--online")["issues"]] == ["open"]


def test_an_outage_is_unchecked_and_settles_nothing(referee, paper, catalogues):
    publish(catalogues)
    assess(referee, paper, "--online")
    edit(paper / "refs.bib", "Tidal mixing", "Tidal stirring")
    catalogues.outages["crossref"] = CHALLENGE
    assert "Reference tides" in assess(referee, paper, "--online")["not_checked"][0]["text"]
    assert "resolved" not in referee("issues", paper, "I-01").out


def test_the_reader_gets_the_bibliography(referee, paper):
    referee("assess", paper, "references")
    [task] = referee("panel", "next", paper, "--json").json["tasks"]
    assert "[tides] Jörg Müller" in text_of(task) and not task["web"]
