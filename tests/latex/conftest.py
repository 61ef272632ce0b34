import pytest

from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.read import read_manuscript
from tests.support import latex, write_files


@pytest.fixture
def read(tmp_path):
    """Reads a document with this body, beside any other files."""

    def read_body(body, preamble="", files=None):
        write_files(tmp_path, {"main.tex": latex(body, preamble), **(files or {})})
        return read_manuscript(Files(find_paper(tmp_path / "main.tex")))

    return read_body
