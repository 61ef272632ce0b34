import shutil
import subprocess

import pytest

from tests.hosts.lab import open_lab
from tests.support import REPOSITORY, program


@pytest.fixture
def lab():
    with open_lab() as opened:
        yield opened


@pytest.fixture(params=["claude", "codex"])
def host(request):
    return request.param


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """The working tree as a fresh clone would have it, in a repository of its own."""
    folder = tmp_path_factory.mktemp("checkout") / "referee"
    ignored = (REPOSITORY / ".gitignore").read_text().replace("/", "").split()
    shutil.copytree(REPOSITORY, folder, ignore=shutil.ignore_patterns(".git", *ignored))
    git = [program("git"), "-c", "user.name=Anonymous", "-c", "user.email=anonymous@example.org"]
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "-m", "Copy"]):
        subprocess.run([*git, *arguments], cwd=folder, env={}, check=True)
    return folder
