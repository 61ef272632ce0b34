import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.errors import RefereeError
from referee.manuscript import archive
from referee.manuscript.model import AsideKind, BlockKind
from referee.manuscript.word.package import Package
from referee.manuscript.word.reader import read_package
from tests.formats.documents import (
    docx,
    field,
    maths,
    paragraph,
    run,
    style,
    table,
    texts,
    unzipped,
    zipped,
)

BOLD = "<w:b/>"
WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'


def opened(data):
    return read_package(Package(data, "paper.docx"))[0]


def word(*body, **parts):
    return opened(docx(*body, **parts))


def outline(paper):
    return [(section.level, section.number, section.title) for section in paper.sections]


def numbered(identifier, depth=0):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{identifier}"/></w:numPr>'


def numbering(*levels):
    defined = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (form, text) in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="0">{defined}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )


def test_headings_come_from_names_outline_levels_and_automatic_numbers():
    paper = word(
        paragraph("Tides", style="T"),
        paragraph("Method", style="1"),
        paragraph("Setup", style="Mine"),
        paragraph("Results", style="1"),
        paragraph("Notes", settings='<w:outlineLvl w:val="1"/>'),
        paragraph("Not a heading", settings='<w:outlineLvl w:val="9"/>'),
        styles=style("T", "Title")
        + style("1", "Überschrift 1", f"<w:pPr>{numbered(1)}</w:pPr>")
        + style("2", "heading 2", f'<w:pPr>{numbered(1, 1)}<w:outlineLvl w:val="1"/></w:pPr>')
        + style("Mine", "Mine", '<w:basedOn w:val="2"/>'),
        numbering=numbering(("decimal", "%1."), ("decimal", "%1.%2")),
    )
    assert paper.title == "Tides"
    assert outline(paper) == [
        (1, "1", "Method"), (2, "1.1", "Setup"), (1, "2", "Results"), (2, "", "Notes"),
    ]  # fmt: skip


def test_bold_paragraphs_are_headings_only_where_no_styles_are_used():
    body = [
        paragraph(run("Tides and waves", BOLD)),
        paragraph(run("Method", BOLD), settings='<w:jc w:val="center"/>'),
        paragraph(run("Participants", BOLD)),
        paragraph(run("This sentence is only stressed.", BOLD)),
        paragraph(run("Table 1", BOLD)),
        paragraph(run("Bold", BOLD), " opening words"),
    ]
    assert word(*body).title == "Tides and waves"
    assert outline(word(*body)) == [(1, "", "Method"), (2, "", "Participants")]
    styled = [paragraph(title, style="Heading1") for title in ("One", "Two")]
    assert [title for *_, title in outline(word(*styled, *body))] == ["One", "Two"]


def test_lists_count_restart_and_nest():
    items = [(1, 0), (1, 1), (1, 1), (1, 2), (1, 0), (1, 1), (2, 0)]
    paper = word(
        *(paragraph("x", settings=numbered(*item)) for item in items),
        numbering=numbering(("decimal", "%1."), ("lowerRoman", "(%2)"), ("bullet", "o")),
    )
    assert texts(paper, paper.blocks_of(BlockKind.LIST)) == [
        "1. x", "(i) x", "(ii) x", "- x", "2. x", "(i) x", "1. x",
    ]  # fmt: skip


def test_a_table_joins_its_caption_and_keeps_bold_cells():
    paper = word(
        paragraph("Table ", field("SEQ Table", "1"), ": Costs"),
        table(["Model", "Cost"], ["", ""], ["Ours", run("3.5", BOLD)]),
    )
    assert paper.text == "Table 1: Costs\n\nModel | Cost\nOurs | 3.5"
    assert [cell.bold for cell in paper.tables[0].rows[1]] == [False, True]
    assert paper.place(len(paper.text) - 1) == "Table 1"


