"""Compares two versions of a paper, passage by passage and part by part."""

from bisect import bisect_left
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from referee.manuscript.latex import fragment_text
from referee.manuscript.model import BlockKind, Manuscript
from referee.panel.comparison.model import Comparison, Difference, Side, Status
from referee.panel.comparison.numbers import number_differences
from referee.panel.comparison.pairing import Pair, pair_up
from referee.panel.comparison.version import CITATION, SECTION, Version, kind_of
from referee.panel.comparison.words import WordDiffer
from referee.panel.inventory import Range

_BLOCKS = {
    "theorems": (BlockKind.THEOREM,),
    "equations": (BlockKind.EQUATION,),
    "floats": (BlockKind.FIGURE, BlockKind.TABLE, BlockKind.ALGORITHM),
}
_CITED_FIELDS = ("author", "year", "title", "journal", "booktitle", "text")
_UNREAD = ("missing-input", "outside-project")
_ACROSS_FORMATS = (
    "The versions are in different formats, so moves and differences within maths and citations "
    "are left out, and some of those shown may come from layout alone."
)


class _Part(NamedTuple):
    span: Range
    name: str
    kind: str
    number: str
    label: str
    title: str
    text: str  # on one line, without its numbering


class _Paired(NamedTuple):
    old: _Part | None
    new: _Part | None
    moved: bool


def compare(before: Manuscript, after: Manuscript) -> Comparison:
    old, new = Version(before), Version(after)
    differ = WordDiffer(old, new)
    parts = {
        name: _paired(_blocks(old, kinds), _blocks(new, kinds)) for name, kinds in _BLOCKS.items()
    }
    sections, works = _paired(_sections(old), _sections(new)), _paired(_works(old), _works(new))
    for pairs in (*parts.values(), sections, works):
        for was, now, _ in pairs:
            if was and now and was.number and now.number:
                differ.renumbered.setdefault((was.kind, was.number), now.number)
    passages = list(_passages(old, new, differ))
    for number, passage in enumerate(passages, 1):
        passage.id = f"C{number}"
    return Comparison(
        sections=list(_section_differences(old, new, sections, passages)),
        **{name: list(_differences(old, new, pairs, differ)) for name, pairs in parts.items()},
        numbers=number_differences(old, new, passages),
        citations=list(_work_differences(old, new, works, differ.across_formats)),
        passages=passages,
        limits=[_ACROSS_FORMATS] * differ.across_formats + _unread(before, after),
    )


def _passages(old: Version, new: Version, differ: WordDiffer) -> Iterator[Difference]:
    texts = ([*map(version.unnumbered, version.passages)] for version in (old, new))
    for pair in pair_up(next(texts), next(texts), joins=True):
        was, now = _extent(old.passages, pair.old), _extent(new.passages, pair.new)
        version, span = (new, now) if now else (old, was)
        assert span
        listed = version.in_reference_list(span[0])
        if (listed and differ.across_formats) or not (
            (was and now) or differ.is_real(version, span)
        ):
            continue
        edits = differ.edits(was, now) if was and now else []
        moved = pair.moved and not (listed or differ.across_formats)
        if status := _status(bool(was), bool(now), bool(edits), moved):
            yield Difference(
                status=status,
                old=old.side(was) if was else None,
                new=new.side(now) if now else None,
                moved=moved,
                edits=edits,
            )


def _differences(
    old: Version, new: Version, pairs: list[_Paired], differ: WordDiffer
) -> Iterator[Difference]:
    for was, now, shifted in pairs:
        lone = [(v, part.span) for v, part in ((old, was), (new, now)) if part]
        if len(lone) == 1 and not differ.is_real(*lone[0]):
            continue
        edits = differ.edits(was.span, now.span) if was and now else []
        moved = shifted and not differ.across_formats
        if status := _status(bool(was), bool(now), bool(edits), moved):
            yield Difference(
                status=status, old=_side(old, was), new=_side(new, now), moved=moved, edits=edits
            )


