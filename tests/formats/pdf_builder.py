"""Writes small PDFs operator by operator, so that a test says exactly what is drawn."""

from referee.manuscript.pdf import read_pages

FONTS = {"R": "Times-Roman", "B": "Times-Bold", "I": "Times-Italic", "M": "Courier"}
PROSE = [
    "The sensors were read once an hour and their readings were stored for the whole of a",
    "season, so that slow drifts could be told from the daily swing of the temperature and",
    "the humidity in each of the rooms that we studied.",
]
# A grey chequerboard, which has ink wherever a word may lie.
PICTURE = "BI /W 200 /H 200 /BPC 1 /CS /G /F /AHx ID " + ("55" * 25 + "AA" * 25) * 100 + "> EI"


def text(x, y, words, size=10, font="R", state=""):
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"q {state} BT /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET Q\n"


def lines(x, y, rows, size=10, font="R", leading=12):
    return "".join(text(x, y - leading * at, row, size, font) for at, row in enumerate(rows))


def picture(x=0, y=0, width=612, height=792):
    return f"q {width} 0 0 {height} {x} {y} cm {PICTURE} Q\n"


def pdf(*pages, figure="", page_keys="", trailer=""):
    """Letter pages. `/Fig Do` draws `figure` as a form, and `/Clear gs` sets no opacity."""

    def stream(content, keys=""):
        return f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream"

    fonts = " ".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in FONTS.items()
    )
    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< /Font << {fonts} >> /XObject << /Fig 4 0 R >> /ExtGState << /Clear << /ca 0 >> >> >>",
        stream(figure, "/Subtype /Form /BBox [0 0 612 792] /Resources 3 0 R"),
    ]
    for at, page in enumerate(pages):
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources 3 0 R {page_keys}"
            f" /Contents {6 + 2 * at} 0 R >>",
            stream(page),
        ]
    body, offsets = "%PDF-1.4\n", []
    for number, each in enumerate(objects, 1):
        offsets.append(len(body))
        body += f"{number} 0 obj\n{each}\nendobj\n"
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    count = len(objects) + 1
    return (
        f"{body}xref\n0 {count}\n0000000000 65535 f \n{table}"
        f"trailer\n<< /Size {count} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    ).encode("cp1252")


def read(*pages, **options):
    return read_pages(pdf(*pages, **options), "paper.pdf").manuscript


def page_of(manuscript, passage):
    start = manuscript.text.index(passage)
    return manuscript.locate(start, start + len(passage)).page
