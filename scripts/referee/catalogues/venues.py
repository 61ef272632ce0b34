"""Whether two names mean one journal or conference."""

import re
from typing import NamedTuple

from referee.manuscript.works import words


class Venue(NamedTuple):
    names: tuple[str, ...]
    conference: bool = True
    deposits: bool = True  # False where Crossref has none of its papers, or only some years


# Venues that go by names which no rule of abbreviation connects, or that Crossref lacks.
KNOWN = (
    Venue(
        (
            "NeurIPS",
            "NIPS",
            "Advances in Neural Information Processing Systems",
            "Neural Information Processing Systems",
        ),
        deposits=False,
    ),
    Venue(("ICML", "International Conference on Machine Learning"), deposits=False),
    Venue(("ICLR", "International Conference on Learning Representations"), deposits=False),
    Venue(("AISTATS", "Artificial Intelligence and Statistics"), deposits=False),
    Venue(("UAI", "Uncertainty in Artificial Intelligence"), deposits=False),
    Venue(("COLT", "Conference on Learning Theory"), deposits=False),
    Venue(("CoRL", "Conference on Robot Learning"), deposits=False),
    Venue(("JMLR", "Journal of Machine Learning Research"), conference=False, deposits=False),
    Venue(("TMLR", "Transactions on Machine Learning Research"), conference=False, deposits=False),
    Venue(("AAAI", "AAAI Conference on Artificial Intelligence"), deposits=False),
    Venue(("IJCAI", "International Joint Conference on Artificial Intelligence")),
    Venue(("CVPR", "Computer Vision and Pattern Recognition")),
    Venue(("ICCV", "International Conference on Computer Vision")),
    Venue(("ECCV", "European Conference on Computer Vision")),
    Venue(("ACL", "Meeting of the Association for Computational Linguistics")),
    Venue(
        ("NAACL", "North American Chapter of the Association for Computational Linguistics"),
    ),
    Venue(("EMNLP", "Empirical Methods in Natural Language Processing")),
    Venue(("KDD", "SIGKDD", "Knowledge Discovery and Data Mining")),
    Venue(("WWW", "The Web Conference", "International Conference on World Wide Web")),
    Venue(("PNAS", "Proceedings of the National Academy of Sciences"), conference=False),
)

_FILLER = frozenset(
    words(
        "a an the of on in for and at to de la le der die und fur et des du di "
        "proceedings proc annual annu ieee acm cvf ser series section part vol volume "
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
        "twenty thirty forty fifty sixty th"
    )
)
_NUMBER = re.compile(r"\d+(?:st|nd|rd|th)?|\w+(?:teenth|tieth)")
_PREPRINT_SERVER = re.compile(
    r"rxiv|\bcorr\b|preprint|\be-?prints?\b|\bssrn\b|working paper|research square", re.IGNORECASE
)
_SIDE_EVENT = re.compile(r"workshop|findings|companion|abstracts", re.IGNORECASE)
# A series says nothing of the conference whose volume it printed.
_SERIES = re.compile(r"lect(?:ure|\.)? notes|\blncs\b|\bpmlr\b|proceedings of mach", re.IGNORECASE)


def is_preprint_server(name: str) -> bool:
    return bool(_PREPRINT_SERVER.search(name))


def known_venue(name: str) -> Venue | None:
    """By its acronym anywhere in the name, or by the whole name."""
    if _SIDE_EVENT.search(name):
        return None
    spelled = words(name)
    terms = _terms(name)
    for venue in KNOWN:
        for alias in venue.names:
            if " " not in alias and alias.lower() in spelled:
                return venue
            if _abbreviates(terms, _terms(alias)):
                return venue
            if venue.conference and _abbreviates(_without_meeting(terms), _terms(alias)):
                return venue
    return None


def same_venue(cited: str, names: list[str]) -> bool | None:
    """None where the names are neither plainly the same nor plainly different."""
    verdicts = [_same(cited, name) for name in names if not _SERIES.search(name)]
    if any(verdicts):
        return True
    return None if not verdicts or None in verdicts or _SERIES.search(cited) else False


def would_be_listed(cited: str, names: list[str]) -> bool:
    """Whether a catalogue with a venue of these names must have the cited venue's papers."""
    known = known_venue(cited)
    return any(_spells(cited, name) or (known and known == known_venue(name)) for name in names)


def is_listable(cited: str) -> bool:
    """False for venues whose papers Crossref has seldom, or only in part."""
    known = known_venue(cited)
    partly = _SIDE_EVENT.search(cited) or _SERIES.search(cited) or is_preprint_server(cited)
    return known.deposits if known else not partly


def _spells(cited: str, name: str) -> bool:
    return any(_abbreviates(_terms(a), _terms(b)) for a in _forms(cited) for b in _forms(name))


def _same(cited: str, name: str) -> bool | None:
    ours, theirs = _terms(cited), _terms(name)
    if not ours or not theirs:
        return None
    if _spells(cited, name):
        return True
    known = known_venue(cited), known_venue(name)
    if known[0] and known[1]:
        return known[0] == known[1]
    if _acronyms(cited) & _acronyms(name):
        return True
    shorter, longer = sorted((ours, theirs), key=len)
    shared = sum(any(_same_word(a, b) for b in longer) for a in _without_meeting(shorter))
    if 4 * shared >= 3 * len(_without_meeting(shorter)):
        return None
    # An acronym or a macro that we do not know may stand for anything.
    unknown = not known[0] and len(ours) <= 2 and (_acronyms(cited) or cited.islower())
    return None if unknown or cited.startswith("\\") else False


def _forms(name: str) -> set[str]:
    """With and without what follows a colon or stands in brackets."""
    return {name, re.split(r"[:(]", name)[0]}


def _terms(name: str) -> list[str]:
    spelled = words(name)
    # The letter of "Physical Review A" is no article.
    last = ["a"] if len(spelled) > 1 and spelled[-1] == "a" else []
    return [w for w in spelled if w not in _FILLER and not _NUMBER.fullmatch(w)] + last


def _without_meeting(terms: list[str]) -> list[str]:
    kinds = ("international", "conference", "symposium", "journal", "transactions")
    return [term for term in terms if not any(_same_word(term, kind) for kind in kinds)]


def _acronyms(name: str) -> set[str]:
    capitals = re.findall(r"\b[A-Z][a-z]{0,3}[A-Z]{1,8}[a-z]?(?![a-zA-Z])", name)
    return {acronym.lower() for acronym in capitals} - _FILLER - {"siam", "usa"}


def _abbreviates(first: list[str], second: list[str]) -> bool:
    return (
        bool(first)
        and len(first) == len(second)
        and all(map(_same_word, first, second, strict=True))
    )


def _same_word(first: str, second: str) -> bool:
    """Cut short, as "Phys", or contracted, as "Natl"."""
    short, full = sorted((first, second), key=len)
    if full.startswith(short):
        return True
    letters = iter(full)
    ends_agree = short[0] == full[0] and short[-1] == full[-1]
    return ends_agree and len(short) <= 5 and all(letter in letters for letter in short)
