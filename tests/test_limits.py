"""Input past a stated limit is refused in one line, by a process that has little to spare."""

import subprocess
import sys
import zipfile

import pytest

from referee.manuscript.archive import MAX_EXPANDED_BYTES, MAX_MEMBERS
from referee.manuscript.files import MAX_FILE_BYTES
from referee.manuscript.latex.limits import MAX_SOURCE_CHARACTERS
from referee.panel.tasks import MAX_ANSWER_BYTES
from tests.formats.documents import docx
from tests.support import REPOSITORY, latex, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from referee.cli import main
main()
"""


def capped(*arguments):
    command = [sys.executable, "-c", CAPPED, *map(str, arguments)]
    return subprocess.run(command, cwd=REPOSITORY / "scripts", capture_output=True, text=True)


def refusal(paper):
    done = capped("check", paper)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


def doubling(levels, name, body):
    """Files that each take in the next one twice."""
    return {name.format(n): body.format(n + 1) * 2 for n in range(levels)} | {
        name.format(levels): "Words of the last file. "
    }


FILES = {
    "source size": lambda: {"main.tex": latex("Some words. " * (MAX_SOURCE_CHARACTERS // 11))},
    "braces": lambda: {"main.tex": latex("{" * 100_000)},
    "arguments": lambda: {"main.tex": latex(r"\footnote{" * 5000 + "x" + "}" * 5000)},
    "environments": lambda: {"main.tex": latex(r"\begin{quote}" * 100_000)},
    "input depth": lambda: (
        {"main.tex": latex(r"\input{f0}")}
        | {f"f{n}.tex": rf"Text \input{{f{n + 1}}} more" for n in range(300)}
    ),
    "input count": lambda: (
        {"main.tex": latex(r"\input{f0}")} | doubling(40, "f{}.tex", r"\input{{f{}}} ")
    ),
    "Markdown nesting": lambda: {"main.md": "> " * 100_000 + "Words."},
    "Markdown includes": lambda: (
        {"main.qmd": "{{< include f0.qmd >}}\n"}
        | doubling(30, "f{}.qmd", "{{{{< include f{}.qmd >}}}}\n\n")
    ),
    "Word nesting": lambda: {"main.docx": docx("<w:sdt>" * 50_000 + "</w:sdt>" * 50_000)},
}


@pytest.mark.parametrize("limit", FILES)
def test_a_paper_past_a_limit_is_refused(tmp_path, limit):
    files = FILES[limit]()
    said = refusal(write_files(tmp_path, files) / next(iter(files)))
    assert any(word in said for word in ("limit", "deep", "more than", "over")), said


@pytest.mark.parametrize("name", ["main.tex", "main.md", "main.txt", "main.pdf", "main.docx"])
def test_a_huge_file_is_refused_unread(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.truncate(20 * MAX_FILE_BYTES)
    assert "100 MB" in refusal(tmp_path / name)


@pytest.mark.parametrize("name", ["paper.zip", "paper.docx"])
@pytest.mark.parametrize("limit", ["500 MB", "20,000"])
def test_a_zip_that_unpacks_too_far_is_refused(tmp_path, name, limit):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if limit == "20,000":
            for number in range(MAX_MEMBERS + 1):
                archive.writestr(f"{number}.tex", "")
        else:
            for number in range(11):
                archive.writestr(f"{number}.tex", bytes(MAX_EXPANDED_BYTES // 10))
    assert limit in refusal(tmp_path / name)


@pytest.mark.parametrize(
    "macro", [r"\def\a{\a}", r"\def\a{x\a\a}", r"\def\b#1{\b{#1#1}}\def\a{\b{x}}"]
)
def test_a_macro_without_end_is_reported_and_the_rest_is_read(tmp_path, macro):
    write_files(tmp_path, {"main.tex": latex(r"Before. \a{} After.", macro)})
    assert "After." in capped("text", tmp_path).stdout
    assert "without end" in capped("check", tmp_path).stdout


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(" " * (MAX_ANSWER_BYTES + 1), "2 MB"), ('{"issues": ' + "[" * 500_000 + "}", "JSON")],
    ids=["size", "nesting"],
)
def test_an_answer_past_a_limit_is_sent_back(referee, paper, answer, cause):
    referee("panel", "start", paper, "--preset", "cheapest")
    task = referee("panel", "next", paper, "--json").json["tasks"][0]
    write_files(paper, {task["answer"]: answer + "{}"})
    assert capped("panel", "next", paper).returncode == 0
    prompt = (paper / task["prompt"]).read_text(encoding="utf-8")
    assert cause in prompt.partition("## Sent back")[2]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.txt", "# Method" + "(" * 30_000 + "\n\nWords of a paper.\n"),
        ("main.md", "| a | b |\n|---|---|\n| " + "`" * 600_000 + " | x |\n"),
        ("main.tex", latex(r"Words. \ifthenelse{" + "p" * 150_000 + "}{a}{b}")),
    ],
    ids=["heading", "backticks", "condition"],
)
def test_one_character_many_times_over_stays_within_the_caps(tmp_path, name, text):
    done = capped("check", write_files(tmp_path, {name: text}) / name)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_runaway_macro_full_of_commands_is_refused_by_name(tmp_path):
    body = r"\def\spin{\relax\relax\relax\relax\relax\relax\spin}Some words. \spin"
    said = refusal(write_files(tmp_path, {"main.tex": latex(body)}))
    assert r"too much work to read at \spin" in said
