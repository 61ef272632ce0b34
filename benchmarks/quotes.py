"""Measures quote checking on sentences sampled from real papers.

    python -m benchmarks.quotes DATA [--show] [--seed N] [--only PAPER]

DATA holds `papers/`, each with `truth.json` and some with the text of the PDF as `rendered.txt`.
"""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path

from benchmarks.speed.papers import SENTENCE
from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files, read_text
from referee.manuscript.quotes import QuoteIndex
from referee.manuscript.read import read_manuscript

SAMPLE = 100


def sentences(text):
    return [match[0] for match in SENTENCE.finditer(text)]


def source_sentences(manuscript):
    """Those that start in visible text and touch no comment or dead branch."""
    visible = {name: set() for name in manuscript.files}
    for start, end, span in manuscript.source_map.runs():
        if end - start == span.end - span.start and span.file in visible:
            visible[span.file].update(range(span.start, span.end))
    hidden = {name: set() for name in manuscript.sources}
    for aside in manuscript.asides:
        hidden[aside.source.file].update(range(aside.source.start, aside.source.end))
    return [
        match[0]
        for name in manuscript.files
        for match in SENTENCE.finditer(manuscript.sources[name].text)
        if match.start() in visible[name] and hidden[name].isdisjoint(range(*match.span()))
    ]


def altered(quote):
    """The quote with a digit changed, a sign flipped or a negation dropped, where it has one."""
    # Labels, lengths and colours are not printed.
    if re.search(r"\\(?:label|index|[hv]space|color|tag|href|begin)|\\\\\[", quote):
        return []
    changes = (
        re.sub(r"\d", lambda digit: str((int(digit[0]) + 1) % 10), quote, count=1),
        re.sub(r"(?<=[\s(${])[-−](?=\d)", "", quote, count=1),
        quote.replace(" not ", " ", 1),
    )
    return [change for change in changes if change != quote]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="print each failure")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="*")
    options = parser.parse_args()
    chance = random.Random(options.seed)
    tried, found = Counter(), Counter()
    for truth in sorted(options.data.glob(f"papers/{options.only}/truth.json")):
        folder = truth.parent
        main_file = folder / json.loads(truth.read_bytes())["main"]
        manuscript = read_manuscript(Files(find_paper(main_file, root=folder)))
        index = QuoteIndex(manuscript)
        forms = {
            "reading text": sentences(manuscript.text),
            "source": source_sentences(manuscript),
            "PDF": [s for pdf in folder.glob("rendered.txt") for s in sentences(read_text(pdf))],
        }
        forms = {name: chance.sample(all_, min(SAMPLE, len(all_))) for name, all_ in forms.items()}
        honest = [*forms["reading text"], *forms["source"]]
        changed = (change for quote in honest for change in altered(quote))
        # A paper may well say the altered sentence elsewhere.
        forms["altered"] = [quote for quote in changed if quote not in manuscript.text]
        for form, quotes in forms.items():
            for quote in quotes:
                match = index.find(quote)
                tried[form] += 1
                found[form] += bool(match)
                if options.show and bool(match) == (form == "altered"):
                    near = match or index.nearest(quote)
                    passage = near and manuscript.text[near.start : near.end + 30]
                    print(f"{form}, {folder.name}: {quote!r}\n    {passage!r}")
    for form, count in tried.items():
        print(f"{form}: {found[form]} of {count} found ({found[form] / count:.1%})")


if __name__ == "__main__":
    main()
