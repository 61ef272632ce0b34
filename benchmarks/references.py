"""Measures reference checking against simulated catalogues, served on loopback.

    python -m benchmarks.references DATA [--show]

DATA holds `references/dev_public.jsonl` (HALLMARK) and `papers/`. No real catalogue is asked,
so this measures the comparison of fields, and not what the catalogues hold or how they rank.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import unicodedata
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from referee.catalogues import Outcome
from referee.catalogues.lookup import check_works
from referee.catalogues.report import details
from referee.manuscript.bibliography import all_entries
from referee.manuscript.files import Files, Format, Paper
from referee.manuscript.identifiers import find_arxiv_id
from referee.manuscript.latex import fragment_text
from referee.manuscript.model import Entry
from referee.manuscript.sourcemap import SourceSpan
from referee.manuscript.works import read_work, words
from tests.catalogues.server import Catalogues, Server

# HALLMARK's name: the name in Crossref (None where it has none), in full, and abbreviated.
VENUES = {
    "CVPR": (
        "{year} IEEE/CVF Conference on Computer Vision and Pattern Recognition (CVPR)",
        "Proceedings of the IEEE Conference on Computer Vision and Pattern Recognition",
        "IEEE Conf. Comput. Vis. Pattern Recog.",
    ),
    "AAAI": (
        "Proceedings of the AAAI Conference on Artificial Intelligence",
        "Thirty-Fifth AAAI Conference on Artificial Intelligence",
        "Proc. AAAI Conf. Artif. Intell.",
    ),
    "Mach. Learn.": ("Machine Learning", "Machine Learning", "Mach Learn"),
    "Nature": ("Nature", "Nature", "Nature"),
    "ICML": (None, "International Conference on Machine Learning", "Int. Conf. Mach. Learn."),
    "ICLR": (None, "International Conference on Learning Representations", "Proc. ICLR"),
    "NeurIPS": (
        None,
        "Advances in Neural Information Processing Systems",
        "Adv. Neural Inf. Process. Syst.",
    ),
    "J. Mach. Learn. Res.": (None, "Journal of Machine Learning Research", "JMLR"),
    "Trans. Mach. Learn. Res.": (None, "Transactions on Machine Learning Research", "TMLR"),
}
TEX_ACCENTS = {"\u0301": "'", "\u0300": "`", "\u0308": '"', "\u0302": "^", "\u0303": "~"}
STYLES = ("plain", "abbrv", "apalike", "ieeetr", "acm", "siam")
IN_PART = "confirmed in part"
COLUMNS = (Outcome.CONFIRMED, IN_PART, Outcome.UNCHECKED, Outcome.MISMATCH, Outcome.NOT_FOUND)
ENTRIES_PER_FILE = 150
NOWHERE = SourceSpan("", 0, 0)


def people(fields):
    names = fields.get("author", "").split(" and ")
    return [re.sub(r" \d{4}$", "", name) for name in names if name != "others"]


def with_authors(fields, names, suffix=""):
    more = suffix or (" and others" if fields["author"].endswith("others") else "")
    return fields | {"author": " and ".join(names) + more}


def with_venue(fields, form):
    venue = fields.get("booktitle")
    return fields | {"booktitle": VENUES[venue][form]} if venue in VENUES else fields


def no_accents(fields):
    plain = unicodedata.normalize("NFKD", fields["author"]).encode("ascii", "ignore").decode()
    return fields | {"author": plain}


def tex_accents(fields):
    marked = re.sub(
        f"(.)([{''.join(TEX_ACCENTS)}])",
        lambda letter: f"{{\\{TEX_ACCENTS[letter[2]]}{letter[1]}}}",
        unicodedata.normalize("NFD", fields["author"]),
    )
    return fields | {"author": unicodedata.normalize("NFC", marked)}


def initials(fields):
    split = [name.split() for name in people(fields)]
    names = [f"{name[-1]}, {' '.join(part[0] + '.' for part in name[:-1])}" for name in split]
    return with_authors(fields, names)


def et_al(fields):
    names = people(fields)
    return with_authors(fields, names[:1], " and others") if len(names) > 2 else fields


def preprint_year(fields):
    return fields | {"year": str(int(fields["year"]) - 1)}


def no_identifier(fields):
    return {name: value for name, value in fields.items() if name not in ("doi", "url")}


def all_at_once(fields):
    return no_identifier(preprint_year(with_venue(et_al(initials(no_accents(fields))), 2)))


RESPELLINGS = {
    "as given": lambda fields: fields,
    "accents dropped": no_accents,
    "accents in TeX": tex_accents,
    "initials, family name first": initials,
    "et al.": et_al,
    "venue in full": lambda fields: with_venue(fields, 1),
    "venue abbreviated": lambda fields: with_venue(fields, 2),
    "preprint year": preprint_year,
    "title in sentence case": lambda fields: fields | {"title": fields["title"].capitalize()},
    "no identifier": no_identifier,
    "all at once": all_at_once,
}


def simulate(valid):
    """Crossref has the rows with a publisher's DOI; arXiv has the rest, with no venue."""
    catalogues = Catalogues()
    for number, fields in enumerate(row["fields"] for row in valid):
        doi, year, title = fields.get("doi", ""), int(fields["year"]), fields["title"]
        venue = fields.get("booktitle", "")
        if doi and not find_arxiv_id(doi):
            name = VENUES.get(venue, (venue,))[0] or venue
            catalogues.publish(doi, title, people(fields), name.format(year=year), year)
        else:
            catalogues.post(find_arxiv_id(doi) or f"2001.{number:05}", title, people(fields), year)
    return catalogues


