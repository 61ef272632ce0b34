import json

from benchmarks.assessments.__main__ import table, try_case
from benchmarks.assessments.cases import load_cases, spans_of, write_paper
from benchmarks.quality.asking import Dictated
from referee.assessments.registry import all_assessments
from referee.hosts.crew import Crew
from referee.manuscript.cited_sources import read_source
from tests.scripted import finding

CASES = {case.label: case for case in load_cases()}


def scored(folder, label, *findings):
    crew = Crew(Dictated({"issues": findings}))
    return try_case(CASES[label], folder, None, crew, judged=False)


def test_every_assessment_has_a_case_of_each_kind():
    kinds = {(case.assessment, bool(case.faults)) for case in CASES.values()}
    assert kinds == {(one.name, fires) for one in all_assessments(None) for fires in (True, False)}


def test_every_expected_passage_is_in_its_paper(tmp_path, shared_data):
    for case in CASES.values():
        text = read_source(write_paper(case, tmp_path / "case", shared_data)).text
        assert all(spans_of([passage], text) for fault in case.faults for passage in fault)


def test_a_fault_is_found_only_by_a_quote_on_its_passage(tmp_path):
    hit, miss = finding("Our revolutionary scheduler is a"), finding("It lowers the median wait")
    score = scored(tmp_path, "tone/hype-and-scorn", hit, miss)
    assert (score.found, score.others, score.passed, score.calls) == (1, 1, False, 1)
    assert "| tone | hype-and-scorn | fire | 1 of 2 | 1 | readers | no |" in table([score])
    assert len(json.loads((tmp_path / "result.json").read_bytes())["issues"]) == 2


def test_a_nit_spoils_a_quiet_case_only_for_style(tmp_path):
    nit = finding("Grades and attendance did not change", severity="nit")
    assert scored(tmp_path, "recommendations/proportionate", nit).passed
    nit = finding("Most users ask for the same tiles", severity="nit")
    assert not scored(tmp_path, "concision/tight", nit).passed
    assert not scored(tmp_path, "concision/tight", finding("These words are not in it")).passed
