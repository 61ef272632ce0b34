"""Builds small papers, and Word files from their XML."""

import io
import zipfile

from referee.manuscript.files import Files, Format, Paper
from referee.manuscript.read import read_manuscript
from tests.support import write_files

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
NAMESPACES = (
    f'xmlns:w="{W}" xmlns:m="{OFFICE}/math" xmlns:r="{OFFICE}/relationships" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts, style="", settings=""):
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    inside = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f"<w:p><w:pPr>{named}{settings}</w:pPr>{inside}</w:p>"


def style(identifier, name, inside="", kind="paragraph"):
    return (
        f'<w:style w:type="{kind}" w:styleId="{identifier}">'
        f'<w:name w:val="{name}"/>{inside}</w:style>'
    )


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(result)}{end}"


def table(*rows, cell_settings=""):
    def cell(content):
        inside = content if content.startswith("<w:p>") else paragraph(content)
        return f"<w:tc><w:tcPr>{cell_settings}</w:tcPr>{inside}</w:tc>"

    return f"<w:tbl>{''.join(f'<w:tr>{str().join(map(cell, row))}</w:tr>' for row in rows)}</w:tbl>"


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def docx(*body, **parts):
    """`parts` are the insides of styles, numbering, footnotes and so on."""

    def links(targets):
        listed = "".join(
            f'<Relationship Id="{kind}" Type="{OFFICE}/relationships/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{listed}</Relationships>'

    types = "".join(
        f'<Override PartName="/word/{kind.split(".")[0]}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
        for kind in ("document.main", *parts)
    )
    everything = {"document": f"<w:body>{''.join(body)}</w:body>", **parts}
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
            '<Default Extension="rels" '
            f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
            "_rels/.rels": links({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": links({kind: f"{kind}.xml" for kind in parts}),
        }
        | {
            f"word/{kind}.xml": f"<w:{kind} {NAMESPACES}>{inside}</w:{kind}>"
            for kind, inside in everything.items()
        }
    )


def read(folder, files):
    """Writes the files and reads the first as a paper."""
    write_files(folder, files)
    main = next(iter(files))
    kinds = {"docx": Format.WORD, "tex": Format.LATEX, "pdf": Format.PDF}
    kind = kinds.get(main.rpartition(".")[2], Format.MARKDOWN)
    return read_manuscript(Files(Paper(folder, main, folder, kind)))


def texts(manuscript, spans):
    return [manuscript.text[span.start : span.end] for span in spans]
