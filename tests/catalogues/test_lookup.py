import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.catalogues.compare import compare
from referee.catalogues.model import Record
from referee.catalogues.venues import same_venue
from tests.catalogues.server import KEY
from tests.catalogues.support import AUTHORS, DOI, TITLE, VENUE, check, publish, verdict, work

NEURIPS = "Advances in Neural Information Processing Systems 32"


@pytest.mark.parametrize("doi", [DOI, ""])
@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"author": r"M{\"u}ller, J. and de la Pe\~{n}a, A. and Li, W."}, "confirmed"),
        ({"author": "Mueller J and Pena A and Li W"}, "confirmed"),
        ({"author": "J. Muller, A. de la Pena, and W. Li"}, "confirmed"),
        ({"author": "Müller, Jr., Jörg and others"}, "confirmed"),
        ({"author": "J. Müller et al."}, "confirmed"),
        ({"title": "{T}idal Mixing in Shallow Estuaries Under Strong Wind."}, "confirmed"),
        ({"title": f"{TITLE}: a review"}, "confirmed"),
        ({"journal": "J. Phys. Oceanogr."}, "confirmed"),
        ({"journal": "JPO"}, "confirmed"),
        ({"year": "2018"}, "confirmed"),
        ({"title": TITLE.replace("strong", "weak")}, "mismatch: title"),
        ({"author": "Q. Somebody and R. Nobody"}, "mismatch: authors"),
        ({"author": "Jörg Müller and Wei Li"}, "mismatch: authors"),
        ({"author": "Wei Li and Jörg Müller and Ana de la Peña"}, "mismatch: authors"),
        ({"author": " and ".join([*AUTHORS, "Q. Somebody"])}, "mismatch: authors"),
        ({"journal": "Marine Geology"}, "mismatch: venue"),
        ({"year": "2009"}, "mismatch: year"),
    ],
)
def test_spelling_is_forgiven_and_faults_are_named(catalogues, doi, changes, expected):
    publish(catalogues)
    catalogues.publish("10.5555/other", "Sand", ["Z. Nobody"], "Marine Geology", 2019)
    assert verdict(check(doi=doi, **changes)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"J. Müller, A. de la Peña, and W. Li. {TITLE}. {VENUE}, 49:101–120, 2019.", "confirmed"),
        (f"Müller, J., de la Peña, A., & Li, W. (2019). {TITLE}. {VENUE}, 49, 101.", "confirmed"),
        (f"J. Muller et al., “{TITLE},” J. Phys. Oceanogr., vol. 49, 2019.", "confirmed"),
        (f"Müller J, de la Peña A, Li W. {TITLE}. J Phys Oceanogr. 2019;49:101-20.", "confirmed"),
        ("J. Müller, A. de la Peña, and W. Li, J. Phys. Oceanogr. 49, 101 (2019).", "confirmed"),
        (f"J. Müller et al., J. Phys. Oceanogr. 49 (2019), https://doi.org/{DOI}.", "confirmed"),
        (f"J. Müller, A. de la Peña, and W. Li, {TITLE}, {VENUE}, 49 (2019).", "confirmed"),
        (f"J. Müller and W. Li, in Some Large Ocean Meeting, 2019, doi:{DOI}.", "confirmed"),
        (f"———, {TITLE}, {VENUE}, 49 (2019), doi:{DOI}.", "confirmed"),
        (f"J. Müller et al. {TITLE}. {VENUE}, 2019. doi:10.5555/ tides.1", "confirmed"),
        (f"J. Müller et al. {TITLE}. {VENUE}, 2019. doi:10.5555/ti des.1", "confirmed"),
        (f"J. Müller et al. {TITLE}. {VENUE}, 2019. doi:10.5555/tides.12", "mismatch: doi"),
        (f"Q. Somebody and R. Nobody, Gravity of garden snails, {VENUE}, 2019.", "not-found"),
        (f"Q. Somebody and R. Nobody. {TITLE}. {VENUE}, 2019.", "mismatch: authors"),
        (f"J. Müller et al. {TITLE}. {VENUE}, 2009.", "mismatch: year"),
        (f"Q. Somebody. Quantum gravity of garden snails. {VENUE}, 2019.", "not-found"),
        (f"Q. Somebody. Quantum gravity of garden snails. 2019. doi:{DOI}", "mismatch: doi"),
        ("Q. Somebody. Quantum gravity of garden snails. Small Press, 2019.", "unchecked"),
    ],
)
def test_free_text(catalogues, text, expected):
    publish(catalogues)
    assert verdict(check(text=text)) == expected


def test_a_dead_doi_is_a_mismatch_that_offers_the_right_one(catalogues):
    publish(catalogues)
    result = check(doi="10.5555/tides.2")
    assert (verdict(result), result.record.doi) == ("mismatch: doi", DOI)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"journal": "arXiv preprint arXiv:1901.00001"}, "confirmed"),
        ({"journal": "CoRR", "volume": "abs/1901.00001"}, "confirmed"),
        ({"journal": "", "doi": "10.48550/arXiv.1901.00001v2"}, "confirmed"),
        ({"journal": NEURIPS, "eprint": "1901.00001", "year": "2021"}, "confirmed"),
        ({"journal": "", "eprint": "1901.00001", "title": "Stirred by storms"}, "confirmed"),
        ({"journal": "arXiv:1901.09999"}, "mismatch: arxiv"),
        ({"journal": "arXiv:1913.00001"}, "mismatch: arxiv"),
        ({"journal": "arXiv:1501.00001"}, "mismatch: arxiv"),
        ({"journal": "arXiv preprint", "title": "Gravity of garden snails"}, "not-found"),
    ],
)
def test_preprints(catalogues, changes, expected):
    catalogues.post("1901.00001", "Stirred by storms", AUTHORS, 2019)
    catalogues.post("1901.00001", TITLE, AUTHORS, 2019, version=2)
    assert verdict(check(**changes)) == expected


