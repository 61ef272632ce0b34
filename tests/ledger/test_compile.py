import pytest

from referee.ledger import build_copy
from referee.ledger.compile import compile_paper
from referee.manuscript.files import Files, Format, Paper
from referee.manuscript.model import Manuscript
from referee.manuscript.sourcemap import SourceMap
from tests.support import latex, program, write_files

ENTRY = "@book{a, author={Anonymous}, title={Drift}, publisher={Press}, year=2011}"
# A second page shows that the citation was resolved in the end.
IF_CITED = r"\makeatletter\@ifundefined{b@a}{}{\newpage Cited.}"


@pytest.fixture
def project(tmp_path):
    return tmp_path.resolve() / "project"


@pytest.fixture
def build(project):
    """Compiles with a manuscript that knows no files, so the copy must find them itself."""

    def run(contents, main="main.tex", format=Format.LATEX, suite=False, **options):
        write_files(project, contents)
        path = project / main
        run.files = Files(Paper(path.parent, path.name, project, format, suite))
        manuscript = Manuscript(
            format=format, main=path.name, text="", source_map=SourceMap(), sources={}, files=[]
        )
        return compile_paper(run.files, manuscript, **options)

    return run


@pytest.fixture
def tex():
    program("pdflatex")


def test_a_build_counts_pages_binds_what_tex_read_and_leaves_no_trace(tex, build, project):
    body = r"\include{parts/one}\cite{a}\bibliographystyle{plain}\bibliography{refs}" + IF_CITED
    contents = {
        "my paper.tex": latex(body, r"\usepackage{own}"),
        "parts/one.tex": "One.",
        "own.sty": "",
        "refs.bib": ENTRY,
        "unused.tex": "",
    }
    assert str(build(contents, "my paper.tex")) == "built: 3 pages"
    read = {name for name, digest in build.files.digests.items() if digest != "absent"}
    assert read == contents.keys() - {"unused.tex"}
    assert sum(path.is_file() for path in project.rglob("*")) == len(contents)


def test_the_first_error_has_its_file_and_line(tex, build):
    result = build({"main.tex": latex(r"\input{é/one}"), "é/one.tex": "Fine.\nA \\slip \\other"})
    assert str(result) == r"failed: é/one.tex:2: Undefined control sequence \slip"


@pytest.mark.parametrize(
    ("source", "status", "reason"),
    [
        (latex("A", r"\usepackage{notapackage}"), "not compiled", "notapackage.sty is not inst"),
        (latex(r"\cite{a}\bibliographystyle{no}\bibliography{refs}"), "not compiled", "no.bst"),
        (latex(r"\cite{a}\bibliographystyle{plain}\bibliography{gone}"), "failed", "gone.bib"),
        (latex(r"\input{gone}"), "failed", "main.tex:4: LaTeX Error: File `gone.tex' not found"),
        (latex(r"\textbf{open"), "failed", "File ended while scanning"),
        (latex(""), "failed", "no pages"),
    ],
    ids=["package", "style", "database", "input", "brace", "empty"],
)
def test_the_cause_is_named(tex, build, source, status, reason):
    result = build({"main.tex": source, "refs.bib": ENTRY})
    assert result.status == status
    assert reason in result.reason


def test_a_supplied_bbl_stands_in_for_a_missing_database(tex, build):
    body = r"\cite{a}\bibliographystyle{plain}\bibliography{gone}" + IF_CITED
    listed = r"\begin{thebibliography}{1}\bibitem{a} Drift.\end{thebibliography}"
    assert build({"main.tex": latex(body), "main.bbl": listed}).pages == 2


def test_files_elsewhere_in_the_project_are_found(tex, build):
    contents = {"paper/main.tex": latex(r"\input{../results/n.value}"), "results/n.value": "12"}
    assert build(contents, "paper/main.tex").status == "built"
    assert "../results/n.value" in build.files.digests


def test_a_huge_folder_is_not_copied_but_what_tex_asks_for_is(tex, build, monkeypatch):
    monkeypatch.setattr(build_copy, "MAX_SPARE_BYTES", 0)
    body = r"\input{one}\IfFileExists{big.csv}{\copied}{}"
    assert build({"main.tex": latex(body), "one.tex": "One.", "big.csv": "1"}).status == "built"


@pytest.mark.parametrize("name", ["../outside.tex", "{folder}/outside.tex", "link", ".private.tex"])
def test_what_the_paper_may_not_read_is_not_read(tex, build, project, name):
    write_files(project.parent, {"outside.tex": "Private.", "project/.private.tex": "Private."})
    (project / "link.tex").symlink_to(project.parent / "outside.tex")
    result = build({"main.tex": latex(rf"\input{{{name.format(folder=project.parent)}}}")})
    assert result.status == "failed"
    assert "not found" in result.reason


def test_nothing_is_run_or_written_outside_the_copy(tex, build, project):
    mark = project / "mark.tex"
    contents = {
        "main.tex": latex(rf"A\immediate\write18{{touch {mark}}}\ifnum\pdfshellescape>0 \on\fi"),
        "latexmkrc": f"system('touch {mark}');",
    }
    assert build(contents).status == "built"
    assert build({"main.tex": latex(rf"A\immediate\openout5={mark} ")}).status == "failed"
    assert not mark.exists()


def test_an_endless_build_is_stopped(tex, build):
    result = build({"main.tex": latex(r"\def\again{\again}\again")}, timeout=1)
    assert str(result) == "failed: the build did not finish in 1 s"


@pytest.mark.parametrize(
    ("source", "engine"),
    [
        (latex("A", r"\usepackage{fontspec}"), "xelatex"),
        ("% !TEX program = lualatex\n" + latex("A", r"\usepackage{fontspec}"), "lualatex"),
        (latex(r"\directlua{tex.print(1)}"), "lualatex"),
        ("% !TEX program = sh\n" + latex("A"), "pdflatex"),
    ],
    ids=["fontspec", "magic comment", "lua code", "no engine"],
)
def test_the_engine_is_the_one_that_the_paper_needs(build, source, engine):
    program(engine)
    result = build({"main.tex": source})
    assert (str(result), result.engine) == ("built: 1 page", engine)


def test_biber_runs_on_the_papers_own_files_only(build, project):
    program("biber")
    write_files(project.parent, {"outside.bib": ENTRY})

    def source(name):
        preamble = rf"\usepackage{{biblatex}}\addbibresource{{{name}}}"
        return latex(r"\cite{a}\newpage\printbibliography", preamble)

    assert build({"main.tex": source("refs.bib"), "refs.bib": ENTRY}).pages == 2
    assert "refs.bib" in build.files.digests
    result = build({"main.tex": source(project.parent / "outside.bib")})
    assert result.reason.endswith("outside.bib is not among the paper's files")


def test_what_cannot_be_compiled_says_why(build, monkeypatch):
    other = build({"paper.md": "Text."}, "paper.md", Format.MARKDOWN)
    assert str(other) == "not compiled: paper.md is not LaTeX"
    workdir = build({"template.json": "{}"}, "template.json", suite=True)
    assert str(workdir) == "not compiled: the workdir has no main.tex"
    monkeypatch.setenv("PATH", "")
    assert str(build({"main.tex": latex("A")})) == "not compiled: TeX is not installed"
