import shlex
import sys
import zipfile

import pypdfium2
import pytest

from tests.reports.reviews import reviewed
from tests.scripted import finding, review
from tests.support import REPOSITORY, contents


def test_json_is_the_standing_without_the_manuscript(referee, paper):
    ids = reviewed(referee, paper)
    report = referee("report", paper, "--format", "json").json
    assert {"issues", "gate", "history", "findings", "runs", "patches"} <= report.keys()
    assert "manuscript" not in report
    assert report["acceptable"] == [ids["Gain"], ids["Overclaim"]]
    assert str(paper) not in str(report)


@pytest.mark.parametrize(
    ("name", "opening"),
    [("a.HTML", b"<!doctype"), ("a.md", b"# Leash"), ("a.json", b"{"), ("a.txt", b"NOT_READY")],
)
def test_the_format_follows_the_suffix(referee, paper, tmp_path, name, opening):
    assert referee("report", paper, "--output", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_word_gets_the_open_issues_and_the_linters_findings(referee, paper, tmp_path):
    ids = reviewed(referee, paper)
    referee("report", paper, "--output", tmp_path / "review.docx")
    comments = zipfile.ZipFile(tmp_path / "review.docx").read("word/comments.xml").decode()
    assert ids["Gain"] in comments
    assert "L-1" in comments
    assert ids["Remedy"] not in comments


def test_a_pdf_is_placed_by_page_and_annotated(referee, shared_data, copy_of, tmp_path):
    pdf = copy_of(shared_data / "planted-pdf") / "original_draft.pdf"
    paragraphs = referee("text", pdf).out.split("\n\n")
    quote = " ".join(max(paragraphs, key=len).split()[:12])
    assert referee("add", pdf, "--quote", quote, "--summary", "Unclear.").status == 0
    assert "page " in referee("report", pdf).out
    assert referee("report", pdf, "--output", pdf).status == 2
    assert referee("report", pdf, "--output", tmp_path / "review.pdf").status == 0
    pages = pypdfium2.PdfDocument(tmp_path / "review.pdf")
    before = pypdfium2.PdfDocument(pdf)
    count = pypdfium2.raw.FPDFPage_GetAnnotCount
    assert sum(map(count, pages)) > sum(map(count, before))


@pytest.mark.parametrize(
    "name", ["main.tex", "sections/../refs.bib", "link.md", ".referee/main.tex/ledger.json"]
)
def test_output_never_replaces_the_paper_or_its_ledger(referee, paper, name):
    reviewed(referee, paper)
    (paper / "link.md").symlink_to("sections/method.tex")
    before = contents(paper)
    outcome = referee("report", paper, "--output", paper / name)
    assert (outcome.status, contents(paper)) == (2, before)
    assert "name another --output" in outcome.err


def test_binary_formats_need_a_file_and_pdf_needs_a_pdf(referee, paper, tmp_path):
    assert "needs --output" in referee("report", paper, "--format", "docx").err
    assert "only a PDF" in referee("report", paper, "--output", tmp_path / "a.pdf").err


def test_review_prints_the_plan_and_writes_the_page(referee, paper, tmp_path):
    host = shlex.join([sys.executable, str(REPOSITORY / "tests/scripted.py")])
    home = tmp_path / "my books"
    options = ("--workspace", home)
    out = referee("review", paper, "--host-command", host, "--preset", "cheapest", *options).out
    page = next(home.glob("*/report.html"))
    assert f"The full report: {page}" in out
    assert out.startswith(referee("report", paper, *options).out)
    assert shlex.quote(f"--workspace={home}") in out
    assert "I-01" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["review.docx", "notes.md"])
def test_output_replaces_its_own_report_and_keeps_anything_else(referee, paper, tmp_path, name):
    output = tmp_path / "out" / name
    referee("report", paper, "--output", output)
    reviewed(referee, paper)
    referee("report", paper, "--output", output)
    assert list(contents(output.parent)) == [name]
    for number in (1, 2):
        output.write_text(f"My work, {number}.")
        kept = output.with_stem(f"{output.stem}-earlier-{number}")
        assert kept.name in referee("report", paper, "--output", output).err
        assert kept.read_text() == f"My work, {number}."


def test_a_close_readers_doubt_about_other_parts_is_folded(referee, paper):
    def reviewer(task, _items):
        return {"issues": [], "not_checked": ["Not in my part."] * ("close-reader" in task["id"])}

    review(referee, paper, [], reviewer=reviewer)
    assert "Not in my part." not in referee("report", paper).out
    assert "Not in my part." in referee("report", paper, "--all").out


def test_the_plan_tells_of_a_serious_finding_that_was_never_judged(referee, paper):
    invented = finding("words that the paper has nowhere", severity="blocker")
    review(referee, paper, [invented, finding("on every task that we tried", severity="nit")])
    assert "1 serious finding was never judged" in referee("report", paper).out
