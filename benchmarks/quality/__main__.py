from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import msgspec

from benchmarks.quality.asking import Remembering
from benchmarks.quality.scores import tables
from benchmarks.quality.trial import Trial, Trying
from referee.cli.crew import CrewChoice, crew_options
from referee.hosts.base import default_host
from referee.ledger.workspace import write_atomically
from referee.manuscript.discover import find_paper
from referee.panel.settings import Settings


@click.command()
@click.argument("papers", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--output", required=True, type=click.Path(path_type=Path), help="A rerun resumes here."
)
@click.option("--skeptic-batch", "batch_sizes", type=int, multiple=True, help="Sizes to compare.")
@click.option("--max-rounds", type=click.IntRange(1), help="For both panels.  [default: 2]")
@crew_options
def main(
    papers: tuple[Path, ...],
    output: Path,
    batch_sizes: tuple[int, ...],
    max_rounds: int | None,
    hosts: CrewChoice,
) -> None:
    """Compare a plain prompt, a bare panel and Referee's default on copies of PAPERS."""
    crew, output = hosts.crew(default_host), output.resolve()
    if crew is None:
        raise click.UsageError("name a host with --host or --host-command")
    crew.host = Remembering(crew.host, output / "answers", crew.parallel)

    def try_paper(path: Path) -> Trial:
        paper = find_paper(path)
        name = paper.folder.name
        trial = Trying(name, paper, output / name, crew).run(
            batch_sizes or (Settings().skeptic_batch,), max_rounds
        )
        write_atomically(output / name / "trial.json", msgspec.json.encode(trial))
        return trial

    with ThreadPoolExecutor(len(papers)) as pool:
        try:
            trials = list(pool.map(try_paper, papers))
        finally:
            crew.cancel()
    for group in [*([trial] for trial in trials), *[trials] * (len(trials) > 1)]:
        click.echo("\n".join(tables(group)) + "\n")


main()
