import zipfile
from datetime import UTC, date, datetime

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
