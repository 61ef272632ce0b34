import pytest

from referee.errors import RefereeError
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Format
from tests.support import latex, write_files

DOCUMENT = latex("Text")
FIGURE = DOCUMENT.replace("article", "standalone")


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"a.tex": DOCUMENT, "intro.tex": "% \\documentclass{article}", "b.md": "x"}, "a.tex"),
        ({"main.tex": DOCUMENT, "draft.tex": DOCUMENT}, "main.tex"),
        ({"a.tex": DOCUMENT, "supplement.tex": DOCUMENT, "main_old.tex": DOCUMENT}, "a.tex"),
        ({"a.tex": DOCUMENT, "main.tex": latex("\\DIFadd{x}"), "plot.tex": FIGURE}, "a.tex"),
        ({"a.tex": DOCUMENT, "b.tex": DOCUMENT, "s/c.tex": "% !TeX root = ../b.tex\n"}, "b.tex"),
        ({"a.tex": "\\def\\x{}\\input{main}", "main.tex": DOCUMENT}, "a.tex"),
        ({"README.md": "x", "paper/src/A.TEX": DOCUMENT, ".git/main.tex": DOCUMENT}, "A.TEX"),
        ({"a.tex": DOCUMENT.encode("utf-16"), "b.tex": "x"}, "a.tex"),
        ({"README.md": "x", "LICENSE.txt": "x", "a.Rmd": "x", "a.pdf": "x"}, "a.Rmd"),
        ({"a.docx": "x", "~$a.docx": "x", "figures/plot.tex": FIGURE, "fig1.pdf": "x"}, "a.docx"),
    ],
)
def test_the_main_file(tmp_path, files, main):
    assert find_paper(write_files(tmp_path, files)).main == main


@pytest.mark.parametrize(
    ("files", "path", "cause"),
    [
        ({}, "absent", "does not exist"),
        ({"README.md": "x"}, ".", "no paper in"),
        ({"a.tex": DOCUMENT, "b.tex": DOCUMENT}, ".", "name one of them: a.tex, b.tex"),
        ({"a.md": "x", "b.docx": "x"}, ".", "name one of them: a.md, b.docx"),
        ({"a.DOC": "x"}, "a.DOC", "save it as .docx"),
        ({"a.bib": "x"}, "a.bib", "name the paper's .tex file"),
        ({"a.xyz": "x"}, "a.xyz", "a paper is one of"),
    ],
)
def test_no_single_paper(tmp_path, files, path, cause):
    with pytest.raises(RefereeError, match=cause):
        find_paper(write_files(tmp_path, files) / path)


def test_the_format_follows_the_suffix_in_any_case(tmp_path):
    assert find_paper(write_files(tmp_path, {"a.PDF": "x"}) / "a.PDF").format == Format.PDF


def test_the_root(tmp_path):
    main = write_files(tmp_path, {"repo/paper/main.tex": DOCUMENT}) / "repo/paper/main.tex"
    assert find_paper(main).root == main.parent
    write_files(tmp_path, {"repo/.git/HEAD": "ref: refs/heads/main"})
    assert find_paper(main).root == tmp_path / "repo"
    assert find_paper(main, root=tmp_path).root == tmp_path
    with pytest.raises(RefereeError, match="not inside the root"):
        find_paper(main, root=tmp_path / "repo/.git")


@pytest.mark.parametrize(("template", "suite"), [('{"sections": []}', True), ('{"a": 1}', False)])
def test_a_suite_template_wins_over_a_main_file(tmp_path, template, suite):
    write_files(tmp_path, {"template.json": template, "sections/a.tex": "x", "main.tex": DOCUMENT})
    assert find_paper(tmp_path).suite is suite
