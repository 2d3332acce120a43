"""The rows of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain

from core.errors import InvalidInput
from core.formats.usage.rows import TableRow, cleaned

DELIMITERS = "\t;,|"  # the comma comes late, as it also stands inside numbers

_END = "\0"  # a last line, which an open quotation mark would swallow with all the rows before it
_SEP_LINE = re.compile(r'\s*"?sep=(.)"?[ \t;,]*(?=\r|\n|$)', re.IGNORECASE)


def stated_delimiter(text: str) -> str | None:
    """The delimiter of Excel's `sep=;` line."""
    return match[1] if (match := _SEP_LINE.match(text)) else None


def text_rows(text: str, delimiter: str) -> Iterator[TableRow]:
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
            if any(cells := [cleaned(cell) for cell in cells]):
                yield TableRow(f"line {line}", cells, gap)
            line, gap = reader.line_num + 1, not any(cells)
    except csv.Error as error:
        raise InvalidInput(f"line {line}: not a table; is a quotation mark left open? ({error})") from None
