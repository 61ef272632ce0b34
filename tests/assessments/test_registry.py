import pytest
from skills_ref import validate

from referee.assessments.profiles import all_profiles
from referee.assessments.registry import all_assessments
from referee.bundle import SKILLS
from referee.rules.registry import load_rules
from referee.rules.selection import named_rules
from tests.scripted import finish
from tests.support import write_files

OWN = """\
---
name: check-units
description: Checks that each quantity has a unit.
metadata:
  edits: "true"
  passes: "2"
  author: Anonymous
---

# Units

Does every naïve quantity have its unit?

## Run it alone

Only a host reads this.
"""


def own(referee, paper):
    listed = referee("assess", "--list", paper, "--json")
    assert listed.status == 0, listed.err
    return [row for row in listed.json if row["own"]]


@pytest.mark.parametrize("folder", sorted(SKILLS.glob("check-*")), ids=lambda path: path.name)
def test_each_skill_is_valid_short_and_whole(folder):
    text = (folder / "SKILL.md").read_text(encoding="utf-8")
    assert validate(folder) == []
    assert len(text.encode()) < 8000
    for heading in ("What to look for", "What not to report", "Severity", "A good fix"):
        assert f"\n## {heading}\n" in text
    assert f"`referee assess PAPER {folder.name.removeprefix('check-')}`" in text


def test_the_list_needs_no_paper(referee):
    rows = {row["name"]: row for row in referee("assess", "--list", "--json").json}
    assert len(rows) >= 17
    assert rows["inference"]["passes"] == 3
    assert rows["figures-tables"]["needs"] == ["images"]
    assert "Reviewer 2" in referee("assess", "--list").out


@pytest.mark.parametrize("home", ["", "skills/"])
def test_an_authors_own_skill_runs_without_python(referee, paper, home):
    write_files(paper, {f"{home}check-units/SKILL.md": OWN})
    assert referee("assess", paper, "units").status == 0
    readers = [task for task in finish(referee, paper) if task["role"] == "reviewer"]
    assert len(readers) == 2
    assert "Does every naïve quantity" in readers[0]["prompt_text"]
    assert "Only a host reads this" not in readers[0]["prompt_text"]


@pytest.mark.parametrize(
    "saved",
    [
        OWN.replace("\n", "\r\n").encode("utf-8-sig"),
        OWN.encode("utf-16"),
        OWN.replace('"true"', "Yes").replace('"2"', "2").replace("edits", "Edits").encode(),
        ("\n" + OWN).encode(),
    ],
)
def test_a_skill_as_people_save_it_is_the_same_skill(referee, paper, saved):
    write_files(paper, {"check-units/SKILL.md": OWN})
    clean = own(referee, paper)
    write_files(paper, {"check-units/SKILL.md": saved})
    assert own(referee, paper) == clean
    assert (clean[0]["edits"], clean[0]["passes"]) == (True, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# No frontmatter", "between two --- lines"),
        (OWN.replace('"2"', "many"), "passes"),
        (OWN.replace("author: Anonymous", "needs: luck"), "needs"),
        (OWN.replace("author: Anonymous", "needs: sources"), "go together"),
        (OWN.replace("author: Anonymous", "passes: 3"), "passes is given twice"),
        (OWN.replace("Anonymous", "[a"), "not valid YAML"),
        (OWN.replace("Anonymous", "[" * 50 + "]" * 50), "levels"),
        (OWN + "words " * 10_000, "characters long"),
    ],
    ids=range(8),
)
def test_a_broken_skill_is_named_and_stops_only_itself(referee, paper, text, cause):
    write_files(paper, {"check-units/SKILL.md": text})
    refused = referee("assess", paper, "units")
    assert refused.status == 2
    assert "check-units/SKILL.md" in refused.err and cause in refused.err
    assert referee("assess", paper, "tone").status == 0


def test_a_paper_cannot_replace_one_of_ours(referee, paper):
    write_files(paper, {"check-proofs/SKILL.md": OWN})
    assert "rename this one" in referee("assess", paper, "proofs").err


def test_profiles_name_only_what_exists():
    names, rules = {one.name for one in all_assessments(None)}, load_rules(suite=False)
    profiles = {profile.name: profile for profile in all_profiles()}
    assert list(profiles) == ["quick", "arxiv", "standard", "editorial", "full"]
    assert set(profiles["full"].assessments) == names
    for profile in profiles.values():
        assert set(profile.assessments) <= names
        assert all(named_rules(check, rules) for check in profile.checks)


def test_profiles_and_prompts_are_shown(referee):
    assert "Panel: none" in referee("profiles", "show", "Editorial").out
    assert "did you mean arxiv" in referee("profiles", "show", "arxv").err
    for row in referee("prompts", "list", "--json").json[::7]:
        assert row["opening"] in referee("prompts", "show", row["name"]).out
    assert "try to refute" in referee("prompts", "show", "skeptic").out
    assert "Run it alone" not in referee("prompts", "show", "proofs").out
    assert referee("prompts", "show", "../../LICENSE").status == 2
