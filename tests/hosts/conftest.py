import pytest

from tests.hosts.lab import open_lab


@pytest.fixture
def lab():
    with open_lab() as opened:
        yield opened


@pytest.fixture(params=["claude", "codex"])
def host(request):
    return request.param
