import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from referee.cli import main
from tests.support import EXAMPLES, missing

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def referee(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("REFEREE_DATA")
    if not folder or not Path(folder).is_dir():
        missing("REFEREE_DATA does not name the folder of outside papers and test sets")
    return Path(folder).resolve()


@pytest.fixture
def copy_of(tmp_path):
    """Makes a writable copy of a folder."""

    def copy(folder):
        target = tmp_path / Path(folder).name
        shutil.copytree(folder, target, ignore=shutil.ignore_patterns(".referee"))
        for path in (target, *target.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        return target

    return copy


@pytest.fixture
def paper(copy_of):
    """A writable copy of the example paper."""
    return copy_of(EXAMPLES / "flawed-paper")


@pytest.fixture
def workdir(copy_of):
    """A writable copy of the example suite workdir."""
    return copy_of(EXAMPLES / "suite-workdir")
