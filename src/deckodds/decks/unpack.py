"""Opens a workbook, in a worker process.

Calamine lays a sheet out as a full rectangle and aborts when that does not fit in memory.
"""

import datetime
import io
import re
import zipfile
from typing import Any, Literal

from deckodds.decks import limits
from deckodds.workers import limit_memory

_ERROR_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^<>]{0,200}?\bt=["'])e(["'])""")
_UNSAVED_FORMULA = re.compile(rb'<c (r="\w+")(?: s="\d+")?(?: t="n")?><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')


_open: list[Any] = []


def open_book(data: bytes) -> dict[str, bool] | Literal["locked", "damaged"]:
    """The names of the sheets, and whether each is visible."""
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    limit_memory(limits.WORKBOOK_MEMORY)
    try:
        _open[:] = [CalamineWorkbook.from_filelike(io.BytesIO(_showing_errors(data)))]
    except BaseException as error:  # A panic in calamine is no `Exception`.
        return "locked" if isinstance(error, PasswordError) else _failed(error)
    sheets = (sheet for sheet in _open[0].sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def open_sheet(name: str, most_cells: int) -> dict[str, Any] | Literal["damaged"]:
    try:
        sheet = _open[0].get_sheet_by_name(name)
        if sheet.height * sheet.width > most_cells:
            raise MemoryError
        rows = [[_plain(cell) for cell in row] for row in sheet.to_python()]
    except BaseException as error:
        return _failed(error)
    return {"start": sheet.start or (0, 0), "rows": rows, "merged": sheet.merged_cell_ranges}


def _failed(error: BaseException) -> Literal["damaged"]:
    if isinstance(error, MemoryError) or "capacity overflow" in str(error) or "limit exceeded" in str(error):
        raise MemoryError
    return "damaged"


def _showing_errors(data: bytes) -> bytes:
    """The workbook with texts for errors and for formulas without a value, which calamine would read as blank."""
    if not data.startswith(b"PK"):
        return data
    rewritten = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(rewritten, "w") as target:
        for part in source.infolist():
            with source.open(part) as stream:
                content = stream.read(part.file_size)
            if "worksheets/" in part.filename:
                content = _ERROR_CELL.sub(rb"\1str\2", content)
                content = _UNSAVED_FORMULA.sub(rb'<c \1 t="str"><v>#UNCALCULATED!</v></c>', content)
            target.writestr(part.filename, content)
    return rewritten.getvalue()


def _plain(cell: object) -> object:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return str(cell) if isinstance(cell, datetime.date | datetime.time | datetime.timedelta) else cell
