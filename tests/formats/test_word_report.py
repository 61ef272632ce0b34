import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from referee.findings import Finding, Replacement, Severity, Site
from referee.reports.word import annotated_word
from tests.formats.documents import W, docx, field, maths, paragraph, read, run, table, unzipped
from tests.formats.test_word import opened
from tests.scripted import finish
from tests.support import latex, program

NAMES = {"w": W}
FRACTION = f"<m:oMath><m:f><m:num>{maths('a')}</m:num><m:den>{maths('b')}</m:den></m:f></m:oMath>"
ORIGINAL = docx(
    paragraph("Method", style="Heading1"),
    paragraph(
        "  Tides alw", run("ays rise", "<w:b/>"), " by ", FRACTION, " each day",
        '<w:r><w:footnoteReference w:id="2"/></w:r>', ", as ", field("REF _Ref1", "Figure 1"),
        " shows.",
    ),
    paragraph(
        "<w:r><w:t>Waves</w:t><w:tab/><w:t>brake early</w:t></w:r>",
        f'<w:ins w:id="7" w:author="Anonymous">{run(" and very often so")}</w:ins>', ".",
    ),
    table(["Model", "Cost"], ["Ours", "3.5"]),
    footnotes=f'<w:footnote w:id="2">{paragraph(" In teh north.")}</w:footnote>',
)  # fmt: skip
PAPER = opened(ORIGINAL)


def issue(paper, quote, *edits, **more):
    at = paper.text.find(quote)
    return Finding(
        severity=Severity.MAJOR,
        section="Method",
        summary="Too strong <b>&\x07",
        evidence_quote=quote,
        close_criterion="Soften it.",
        raised_by=["theory"],
        span=(at, at + len(quote)) if at >= 0 else None,
        edits=[Replacement(*edit) for edit in edits],
        **more,
    )


def annotate(*findings, paper=PAPER, original=ORIGINAL):
    return annotated_word(paper, {f"I-0{n}": f for n, f in enumerate(findings, 1)}, original)


def select(data, path, part="document"):
    return etree.fromstring(unzipped(data)[f"word/{part}.xml"]).xpath(path, namespaces=NAMES)


def comments(data):
    """Each comment's text, and the text that it is anchored to."""
    found = []
    for comment in select(data, "w:comment", "comments"):
        number = comment.get(f"{{{W}}}id")
        inside = (
            f"//*[self::w:t or self::w:delText][preceding::w:commentRangeStart[@w:id={number}]]"
            f"[following::w:commentRangeEnd[@w:id={number}]]"
            "[not(ancestor::w:ins[@w:author='Referee'])]"
        )
        lines = "\n".join("".join(line.itertext()) for line in comment)
        found.append((lines, "".join(node.text for node in select(data, inside))))
    return found


def rejected(data, part):
    """Every character and object with its look, once Referee's changes are rejected."""
    content = []
    for node in select(
        data, "//w:pPr | //w:r/*[not(self::w:rPr)] | //*[local-name()='oMath']", part
    ):
        authors = node.xpath("ancestor::w:ins/@w:author", namespaces=NAMES)
        if "Referee" in authors or node.tag.endswith("}commentReference"):
            continue
        look = [child.tag for child in node.xpath("../w:rPr/*", namespaces=NAMES)]
        is_text = node.tag.endswith(("}t", "}delText"))
        content += [(c, look, authors) for c in (node.text if is_text else [etree.tostring(node)])]
    return content


def assert_nothing_lost(data):
    for part in ("document", "footnotes"):
        assert rejected(data, part) == rejected(ORIGINAL, part)
    revisions = select(data, "//w:ins/@w:id | //w:del/@w:id")
    assert len(set(revisions)) == len(revisions)
    assert not select(data, "//w:ins//w:ins | //w:del//w:t")


def test_a_comment_is_anchored_to_exactly_its_passage_and_the_rest_is_untouched():
    data = annotate(issue(PAPER, "des always ri", title="Overclaim"))
    assert comments(data) == [
        ("I-01 (major): Overclaim\nToo strong <b>&\ufffd\nTo close: Soften it.", "des always ri")
    ]
    before, after = unzipped(ORIGINAL), unzipped(data)
    assert {name for name in after if after[name] != before.get(name)} == {
        "[Content_Types].xml", "word/_rels/document.xml.rels",
        "word/document.xml", "word/comments.xml",
    }  # fmt: skip
    assert opened(data).text == PAPER.text


@pytest.mark.parametrize(
    ("old", "new", "deleted"),
    [
        ("Tides always rise", "Tides often rise", "always"),
        ("brake", "break", "brake"),
        ("In teh north", "In the north", "teh"),
        ("very often", "quite often", "very"),
        ("Ours | 3.5", "Ours | 3.6", "3.5"),
        ("each day", "each lunar day", ""),
        ("Waves", "Most Waves", ""),
        (r"by $\frac{a}{b}$ each", r"to $\frac{a}{b}$ every", "byeach"),
    ],
)
def test_an_edit_becomes_the_least_tracked_change(old, new, deleted):
    data = annotate(issue(PAPER, old, (old, new)))
    assert opened(data).text == PAPER.text.replace(old, new)
    gone = [
        text
        for part in ("document", "footnotes")
        for text in select(data, "//w:delText/text()", part)
    ]
    assert "".join(gone) == deleted
    assert_nothing_lost(data)


