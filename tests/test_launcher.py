"""The launcher, on a toy plugin whose dependencies are wheels in a local folder."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run
from tests.support import REPOSITORY, program, write_files

TOY = {
    "pyproject.toml": '[project]\nname = "toy"\nversion = "1"\n'
    'dependencies = [\n  "toy-base>=1,<3",\n]\n'
    '[project.optional-dependencies]\nmcp = ["toy-extra>=1"]\n',
    "constraints.txt": "toy-base==1.0\ntoy-extra==1.0\n",
    "scripts/sibling.py": "from run import launch\nlaunch('first')\n",
    "scripts/referee/__init__.py": "",
    "scripts/referee/late.py": "",
    "scripts/referee/cli.py": """
import importlib.util, json, sys, toy_base
def main(arguments):
    if "late" in arguments:
        import referee.late
    extra = bool(importlib.util.find_spec("toy_extra"))
    print(json.dumps([arguments, toy_base.VERSION, extra, sys.stdin.read()]))
    sys.exit("fail" in arguments)
""",
}


def package(name, version):
    info = f"{name}-{version}.dist-info"
    return {
        f"{name}.py": f"VERSION = '{version}'",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }


class Toy:
    def __init__(self, root):
        self.root, self.tools, self.wheels = root, root / "tools", root / "wheels"
        self.plugin = write_files(root / "a plugin", TOY)
        self.launcher = Path(shutil.copy(REPOSITORY / "scripts/run.py", self.plugin / "scripts"))
        self.cache = root / "a cache"
        self.wheels.mkdir()
        for name, version in (("toy_base", "1.0"), ("toy_base", "2.0"), ("toy_extra", "1.0")):
            with zipfile.ZipFile(self.wheels / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
                for member, text in package(name, version).items():
                    wheel.writestr(member, text)
        self.tools.mkdir()
        self.variables = {"PATH": str(self.tools), "HOME": str(root), "UV_OFFLINE": "1"}
        self.variables |= {"XDG_CACHE_HOME": str(self.cache), "PIP_NO_INDEX": "1"}
        self.variables |= {"UV_FIND_LINKS": str(self.wheels), "PIP_FIND_LINKS": str(self.wheels)}

    def start(self, *arguments, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, *arguments]
        variables = self.variables | variables
        return subprocess.Popen(command, env=variables, text=True, start_new_session=True, **pipes)

    def python(self, *arguments, **variables):
        process = self.start(*arguments, **variables)
        out, err = process.communicate("input")
        return process.returncode, json.loads(out or "null"), err

    def run(self, *arguments, **variables):
        return self.python(self.launcher, *arguments, **variables)

    def environments(self):
        return sorted(self.cache.glob("referee/environments/*"))

    def files(self):
        return {path: path.lstat().st_mtime_ns for path in self.root.rglob("*")}


@pytest.fixture
def toy(tmp_path):
    made = Toy(tmp_path)
    (made.tools / "uv").symlink_to(program("uv"))
    return made


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_the_first_run_installs_the_pins_and_later_ones_write_nothing(tmp_path, installer):
    toy = Toy(tmp_path)
    if installer == "uv":
        (toy.tools / "uv").symlink_to(program("uv"))
    status, printed, said = toy.run("a b", "fail")
    assert (status, printed) == (1, [["a b", "fail"], "1.0", False, "input"])
    assert said.startswith("Installing")
    (environment,) = toy.environments()
    assert {"toy_base", "late"} <= {p.name.split(".")[0] for p in environment.rglob("*.pyc")}
    assert not list(toy.plugin.rglob("*.pyc"))
    shutil.rmtree(toy.wheels)
    before = toy.files()
    assert toy.run("late") == (0, [["late"], "1.0", False, "input"], "")
    assert toy.files() == before


def test_an_update_takes_effect(toy):
    toy.run()
    write_files(toy.plugin, {"scripts/referee/cli.py": "def main(arguments): print(7)"})
    assert toy.run() == (0, 7, "")
    write_files(toy.plugin, TOY | {"constraints.txt": "toy-base==2.0\n"})
    assert toy.run()[1][1] == "2.0"


def test_a_sibling_script_puts_its_command_first(toy):
    assert toy.python(toy.plugin / "scripts/sibling.py", "second")[1][0] == ["first", "second"]


def test_mcp_gets_its_extra_which_setup_can_prepare(toy):
    assert toy.run("setup", "--mcp")[0] == 0
    assert toy.run("mcp") == (0, [["mcp"], "1.0", True, "input"], "")


@pytest.mark.parametrize(("present", "used"), [("2.5", "2.5"), ("0.9", "1.0"), ("3.0", "1.0")])
def test_an_interpreter_with_suitable_dependencies_is_used_as_it_is(toy, present, used):
    site = write_files(toy.root / "site", package("toy_base", present))
    assert toy.run(PYTHONPATH=str(site))[1][1] == used
    assert toy.cache.exists() == (present != used)


def test_several_first_runs_at_once_leave_one_environment(toy):
    rivals = [toy.start(toy.launcher) for _ in range(4)]
    assert [json.loads(rival.communicate("")[0])[1] for rival in rivals] == ["1.0"] * 4
    assert len(toy.environments()) == 1


def test_a_killed_setup_is_not_mistaken_for_an_environment(toy):
    script = f'#!/bin/sh\n[ "$1" = pip ] && kill -9 $PPID && exit\nexec {program("uv")} "$@"\n'
    killer = write_files(toy.root / "killer", {"uv": script})
    (killer / "uv").chmod(0o755)
    assert toy.run(PATH=str(killer))[0] == -signal.SIGKILL
    (remains,) = toy.environments()
    os.utime(remains, (0, time.time() - 2 * run.ABANDONED_AFTER_SECONDS))
    assert toy.run()[0] == 0
    assert not remains.exists()


def test_an_environment_whose_python_is_gone_is_made_again(toy):
    toy.run()
    (toy.environments()[0] / "bin/python").unlink()
    assert toy.run()[0] == 0


def refusal(outcome):
    status, printed, said = outcome
    assert (status, printed) == (2, None)
    assert "Traceback" not in said
    return said.splitlines()[-1]


def test_a_damaged_environment_is_named(toy):
    toy.run()
    (environment,) = toy.environments()
    shutil.rmtree(environment / "lib")
    assert f"{environment} is damaged" in refusal(toy.run())


def test_a_failed_install_says_why_and_leaves_nothing(toy):
    write_files(toy.plugin, {"constraints.txt": "toy-base==2.9\n"})
    assert re.match(r"referee: cannot install the dependencies: .*toy-base", refusal(toy.run()))
    assert not toy.environments()


def test_a_cache_that_cannot_be_written_is_named(toy):
    toy.cache.write_text("")
    assert f"cannot write to {toy.cache}" in refusal(toy.run())


def test_in_the_sandbox_it_names_the_command_that_mends_it(toy):
    advice = refusal(toy.run("check", CODEX_SANDBOX_NETWORK_DISABLED="1"))
    assert toy.python(*shlex.split(advice.partition("terminal: ")[2])[1:])[0] == 0
    assert toy.run("check", CODEX_SANDBOX_NETWORK_DISABLED="1")[0] == 0


def test_an_old_python_is_refused_until_a_newer_one_has_run_setup(toy):
    pretend = f"run_path({str(toy.launcher)!r}, run_name='__main__')"
    old = ("-c", f"import sys; from runpy import run_path; sys.version_info = (3, 9); {pretend}")
    assert "Python 3.14 or later is needed" in refusal(toy.python(*old))
    toy.run("setup")
    assert toy.python(*old)[0] == 0


def test_the_launcher_reads_the_project_s_requirements_and_each_is_pinned():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["mcp"]
    assert run.requirements(with_mcp=True) == wanted
    assert project["requires-python"] == ">={}.{}".format(*run.OLDEST_PYTHON)
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", run.read(run.PINS), re.MULTILINE))
    for written in wanted:
        assert re.fullmatch(r"[\w-]+>=[\d.]+(,<[\d.]+)?", written)
        requirement = Requirement(written)
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier


def test_the_real_scripts_run(tmp_path):
    paper = write_files(tmp_path, {"paper.txt": "The estimator converges under mild conditions."})
    for arguments, said in (
        (["run.py", "setup"], "is ready"),
        (["verify_quote.py", paper / "paper.txt", "converges under mild conditions"], "paper.txt"),
    ):
        command = [sys.executable, REPOSITORY / "scripts" / arguments[0], *arguments[1:]]
        assert said in subprocess.check_output(command, text=True, cwd=tmp_path)
