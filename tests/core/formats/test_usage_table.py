import datetime
import io
import zipfile

import openpyxl
import pytest

from core.errors import InvalidInput, TooLarge
from core.formats.usage_table import read_usage_table
from tests.support.indesign import zipped

CLEAN = {"007": 1234, "été": 12, "88": 0}


def read(text, encoding="utf-8"):
    return read_usage_table("usage.csv", text.encode(encoding))


def formatted(sheet, value, format):
    cell = openpyxl.cell.Cell(sheet, value=value)
    cell.number_format = format
    return cell


def workbook(*sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}")
        sheet.sheet_state = "hidden" if number in hidden else "visible"
        for row in rows:
            sheet.append([formatted(sheet, *cell) if isinstance(cell, tuple) else cell for cell in row])
    book.save(data := io.BytesIO())
    return data.getvalue()


def edited(data, part, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})


@pytest.mark.parametrize(
    "text",
    [
        "id,count\n007,1234\nété,12\n88,0\n",
        "id,count\r007,1234\re\u0301te\u0301,12\r88,0",
        'id, count\n007, "1,234"\n été , 12.0\n88, 0',
        "Gabarit;Nombre d’utilisations\r\n007;1\u202f234\r\nété;12,00\r\n88;0\r\n;\r\n",
        "uses\ttemplate_id\n1.234\t007\n12\tété\n0\t88",
        "sep=;\n007;1,234\nété;12\n88;0",
        "007;1 234\nété;12\n88;0",
        "1234,007\n12,été\n0,88",
        "Usage 2024\n\n007,1234\nété,12\n88,0",
        "Gabarits, utilisations\nExport;12/03/2024\n;;\nID;Nb\n007;1234\n\nété;12\n88;0",
        "Templates, usage\nid,count\n007,1234\nété,12\n88,0",
        ";N°;Modèle;Nb de photos;Utilisations;% utilisation\n;1;007;2;1234;99\n;2;été;1;12;1\n;3;88;0;0;0",
        "name,id,last used,times used\nA,007,2024,1234\nB,été,2023,12\nC,88,,0",
        "id;count\n007;1234\nété;12\nSous-total;1246\n88;0\nTotal général;1 246\nSource : régie",
        "id;count\n007;1234\nété;12\n88;0\n;1246",
        "Étiquettes de lignes;Nombre de Gabarit\n007;1234\nété;12\n88;0\n(vide);\nTotal général;1246",
        "Row Labels,Count of template\n007,1234\nété,12\n88,0\n(blank),\nGrand Total,1246",
        "id;count\n007;1234\nété;12\n88;0\n\nExported on Monday",
        "id,count\n007,1234\n\ufeffid,count\nété,12\n007,1234\n# checked\n88,0",
        'id,count\n="007",1.234E+03\nété,+12\n88,0',
    ],
)
def test_tables_as_people_save_them(text):
    assert read(text) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_excels_encodings(encoding):
    assert read("Modèle\tFréquence\n007\t1\xa0234\nété\t12\n88\t0", encoding) == CLEAN


@pytest.mark.parametrize("ids", ["Template ID", "templateId", "Identifiant", "Réf.", "N° de gabarit", "Nom"])
@pytest.mark.parametrize("counts", ["Usage count", "USES", "Nb. d'utilisations", "Nombre", "n", "Total 2024"])
def test_headers(ids, counts):
    assert read(f"Rubrique;{counts};{ids}\nSport;5;12") == {"12": 5}


@pytest.mark.parametrize(
    ("ids", "meant"),
    [
        (["3\xa0142", "88"], ["3142", "88"]),
        (["3142.0", "88.0"], ["3142", "88"]),
        (["2.0", "2.1"], ["2.0", "2.1"]),
        (["2.0", "2"], ["2.0", "2"]),
        (["1.001", "1.002"], ["1.001", "1.002"]),
        (["1 200", "une"], ["1 200", "une"]),
        (["total", "une"], ["total", "une"]),
    ],
)
def test_ids_stay_text_unless_the_whole_column_was_formatted_as_numbers(ids, meant):
    assert list(read("id;count\n" + "".join(f"{id};1\n" for id in ids))) == meant


def test_numbers_with_no_header_are_read_when_only_one_order_is_possible():
    assert read("3142,5\n88,5\n12,1") == {"3142": 5, "88": 5, "12": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ": the table is empty"),
        ("id,count\n", ": the table has a header but no counts"),
        ("id\na\nb", ", line 1: no count column"),
        ("id,width\na,137", ", line 1: no count column among 'id', 'width'"),
        ("Gabarit;Nombre de photos\na;2", ", line 1: no count column"),
        ("a,1,2\nb,3,4", ", line 1: no count column is named"),
        ("id,uses 2023,uses 2024\na,1,2", ", line 1: 'uses 2023' and 'uses 2024' could each hold the counts"),
        ("3142,5\n88,310", ", line 1: either column"),
        ("id,count\na,1\n\na,2", ", line 4: the id 'a' appears twice, with 2 here and 1 at line 2"),
        ("id,count\na,-3", ", line 2: the count '-3' is negative"),
        ("id;count\na;12,5", ", line 2: the count '12,5' is not a whole number"),
        ("id;count\na;0.125", ", line 2: the count '0.125' is not a whole number"),
        ("id;count\na;1234.000", ", line 2: the count '1234.000' could have thousands or decimals"),
        ("id;count\na;1e99", ", line 2: the count '1e99' is too large"),
        ("id,count\na,1,234", ", line 2: more cells than headings"),
        ("id,count,\na,1,234\nb,5,", ", line 2: more cells than headings"),
        ("id,count,note\na,1,234,\nb,5,new", ", line 2: more cells than headings"),
        ("id;section;count\na;sport;2\na;news;2", ", line 3: the id 'a' appears twice, with 2 here and 2"),
        ("id,count\na,NaN", ", line 2: the count 'NaN' is not a number"),
        ("id,count\na,1\nb,", ", line 3: 'b' has no count"),
        ("id,count\na,1\n,5", ", line 3: the count 5 has no id"),
        ("id,count\n../x,1", ", line 2: the id '../x' should not contain /"),
        ('id,count,note\na,1,"big\nb,2,', ", line 2: not a table; is a quotation mark left open?"),
        ("id,count\n\0", ", line 2: a NUL character"),
    ],
)
def test_a_bad_table_names_file_line_and_cause(text, message):
    with pytest.raises(InvalidInput) as error:
        read(text)
    assert str(error.value).startswith(f"usage.csv{message}")


