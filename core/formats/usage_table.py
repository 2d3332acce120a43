"""Use counts by template id, from a table as people save it: CSV, TSV or .xlsx."""

import re
from contextlib import suppress
from itertools import islice

from core.errors import InvalidInput
from core.formats.archive import ZIP_SIGNATURE
from core.formats.files import refuse_past
from core.formats.text import decode
from core.formats.usage.columns import HEADER_WITHIN, Columns, by_content, by_header, says_total
from core.formats.usage.counts import formatted_ids, is_number, read_count
from core.formats.usage.delimited import DELIMITERS, stated_delimiter, text_rows
from core.formats.usage.rows import TableRow
from core.values import printable, read_id

MAX_TABLE_BYTES = 20 << 20
_NO_ID = ("", "(blank)", "(vide)")  # as a pivot table says it
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")  # but not a formula's #N/A or #DIV/0!
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_usage_table(name: str, data: bytes) -> dict[str, int]:
    """Raises `InvalidInput`, naming the file, the line and the cause, rather than guess."""
    refuse_past(MAX_TABLE_BYTES, len(data), name)
    try:
        if data.startswith(_OLD_OFFICE):
            raise InvalidInput("an .xls or password-protected workbook; save it as plain .xlsx or CSV")
        return _from_workbook(data) if data.startswith(ZIP_SIGNATURE) else _from_text(decode(data))
    except InvalidInput as error:
        joint = ", " if str(error).startswith(("line ", "sheet ")) else ": "
        raise type(error)(f"{printable(name)}{joint}{error}") from None


def _from_text(text: str) -> dict[str, int]:
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise InvalidInput(
            f"line {line}: a NUL character, so not a text table; save it as CSV UTF-8 or .xlsx"
        )
    delimiter = stated_delimiter(text) or max(DELIMITERS, key=lambda each: _plausibility(text, each))
    rows = list(text_rows(text, delimiter))
    if not rows:
        raise InvalidInput("the table is empty")
    columns = by_header(rows) or by_content(rows)
    if columns.header and delimiter == ",":
        for row in rows[columns.first_row :]:
            if _may_split_a_number(row, columns.uses, columns.header):
                raise InvalidInput(f"{row.place}: more cells than headings; is a comma inside a number?")
    return _counts(rows, columns)


def _may_split_a_number(row: TableRow, uses: int, header: TableRow) -> bool:
    has_no_room = len(row.cells) > len(header.cells) or not header.cell(uses + 1)
    has_thousands = has_no_room and re.fullmatch(r"\d{3}(\.0*)?", row.cell(uses + 1)) is not None
    return is_number(row.cell(uses)) and (has_thousands or any(row.cells[len(header.cells) :]))


def _plausibility(text: str, delimiter: str) -> tuple[bool, int]:
    top: list[TableRow] = []
    with suppress(InvalidInput):  # told later, if this is the right delimiter
        top.extend(islice(text_rows(text, delimiter), 2 * HEADER_WITHIN))
    split = [row for row in top if len(row.cells) > 1]
    return by_header(top) is not None, len(split) + sum(any(map(is_number, row.cells)) for row in split)


def _from_workbook(data: bytes) -> dict[str, int]:
    from core.formats.usage.workbook import workbook_sheets  # imports openpyxl

    sheets = workbook_sheets(data)
    if not sheets:
        raise InvalidInput("the table is empty")
    headed = [(rows, columns) for rows in sheets if (columns := by_header(rows))]
    if not headed:
        return _counts(rows := max(sheets, key=len), by_content(rows))
    tables = [_counts(rows, columns) for rows, columns in headed]
    for (rows, _), table in zip(headed, tables, strict=True):
        if table != tables[0]:
            raise InvalidInput(f"{rows[0].place}: a second sheet of counts; keep only the one to load")
    return tables[0]


def _counts(rows: list[TableRow], columns: Columns) -> dict[str, int]:
    body = _without_footnotes(rows[columns.first_row :], columns)
    counts: dict[str, int] = {}
    firsts: dict[str, TableRow] = {}
    running = 0
    ids = (row.shown(columns.id) for row in body if is_number(row.cell(columns.uses)))
    formatted = formatted_ids([id for id in ids if id and not says_total(id)])
    for row in body:
        if _is_furniture(row, columns):
            continue
        id_cell, count_cell = row.shown(columns.id), row.cell(columns.uses)
        if id_cell is None:
            raise InvalidInput(
                f"{row.place}: the id is the number {row.cell(columns.id)}, which its cell format shows as "
                "something else; type it as text, or save the sheet as CSV"
            )
        if not count_cell:
            raise InvalidInput(f"{row.place}: {id_cell!r:.60} has no count; write 0 or remove the row")
        try:
            count = read_count(count_cell)
        except ValueError as error:
            raise InvalidInput(f"{row.place}: the count {count_cell!r:.40} {error}") from None
        # A template may be called "total": the row must also close the table or add up.
        labelled = says_total(id_cell) if id_cell else any(map(says_total, row.cells))
        adds_up = bool(counts) and count == running
        if (labelled and (adds_up or row is body[-1] or not id_cell)) or (adds_up and not id_cell):
            continue
        try:
            id = read_id(formatted.get(id_cell, id_cell))
        except ValueError as error:
            cause = f"the id {id_cell!r:.60} {error}" if id_cell else f"the count {count} has no id"
            raise InvalidInput(f"{row.place}: {cause}") from None
        # A row may be repeated, but equal counts in two sections or on two days are not one count.
        first = firsts.setdefault(id, row)
        if counts.setdefault(id, count) != count or _rest(row, columns) != _rest(first, columns):
            raise InvalidInput(
                f"{row.place}: the id {id!r} appears twice, "
                f"with {count} here and {counts[id]} at {first.place}; give it one row, with its total"
            )
        running += count
    if not counts:
        raise InvalidInput("the table has a header but no counts")
    return counts


def _rest(row: TableRow, columns: Columns) -> list[str]:
    return [row.cells[column] for column in row.filled if column not in (columns.id, columns.uses)]


def _is_furniture(row: TableRow, columns: Columns) -> bool:
    """A repeated header, a comment, or a row with nothing in our two columns."""
    id, count = row.cell(columns.id), row.cell(columns.uses)
    if columns.header and row.cells == columns.header.cells:
        return True
    return not is_number(count) and (
        bool(_COMMENT.match(row.cells[0])) or (not count and (id in _NO_ID or says_total(id)))
    )


def _without_footnotes(body: list[TableRow], columns: Columns) -> list[TableRow]:
    """Text under the last count is a note if an empty row or a total sets it apart."""
    last = max((index for index, row in enumerate(body) if is_number(row.cell(columns.uses))), default=-1)
    if 0 <= last < len(body) - 1:
        note = body[last + 1]
        if any(map(says_total, body[last].cells)) or (note.after_gap and " " in note.cells[note.filled[0]]):
            return body[: last + 1]
    return body
