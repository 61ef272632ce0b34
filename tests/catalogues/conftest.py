import time

import pytest

from tests.catalogues.server import Catalogues, Server


@pytest.fixture
def waits(monkeypatch):
    """The pauses that were asked for, none of which is taken."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


@pytest.fixture(autouse=True)
def catalogues(tmp_path, monkeypatch, waits):
    catalogues = Catalogues()
    catalogues.post("1501.00001", "Some unrelated preprint", ["Z. Nobody"], 2015)
    with Server(catalogues) as server:
        for name, value in server.environment(tmp_path / "cache").items():
            monkeypatch.setenv(name, value)
        yield catalogues
