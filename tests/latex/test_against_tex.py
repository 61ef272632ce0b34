"""The reader and pdflatex read the same documents, and must agree."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.read import read_manuscript
from tests.support import missing, program

DOCUMENTS = Path(__file__).parent / "documents"
CLASSES = ["IEEEtran", "llncs", "elsarticle", "revtex4-2", "acmart", "amsart"]
NOUN = re.compile(r"^[A-Z][a-z]+( |$)")
CLASS_LABEL = re.compile(r"sub@|tocindent|FirstPage|LastPage|LastBibItem|TotPages")


def run_tex(main):
    """Each label's number, and the keys referred to, which a first run finds undefined."""
    command = [program("pdflatex"), "-draftmode", "-interaction=batchmode", main.name]
    subprocess.run(command, cwd=main.parent, capture_output=True, check=False)
    log = main.with_suffix(".log").read_text("latin-1").replace("\n", "")
    aux = main.with_suffix(".aux").read_text()
    numbers = {
        key: re.sub(r"\\(mbox|tmspace.*?em)|\\,|[{} ]", "", number)
        for key, number in re.findall(r"\\newlabel\{(.*?)\}\{\{(.*?)\}\{\d+\}", aux)
        if not CLASS_LABEL.match(key)
    }
    referred = set(re.findall(r"Reference `(.*?)' on page", log))
    return numbers, {key for key in referred if not CLASS_LABEL.match(key)}


def assert_agrees(main):
    manuscript = read_manuscript(Files(find_paper(main)))
    numbers, referred = run_tex(main)
    ours = {label.key: NOUN.sub("", label.name).replace(" ", "") for label in manuscript.labels}
    assert ours == numbers
    assert {mention.key for mention in manuscript.references} == referred
    assert manuscript.notices == []
    return manuscript


@pytest.mark.parametrize("name", ["numbering.tex", "programming.tex"])
def test_labels_numbers_and_references(name, tmp_path):
    assert_agrees(Path(shutil.copy(DOCUMENTS / name, tmp_path)))


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_shipped_with_the_paper_changes_nothing(name, tmp_path):
    installed = subprocess.run(
        [program("kpsewhich"), f"{name}.cls"], capture_output=True, text=True, check=False
    ).stdout.strip()
    main = tmp_path / "main.tex"
    main.write_text((DOCUMENTS / "any-class.tex").read_text().replace("{article}", f"{{{name}}}"))
    without = read_manuscript(Files(find_paper(main)))
    shutil.copy(installed or missing(f"{name}.cls is not installed"), tmp_path)
    assert assert_agrees(main).text == without.text
