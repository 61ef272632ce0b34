from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import msgspec

from benchmarks.assessments.cases import Case, Score, load_cases, tally, write_paper
from benchmarks.quality.asking import Dictated, Remembering
from referee.assessments.agenda import with_agenda
from referee.assessments.registry import find_assessments
from referee.cli.crew import CrewChoice, crew_options
from referee.cli.options import progress
from referee.hosts.crew import Crew
from referee.hosts.review import review_paper
from referee.ledger.attachments import keep_source
from referee.ledger.books import open_books
from referee.ledger.starting import Wishes
from referee.ledger.workspace import Workspace, write_atomically
from referee.manuscript.cited_sources import read_source
from referee.manuscript.discover import find_paper
from referee.panel.tasks import Role

# With these for judges, every finding whose quote is in the paper stands as it was filed.
_NO_JUDGES = {Role.MERGER: Dictated({"groups": []}), Role.TRIAGE: Dictated({"decisions": []})}


def try_case(case: Case, folder: Path, data: Path | None, crew: Crew, judged: bool) -> Score:
    workspace = Workspace(find_paper(write_paper(case, folder, data)))
    with open_books(workspace) as books:
        for key, text in case.sources.items():
            path = folder / f"source-{key}.md"
            path.write_text(text, encoding="utf-8")
            keep_source(books, key, path.name, read_source(path))
    if not judged:
        crew = msgspec.structs.replace(crew, by_role=crew.by_role | _NO_JUDGES)
    wishes = with_agenda(Wishes(verify=judged), None, [case.assessment], [], lambda _: False)
    report = review_paper(workspace, wishes, crew, lambda _: None).report
    result = report.runs[-1].result
    write_atomically(folder / "result.json", msgspec.json.format(msgspec.json.encode(result)))
    [assessment] = find_assessments([case.assessment], None)
    found, others = tally(case, assessment.group, report.open_issues, report.manuscript.text)
    with open_books(workspace) as books:
        tasks = books.ledger.runs[-1].review.tasks
    calls = sum(task.usage.calls for task in tasks if judged or task.role == Role.REVIEWER)
    progress(f"{case.label}: done")
    return Score(
        case=case, found=found, others=others, calls=calls, judged=judged, complete=result.complete
    )


def table(scores: list[Score]) -> str:
    lines = [
        "| Assessment | Case | Should | Faults found | Other issues | Stages | Passed |",
        "|---|---|---|---|---|---|---|",
    ]
    for score in scores:
        case = score.case
        cells = (
            case.assessment,
            case.name + " (outside)" * bool(case.shared),
            "fire" if case.faults else "stay quiet",
            f"{score.found} of {len(case.faults)}" if case.faults else "",
            str(score.others),
            "all" if score.judged else "readers",
            "yes" if score.passed else "no" if score.complete else "no: incomplete",
        )
        lines.append(f"| {' | '.join(cells)} |")
    firing = [score for score in scores if score.case.faults]
    quiet = [score for score in scores if not score.case.faults]
    lines.append(
        f"\nFaults found: {sum(s.found for s in firing)} of "
        f"{sum(len(s.case.faults) for s in firing)}, in {len(firing)} cases. "
        f"Quiet cases left alone: {sum(s.passed for s in quiet)} of {len(quiet)}. "
        f"Model calls: {sum(s.calls for s in scores)}."
    )
    return "\n".join(lines)


@click.command()
@click.argument("names", nargs=-1)
@click.option(
    "--output", required=True, type=click.Path(path_type=Path), help="A rerun resumes here."
)
@click.option(
    "--data",
    envvar="REFEREE_DATA",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of outside test sets.",
)
@click.option("--whole-pipeline", is_flag=True, help="Merger, skeptics and triage for every case.")
@crew_options
def main(
    names: tuple[str, ...], output: Path, data: Path | None, whole_pipeline: bool, hosts: CrewChoice
) -> None:
    """Score the assessments, or those among NAMES, on short cases."""
    crew, output = hosts.crew(), output.resolve()
    if crew is None:
        raise click.UsageError("name a host with --host or --host-command")
    cases = [case for case in load_cases() if not names or case.assessment in names]
    if strangers := set(names) - {case.assessment for case in cases}:
        raise click.UsageError(f"there is no case for {', '.join(sorted(strangers))}")
    if data is None and any(case.shared for case in cases):
        raise click.UsageError("some cases are from outside test sets: give --data or REFEREE_DATA")
    crew.host = Remembering(crew.host, output / "answers", crew.parallel)

    def score(case: Case) -> Score:
        judged = whole_pipeline or case.whole_pipeline
        return try_case(case, output / "cases" / case.label, data, crew, judged)

    with ThreadPoolExecutor(crew.parallel) as pool:
        try:
            scores = list(pool.map(score, cases))
        finally:
            crew.cancel()
    click.echo(table(scores))


if __name__ == "__main__":
    main()
