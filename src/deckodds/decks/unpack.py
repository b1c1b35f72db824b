"""Opens a workbook, in a worker process.

Calamine lays a sheet out as a full rectangle and aborts when that does not fit in memory.
"""

import io
from typing import Any, Literal

from deckodds.decks import limits
from deckodds.workers import limit_memory

_open: list[Any] = []


def open_book(data: bytes) -> dict[str, bool] | Literal["locked", "damaged"]:
    """The names of the sheets, and whether each is visible."""
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    from deckodds.decks.marks import marked

    limit_memory(limits.WORKBOOK_MEMORY)
    try:
        data, marks = marked(data)
        _open[:] = CalamineWorkbook.from_filelike(io.BytesIO(data)), marks
    except BaseException as error:  # A panic in calamine is no `Exception`.
        return "locked" if isinstance(error, PasswordError) else _failed(error)
    sheets = (sheet for sheet in _open[0].sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def open_sheet(name: str, most_cells: int) -> dict[str, Any] | Literal["damaged"]:
    from deckodds.decks.marks import Marks

    try:
        sheet = _open[0].get_sheet_by_name(name)
        if sheet.height * sheet.width > most_cells:
            raise MemoryError
        rows = sheet.to_python()
    except BaseException as error:
        return _failed(error)
    top, left = sheet.start or (0, 0)
    marks = _open[1].get(name) or Marks()
    for (row, column), text in marks.texts.items():
        if 0 <= row - top < len(rows) and 0 <= column - left < len(rows[0]):
            rows[row - top][column - left] = text
    hidden = {row for run in marks.hidden for row in range(max(run.start, top), min(run.stop, top + len(rows)))}
    return {"start": (top, left), "rows": rows, "merged": sheet.merged_cell_ranges or marks.merged, "hidden": hidden}


def _failed(error: BaseException) -> Literal["damaged"]:
    if isinstance(error, MemoryError) or "capacity overflow" in str(error) or "limit exceeded" in str(error):
        raise MemoryError
    return "damaged"
