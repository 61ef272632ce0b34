"""The report as a file, in a browser."""

import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.reports.reviews import MARKUP, hostile_review


@pytest.fixture
def visit(referee, page, tmp_path):
    def open_report(paper):
        referee("report", paper, "--output", tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())

    return open_report


def shown(page, part):
    cards = page.locator(f"{part} .card:not([hidden])")
    return sorted(cards.evaluate_all("cards => cards.map(card => card.dataset.id)"))


def test_it_loads_nothing_and_sets_the_maths(page, visit, paper, ids):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    visit(paper)
    page.locator("#paper .display").first.scroll_into_view_if_needed()
    expect(page.locator("#paper .display .katex").first).to_be_visible()
    assert page.evaluate("document.fonts.load('1em KaTeX_Main').then(fonts => fonts.length)")
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    policy = page.locator("[http-equiv]").get_attribute("content")
    assert "default-src 'none'" in policy
    assert "connect-src 'none'" in policy


def test_filters_narrow_the_plan_the_margin_and_the_marks(page, visit, paper, ids):
    visit(paper)
    everything = shown(page, "#plan")
    for severity in ("major", "minor", "nit"):
        page.uncheck(f"[name=severity][value={severity}]")
    assert shown(page, "#plan") == shown(page, "#paper") == [ids["Proof"]]
    expect(page.locator("mark:not(.muted)")).to_have_count(1)
    expect(page.locator("#group-accept")).to_be_hidden()
    page.click("#filtered")
    assert shown(page, "#plan") == everything
    page.select_option("[name=kind]", "accept")
    assert shown(page, "#plan") == [ids["Gain"], ids["Overclaim"]]
    expect(page.locator("mark.fault")).to_have_count(2)
    expect(page.locator("td mark:not(.fault, .muted)").first).to_have_text("Huber loss")
    page.select_option("[name=kind]", "")
    page.fill("[name=words]", "VAGUE fragile")
    assert shown(page, "#plan") == [ids["Wording"]]
    expect(page.locator(f"#plan-{ids['Wording']}")).to_be_visible()


def test_the_keyboard_leads_from_a_card_to_its_passage(page, visit, paper, ids):
    visit(paper)
    for key in "jjjkp":
        page.keyboard.press(key)
    expect(page.locator("mark.current")).to_contain_text("by 40%")
    expect(page.locator("mark.current")).to_be_in_viewport()
    expect(page.locator(f"#note-{ids['Gain']} > summary")).to_be_focused()
    expect(page.locator(".margin .current ins")).to_have_text("30")
    page.go_back()
    expect(page.locator(f"#plan-{ids['Gain']}")).to_be_in_viewport()


def test_a_marked_passage_opens_its_note_with_each_verdict(page, visit, paper, ids):
    visit(paper)
    page.locator("mark", has_text="keep the one").click()
    note = page.locator(f"#note-{ids['Leak']}")
    note.get_by_text("Upheld by 3 of 3 skeptics").click()
    expect(note.get_by_text("I checked the table.").locator("visible=true")).to_have_count(3)


def test_the_record_says_what_was_set_aside_and_why(page, visit, paper, ids):
    visit(paper)
    expect(page.locator("#set_aside")).to_contain_text("The cited paper says that it is.")
    expect(page.locator("#set_aside")).to_contain_text("The paper says so itself.")
    expect(page.locator("#rejected")).to_contain_text("a sentence that the paper never had")


def test_narrow_dark_and_printed(page, visit, paper, ids):
    visit(paper)
    page.set_viewport_size({"width": 340, "height": 700})
    page.evaluate("typeset(document)")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 25, 28)")
    page.reload()
    printed = pypdfium2.PdfDocument(page.pdf())
    text = " ".join(sheet.get_textpage().get_text_range() for sheet in printed)
    assert "The deviations are not given." in text
    assert "Robust Estimation" in text
    assert "\\alpha" not in text


@pytest.mark.parametrize("live", [False, True])
def test_hostile_text_stays_text(referee, page, visit, serve, tmp_path, live):
    paper = hostile_review(referee, tmp_path / "paper")
    if live:
        page.goto(serve(paper).url)
        page.locator("#plan").get_by_role("button", name="Source").click()
        expect(page.locator("#lines .current")).to_contain_text(MARKUP)
        page.keyboard.press("Escape")
        page.locator("#plan").get_by_role("button", name="Accept").click()
        expect(page.locator("#patches")).to_contain_text(MARKUP)
    else:
        visit(paper)
    page.evaluate("typeset(document)")
    assert page.locator("img, main script, a[href^=javascript], [onerror]").count() == 0
    for part in ("#paper .text", "#plan .headline", ".judged", ".report", "#rejected", ".diff"):
        expect(page.locator(part, has_text=MARKUP).first).to_be_attached()
    expect(page.locator(".report .math[title]").last).to_have_text(r"$<b>\oops</b>$")
    assert "{{ 7 * 7 }}" in page.locator(".report").first.inner_text()
