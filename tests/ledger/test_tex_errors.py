import subprocess

import pytest

from referee.ledger.tex_commands import LATEX, MATHS_ONLY, PACKAGES
from referee.ledger.tex_errors import unavailable
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.read import read_manuscript
from tests.support import EXAMPLES, contents, program, write_files

PAPER = r"""\documentclass{article}%s
\begin{document}
\section{Result}\label{s}
The method wins on every task here. %s
\end{document}
"""
BROKEN = [
    ("$x^a^b$", "double superscript"),
    ("$x^2'$", "double superscript"),
    ("$x_{a}^b_c$", "double subscript"),
    ("${x_}$", "nothing after it"),
    (r"$\frac{a}$", "lacks an argument"),
    (r"$\hat$", "lacks an argument"),
    (r"$\left a \right)$", "no delimiter"),
    (r"${\left( a} \right)$", "do not pair up"),
    (r"$\right) a \left($", "do not pair up"),
    ("$a} {b$", "no opening brace"),
    ("$a & b$", "bare &"),
    (r"\begin{equation}$a$\end{equation}", "inside a display"),
    (r"\varrho", r"write $\varrho$"),
    (r"$\alpah$", "never uses"),
    (r"$\R$", "never uses"),
    (r"$\mathbb{R}$", "package amsfonts"),
    (r"\cref{s}", "package cleveref"),
    (r"\begin{align}a\end{align}", "package amsmath"),
]
SOUND = [
    ("", r"$\sum_{i}^{n} {x_i^a}^b \le \left\lfloor \frac{y}{z} \right.$ \emph{or} $x'^a$"),
    ("", r"$\left( \begin{array}{cc} a & b \end{array} \right)$"),
    ("", r"\newcommand{\R}{R}$\R$"),
    (r"\newcommand{\R}{\mathbf{R}}", r"$\R^n$"),
    (r"\usepackage{mathtools,amssymb}", r"$\lvert a \rvert \lesssim \mathbb{R} \text{ if $b$}$"),
]


@pytest.fixture
def patch(referee, tmp_path):
    def apply(new, preamble="", more=""):
        write_files(tmp_path, {"main.tex": PAPER % (preamble, more)})
        referee("add", tmp_path, "--quote", "The method wins on every task", "--summary", "No.")
        return referee("patch", tmp_path, "I-01", "--old", "every task", "--new", new)

    return apply


def compiles(folder, source):
    write_files(folder, {"trial.tex": source})
    command = [program("pdflatex"), "-draftmode", "-halt-on-error", "-interaction=batchmode"]
    return subprocess.run([*command, "trial.tex"], cwd=folder, capture_output=True).returncode == 0


@pytest.mark.parametrize(("new", "cause"), BROKEN)
def test_a_patch_that_would_stop_tex_is_refused(patch, tmp_path, new, cause):
    assert cause in patch(new).err
    assert contents(tmp_path)["main.tex"].decode() == PAPER % ("", "")


@pytest.mark.parametrize(("preamble", "new"), SOUND)
def test_sound_latex_is_applied(patch, preamble, new):
    assert patch(new, preamble).err == ""


def test_a_package_shows_by_the_use_of_its_commands(patch):
    assert patch(r"\eqref{s}", more=r"$a \text{ if } b$").err == ""


def test_a_paper_with_no_preamble_is_taken_to_have_the_ams_packages():
    workdir = read_manuscript(Files(find_paper(EXAMPLES / "suite-workdir")))
    assert unavailable(workdir, r"$\mathbb{R} \lesssim \text{a}$") is None
    assert "cleveref" in unavailable(workdir, r"\cref{a}")


def test_a_command_in_a_comment_shows_nothing(patch):
    assert "cleveref" in patch(r"\cref{s}", more=r"% see \cref{s}").err


def test_tex_agrees_about_these_patches(tmp_path):
    assert [new for new, _ in BROKEN if compiles(tmp_path, PAPER % ("", new))] == []
    assert [case for case in SOUND if not compiles(tmp_path, PAPER % case)] == []


def test_tex_has_the_listed_commands(tmp_path):
    def needing(names):
        return "\n".join(rf"\ifdefined\{name}\else\errmessage{{{name}}}\fi" for name in names)

    assert compiles(tmp_path, PAPER % ("", needing(LATEX)))
    ams = r"\usepackage{amsmath,amssymb}"
    assert compiles(tmp_path, PAPER % (ams, needing(MATHS_ONLY)))
    for (package, *_), names in PACKAGES.items():
        assert compiles(tmp_path, PAPER % (rf"\usepackage{{{package}}}", needing(names))), package
