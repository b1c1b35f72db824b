"""A program that turns a workbook on standard input into one line of JSON for each sheet.

It runs as its own process, because calamine lays a sheet out as a full rectangle and aborts when that does not fit in
memory, and panics on some damaged files. It imports nothing from deckodds, so that it starts quickly.
"""

from __future__ import annotations

import contextlib
import datetime
import io
import json
import re
import sys
import zipfile

_ERROR_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^<>]{0,200}?\bt=["'])e(["'])""")
_UNSAVED_FORMULA = re.compile(rb'<c (r="\w+")(?: s="\d+")?(?: t="n")?><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')


def main(memory: int, cells: int, wanted: str) -> None:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    _limit_memory(memory)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(_showing_errors(sys.stdin.buffer.read())))
    except PasswordError:
        _send({"locked": True})
        return
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    _send({"names": [sheet.name for sheet in sheets]})
    for about in sheets:
        if about.name.strip().casefold() != wanted if wanted else about.visible != SheetVisibleEnum.Visible:
            continue
        _send({"opening": about.name})
        sheet = book.get_sheet_by_name(about.name)
        if sheet.height * sheet.width > cells:
            return _send({"too large": True})
        cells -= sheet.height * sheet.width
        rows = [[_plain(cell) for cell in row] for row in sheet.to_python()]
        _send({"name": about.name, "start": sheet.start or (0, 0), "rows": rows, "merged": sheet.merged_cell_ranges})
    _send({"done": True})


def _limit_memory(memory: int) -> None:
    if sys.platform != "win32":
        import resource

        for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, memory)):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(limit, (most, most))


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


def _send(message: dict[str, object]) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3]))
