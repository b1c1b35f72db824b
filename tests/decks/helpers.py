import io
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from deckodds.decks import memory_loader
from deckodds.errors import InputError

FILES = Path(__file__).with_name("files")

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def read(content, joined=None, **options):
    files = {"deck": content} | ({} if joined is None else {"cards": joined})
    files = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    return memory_loader(files).read("deck", options | ({} if joined is None else {"attributes": "cards"}))


def column(reading, attribute):
    return [card.get(attribute) for card in reading.deck]


def refusal(content, **options):
    with pytest.raises(InputError) as error:
        read(content, **options)
    return str(error.value)


def said(reading):
    return "\n".join(reading.warnings)


class Raw(str):
    """A cell's XML after its address."""


def sheet(rows, after=""):
    def cell(address, value):
        if isinstance(value, Raw):
            return f'<c r="{address}"{value}</c>'
        if isinstance(value, str):
            return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""
        return f'<c r="{address}" t="{"b" if isinstance(value, bool) else "n"}"><v>{value + 0}</v></c>'

    body = "".join(
        f'<row r="{line}">{"".join(cell(f"{chr(65 + i)}{line}", value) for i, value in enumerate(row))}</row>'
        for line, row in enumerate(rows, 1)
    )
    return f'<worksheet xmlns="{_MAIN}"><sheetData>{body}</sheetData>{after}</worksheet>'


def workbook(hidden=(), after="", **sheets):
    """An xlsx file. Each sheet is its rows, or its XML."""
    listed = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="r{n}" state="{"hidden" if name in hidden else "visible"}"/>'
        for n, name in enumerate(sheets, 1)
    )
    links = "".join(
        f'<Relationship Id="r{n}" Type="{_LINKS}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        for n in range(1, len(sheets) + 1)
    )
    book = f'<Relationship Id="r1" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    parts = {
        "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}">{book}</Relationships>',
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><sheets>{listed}</sheets>{after}</workbook>',
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_PACKAGE}">{links}</Relationships>',
    }
    for n, rows in enumerate(sheets.values(), 1):
        parts[f"xl/worksheets/sheet{n}.xml"] = rows if isinstance(rows, str) else sheet(rows)
    return zipped(parts)


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()
