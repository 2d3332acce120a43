"""The rows of an .xlsx workbook's sheets."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date
from typing import Any

import openpyxl

from core.errors import InvalidInput, TooLarge
from core.formats.archive import Archive
from core.formats.usage.number_format import shown
from core.formats.usage.rows import TableRow, cleaned

MAX_UNPACKED_BYTES = 100 << 20
MAX_TAGS = 4_000_000  # about a million cells that hold something
MAX_SPAN = 5_000_000  # cells of a sheet, with the empty ones before them


def workbook_sheets(data: bytes) -> list[list[TableRow]]:
    """The visible sheets that hold something."""
    file = _within_limits(data)
    try:
        with warnings.catch_warnings(action="ignore"):  # of features that saving would lose
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            tables = [list(_sheet_rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except TooLarge:
        raise
    except Exception as error:  # openpyxl has no class of its own for a part that it cannot read
        raise InvalidInput(f"damaged workbook ({error!r:.200}); save it again, or as CSV") from None
    return [rows for rows in tables if rows]


def _within_limits(data: bytes) -> io.BytesIO:
    """A checked copy, as openpyxl trusts the sizes that an archive declares."""
    archive, copy, tags = Archive(data, MAX_UNPACKED_BYTES), io.BytesIO(), 0
    if "xl/workbook.xml" not in archive.names:
        raise InvalidInput("not an .xlsx workbook; save it as .xlsx or CSV")
    with zipfile.ZipFile(copy, "w") as checked:
        for name in archive.names:
            checked.writestr(name, member := archive.read(name))
            if (tags := tags + member.count(b"<")) > MAX_TAGS:
                raise TooLarge(f"more than {MAX_TAGS:,} XML tags; save only the sheet of counts")
    copy.seek(0)
    return copy


def _sheet_rows(sheet: Any) -> Iterator[TableRow]:
    sheet.reset_dimensions()  # some programs state too few rows
    gap, span = False, 0
    for number, row in enumerate(sheet.rows, 1):
        if (span := span + max(len(row), 1)) > MAX_SPAN:
            raise TooLarge(f"sheet {sheet.title!r} spans more than {MAX_SPAN:,} cells; delete stray far ones")
        filled = {column: cell for column, cell in enumerate(row) if cell.value is not None}
        cells = [_as_text(cell.value) for cell in row[: max(filled, default=-1) + 1]]
        if any(cells):
            looks = {i: shown(c.value, c.number_format) for i, c in filled.items() if c.data_type == "n"}
            yield TableRow(f"sheet {sheet.title!r}, row {number}", cells, gap, looks)
        gap = not any(cells)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.15g}"  # Excel's precision, which hides a formula's rounding errors
        # The number 1.234 must not pass for the text "1.234", which means thousands.
        return f"{text}0" if re.search(r"\.\d{3}$", text) else text
    if isinstance(value, date):
        return f"{value:%Y/%m/%d} (a date)"  # refused as an id and as a count: Excel made it of "3-1"
    return "" if value is None else cleaned(str(value))
