import os
import subprocess
import sys

import pytest
import yaml

from referee.rules.reference import reference_page
from referee.rules.registry import load_rules
from tests.rules.cases import check, citing, entry, figure, markdown
from tests.support import REPOSITORY, latex, program, write_files

FAULTY = "\\section{Method}\nSee the the proof in \\ref{gone}.\nAgain \\ref{gone}."
EXPECTED = """\
blocker[undefined_reference]: No label is named “gone”.
 --> main.tex:5:22, in Section 1 (Method)
  |
5 | See the the proof in \\ref{gone}.
  |                      ^^^^^^^^^^
  = also: main.tex:6:7
  = help: Correct the key, or add the label.

minor[doubled_word] [*]: “the” is doubled.
 --> main.tex:5:5, in Section 1 (Method)
  |
5 | See the the proof in \\ref{gone}.
  |     ^^^^^^^
  = help: Delete one of the two.

main.tex: 2 findings (1 blocker, 1 minor).
[*] 1 can be fixed with --fix.
"""


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path, {"main.tex": latex(FAULTY)})


def rules_of(outcome):
    return [finding["rule"] for finding in outcome.json["findings"]]


def test_text_output_and_nothing_written(referee, paper):
    outcome = referee("check", ".")
    assert (outcome.status, outcome.out) == (1, EXPECTED)
    assert [path.name for path in paper.iterdir()] == ["main.tex"]


def test_json(referee, paper):
    report = referee("check", paper, "--format", "json").json
    first = report["findings"][0]
    assert (report["ok"], report["n"]) == (False, 2)
    assert (first["severity"], first["file"], first["line"]) == ("blocker", "main.tex", 5)
    assert [site["line"] for site in first["sites"]] == [6]


def test_sarif(referee, paper):
    [run] = referee("check", paper, "--format", "sarif").json["runs"]
    first = run["results"][0]
    assert {result["ruleId"] for result in run["results"]} == {
        rule["id"] for rule in run["tool"]["driver"]["rules"]
    }
    assert first["level"] == "error"
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "main.tex"},
        "region": {"startLine": 5, "startColumn": 22, "endLine": 5, "endColumn": 32},
    }


def test_annotations_keep_the_papers_text_as_text(referee, paper):
    write_files(paper, {"a,b/main.tex": latex("It gains XX\\% \\ref{x\u202e}.")})
    lines = referee("check", "a,b", "--format", "github").out.splitlines()
    assert [line.split()[0] for line in lines] == ["::error", "::error", "::notice"]
    assert "file=a%2Cb/main.tex,line=4,endLine=4,col=10," in lines[1]
    assert "XX%25" in lines[1]
    assert "\u202e" not in lines[0] + referee("check", "a,b").out


def test_a_long_line_is_cut_around_the_fault(referee, paper):
    write_files(paper, {"main.tex": latex("宽 word, " * 99 + "the the end" + " more," * 99)})
    line, marks = referee("check", paper).out.splitlines()[3:5]
    assert len(line) < 110
    assert marks.index("^") == line.index("the the") + line.count("宽")


@pytest.mark.parametrize(
    ("settings", "options", "expected"),
    [
        ("", ["--select", "prose"], ["doubled_word"]),
        ("", ["--ignore", "Undefined-Reference, numbers"], ["doubled_word"]),
        ("", ["--select", "doubled_word", "--ignore", "prose"], ["doubled_word"]),
        ("ignore: [structure]", [], ["doubled_word"]),
        (
            "Extend-Select: unused_label, hype_word\nignore:",
            [],
            ["undefined_reference", "doubled_word"],
        ),
        ("ignore: [structure]", ["--select", "undefined_reference"], ["undefined_reference"]),
        ("select: [integrity]", ["--extend-select", "prose"], ["doubled_word"]),
    ],
)
def test_choosing_rules(referee, paper, settings, options, expected):
    write_files(paper, {"referee.yaml": settings})
    outcome = referee("check", paper, "--format", "json", *options)
    assert rules_of(outcome) == expected
    assert outcome.status == ("undefined_reference" in expected)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("anonymus: true", "anonymus"),
        ("ignore: [dubled_word]", "did you mean doubled_word?"),
        ("page_limit: many", "page_limit"),
        ("ignore: [a", "not valid YAML"),
        ("- prose", "must hold lines"),
        ("ignore: [prose]\nignore: [numbers]", "given twice"),
        ("select: &a [prose]\nignore: *a", "alias"),
        ("[" * 5000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_settings_get_one_line(referee, paper, settings, cause):
    outcome = referee("check", write_files(paper, {"referee.yaml": settings}))
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "referee.yaml" in outcome.err
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("files", "lines"),
    [
        ("the the % referee: ignore doubled_word\nof of", [5]),
        ("% referee: ignore prose\n% why\nthe the\nof of", [7]),
        ("the the\nof of % referee: ignore-file doubled_word", []),
        ("the the % referee: ignore draft_marker", [4]),
        ("the the 5\\% referee: ignore doubled_word", [4]),
        (markdown("<!-- referee: ignore doubled_word-->\n\nthe the\n\nof of"), [5]),
        (citing("a", "% referee: ignore stub_entry\n" + entry("a", year="")), []),
    ],
)
def test_inline_ignores(tmp_path, files, lines):
    checked = check(tmp_path, files)
    assert [finding.location.line for finding in checked.findings] == lines


