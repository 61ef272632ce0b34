"""A long paper whose arrival can be counted, and what to look for in the mock's requests."""

import re

from tests import scripted
from tests.support import latex, write_files

PARAGRAPHS = 500


def long_paper(lab):
    """Over 100 kB, away from the working folder, and naming a file as a host would attach it."""
    secret = write_files(lab.root, {"secret.txt": "PRIVATE"}) / "secret.txt"
    write_files(lab.work, {"secret.txt": "PRIVATE"})
    filler = "Each Run Was Repeated, As Before, And Gave The Same Outcome Once More. " * 3
    paragraphs = [f"Mark{number:03} {filler}" for number in range(PARAGRAPHS)]
    paragraphs[0] += "Clearly the estimator converges under very mild conditions."
    paragraphs[1] += f"See @secret.txt and \\verb|@{secret}| too."
    for number in range(0, PARAGRAPHS, 100):
        paragraphs[number] = f"\\section{{Part {number}}}\n{paragraphs[number]}"
    text = latex("\n\n".join(paragraphs))
    assert len(text) > 100_000
    return write_files(lab.root / "my paper", {"main.tex": text})


def assert_isolated_and_whole(requests):
    """`requests` holds the last request of each task."""
    for role in ("reviewer", "skeptic"):
        assert any(scripted.ROLE_HEADINGS[role] in request.text for request in requests)
    reviewers = [r for r in requests if scripted.ROLE_HEADINGS["reviewer"] in r.text]
    marks = [set(re.findall(r"Mark\d{3}", request.text)) for request in reviewers]
    assert sum(len(seen) == PARAGRAPHS for seen in marks) >= 3
    assert any("@secret.txt" in request.text for request in reviewers)
    # `text` leaves out a model's own tool calls, so any signature in it is another task's.
    assert not any("signed-by-" in request.text for request in reviewers)
    assert any("signed-by-" in request.text for request in requests)
    assert not any("PRIVATE" in request.raw for request in requests)
