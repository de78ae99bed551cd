"""Numbers and dates as their file shows them, so that a spreadsheet written later can too."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from skelsim.tables.cells import cell_text
from skelsim.tables.table import Row, Table

# A spreadsheet counts days from here, and holds 15 digits.
_EPOCH = datetime(1899, 12, 30)
_MOST_DIGITS = 15
_TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+)?")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}:[0-9]{2})?")
# A number format for codes, such as 000, 000-0000 or "ID-"000, has zeros and fixed text.
_CODE_PART = re.compile(r'0|"[^"]*"|\\.|[-() ]')


@dataclass(frozen=True, slots=True)
class Formatted:
    """A cell that a spreadsheet holds as `value` in a `format`, and other files as `text`.

    A date or a time is a count of days, as spreadsheets have it.
    """

    text: str
    value: float | bool
    format: str

    def __str__(self) -> str:
        return self.text


def formatted_rows(table: Table, path: Path) -> Iterator[Row]:
    """The rows of `table`, which is from `path`, with each cell a `Formatted` or text.

    An xlsx file's cells keep their number formats. In a file that holds only text, what is plainly
    a number or a date counts as one, unless its column also has codes such as 007.
    """
    rows = list(table)
    typed = not all(isinstance(cell, str | None) for row in rows for cell in row.cells)
    if not (typed or table.sheet):
        columns = zip(*(row.cells for row in rows), strict=True)
        coded = [any(map(_is_code, column)) for column in columns]
        for number, cells in rows:
            texts = zip(map(cell_text, cells), coded, strict=True)
            yield Row(number, [text if code else _from_text(text) for text, code in texts])
        return
    formats = _number_formats(path, table.sheet) if typed and table.sheet else {}
    for number, cells in rows:
        yield Row(number, [in_a_sheet(c, formats.get((number, i))) for i, c in enumerate(cells)])


def _is_code(text: str | None) -> bool:
    return bool(text and text.isdecimal() and isinstance(_from_text(text), str))


def _from_text(text: str) -> Formatted | str:
    if (number := _PLAIN_NUMBER.fullmatch(text)) and sum(map(str.isdigit, text)) <= _MOST_DIGITS:
        return Formatted(text, float(text), "0" + re.sub("[0-9]", "0", number[1] or ""))
    if moment := _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            shown = in_a_sheet((datetime if moment[1] else date).fromisoformat(text))
            return replace(shown, text=text) if isinstance(shown, Formatted) else text
    return text


def in_a_sheet(cell: Any, pattern: str | None = None) -> Formatted | str:
    """The cell in its number format, or the usual one. As text, if a spreadsheet would round it."""
    text = cell_text(cell)
    if isinstance(cell, bool):
        return Formatted(text, cell, "General")
    if isinstance(cell, int) and abs(cell) < 10**_MOST_DIGITS:
        return Formatted(_as_code(cell, pattern or "0") or text, cell, pattern or "0")
    is_short = isinstance(cell, Decimal) and len(cell.as_tuple().digits) <= _MOST_DIGITS
    is_exact = isinstance(cell, float) or (is_short and abs(cell.adjusted()) < 300)
    if is_exact and math.isfinite(cell):
        return Formatted(text, float(cell), pattern or "General")
    if type(cell) not in _TIME_FORMATS or getattr(cell, "tzinfo", None):
        return text
    pattern = pattern or _TIME_FORMATS[type(cell)]
    if isinstance(cell, time):
        cell = datetime.combine(_EPOCH, cell) - _EPOCH
    elif isinstance(cell, date):
        if cell.year <= 1900:
            return text
        cell -= _EPOCH if isinstance(cell, datetime) else _EPOCH.date()
    return text if cell.microseconds % 1000 else Formatted(text, cell / timedelta(days=1), pattern)


def _as_code(number: int, pattern: str) -> str | None:
    """The number as a format for codes shows it; None for any other format."""
    parts = _CODE_PART.findall(pattern)
    places = parts.count("0")
    if number < 0 or not places or "".join(parts) != pattern:
        return None
    # The first zero takes the digits that have no place of their own.
    digits = f"{number:0{places}}"
    spare = len(digits) - places + 1
    filling = iter([digits[:spare], *digits[spare:]])
    shown = (next(filling) if part == "0" else part.strip('"').removeprefix("\\") for part in parts)
    return "".join(shown)


def _number_formats(path: Path, sheet: str) -> dict[tuple[int, int], str]:
    """By row number, and by position among the columns in use. Only xlsx files tell them."""
    from openpyxl import load_workbook

    formats, used = {}, set()
    # An xls file is no archive, and in an ods or xlsb file openpyxl finds no workbook.
    with path.open("rb") as file, suppress(BadZipFile, KeyError, OSError):
        cells = load_workbook(file, read_only=True, data_only=True)[sheet]
        # Some programs state a wrong extent.
        cells.reset_dimensions()
        for row in cells.iter_rows():
            for cell in row:
                if cell.value is not None:
                    used.add(cell.column)
                    if cell.number_format != "General":
                        formats[cell.row, cell.column] = cell.number_format
    first = min(used, default=1)
    return {(row, column - first): pattern for (row, column), pattern in formats.items()}