@pytest.mark.parametrize(
    "changes",
    [
        {"type": "misc", "doi": "10.5281/zenodo.1"},
        {"type": "book", "journal": ""},
        {"type": "phdthesis", "journal": ""},
        {"type": "online", "url": "https://example.org"},
        {"type": "inproceedings", "journal": NEURIPS},
        {"journal": "Bulletin of a Small Society"},
        {"type": "inproceedings", "journal": "ICML Workshop on Seas"},
        {"year": "1950"},
        {"note": "In press"},
    ],
)
def test_what_the_catalogues_do_not_cover_raises_no_alarm(catalogues, changes):
    catalogues.handles.add("10.5281/zenodo.1")
    catalogues.publish("10.5555/a", "Sand", ["Z. Nobody"], VENUE, 2019)
    catalogues.publish("10.5555/b", "Nets", ["Z. Nobody"], NEURIPS, 2019)
    catalogues.publish("10.5555/c", "Trees", ["Z. Nobody"], "Proceedings of ICML", 2019)
    result = check(**changes)
    assert (verdict(result), result.failed) == ("unchecked", False)


def test_a_review_of_a_book_is_not_the_book(catalogues):
    catalogues.publish("10.5555/review", TITLE, ["Z. Nobody"], "Book Reviews", 2020)
    assert verdict(check("book", journal="")) == "unchecked"


def test_a_preprint_does_not_hide_a_fault_in_the_published_details(catalogues):
    publish(catalogues)
    catalogues.post("1901.00001", TITLE, AUTHORS, 2019)
    assert verdict(check(year="2015")) == "mismatch: year"
    assert verdict(check(year="2015", eprint="1901.00001")) == "mismatch: year"


def test_a_preprint_cited_as_published(catalogues):
    catalogues.publish("10.5555/a", "Sand", ["Z. Nobody"], VENUE, 2019)
    catalogues.post("1901.00001", TITLE, AUTHORS, 2019, comment="Accepted at NeurIPS 2019")
    assert verdict(check()) == "mismatch: venue"
    assert "venue" in check(journal=NEURIPS).agreed
    assert "venue" in check(journal="ICML").unverified


def test_a_later_journal_version_does_not_contradict_the_conference_paper(catalogues):
    publish(catalogues)
    result = check("inproceedings", journal=NEURIPS, year="2015")
    assert (verdict(result), result.unverified) == ("confirmed", ["venue", "year"])


@pytest.mark.parametrize(
    "changes",
    [
        {"type": "unpublished"},
        {"journal": "Submitted"},
        {"text": "A. B. New idea. In preparation."},
    ],
)
def test_unpublished_work_is_not_sent(catalogues, changes):
    assert verdict(check(**changes)) == "unchecked"
    assert catalogues.requests == []


@pytest.mark.parametrize(
    ("kinds", "retracted", "notices"),
    [
        (["retraction", "retraction", "correction"], True, 1),
        (["expression_of_concern"], False, 1),
        (["correction"], False, 0),
    ],
)
@pytest.mark.parametrize("changes", [{"doi": DOI}, {}, {"journal": "arXiv:1901.00001"}])
def test_retractions(catalogues, changes, kinds, retracted, notices):
    publish(catalogues, updated_by=[{"type": kind, "DOI": "10.5555/notice"} for kind in kinds])
    catalogues.post("1901.00001", TITLE, AUTHORS, 2019, doi=DOI)
    result = check(**changes)
    assert (result.retracted, len(result.updates)) == (retracted, notices)


def test_a_publishers_markup_and_retraction_prefix_are_no_part_of_the_title(catalogues):
    title = "RETRACTED: CO<sub>2</sub> &amp; <i>α</i>-decay"
    catalogues.publish(DOI, title, AUTHORS, VENUE, 2019)
    result = check(doi=DOI, title=r"CO$_2$ and $\alpha$ decay")
    assert (verdict(result), result.retracted, result.unverified) == ("confirmed", True, [])


def test_openalex_alone_does_not_retract(catalogues, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    catalogues.index(TITLE, AUTHORS, VENUE, 2019, is_retracted=True)
    result = check()
    assert (verdict(result), result.retracted, len(result.updates)) == ("confirmed", False, 1)


@pytest.mark.parametrize(
    ("cited", "found", "expected"),
    [
        ("Proc. Natl. Acad. Sci.", "Proceedings of the National Academy of Sciences", True),
        ("Phys. Rev. Lett.", "Physical Review Letters", True),
        ("NIPS", NEURIPS, True),
        ("ECCV", "Computer Vision – ECCV 2020", True),
        ("ICML", "2023 IEEE/CVF Conference on Computer Vision and Pattern Recognition", False),
        ("Science", "Nature", False),
        ("Nature", "Nature Communications", None),
        ("Proc. of POPL", "Proceedings of the ACM on Programming Languages", None),
        ("Advances in Cryptology", "Lecture Notes in Computer Science", None),
    ],
)
def test_venues(cited, found, expected):
    assert same_venue(cited, [found]) is expected


@given(st.text(max_size=60), st.text(max_size=40), st.text(max_size=30))
def test_no_entry_conflicts_with_its_own_record(title, author, venue):
    cited = work(title=title, author=author, journal=venue)
    record = Record(
        catalogue="", title=cited.title, authors=cited.authors, venues=[cited.venue], years=[2019]
    )
    assert compare(cited, record).fields(False) == []
    assert "title" in compare(work(text=f"x {author} {title} {venue}"), record).verdicts
