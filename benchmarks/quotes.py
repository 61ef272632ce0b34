"""Measures quote checking on sentences sampled from real papers, and the cost of a batch.

    python -m benchmarks.quotes DATA [--show] [--seed N] [--only PAPER]

DATA holds `papers/`, each with `truth.json` and some with the text of the PDF as `rendered.txt`.
"""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files, read_text
from referee.manuscript.quotes import QuoteIndex
from referee.manuscript.read import read_manuscript

SAMPLE = 100
BATCH = 1000
SENTENCE = re.compile(
    r"(?:(?<=[a-z]{3}\.\s)|(?<=\n\n))[A-Z][a-z]* (?:(?!\n\n)[^%]){50,300}?\.(?=\s)"
)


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


def batch_seconds(main, quotes):
    """The least processor time of three whole processes."""
    times = []
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as batch:
        batch.writelines(json.dumps({"quote": quote}) + "\n" for quote in quotes)
        batch.flush()
        for _ in range(3):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [sys.executable, "-m", "referee", "verify-quote", main, "--batch", batch.name]
            if subprocess.run(command, stdout=subprocess.DEVNULL).returncode > 1:
                sys.exit(2)
            times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="print each failure")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="*")
    parser.add_argument("--speed", action="store_true", help="time batches instead")
    options = parser.parse_args()
    chance = random.Random(options.seed)
    tried, found = Counter(), Counter()
    for truth in sorted(options.data.glob(f"papers/{options.only}/truth.json")):
        folder = truth.parent
        main_file = folder / json.loads(truth.read_bytes())["main"]
        manuscript = read_manuscript(Files(find_paper(main_file, root=folder)))
        if options.speed:
            quotes = chance.choices(sentences(manuscript.text), k=BATCH)
            misses = [quote.replace(" ", " not ", 1) for quote in quotes]
            one, hits, missed = (batch_seconds(main_file, q) for q in (quotes[:1], quotes, misses))
            print(
                f"{folder.name}: one {one:.2f} s, found {hits / one:.2f}x, not {missed / one:.2f}x"
            )
            continue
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
