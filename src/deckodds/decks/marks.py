"""What a workbook holds and calamine does not tell: errors, formulas without a value, hidden rows, merges in ods."""

import io
import re
import struct
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import basename
from typing import Any

from defusedxml.ElementTree import fromstring

from deckodds.decks import limits
from deckodds.decks.table import UNCALCULATED

_ERROR_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^<>]{0,200}?\bt=["'])e(["'])""")
_FORMULA = re.compile(rb"<((?:\w+:)?)c\b([^<>]*)>\s*<\1f\b[^<]*(?:</\1f>)?\s*(?:<\1v ?/>|<\1v>([^<]*)</\1v>)?\s*</\1c>")
_NOT_CALCULATED = re.compile(rb"""\b(fullCalcOnLoad=["'](1|true)|calcOnSave=["'](0|false))""")
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row(?=[^<>]*\shidden=["'](?:1|true))[^<>]*?\sr=["'](\d+)""")
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}


@dataclass(slots=True)
class Marks:
    """Rows and columns count from 0."""

    texts: dict[tuple[int, int], str] = field(default_factory=dict)
    """What stands in cells that would be read as blank."""
    hidden: list[range] = field(default_factory=list)
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)


def marked(data: bytes) -> tuple[bytes, dict[str, Marks]]:
    """The workbook as calamine should open it, and the marks of its sheets, by name."""
    if not data.startswith(b"PK"):
        return data, _xls(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {}
        for part in archive.infolist():
            with archive.open(part) as stream:
                parts[part.filename] = stream.read(part.file_size)
    if "content.xml" in parts:
        return data, _ods(parts["content.xml"])
    by_name = {basename(name.replace("\\", "/")).lower(): name for name in parts}
    if "workbook.bin" in by_name:
        targets = _targets(parts[by_name["workbook.bin.rels"]])
        sheets = _xlsb_sheets(parts[by_name["workbook.bin"]])
        return data, {name: _xlsb(parts.get(by_name.get(targets.get(link, ""), ""), b"")) for name, link in sheets}
    book, targets = parts[by_name["workbook.xml"]], _targets(parts[by_name["workbook.xml.rels"]])
    marks = {}
    for sheet in (_attributes(node) for node in fromstring(book).iterfind(".//{*}sheet")):
        if file := by_name.get(targets.get(sheet.get("id", ""), "")):
            marks[sheet["name"]] = Marks(hidden=[range(int(n) - 1, int(n)) for n in _HIDDEN_ROW.findall(parts[file])])
            parts[file] = _showing_errors(parts[file], bool(_NOT_CALCULATED.search(book)))
    rewritten = io.BytesIO()
    with zipfile.ZipFile(rewritten, "w") as target:
        for name, content in parts.items():
            target.writestr(name, content)
    return rewritten.getvalue(), marks


def _attributes(node: Any) -> dict[str, str]:
    """Without their namespaces. Of two with one name, "error" is kept: LibreOffice gives a cell's type twice."""
    pairs = sorted(node.attrib.items(), key=lambda pair: pair[1] == "error")
    return {key.rpartition("}")[2]: value for key, value in pairs}


def _targets(relationships: bytes) -> dict[str, str]:
    return {node.get("Id"): basename(node.get("Target", "")).lower() for node in fromstring(relationships)}


def _showing_errors(sheet: bytes, is_stale: bool) -> bytes:
    """An xlsx sheet with texts for errors and missing values. Where a program left the sums to Excel, 0 is missing."""

    def shown(found: re.Match[bytes]) -> bytes:
        space, attributes, value = found.groups()
        is_text = re.search(rb"""\st=["']str""", attributes)
        if (value and not (is_stale and value == b"0")) or (is_text and not is_stale):
            return found[0]
        kept = re.sub(rb"""\st=["']\w+["']""", b"", attributes)
        return b'<%bc%b t="str"><%bv>%b</%bv></%bc>' % (space, kept, space, UNCALCULATED.encode(), space, space)

    return _FORMULA.sub(shown, _ERROR_CELL.sub(rb"\1str\2", sheet))


def _ods(content: bytes) -> dict[str, Marks]:
    sheets = {}
    for table in fromstring(content).iterfind(".//{*}spreadsheet/{*}table"):
        marks = sheets[_attributes(table).get("name", "")] = Marks()
        top = 0
        for row in table.iterfind(".//{*}table-row"):
            about = _attributes(row)
            rows = range(top, top := top + int(about.get("number-rows-repeated", 1)))
            if about.get("visibility", "visible") != "visible":
                marks.hidden.append(rows)
            _ods_row(row, rows, marks)
    return sheets


def _ods_row(row: Any, rows: range, marks: Marks) -> None:
    left = 0
    for cell in row:
        about = _attributes(cell)
        columns = range(left, left := left + int(about.get("number-columns-repeated", 1)))
        below = int(about.get("number-rows-spanned", 1)) - 1
        shown = "".join(text for line in cell.iterfind("{*}p") for text in line.itertext())
        is_error = about.get("value-type") == "error" or ("formula" in about and shown.startswith(("#", "Err:")))
        is_unsaved = "formula" in about and "value-type" not in about
        if (below or is_error or is_unsaved) and len(rows) * len(columns) + len(marks.texts) > limits.CELLS:
            raise MemoryError
        if below:
            marks.merged += [((rows.start, column), (rows.start + below, column)) for column in columns]
        if is_error or is_unsaved:
            text = (shown or "#N/A") if is_error else UNCALCULATED
            marks.texts.update(((line, column), text) for line in rows for column in columns)


def _xls(data: bytes) -> dict[str, Marks]:
    """Walks the BIFF records. A sheet's record gives the place at which its own records start."""
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as container:
        name = next((name for name in ("Workbook", "Book") if container.exists(name)), None)
        stream = container.openstream(name).read() if name else b""
    starts: dict[int, str] = {}
    formulas: list[tuple[Marks, bytes]] = []
    sheets: dict[str, Marks] = defaultdict(Marks)
    marks, at, is_wide = Marks(), 0, stream[4:6] == b"\0\6"
    while at + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, at)
        marks = sheets[starts[at]] if at in starts else marks
        body, at = stream[at + 4 : at + 4 + length], at + 4 + length
        if kind == 0x2F:  # FilePass: the rest is encrypted
            break
        if kind == 0x85:  # BoundSheet
            encoding = "utf-16-le" if is_wide and body[7] & 1 else "latin-1"
            starts[int.from_bytes(body[:4], "little")] = body[7 + is_wide :].decode(encoding, "replace")[: body[6]]
        elif kind == 0x208 and body[12] & 0x20:  # Row
            marks.hidden.append(range(row := int.from_bytes(body[:2], "little"), row + 1))
        elif kind == 0x205 and body[7]:  # BoolErr
            marks.texts[struct.unpack_from("<HH", body)] = _ERRORS.get(body[6], "#N/A")
        elif kind == 0x06 and body[12:14] == b"\xff\xff" and body[6] == 2:  # Formula
            marks.texts[struct.unpack_from("<HH", body)] = _ERRORS.get(body[8], "#N/A")
        if kind == 0x06:
            formulas.append((marks, body))
    if all(body[6:14] == b"\3\0\0\0\0\0\xff\xff" for _, body in formulas):  # xlwt gives each an empty text
        for marks, body in formulas:
            marks.texts[struct.unpack_from("<HH", body)] = UNCALCULATED
    return dict(sheets)


def _xlsb_records(part: bytes) -> Iterator[tuple[int, bytes]]:
    stream = io.BytesIO(part)

    def number() -> int:
        value = 0
        for shift in range(0, 28, 7):
            (byte,) = stream.read(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        return value

    while stream.tell() < len(part):
        yield number(), stream.read(number())


def _xlsb_sheets(book: bytes) -> Iterator[tuple[str, str]]:
    for kind, body in _xlsb_records(book):
        if kind == 156:  # BundleSh: two texts, each led by its length
            end = 12 + 2 * int.from_bytes(body[8:12], "little")
            yield body[end + 4 :].decode("utf-16-le", "replace"), body[12:end].decode("utf-16-le", "replace")


def _xlsb(sheet: bytes) -> Marks:
    marks, row = Marks(), 0
    for kind, body in _xlsb_records(sheet):
        if kind == 0:  # RowHdr
            row = int.from_bytes(body[:4], "little")
            marks.hidden += [range(row, row + 1)] if body[11] & 0x10 else []
        elif kind in (3, 11):  # CellError, FmlaError
            marks.texts[row, int.from_bytes(body[:4], "little")] = _ERRORS.get(body[8], "#N/A")
    return marks