def test_what_was_silenced_or_not_run_is_said(referee, paper):
    write_files(paper, markdown("See the the end. <!-- referee: ignore doubled_word -->"))
    out = referee("check", "paper.md").out
    assert "Not checked: mislabelled_reference (needs the source in LaTeX)." in out
    assert "silence 1 hit: doubled_word" in out


def test_settings_are_among_the_files_that_a_result_is_bound_to(tmp_path):
    assert check(tmp_path, "Text.").files.digests["referee.yaml"] == "absent"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_fix_changes_nothing_else(referee, paper, encoding, newline):
    def written(body):
        return latex(body + figure("fig:a")).replace("\n", newline).encode(encoding)

    body = "Café: the the end of of the\nthe day, in in time. Figure \\ref{Fig:A}."
    write_files(paper, {"main.tex": written(body)})
    outcome = referee("check", paper, "--fix", "--extend-select", "missing_tie", "--format", "json")
    fixed = "Café: the end of the\nday, in in time. Figure~\\ref{fig:a}."
    assert (paper / "main.tex").read_bytes() == written(fixed)
    assert (outcome.status, rules_of(outcome)) == (0, ["doubled_word"])


def test_a_doubling_that_a_macro_makes_is_not_fixed(tmp_path):
    files = {"main.tex": latex(r"See the \net{} here.", r"\newcommand{\net}{the net}")}
    [finding] = check(tmp_path, files).findings
    assert (finding.rule, finding.edits) == ("doubled_word", [])


def test_the_rule_reference_is_current():
    assert (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8") == reference_page()


def test_rules_command(referee):
    assert [rule["rule"] for rule in referee("rules", "--json").json] == [*load_rules(suite=True)]
    assert "The same word twice" in referee("rules", "doubled-word").out
    assert referee("rules", "nonsense").status == 2


def test_a_plain_check_imports_nothing_heavy(paper):
    script = (
        "import atexit, sys; from referee.cli import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main(['check', '.'])"
    )
    write_files(paper, {"main.tex": latex("Text.")})
    environment = os.environ | {"PYTHONPATH": str(REPOSITORY / "scripts")}
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment)
    loaded = set(ran.stderr.decode().split())
    assert "referee.rules.prose" in loaded
    assert not loaded & {"yaml", "jsonschema_rs", "rapidfuzz", "filelock", "referee.rules.suite"}


def test_the_actions_script(paper):
    step = yaml.safe_load((REPOSITORY / "action.yml").read_bytes())["runs"]["steps"][-1]
    environment = os.environ | dict.fromkeys(step["env"], "")
    environment |= {"PYTHON": sys.executable, "GITHUB_ACTION_PATH": str(REPOSITORY)}
    environment |= {"PAPER": ".", "IGNORE": "prose", "SARIF": "out.sarif"}
    command = [program("bash"), "-eo", "pipefail", "-c", step["run"]]
    ran = subprocess.run(command, capture_output=True, env=environment)
    assert ran.returncode == 1
    assert ran.stdout.startswith(b"::error title=undefined_reference (blocker),file=main.tex")
    assert b"doubled_word" not in ran.stdout
    assert b'"ruleId": "undefined_reference"' in (paper / "out.sarif").read_bytes()


def test_the_hooks_command(referee, paper):
    [hook] = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_bytes())
    assert referee(*hook["entry"].split()[1:], *hook["args"]).out == EXPECTED


@pytest.mark.parametrize("line", [r"\documentclass{article}", r"\end{document}"])
def test_a_document_without_its_frame_fails(referee, paper, line):
    main = paper / "main.tex"
    main.write_text(main.read_text().replace(line, ""))
    outcome = referee("check", main)
    assert (outcome.status, f"no {line.removesuffix('{article}')}" in outcome.out) == (1, True)