def test_a_workbook_with_a_cover_a_title_and_numeric_ids():
    rows = [
        ["Bilan"],
        [],
        [None, "Gabarit", "Utilisations"],
        [None, "007", 1234],
        [None, "été", "12"],
        [None, 88, 0.0],
    ]
    data = workbook([["Read me"]], [*rows, [None, "Total", 1246]], [["id", "count"], ["old", 1]], hidden=[2])
    assert read_usage_table("usage.xlsx", data) == CLEAN


ONE_ROW = workbook([["id", "count"], ["a", 1]])
SHEET = "xl/worksheets/sheet1.xml"
WIDE_ROWS = b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (row, row) for row in range(3, 400))
ACCOUNTING = r'_-* #,##0\ _€_-;\-* #,##0\ _€_-;_-* "-"??\ _€_-;_-@_-'


@pytest.mark.parametrize(
    ("number", "format", "id"),
    [
        (7, "000", "007"),
        (3142, "000", "3142"),
        (7, "[Blue]0000;@", "0007"),
        (7, '"T-"00', "T-07"),
        (7, r"000\a", "007a"),
        (7, '"SP"General', "SP7"),
        (1.1, "0.00", "1.10"),
        (1.001, "General", "1.001"),
        (88, "0.00", "88"),
        (88, "@", "88"),
        (3142, "#,##0", "3142"),
        (3142, ACCOUNTING, "3142"),
    ],
)
def test_a_numeric_id_is_what_its_cell_shows(number, format, id):
    data = workbook([["id", "count"], [(number, format), 5]])
    assert read_usage_table("usage.xlsx", data) == {id: 5}


@pytest.mark.parametrize("format", ["000", '0" fois"', "0.000", "0.0E+00", r'0.0,"k"', ACCOUNTING])
def test_a_count_is_its_value_whatever_its_cell_shows(format):
    data = workbook([["id", "count"], [(7, "000"), (1234, format)], [7, (12.000000000000002, format)]])
    assert read_usage_table("usage.xlsx", data) == {"007": 1234, "7": 12}


def test_padded_numbers_are_the_ids_of_a_sheet_with_no_header():
    data = workbook([[5, (7, "000")], [9, (12, "000")]])
    assert read_usage_table("usage.xlsx", data) == {"007": 5, "012": 9}


def test_rows_past_a_sheets_stated_size_are_read():
    assert read_usage_table("usage.xlsx", edited(ONE_ROW, SHEET, b"A1:B2", b"A1:A1")) == {"a": 1}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (workbook([["id", "count"], ["a", 1.234]]), "sheet 'S0', row 2: .* not a whole number"),
        (workbook([["id", "count"], ["a", True]]), "row 2: .* not a number"),
        (workbook([["id", "count"], [datetime.date(2024, 3, 1), 1]]), "row 2: .*date"),
        (workbook([["id", "count"], ["a", 1]], [["id", "count"], ["a", 2]]), "a second sheet of counts"),
        (workbook([]), "the table is empty"),
        (ONE_ROW[:-100], "damaged or not a zip"),
        (edited(ONE_ROW, SHEET, b"</sheetData>", b"</x>"), "damaged workbook"),
        (edited(ONE_ROW, SHEET, b"</sheetData>", WIDE_ROWS + b"</sheetData>"), "spans more than"),
        (edited(ONE_ROW, SHEET, b"</row>", b"<c/>" * 2_000_000 + b"</x>"), "4,000,000 XML tags"),
        (workbook([["id", "count"], [(712, r"00\-00"), 1]]), "row 2: the id is the number 712, .* format"),
        (workbook([["id", "count"], [(7000, "0,"), 1]]), "row 2: the id is the number 7000, .* format"),
        (workbook([["id", "count"], [(7.4, "000"), 1]]), "row 2: the id is the number 7.4, .* format"),
        (workbook([["count", "id"], [1, "a"], ["#N/A", "b"]]), "row 3: the count '#N/A' is not a number"),
        (zipped({"content.xml": ""}), "not an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "password-protected"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_workbook_names_its_fault(data, message):
    with pytest.raises(InvalidInput, match=rf"^usage\.xlsx.*{message}"):
        read_usage_table("usage.xlsx", data)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("core.formats.usage.workbook.MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(TooLarge, match="unpacks to more than 1 MB"):
        read_usage_table("usage.xlsx", edited(ONE_ROW, SHEET, b"<sheetData>", b"<sheetData>" + b" " * 2**21))
