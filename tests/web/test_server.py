"""The server's guards, tried on the server that each test starts."""

import json
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from referee.web.server import MAX_BODY_BYTES
from tests.support import REPOSITORY, contents

EDIT = {"old": "every task", "new": "most tasks"}


@pytest.fixture
def server(serve, paper, ids):
    return serve(paper)


def call(url, route="", body=None, **headers):
    address = urlsplit(url)
    headers = {"Origin": f"http://{address.netloc}"} | headers
    sent = {name.replace("_", "-"): value for name, value in headers.items() if value}
    connection = HTTPConnection(address.netloc, timeout=30)
    data = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", address.path + route, data, sent)
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    return response.status, json.loads(text) if text.startswith("{") else text


def accept(*ids):
    return {"do": "accept", "fixes": [{"id": name, "edits": [EDIT]} for name in ids]}


def test_only_the_pages_own_requests_are_answered(server, paper, ids):
    before, action = contents(paper), accept(ids["Overclaim"])
    bare = server.url.removesuffix(f"{server.token}/")
    assert server.server_address[0] == "127.0.0.1"
    refused = [
        call(bare),
        call(f"{bare}wrong/", "act", action),
        call(server.url, Host="paper.invalid"),
        call(server.url, Host="localhost.paper.invalid"),
        call(server.url, "act", action, Host="paper.invalid", Origin="http://paper.invalid"),
        call(server.url, "act", action, Origin="http://paper.invalid"),
        call(server.url, "act", action, Origin=None),
    ]
    assert [status for status, _ in refused] == [403] * len(refused)
    assert contents(paper) == before
    assert call(server.url, "act", action)[1]["patches"] == ["P-01"]


def test_bad_requests_get_a_reason(server):
    assert call(server.url, "act", b"", Content_Length=str(MAX_BODY_BYTES + 1))[0] == 413
    for body in (b"", b"\xff", b"[" * 100_000, {"do": "burn"}, {"do": "reply", "id": 3}):
        assert call(server.url, "act", body)[0] == 400
    assert call(server.url, "source?file=main.tex&line=x&last=1")[0] == 400
    assert call(server.url, "nothing")[0] == 404
    status, answer = call(server.url, "act", {"do": "reply", "id": "I-99", "text": "Hm."})
    assert (status, "no issue I-99" in answer["refusals"][0]) == (409, True)


def test_only_the_papers_own_files_are_shown(server, paper):
    (paper / "notes.txt").write_text("private")
    for name in ("notes.txt", "../flawed-paper/notes.txt", ".referee/main.tex/ledger.json"):
        assert call(server.url, f"source?file={name}&line=1&last=1")[0] == 409
    assert call(server.url, "source?file=main.tex&line=1&last=1")[1]["first"] == 1


def test_one_refusal_does_not_stop_a_batch_and_nothing_is_made_twice(server, ids):
    answer = call(server.url, "act", accept(ids["Leak"], ids["Overclaim"], ids["Overclaim"]))[1]
    assert answer["patches"] == ["P-01"]
    assert "only fix-now issues are patched" in answer["refusals"][0]
    assert "already been made" in answer["refusals"][1]


def test_a_port_in_use_is_named(referee, server, paper):
    outcome = referee("serve", paper, "--port", server.server_address[1])
    assert outcome.status == 2
    assert "cannot listen on port" in outcome.err


def test_the_command_prints_its_address(paper):
    command = [sys.executable, "-m", "referee", "serve", paper]
    with subprocess.Popen(command, cwd=REPOSITORY / "scripts", stdout=subprocess.PIPE) as process:
        try:
            status, page = call(process.stdout.readline().decode().strip())
        finally:
            process.terminate()
    assert status == 200
    assert "has not been reviewed" in page
