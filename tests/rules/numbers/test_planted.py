"""The number rules on real papers: quiet as they stand, and catching faults planted at random."""

import json
import random
import re

import pytest

from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.manuscript.model import BlockKind
from referee.rules.check import Selection, check_paper

PAPERS = [
    "broad-ranges", "build-systems", "chembench", "conceptual-knowledge", "equivalent-sources",
    "evidential-regression", "hott-book", "qubit-routing", "randomized-som", "rsa-factoring",
    "sticky-expectations", "sympy", "yellow-paper",
]  # fmt: skip
REAL = {"conceptual-knowledge": [("estimate_outside_interval", 685)]}


def checked(folder, overlay=None):
    main = json.loads((folder / "truth.json").read_text())["main"]
    return check_paper(Files(find_paper(folder / main), overlay), Selection(("numbers",)))


def faults(draw):
    a, gain, n = draw.uniform(40, 70), draw.uniform(2, 9), draw.choice([10, 20, 25])
    return {
        "p_value_mismatch": rf"It held, $t({n}) = {gain / 9:.2f}$, $p = .01$.",
        "estimate_outside_interval": rf"It was {a:.1f} (95\% CI {a + 1:.1f}--{a + gain:.1f}).",
        "impossible_mean": f"Likert: ($M = {draw.randint(2, 6)}.13$, $n = {n}$).",
        "change_mismatch": f"It rose from {a:.1f} to {a + gain:.1f}, a gain of {gain + 1:.1f}.",
        "percentage_mismatch": rf"Only 3 of {n} runs ({a:.0f}\%) failed.",
        "bold_not_best": (
            r"\begin{table}\caption{Best in bold.}\begin{tabular}{ll}Model & Accuracy\\"
            rf"A & {a + gain:.1f}\\B & \textbf{{{a:.1f}}}\end{{tabular}}\end{{table}}"
        ),
    }


def insert(paper, overlay, offset, text):
    source = paper.source_map.source_of(offset)
    written = paper.sources[source.file]
    content = written.text[: source.start] + text + written.text[source.start :]
    overlay[source.file] = content.encode(written.encoding)


@pytest.mark.parametrize("name", PAPERS)
def test_only_real_faults_and_planted_ones(shared_data, name):
    folder, draw = shared_data / "papers" / name, random.Random(name)
    result = checked(folder)
    paper = result.manuscript
    assert [(h.rule.id, h.site.location.line) for h in result.hits] == REAL.get(name, [])

    def typed(match):
        source = paper.source_span(*match.span())
        return paper.sources[source.file].text[source.start : source.end] == match[0]

    openings = [
        match.start()
        for match in re.finditer(r"(?<=\n\n)[A-Z][a-z]+ [a-z]+ [a-z]+", paper.text)
        if typed(match) and not any(b.start <= match.start() < b.end for b in paper.blocks)
    ]
    planted, overlay = faults(draw), {}
    insert(paper, overlay, draw.choice(openings), "\n\n".join(planted.values()) + "\n\n")
    found = [hit.rule.id for hit in checked(folder, overlay).hits]
    assert sorted(found) == sorted([*planted, *(rule for rule, _ in REAL.get(name, []))])

    for abstract in paper.blocks_of(BlockKind.ABSTRACT)[:1]:
        words = re.compile(r" [a-z]+ [a-z]+ ").finditer(paper.text, abstract.start, abstract.end)
        claim = f" a score of {draw.uniform(100, 999):.2f}"
        overlay = {"results.facts.json": b"[]"}
        insert(paper, overlay, next(filter(typed, words)).start(), claim)
        for rule in ("unsourced_number", "abstract_only_number"):
            hits = checked(folder, overlay).hits
            assert [h.rule.id for h in hits if claim.split()[-1] in h.hit.summary] == [rule]
            overlay.pop("results.facts.json", None)
