import pytest

from tests.rules.cases import expect


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("rose from 71.2 to 74.5, a gain of 5.3 points", "major: From 71.2 to 74.5"),
        (r"rose from 71.2\% to 74.5\%, a gain of 7.3\%", "3.3"),
        (r"rose from $50.0\%$ to $60.0\%$, a relative gain of $10\%$", "20.0%"),
        (r"rose from 50.0\% to 60.0\%, a gain of 20 percentage points", "not 20"),
        (r"fell from 200 ms to 150 ms, a 40\% reduction", "major"),
        ("improves by 4.1 points, from 71.2 to 74.5", "major"),
        ("went from 71.2 to\n74.5 (+4.3)", "major"),
        (r"fell from 12.0 s to 4.0 s, a $5\times$ speedup", "factor of 3"),
        ("rose from 71.2 (theirs) to 74.5 on the test set, a gain of 5.3 points", "major"),
        ("rose from 71.2 to 74.5 (a gain of 5.3 points)", "major"),
        ("rose from 60 to 70, an increase of 15", "minor"),
        ("rose from 71.2 to 74.5, a gain of 3.4 points", None),
        (r"rose from 50.0\% to 60.0\%, a gain of 20\%", None),
        (r"rose from 50.0\% to 60.0\%, a gain of 10\%", None),
        ("rose from 0.712 to 0.745, a gain of 3.3 points", None),
        (r"rose from 90.0\% to 95.0\%, a 50\% reduction in errors", None),
        (r"fell from 200 ms to 147 ms, a drop of about 25\%", None),
        (r"rose from 2010 to 2020, an increase of 35\%", None),
        ("improves by 3 points from 8 to 16 layers", None),
        ("improves as the weight goes from 0.1 to 0.5, a gain of 3 points", None),
        ("fell from 3.0 h to 2.5 h, a saving of 30 minutes", None),
    ],
)
def test_changes(tmp_path, text, verdict):
    expect(tmp_path, "change_mismatch", f"The score {text}.", *filter(None, [verdict]))


def test_shares(tmp_path):
    text = r"12 of 40 patients (35\%), 30\% (12/40), 2 of 3 (66\%) and 25\% (1/3) left."
    expect(tmp_path, "percentage_mismatch", text, "is 30%, not 35%", "not 25%")


@pytest.mark.parametrize(
    ("abstract", "body", "verdict"),
    [
        (r"reach 94.3\% accuracy", r"We reach 93.4\%, against 90.1\%.", "94.3%"),
        ("gain 4.7 points", "We reach 93.4, against 90.1.", "4.7"),
        (r"run $3.5\times$ faster", "It takes 2.0 s, against 4.0 s.", "3.5"),
        (r"reach 94.3\%", "We reach 0.9431 here.", None),
        (r"reach 94\%", "We reach 94.31 here.", None),
        ("gain 3.3 points", "We reach 93.4, against 90.1.", None),
        (r"cut the time by 25\%", "It takes 3.0 s, against 4.0 s.", None),
        (r"run $2\times$ faster", "It takes 2.0 s, against 4.0 s.", None),
        (r"solve 30\% of them", "We solve 12 of 40 tasks.", None),
        (r"use GPT-3.5, Python 3.11 and a 95\% confidence level", "It works well.", None),
    ],
)
def test_abstract(tmp_path, abstract, body, verdict):
    paper = rf"\begin{{abstract}}We {abstract}.\end{{abstract}}\section{{Results}}{body}"
    expect(tmp_path, "abstract_only_number", paper, *filter(None, [verdict]))


def table(rows, caption="Best in bold."):
    """Rows end at ";", "*" marks a bold cell and "=" a rule."""
    lines = [
        r"\midrule"
        if row == "="
        else " & ".join(rf"\textbf{{{c[1:]}}}" if c[0] == "*" else c for c in row.split()) + r"\\"
        for row in rows.split("; ")
    ]
    grid = rf"\begin{{tabular}}{{lllll}}{chr(10).join(lines)}\end{{tabular}}"
    return rf"\begin{{table}}\caption{{{caption}}}{grid}\end{{table}}"


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        ("M Accuracy F1; A 91.0 70.0; B 80.0 71.0; C *90.0 *75.0", "major: 90.0 is bold, but A"),
        ("M Accuracy; =; A 91.0; B 80.0; =; C *90.0", "major"),
        (r"M Cost$\downarrow$; A 1.0; B 2.0; C *3.0", "A has 1.0"),
        (r"M Error; A $1.0\pm0.1$; B $\mathbf{2.0}\pm0.1$", "major"),
        ("M X Y; A 91.0 70.0; B 80.0 71.0; C *90.0 *75.0", "minor"),
        ("M A B C; Accuracy 91 80 *90; Recall 1 2 *3; F1 4 5 *6", "same row"),
        ("M Accuracy; =; A 70; B *75; =; C 91; D *90", "C has 91"),
        ("M Accuracy Error; A 80.0 7.0; B *90.0 *5.0", None),
        ("M Accuracy; A 90.0; B *90.0; C 80.0", None),
        ("M Accuracy; =; A 70; B *75; C 60; =; D 80; E *90; F 85", None),
        ("M Accuracy; Human 99.0; A 80.0; B *90.0", None),
        ("Set A B C; P 1 *3 2; Q *9 8 7; R 4 5 *6", None),
        ("M X; A 1.0; B 2.0; C *0.5", None),
    ],
)
def test_bold_cells(tmp_path, rows, verdict):
    expect(tmp_path, "bold_not_best", table(rows), *filter(None, [verdict]))


@pytest.mark.parametrize("caption", ["Bold marks significant gains.", "The default is in bold."])
def test_bold_may_mean_something_else(tmp_path, caption):
    expect(tmp_path, "bold_not_best", table("M Accuracy; A 91; B 80; C *90", caption))


def test_a_wholly_bold_row_is_emphasis(tmp_path):
    rows = "M X Y Z; A 1 1 1; B 2 2 9; *Ours *3 *3 *3"
    expect(tmp_path, "bold_not_best", table(rows, "Designs."))