@pytest.mark.parametrize(
    "edits",
    [
        [(r"\frac{a}{b}", r"\frac{b}{a}")],
        [("Figure 1", "Figure 2")],
        [("day [Footnote: In teh north.]", "day")],
        [("shows.\n\nWaves", "shows. Waves")],
        [("s", "z")],
        [("brake", "break"), ("absent", "present")],
    ],
)
def test_an_edit_that_cannot_be_tracked_goes_into_the_comment(edits):
    data = annotate(issue(PAPER, "Tides", *edits))
    assert opened(data).text == PAPER.text
    assert comments(data)[0][0].count("Replace “") == len(edits)


def test_of_two_edits_in_one_place_the_second_is_only_described():
    data = annotate(*(issue(PAPER, "brake", ("brake", new)) for new in ("break", "stop")))
    assert "Waves break early" in opened(data).text
    assert comments(data)[1][0].endswith("Replace “brake” with “stop”.")


def test_a_passage_that_is_gone_is_still_reported_and_other_sites_are_marked():
    at = PAPER.text.index("3.5")
    site = Site("3.5", PAPER.locate(at, at + 3), (at, at + 3))
    gone, other = comments(annotate(issue(PAPER, "The moon is cheese", sites=[site])))
    assert "Not in the visible text: “The moon is cheese”" in gone[0]
    assert other[1] == "3.5"


def test_earlier_comments_stay():
    once = annotate(issue(PAPER, "Tides"))
    twice = annotate(issue(PAPER, "Waves", title="Another"), original=once)
    assert [anchor for _, anchor in comments(twice)] == ["Tides", "Waves"]


SPANS = st.tuples(st.integers(0, len(PAPER.text) - 1), st.integers(1, 25))


@given(st.lists(st.tuples(SPANS, st.sampled_from(["", "x", " a b "])), min_size=1, max_size=5))
def test_whatever_is_edited_rejecting_gives_back_the_original(edits):
    quotes = [(PAPER.text[at : at + size], new) for (at, size), new in edits]
    data = annotate(*(issue(PAPER, quote, (quote, new)) for quote, new in quotes))
    assert_nothing_lost(data)
    assert len(comments(data)) == len(edits)


@pytest.mark.parametrize(
    ("files", "marked_up"),
    [
        (
            {"p.md": "# Method\n\nTides *always* rise\nevery day.\n\na | b\n--|--\n1 | 2\n"},
            "*always*",
        ),
        (
            {"p.tex": latex("\\section{Method}\nTides \\emph{always} rise\nevery day.")},
            "\\emph{always}",
        ),
    ],
)
def test_other_formats_are_rendered_with_their_source_edits(tmp_path, files, marked_up):
    paper = read(tmp_path, files)
    data = annotate(
        issue(paper, "always", (f"{marked_up} rise\nevery", f"{marked_up} rise\neach")),
        issue(paper, "Tides", (marked_up, "$x$")),
        paper=paper,
        original=None,
    )
    shown = opened(data)
    assert "Tides always rise each day." in shown.text
    assert [section.title for section in shown.sections] == ["Method"]
    assert len(shown.tables) == len(paper.tables)
    assert [anchor for _, anchor in comments(data)] == ["always", "Tides"]
    assert comments(data)[1][0].endswith("with “$x$”.")


def test_libreoffice_sees_the_comments_and_the_changes(tmp_path):
    findings = issue(PAPER, "always", ("always", "often")), issue(PAPER, "teh north")
    (tmp_path / "out.docx").write_bytes(annotate(*findings))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "fodt", "out.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    opened_there = (tmp_path / "out.fodt").read_text(encoding="utf-8")
    assert opened_there.count("<office:annotation ") == 2
    assert "<text:deletion>" in opened_there
    assert "<text:insertion>" in opened_there


@pytest.mark.parametrize(("new", "tracked"), [("mostly rise", True), ("rise 87.3 times", False)])
def test_a_fixers_edit_is_tracked_in_the_copy(referee, tmp_path, new, tracked):
    paper, copy = tmp_path / "paper.docx", tmp_path / "review.docx"
    paper.write_bytes(original := docx(paragraph("Tides always rise in the evening.")))
    referee("add", paper, "--quote", "Tides always rise in the evening", "--summary", "Too strong.")
    referee("fix", paper)
    fix = {"id": "I-01", "reason": "Softened.", "edits": [{"old": "always rise", "new": new}]}
    finish(referee, paper, fixer=lambda task, items: {"fixes": [fix]})
    assert ("EDITS READY" in referee("report", paper).out) == tracked
    referee("report", paper, "--output", copy)
    assert (new in referee("text", copy).out) == tracked
    assert paper.read_bytes() == original


def test_a_report_on_an_earlier_report_repeats_no_comment(referee, tmp_path):
    paper, copy = tmp_path / "paper.docx", tmp_path / "review.docx"
    paper.write_bytes(docx(paragraph("Tides always rise in the evening.")))
    referee("add", paper, "--quote", "Tides always rise in the evening", "--summary", "Too strong.")
    for _ in range(2):
        referee("report", paper, "--output", copy)
        paper.write_bytes(copy.read_bytes())
    assert unzipped(copy.read_bytes())["word/comments.xml"].count(b"I-01 (") == 1
