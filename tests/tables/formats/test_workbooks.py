import zipfile
from datetime import UTC, date, datetime, timedelta

import pandas as pd
import pytest
import xlwt
from xlsxwriter import Workbook

from skelsim.errors import InputError, SkelsimWarning
from skelsim.tables import open_table, write_table


def workbook(path, corner=(0, 0), **sheets):
    with Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, corner[0]):
                sheet.write_row(number, corner[1], row)
    return path


def test_a_table_may_start_anywhere_and_keeps_the_sheets_row_numbers(tmp_path):
    rows = [["id", "text", "n"], ["007", "a", 12], [], [None, "b", 1.5]]
    with open_table(workbook(tmp_path / "a.xlsx", (2, 1), Data=rows)) as table:
        assert table.columns == rows[0]
        assert repr([tuple(row) for row in table]) == repr(
            [(4, rows[1]), (5, [None] * 3), (6, rows[3])]
        )


@pytest.mark.parametrize("suffix", [".xls", ".ods"])
def test_older_and_open_formats_are_read_like_xlsx(tmp_path, suffix):
    rows = [["id", "text", "n"], ["007", "Café", 12], ["8", "b", 1.5]]
    path = tmp_path / f"a{suffix}"
    if suffix == ".ods":
        pd.DataFrame(rows).to_excel(path, index=False, header=False)
    else:
        book = xlwt.Workbook()
        sheet = book.add_sheet("Data")
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write(number, column, cell)
        book.save(path)
    with open_table(path) as table:
        assert repr([table.columns, *(row.cells for row in table)]) == repr(rows)


def test_the_sheet_with_texts_is_read_and_the_others_are_named(tmp_path, grid):
    notes, data = [["notes"], ["a"], ["b"], ["c"]], [["text"], ["a"]]
    path = workbook(tmp_path / "a.xlsx", Notes=notes, Data=data, Blank=[])
    with pytest.warns(SkelsimWarning, match='sheet "Data", and not Notes\\.'):
        assert grid(path) == data
    assert grid(path, sheet="notes") == notes
    with pytest.raises(InputError, match="Its sheets are: Notes, Data, Blank"):
        open_table(path, sheet="Other")
    with pytest.raises(InputError, match="is empty"):
        open_table(path, sheet="Blank")


def test_text_stays_text(tmp_path, grid):
    texts = ["=1+1", "+1", "-1", "@a", "{=A1}", "007", "https://a.example", " a ", "<r><b</r>"]
    with write_table(path := tmp_path / "a.xlsx", ["text"]) as out:
        out.write([text] for text in texts)
    assert grid(path)[1:] == [[text] for text in texts]
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert b"</f>" not in sheet
    assert b"hyperlink" not in sheet


def test_what_a_sheet_would_round_is_written_as_text(tmp_path, grid):
    cells = [date(2024, 1, 31), 2**60 + 1, date(1850, 1, 2), datetime(2024, 1, 31, tzinfo=UTC)]
    with write_table(path := tmp_path / "a.xlsx", ["id"]) as out:
        out.write([cell] for cell in cells)
    expected = [cells[0], "1152921504606846977", "1850-01-02", "2024-01-31T00:00:00+00:00"]
    assert grid(path)[1:] == [[cell] for cell in expected]


def test_a_float_keeps_its_last_digit(tmp_path, grid):
    cells = [0.1 + 0.2, 1.2345678901234568e17, 1.7976931348623157e308, 5e-324, -2.5, 3]
    with write_table(path := tmp_path / "a.xlsx", ["id"]) as out:
        out.write([cell] for cell in cells)
    assert grid(path)[1:] == [[cell] for cell in cells]


@pytest.mark.parametrize(
    ("rows", "total", "message"),
    [
        ([["a" * 32_768]], 0, "32,767 characters at most, and row 2, column 1"),
        ([], 1_048_576, "1,048,575 rows"),
        ([[None]] * 1_048_576, 0, "1,048,575 rows"),
    ],
)
def test_what_does_not_fit_is_refused(tmp_path, rows, total, message):
    with (
        pytest.raises(InputError, match=message),
        write_table(tmp_path / "a.xlsx", ["text"], total=total) as out,
    ):
        out.write(rows)
    assert not list(tmp_path.iterdir())


def test_a_duration_stays_a_duration(tmp_path, grid):
    with Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "text")
        sheet.write_column(1, 0, [26 / 24, 100.5, -0.25], book.add_format({"num_format": "[h]:mm"}))
    durations = [[timedelta(hours=hours)] for hours in (26, 2412, -6)]
    texts = [["26:00:00"], ["2412:00:00"], ["-6:00:00"]]
    for name, expected in (("b.xlsx", durations), ("b.parquet", durations), ("b.csv", texts)):
        with open_table(path) as table, write_table(tmp_path / name, table.columns) as out:
            out.write(row.cells for row in table)
        assert grid(tmp_path / name)[1:] == expected


def test_an_ods_duration_is_one_too(tmp_path, grid):
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow

    book = OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet := Table(name="T"))
    sheet.addElement(row := TableRow())
    row.addElement(TableCell(valuetype="time", timevalue="PT26H30M00S"))
    book.save(path := tmp_path / "a.ods")
    assert grid(path, header=False)[1] == [timedelta(hours=26.5)]


@pytest.mark.parametrize(
    ("add", "lost"),
    [
        (lambda book, sheet: book.add_worksheet("Q2").write("A1", 1), "several sheets"),
        (lambda book, sheet: sheet.write("B2", "=LEN(A2)"), 'formulas in the sheet "T"'),
        (lambda book, sheet: sheet.write_comment("A1", "Ask Sales"), "comments"),
    ],
)
def test_a_workbook_that_is_more_than_a_table_is_not_written_over(tmp_path, add, lost):
    with Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet("T")
        sheet.write_column(0, 0, ["text", "It rains."])
        add(book, sheet)
    before = path.read_bytes()
    with pytest.raises(InputError, match=lost):
        write_table(path, ["text"]).__enter__()
    assert path.read_bytes() == before


def test_one_sheet_of_values_may_be_written_over(tmp_path, grid):
    path = workbook(tmp_path / "a.xlsx", Data=[["text"], ["a <f> b"]], Unused=[])
    with write_table(path, ["text"]) as out:
        out.write([["new"]])
    assert grid(path) == [["text"], ["new"]]


def test_far_formatting_and_another_sparse_sheet_do_not_stop_the_reading(tmp_path, grid):
    with Workbook(path := tmp_path / "a.xlsx") as book:
        sheet, other = book.add_worksheet("T"), book.add_worksheet("Other")
        sheet.write_column(0, 0, ["text", "a"])
        sheet.write_blank("XFD9000", None, book.add_format({"bold": True}))
        other.write("XFD9000", "stray")
    assert grid(path, sheet="T") == [["text"], ["a"]]
