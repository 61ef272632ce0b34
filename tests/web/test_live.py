"""`referee serve`, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.support import contents, edit


@pytest.fixture(autouse=True)
def opened(page, serve, paper, ids):
    page.goto(serve(paper).url)


def press(page, issue, label, part="#plan"):
    card = page.locator(f"{part} .card[data-id={issue}]")
    card.get_by_role("button", name=label, exact=True).first.click()


def submit(page, **fields):
    for name, value in fields.items():
        page.fill(f"dialog[open] [name={name}]", value)
    page.click("dialog[open] .primary")


def told(page, words):
    expect(page.locator("#toast")).to_contain_text(words)


def main_text(paper):
    return (paper / "main.tex").read_text()


def test_accept_writes_the_paper_and_undo_restores_every_byte(page, paper, ids):
    before = contents(paper)
    press(page, ids["Gain"], "Accept")
    told(page, f"Applied {ids['Gain']}.")
    assert "descent by 30\\%" in main_text(paper)
    expect(page.locator("#paper")).to_contain_text("descent by 30%")
    expect(page.locator("#group-edited")).to_contain_text(ids["Gain"])
    page.locator("#patches").get_by_role("button", name="Undo").click()
    told(page, "Undid P-01.")
    assert contents(paper) == before
    expect(page.locator("#group-accept")).to_contain_text(ids["Gain"])


def test_a_batch_leaves_out_what_was_skipped(page, paper, ids):
    press(page, ids["Gain"], "Skip")
    page.click("[data-do=accept-all]")
    told(page, f"Applied {ids['Overclaim']}.")
    assert "by 40\\%" in main_text(paper)
    assert "most tasks" in main_text(paper)


def test_the_keyboard_accepts_one_after_another_and_undoes(page, paper, ids):
    for key in "jja":
        page.keyboard.press(key)
    told(page, f"Applied {ids['Gain']}.")
    page.keyboard.press("a")
    told(page, f"Applied {ids['Overclaim']}.")
    page.keyboard.press("u")
    told(page, "Undid P-02.")
    assert "every task" in main_text(paper)


def test_an_edit_can_be_reworded_and_a_refusal_keeps_what_was_typed(page, paper, ids):
    press(page, ids["Overclaim"], "Edit")
    field = page.locator("#replacements textarea")
    expect(field).to_have_value("\\method{} has the lowest error on most tasks that we tried.")
    field.fill("Leash {has the lowest error on two tasks.")
    submit(page)
    expect(page.locator("dialog[open] .refusal")).to_contain_text("refused")
    expect(field).to_have_value("Leash {has the lowest error on two tasks.")
    field.fill("Leash has the lowest error on two tasks.")
    submit(page)
    told(page, "Applied")
    assert "\nLeash has the lowest error on two tasks.\n" in main_text(paper)


def test_a_linters_fix_is_accepted_too(page, paper):
    press(page, "L-1", "Accept")
    told(page, "Applied L-1.")
    assert "the the" not in (paper / "sections/experiments.tex").read_text()


def test_reply_resolve_triage_and_reopen(referee, page, paper, ids):
    def issue(title):
        return referee("issues", paper, ids[title], "--json").json[0]

    press(page, ids["Leak"], "Reply")
    submit(page, text="We kept a validation set.")
    expect(page.locator("#plan .remark")).to_contain_text("We kept a validation set.")
    press(page, ids["Leak"], "Resolve")
    submit(page, text="Tuned again.")
    expect(page.locator("#settled")).to_contain_text("Tuned again.")
    assert issue("Leak")["status"] == "resolved"
    press(page, ids["Gain"], "Triage")
    page.select_option("dialog[open] [name=bucket]", "drop")
    submit(page, reason="It is the median.")
    expect(page.locator("#set_aside")).to_contain_text("It is the median.")
    assert (issue("Gain")["status"], issue("Gain")["severity"]) == ("dropped", "major")
    refuted = page.locator("#set_aside .card", has_text="Stochastic gradients are missing.")
    refuted.locator("summary").first.click()
    refuted.get_by_role("button", name="Reopen").click()
    expect(page.locator("#plan")).to_contain_text("Stochastic gradients are missing.")


def test_a_selection_with_maths_becomes_the_authors_own_issue(referee, page, paper):
    lemma = page.locator("#paper p", has_text="Lemma 1. Under")
    lemma.scroll_into_view_if_needed()
    expect(lemma.locator(".katex").first).to_be_visible()
    lemma.select_text()
    page.get_by_role("button", name="Add an issue").click()
    submit(page, summary="State the cap.")
    told(page, "Saved I-09.")
    added = referee("issues", paper, "I-09", "--json").json[0]
    assert added["location"]["place"] == "Lemma 1"
    assert "\\eta \\leq 1/L" in added["evidence_quote"]


def test_source_shows_the_line_and_links_to_an_editor(page, paper, ids):
    press(page, ids["Gain"], "Source")
    expect(page.locator("#lines .current")).to_contain_text("by 40\\%")
    assert page.get_attribute("#editor", "href") == f"vscode://file{paper}/main.tex:20"


def test_the_page_follows_an_edit_made_elsewhere(page, paper):
    edit(paper / "main.tex", "We have not studied", "Nobody has studied")
    expect(page.locator("#paper")).to_contain_text("Nobody has studied", timeout=15000)
