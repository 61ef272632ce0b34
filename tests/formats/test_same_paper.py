"""Real papers, converted by pandoc and LibreOffice, read as their LaTeX does."""

import pytest

from benchmarks.formats import agreement, convert, read
from benchmarks.pdf_reading import outline
from tests.support import program


@pytest.mark.parametrize(
    "main", ["qubit-routing/qroute.tex", "evidential-regression/der_multivariate.tex"]
)
def test_every_format_gives_the_same_sections_and_sentences(shared_data, tmp_path, main):
    program("pandoc")
    program("soffice")
    source = read(shared_data / "papers" / main)
    for name, path in convert(shared_data / "papers" / main, tmp_path).items():
        found = agreement(source, read(path))
        assert found.sections == outline(source), name
        assert found.share >= 0.95, (name, found.unverified)
