"""What holds with no option given. Compiling, serving and look-ups are tested beside their code."""

import json
import socket
import subprocess
import sys

import pytest

from tests import scripted
from tests.support import contents, latex, program, write_files

HOST = ("--host-command", f'"{sys.executable}" "{scripted.__file__}"')
SECRET = "The launch code is swordfish."
ENTRY = f"@article{{key, author={{A. Writer}}, title={{{SECRET}}}, journal={{J}}, year=2020}}"


def everything(folder):
    return sorted((path, path.stat().st_mtime_ns) for path in folder.rglob("*"))


def test_a_workdir_wins_over_its_main_file_and_is_fixed_in_its_own_mode(referee, workdir):
    write_files(workdir, {"main.tex": latex("Only the assembled file says this.")})
    assert "Only the assembled" not in referee("text", workdir).out
    before = contents(workdir / "sections")
    referee("review", workdir, *HOST)
    assert contents(workdir / "sections") != before
    mode = json.loads((workdir / "template.json").read_bytes())["results_mode"]
    assert referee("panel", "result", workdir, "--json").json["settings"]["results_mode"] == mode


@pytest.mark.parametrize("stray", [{}, {"template.json": '{"theme": "dark"}'}])
def test_any_other_paper_changes_only_on_request(referee, paper, stray):
    before = contents(write_files(paper, stray))
    referee("review", paper, *HOST)
    result = referee("panel", "result", paper, "--json").json
    assert result["issues"]
    assert result["settings"]["results_mode"] == "data_aware"
    assert contents(paper) == before
    referee("fix", paper, *HOST)
    assert contents(paper) != before


def test_the_workspace_ignores_itself_and_is_keyed_by_main_file(referee, tmp_path):
    git = [program("git"), "-C", tmp_path]
    write_files(tmp_path, {name: latex("Words of a paper.") for name in ("a.tex", "b.tex")})
    subprocess.run([*git, "init", "-q"], check=True)
    assert referee("panel", "start", tmp_path / "a.tex").status == 0
    assert referee("panel", "next", tmp_path / "b.tex").status == 2
    status = subprocess.run([*git, "status", "--porcelain"], capture_output=True, text=True)
    assert status.stdout.split() == ["??", "a.tex", "??", "b.tex"]


@pytest.mark.parametrize(
    "command", [["check"], ["scan"], ["text"], ["verify-quote", "caps the length of each step"]]
)
def test_reading_commands_write_nothing(referee, paper, command):
    before = everything(paper.parent)
    assert referee(command[0], paper, *command[1:]).out
    assert everything(paper.parent) == before


@pytest.mark.parametrize(
    "reach",
    [
        r"\input{../secret}",
        r"\input{%s/secret}",
        r"\input{link}",
        r"\input{linked/secret}",
        r"\input{.private/secret}",
        r"\input{.env}",
        r"\import{../}{secret}",
        r"\lstinputlisting{../secret.tex}",
        r"\verbatiminput{.env}",
        r"\cite{key}\bibliography{../secret}",
    ],
)
def test_a_strangers_paper_sends_no_file_of_yours_to_a_model(referee, tmp_path, reach):
    write_files(tmp_path, {"secret.tex": SECRET, "secret.bib": ENTRY})
    main = latex("Words of a paper. " + reach.replace("%s", tmp_path.as_posix()))
    files = {"main.tex": main, ".env": SECRET, ".private/secret.tex": SECRET}
    paper = write_files(tmp_path / "paper", files)
    (paper / "link.tex").symlink_to(tmp_path / "secret.tex")
    (paper / "linked").symlink_to(tmp_path)
    referee("panel", "start", paper / "main.tex")
    assert referee("panel", "next", paper / "main.tex", "--json").json["tasks"]
    stored = [path.read_bytes() for path in (paper / ".referee").rglob("*") if path.is_file()]
    assert not any(b"swordfish" in data for data in stored)
    widened = referee("text", paper / "main.tex", "--root", tmp_path).out
    assert ("swordfish" in widened) == (".env" not in reach and ".private" not in reach)


def test_a_whole_review_opens_no_connection(referee, paper, monkeypatch):
    asked = []
    monkeypatch.setattr(socket.socket, "connect", lambda *given: asked.append(given))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *given, **_: asked.append(given))
    referee("review", paper, "--profile", "full", "--fix", *HOST)
    assert referee("panel", "result", paper, "--json").json["done"]
    assert asked == []
