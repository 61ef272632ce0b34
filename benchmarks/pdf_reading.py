"""How faithfully and how fast PDFs are read.

    python -m benchmarks.pdf_reading MAIN.tex PAPER.pdf [MAIN.tex PAPER.pdf ...]

Each PDF is compared with its LaTeX source. The first is also timed at 10 and at 300 pages.
"""

import io
import re
import sys
from pathlib import Path

import pypdfium2 as pdfium

from benchmarks.speed.timing import least_seconds
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.model import BlockKind, Manuscript
from referee.manuscript.outline import REFERENCES_TITLE
from referee.manuscript.pdf import read_pages
from referee.manuscript.quotes import QuoteIndex
from referee.manuscript.read import read_manuscript

_NOT_PROSE = (
    BlockKind.HEADING,
    BlockKind.FRONT_MATTER,
    BlockKind.FIGURE,
    BlockKind.TABLE,
    BlockKind.ALGORITHM,
    BlockKind.CODE,
    BlockKind.BIBLIOGRAPHY,
)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z)\0][.?!])\s+(?=[A-Z])|\n\n(?:- |\d+\. )?|\n(?:- |\d+\. )")
_MIN_WORDS = 8


def prose_sentences(source: Manuscript) -> list[str]:
    """Sentences with no maths, citation or reference, which each format prints its own way."""
    characters = list(source.text)
    spans = [*source.blocks_of(*_NOT_PROSE), *source.maths, *source.citations, *source.references]
    for span in spans:
        characters[span.start : span.end] = "\0" * (span.end - span.start)
    sentences = (" ".join(each.split()) for each in _SENTENCE_BREAK.split("".join(characters)))
    return [
        sentence
        for sentence in sentences
        if "\0" not in sentence and sentence.count(" ") >= _MIN_WORDS - 1 and sentence[-1] in ".?!"
    ]


def outline(paper: Manuscript) -> list[str]:
    return [
        re.sub(r"\\[a-z]+|[^a-z]", "", section.title.casefold())  # maths is spelled differently
        for section in paper.sections
        if 0 <= section.level <= 3 and not REFERENCES_TITLE.fullmatch(section.title)
    ]


def compare(main: Path, pdf: Path) -> None:
    source = read_manuscript(Files(find_paper(main)))
    paper = read_pages(pdf.read_bytes(), pdf.name).manuscript
    index, sentences = QuoteIndex(paper), prose_sentences(source)
    verified = sum(index.find(sentence) is not None for sentence in sentences)
    expected, found = outline(source), outline(paper)
    print(
        f"{pdf.name}: {sum(title in found for title in expected)} of {len(expected)} sections and "
        f"{sum(title not in expected for title in found)} more; "
        f"{verified} of {len(sentences)} sentences ({verified / len(sentences):.1%})"
    )


def seconds(pdf: Path, pages: int) -> float:
    original, repeated = pdfium.PdfDocument(pdf), pdfium.PdfDocument.new()
    repeated.import_pages(original, [page % len(original) for page in range(pages)])
    repeated.save(data := io.BytesIO())
    return least_seconds(lambda: read_pages(data.getvalue(), pdf.name))


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]]
    for pair in zip(paths[::2], paths[1::2], strict=True):
        compare(*pair)
    short, long = seconds(paths[1], 10), seconds(paths[1], 300)
    print(f"10 pages: {short:.2f} s; 300 pages: {long:.2f} s; {long / short:.0f} times as long")
