import re
import sys
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from referee.cli.options import json_option, paper_argument, print_json, print_text
from referee.errors import RefereeError
from referee.manuscript.files import Files, Paper, decode, read_text
from referee.manuscript.model import Location, Manuscript
from referee.manuscript.quotes import QuoteIndex
from referee.manuscript.read import read_manuscript
from referee.reports.text import one_line

_SHOWN_CHARACTERS = 600


class Question(msgspec.Struct):
    quote: str
    section: str | None = None
    id: object = None


class Answer(NamedTuple):
    question: Question
    occurrences: int
    # The quote's passage, or else the nearest one.
    location: Location | None
    text: str


# Unknown options are arguments, and -h is none, so that a quote may start with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@paper_argument
@click.argument("quote", required=False)
@click.option(
    "--batch",
    type=click.Path(allow_dash=True, path_type=Path),
    metavar="FILE",
    help='Check each line of {"quote", "section"} in this file (- for stdin), and print a line '
    'of {"found", ...} for each.',
)
@click.option("--section", default="", help='Places a repeated quote: "Method", "2.1", "Lemma 4".')
@json_option
def command(
    paper: Paper, quote: str | None, batch: Path | None, section: str, as_json: bool
) -> int:
    """Say where a quote is in the paper, or show the nearest passage.

    Exits with 0 if every quote is found, and with 1 if any is not.
    """
    if (quote is None) == (batch is None):
        raise RefereeError("give either a QUOTE or --batch FILE")
    if quote is not None and not quote.strip():
        raise RefereeError("the quote is empty")
    questions = _questions(batch) if batch else [Question(quote or "")]
    manuscript = read_manuscript(Files(paper))
    index = QuoteIndex(manuscript)
    answers = [_answer(manuscript, index, question, section) for question in questions]
    if batch:
        click.echo(msgspec.json.Encoder().encode_lines(map(_as_json, answers)).decode(), nl=False)
    elif as_json:
        print_json(_as_json(answers[0]))
    else:
        print_text(_described(answers[0]))
    return 0 if all(answer.occurrences for answer in answers) else 1


def _questions(batch: Path) -> list[Question]:
    piped = batch == Path("-")
    name = "stdin" if piped else str(batch)
    text = decode(sys.stdin.buffer.read(), name).text if piped else read_text(batch)
    decoder = msgspec.json.Decoder(Question)
    questions = []
    # Not `splitlines`, which also splits at characters that JSON allows in a string.
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.strip():
            try:
                questions.append(decoder.decode(line))
            except (msgspec.DecodeError, RecursionError) as error:
                message = f'{name}, line {number} is not {{"quote": "..."}}: {error}'
                raise RefereeError(message) from error
    if not questions:
        raise RefereeError(f"{name} holds no quotes")
    return questions


def _answer(manuscript: Manuscript, index: QuoteIndex, question: Question, section: str) -> Answer:
    match = index.find(question.quote, question.section or section)
    span = match or index.nearest(question.quote)
    if span is None:
        return Answer(question, 0, None, "")
    location = manuscript.locate(span.start, span.end)
    text = manuscript.text[span.start : span.end]
    return Answer(question, match.occurrences if match else 0, location, text)


def _as_json(answer: Answer) -> dict[str, object]:
    passage = answer.location and {**msgspec.to_builtins(answer.location), "text": answer.text}
    named = {} if answer.question.id is None else {"id": answer.question.id}
    if passage and answer.occurrences:
        return {"found": True, **named, **passage, "occurrences": answer.occurrences}
    return {"found": False, **named, "nearest": passage}


def _described(answer: Answer) -> str:
    passage = f"\n  {one_line(answer.text, _SHOWN_CHARACTERS)}"
    if answer.occurrences > 1:
        return f"Found in {answer.location} (one of {answer.occurrences:,} places):{passage}"
    if answer.occurrences:
        return f"Found in {answer.location}:{passage}"
    if answer.location:
        return f"Not found. The nearest passage is in {answer.location}:{passage}"
    return "Not found, and no passage is like it."
