"""Each target takes any text. To raise anything but RefereeError is a fault."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import msgspec

from referee.manuscript.bibliography import read_bibliography
from referee.manuscript.files import Files, Format, Paper
from referee.manuscript.quotes import QuoteIndex, too_short
from referee.manuscript.read import read_manuscript
from referee.panel import machine
from referee.panel.intake import Text
from referee.panel.planning import Plan
from referee.panel.result import result_of
from referee.panel.settings import LENSES, Settings
from referee.panel.state import Review
from referee.reports.diagnostics import check_json, check_text
from referee.rules.check import Selection, check_paper
from referee.rules.numbers.facts import load_facts
from tests import scripted
from tests.formats.documents import docx
from tests.support import EXAMPLES, latex

# Parts one input into several: a paper and a quote, or the parts of a Word file.
SEPARATOR = "\f"
WORD_PARTS = ("styles", "numbering", "footnotes", "endnotes", "comments")
# Every file is an overlay, so this folder is never made.
_FOLDER = Path(__file__).resolve().parent / "paper"


def _files(kind: Format, contents: Mapping[str, str | bytes]) -> Files:
    paper = Paper(_FOLDER, next(iter(contents)), _FOLDER, kind, encoding="utf-8")
    overlay = {
        name: content if isinstance(content, bytes) else content.encode()
        for name, content in contents.items()
    }
    return Files(paper, overlay)


def _check(files: Files) -> None:
    checked = check_paper(files, Selection(select=("all",)))
    paper = checked.manuscript
    assert paper.source_map.length == len(paper.text)
    for _, _, source in paper.source_map.runs():
        assert 0 <= source.start <= source.end <= len(paper.sources[source.file].text)
    for span in (*paper.sections, *paper.blocks, *paper.maths, *paper.references, *paper.citations):
        assert 0 <= span.start <= span.end <= len(paper.text)
    check_text(checked).encode()
    msgspec.json.encode((check_json(checked), paper))


def tex(text: str) -> None:
    _check(_files(Format.LATEX, {"main.tex": text}))


def bibliography(text: str) -> None:
    main = latex(r"Text \nocite{*}\cite{a}. \bibliography{refs}")
    files = _files(Format.LATEX, {"main.tex": main, "refs.bib": text})
    read_bibliography(files, ["refs.bib"], ["a"], everything=True, ignore_case=False)
    _check(files)


def markdown(text: str) -> None:
    _check(_files(Format.MARKDOWN, {"paper.qmd": text}))


def plain(text: str) -> None:
    _check(_files(Format.TEXT, {"paper.txt": text}))


def word(text: str) -> None:
    body, *parts = text.split(SEPARATOR)
    named = dict(zip(WORD_PARTS, parts, strict=False))
    _check(_files(Format.WORD, {"paper.docx": docx(body, **named)}))


def quotes(text: str) -> None:
    source, _, quote = text.partition(SEPARATOR)
    paper = read_manuscript(_files(Format.LATEX, {"main.tex": source}))
    index = QuoteIndex(paper)
    for asked in (quote, source[len(source) // 2 :], paper.text[len(paper.text) // 3 :][:200]):
        too_short(asked)
        for span in filter(None, (index.find(asked, quote[:20]), index.nearest(asked))):
            assert 0 <= span.start <= span.end <= len(paper.text)
            paper.locate(span.start, span.end)


def facts(text: str) -> None:
    load_facts(_files(Format.TEXT, {"results.facts.csv": text}))
    load_facts(_files(Format.TEXT, {"results.facts.json": text}))


def answers(text: str) -> None:
    """Gives the text to a task of each role, and ends the review with scripted answers."""
    paper, stages = _example_review()
    for saved in stages:
        review = msgspec.json.decode(saved, type=Review)
        task = review.open_tasks[0]
        machine.submit(review, task, text, paper)
        while task.answered and review.open_tasks:
            _answer_stage(review, paper)
        msgspec.json.encode((review, result_of(review) if task.answered else None))


@cache
def _example_review() -> tuple[Text, list[bytes]]:
    """The example paper, and its review as it stands at the start of each stage."""
    folder = (EXAMPLES / "flawed-paper").resolve()
    paper = Text(read_manuscript(Files(Paper(folder, "main.tex", folder, Format.LATEX))))
    plan, settings = Plan(paper.manuscript), Settings(close_readers=False, max_rounds=1)
    plan.seat_panel(settings, dict.fromkeys(LENSES, ""), "")
    review, stages = plan.review(settings), []
    machine.advance(review)
    while review.open_tasks:
        stages.append(msgspec.json.encode(review))
        _answer_stage(review, paper)
    return paper, stages


def _answer_stage(review: Review, paper: Text) -> None:
    for number, task in enumerate(review.open_tasks):
        read = paper.manuscript.text[300 * number :]
        answer = scripted.answer(task.role, read, machine.items_of(review, task))
        machine.submit(review, task, json.dumps(answer), paper)
    machine.advance(review)


TARGETS: dict[str, Callable[[str], None]] = {
    target.__name__: target
    for target in (tex, bibliography, markdown, plain, word, quotes, facts, answers)
}


def parted(data: bytes) -> tuple[str, str]:
    """An input of the corpus is one byte that names its target, and then its text."""
    return list(TARGETS)[sum(data[:1]) % len(TARGETS)], data[1:].decode(errors="ignore")


def joined(target: str, text: str) -> bytes:
    return bytes([list(TARGETS).index(target)]) + text.encode()
