from pathlib import Path

import click
import msgspec

from referee.cli.options import choice_of, progress
from referee.cli.outcome import language_option, paper_arguments
from referee.cli.workspace import workspace_argument
from referee.errors import RefereeError
from referee.findings import Finding
from referee.ledger.books import Books, read_books
from referee.ledger.output import write_report
from referee.ledger.standing import report_of
from referee.ledger.workspace import Workspace
from referee.manuscript.files import Format
from referee.reports.html import report_html
from referee.reports.model import Report
from referee.reports.plan import plan_markdown, plan_of, plan_text
from referee.reports.plan.cards import lint_findings
from referee.reports.text import printable

_FORMATS = ("text", "md", "json", "html", "docx", "pdf")
_SUFFIXES = {f".{name}": name for name in _FORMATS} | {".markdown": "md", ".htm": "html"}
_NOT_IN_JSON = ("paper", "folder", "manuscript")


@click.command("report")
@workspace_argument
@click.option(
    "--format", "form", type=choice_of(_FORMATS), help="[default: by --output's suffix, else text]"
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file rather than print.",
)
@click.option("--all", "whole", is_flag=True, help="Show every issue in full, not one page.")
@language_option
def command(
    workspace: Workspace, form: str | None, output: Path | None, whole: bool, language: str
) -> None:
    """Show the plan: the verdict, what to decide, what to accept, and what was not checked.

    html adds the marked-up paper. docx and pdf are copies with the issues as comments.
    """
    form = form or _SUFFIXES.get(output.suffix.lower() if output else "", "text")
    if form in ("docx", "pdf") and not output:
        raise RefereeError(f"--format {form} needs --output FILE")
    books = read_books(workspace)
    report = report_of(books)
    if output:
        _refuse_to_overwrite(books, output)
    if form in ("docx", "pdf"):
        data = _annotated(books, report, form)
    else:
        data = f"{_written(report, form, language, whole)}\n".encode()
    if output:
        if kept := write_report(workspace, output, data):
            progress(f"{output} held work that is not Referee's; that is now {kept}.")
        progress(f"Wrote {output}.")
    else:
        click.echo(data.decode(), nl=False)


def _written(report: Report, form: str, language: str, whole: bool) -> str:
    if form == "json":
        fields = {k: v for k, v in msgspec.structs.asdict(report).items() if k not in _NOT_IN_JSON}
        encoded = msgspec.json.encode({"paper": report.manuscript.main} | fields)
        return msgspec.json.format(encoded, indent=1).decode()
    plan = plan_of(report, paper_arguments(report.paper), language=language, whole=whole)
    if form == "html":
        return report_html(report, plan)
    return printable(plan_markdown(plan) if form == "md" else plan_text(plan))


def _annotated(books: Books, report: Report, form: str) -> bytes:
    paper, files = books.paper, books.checked.files
    findings: dict[str, Finding] = {issue.id: issue for issue in report.open_issues}
    findings |= lint_findings(report)
    if form == "docx":
        from referee.reports.word import annotated_word

        original = files.data(paper.main) if paper.format == Format.WORD else None
        return annotated_word(report.manuscript, findings, original)
    if paper.format != Format.PDF:
        raise RefereeError("only a PDF can be annotated as one; print the html report instead")
    from referee.reports.pdf import annotated_pdf

    return annotated_pdf(report.manuscript, findings, files.data(paper.main))


def _refuse_to_overwrite(books: Books, output: Path) -> None:
    checked, workspace = books.checked, books.workspace
    pictures = (graphic.file for graphic in checked.manuscript.graphics if graphic.file)
    own = [books.paper.folder / name for name in (*checked.files.digests, *pictures)]
    own.append(books.paper.root)  # the file itself, for a zip
    if output.exists() and any(path.exists() and output.samefile(path) for path in own):
        raise RefereeError(f"{output} is one of the paper's own files; name another --output")
    if output.suffix == ".json" and output.resolve().is_relative_to(workspace.folder):
        raise RefereeError(f"{output} is among Referee's own records; name another --output")
