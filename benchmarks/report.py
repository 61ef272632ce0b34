"""Measures how soon the HTML report of a book with 300 issues can be used.

    python -m benchmarks.report PAPER [--issues N] [--keep FILE]

The issues are made up: passages drawn at random, with filler for the model's words. The page is
opened from disk in headless Chromium, and compared with the same page typeset all at once.
"""

import argparse
import random
import re
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from referee.findings import Replacement, Severity, Site
from referee.ledger.books import read_books
from referee.ledger.standing import report_of
from referee.ledger.workspace import Workspace
from referee.manuscript.discover import find_paper
from referee.panel.issue import Angle, Bucket, Issue, Verdict, issue_id
from referee.reports.html import report_html
from referee.reports.plan import plan_of, plan_text
from tests.web.browser import chromium

OPENINGS = 5
PASSAGE = re.compile(r"(?m)^[A-Z][a-z]+ [a-z ]{25}.{30,200}$")
FILLER = "The step needs $f : A \\to B$ to be an equivalence, which has not been shown. "
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
TYPESET = "#paper .math[data-source]"


def invented_issues(manuscript, count):
    dice = random.Random(0)
    passages = dice.sample(list(PASSAGE.finditer(manuscript.text)), 2 * count)
    for number, (passage, other) in enumerate(zip(passages[::2], passages[1::2], strict=True), 1):
        opening = passage[0][:30]
        yield Issue(
            id=issue_id(number),
            severity=dice.choices(list(Severity), (1, 6, 10, 3))[0],
            section="",
            title=f"A made-up fault, number {number}",
            summary=FILLER * 4,
            evidence_quote=passage[0],
            close_criterion=FILLER,
            raised_by=["theory"],
            sites=[Site(other[0], manuscript.locate(*other.span()))],
            edits=[Replacement(opening, f"Indeed {opening}")] * (number % 3 == 0),
            verdicts=[Verdict(angle, False, FILLER * 2) for angle in Angle],
            bucket=dice.choice([Bucket.FIX_NOW, Bucket.AUTHOR_REQUIRED]),
            reason=FILLER,
        )


def timed(page, work):
    """Seconds until the browser has painted the result."""
    start = time.perf_counter()
    work()
    page.evaluate(PAINTED)
    return time.perf_counter() - start


def visit(browser, file, *, eager):
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    seconds = {"open": timed(page, lambda: page.goto(file.as_uri()))}
    for name, script in {
        "filter": "one('[name=severity][value=minor]').click()",
        "jump to a passage": "one('#plan a[data-at]').click()",
        **({"typeset all": "typeset(document)"} if eager else {}),
    }.items():
        seconds[name] = timed(page, lambda script=script: page.evaluate(script))
    counts = page.evaluate(f"[all('{TYPESET}').length, all('#paper .math').length]")
    page.close()
    return seconds, counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paper", type=Path)
    parser.add_argument("--issues", type=int, default=300)
    parser.add_argument("--keep", type=Path, help="write the page here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium(shutil.which("chromium")) as browser:
        books = read_books(Workspace(find_paper(arguments.paper), Path(scratch)))
        books.ledger.issues = list(invented_issues(books.checked.manuscript, arguments.issues))
        report = report_of(books)
        start = time.process_time()
        plan = plan_of(report, "PAPER")
        html = report_html(report, plan).encode()
        print(f"written in {time.process_time() - start:.2f} s of CPU, {len(html) / 1e6:.1f} MB")
        print(f"the plan has {len(plan_text(plan).splitlines())} lines")
        file = (arguments.keep or Path(scratch, "report.html")).resolve()
        file.write_bytes(html)
        visits = [visit(browser, file, eager=False)[0] for _ in range(OPENINGS)]
        for name in visits[0]:
            times = [seconds[name] for seconds in visits]
            print(f"{name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")
        seconds, (typeset, formulas) = visit(browser, file, eager=True)
        ratio = (seconds["open"] + seconds["typeset all"]) / seconds["open"]
        print(f"typesetting everything first would take {ratio:.0f} times as long to open")
        print(f"KaTeX sets {typeset:,} of {formulas:,} formulas")


if __name__ == "__main__":
    main()