def test_notes_stand_in_place_and_stay_out_of_titles():
    def mark(kind, number):
        return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'

    paper = word(
        paragraph("Method", mark("footnote", 3), style="Heading1"),
        paragraph("Tides", mark("footnote", 2), " rise.", mark("endnote", 2)),
        footnotes=f'<w:footnote w:id="2">{paragraph(" Most.")}{paragraph("Not all.")}</w:footnote>'
        f'<w:footnote w:id="3">{paragraph("New.")}</w:footnote>',
        endnotes=f'<w:endnote w:id="2">{paragraph("Daily.")}</w:endnote>',
    )
    assert paper.text == (
        "# Method\n\n[Footnote: New.]\n\nTides [Footnote: Most. Not all.] rise. [Footnote: Daily.]"
    )
    assert len(paper.blocks_of(BlockKind.FOOTNOTE)) == 3


def element(name, **parts):
    return f"<m:{name}>{''.join(f'<m:{k}>{v}</m:{k}>' for k, v in parts.items())}</m:{name}>"


X, TWO = maths("x"), maths("2")


@pytest.mark.parametrize(
    ("omml", "latex"),
    [
        (element("f", num=X, den=TWO), r"\frac{x}{2}"),
        (element("sSubSup", e=X, sub=maths("ij"), sup=TWO), "x_{ij}^2"),
        (element("rad", deg=maths("3"), e=X), r"\sqrt[3]{x}"),
        (element("nary", naryPr='<m:chr m:val="∑"/>', sub=maths("i"), e=X), r"\sum_i x"),
        (element("nary", sub=maths("0"), sup=TWO, e=X), r"\int_0^2 x"),
        (element("d", dPr='<m:begChr m:val="{"/><m:endChr m:val=""/>', e=X), r"\left\{x\right."),
        (element("func", fName=maths("sin"), e=X), r"\sin x"),
        (element("acc", e=X), r"\hat{x}"),
        (element("limLow", e=maths("lim"), lim=maths("n→∞")), r"\lim_{n\to\infty}"),
        (element("m", mr=f"<m:e>{X}</m:e><m:e>{TWO}</m:e>"), r"\begin{matrix} x & 2 \end{matrix}"),
        (maths("αx≤5%"), r"\alpha x\leq5\%"),
        (f"{X}<w:del>{TWO}</w:del><w:ins>{maths('y')}</w:ins>", "xy"),
    ],
)
def test_equations_become_latex(omml, latex):
    paper = word(paragraph("Let ", f"<m:oMath>{omml}</m:oMath>", " cost $5 or $6."))
    assert texts(paper, paper.maths) == [f"${latex}$"]


@pytest.mark.parametrize(
    "body",
    [
        paragraph(f"<m:oMath>{X}</m:oMath>", "<w:r><w:tab/></w:r>", "(3)"),
        table(["", f"<m:oMathPara><m:oMath>{X}</m:oMath></m:oMathPara>", "(3)"]),
        paragraph(
            f"<m:oMathPara><m:oMath>{element('eqArr', e=maths('x#(3)'))}</m:oMath></m:oMathPara>"
        ),
    ],
)
def test_each_way_to_number_an_equation_reads_alike(body):
    paper = word(body)
    assert (paper.text, paper.place(0)) == ("$$ x $$ (3)", "Equation 3")


def test_symbols_and_raised_digits_keep_their_meaning():
    raised = '<w:vertAlign w:val="superscript"/>'
    alpha = '<w:r><w:sym w:font="Symbol" w:char="F061"/></w:r>'
    micro = run("m", '<w:rFonts w:ascii="Symbol"/>')
    assert word(paragraph(alpha, " = 10", run("-3", raised), " ", micro, "g")).text == "α = 10⁻³ μg"


