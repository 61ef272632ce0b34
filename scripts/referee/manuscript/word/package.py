"""A .docx file as its parts: opened with care, and written back with the rest untouched."""

import io
import posixpath
import zipfile
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from referee.errors import RefereeError
from referee.manuscript.archive import Archive
from referee.manuscript.word.xml import Element, R, W

MAX_XML_BYTES = 100_000_000

_SAVE_AS = "save it from Word as .docx"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    _COMPOUND_FILE: f"is an old Word file (.doc); {_SAVE_AS}",
    b"%PDF": "is a PDF; rename it to .pdf",
    b"{\\rtf": f"is an RTF file; {_SAVE_AS}",
}
_OTHER_PACKAGES = {
    "content.xml": "is an OpenDocument file; save it as .docx",
    "xl/workbook.xml": "is an Excel workbook, not a Word document",
    "ppt/presentation.xml": "is a PowerPoint file, not a Word document",
}
# "Strict Open XML" is the same vocabulary under other namespaces.
_STRICT = {
    f'"http://purl.oclc.org/ooxml/{area}/{name}"'.encode(): (
        f'"http://schemas.openxmlformats.org/{area}/2006/{name}"'.encode()
    )
    for area, name in (
        ("wordprocessingml", "main"),
        ("officeDocument", "math"),
        ("officeDocument", "relationships"),
        ("drawingml", "main"),
    )
}
_CONTENT_TYPES = "[Content_Types].xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_PART_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"


class Relationship(NamedTuple):
    kind: str  # "styles", "footnotes", "image", ...
    target: str  # a member of the archive, or an address outside it


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        _refuse_other_formats(data, name)
        self.name = name
        self.archive = Archive(data, name)
        self._members = {member.lower(): member for member in self.archive.members}
        self._parsed: dict[str, Element] = {}
        self._changed: set[str] = set()
        self._strict: set[str] = set()
        self._xml_bytes = 0
        self.main = self._main_part()

    def has(self, part: str) -> bool:
        return part in self._parsed or part in self.archive.members

    def xml(self, part: str) -> Element:
        if part not in self._parsed:
            self._parsed[part] = self._parse(part)
        return self._parsed[part]

    def relationships(self, part: str) -> dict[str, Relationship]:
        if not self.has(listing := _relationships_part(part)):
            return {}
        found = {}
        for link in self.xml(listing):
            target = unquote(link.get("Target", ""))
            if link.get("TargetMode") != "External":
                path = posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target))
                target = self._members.get(path.lstrip("/").lower(), path.lstrip("/"))
            found[link.get("Id", "")] = Relationship(link.get("Type", "").split("/")[-1], target)
        return found

    def parts(self, kind: str) -> list[str]:
        """The document's parts of one kind."""
        links = self.relationships(self.main).values()
        return [link.target for link in links if link.kind == kind and self.has(link.target)]

    def root(self, kind: str) -> Element | None:
        return next((self.xml(part) for part in self.parts(kind)), None)

    def add_part(self, kind: str) -> Element:
        """Gives the document an empty part of a kind that it lacks."""
        folder = posixpath.dirname(self.main)
        part = posixpath.join(folder, f"{kind}.xml")
        while part.lower() in self._members:
            part = part.replace(".xml", "1.xml")
        listing = _relationships_part(self.main)
        if not self.has(listing):
            self._parsed[listing] = etree.fromstring(f'<Relationships xmlns="{_RELATIONSHIPS}"/>')
        identifier = f"rId{kind}"
        while identifier in self.relationships(self.main):
            identifier += "1"
        vocabulary = R.strip("{}")
        if self.main in self._strict:
            self._strict.add(part)
            vocabulary = "http://purl.oclc.org/ooxml/officeDocument/relationships"
        target = posixpath.basename(part)
        self._list(
            listing, "Relationship", Id=identifier, Type=f"{vocabulary}/{kind}", Target=target
        )
        self._list(
            _CONTENT_TYPES, "Override", PartName=f"/{part}", ContentType=_PART_TYPE.format(kind)
        )
        self._parsed[part] = etree.Element(f"{W}{kind}", nsmap={"w": W.strip("{}")})
        self._changed.add(part)
        return self._parsed[part]

    def mark_changed(self, element: Element) -> None:
        root = element.getroottree().getroot()
        self._changed.update(part for part, parsed in self._parsed.items() if parsed is root)

    def save(self) -> bytes:
        """The package, in which every part that was not marked as changed keeps its bytes."""
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for part in dict.fromkeys([*self.archive.members, *sorted(self._changed)]):
                data = self._serialise(part) if part in self._changed else self.archive.read(part)
                archive.writestr(zipfile.ZipInfo(part), data, zipfile.ZIP_DEFLATED)
        return output.getvalue()

    def _list(self, part: str, tag: str, **attributes: str) -> None:
        root = self.xml(part)
        etree.SubElement(root, etree.QName(etree.QName(root).namespace, tag), attributes)
        self._changed.add(part)

    def _main_part(self) -> str:
        for link in self.relationships("").values():
            if link.kind == "officeDocument" and self.has(_CONTENT_TYPES):
                if not self.has(link.target):
                    raise RefereeError(f"{self.name} is damaged: its text is missing")
                if self.xml(link.target).tag == f"{W}document":
                    return link.target
        causes = (cause for member, cause in _OTHER_PACKAGES.items() if self.has(member))
        raise RefereeError(f"{self.name} {next(causes, 'is a zip file, not a Word document')}")

    def _parse(self, part: str) -> Element:
        self._xml_bytes += self.archive.members[part].file_size
        if self._xml_bytes > MAX_XML_BYTES:
            limit = MAX_XML_BYTES // 10**6
            raise RefereeError(f"{self.name} holds more than the limit of {limit} MB of XML")
        data = self.archive.read(part)
        for strict, usual in _STRICT.items():
            if strict in data:
                self._strict.add(part)
                data = data.replace(strict, usual)
        # libxml2 refuses nesting deeper than 256, which bounds every walk of the tree.
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:  # type: ignore[attr-defined]
                fault = f"is past the XML parser's limits of depth or size in {part!r}"
            else:
                fault = f"is damaged: {part!r} is not readable XML"
            raise RefereeError(f"{self.name} {fault}") from error
        if root.getroottree().docinfo.internalDTD is not None:
            raise RefereeError(f"{self.name} is damaged: {part!r} declares a document type")
        return root

    def _serialise(self, part: str) -> bytes:
        data = etree.tostring(
            self._parsed[part], xml_declaration=True, encoding="UTF-8", standalone=True
        )
        if part in self._strict:
            for strict, usual in _STRICT.items():
                data = data.replace(usual, strict)
        return data


def _relationships_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _refuse_other_formats(data: bytes, name: str) -> None:
    if data.startswith(b"PK"):
        return
    if not data:
        raise RefereeError(f"{name} is empty")
    if data.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise RefereeError(f"{name} is encrypted; save a copy without a password")
    causes = (cause for start, cause in _OTHER_FORMATS.items() if data.startswith(start))
    raise RefereeError(f"{name} {next(causes, 'is not a Word document, despite its name')}")