@contextmanager
def served(catalogues):
    with (
        tempfile.TemporaryDirectory() as cache,
        Server(catalogues) as server,
        mock.patch.dict(os.environ, server.environment(cache)),
        mock.patch("time.sleep"),
    ):
        yield


def work_of(row, fields):
    # The rows hold plain text, where a .bib would escape these.
    escaped = {name: re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", value) for name, value in fields.items()}
    return read_work("", Entry("", NOWHERE, row["bibtex_type"], escaped))


def report(label, works, show=False):
    checks = check_works(works)
    outcomes = Counter(
        IN_PART if check.outcome == Outcome.CONFIRMED and check.unverified else check.outcome
        for check in checks
    )
    print(f"| {label} | {len(checks)} |", " | ".join(str(outcomes[one]) for one in COLUMNS), "|")
    for work, check in zip(works, checks, strict=True):
        if show and check.alarming:
            print("   ", work.text or work.title, details(check))


def heading(title):
    print(f"\n| {title} | Entries |", " | ".join(COLUMNS), "|")


def read_rows(data):
    with (data / "references/dev_public.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def hallmark(data, show):
    rows = read_rows(data)
    valid = [row for row in rows if row["label"] == "VALID"]
    catalogues = simulate(valid)
    titles = {tuple(words(row["fields"]["title"])) for row in valid}
    # A corrupted row whose original is not among the valid ones would be caught for the wrong
    # reason: its real DOI is unknown to the simulation. So each group is counted apart.
    originals = {row["fields"]["author"] for row in valid}
    groups = defaultdict(list)
    for row in rows:
        fields = row["fields"]
        if row["label"] != "VALID":
            held = tuple(words(fields["title"])) in titles or fields.get("author") in originals
            group = row["hallucination_type"] if held else "without an original in the catalogue"
            groups[group].append(work_of(row, fields if held else no_identifier(fields)))
    with served(catalogues):
        heading("Valid, respelled")
        for label, respell in RESPELLINGS.items():
            report(label, [work_of(row, respell(row["fields"])) for row in valid], show)
        heading("Corrupted")
        for label, works in sorted(groups.items()):
            report(label, works)


def printed(bib, keys, style):
    """The entries as BibTeX prints them."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(bib, Path(folder, "refs.bib"))
        citations = "".join(f"\\citation{{{key}}}\n" for key in keys)
        aux = f"{citations}\\bibstyle{{{style}}}\n\\bibdata{{refs}}\n"
        Path(folder, "paper.aux").write_text(aux, encoding="utf-8")
        subprocess.run(["bibtex", "paper"], cwd=folder, capture_output=True, check=False)
        bbl = Path(folder, "paper.bbl").read_text(encoding="utf-8", errors="replace")
    items = re.split(r"\\bibitem(?:\[.*?\])?\{.*?\}", bbl.partition("\\end{thebib")[0], flags=re.S)
    texts = [fragment_text(item.replace("\\newblock", "")) for item in items[1:]]
    return [read_work("", Entry("", NOWHERE, fields={"text": text})) for text in texts]


def real_papers(data, show):
    """Real .bib files against a catalogue made from themselves, as written and as printed."""
    catalogues, written, styled = Catalogues(), [], defaultdict(list)
    for bib in sorted(path for path in (data / "papers").rglob("*.bib") if path.stat().st_size):
        files = Files(Paper(bib.parent, bib.name, bib.parent, Format.LATEX))
        entries = all_entries(files, [bib.name])[:ENTRIES_PER_FILE]
        works = [read_work(entry.key, entry) for entry in entries]
        written += works
        for work in works:
            if work.arxiv:
                catalogues.post(work.arxiv, work.title, work.authors, work.year or 2000)
            elif "arxiv" in f"{work.venue} {work.note}".lower():
                number = f"2001.{len(catalogues.preprints):05}"
                catalogues.post(number, work.title, work.authors, work.year or 2000)
            if work.doi or (work.venue and "arxiv" not in work.venue.lower()):
                doi = work.doi or f"10.5555/{len(catalogues.works)}"
                more = {"volume": work.volume, "page": work.pages}
                catalogues.publish(doi, work.title, work.authors, work.venue, work.year, **more)
        for style in STYLES:
            styled[style] += printed(bib, [entry.key for entry in entries], style)
    with served(catalogues):
        heading("Real bibliographies")
        report(".bib", written, show)
        for style, works in styled.items():
            report(f"free text, {style}", works, show)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="print each false alarm")
    parser.add_argument("--only", choices=["hallmark", "papers"])
    arguments = parser.parse_args()
    for name, measure in (("hallmark", hallmark), ("papers", real_papers)):
        if arguments.only in (None, name):
            measure(arguments.data.resolve(), arguments.show)