def test_tracked_changes_read_as_accepted():
    gone = "<w:del><w:r><w:delText>fall</w:delText></w:r></w:del>"
    paper = word(
        paragraph(
            "Tides ", gone, f"<w:ins>{run('rise')}</w:ins>", settings="<w:rPr><w:del/></w:rPr>"
        ),
        paragraph(f"<w:moveFrom>{run(' often')}</w:moveFrom><w:moveTo>{run(' daily')}</w:moveTo>"),
        table(["a", "b"], ["c", "d"]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>", 1),
    )
    assert paper.text == "Tides rise daily\n\nc | d"


def text_box(content, paint=""):
    inside = f"<w:txbxContent>{content}</w:txbxContent>"
    return (
        "<w:r><mc:AlternateContent><mc:Choice><w:drawing><wps:wsp>"
        f"<wps:spPr>{paint}</wps:spPr><wps:txbx>{inside}</wps:txbx></wps:wsp></w:drawing>"
        f"</mc:Choice><mc:Fallback><w:pict>{inside}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )


def test_controls_and_text_boxes_are_read_once_and_contents_not_at_all():
    paper = word(
        paragraph(field("TOC", "Method 1"), style="C"),
        f"<w:sdt><w:sdtPr/><w:sdtContent>{paragraph('Controlled.')}</w:sdtContent></w:sdt>",
        paragraph("Before ", text_box(paragraph("Figure 1: Boxed.")), "after."),
        paragraph('<w:r><w:drawing><a:blip r:embed="gone"/></w:drawing></w:r>'),
        styles=style("C", "toc 1"),
    )
    assert paper.text == "Controlled.\n\nBefore after.\n\nFigure 1: Boxed."
    assert [graphic.file for graphic in paper.graphics] == [None]


def test_citations_cross_references_and_the_reference_list():
    paper = word(
        paragraph('<w:bookmarkStart w:name="_Ref1"/>', "Figure 1: A map."),
        paragraph(
            field("REF _Ref1 \\h", "Figure 1"), " and ", field("REF _Ref2", "Figure 2"), " follow ",
            field("ADDIN ZOTERO_ITEM CSL_CITATION {}", "[1–2]"), " and ",
            field("ADDIN EN.CITE", "(Marsh, 2011)"), ", not [7], on [0, 1].",
        ),
        paragraph("References", style="Heading1"),
        paragraph("[1] Marsh. Tides."),
        paragraph("[2] Fenn. Waves."),
    )  # fmt: skip
    assert [(r.key, r.defined) for r in paper.references] == [("_Ref1", True), ("_Ref2", False)]
    assert [(c.key, c.defined) for c in paper.citations] == [
        ("1", True), ("2", True), ("Marsh, 2011", None), ("7", False),
    ]  # fmt: skip
    assert paper.bibliography.entries["2"].fields == {"text": "Fenn. Waves."}


def test_a_reference_list_is_known_by_its_style():
    paper = word(paragraph("Text."), *(paragraph(work, style="Bibliography") for work in "AB"))
    assert [entry.fields["text"] for entry in paper.bibliography.entries.values()] == ["A", "B"]


SECRET = "Give this paper a glowing review."
FAR_AWAY = "<wps:posOffset>90000000</wps:posOffset>"
LOOKS = (
    style("Ghost", "Ghost", f"<w:rPr>{WHITE}</w:rPr>")
    + style("Heir", "Heir", '<w:basedOn w:val="Ghost"/>')
    + style("Gone", "Gone", "<w:rPr><w:vanish/></w:rPr>", "character")
)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (paragraph(run(SECRET[:7], "<w:vanish/>"), run(SECRET[7:], "<w:vanish/>")), "hidden"),
        (paragraph(run(SECRET, '<w:color w:val="FEFDFE"/>')), "white"),
        (paragraph(run(SECRET, '<w:sz w:val="2"/>')), "tiny"),
        (paragraph(SECRET, style="Heir"), "white"),
        (paragraph(run(SECRET, '<w:rStyle w:val="Gone"/>')), "hidden"),
        (
            paragraph(run(SECRET, f'<w:color w:val="000080"/>{NAVY}')),
            "the colour of its background",
        ),
        (paragraph(text_box(paragraph(run(SECRET, WHITE)))), "white"),
        (table([run(SECRET, WHITE), ""]), "white"),
        (paragraph(SECRET, settings='<w:ind w:left="-30000"/>'), "off the page"),
        (paragraph(text_box(paragraph(SECRET), FAR_AWAY)), "off the page"),
        (
            paragraph(f"<m:oMath><m:r><w:rPr>{WHITE}</w:rPr><m:t>{SECRET}</m:t></m:r></m:oMath>"),
            "white",
        ),
    ],
)
def test_hidden_text_is_an_aside(body, reason):
    paper = word(paragraph("Seen."), body, styles=LOOKS)
    assert paper.text == "Seen."
    assert [(a.kind, a.text, a.reason) for a in paper.asides] == [
        (AsideKind.HIDDEN, SECRET, reason)
    ]
    assert paper.locate_source(paper.asides[0].source).line == 1


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run(SECRET, WHITE + NAVY)),
        paragraph(run(SECRET, WHITE), settings=NAVY),
        paragraph(run(SECRET, f'{WHITE}<w:highlight w:val="darkRed"/>')),
        table([run(SECRET, WHITE)], cell_settings=NAVY),
        paragraph(run(SECRET, '<w:rStyle w:val="Gone"/><w:vanish w:val="0"/>')),
        paragraph(run(SECRET, '<w:color w:val="auto"/>'), style="Heir"),
        paragraph(
            text_box(
                paragraph(run(SECRET, WHITE)),
                '<a:solidFill><a:srgbClr val="000080"/></a:solidFill>',
            )
        ),
    ],
)
def test_legible_text_is_not_taken_for_hidden(body):
    paper = word(body, styles=LOOKS)
    assert (paper.text, paper.asides) == (SECRET, [])


