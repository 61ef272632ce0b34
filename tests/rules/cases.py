"""What the rules' tests share: a case is a paper, a rule and the summaries expected of it."""

from referee.manuscript.discover import find_paper
from referee.manuscript.files import Files
from referee.rules.check import Selection, check_paper
from tests.support import latex, write_files


def check(folder, files, *select, **options):
    """Checks the first of the files; a string stands for the body of a LaTeX paper."""
    files = {"main.tex": latex(files)} if isinstance(files, str) else files
    paper = find_paper(write_files(folder, files) / next(iter(files)))
    return check_paper(Files(paper), Selection(select), **options)


def expect(folder, rule, files, *fragments):
    """Asserts that a rule hits once for each fragment, which that hit's summary holds."""
    hits = check(folder, files, rule).hits
    summaries = [f"{placed.severity}: {placed.hit.summary}" for placed in hits]
    assert len(summaries) == len(fragments), summaries
    for summary, fragment in zip(summaries, fragments, strict=True):
        assert fragment in summary


def figure(label, caption="A plot.", inside="", kind="figure"):
    return f"\n\\begin{{{kind}}}{inside}\\caption{{{caption}}}\\label{{{label}}}\\end{{{kind}}}\n"


def table(label, caption="Scores."):
    return figure(label, caption, "\\begin{tabular}{ll}a & b\\end{tabular}", "table")


def markdown(text):
    return {"paper.md": text}


def citing(keys, bib):
    return {"main.tex": latex(f"See \\cite{{{keys}}}.\\bibliography{{refs}}"), "refs.bib": bib}


def entry(key, kind="article", **changes):
    fields = {"author": "Anonymous, A.", "title": f"A study of {key} at scale"}
    fields |= {"journal": "Journal of Studies", "year": "2020"} | changes
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{body}}}\n"
