import pytest

from referee.manuscript.model import BlockKind
from tests.formats.pdf_builder import PROSE, lines, page_of, read, text

SENTENCE = " ".join(PROSE)
LEFT = [f"the left column runs on through its line {word}" for word in "abcdef"]
RIGHT = [f"the right column runs on through its line {word}" for word in "abcdef"]
TITLE = text(150, 740, "A Title That Spans Both of the Columns", 18, "B")


def sections(manuscript):
    return [(section.level, section.number, section.title) for section in manuscript.sections]


@pytest.mark.parametrize(
    "columns",
    [
        lines(72, 700, LEFT) + lines(320, 700, RIGHT),
        lines(320, 700, RIGHT) + lines(72, 700, LEFT),
        "".join(
            text(72, 700 - 12 * at, left) + text(320, 700 - 12 * at, right)
            for at, (left, right) in enumerate(zip(LEFT, RIGHT, strict=True))
        ),
        lines(72, 640, LEFT[::-1], leading=-12) + lines(320, 640, RIGHT[::-1], leading=-12),
    ],
    ids=["in order", "right first", "row by row", "bottom up"],
)
@pytest.mark.parametrize("title_first", [True, False])
def test_two_columns_are_read_in_order_however_they_are_drawn(columns, title_first):
    paper = read(TITLE + columns if title_first else columns + TITLE)
    assert paper.title == "A Title That Spans Both of the Columns"
    assert paper.text == f"{paper.title}\n\n{' '.join(LEFT + RIGHT)}"


def test_a_paragraph_is_rejoined_around_a_float_and_each_keeps_its_page():
    paper = read(
        lines(72, 300, PROSE[:2]),
        text(72, 600, "Figure 1: The rooms.", 9) + lines(72, 500, PROSE[2:]),
    )
    assert paper.text == f"{SENTENCE}\n\nFigure 1: The rooms."
    assert [page_of(paper, each) for each in ("sensors", "humidity", "Figure 1")] == [1, 2, 2]
    assert [block.name for block in paper.blocks_of(BlockKind.FIGURE)] == ["Figure 1"]


def test_a_page_of_floats_inside_a_paragraph_keeps_its_number():
    paper = read(
        lines(72, 300, PROSE[:2]),
        text(72, 400, "Figure 1: The rooms.", 9),
        lines(72, 600, [f"{PROSE[2]} Nothing else was measured there."]),
    )
    assert SENTENCE in paper.text
    assert [page_of(paper, each) for each in ("sensors", "Figure 1", "Nothing")] == [1, 2, 3]


def test_running_heads_page_numbers_and_line_numbers_are_dropped():
    def page(number):
        numbers = [str(12 * number + row) for row in range(12)]
        return (
            text(72, 750, "Under review as a conference paper", 9)
            + lines(40, 700, numbers, 7)
            + lines(72, 700, PROSE * 4)
            + text(300, 40, f"Page {number + 1} of 3")
        )

    assert read(*map(page, range(3))).text.split() == SENTENCE.split() * 12


def test_a_table_keeps_its_column_of_row_numbers():
    rows = "".join(
        text(x, 600 - 12 * row, cell)
        for row in range(10)
        for x, cell in ((80, str(row + 1)), (160, f"0.{row}5"), (240, "yes"))
    )
    paper = read(lines(72, 700, PROSE) + text(72, 630, "Table 1: Runs.") + rows)
    assert "1 | 0.05 | yes\n2 | 0.15 | yes" in paper.text
    assert len(paper.tables[0].rows) == 10


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("tem-", "perature", "temperature"),
        ("calibra-", "tion", "calibration"),
        ("long-", "term", "long-term"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("non-", "Gaussian", "non-Gaussian"),
        ("COVID-", "19", "COVID-19"),
        ("pre-", "and", "pre- and"),
        ("https://example.org/a-", "b", "https://example.org/a-b"),
    ],
)
def test_only_the_typesetters_hyphens_go(end, start, joined):
    rows = [
        *PROSE[:2],
        "the long-term humidity was also read by other and older kinds of the same outdoor sen-",
        f"sors, which we then put beside the newer ones in order to obtain what we call {end}",
        f"{start} results.",
    ]
    assert f"call {joined} results." in read(lines(72, 700, rows)).text


def test_headings_are_found_by_font_and_number():
    page = text(150, 740, "Drift in Sensors", 18, "B") + text(150, 715, "Anonymous", 12, "B")
    headings = [("1 Introduction", 12), ("1.1 Scope", 10), ("2 Method", 12), ("A Proofs", 12)]
    for at, (heading, size) in enumerate(headings):
        page += text(72, 680 - 80 * at, heading, size, "B") + lines(72, 660 - 80 * at, PROSE)
    page += text(72, 340, "References", 12, "B")
    page += lines(72, 320, ["[1] Anonymous. Drift. 2011.", "[2] Anonymous. Swing. 2012."])
    paper = read(page)
    assert sections(paper) == [
        (1, "1", "Introduction"),
        (2, "1.1", "Scope"),
        (1, "2", "Method"),
        (1, "A", "Proofs"),
        (1, "", "References"),
    ]
    assert paper.sections[3].appendix
    assert paper.bibliography.entries["2"].fields == {"text": "Anonymous. Swing. 2012."}


