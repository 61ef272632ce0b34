"""Walks a document's XML in reading order, with every tracked change taken as accepted."""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from referee.errors import RefereeError
from referee.manuscript.visibility import WHITE
from referee.manuscript.word.characters import shown, symbol
from referee.manuscript.word.content import (
    Bit,
    Field,
    Grid,
    GridCell,
    Item,
    Kind,
    Paragraph,
    paragraphs,
    run_together,
)
from referee.manuscript.word.equations import equation_latex
from referee.manuscript.word.numbering import Numbering
from referee.manuscript.word.package import Package
from referee.manuscript.word.styles import Look, Style, Styles, box_fill, colour, fill, properties
from referee.manuscript.word.xml import (
    MC,
    REMOVED,
    A,
    Element,
    M,
    R,
    W,
    child,
    integer,
    is_on,
    local_name,
    value,
)

MAX_FIELD_DEPTH = 64

_A4_HEIGHT = 16838  # in twips, twentieths of a point
_DRAWING_UNITS_PER_TWIP = 635
_BODY_TEXT_LEVEL = 9
_LONGEST_PICTURE_LABEL = 30
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_PICTURES = {f"{A}blip": f"{R}embed", "{urn:schemas-microsoft-com:vml}imagedata": f"{R}id"}
_OBJECT = "{urn:schemas-microsoft-com:office:office}OLEObject"
_PASSED_OVER = (*REMOVED, f"{W}pPr", f"{W}sdtPr", f"{W}sdtEndPr", f"{MC}Fallback")


class _Place(NamedTuple):
    """What the surroundings of an element mean for it."""

    part: str
    background: str
    style: Style
    fields: tuple[Field, ...] = ()
    host: Element | None = None
    boxed: bool = False
    hidden: str = ""  # why nothing here can be seen


