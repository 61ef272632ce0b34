"""Finds each cited work in the catalogues, and decides what the answers prove."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime

from referee.catalogues import arxiv, crossref, openalex
from referee.catalogues.client import Client, UnavailableError
from referee.catalogues.compare import SIMILAR_TITLE, Comparison, cites_preprint, compare
from referee.catalogues.handles import doi_exists
from referee.catalogues.model import Difference, Outcome, Record, ReferenceCheck
from referee.catalogues.venues import is_listable, known_venue, same_venue, would_be_listed
from referee.manuscript.identifiers import ARXIV_DOI_PREFIX
from referee.manuscript.model import Manuscript
from referee.manuscript.works import Work, cited_works, words

DISTINCTIVE_TITLE_WORDS = 6  # shorter titles are often shared by unrelated works
MAX_EARLIER_VERSIONS = 10

_PAPER_TYPES = frozenset({"article", "inproceedings", "conference"})
_WEB_TYPES = frozenset({"online", "electronic", "www", "webpage", "software", "dataset"})
_PRIVATE = re.compile(
    r"\b(?:in prep(?:aration)?|under (?:review|submission)|in (?:review|submission)|submitted"
    r"|unpublished|(?:personal|private) comm\w*|anonymous)\b",
    re.IGNORECASE,
)
_FORTHCOMING = re.compile(r"\b(?:to appear|in press|forthcoming|accepted)\b", re.IGNORECASE)


def check_references(
    manuscript: Manuscript, progress: Callable[[str], None] | None = None
) -> list[ReferenceCheck]:
    """One check for each cited entry. This uses the network: the caller must have consent."""
    return check_works(cited_works(manuscript), progress)


def check_works(
    works: Sequence[Work], progress: Callable[[str], None] | None = None
) -> list[ReferenceCheck]:
    with closing(Client()) as client:
        preprints = _preprints(client, sorted({work.arxiv for work in works if work.arxiv}))
        checks = []
        for number, work in enumerate(works, 1):
            if progress:
                progress(f"[{number}/{len(works)}] {work.key}")
            checks.append(_Lookup(client, work, preprints.get(work.arxiv)).run())
        return checks


def _preprints(client: Client, ids: list[str]) -> dict[str, Record]:
    """In batches, since arXiv takes one request in three seconds."""
    records = []
    for start in range(0, len(ids), arxiv.BATCH):
        # Whatever is missing is asked for again by itself, and a failure is reported then.
        with suppress(UnavailableError):
            records += arxiv.by_ids(client, ids[start : start + arxiv.BATCH])
    return {record.arxiv: record for record in records}


class _Lookup:
    """The search for one work: by its identifiers, else by its description."""

    def __init__(self, client: Client, work: Work, preprint: Record | None) -> None:
        self.client = client
        self.work = work
        self.preprint = preprint
        self.wrong_identifiers: list[Difference] = []
        self.failures: list[str] = []
        self.doi_elsewhere = False
        self.nearest: Record | None = None

    def run(self) -> ReferenceCheck:
        work = self.work
        if not work.doi and not work.arxiv and (reason := _reason_not_to_send(work)):
            return _unchecked(work, reason)
        published, preprint = self._by_doi(), self._by_arxiv_id()
        if published:
            if preprint and not _is_related(preprint):
                self._wrong("arxiv", work.arxiv, preprint.record.title)
            return self._conclude(published)
        if preprint and (cites_preprint(work) or not _is_related(preprint)):
            return self._conclude(self._with_published_notices(preprint))
        found = [preprint] if preprint else []
        if not self.doi_elsewhere and (work.title or work.text):
            found += self._search(has_preprint=bool(preprint))
        best = max(found, key=self._rank, default=None)
        if best and self._is_only_a_preprint(best):
            best.verdicts["venue"] = False
        return self._conclude(best)

    def _rank(self, comparison: Comparison) -> tuple[bool, bool, int, int, float]:
        """A preprint that agrees must not hide a published record that does not."""
        return (
            comparison.shares_authors,
            comparison.record.preprint == cites_preprint(self.work),
            -len(comparison.fields(False)),
            len(comparison.fields(True)),
            comparison.title_score,
        )

    def _is_only_a_preprint(self, best: Comparison) -> bool:
        """Cited as published, in a past year of a venue whose papers Crossref lists without it."""
        past = (self.work.year or 0) < datetime.now(UTC).year - 1
        unsettled = best.record.preprint and "venue" in best.fields(None) and not best.record.doi
        searched = not (self.nearest or self.doi_elsewhere or self.failures)
        return past and unsettled and searched and self._crossref_covers_venue()

    def _ask(self, request: Callable[..., list[Record]], *arguments: object) -> list[Record]:
        try:
            return request(self.client, *arguments)
        except UnavailableError as error:
            self.failures.append(str(error))
            return []

    def _exists(self, doi: str) -> bool | None:
        try:
            return doi_exists(self.client, doi)
        except UnavailableError as error:
            self.failures.append(str(error))
            return None

    def _wrong(self, field: str, cited: str, found: str = "") -> None:
        self.wrong_identifiers.append(Difference(field, cited, found))

    def _by_doi(self) -> Comparison | None:
        work = self.work
        if not work.doi:
            return None
        if records := self._ask(crossref.by_doi, work.doi):
            comparison = compare(work, records[0])
            # A chapter may carry the DOI of its book.
            if records[0].book and same_venue(work.venue, [records[0].title]):
                comparison.verdicts = dict.fromkeys(comparison.verdicts)
            return comparison
        exists = self._exists(work.doi)
        if exists is False:
            self._wrong("doi", work.doi)
        self.doi_elsewhere = bool(exists)
        return None

    def _by_arxiv_id(self) -> Comparison | None:
        work, record = self.work, self.preprint
        if not work.arxiv:
            return None
        if record is None:
            # A gap in a feed proves nothing, but arXiv registers a DOI for every paper.
            if self._exists(ARXIV_DOI_PREFIX + work.arxiv) is False:
                self._wrong("arxiv", work.arxiv)
                return None
            record = next(iter(self._ask(arxiv.by_ids, [work.arxiv])), None)
        return self._best_version(record) if record else None

    def _best_version(self, record: Record) -> Comparison:
        """Titles and authors change between versions, and any version may be the cited one."""
        latest = compare(self.work, record)
        if record.version == 1 or not {"title", "authors"} & {*latest.fields(False)}:
            return latest
        for version in range(1, min(record.version, MAX_EARLIER_VERSIONS + 1)):
            for earlier in self._ask(arxiv.by_ids, [f"{record.arxiv}v{version}"]):
                earlier.years, earlier.updates = record.years, record.updates
                if not (comparison := compare(self.work, earlier)).fields(False):
                    return comparison
        if self.failures:
            latest.verdicts = dict.fromkeys(latest.verdicts)
        return latest

    def _with_published_notices(self, preprint: Comparison) -> Comparison:
        """A preprint falls with the paper that it became."""
        record = preprint.record
        if record.doi:
            for published in self._ask(crossref.by_doi, record.doi):
                record.updates = list(dict.fromkeys(record.updates + published.updates))
        return preprint

    def _search(self, *, has_preprint: bool) -> list[Comparison]:
        found: list[Comparison] = []
        for records in self._searches(has_preprint):
            for comparison in (compare(self.work, record) for record in records):
                if _is_same_work(self.work, comparison):
                    found.append(self._excuse(comparison))
                elif comparison.title_score >= SIMILAR_TITLE and _is_related(comparison):
                    self.nearest = self.nearest or comparison.record
            if any(self._rank(one)[:2] == (True, True) or not one.fields(False) for one in found):
                break
        best = max(found, key=self._rank, default=None)
        if best is None:
            return []
        if best.record.arxiv and best.fields(False):
            best = self._best_version(best.record)
        # Only Crossref speaks with authority of venues and retractions.
        if best.record.catalogue != crossref.CROSSREF.name and best.record.doi:
            for record in self._ask(crossref.by_doi, best.record.doi):
                best.record.updates = record.updates or best.record.updates
                found.append(self._excuse(compare(self.work, record)))
        return [best, *found]

    def _searches(self, has_preprint: bool) -> Iterator[list[Record]]:
        work = self.work
        described = [work.title, *work.authors[:3], work.venue, str(work.year or "")]
        yield self._ask(crossref.search, work.text or " ".join(filter(None, described)))
        if has_preprint or len(words(work.title)) < 2:
            return
        if work.type in _PAPER_TYPES or work.text or _names_arxiv(work):
            yield self._ask(arxiv.search, work.title)
        if openalex.api_key():
            yield self._ask(openalex.search, work.title)

    def _excuse(self, comparison: Comparison) -> Comparison:
        """A record found by search may be another printing of the work than the cited one."""
        verdicts = comparison.verdicts
        # A chapter comes again in each edition of its book.
        elsewhere = not (
            verdicts.get("venue") and (self.work.text or self.work.type in _PAPER_TYPES)
        )
        trusted = comparison.record.catalogue != openalex.OPENALEX.name
        if not trusted or (elsewhere and not self._cannot_be_both(comparison)):
            for field in ("venue", "year"):
                if verdicts.get(field) is False and (field == "venue" or not _is_future(self.work)):
                    verdicts[field] = None
            reprinted = comparison.shares_authors and not comparison.record.preprint
            if reprinted and verdicts.get("authors") is False:
                verdicts["authors"] = None
        return comparison

    def _cannot_be_both(self, comparison: Comparison) -> bool:
        """Whether a printing at the cited venue, beside the record's own, is ruled out."""
        work, record = self.work, comparison.record
        if record.preprint:
            return cites_preprint(work) and work.type in _PAPER_TYPES | {"misc"}
        if comparison.verdicts.get("venue") is not False:
            return False
        # Two conferences do not publish one paper in the same year.
        venues = [known_venue(work.venue), known_venue(record.venues[0])]
        if all(venue and venue.conference for venue in venues) and work.year in record.years:
            return True
        return self._crossref_covers_venue()

    def _crossref_covers_venue(self) -> bool:
        """Whether Crossref has other papers from the cited venue and year."""
        work = self.work
        if not (work.text or work.type in _PAPER_TYPES) or not work.venue or not work.year:
            return False
        if not is_listable(work.venue):
            return False
        if _FORTHCOMING.search(" ".join([work.note, work.venue, work.pages, work.text])):
            return False
        sample = self._ask(crossref.sample_of, work.venue, work.year)
        return any(would_be_listed(work.venue, record.venues) for record in sample)

    def _conclude(self, comparison: Comparison | None) -> ReferenceCheck:
        work = self.work
        check = _unchecked(work)
        if not (comparison and _prints_doi(work, comparison.record)):
            check.differences = list(self.wrong_identifiers)
        if comparison:
            check.record = comparison.record
            check.agreed, check.unverified = comparison.fields(True), comparison.fields(None)
            check.updates = comparison.record.updates if _is_related(comparison) else []
            check.retracted = any(update.retracts for update in check.updates)
            # The better record may be in the catalogue that did not answer.
            if not self.failures or _is_identified(work, comparison.record):
                check.differences += _differences(work, comparison)
        if check.differences:
            check.outcome = Outcome.MISMATCH
        elif comparison and ("title" in check.agreed or comparison.shares_authors):
            check.outcome = Outcome.CONFIRMED
        elif not self.failures:
            check.outcome, check.reason = self._explain_absence(comparison)
        if self.failures:
            check.failed, check.reason = True, "; ".join(dict.fromkeys(self.failures))
            if check.outcome != Outcome.MISMATCH:
                check.outcome = Outcome.UNCHECKED
        return check

    def _explain_absence(self, comparison: Comparison | None) -> tuple[Outcome, str]:
        work = self.work
        if comparison:
            return Outcome.UNCHECKED, "its identifier exists, but the record has too little detail"
        if self.doi_elsewhere:
            return Outcome.UNCHECKED, "its DOI exists, but at another agency than Crossref"
        hint = f"; the nearest title is “{self.nearest.title}”" if self.nearest else ""
        if len(words(work.title)) >= 3:
            if _names_arxiv(work) and not self.nearest:
                return Outcome.NOT_FOUND, "it is cited as an arXiv preprint, but arXiv lacks it"
            if self._crossref_covers_venue():
                reason = f"Crossref has {work.venue} for {work.year}, but not this work{hint}"
                return Outcome.NOT_FOUND, reason
        return Outcome.UNCHECKED, f"no record, but the catalogues may not cover it{hint}"


