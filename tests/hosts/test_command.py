import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee.errors import RefereeError
from referee.hosts.base import (
    FatalHostError,
    Request,
    TaskError,
    TransientError,
    command_host,
    default_host,
    make_host,
)
from tests.support import write_files


def request(paper="", timeout=30):
    return Request("skeptic", paper, "Judge this.", {"type": "object"}, timeout)


@pytest.fixture
def lifeline(tmp_path):
    """A command whose child holds a pipe open, so that reading the pipe waits for its death."""
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    return pipe, f"sleep 600 > {pipe} & wait"


def test_the_paper_comes_first_whole_and_as_text():
    paper = "Gödel’s $(bound) `x` 审稿\n" * 20_000
    assert command_host("cat").ask(request(paper)).text == f"{paper}\n\nJudge this."
    assert command_host("cat").ask(request()).text == "Judge this."


def test_the_role_and_schema_are_in_the_environment_and_stdin_may_go_unread():
    reply = command_host('echo "$REFEREE_ROLE $REFEREE_SCHEMA"').ask(request("x" * 10**6))
    role, schema = reply.text.split(" ", 1)
    assert (role, json.loads(schema)) == ("skeptic", {"type": "object"})


@pytest.mark.parametrize(
    ("command", "error", "said"),
    [
        ("no-such-model", FatalHostError, "not found"),
        ("exit 77", FatalHostError, "exit 77"),
        ("exit 75", TransientError, "exit 75"),
        ("echo '{}'; echo out of memory >&2; exit 1", TaskError, "exit 1: out of memory"),
        ("echo '{'; kill -9 $$", TaskError, "killed by signal 9"),
        ("true", TaskError, "printed nothing"),
    ],
)
def test_a_failure_is_never_an_answer(command, error, said):
    with pytest.raises(error, match=said):
        command_host(command).ask(request())


def test_a_time_out_ends_the_command_s_children(lifeline):
    pipe, command = lifeline
    reader = threading.Thread(target=pipe.read_bytes, daemon=True)
    reader.start()
    with pytest.raises(TransientError, match=r"no answer in 0\.5 s"):
        command_host(command).ask(request(timeout=0.5))
    reader.join(30)
    assert not reader.is_alive()


def test_cancelling_ends_running_and_later_calls(lifeline):
    pipe, command = lifeline
    host = command_host(command)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(host.ask, request())
        with pipe.open() as held:
            host.cancel()
            assert held.read() == ""
    assert isinstance(running.exception(), FatalHostError)
    with pytest.raises(FatalHostError, match="stopped"):
        host.ask(request())


def test_a_server_left_in_the_background_does_not_hold_up_the_answer():
    server = int(command_host("sleep 600 & echo $!").ask(request(timeout=5)).text)
    os.kill(server, 9)


def test_hosts_are_found_on_the_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert default_host() is None
    with pytest.raises(FatalHostError, match="codex is not on PATH"):
        make_host("codex")
    for name in ("codex", "claude"):
        (write_files(tmp_path, {name: "#!/bin/sh\nkill -9 $$"}) / name).chmod(0o755)
        assert default_host().name == name
        with pytest.raises(TransientError, match=r"ended without an answer .*signal 9"):
            default_host().ask(request())
    assert make_host("Codex:local:8b").name == "codex:local:8b"
    with pytest.raises(RefereeError, match="unknown host 'other'"):
        make_host("other")
