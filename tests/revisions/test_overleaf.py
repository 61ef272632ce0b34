import itertools
import os
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.ledger.overleaf.replacing import steps_between
from tests.scripted import finding, finish, review
from tests.support import EXAMPLES, contents, latex, program

PROJECT = contents(EXAMPLES / "flawed-paper")
EXPERIMENTS = "sections/experiments.tex"
CLAIM = ("lowest error on every task", "lowest error on two of the tasks")
TUNING = ("the lowest test error", "the lowest validation error")


def edited(files, name, old, new):
    assert old.encode() in files[name]
    return files | {name: files[name].replace(old.encode(), new.encode())}


@pytest.fixture
def download(tmp_path):
    """Saves a zip, a minute after the last one."""
    clock = itertools.count(1_700_000_000, 60)

    def save(name, files=PROJECT, top=""):
        path, at = tmp_path / name, next(clock)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = str(at).encode()
            for member, data in files.items():
                archive.writestr(top + member if top else member, data)
        os.utime(path, (at, at))
        return path

    return save


@pytest.fixture
def patched(referee, download):
    """A reviewed download with two patches, P-01 in main.tex and P-02 in the experiments."""
    path = download("Thesis.zip")
    quotes = ("has the lowest error on every task", "keep the one with the lowest test error")
    findings = [finding(quotes[0], severity="blocker"), finding(quotes[1])]
    review(referee, path, findings, "--preset", "cheapest")
    for issue, (old, new) in (("I-01", CLAIM), ("I-02", TUNING)):
        outcome = referee("patch", path, issue, "--old", old, "--new", new)
        assert outcome.status == 0, outcome.err
    return path


def handed_back(tmp_path):
    files = contents(tmp_path / "Thesis-fixes")
    return files.pop("find-and-replace.md", b"").decode(), files


@pytest.mark.parametrize("top", ["", "Thesis/"])
def test_a_zip_reads_like_its_folder_and_nothing_is_written(referee, download, tmp_path, top):
    path = download("Thesis.zip", PROJECT | {"__MACOSX/._main.tex": b"\0"}, top)
    folder = EXAMPLES / "flawed-paper"
    assert referee("text", path).out == referee("text", folder).out
    assert referee("scan", path, "--json").json == referee("scan", folder, "--json").json
    assert "Thesis.zip/sections/experiments.tex:" in referee("check", path).out
    assert referee("verify-quote", path, "No step is longer than").status == 0
    assert list(tmp_path.iterdir()) == [path]


def test_a_zip_reaches_nothing_but_its_own_plain_files(referee, download, tmp_path):
    (tmp_path / "beside.tex").write_text("SECRET")
    link = zipfile.ZipInfo("link.tex")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    body = "Own words. \\input{../beside} \\input{.hidden} \\input{link} \\input{Part}"
    files = {"main.tex": latex(body), ".hidden.tex": "SECRET", link: "SECRET", "part.tex": "More."}
    path = download("a.zip", files)
    for _ in ("from the zip", "from the working copy"):
        assert referee("text", path).out.split() == ["Own", "words.", "More."]
        referee("issues", path)


def test_one_of_several_papers_is_named_through_the_zip(referee, download):
    path = download("a.zip", {"one.tex": latex("First words."), "zwölf.tex": latex("Other words.")})
    assert "as in a.zip/one.tex" in referee("text", path).err
    assert referee("text", path / "zwölf.tex").out.strip() == "Other words."
    assert "a.zip has no three.tex" in referee("text", path / "three.tex").err


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../main.tex": "x"}, "outside its own folder"),
        ({"/main.tex": "x"}, "outside its own folder"),
        ({"a": "x", "a/main.tex": "x"}, "a file and a folder"),
        ({"[Content_Types].xml": "x"}, ".docx"),
        ({"One.zip": "x", "Two.zip": "x"}, "only other zips"),
        ({"figure.png": "x"}, "no paper in"),
        ({}, "no paper in"),
        (b"<html>Log in</html>", "is not a zip file"),
        (b"PK\x03\x04 and no more", "damaged or cut short"),
    ],
)
def test_a_bad_zip_gets_one_line(referee, download, tmp_path, files, cause):
    path = download("a.zip", files if isinstance(files, dict) else {})
    if isinstance(files, bytes):
        path.write_bytes(files)
    outcome = referee("issues", path)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert cause in outcome.err
    assert list(tmp_path.iterdir()) == [path]


