from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from skelsim.tables import open_table, write_table
from skelsim.tables.formatted import Formatted, formatted_rows


def copied(source, target):
    """The cells' texts, and the cells of a workbook that is written from them."""
    with open_table(source, header=True) as table:
        rows = [row.cells for row in formatted_rows(table, source)]
        with write_table(target, table.columns) as writer:
            writer.write(rows)
    book = openpyxl.load_workbook(target)
    return [list(map(str, row)) for row in rows], list(book.active.iter_rows(min_row=2))


def test_a_workbooks_cells_keep_their_values_and_formats(tmp_path):
    cases = [
        (7, "000", "007"),
        (12345, "000", "12345"),
        (5550123, "000\\-0000", "555-0123"),
        (42, '"ID-"0000', "ID-0042"),
        (1200, "#,##0.00", "1200"),
        (0.1, "0%", "0.1"),
        (datetime(2024, 2, 29), "dd/mm/yyyy", "2024-02-29"),
        (time(9, 30), "h:mm", "09:30:00"),
        (timedelta(hours=26), "[h]:mm:ss", "26:00:00"),
    ]
    book = openpyxl.Workbook()
    book.active["C2"] = "value"
    for row, (value, pattern, _) in enumerate(cases, 3):
        book.active.cell(row, 3, value).number_format = pattern
    book.save(tmp_path / "in.xlsx")
    texts, cells = copied(tmp_path / "in.xlsx", tmp_path / "out.xlsx")
    got = [(c.value, c.number_format, text) for (c,), (text,) in zip(cells, texts, strict=True)]
    assert got == cases


@pytest.mark.parametrize(
    ("column", "values"),
    [
        (["12", "-2.50", "n/a"], [12, -2.5, "n/a"]),
        (["12", "007"], ["12", "007"]),
        (["12", "9007199254740993"], ["12", "9007199254740993"]),
        (["2024-02-29", "2023-02-29"], [datetime(2024, 2, 29), "2023-02-29"]),
        (["1e5", "+44", "1.2.3"], ["1e5", "+44", "1.2.3"]),
    ],
)
def test_in_a_csv_only_what_is_plainly_a_number_or_a_date_becomes_one(tmp_path, column, values):
    (tmp_path / "in.csv").write_text("\n".join(["value", *column]))
    texts, cells = copied(tmp_path / "in.csv", tmp_path / "out.xlsx")
    assert ([text for (text,) in texts], [cell.value for (cell,) in cells]) == (column, values)


def test_a_date_gets_a_column_that_is_wide_enough_to_show_it(tmp_path):
    days = (date(2024, 1, 1) - date(1899, 12, 30)).days
    with write_table(tmp_path / "out.xlsx", ["day"]) as writer:
        writer.write([[Formatted("2024-01-01", days, "yyyy-mm-dd")]])
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active.column_dimensions["A"].width > 10
