import json

import pytest

from referee.errors import RefereeError
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.read import read_manuscript
from tests.support import latex, write_files

BIB = "@book{marsh, title={Ponds}}"


def kinds(manuscript):
    return [notice.kind for notice in manuscript.notices]


@pytest.mark.parametrize("name", ["../private", ".env", "link"])
def test_files_outside_the_project_are_not_read(tmp_path, name):
    body = rf"a \input{{{name}}}\lstinputlisting{{{name}}}"
    write_files(tmp_path, {"p/main.tex": latex(body), "private": "secret", "p/.env": "secret"})
    (tmp_path / "p/link").symlink_to(tmp_path / "private")
    manuscript = read_manuscript(Files(find_paper(tmp_path / "p")))
    assert (manuscript.text, set(kinds(manuscript))) == ("a", {"outside-project"})


@pytest.mark.parametrize(
    ("body", "preamble", "defined"),
    [
        (r"\input{method}", "", None),
        (r"\input{version}", r"\input{macros}", False),
        (r"\marker{x}", "", None),
        (r"\begin{panel}[label=x]\end{panel}", "", None),
        (r"\otherref{x}\marker{y}", "", False),
        (r"\begin{tcolorbox}[label={x}]\end{tcolorbox}", "", True),
        (r"\begin{longtblr}[caption=A,label=x]{l}a\end{longtblr}", "", True),
        ("", r"\externaldocument{absent}", None),
        ("", r"\externaldocument[S-]{absent}", False),
        (r"\include{other}", r"\includeonly{}", None),
    ],
)
def test_a_reference_is_unknowable_only_if_something_unread_may_define_it(
    read, body, preamble, defined
):
    assert read(body + r"\ref{x}", preamble).references[0].defined is defined


@pytest.mark.parametrize(
    ("body", "files", "defined"),
    [
        (r"\bibliography{refs}", {}, [None, None]),
        ("", {}, [False, False]),
        (r"\bibliography{IEEEabrv,refs}", {"refs.bib": BIB}, [True, False]),
        (r"\bibliography{refs,more}", {"refs.bib": BIB}, [True, None]),
        (r"\bibliography{Refs}", {"refs.bib": BIB}, [True, False]),
        (
            rf"\begin{{filecontents}}{{r.bib}}{BIB}\end{{filecontents}}\bibliography{{r}}",
            {},
            [True, False],
        ),
        (
            r"\usepackage{biblatex}\addbibresource{refs.bib}",
            {"main.bbl": "\\entry{marsh}{book}{}\n\\field{title}{Ponds}"},
            [True, False],
        ),
    ],
)
def test_where_citations_are_defined(read, body, files, defined):
    manuscript = read(r"\cite{marsh,absent}" + body, files=files)
    assert [citation.defined for citation in manuscript.citations] == defined
    for entry in manuscript.bibliography.entries.values():
        assert entry.source.file in manuscript.sources


def test_endinput_and_cycles(read):
    manuscript = read(r"\input{a}", files={"a.tex": "x\\input{a}\\endinput y\nnever"})
    assert (manuscript.text, kinds(manuscript)) == ("xxyy", ["input-cycle"])


def test_a_subfile_alone_has_its_parents_macros(tmp_path):
    part = r"\documentclass[main]{subfiles}\begin{document}\tool, \ref{far}\end{document}"
    write_files(tmp_path, {"main.tex": latex("Whole", r"\def\tool{Net}"), "part.tex": part})
    manuscript = read_manuscript(Files(find_paper(tmp_path / "part.tex")))
    assert (manuscript.text, manuscript.references[0].defined) == ("Net, [reference]", None)


def test_a_workdir_is_read_in_the_templates_order(tmp_path):
    template = {"sections": [{"id": "method", "title": "R&D"}, {"id": "end"}, {"id": "absent"}]}
    sections = {"end": "C", "method": r"B \cite{marsh}", "abstract": "A", "a_note": "D"}
    files = {f"sections/{name}.tex": text for name, text in {**sections, "end.proc": "X"}.items()}
    write_files(tmp_path, {**files, "template.json": json.dumps(template), "refs.bib": BIB})
    manuscript = read_manuscript(Files(find_paper(tmp_path)))
    assert manuscript.text.split("\n\n") == [
        *("# Abstract", "A", "# 1 R&D", "B [marsh]", "# 2 End", "C", "# 3 A Note", "D"),
        *("# References", "[marsh] Ponds."),
    ]


@pytest.mark.parametrize(
    ("template", "cause"),
    [("{", "not valid JSON"), ('{"sections": [1]}', "must be a list"), ("{}", "no text")],
)
def test_a_broken_workdir_names_the_cause(tmp_path, template, cause):
    write_files(tmp_path, {"template.json": template, "sections/abstract.proc.tex": "x"})
    if cause == "no text":
        write_files(tmp_path, {"sections/method.tex": "% to do"})
    with pytest.raises(RefereeError, match=cause):
        read_manuscript(Files(find_paper(tmp_path)))


@pytest.mark.parametrize("source", ["", "% only a comment", latex(""), "\\documentclass{a} text"])
def test_a_paper_without_text_is_an_error(tmp_path, referee, source):
    outcome = referee("text", write_files(tmp_path, {"main.tex": source}) / "main.tex")
    assert (outcome.status, outcome.out) == (2, "")
    assert "no text to read" in outcome.err


def test_scan_and_text_say_what_was_not_read(tmp_path, referee):
    write_files(tmp_path, {"main.tex": latex(r"\section{Ponds}\ref{x}\input{version}")})
    assert "main.tex:4: version.tex is not there" in referee("text", tmp_path).err
    summary = referee("scan", tmp_path).out
    assert "1 Ponds (main.tex:4)" in summary
    assert "Undefined references: x" in summary