def test_fixes_come_back_as_files_and_a_list(referee, patched, tmp_path, caplog):
    listing, files = handed_back(tmp_path)
    wanted = edited(edited(PROJECT, "main.tex", *CLAIM), EXPERIMENTS, *TUNING)
    assert files == {name: wanted[name] for name in ("main.tex", EXPERIMENTS)}
    assert "two of the tasks" in listing
    assert str(tmp_path / "Thesis-fixes") in caplog.get_records("setup")[-1].message
    assert zipfile.ZipFile(patched).read("main.tex") == PROJECT["main.tex"]
    assert CLAIM[1] in referee("text", patched).out
    assert len(referee("compare", patched, patched, "--json").json["passages"]) == 2

    referee("revert", patched, "--all")
    assert not (tmp_path / "Thesis-fixes").exists()
    assert CLAIM[0] in referee("text", patched).out


def test_the_fixer_and_the_linter_patch_a_zip(referee, download, tmp_path):
    path = download("Thesis.zip")
    assert "Made 1 edit" in referee("check", path, "--fix").err
    review(referee, path, [finding("is a common remedy for exploding")], "--preset", "cheapest")
    referee("fix", path)
    finish(referee, path)
    assert "closed" in referee("issues", path, "I-01").out
    assert set(handed_back(tmp_path)[1]) == {EXPERIMENTS, "sections/method.tex"}


def test_a_zip_compiles(referee, download):
    program("pdflatex")
    files = {"main.tex": latex("\\own", "\\usepackage{own}"), "own.sty": "\\def\\own{Some words.}"}
    outcome = referee("gate", download("a.zip", files), "--mechanical-only", "--compile")
    assert outcome.status == 0, outcome.out


@pytest.mark.parametrize("name", ["Thesis (1).zip", "Thesis.zip", "final version.zip"])
def test_a_new_download_lands_one_fix_and_offers_the_other(
    referee, patched, download, tmp_path, name
):
    theirs = edited(edited(PROJECT, "main.tex", *CLAIM), EXPERIMENTS, "32 tanh", "64 tanh")
    theirs = {name: data.replace(b"\n", b"\r\n") for name, data in theirs.items()}
    result = referee("export", download(name, theirs), "--json").json
    assert (result["landed"], result["waiting"], result["conflicts"]) == (["P-01"], ["P-02"], [])
    assert handed_back(tmp_path)[1] == {
        EXPERIMENTS: edited(theirs, EXPERIMENTS, *TUNING)[EXPERIMENTS]
    }


@pytest.mark.parametrize(
    "theirs",
    [
        "lowest error on most tasks",
        "very lowest error on every task",
        "lowest error on every task,",
    ],
)
def test_an_edit_in_the_same_place_is_a_conflict(referee, patched, download, tmp_path, theirs):
    path = download("Thesis (1).zip", edited(PROJECT, "main.tex", CLAIM[0], theirs))
    outcome = referee("export", path, "--json")
    assert (outcome.status, outcome.json["conflicts"]) == (1, ["P-01"])
    listing, files = handed_back(tmp_path)
    assert "main.tex" not in files
    assert CLAIM[1] in listing.partition("## Conflicts")[2]
    assert theirs in referee("text", path).out
    assert referee("patch", path, "I-01", "--old", theirs, "--new", CLAIM[1]).status == 0
    assert referee("export", path).status == 0


def test_patches_on_top_of_each_other_land_together(referee, patched, download):
    referee("patch", patched, "I-01", "--old", "two of the tasks", "--new", "most tasks")
    theirs = edited(PROJECT, "main.tex", "every task", "most tasks")
    assert referee("export", download("Thesis (1).zip", theirs), "--json").json["landed"] == [
        "P-01",
        "P-03",
    ]


def test_a_fix_follows_its_passage_to_another_file(referee, patched, download, tmp_path):
    theirs = edited(PROJECT, "main.tex", "sections/experiments", "trials")
    theirs["trials.tex"] = theirs.pop(EXPERIMENTS)
    referee("issues", download("Thesis (1).zip", theirs))
    assert TUNING[1].encode() in handed_back(tmp_path)[1]["trials.tex"]


