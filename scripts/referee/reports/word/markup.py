"""Writes comments and tracked changes into a document's XML, by offsets of its reading text."""

import re
from bisect import bisect_left, bisect_right
from copy import deepcopy
from dataclasses import replace
from itertools import count

from lxml import etree

from referee.manuscript.word.content import Bit
from referee.manuscript.word.package import Package
from referee.manuscript.word.reader import Placed
from referee.manuscript.word.xml import Element, W, child, integer
from referee.reports.word.changes import Change

AUTHOR = "Referee"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# A text box is stored twice, and moved text is paired with its origin: a change would part them.
_UNTRACKABLE = (f"{W}txbxContent", f"{W}moveTo", f"{W}ruby")
_ID = f"{W}id"
_MOST_IDS = 2**30


def new_run(text: str, look: Element | None = None) -> Element:
    run = etree.Element(f"{W}r")
    if look is not None:
        run.append(look)
    _set_text(etree.SubElement(run, f"{W}t"), _NOT_IN_XML.sub("\ufffd", text))
    return run


def bold() -> Element:
    look = etree.Element(f"{W}rPr")
    etree.SubElement(look, f"{W}b")
    return look


class Markup:
    def __init__(self, package: Package, placed: Placed) -> None:
        self._package = package
        self._bits = [(at, bit) for at, bit in placed if bit.text and bit.element is not None]
        self._reserved: set[int] = set()
        parts = [
            package.main,
            *(p for k in ("footnotes", "endnotes", "comments") for p in package.parts(k)),
        ]
        used = {integer(e.get(_ID), 0) for part in parts for e in package.xml(part).iter(f"{W}*")}
        highest = max((number for number in used if number < _MOST_IDS), default=0)
        self._ids = (str(number) for number in count(highest + 1) if number not in used)
        self._comments = package.root("comments")
        # The author may have gone on writing in an earlier report.
        self._said = {
            "".join(text.text or "" for text in comment.iter(f"{W}t"))
            for comment in (() if self._comments is None else self._comments)
            if comment.get(f"{W}author") == AUTHOR
        }

    def reserve(self, changes: list[Change]) -> bool:
        """Whether all the changes can be tracked, and touch no others. If so, they are noted."""
        touched = [self._touched(change) for change in changes]
        offsets = [offset for span in touched for offset in span or ()]
        if not all(touched) or len(set(offsets) - self._reserved) < len(offsets):
            return False
        self._reserved.update(offsets)
        return True

    def comment(self, span: tuple[int, int] | None, lines: list[str]) -> None:
        """The first line is a heading. Without a span, the comment goes at the beginning."""
        if "".join(lines) in self._said:
            return
        identifier = next(self._ids)
        if self._comments is None:
            self._comments = self._package.add_part("comments")
        details = {_ID: identifier, f"{W}author": AUTHOR, f"{W}initials": AUTHOR[0]}
        comment = etree.SubElement(self._comments, f"{W}comment", details)
        for index, line in enumerate(lines):
            paragraph = etree.SubElement(comment, f"{W}p")
            if not index:
                etree.SubElement(etree.SubElement(paragraph, f"{W}r"), f"{W}annotationRef")
            paragraph.append(new_run(line, None if index else bold()))
        first, last = self._ends(span)
        reference = etree.Element(f"{W}r")
        etree.SubElement(reference, f"{W}commentReference", {_ID: identifier})
        first.addprevious(etree.Element(f"{W}commentRangeStart", {_ID: identifier}))
        last.addnext(reference)
        last.addnext(etree.Element(f"{W}commentRangeEnd", {_ID: identifier}))
        self._package.mark_changed(comment)
        self._package.mark_changed(first)

    def track(self, change: Change) -> None:
        touched = self._touched(change) or range(0)
        runs = [_run(bit) for bit in self._isolated(touched.start, touched.stop)]
        self._package.mark_changed(runs[0])
        look = deepcopy(child(runs[0], f"{W}rPr"))
        neighbour = runs[-1]
        for run in runs if change.start < change.end else ():
            neighbour = self._revision("del")
            run.addprevious(neighbour)
            neighbour.append(run)
            for text in run.iterchildren(f"{W}t"):
                text.tag = f"{W}delText"
        if change.new:
            if look is not None:
                etree.strip_elements(look, f"{W}rPrChange")
            insertion = self._revision("ins")
            insertion.append(new_run(change.new, look))
            self._insert(insertion, neighbour, before=touched.start == change.end)

    def _revision(self, kind: str) -> Element:
        return etree.Element(f"{W}{kind}", {_ID: next(self._ids), f"{W}author": AUTHOR})

    def _insert(self, insertion: Element, neighbour: Element, *, before: bool) -> None:
        outer = neighbour.getparent()
        if outer is None or outer.tag != f"{W}ins":
            (neighbour.addprevious if before else neighbour.addnext)(insertion)
            return
        # Insertions cannot nest, so a co-author's is cut in two around ours.
        rest = _empty_copy(outer)
        rest.set(_ID, next(self._ids))
        rest.extend([neighbour] * before + list(neighbour.itersiblings()))
        if len(rest):
            outer.addnext(rest)
        outer.addnext(insertion)

    def _touched(self, change: Change) -> range | None:
        """The characters that a change deletes or stands beside, if they are plain text."""
        start, end, _ = change
        options = [range(start, end)] if start < end else [range(end - 1, end), range(end, end + 1)]
        for span in options:
            bits = self._bits[slice(*self._indices(span.start, span.stop))]
            covered = sum(min(at + len(b.text), span.stop) - max(at, span.start) for at, b in bits)
            if covered == len(span) and all(_is_trackable(bit) for _, bit in bits):
                return span
        return None

    def _indices(self, start: int, end: int) -> tuple[int, int]:
        first = bisect_right(self._bits, start, key=lambda placed: placed[0] + len(placed[1].text))
        return first, bisect_left(self._bits, end, key=lambda placed: placed[0])

    def _ends(self, span: tuple[int, int] | None) -> tuple[Element, Element]:
        """The children of the body's paragraphs that open and close a passage."""
        bits = self._isolated(*span) if span and span[0] < span[1] else []
        if not bits:
            nearest = min(self._indices(*span)[0] if span else 0, len(self._bits) - 1)
            bits = [self._bits[nearest][1]]
        # Word allows no comment in a text box, and LibreOffice drops one in a note.
        body = [bit for bit in bits if bit.host is None]
        if body:
            return _in_paragraph(_run(body[0])), _in_paragraph(_run(body[-1]))
        host = _in_paragraph(_run(bits[0]) if bits[0].host is None else bits[0].host)
        return host, host

    def _isolated(self, start: int, end: int) -> list[Bit]:
        """The bits of a range, cut to fit it, and each that is plain text alone in its run."""
        for offset in (start, end):
            index = self._indices(offset, offset)[0]
            if index < len(self._bits):
                at, bit = self._bits[index]
                if at < offset and bit.node is not None and _is_cuttable(bit):
                    cut = offset - at
                    node = _cut_text(bit.node, bit.offset + cut)
                    self._bits[index : index + 1] = [
                        (at, replace(bit, text=bit.text[:cut])),
                        (offset, replace(bit, text=bit.text[cut:], node=node, offset=0)),
                    ]
        bits = [bit for _, bit in self._bits[slice(*self._indices(start, end))]]
        for bit in bits:
            if bit.node is not None and _is_cuttable(bit):
                if bit.offset:
                    bit.node, bit.offset = _cut_text(bit.node, bit.offset), 0
                if len(bit.node.text or "") > len(bit.text):
                    _cut_text(bit.node, len(bit.text))
                self._start_run(bit.node)
                self._start_run(bit.node.getnext())
        return bits

    def _start_run(self, first: Element | None) -> None:
        """Moves an element and what follows it into a run of their own."""
        run = None if first is None else first.getparent()
        if first is None or run is None:
            return
        look = child(run, f"{W}rPr")
        if first.getprevious() is look:
            return
        rest = _empty_copy(run)
        if look is not None:
            rest.append(deepcopy(look))
            for revision in rest.iter(f"{W}rPrChange"):
                revision.set(_ID, next(self._ids))
        rest.extend([first, *first.itersiblings()])
        run.addnext(rest)


def _empty_copy(element: Element) -> Element:
    return etree.Element(element.tag, {str(name): str(given) for name, given in element.items()})


def _set_text(node: Element, text: str) -> None:
    node.text = text
    node.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def _cut_text(node: Element, at: int) -> Element:
    text, rest = node.text or "", etree.Element(node.tag)
    _set_text(node, text[:at])
    _set_text(rest, text[at:])
    node.addnext(rest)
    return rest


def _run(bit: Bit) -> Element:
    run = bit.element if bit.node is None else bit.node.getparent()
    assert run is not None
    return run


def _in_paragraph(element: Element) -> Element:
    for ancestor in element.iterancestors():
        if ancestor.tag == f"{W}p":
            break
        element = ancestor
    return element


def _is_cuttable(bit: Bit) -> bool:
    return next(_run(bit).iterancestors(*_UNTRACKABLE), None) is None


def _is_trackable(bit: Bit) -> bool:
    """Word overwrites the text of a field, and new text would take on a raised or Symbol look."""
    plain = bit.look.position in ("", "baseline") and bit.look.font != "Symbol"
    return (
        bit.node is not None and plain and not (bit.fields or bit.look.hidden) and _is_cuttable(bit)
    )
