import io
import socket
import subprocess
import sys

import pytest

from referee.cli import referee as commands
from tests.catalogues.server import CHALLENGE
from tests.catalogues.support import AUTHORS, DOI, FIELDS, TITLE, VENUE, publish
from tests.support import latex, write_files


@pytest.fixture
def paper(tmp_path):
    def write(**changes):
        fields = ",\n".join(f"{name} = {{{value}}}" for name, value in (FIELDS | changes).items())
        body = "Our secret result extends \\cite{tides}.\n\\bibliography{refs}"
        bib = f"@article{{uncited, title = {{Private reading}}}}\n@article{{tides,\n{fields}}}\n"
        return write_files(tmp_path / "paper", {"main.tex": latex(body), "refs.bib": bib})

    return write


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_sound_bibliography_passes_and_only_cited_entries_are_sent(referee, catalogues, paper):
    publish(catalogues)
    result = referee("references", paper(), "--online")
    assert result.status == 0
    assert "1 reference: 1 confirmed, 0 mismatch, 0 not found, 0 unchecked" in result.out
    sent = repr(catalogues.requests)
    assert "Tidal" in sent and "secret" not in sent and "Private" not in sent


def test_a_mismatch_names_the_field_and_the_entrys_line(referee, catalogues, paper):
    publish(catalogues)
    result = referee("references", paper(year="2009"), "--online")
    assert result.status == 1
    assert "mismatch   tides  refs.bib:2" in result.out
    assert "year: cited as “2009”, but Crossref has “2019”" in result.out


def test_a_retraction_is_a_major_finding(referee, catalogues, paper):
    publish(catalogues, updated_by=[{"type": "retraction", "DOI": "10.5555/notice"}])
    result = referee("references", paper(doi=DOI), "--online", "--json")
    (finding,) = result.json["findings"]
    assert (result.status, result.json["ok"]) == (1, False)
    assert (finding["rule"], finding["severity"]) == ("reference_retracted", "major")
    assert "tides" in finding["evidence_quote"] and "10.5555/notice" in finding["summary"]


def test_failed_requests_do_not_look_clean(referee, catalogues, paper):
    catalogues.outages["crossref"] = CHALLENGE
    result = referee("references", paper(), "--online", "--json")
    assert (result.status, result.json["ok"], result.json["complete"]) == (2, False, False)
    assert "1 reference went unchecked: Crossref" in result.err


def test_a_catalogues_text_cannot_steer_the_terminal(referee, catalogues, paper):
    catalogues.publish(DOI, TITLE, AUTHORS, "Marine \x1b[2J Geology", 2019)
    out = referee("references", paper(doi=DOI), "--online").out
    assert "Geology" in out and "\x1b" not in out and "\ufffd" in out


def test_reads_a_typed_reference_list(referee, catalogues, tmp_path):
    publish(catalogues)
    text = (
        f"# Tides\n\nAs in [1].\n\n## References\n\n1. J. Müller et al. {TITLE}. {VENUE}, 2019.\n"
    )
    write_files(tmp_path, {"paper.md": text})
    result = referee("references", tmp_path / "paper.md", "--online", "--json")
    assert result.json["counts"]["confirmed"] == 1


def test_a_paper_without_references_is_not_a_pass(referee, tmp_path):
    write_files(tmp_path, {"main.tex": latex("Nothing is cited.")})
    result = referee("references", tmp_path, "--online")
    assert (result.status, "no cited bibliography entries" in result.err) == (2, True)


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("n\n", 2), ("\n", 2)])
def test_a_terminal_is_asked_first(referee, catalogues, paper, monkeypatch, answer, status):
    publish(catalogues)
    monkeypatch.setattr(sys, "stdin", Terminal(answer))
    result = referee("references", paper(), "--json")
    assert (result.status, bool(catalogues.requests)) == (status, status == 0)
    assert "titles, authors, venues, years and identifiers of 1 cited work" in result.err


# These run until they are stopped, or install programs.
NOT_RUN = {"serve", "mcp", "wait", "setup"}
ARGUMENTS = {"verify-quote": ["Our secret result extends"]}


def test_nothing_reaches_the_network_without_consent(referee, paper, monkeypatch):
    attempts = []

    def blocked(*arguments, **options):
        attempts.append(arguments)
        raise OSError("sockets are blocked")

    def no_process(*arguments, **options):
        raise OSError("processes are blocked")

    # A child process would escape the block, and could be the user's own model host.
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(subprocess.Popen, "__init__", no_process)
    for name in ("connect", "connect_ex", "sendto"):
        monkeypatch.setattr(socket.socket, name, blocked)
    monkeypatch.setattr(socket, "getaddrinfo", blocked)
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\n"))  # a pipe's yes is not a person's
    folder = paper(doi=DOI)
    statuses = {
        name: referee(name, folder, *ARGUMENTS.get(name, [])).status
        for name in sorted(set(commands.list_commands(None)) - NOT_RUN)
    }
    for step in ("start", "next"):
        referee("panel", step, folder)
    assert attempts == []
    assert (statuses["references"], statuses["text"], statuses["scan"]) == (2, 0, 0)
    assert referee("references", folder, "--online").status == 2
    assert attempts, "the block must be able to see a request"