def test_a_fix_that_a_coauthor_took_out_is_not_made_again(referee, patched, download):
    referee("issues", download("Thesis (1).zip", edited(PROJECT, "main.tex", *CLAIM)))
    path = download("Thesis (2).zip")
    assert referee("export", path, "--json").json["files"] == [EXPERIMENTS]


def test_undoing_a_landed_fix_is_handed_back_too(referee, patched, download, tmp_path):
    theirs = edited(PROJECT, "main.tex", *CLAIM)
    referee("revert", download("Thesis (1).zip", theirs), "P-01")
    result = referee("export", download("Thesis (2).zip", theirs), "--json").json
    assert "undoing P-01" in result["waiting"]
    assert handed_back(tmp_path)[1]["main.tex"] == PROJECT["main.tex"]


def test_no_file_of_an_older_download_is_handed_back(referee, patched, download, tmp_path):
    assert referee("export", patched, "--output", tmp_path / "out").status == 0
    later = download("Thesis (1).zip", edited(PROJECT, "main.tex", "is fragile", "is brittle"))
    assert referee("export", patched, "--json").json["newer"] == later.name
    assert set(contents(tmp_path / "out")) == {"find-and-replace.md"}
    referee("issues", later)
    assert b"is brittle" in contents(tmp_path / "out")["main.tex"]
    assert "older download than Thesis (1).zip" in referee("export", patched).err
    assert CLAIM[0] in referee("text", patched).out


def test_an_export_overwrites_nothing_of_the_authors(referee, patched, paper, tmp_path):
    assert "already has" in referee("export", patched, "--output", paper).err
    (tmp_path / "Thesis-fixes").mkdir(exist_ok=True)
    (tmp_path / "Thesis-fixes/main.tex").write_text("Mine.")
    assert referee("export", patched, "--json").json["folder"].endswith("Thesis-fixes-2")
    assert (tmp_path / "Thesis-fixes/main.tex").read_text() == "Mine."


def test_a_report_is_not_written_over_the_zip(referee, patched):
    before = patched.read_bytes()
    assert "own files" in referee("report", patched, "--output", patched).err
    assert patched.read_bytes() == before


def test_another_project_of_the_same_name_has_no_history(referee, patched, download):
    other = {"main.tex": PROJECT["main.tex"].partition(b"\\begin{abstract}")[0]}
    other["main.tex"] += b"Birds nest on cliffs where no fox climbs.\\end{document}"
    assert "there is no issue" in referee("issues", download("Thesis (1).zip", other), "I-01").err
    assert referee("export", patched, "--json").json["waiting"] == ["P-01", "P-02"]


texts = st.lists(st.sampled_from(["a", "A", "the cap", " ", " ", "\n", "\n\n", "%"])).map("".join)


@given(texts, texts)
def test_the_steps_turn_the_old_text_into_the_new(old, new):
    text = old
    for step in steps_between(old, new):
        at = sum(map(len, text.splitlines(keepends=True)[: step.line - 1]))
        assert not step.unique or text.lower().count(step.find.lower()) == 1
        text = text[:at] + text[at:].replace(step.find, step.replace, 1)
    assert text == new


def test_a_refused_export_keeps_the_last_one(referee, patched, tmp_path):
    before = handed_back(tmp_path)
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/main.tex").write_text("Mine.")
    assert referee("export", patched, "--output", tmp_path / "taken").status == 2
    assert handed_back(tmp_path) == before != ("", {})


def test_a_zip_is_ready_only_once_overleaf_has_the_fixes(referee, download):
    path = download("Thesis.zip")
    review(referee, path, [finding("has the lowest error on every task")], "--preset", "cheapest")
    referee("fix", path)
    finish(referee, path)
    gate = referee("gate", path, "--json")
    assert (gate.status, gate.json["verdict"]) == (1, "READY_AFTER_MECHANICAL_FIXES")
    plan = referee("report", path).out
    assert "once the fixes are on Overleaf" in plan
    assert "referee export" in plan
    fixed = edited(PROJECT, "main.tex", "has the lowest error", "has indeed the lowest error")
    assert referee("gate", download("Thesis (1).zip", fixed)).status == 0
