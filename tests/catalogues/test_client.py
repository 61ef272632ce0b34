import os

import pytest

from referee.catalogues import resolve_dois
from referee.catalogues.client import MAX_FAILURES_IN_A_ROW, MAX_RETRY_AFTER_SECONDS
from referee.catalogues.lookup import check_works
from tests.catalogues.server import ARXIV_ERROR, CHALLENGE, HTML, JSON, KEY, feed
from tests.catalogues.support import AUTHORS, DOI, TITLE, check, publish, verdict, work

FAULTS = [
    (500, HTML, "<h1>Error</h1>"),
    (429, HTML, "<h1>Too Many Requests</h1>"),
    (403, HTML, "<h1>Forbidden</h1>"),
    (404, HTML, "<h1>Blocked</h1>"),
    CHALLENGE,
    (200, HTML, "<html><body>Well-formed, but no feed</body></html>"),
    (200, JSON, ""),
    (200, JSON, '{"message": "maintenance"}'),
    (None, {}, "the connection drops"),
]


def test_resolves_dois_as_people_write_them(catalogues):
    catalogues.handles |= {
        "10.5555/a_b",
        "10.5555/(sici)1<2::x>3.0;2-#",
        "10.48550/arxiv.2101.00001",
    }
    good = [
        "https://doi.org/10.5555/A%5FB",
        r"doi:10.5555/a\_b.",
        "10.5555/(SICI)1<2::X>3.0;2-#",
        "10.48550/arXiv.2101.00001v2",
    ]
    expected = dict.fromkeys(good, True) | {"10.5555/none": False, "n/a": None}
    assert resolve_dois(expected) == expected


@pytest.mark.parametrize("fault", [*FAULTS, (500, JSON, '{"responseCode": 2}')])
def test_only_the_handle_services_own_404_is_false(catalogues, fault):
    catalogues.outages["doi"] = fault
    assert resolve_dois([DOI]) == {DOI: None}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("service", ["crossref", "arxiv", "openalex"])
def test_a_failed_request_is_never_not_found(catalogues, monkeypatch, service, fault):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    publish(catalogues)
    catalogues.outages[service] = fault
    absent = {"title": "Quantum gravity of garden snails", "author": "Q. Somebody"}
    failed = check(**absent)
    assert (verdict(failed), failed.failed) == ("unchecked", True)
    catalogues.outages.clear()
    assert verdict(check(**absent)) == "not-found"


@pytest.mark.parametrize("fault", [feed(), ARXIV_ERROR])
@pytest.mark.parametrize("journal", ["arXiv preprint arXiv:1901.00001", "arXiv preprint"])
def test_an_empty_feed_is_a_failure(catalogues, fault, journal):
    catalogues.post("1901.00001", TITLE, AUTHORS, 2019)
    catalogues.outages["arxiv"] = fault
    result = check(journal=journal)
    assert (verdict(result), result.failed) == ("unchecked", True)


def test_an_empty_feed_is_asked_for_again(catalogues):
    catalogues.post("1901.00001", TITLE, AUTHORS, 2019)
    catalogues.faults["arxiv"] = [feed()]
    assert verdict(check(journal="arXiv preprint")) == "confirmed"


def test_a_preprint_does_not_confirm_what_crossref_could_not_check_for_retraction(catalogues):
    catalogues.post("1901.00001", TITLE, AUTHORS, 2019)
    catalogues.outages["crossref"] = CHALLENGE
    assert verdict(check()) == "unchecked"


def test_retries_and_obeys_retry_after_up_to_a_limit(catalogues, waits):
    publish(catalogues)
    catalogues.faults["crossref"] = [
        (503, {}, ""),
        (429, {"Retry-After": "7"}, ""),
        (429, {"Retry-After": "86400"}, ""),
    ]
    assert verdict(check(doi=DOI)) == "confirmed"
    assert [wait for wait in waits if wait] == [1, 7, MAX_RETRY_AFTER_SECONDS]


def test_gives_up_on_a_service_that_is_down(catalogues):
    catalogues.outages["doi"] = CHALLENGE
    assert set(resolve_dois(f"10.5555/{n}" for n in range(30)).values()) == {None}
    assert len(catalogues.requests) == MAX_FAILURES_IN_A_ROW


def test_keeps_each_services_pace_and_batches_arxiv_ids(catalogues, waits, monkeypatch):
    monkeypatch.setattr("referee.catalogues.client.time.monotonic", lambda: 100.0)
    ids = [f"1901.{number:05}" for number in range(1, 61)]
    for one in ids:
        catalogues.post(one, TITLE, AUTHORS, 2019)
    checks = check_works([work(journal=f"arXiv:{one}") for one in ids])
    assert {verdict(one) for one in checks} == {"confirmed"}
    assert waits == [0, 3]
    waits.clear()
    publish(catalogues)
    check_works([work(doi=DOI), work(), work(year="2018")])
    assert waits == pytest.approx([0, 0.2, 1])
    waits.clear()
    catalogues.headers = {"X-Rate-Limit-Limit": "1", "X-Rate-Limit-Interval": "5s"}
    check_works([work(year="2017"), work(year="2020")])
    assert waits == [0, 5]


def test_the_cache_answers_until_it_is_old_or_damaged(catalogues, tmp_path):
    publish(catalogues)
    assert check(doi=DOI) == check(doi=DOI)
    assert len(catalogues.requests) == 1
    (file,) = (tmp_path / "cache/catalogues").iterdir()
    os.utime(file, (0, 0))
    check(doi=DOI)
    file.write_text("[{")
    assert verdict(check(doi=DOI)) == "confirmed"
    assert len(catalogues.requests) == 3


def test_works_without_a_writable_cache(catalogues, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    publish(catalogues)
    assert verdict(check(doi=DOI)) == "confirmed"


@pytest.mark.parametrize("key", [KEY, "a-wrong-key"])
def test_keys_and_addresses_reach_neither_cache_nor_message(catalogues, monkeypatch, tmp_path, key):
    monkeypatch.setenv("OPENALEX_API_KEY", key)
    monkeypatch.setenv("REFEREE_MAILTO", "anonymous@example.org")
    catalogues.index(TITLE, AUTHORS, None, 2019)
    result = check()
    assert verdict(result) == ("confirmed" if key == KEY else "unchecked")
    sent = {request.service: request.query for request in catalogues.requests}
    assert sent["openalex"]["api_key"] == key
    assert sent["crossref"]["mailto"] == "anonymous@example.org"
    kept = repr(result) + "".join(file.read_text() for file in tmp_path.rglob("*.json"))
    assert key not in kept and "example.org" not in kept


def test_a_title_stays_text_in_a_query(catalogues):
    check(title='Cats" ANDNOT au:dogs (&rows=1000')
    crossref, arxiv = catalogues.requests[:2]
    assert crossref.query["rows"] == "10"
    assert arxiv.query["search_query"].startswith('ti:"cats andnot au dogs rows 1000" OR ')