def _unchecked(work: Work, reason: str = "") -> ReferenceCheck:
    cited = work.text or work.title
    return ReferenceCheck(key=work.key, cited=cited, outcome=Outcome.UNCHECKED, reason=reason)


def _reason_not_to_send(work: Work) -> str:
    described = " ".join([work.venue, work.note, *work.authors, work.text.replace(work.title, "")])
    if work.type == "unpublished" or _PRIVATE.search(described):
        return "unpublished, so it was not sent"
    if work.type in _WEB_TYPES:
        return "web pages, software and data are not in the catalogues"
    return "" if words(work.title or work.text) else "it has neither a title nor an identifier"


def _names_arxiv(work: Work) -> bool:
    return bool({"arxiv", "corr"} & {*words(f"{work.venue} {work.note}")})


def _prints_doi(work: Work, record: Record) -> bool:
    """Whether the text has this DOI after all, broken by a line end where we did not see it."""
    printed = bool(record.doi) and "".join(words(record.doi)) in "".join(words(work.text))
    return printed and record.doi != work.doi and len(record.doi) >= len(work.doi)


def _is_future(work: Work) -> bool:
    return (work.year or 0) > datetime.now(UTC).year + 1


def _is_identified(work: Work, record: Record) -> bool:
    return record.arxiv == work.arxiv if record.arxiv else bool(work.doi) and record.doi == work.doi


