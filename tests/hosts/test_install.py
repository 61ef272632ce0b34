"""Every way in, from outside the checkout. Only pip and uv reach a package registry."""

import json
import shlex
import subprocess
import sys
import tomllib
import venv

import pytest

from referee import __version__
from tests.hosts.actors import CodexTools
from tests.hosts.mock import say
from tests.support import EXAMPLES, REPOSITORY, program

SKILLS = sorted(path.parent.name for path in REPOSITORY.glob("skills/*/SKILL.md"))
CODEX_CUTS_SKILLS_AT = 8000  # bytes


def test_the_manifests_agree_with_the_package():
    neutral = json.loads((REPOSITORY / "plugin.json").read_bytes())
    del neutral["$schema"]
    assert neutral == json.loads((REPOSITORY / ".claude-plugin/plugin.json").read_bytes())
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    assert neutral["version"] == project["version"] == __version__


@pytest.mark.parametrize("skill", SKILLS)
def test_a_skill_is_valid_and_arrives_whole(skill):
    folder = REPOSITORY / "skills" / skill
    subprocess.run([program("agentskills"), "validate", folder], check=True)
    assert (folder / "SKILL.md").stat().st_size < CODEX_CUTS_SKILLS_AT


@pytest.mark.parametrize("target", [".", ".claude-plugin/plugin.json"])
def test_claude_finds_the_plugin_valid(lab, checkout, target):
    run = lab.run("claude", "plugin", "validate", "--strict", checkout / target)
    assert run.status == 0, run


def test_a_host_installs_from_a_git_url_and_offers_every_skill(lab, checkout, host):
    lab.mock.repository = checkout
    copy = lab.install(host, f"{lab.mock.url}/referee.git")
    assert lab.run(sys.executable, copy / "scripts/run.py", "setup").status == 0
    start = {"claude": ["-p"], "codex": ["exec", "--skip-git-repo-check"]}[host]
    listing = lab.run(host, *start, stdin="Hello").requests[0].text
    assert [skill for skill in SKILLS if f"referee:{skill}" not in listing] == []


def test_codex_s_sandbox_names_the_setup_that_it_needs(lab, checkout, monkeypatch):
    launcher = lab.install("codex", checkout) / "scripts/run.py"
    venv.create(lab.root / "bare", symlinks=True)
    lab.put_first_on_path(lab.root / "bare/bin")

    def in_sandbox():
        command = next(CodexTools().run(f"python3 {launcher} --version"))
        start = ("codex", "exec", "--skip-git-repo-check", "--sandbox=workspace-write", "Go")
        run = lab.run(*start, brain=lambda request: [say("ok")] if request.results else command)
        return run.requests[-1].results[0]

    setup = shlex.split(in_sandbox().partition("in your own terminal: ")[2])
    assert setup[1:] == [str(launcher), "setup"]
    program("uv")
    monkeypatch.setenv("XDG_CACHE_HOME", str(lab.root / "cache"))
    lab.variables["XDG_CACHE_HOME"] = str(lab.root / "cache")
    subprocess.run(setup, check=True)
    assert f"version {__version__}" in in_sandbox()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_package_reviews_the_example(checkout, copy_of, tmp_path, source):
    uv, environment = program("uv"), tmp_path / "environment"
    package = f"git+{checkout.as_uri()}"
    if source == "wheel":
        subprocess.run([uv, "build", "--quiet", "--out-dir", tmp_path], cwd=checkout, check=True)
        (package,) = tmp_path.glob("*.whl")
    venv.create(environment, symlinks=True)
    install = [uv, "pip", "install", "--quiet", "--python", environment, "-c", "constraints.txt"]
    subprocess.run([*install, package], cwd=checkout, check=True)
    paper = copy_of(EXAMPLES / "flawed-paper")
    model = shlex.join([sys.executable, str(checkout / "tests/scripted.py")])
    command = [environment / "bin/referee", "review", ".", "--host-command", model]
    done = subprocess.run(command, cwd=paper, env={}, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert "I-01" in done.stdout
    assert "tier: headless" in next(paper.rglob("5_review.io.md")).read_text()
