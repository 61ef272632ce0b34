"""Measures whether `compare` sees through renumbering in real papers, and what it costs.

    python -m benchmarks.comparison DATA

DATA holds `papers/`, each with `truth.json`. A section with an equation, a figure and a table is
put before each paper's first numbered section, so that every later number shifts.
"""

import argparse
import json
import time
from pathlib import Path

from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.read import read_manuscript
from referee.panel.comparison import compare
from referee.panel.comparison.model import Status

PLANTED = (
    "\\section{Planted}\nPlanted words.\\begin{equation}planted=1\\end{equation}\n\n"
    "\\begin{figure}\\caption{Planted.}\\end{figure}\n\n"
    "\\begin{table}\\caption{Planted.}\\end{table}\n\n"
)


def measure(folder: Path) -> str:
    main = json.loads((folder / "truth.json").read_bytes())["main"]
    paper = find_paper(folder / main, root=folder)
    began = time.process_time()
    old = read_manuscript(Files(paper))
    reading = time.process_time() - began
    first = next((s for s in old.sections if s.level == 1 and s.number), old.sections[1])
    at = old.source_span(first.start, first.start + 1)
    source = old.sources[at.file]
    cut = source.line_starts[source.position(at.start)[0] - 1]
    text = source.text[:cut] + PLANTED + source.text[cut:]
    new = read_manuscript(Files(paper, {at.file: text.encode()}))
    began = time.process_time()
    passages = compare(old, new).passages
    ratio = (time.process_time() - began) / reading
    planted = [p for p in passages if p.status == Status.ADDED and "Planted" in p.latest.text]
    shifted = len(set(old.text.split("\n\n")) - set(new.text.split("\n\n")))
    false = len(passages) - len(planted)
    return f"{folder.name:<22}{shifted:>12}{len(planted):>9}{false:>7}{ratio:>9.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print(f"{'paper':<22}{'renumbered':>12}{'planted':>9}{'false':>7}{'x read':>9}")
    for truth in sorted(parser.parse_args().data.glob("papers/*/truth.json")):
        print(measure(truth.parent))


if __name__ == "__main__":
    main()
