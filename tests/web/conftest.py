import threading

import pytest

from referee.ledger.workspace import Workspace
from referee.manuscript.discover import find_paper
from referee.web.desk import Desk
from referee.web.server import Server
from tests.reports.reviews import reviewed
from tests.support import program
from tests.web.browser import chromium


@pytest.fixture
def ids(referee, paper):
    """Reviews the example paper. The ids of its issues, by title."""
    return reviewed(referee, paper)


@pytest.fixture
def serve():
    """Serves a paper on a free port of loopback."""
    servers = []

    def start(paper):
        servers.append(Server(Desk(Workspace(find_paper(paper)), "PAPER")))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,)).start()
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


# Playwright keeps an event loop running in its thread, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    with chromium(program("chromium")) as running:
        yield running


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script's error or a breach of the page's policy."""
    tab, errors = browser.new_page(viewport={"width": 1280, "height": 800}), []
    tab.on("pageerror", errors.append)
    tab.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line))
    yield tab
    tab.close()
    assert not errors
