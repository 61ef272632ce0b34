import re
import string
import tomllib

import docx
import pytest
from markdown_it import MarkdownIt

from referee.reports.plan.phrases import LANGUAGES, language_code
from tests.flaws import EVERY_TASK, GAIN, TUNING
from tests.reports.reviews import FINDINGS, HOSTILE, SEEDS, TABLE_ROW, hostile_review, reviewed
from tests.scripted import finding, finish
from tests.support import edit, latex, write_files

CODES = sorted(path.stem for path in LANGUAGES.glob("*.toml"))


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")


def plan(referee, paper, *options):
    """The text plan's parts by title, each on one line. The opening's title is the verdict."""
    outcome = referee("report", paper, *options)
    assert outcome.status == 0, outcome.err
    parts = (part.partition("\n") for part in outcome.out.split("\n\n"))
    return {
        re.sub(r"  .*| \(\d+\)", "", title): " ".join(re.sub(r"(?m)^ +\|", "", text).split())
        for title, _, text in parts
    }


def test_each_issue_is_under_what_it_asks_of_the_author(referee, paper):
    ids = reviewed(referee, paper)
    parts = plan(referee, paper)
    listed = {title: re.findall(r"[IL]-\d+", text) for title, text in parts.items()}
    assert {title: found for title, found in listed.items() if found} == {
        "DECISIONS ONLY YOU CAN MAKE": [ids["Proof"], ids["Rate"]],
        "EDITS READY TO ACCEPT": [ids["Gain"], ids["Overclaim"]],
        "NEEDS NEW WORK": [ids["Leak"]],
        "MINOR POINTS": [ids["Seeds"]],
        "NITS": [ids["Wording"]],
        "FROM THE LINTERS": ["L-1"],
    }
    assert f"referee accept {paper / 'main.tex'}" in parts["NEXT"]


def test_one_cause_is_one_card_with_its_sites_and_what_falls(referee, paper):
    reviewed(referee, paper)
    parts = plan(referee, paper)
    assert "7 open issues come down to 6 problems" in parts["NOT_READY_CLAIMS"]
    card = parts["DECISIONS ONLY YOU CAN MAKE"]
    assert "sections/method.tex:33" in card
    assert "Section 3, main.tex:27" in card
    assert "Falls with it: Theorem 1 To do: Which rate?" in card
    assert f"“{EVERY_TASK}”" in parts["EDITS READY TO ACCEPT"]
    assert f"Table 1, sections/experiments.tex:16: “{TABLE_ROW}”" in parts["EDITS READY TO ACCEPT"]


def test_two_hundred_issues_fit_on_a_page_and_all_shows_them(referee, tmp_path):
    sentences = [f"The method wins on data set number {n} by a mile." for n in range(200)]
    paper = write_files(tmp_path, {"main.tex": latex("\n\n".join(sentences))})
    severities = ["blocker", "major", "major", "minor", "nit"]
    findings = [
        finding(text, f"Fault {n}. " + "Long words. " * 80, severities[n % 5], title=f"Fault {n}")
        for n, text in enumerate(sentences)
    ]
    assert len(reviewed(referee, paper, findings=findings)) == 200
    page = referee("report", paper).out
    assert len(page.splitlines()) <= 80
    assert "200 open issues: 40 blockers, 80 major, 40 minor, 40 nits." in page
    assert referee("report", paper, "--all").out.count("To do:") == 200


def test_no_review_does_not_look_clean(referee, paper):
    opening = plan(referee, paper)["NOT_READY_INCOMPLETE_REVIEW"]
    assert "has not been reviewed" in opening
    assert "No issue is open" not in opening
    assert not (paper / ".referee").exists()


def test_an_unfinished_or_failed_review_does_not_look_clean(referee, paper):
    referee("panel", "start", paper)
    assert "run 1 has not finished" in plan(referee, paper)["NOT_READY_INCOMPLETE_REVIEW"]
    finish(referee, paper, reviewer=lambda task, items: None)
    opening = plan(referee, paper)["NOT_READY_INCOMPLETE_REVIEW"]
    assert "no answer to" in opening
    assert "No issue is open" not in opening


def test_it_says_what_was_not_checked_and_what_was_confirmed(referee, paper):
    notes = {"not_checked": ["The code."], "confirmed": ["Lemma 1 holds."], "report": "Fine work."}
    options = ("--tier", "in-context", "--no-verify")
    reviewed(referee, paper, *options, reviewer=lambda task, items: {"issues": FINDINGS, **notes})
    parts = plan(referee, paper)
    for phrase in ("not independent", "No skeptic", "references", "not compiled", "The code."):
        assert parts["NOT CHECKED"].count(phrase) >= 1
    assert parts["CHECKED AND CONFIRMED"] == "- Lemma 1 holds."
    assert "Fine work." in parts.values()


