from referee.catalogues.lookup import check_works
from referee.manuscript.model import Entry
from referee.manuscript.sourcemap import SourceSpan
from referee.manuscript.works import read_work

DOI = "10.5555/tides.1"
TITLE = "Tidal mixing in shallow estuaries under strong winds"
AUTHORS = ["Jörg Müller", "Ana de la Peña", "Wei Li"]
VENUE = "Journal of Physical Oceanography"
FIELDS = {"title": TITLE, "author": " and ".join(AUTHORS), "journal": VENUE, "year": "2019"}


def publish(catalogues, **more):
    catalogues.publish(DOI, TITLE, AUTHORS, VENUE, 2019, volume="49", page="101-120", **more)


def work(type="article", **changes):
    fields = changes if "text" in changes else FIELDS | changes
    kind = "" if "text" in changes else type
    return read_work("key", Entry("key", SourceSpan("refs.bib", 0, 0), kind, fields))


def check(type="article", **changes):
    return check_works([work(type, **changes)])[0]


def verdict(check):
    """As "confirmed" or "mismatch: year"."""
    fields = ", ".join(difference.field for difference in check.differences)
    return f"{check.outcome}: {fields}" if fields else str(check.outcome)