def _is_related(comparison: Comparison) -> bool:
    """False when an identifier leads to an altogether different work."""
    if comparison.verdicts.get("title") is not False:
        return True
    return comparison.shares_authors or comparison.title_score >= SIMILAR_TITLE


def _is_same_work(work: Work, comparison: Comparison) -> bool:
    """Whether a search result is what the entry means, faults and all."""
    verdicts = comparison.verdicts
    if comparison.shares_authors:
        if verdicts.get("title") or comparison.same_pages:
            return True
        # The same people write similar titles, so the place and year must agree too.
        there = verdicts.get("venue") and verdicts.get("year")
        return bool(there) and comparison.title_score >= SIMILAR_TITLE
    if not verdicts.get("title"):
        return False
    if verdicts.get("venue") and verdicts.get("year"):
        return True
    # A review of a book bears the book's title.
    distinctive = len(words(work.title)) >= DISTINCTIVE_TITLE_WORDS and comparison.title_score > 95
    return distinctive and (work.type in _PAPER_TYPES or verdicts.get("authors") is not False)


def _differences(work: Work, comparison: Comparison) -> list[Difference]:
    record = comparison.record
    if not _is_related(comparison) and _is_identified(work, record):
        field, cited = ("arxiv", work.arxiv) if record.arxiv else ("doi", work.doi)
        return [Difference(field, cited, record.title)]
    authors = work.text.partition(work.title or work.text)[0] if work.text else ""
    values = {
        "title": (work.title, record.title),
        "authors": (authors.strip() or ", ".join(work.authors), ", ".join(record.authors)),
        "venue": (work.venue, "only a preprint" if record.preprint else "".join(record.venues[:1])),
        "year": (str(work.year), " or ".join(map(str, record.years))),
    }
    return [Difference(field, *values[field]) for field in comparison.fields(False)]
