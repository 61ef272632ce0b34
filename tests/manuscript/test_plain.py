import pytest

from referee.errors import RefereeError
from referee.manuscript.files import Files, Format, Paper
from referee.manuscript.model import BlockKind
from referee.manuscript.outline import Outline
from referee.manuscript.plain import read_plain
from tests.support import write_files

PAPER = """Tides of Small Ponds

Abstract
Ponds have tides.

Keywords: ponds

1. Introduction

Nets cost $5 and $10, and $x + 1$ is maths.
Figure 2 shows why.

1. Drain the pond
2. Count the fish

2 Method
We wait.

2.1 Setup

Lemma 4 (Ebb (weak)). Every tide obeys

$$ h = 1 $$ (3)

where h is small.

Proof. Wait.

Then look. ∎

Theorem 1 says more.

Fig. 2: A tide.

30 Boats were lost

References

[1] Anonymous. Ponds.
    2011.
[2] Anonymous. Tides. 2012.

Appendix A: Data

None.
"""


@pytest.fixture
def read(tmp_path):
    def reading(content):
        write_files(tmp_path, {"paper.txt": content})
        return read_plain(Files(Paper(tmp_path, "paper.txt", tmp_path, Format.TEXT)))

    return reading


def shown(manuscript, spans):
    return [manuscript.text[span.start : span.end] for span in spans]


def test_sections(read):
    paper = read(PAPER)
    assert paper.title == "Tides of Small Ponds"
    assert [section.name for section in paper.sections] == [
        "Abstract",
        "Section 1 (Introduction)",
        "Section 2 (Method)",
        "Section 2.1 (Setup)",
        "References",
        "Appendix A (Data)",
    ]
    method, setup, references = paper.sections[2:5]
    assert method.end == setup.end == references.start
    assert shown(paper, paper.blocks_of(BlockKind.HEADING))[3] == "## 2.1 Setup"


def test_blocks_maths_and_references(read):
    paper = read(PAPER)
    assert shown(paper, paper.blocks_of(BlockKind.ABSTRACT)) == ["Ponds have tides."]
    assert shown(paper, paper.maths) == ["$x + 1$", "$$ h = 1 $$"]
    assert shown(paper, paper.blocks_of(BlockKind.PROOF)) == ["Proof. Wait.\n\nThen look. ∎"]
    named = [(block.name, block.title) for block in paper.blocks if block.number]
    assert named == [("Lemma 4", "Ebb (weak)"), ("Equation 3", ""), ("Figure 2", "A tide.")]
    assert paper.place(paper.text.index("where h")) == "Lemma 4"
    assert {key: entry.fields["text"] for key, entry in paper.bibliography.entries.items()} == {
        "1": "Anonymous. Ponds. 2011.",
        "2": "Anonymous. Tides. 2012.",
    }


@pytest.mark.parametrize(
    ("end", "encoding"), [("\r\n", "utf-16"), ("\r", "utf-8-sig"), (" \n", "utf-8")]
)
def test_however_it_is_saved_the_text_and_places_are_the_same(read, end, encoding):
    paper = read(PAPER.replace("\n", end).encode(encoding))
    assert paper.text == read(PAPER).text
    at = paper.text.index("shows why")
    location = paper.locate(at, at + 5)
    assert (location.line, location.column, location.end_column) == (11, 10, 15)


def test_underlined_and_roman_headings(read):
    paper = read("Ponds\n=====\n\nI. FIRST STEPS\n\nText.\n\nOur view\n--------\nMore text.")
    assert paper.text == "# Ponds\n\n# I. FIRST STEPS\n\nText.\n\n# Our view\n\nMore text."


def test_comments_in_code_are_not_headings(read):
    assert read("# Ponds\n\nx = 1\n# 30 digits of it\ny = 2").sections[1:] == []


def test_references_without_labels_or_blank_lines(read):
    paper = read("References\nAnonymous, A. (2011). Ponds.\nReed.\nAnonymous, B. (2012). Tides.")
    assert [entry.fields["text"][-6:] for entry in paper.bibliography.entries.values()] == [
        " Reed.",
        "Tides.",
    ]


def test_an_empty_paper_is_refused(read):
    with pytest.raises(RefereeError, match=r"paper\.txt has no text"):
        read(" \n\n")


def test_a_caption_takes_the_grid_beside_it():
    outline = Outline(Format.WORD, "paper.docx")
    for number in "12":
        outline.paragraph(f"Table {number}. Scores")
        outline.table([["Model", "Score"], ["Ours", number]])
    paper = outline.manuscript()
    assert shown(paper, paper.blocks_of(BlockKind.TABLE)) == [
        f"Table {number}. Scores\n\nModel | Score\nOurs | {number}" for number in "12"
    ]
    assert shown(paper, paper.tables[1].rows[1]) == ["Ours", "2"]
    assert paper.sources["paper.docx"].text == paper.text
