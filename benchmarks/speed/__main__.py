"""Times Referee against papercheck, and every command on papers of four sizes."""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import median_low

from benchmarks.speed import papers
from benchmarks.speed.commands import Session
from benchmarks.speed.server import serve
from benchmarks.speed.timing import REFEREE, Bench, Cost

# An interpreter without the dependencies, which hands over to the launcher's own environment.
LAUNCHER = (Path(sys.executable).resolve(), Path(__file__).parents[2] / "scripts" / "run.py")
FRONTS = {
    "cli": lambda bench, main: Session(bench, REFEREE, main).run(),
    "launcher": lambda bench, main: Session(bench, LAUNCHER, main).run(),
    "mcp": serve,
}
SIZES = ("small", "median", "book", "enlarged")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row("---", *["---:"] * (len(cells) - 1))


def race(bench: Bench, folders: list[Path], papercheck: Path, copy: Path, repeats: int) -> None:
    header("Paper", "LaTeX, kB", "`referee check`, s", "`papercheck scan`, s", "Ratio")
    ratios = []
    for folder in folders:
        main = papers.copy(folder, copy)
        ours, theirs = bench.best(
            (*REFEREE, "check", main), (papercheck, "scan", copy), repeats=repeats
        )
        ratios.append(theirs.seconds / ours.seconds)
        figures = f"{ours.seconds:.3f}", f"{theirs.seconds:.2f}", f"{ratios[-1]:.1f}"
        row(folder.name, f"{papers.kilobytes(folder):,.0f}", *figures)
    print(f"\nThe median ratio is {median_low(ratios):.1f}.")


def tabulate(front: str, costs: dict[str, dict[str, Cost]]) -> None:
    """`costs` is by size, then by command. The memory is that of the largest size."""
    grown = {"book", "enlarged"} <= costs.keys()
    header(front, *(f"{size}, s" for size in costs), *["Growth"] * grown, "Peak, MB")
    for name, last in [*costs.values()][-1].items():
        growth = [f"{last.seconds / costs['book'][name].seconds:.1f}"] if grown else []
        seconds = (f"{by_name[name].seconds:.3f}" for by_name in costs.values())
        row(name, *seconds, *growth, f"{last.megabytes:.0f}")


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("REFEREE_DATA", "."))
    parser.add_argument("--papercheck", type=Path, help="its program, for the comparison")
    parser.add_argument("--fronts", nargs="*", choices=FRONTS, default=FRONTS)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--repeats", type=int, default=3, help="the least of these runs counts")
    options = parser.parse_args()
    folders = [truth.parent for truth in options.data.glob("papers/*/truth.json")]
    if not folders:
        parser.error(f"{options.data} has no papers/*/truth.json; give --data")
    folders.sort(key=papers.kilobytes)
    bench, copy, book = Bench(scratch), scratch / "paper", options.data / "papers" / papers.BOOK
    if options.papercheck:
        race(bench, folders, options.papercheck, copy, max(options.repeats, 2))
    chosen = folders[0], folders[len(folders) // 2], book, papers.enlarged(book, scratch / "large")
    sizes = {size: f for size, f in zip(SIZES, chosen, strict=True) if size in options.sizes}
    for front in options.fronts:
        for folder in chosen[:2]:  # installs, and compiles what these papers import
            FRONTS[front](bench, papers.editable_copy(folder, copy))
        costs = {}
        for size, folder in sizes.items():
            print(f"{front}, {size}: {folder.name}", file=sys.stderr)
            runs = [
                FRONTS[front](bench, papers.editable_copy(folder, copy))
                for _ in range(options.repeats)
            ]
            costs[size] = {name: min(run[name] for run in runs) for name in runs[0]}
        tabulate(front, costs)


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