def test_an_assessment_says_for_itself_what_it_could_not_check(referee, paper):
    assert referee("assess", paper, "references", "--tier", "subagents").status == 0
    finish(referee, paper, reviewer=lambda task, items: {"issues": []})
    parts = plan(referee, paper)
    assert "needs --online" in parts["NOT CHECKED"]
    assert "did not look up" not in parts["NOT CHECKED"]
    assert "the panel has not reviewed" in parts["NOT_READY_INCOMPLETE_REVIEW"]


def test_reviewers_who_do_not_overlap_mean_that_more_is_likely(referee, paper):
    left = [finding(quote) for quote in (GAIN, EVERY_TASK, TUNING)]

    def reviewer(task, items):
        return {"issues": [left.pop()] if left else []}

    reviewed(referee, paper, reviewer=reviewer)
    assert "at least 3 more serious issues" in plan(referee, paper)["NOT_READY_CLAIMS"]


def test_an_edit_that_was_made_or_no_longer_fits_is_not_offered(referee, paper):
    ids = reviewed(referee, paper)
    referee("accept", paper, ids["Gain"])
    edit(paper / "main.tex", "on every task", "on two tasks")
    parts = plan(referee, paper)
    assert "EDITS READY TO ACCEPT" not in parts
    assert re.findall(r"I-\d+", parts["EDITED, NOT YET CONFIRMED"]) == [
        ids["Gain"],
        ids["Overclaim"],
    ]


def test_an_edit_that_still_fits_is_offered_after_a_change_beside_it(referee, paper):
    ids = reviewed(referee, paper)
    edit(paper / "main.tex", "lowers the mean", "cuts the mean")
    assert ids["Gain"] in plan(referee, paper)["EDITS READY TO ACCEPT"]


def test_a_second_review_says_what_became_of_each_issue(referee, paper):
    ids = reviewed(referee, paper, findings=FINDINGS[2:4])
    referee("accept", paper, ids["Gain"])
    referee("close", paper)
    closure = {"id": ids["Gain"], "reason": "Read.", "met": True}
    closure["snippets"] = [GAIN.replace("40", "30")]
    finish(referee, paper, closer=lambda task, items: {"closures": [closure]})
    edit(paper / "main.tex", "We have not studied", "We have never studied")
    reviewed(referee, paper, findings=[finding(SEEDS)])
    parts = plan(referee, paper)
    assert (
        f"1 fixed ({ids['Gain']}); 1 still open ({ids['Leak']}); 0 came back; 1 new (I-03)"
    ) in next(iter(parts.values()))
    assert "read only" in parts["NOT CHECKED"]


def test_a_word_file_has_no_line_numbers(referee, tmp_path):
    document = docx.Document()
    document.add_heading("Results")
    document.add_paragraph(f"Our method {EVERY_TASK}.")
    document.save(tmp_path / "paper.docx")
    reviewed(referee, tmp_path / "paper.docx", findings=[finding(EVERY_TASK, "Too strong.")])
    parts = plan(referee, tmp_path / "paper.docx")
    assert f"Results: “{EVERY_TASK}”" in parts["OTHER FIXES"]
    assert "paper.docx:" not in parts["OTHER FIXES"]
    assert "--output review.docx" in parts["NEXT"]


def test_hostile_text_stays_text_in_the_terminal_and_in_markdown(referee, tmp_path):
    paper = hostile_review(referee, tmp_path)
    assert not re.search("[\x1b\r\u202e]", referee("report", paper, "--all").out)
    markdown = referee("report", paper, "--all", "--format", "md").out
    tokens = MarkdownIt().parse(markdown)
    kinds = {child.type for token in tokens for child in (token, *(token.children or ()))}
    assert not kinds & {"html_inline", "html_block", "link_open", "image", "fence"}
    assert HOSTILE[:20] in "".join(c.content for t in tokens for c in t.children or ())


def test_the_phrases_follow_the_language_of_the_review(referee, paper):
    reviewed(referee, paper, "--language", "Simplified Chinese")
    assert "只有您能做的决定" in plan(referee, paper)
    assert "NEXT" in plan(referee, paper, "--language", "en")
    unknown = referee("report", paper, "--language", "Klingon")
    assert "\nNEXT\n" in unknown.out
    assert "no phrases in Klingon" in unknown.err


@pytest.mark.parametrize(
    ("name", "code"),
    [("zh_CN", "zh"), ("中文", "zh"), ("DEUTSCH", "de"), ("español", "es"), ("nl-DE", None)],
)
def test_a_language_is_known_by_code_or_name(name, code):
    assert language_code(name) == code


@pytest.mark.parametrize("code", CODES)
def test_every_language_has_every_phrase_with_the_same_blanks(code):
    def blanks(language):
        table = tomllib.loads((LANGUAGES / f"{language}.toml").read_text(encoding="utf-8"))
        del table["names"]
        return {
            (group, key): {field for _, field, _, _ in string.Formatter().parse("".join(text))}
            - {None}
            for group, phrases in table.items()
            for key, text in phrases.items()
        }

    assert blanks(code) == blanks("en")