def _section_differences(
    old: Version, new: Version, pairs: list[_Paired], passages: list[Difference]
) -> Iterator[Difference]:
    """A section has changed if a passage of its own has, or has left it or joined it."""
    sections = {version: version.manuscript.sections for version in (old, new)}
    starts = {version: [s.start for s in found] for version, found in sections.items()}

    def start_of(version: Version, side: Side | None) -> int | None:
        index = bisect_left(starts[version], side.span[0] + 1) if side else 0
        return starts[version][index - 1] if index else None

    carried = {(was.span[0], now.span[0]) for was, now, moved in pairs if was and now and moved}
    homes = [(start_of(old, p.old), start_of(new, p.new), p.status) for p in passages]
    changed = [home for home in homes if not (home[2] == Status.MOVED and home[:2] in carried)]
    changed_old, changed_new = {home[0] for home in changed}, {home[1] for home in changed}
    for was, now, moved in pairs:
        touched = bool(was and now and (was.span[0] in changed_old or now.span[0] in changed_new))
        if status := _status(bool(was), bool(now), touched, moved):
            yield Difference(
                status=status, old=_side(old, was, ""), new=_side(new, now, ""), moved=moved
            )


def _work_differences(
    old: Version, new: Version, pairs: list[_Paired], across_formats: bool
) -> Iterator[Difference]:
    for was, now, _ in pairs:
        edited = bool(was and now and was.text != now.text and not across_formats)
        if status := _status(bool(was), bool(now), edited, moved=False):
            yield Difference(
                status=status,
                old=_side(old, was, was and was.text),
                new=_side(new, now, now and now.text),
            )


def _status(in_old: bool, in_new: bool, edited: bool, moved: bool) -> Status | None:
    if not (in_old and in_new):
        return Status.ADDED if in_new else Status.REMOVED
    return Status.CHANGED if edited else Status.MOVED if moved else None


def _side(version: Version, part: _Part | None, text: str | None = None) -> Side | None:
    return version.side(part.span, part.name, text) if part else None


def _extent(spans: list[Range], indices: list[int]) -> Range | None:
    return (spans[indices[0]][0], spans[indices[-1]][1]) if indices else None


def _paired(old: list[_Part], new: list[_Part]) -> list[_Paired]:
    def parts(pair: Pair) -> _Paired:
        was, now = (old[pair.old[0]] if pair.old else None), new[pair.new[0]] if pair.new else None
        return _Paired(was, now, pair.moved)

    names = [
        ([part.label for part in old], [part.label for part in new]),
        ([part.title for part in old], [part.title for part in new]),
    ]
    return [*map(parts, pair_up([part.text for part in old], [part.text for part in new], names))]


def _blocks(version: Version, kinds: tuple[BlockKind, ...]) -> list[_Part]:
    """The outermost ones, so that a subfigure is not told beside its figure."""
    parts: list[_Part] = []
    for block in version.manuscript.blocks_of(*kinds):
        if block.end > block.start and (not parts or block.start >= parts[-1].span[1]):
            span, place = (block.start, block.end), version.manuscript.place(block.start)
            name = block.name if block.number else f"{block.kind.capitalize()} in {place or 'text'}"
            label, text = "".join(block.labels[:1]), version.unnumbered(span)
            number = block.number.rstrip(ascii_lowercase)  # 6a and 6b are renumbered together
            parts.append(_Part(span, name, kind_of(block.noun), number, label, "", text))
    return parts


def _sections(version: Version) -> list[_Part]:
    """Each up to the next heading, of whatever level."""
    sections = version.manuscript.sections
    ends = [*(section.start for section in sections[1:]), len(version.text)]
    return [
        _Part(span, s.name, SECTION, s.number, "", s.title.casefold(), version.unnumbered(span))
        for s, end in zip(sections, ends, strict=False)
        for span in [(s.start, end)]
    ]


def _works(version: Version) -> list[_Part]:
    """The cited works, each at its first citation. A mere number does not identify one."""
    manuscript = version.manuscript
    entries = manuscript.bibliography.entries
    first = {m.key: (m.start, m.end) for m in reversed(manuscript.citations)}
    lists = [(b.start, b.start + 1) for b in manuscript.blocks_of(BlockKind.BIBLIOGRAPHY)]
    parts = []
    for key in dict.fromkeys([*entries, *reversed(first)]):
        fields = entries[key].fields if key in entries else {}
        written = ". ".join(filter(None, map(fields.get, _CITED_FIELDS)))
        printed = written if "text" in fields else fragment_text(written)
        text = " ".join(printed.split()) or key
        span = first.get(key) or next(iter(lists), (0, 1))
        parts.append(_Part(span, key, CITATION, key, "" if key.isdecimal() else key, "", text))
    return parts


def _unread(before: Manuscript, after: Manuscript) -> list[str]:
    """What only one version could not read, since that looks like a change."""
    was, now = ({n.message for n in m.notices if n.kind in _UNREAD} for m in (before, after))
    return [
        f"Part of the {name} version could not be read, and so looks changed: {message}."
        for name, messages in (("old", was - now), ("new", now - was))
        for message in sorted(messages)
    ]
