import ctypes

import pypdfium2 as pdfium
from pypdfium2 import raw

from referee.findings import Finding, Severity, Site
from referee.manuscript.model import Location
from referee.manuscript.pdf import read_pages
from referee.reports.pdf import annotated_pdf
from tests.formats.pdf_builder import PROSE, lines, pdf, read, text

ORIGINAL = pdf(lines(72, 300, PROSE[:2]), lines(72, 600, PROSE[2:]))
PAPER = read_pages(ORIGINAL, "paper.pdf").manuscript


def span_of(quote, paper=PAPER):
    return paper.text.index(quote), paper.text.index(quote) + len(quote)


def finding(span, **fields):
    return Finding(
        severity=Severity.MAJOR,
        section="",
        summary="Hourly is too rare (σ ≥ 2) \\ 𝛼.",
        evidence_quote="once a day",
        close_criterion="Say why.",
        raised_by=["lens"],
        span=span,
        **fields,
    )


def annotations(data):
    """Each one's page, the text under it, and its note."""
    found = []
    for number, page in enumerate(pdfium.PdfDocument(data), 1):
        for index in range(raw.FPDFPage_GetAnnotCount(page)):
            annotation = raw.FPDFPage_GetAnnot(page, index)
            note, quad, under = (ctypes.c_ushort * 500)(), raw.FS_QUADPOINTSF(), []
            length = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", note, 1000)
            for at in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, at, quad)
                box = quad.x3, quad.y3 + 3, quad.x2, quad.y2 - 3
                under.append(page.get_textpage().get_text_bounded(*box).strip())
            found.append((number, " ".join(under), bytes(note)[: length - 2].decode("utf-16-le")))
            raw.FPDFPage_CloseAnnot(annotation)
    return found


def test_a_passage_is_highlighted_across_lines_and_the_text_is_untouched():
    quote = "whole of a season, so that"
    copy = annotated_pdf(PAPER, {"I-01": finding(span_of(quote), title="Sampling")}, ORIGINAL)
    note = "I-01 (major): Sampling\n\nHourly is too rare (σ ≥ 2) \\ 𝛼.\n\nTo close: Say why."
    assert annotations(copy) == [(1, quote, note)]
    assert read_pages(copy, "paper.pdf").manuscript.text == PAPER.text


def test_each_page_and_each_further_site_gets_its_highlight():
    site = Site("sensors", PAPER.locate(0, 1), span_of("sensors"))
    issue = finding(span_of("temperature and the humidity"), sites=[site])
    found = annotations(annotated_pdf(PAPER, {"I-01": issue}, ORIGINAL))
    assert [each[:2] for each in found] == [
        (1, "temperature and"),
        (1, "sensors"),
        (2, "the humidity"),
    ]


def test_an_issue_whose_passage_is_gone_is_still_noted():
    place = Location("paper.pdf", 1, 1, 1, 2, page=9)
    issues = {"I-01": finding(None), "I-02": finding(None, location=place)}
    first, second = annotations(annotated_pdf(PAPER, issues, ORIGINAL))
    assert (first[0], second[0]) == (1, 2)
    assert first[2].endswith("Not in the visible text: “once a day”")


def test_a_span_in_another_reading_of_the_paper_is_found_by_its_words():
    other = read(text(72, 740, "A new opening line.") + lines(72, 700, PROSE))
    quote = "slow drifts could be told from the daily swing"
    copy = annotated_pdf(other, {"I-01": finding(span_of(quote, other))}, ORIGINAL)
    assert annotations(copy)[0][:2] == (1, quote)