def test_a_footnote_stands_at_its_mark_and_an_exponent_stays_raised():
    marked = (
        "BT /R 10 Tf 72 600 Td (We took 10) Tj /R 7 Tf 4 Ts (1) Tj /R 10 Tf 0 Ts ( samples.) Tj"
        " /R 7 Tf 4 Ts (1) Tj 0 Ts ET\n"
    )
    note = "BT /R 6 Tf 72 90 Td 3 Ts (1) Tj /R 8 Tf 0 Ts (Two were lost.) Tj ET\n"
    paper = read(lines(72, 700, PROSE) + marked + note)
    assert paper.text.endswith("We took 10¹ samples. [Footnote: Two were lost.]")


def test_a_footnote_of_two_lines_in_the_texts_own_size_stands_at_its_mark():
    marked = "BT /R 10 Tf 72 600 Td (We took samples.) Tj /R 7 Tf 4 Ts (1) Tj 0 Ts ET\n"
    note = f"BT /R 7 Tf 72 102 Td 4 Ts (1) Tj /R 10 Tf 0 Ts ({PROSE[0]}) Tj ET\n"
    paper = read(lines(72, 700, PROSE) + marked + note + lines(72, 90, PROSE[1:]))
    assert paper.text.endswith(f"We took samples. [Footnote: {SENTENCE}]")


def test_a_watermark_and_a_margin_stamp_are_not_text():
    watermark = text(0, 0, "CONFIDENTIAL", 60, state="0.8 g 0.7 0.7 -0.7 0.7 150 200 cm")
    stamp = text(0, 0, "arXiv:2101.00001v1", 20, state="0 1 -1 0 30 300 cm")
    assert read(watermark + stamp + lines(72, 700, PROSE)).text == SENTENCE


def test_a_landscape_page_is_read():
    turned = f"q 0 1 -1 0 612 0 cm {lines(72, 500, PROSE)} Q"
    paper = read(turned, page_keys="/Rotate 90")
    assert (paper.text, paper.asides) == (SENTENCE, [])


def test_a_line_stretched_to_the_margin_is_not_a_table():
    # Courier is 6 points wide, so each full line here ends at 372.
    full = "the readings of all these sensors can be had from:"
    stretched = text(72, 664, "Archive,", 10, "M") + text(150, 664, "URL", 10, "M")
    stretched += text(204, 664, "https://example.org/sensors/", 10, "M")
    paper = read(lines(72, 700, [full] * 3, font="M") + stretched + text(72, 652, "a.csv", 10, "M"))
    assert paper.text.endswith("Archive, URL https://example.org/sensors/a.csv")
    assert paper.tables == []


def test_a_page_number_is_dropped_when_the_text_comes_down_to_it():
    pages = [lines(72, 500, PROSE) + text(300, 60, str(number)) for number in (1, 2, 3)]
    paper = read(*pages, lines(72, 95, PROSE) + text(300, 60, "4"))
    assert paper.text.split() == SENTENCE.split() * 4


def test_an_accent_that_is_drawn_after_its_line_finds_its_letter():
    paper = read(text(72, 700, "Godel proved it long ago.", 10, "M") + text(78, 700, "¨", 10, "M"))
    assert paper.text == "Gödel proved it long ago."


def test_a_chapters_label_and_title_are_one_heading():
    def opening(number, title):
        return text(72, 700, f"Chapter {number}", 20, "B") + text(72, 650, title, 24, "B")

    body = lines(72, 600, PROSE)
    paper = read(TITLE + body, opening(1, "Drift") + body, opening(2, "Swing") + body)
    assert sections(paper) == [(1, "1", "Drift"), (1, "2", "Swing")]


def test_a_tables_bold_header_is_not_a_heading():
    page = text(72, 720, "1 Results", 10, "B") + lines(72, 700, PROSE)
    page += lines(72, 600, ["Layout", "Depth"], font="B", leading=30) + text(72, 540, "0.78")
    assert sections(read(page)) == [(1, "1", "Results")]


def test_headings_with_no_text_between_them_stay_apart():
    page = lines(72, 700, PROSE) + lines(72, 600, ["A.1 First data", "A.2 Other data"], font="B")
    assert sections(read(page)) == [(2, "A.1", "First data"), (2, "A.2", "Other data")]


def test_a_listing_is_code_unless_the_whole_paper_is_typewritten():
    listing = lines(72, 600, ["run task task = do", "  TODO (fetch key"], font="M")
    manuscript = read(lines(72, 700, PROSE) + listing)
    (code,) = manuscript.blocks_of(BlockKind.CODE)
    assert manuscript.text[code.start : code.end].split() == [
        *("run", "task", "task", "=", "do", "TODO", "(fetch", "key")
    ]
    assert read(lines(72, 700, PROSE, font="M")).blocks_of(BlockKind.CODE) == []
