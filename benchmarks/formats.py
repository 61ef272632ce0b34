"""Whether one paper reads alike in every format, and how reading time grows.

    python -m benchmarks.formats [MAIN.tex ...]

Each paper named is converted with pandoc and LibreOffice, and compared with its LaTeX.
With none, a made-up paper is timed in each format at 10 and at 300 pages.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.pdf_reading import outline, prose_sentences
from benchmarks.speed.timing import least_seconds
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.model import Manuscript
from referee.manuscript.quotes import QuoteIndex
from referee.manuscript.read import read_manuscript

# About one printed page.
_PAGE = r"""
\section{Basin %(n)d}\label{sec:%(n)d}
%(prose)s
\begin{equation} h_{%(n)d} = \frac{a + b}{2} \end{equation}
%(prose)s\footnote{Gauges were read twice.}
\begin{table}[h]\caption{Heights in basin %(n)d.}
\begin{tabular}{lr} Gauge & Height \\ \hline North & 1.5 \\ South & 2.5 \end{tabular}\end{table}
"""
_SENTENCE = r"The \emph{mean} height $h_i$ at gauge %d rose slowly through the winter months. "
_SENTENCES_A_PARAGRAPH = 14


class Agreement(NamedTuple):
    sections: list[str]
    unverified: list[str]
    share: float


def read(path: Path) -> Manuscript:
    return read_manuscript(Files(find_paper(path)))


def convert(main: Path, folder: Path) -> dict[str, Path]:
    """The paper as Markdown and Word from pandoc, and that Word file as LibreOffice prints it."""
    made = {"Markdown": folder / "paper.md", "Word": folder / "paper.docx"}
    for target in made.values():
        command = ["pandoc", "--standalone", main.name, "--output", str(target)]
        subprocess.run(command, cwd=main.parent, check=True, capture_output=True)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "paper.docx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return made | {"PDF": folder / "paper.pdf"}


def agreement(source: Manuscript, other: Manuscript) -> Agreement:
    sentences, index = prose_sentences(source), QuoteIndex(other)
    unverified = [sentence for sentence in sentences if not index.find(sentence)]
    return Agreement(outline(other), unverified, 1 - len(unverified) / len(sentences))


def compare(main: Path, folder: Path) -> None:
    source = read(main)
    expected = outline(source)
    print(f"{main.parent.name}: {len(expected)} sections, {len(prose_sentences(source))} sentences")
    for name, path in convert(main, folder).items():
        found = agreement(source, read(path))
        missing = sum(title not in found.sections for title in expected)
        extra = sum(title not in expected for title in found.sections)
        print(f"  {name}: {found.share:.1%} verify; {missing} sections missing, {extra} extra")


def seconds(pages: int, folder: Path) -> dict[str, float]:
    def page(number: int) -> str:
        gauges = range(number * _SENTENCES_A_PARAGRAPH, (number + 1) * _SENTENCES_A_PARAGRAPH)
        return _PAGE % {"n": number, "prose": "".join(_SENTENCE % gauge for gauge in gauges)}

    main = folder / "paper.tex"
    body = "".join(map(page, range(pages)))
    main.write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    paths = {"LaTeX": main} | convert(main, folder)
    print(f"{pages} pages print as {len(read(paths['PDF']).sources['paper.pdf'].page_starts)}")
    return {name: least_seconds(partial(read, path)) for name, path in paths.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for argument in sys.argv[1:]:
            compare(Path(argument).resolve(), Path(scratch))
        if not sys.argv[1:]:
            short, long = seconds(10, Path(scratch)), seconds(300, Path(scratch))
            for name in short:
                growth = long[name] / short[name]
                print(
                    f"{name}: {short[name]:.3f} s, {long[name]:.2f} s; {growth:.0f} times as long"
                )