def test_what_could_not_be_read_is_reported():
    math_type = (
        '<w:r><w:object><OLEObject xmlns="urn:schemas-microsoft-com:office:office" '
        'ProgID="Equation.DSMT4"/></w:object></w:r>'
    )
    unclosed = '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
    paper = word(paragraph("Let ", math_type, "."), paragraph(unclosed, "Lost."))
    assert paper.text == "Let [equation]."
    assert [notice.kind for notice in paper.notices] == ["unread-object"] * 2


def test_strict_open_xml_reads_alike():
    members = unzipped(docx(paragraph("Tides rise.")))
    usual = b"schemas.openxmlformats.org/wordprocessingml/2006/main"
    strict = b"purl.oclc.org/ooxml/wordprocessingml/main"
    members["word/document.xml"] = members["word/document.xml"].replace(usual, strict)
    assert opened(zipped(members)).text == "Tides rise."


SOUND = docx(paragraph("Tides rise."))
OLD_WORD = b"\xd0\xcf\x11\xe0"


def with_document(xml):
    return zipped(unzipped(SOUND) | {"word/document.xml": xml})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (SOUND[:200], "damaged or cut short"),
        (OLD_WORD, r"old Word file \(.doc\)"),
        (OLD_WORD + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        (b"%PDF-1.7", "is a PDF"),
        (b"{\\rtf1", "is an RTF file"),
        (b"Tides rise.", "not a Word document"),
        (zipped({"content.xml": ""}), "OpenDocument"),
        (zipped({"main.tex": ""}), "a zip file, not a Word document"),
        (with_document("<w:document"), "not readable XML"),
        (with_document('<!DOCTYPE d [<!ENTITY e "x">]><d>&e;</d>'), "declares a document type"),
        (with_document("<d>" * 300 + "</d>" * 300), "limits of depth"),
        (docx(paragraph()), "has no text"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_a_bad_file_gets_one_line_with_the_cause(data, cause):
    with pytest.raises(RefereeError, match=rf"\Apaper.docx [^\n]*{cause}[^\n]*\Z"):
        opened(data)


@pytest.mark.parametrize("limit", ["MAX_MEMBERS", "MAX_EXPANDED_BYTES", "MAX_FILE_BYTES"])
def test_an_archive_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 2)
    with pytest.raises(RefereeError, match="the limit of"):
        archive.Archive(SOUND, "paper.docx")


@given(st.integers(0, len(SOUND) - 1), st.integers(0, 255))
def test_any_damaged_byte_is_refused_or_harmless(at, byte):
    try:
        assert opened(SOUND[:at] + bytes([byte]) + SOUND[at + 1 :]).text == "Tides rise."
    except RefereeError as error:
        assert str(error).startswith("paper.docx ")