class Walker:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._styles = Styles(package.root("styles"))
        self._numbering = Numbering(package.root("numbering"), self._styles)
        self._open_fields: list[Field] = []
        self._boxes: list[Item] = []
        self._pictures: dict[str, dict[str, str]] = {}
        # Each is taken out when it is read, so that none can multiply or contain itself.
        self._unread = {
            (local_name(note), note.get(f"{W}id", "")): (part, note)
            for kind in ("footnotes", "endnotes", "comments")
            for part in package.parts(kind)
            for note in package.xml(part)
        }
        page = child(package.xml(package.main), f"{W}background")
        self._page = (page is not None and colour(page.get(f"{W}color"))) or WHITE
        sizes = package.xml(package.main).iter(f"{W}pgSz")
        sides = (integer(size.get(f"{W}{side}"), 0) for size in sizes for side in "wh")
        self._longest_side = max(_A4_HEIGHT, *sides, 0)

    def read(self, part: str) -> list[Item]:
        """The paragraphs and tables of the body, a header or a footer."""
        return self._story(self._package.xml(part), _Place(part, self._page, Style()))

    def _story(self, root: Element, place: _Place) -> list[Item]:
        outer = self._open_fields, self._boxes
        self._open_fields, self._boxes = [], []
        items = self._items(root, place)
        if not all(field.in_result for field in self._open_fields):
            unread = Bit(
                Kind.UNREAD, detail="a field is never closed, so what follows was not read"
            )
            items.append(Paragraph([unread], Style()))
        self._open_fields, self._boxes = outer
        return items

    def _items(self, parent: Element, place: _Place) -> list[Item]:
        items: list[Item] = []
        carried: list[Bit] = []
        for element, inner in self._children(
            parent, place, "p", "tbl", "bookmarkStart", "altChunk"
        ):
            if element.tag == f"{W}bookmarkStart":
                carried.append(Bit(Kind.BOOKMARK, detail=element.get(f"{W}name", "")))
            elif element.tag == f"{W}altChunk":
                carried.append(Bit(Kind.UNREAD, detail="an embedded document was not read"))
            elif element.tag == f"{W}tbl":
                items.append(self._grid(element, inner))
            else:
                paragraph, joins_next = self._paragraph(element, inner)
                carried += paragraph.bits
                if not joins_next:
                    paragraph.bits, carried = carried, []
                    items.append(paragraph)
                    items += self._boxes
                    self._boxes.clear()
        if carried:
            items += [Paragraph(carried, Style(), boxed=place.boxed), *self._boxes]
            self._boxes.clear()
        return items

    def _children(
        self, parent: Element, place: _Place, *names: str
    ) -> Iterator[tuple[Element, _Place]]:
        """The elements with these names, through whatever wraps them."""
        for element in parent:
            if element.tag in _PASSED_OVER:
                continue
            if local_name(element) in names:
                yield element, place
            elif len(element):
                yield from self._children(element, _inside(element, place), *names)

    def _grid(self, table: Element, place: _Place) -> Grid:
        settings = child(table, f"{W}tblPr")
        style = self._styles.named(value(settings, f"{W}tblStyle"))
        # Which cells a table style shades is left unknown, so that none is taken for white.
        shade = fill(child(settings, f"{W}shd")) or ("?" if {*style.fills} - {WHITE} else "")
        grid = Grid([], 0)
        for row, in_row in self._children(table, place, "tr"):
            if child(row, f"{W}trPr", f"{W}del") is not None:
                continue
            grid.header_rows += is_on(child(row, f"{W}trPr", f"{W}tblHeader"))
            skipped = integer(value(row, f"{W}trPr", f"{W}gridBefore"), 0)
            grid.rows.append([GridCell([], skipped)] if skipped > 0 else [])
            for cell, inner in self._children(row, in_row, "tc"):
                own = child(cell, f"{W}tcPr")
                if child(own, f"{W}cellDel") is None:
                    background = fill(child(own, f"{W}shd")) or shade or place.background
                    items = self._items(cell, inner._replace(background=background, boxed=True))
                    columns = max(integer(value(own, f"{W}gridSpan"), 1), 1)
                    grid.rows[-1].append(GridCell(paragraphs(items), columns))
        return grid

    def _paragraph(self, element: Element, place: _Place) -> tuple[Paragraph, bool]:
        """The paragraph, and whether its closing mark is gone."""
        direct = properties(child(element, f"{W}pPr"))
        style = self._styles.of_paragraph(direct)
        merged = style.paragraph | direct
        background = fill(merged.get(f"{W}shd")) or place.background
        place = place._replace(style=style, background=background)
        indent = merged.get(f"{W}ind")
        if indent is not None and abs(integer(indent.get(f"{W}left"), 0)) > self._longest_side:
            place = place._replace(hidden="off the page")
        bits: list[Bit] = []
        inline = self._children(element, place, "r", "oMath", "oMathPara", "bookmarkStart")
        for part, inner in inline:
            if part.tag == f"{W}r":
                bits += self._run(part, inner)
            elif part.tag == f"{W}bookmarkStart":
                bits.append(Bit(Kind.BOOKMARK, detail=part.get(f"{W}name", "")))
            else:
                bits += self._equation(part, inner)
        mark = direct.get(f"{W}rPr")
        removed = any(child(mark, tag) is not None for tag in REMOVED)
        joins_next = removed or is_on(child(mark, f"{W}vanish"))
        if joins_next and not removed and is_on(child(mark, f"{W}specVanish")):
            joins_next = False  # A run-in heading: still a paragraph of its own.
        level = integer(value(merged.get(f"{W}outlineLvl")), _BODY_TEXT_LEVEL)
        return Paragraph(
            bits,
            style,
            outline_level=level + 1 if 0 <= level < _BODY_TEXT_LEVEL else None,
            marker=None if joins_next else self._numbering.advance(direct, style),
            centred=value(merged.get(f"{W}jc")) == "center",
            boxed=place.boxed,
        ), joins_next

    def _look(self, run: Element, place: _Place) -> Look:
        look = self._styles.look(child(run, f"{W}rPr"), place.style, place.background)
        return look._replace(hidden=place.hidden) if place.hidden else look

    def _run(self, run: Element, place: _Place) -> Iterator[Bit]:
        look = self._look(run, place)
        for part in run:
            name = local_name(part)
            if name in ("fldChar", "instrText"):
                self._follow_field(part)
            elif name == "rPr" or not all(field.in_result for field in self._open_fields):
                continue
            elif name == "t":
                yield self._text(shown(part.text or "", look), run, look, place, part)
            elif name in _CHARACTERS:
                yield self._text(_CHARACTERS[name], run, look, place)
            elif name == "sym":
                text = symbol(part.get(f"{W}font", ""), part.get(f"{W}char", ""))
                yield self._text(text, run, look, place)
            elif name in _NOTES:
                yield from self._note(_NOTES[name], part, run, look, place)
            elif name == "commentReference":
                if words := _plain(self._attached("comment", part, place)):
                    yield Bit(Kind.COMMENT, detail=words)
            elif name == "ruby":
                for base in part.iterfind(f"{W}rubyBase/{W}r"):
                    yield from self._run(base, place._replace(host=_host(run, place)))
            elif len(part):
                yield from self._drawing(part, run, look, place)

    def _text(
        self, text: str, run: Element, look: Look, place: _Place, node: Element | None = None
    ) -> Bit:
        if look.vanished or (look.hidden and text.strip()):
            return Bit(Kind.HIDDEN, detail=text, look=look)
        fields = (*place.fields, *self._open_fields)
        return Bit(Kind.TEXT, text, "", run, node, 0, look, fields, place.host)

    def _follow_field(self, mark: Element) -> None:
        step = mark.get(f"{W}fldCharType")
        if step == "begin":
            self._open_fields.append(Field())
            if len(self._open_fields) > MAX_FIELD_DEPTH:
                name = self._package.name
                raise RefereeError(
                    f"{name} nests fields deeper than the limit of {MAX_FIELD_DEPTH}"
                )
        elif not self._open_fields:
            return
        elif step == "end":
            self._open_fields.pop()
        elif step == "separate":
            self._open_fields[-1].in_result = True
        else:
            self._open_fields[-1].instruction += mark.text or ""

    def _equation(self, equation: Element, place: _Place) -> Iterator[Bit]:
        legible = deepcopy(equation)
        for run in list(legible.iter(f"{M}r")):
            look = self._look(run, place)
            if look.hidden and next(run.iterancestors(*REMOVED), None) is None:
                yield Bit(Kind.HIDDEN, detail="".join(map(str, run.itertext())), look=look)
                run.clear()
        display = equation.tag == f"{M}oMathPara"
        lines = legible.iter(f"{M}oMath") if display else [legible]
        for latex in filter(None, map(equation_latex, lines)):
            kind = Kind.DISPLAY if display else Kind.MATHS
            yield Bit(kind, f"${latex}$", element=equation, host=place.host)

    def _attached(self, kind: str, reference: Element, place: _Place) -> list[Item]:
        found = self._unread.pop((kind, reference.get(f"{W}id", "")), None)
        if found is None:
            return []
        return self._story(found[1], _Place(found[0], self._page, Style(), host=place.host))

    def _note(
        self, kind: str, reference: Element, run: Element, look: Look, place: _Place
    ) -> Iterator[Bit]:
        if place.part != self._package.main:
            return
        host = _host(run, place)
        items = self._attached(kind, reference, place._replace(host=host))
        if look.vanished:
            yield Bit(Kind.HIDDEN, detail=_plain(items), look=look)
        elif _plain(items):
            yield Bit(Kind.NOTE_START, " [Footnote: ", element=host)
            yield from run_together(paragraphs(items))
            yield Bit(Kind.NOTE_END, "]", element=host)
        else:
            yield from (bit for p in paragraphs(items) for bit in p.bits if not bit.text)

    def _drawing(self, drawing: Element, run: Element, look: Look, place: _Place) -> Iterator[Bit]:
        if drawing.tag == f"{MC}AlternateContent":
            drawing = drawing[0]
        embedded = next(drawing.iter(_OBJECT), None)
        if embedded is not None and embedded.get("ProgID", "").startswith("Equation"):
            yield self._text("[equation]", run, look, place)
            yield Bit(
                Kind.UNREAD, detail="an equation made with MathType or Equation 3.0 was not read"
            )
            return
        offsets = (abs(integer(offset.text, 0)) for offset in drawing.iter("{*}posOffset"))
        if max(offsets, default=0) > self._longest_side * _DRAWING_UNITS_PER_TWIP:
            place = place._replace(hidden="off the page")
        elif any(shape.get("hidden") in ("1", "true") for shape in drawing.iter("{*}docPr")):
            place = place._replace(hidden="hidden")
        for part, _ in self._children(drawing, place, "blip", "imagedata", "txbxContent"):
            if part.tag == f"{W}txbxContent":
                yield from self._text_box(part, run, look, place)
            elif identifier := part.get(_PICTURES.get(part.tag, "id")) or part.get(f"{R}link"):
                yield Bit(Kind.IMAGE, detail=self._picture(place.part, identifier))

    def _picture(self, part: str, identifier: str) -> str:
        if part not in self._pictures:
            links = self._package.relationships(part)
            self._pictures[part] = {key: link.target for key, link in links.items()}
        return self._pictures[part].get(identifier, identifier)

    def _text_box(self, box: Element, run: Element, look: Look, place: _Place) -> Iterator[Bit]:
        background = box_fill(box) or place.background
        if len("".join(map(str, box.itertext())).strip()) <= _LONGEST_PICTURE_LABEL:
            background = "?"  # A white "A" or scale over a picture.
        inner = _Place(
            place.part, background, Style(), host=_host(run, place), boxed=True, hidden=place.hidden
        )
        items = self._story(box, inner)
        if look.vanished:
            yield Bit(Kind.HIDDEN, detail=_plain(items), look=look)
        else:
            self._boxes += items


def _plain(items: list[Item]) -> str:
    return " ".join(filter(None, (paragraph.text for paragraph in paragraphs(items))))


def _host(run: Element, place: _Place) -> Element:
    return run if place.host is None else place.host


def _inside(wrapper: Element, place: _Place) -> _Place:
    """The place within a link, a simple field or a content control."""
    instruction = wrapper.get(f"{W}instr", "")
    if wrapper.get(f"{W}anchor") and wrapper.get(f"{R}id") is None:
        instruction = f"HYPERLINK \\l {wrapper.get(f'{W}anchor')}"
    elif wrapper.tag == f"{W}sdt":
        control = child(wrapper, f"{W}sdtPr")
        gallery = value(control, f"{W}docPartObj", f"{W}docPartGallery")
        if gallery == "Table of Contents":
            instruction = "TOC"
        elif (tag := value(control, f"{W}tag")).startswith(("MENDELEY_", "CitaviPlaceholder")):
            instruction = tag
        elif child(control, f"{W}dataBinding") is not None or value(control, f"{W}lock").endswith(
            "ontentLocked"
        ):
            instruction = "CONTROL"
    if instruction:
        return place._replace(fields=(*place.fields, Field(instruction, in_result=True)))
    return place
