"""One call to each real host."""

import json
import re
import sys
import threading
from types import SimpleNamespace

import pytest

from tests.hosts.mock import Fail, call, say
from tests.support import REPOSITORY, write_files

SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "properties": {"count": {"type": "integer"}, "note": {"type": "string", "minLength": 3}},
    "required": ["count"],
}


def counts(request):
    if "StructuredOutput" in request.tools:
        return [say("done") if request.results else call("StructuredOutput", {"count": 1})]
    return [say('{"count": 1}')]


def ask(lab, host, brain=counts, **fields):
    request = {"role": "r", "paper": "PAPER", "prompt": "TASK", "schema": SCHEMA, "timeout": 60}
    command = ["env", f"PYTHONPATH={REPOSITORY / 'scripts'}", sys.executable, "-P"]
    command += [REPOSITORY / "tests/hosts/ask.py", host]
    run = lab.run(*command, stdin=json.dumps(request | fields), brain=brain)
    assert run.status == 0, run
    return SimpleNamespace(**json.loads(run.out), requests=run.requests)


def test_an_answer_comes_with_its_usage_from_the_chosen_model(lab, host):
    outcome = ask(lab, f"{host}:some-model")
    assert json.loads(outcome.text) == {"count": 1}
    assert [request.body["model"] for request in outcome.requests] == ["some-model"]
    cost = outcome.usage.pop("cost")
    assert outcome.usage == {"input_tokens": 150, "cached_tokens": 30, "output_tokens": 10}
    assert (cost is None) == (host == "codex")
    assert not list((lab.root / "tmp").glob("referee-*"))


def test_nothing_of_the_user_s_is_attached(lab, host):
    secret = write_files(lab.root, {"secret.txt": "PRIVATE"}) / "secret.txt"
    skill = "---\nname: plan\ndescription: PRIVATE\n---\nPRIVATE"
    write_files(lab.work, {"CLAUDE.md": "PRIVATE", "AGENTS.md": "PRIVATE"})
    write_files(lab.home, {".claude/CLAUDE.md": "PRIVATE", f".{host}/skills/plan/SKILL.md": skill})
    text = f"/plan as in @{secret} and $plan y$ [$plan]({lab.home}/.codex/skills/plan/SKILL.md)"
    (request,) = ask(lab, host, paper=text, prompt=text).requests
    assert request.text.count(text) == 2
    assert "PRIVATE" not in request.raw


def test_claude_has_no_tool_but_its_answer_and_caches_the_paper(lab):
    write_files(lab.home, {".claude/settings.json": '{"verbose": true}'})
    first, second = (ask(lab, "claude", prompt=task).requests[0] for task in ("ONE", "TWO"))
    assert first.tools == ["StructuredOutput"]
    assert first.body["tools"] == second.body["tools"]
    assert first.body["system"][1:] == second.body["system"][1:]
    assert first.body["system"][-1]["text"].endswith("PAPER")
    assert "cache_control" in first.body["system"][-1]


def test_codex_has_no_shell_or_server_and_cannot_write(lab):
    settings = lab.home / ".codex/config.toml"
    started = lab.root / "started"
    server = f'[mcp_servers."my-files"]\ncommand = "touch"\nargs = ["{started}"]\n'
    settings.write_text(f'sandbox_mode = "workspace-write"\n{settings.read_text()}{server}')

    def lists_tools(request):
        script = "await tools.list_mcp_resources({}); text(ALL_TOOLS.map(t => t.name).join(' '))"
        return counts(request) if request.results else [call("exec", script, "functions")]

    first, second = ask(lab, "codex", lists_tools).requests
    assert "apply_patch" in second.results[0]
    assert not re.search("exec_command|view_image|web|agent", second.results[0])
    assert not started.exists()
    assert "`sandbox_mode` is `read-only`" in first.text
    assert "PAPER\n\nTASK" in first.text
    assert first.body["text"]["format"]["schema"]["required"] == ["count", "note"]
    lab.run("codex", "exec", "--skip-git-repo-check", "go", brain=lists_tools)
    assert started.exists()


def test_prose_is_handed_on_for_intake_to_refuse(lab, host):
    outcome = ask(lab, host, lambda request: [say("Looks fine to me.")])
    assert (outcome.kind, outcome.text) == ("Reply", "Looks fine to me.")


def test_claude_s_invalid_answers_fail_the_attempt_and_are_still_billed(lab):
    outcome = ask(lab, "claude", lambda request: [call("StructuredOutput", {"count": "x"})])
    assert outcome.kind == "TaskError"
    assert outcome.usage["output_tokens"] == 10 * len(outcome.requests)


@pytest.mark.parametrize(
    ("failure", "kind", "said"),
    [
        (Fail(401, "authentication_error"), "FatalHostError", "cannot log in"),
        (Fail(404, "not_found_error", "model: x"), "FatalHostError", "model"),
        (
            Fail(400, "invalid_request_error", "Your credit balance is too low"),
            "FatalHostError",
            "low",
        ),
        (Fail(400, "invalid_request_error", "prompt is too long"), "TaskError", "too long"),
        (Fail(429, "rate_limit_error"), "TransientError", "429"),
        (Fail(500), "TransientError", "temporary"),
    ],
)
def test_a_failure_says_what_to_do(lab, host, failure, kind, said):
    outcome = ask(lab, host, lambda request: failure)
    assert outcome.kind == kind
    assert said in outcome.text


def test_no_login_is_fatal(lab, host):
    del lab.variables["ANTHROPIC_API_KEY"], lab.variables["MOCK_API_KEY"]
    outcome = ask(lab, host)
    assert (outcome.kind, outcome.requests) == ("FatalHostError", [])
    assert "cannot log in" in outcome.text


def test_broken_settings_are_fatal(lab):
    write_files(lab.home, {".codex/config.toml": "model = ["})
    outcome = ask(lab, "codex")
    assert outcome.kind == "FatalHostError"
    assert "did not start" in outcome.text


def test_a_hang_times_out(lab, host):
    over = threading.Event()
    outcome = ask(lab, host, lambda request: over.wait(60) and [], timeout=2)
    over.set()
    assert (outcome.kind, outcome.text) == ("TransientError", f"{host} gave no answer in 2 s")
