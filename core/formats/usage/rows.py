"""The rows of a CSV file or of a workbook's sheets, as text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain
from typing import NamedTuple

from core.errors import InvalidInput, TooLarge
from core.formats.archive import Archive

MAX_UNPACKED_BYTES = 100 << 20
MAX_CELLS = 5_000_000
DELIMITERS = "\t;,|"  # the comma comes late, as it also stands inside numbers

_END = "\0"  # a last line, which an open quotation mark would swallow with all the rows before it
_SEP_LINE = re.compile(r'\s*"?sep=(.)"?[ \t;,]*(?=\r|\n|$)', re.IGNORECASE)
_FORCED_TEXT = re.compile(r'="(.*)"')  # how exports keep Excel from turning 007 into 7
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Za-z]+)(\d{1,18})["'][^<>]*(?<!/)>""")
_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c(?:>|\s(?![^<>]*\br=))")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*\sr=["'](\d{1,18}))?""")


class Row(NamedTuple):
    place: str
    cells: list[str]
    after_gap: bool

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


def stated_delimiter(text: str) -> str | None:
    """The delimiter of Excel's `sep=;` line."""
    return match[1] if (match := _SEP_LINE.match(text)) else None


def text_rows(text: str, delimiter: str) -> Iterator[Row]:
    """Rows that hold something."""
    lines = io.StringIO(_SEP_LINE.sub("", text, count=1) if stated_delimiter(text) else text, newline=None)
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    line, gap = 1, False
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise csv.Error("it runs to the end of the file")
            if any(cells := [_as_text(cell) for cell in cells]):
                yield Row(f"line {line}", cells, gap)
            line, gap = reader.line_num + 1, not any(cells)
    except csv.Error as error:
        raise InvalidInput(f"line {line}: not a table; is a quotation mark left open? ({error})") from None


def workbook_sheets(data: bytes) -> list[list[Row]]:
    """The visible sheets that hold something."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(_within_limits(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        tables = [list(_sheet_rows(sheet.name, sheet.to_python(skip_empty_area=False))) for sheet in sheets]
    except CalamineError as error:
        raise InvalidInput(f"damaged workbook ({error})") from None
    return [rows for rows in tables if rows]


def _within_limits(data: bytes) -> io.BytesIO:
    """A checked copy: calamine trusts declared sizes, and allocates the rectangle around all the cells."""
    archive, copy, cells = Archive(data, MAX_UNPACKED_BYTES), io.BytesIO(), 0
    if "xl/workbook.xml" not in archive.names:
        raise InvalidInput("not an .xlsx workbook; save it as .xlsx or CSV")
    with zipfile.ZipFile(copy, "w") as checked:
        for name in sorted(archive.names):
            checked.writestr(name, member := archive.read(name))
            cells += _span(member)
            if cells > MAX_CELLS:
                raise TooLarge(f"the sheets span more than {MAX_CELLS:,} cells; delete any stray far ones")
    copy.seek(0)
    return copy


def _span(part: bytes) -> int:
    """At least the number of cells in the rectangle around those that hold something."""
    filled = _FILLED_CELL.findall(part)
    width = max((_column_number(letters[:8]) for letters in {letters for letters, _ in filled}), default=0)
    height = max((int(row) for _, row in filled), default=0)
    if _UNPLACED_CELL.search(part):  # each such cell follows the one before it
        rows = _ROW.split(part)
        width += max(row.count(b"<") for row in rows[2::2] or [part])
        height += len(rows) // 2 + max(map(int, filter(None, rows[1::2])), default=0)
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _sheet_rows(sheet: str, rows: Iterable[Sequence[object]]) -> Iterator[Row]:
    gap = False
    for number, values in enumerate(rows, 1):
        if any(cells := [_as_text(value) for value in values]):
            yield Row(f"sheet {sheet!r}, row {number}", cells, gap)
        gap = not any(cells)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        # The number 1.234 must not pass for the text "1.234", which means thousands.
        return f"{value}0" if re.search(r"\.\d{3}$", str(value)) else str(value)
    if isinstance(value, date):
        return f"{value:%Y/%m/%d} (a date)"  # refused as an id and as a count: Excel made it of "3-1"
    text = str(value).replace("\ufeff", "").replace("\u200b", "").strip()
    return match[1] if (match := _FORCED_TEXT.fullmatch(text)) else text
