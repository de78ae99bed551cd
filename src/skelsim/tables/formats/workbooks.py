"""Read and write spreadsheets, and look inside one without loading it."""

import io
import math
import re
import traceback
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from skelsim.errors import InputError, warn
from skelsim.tables.formatted import Formatted, in_a_sheet
from skelsim.tables.grid import count_known, grid_table
from skelsim.tables.source import Source
from skelsim.tables.table import MAX_COLUMNS, MAX_LINE, Table

_MAX_ROWS = 1_048_575  # below the header
_MAX_CHARACTERS = 32_767
# A sheet is held as a rectangle: one of more cells than this must be a tenth full.
_MAX_SPARSE_CELLS = 5_000_000
_USUAL_WIDTH, _WIDE = 8, 19
# What a file that is no zipped workbook, or a damaged one, raises. Its reader has the last word.
_NOT_A_WORKBOOK = (BadZipFile, KeyError, ElementTree.ParseError, zlib.error, RuntimeError, EOFError)
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>(?!</)')
_XLSX_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")
_XLSX_EXTRAS = {"xl/comments": "comments", "xl/drawings": "charts or pictures"}
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*)?>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d+)"')
_ODS_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d)M(\d\d(?:\.\d+)?)S")


def read_workbook(source: Source) -> Table:
    """One sheet of an xlsx, xls, xlsb or ods file."""
    from python_calamine import CalamineError, CalamineWorkbook

    name = source.name

    def load(title: str) -> Any:
        _check_extent(name, title, *extents.get(title, (0, 0, 0)))
        return book.get_sheet_by_name(title, load_merged_cells=False)

    extents: dict[str, tuple[int, int, int]] = {}
    is_ods = False
    with source.bytes() as file, suppress(*_NOT_A_WORKBOOK), ZipFile(file) as archive:
        is_ods = "content.xml" in archive.namelist()
        for title, row, column, count in (_ods_cells if is_ods else _xlsx_cells)(archive, name):
            rows, columns, cells = extents.get(title, (0, 0, 0))
            extents[title] = max(rows, row), max(columns, column), cells + count
    if is_ods:  # Opening it loads all of its sheets.
        for title, extent in extents.items():
            _check_extent(name, title, *extent)
    try:
        with source.bytes() as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = _choose_sheet(name, book, source.sheet, load)
    except CalamineError as error:
        raise InputError(
            f"{name} is damaged, locked by a password or not a spreadsheet: {error}."
        ) from error

    def grid() -> Iterator[tuple[int, list[Any]]]:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, [_typed(cell, is_ods) for cell in cells]

    lost = "all but one sheet's values: formats, links, hidden rows, the sheet's name"
    return replace(grid_table(name, grid, source.header, None), sheet=sheet.name, lost=lost)


def _choose_sheet(name: str, book: Any, wanted: str | None, load: Callable[[str], Any]) -> Any:
    """The sheet asked for; else the first visible one with known columns, or the largest."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if wanted is not None:
        for title in book.sheet_names:
            if title.casefold() == wanted.casefold():
                return load(title)
        raise InputError(
            f'{name} has no sheet "{wanted}". Its sheets are: {", ".join(book.sheet_names)}. '
            "Choose one with --sheet."
        )
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    titles = [about.name for about in book.sheets_metadata if (about.typ, about.visible) == shown]
    sheets = [sheet for sheet in map(load, titles) if sheet.start]
    if not sheets:
        raise InputError(f"{name} is empty.")
    known = [sheet for sheet in sheets if any(map(count_known, islice(sheet.iter_rows(), 20)))]
    chosen = known[0] if known else max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if others := [sheet.name for sheet in sheets if sheet is not chosen]:
        warn(
            f'{name}: reading the sheet "{chosen.name}", and not {", ".join(others)}. '
            "Choose another with --sheet."
        )
    return chosen


def _typed(cell: Any, is_ods: bool) -> Any:
    # A spreadsheet stores 12 as 12.0, which is not what its user sees.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    # From an ods file, a duration that is no time of day comes as its ISO 8601 text.
    if is_ods and isinstance(cell, str) and (found := _ODS_DURATION.fullmatch(cell)):
        length = timedelta(hours=int(found[2]), minutes=int(found[3]), seconds=float(found[4]))
        return -length if found[1] else length
    return None if cell == "" else cell


def _check_extent(name: str, title: str, rows: int, columns: int, cells: int) -> None:
    """Refuse a sheet that is mostly empty and would still fill the memory."""
    if rows * columns > max(_MAX_SPARSE_CELLS, 10 * cells):
        raise InputError(
            f'{name}: the sheet "{title}" reaches to row {rows:,} and column {columns:,}, with '
            f"only {cells:,} cells filled. The limit for so empty a sheet is "
            f"{_MAX_SPARSE_CELLS:,} cells. Delete the cells far from the table."
        )


def _xlsx_cells(archive: ZipFile, name: str) -> Iterator[tuple[str, int, int, int]]:
    """For each run of filled cells: its sheet, its last row and column, and their number."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    if "xl/sharedStrings.xml" in archive.namelist():
        for _ in _xml(archive, "xl/sharedStrings.xml", name):  # It refuses a huge cell.
            pass
    for title, xml in _sheets_xml(archive, name):
        if cells := _XLSX_CELL.findall(xml):
            letters, rows = map(set, zip(*cells, strict=True))
            column = max(xl_cell_to_rowcol(f"{letter.decode()}1")[1] for letter in letters)
            yield title, max(map(int, rows)), column + 1, len(cells)


def _ods_cells(archive: ZipFile, name: str) -> Iterator[tuple[str, int, int, int]]:
    """As `_xlsx_cells`, a cell at a time."""
    title, row, column = b"", 0, 0
    for piece in _xml(archive, "content.xml", name):
        for tag, attributes in _ODS_TAG.findall(piece):
            repeated = _ODS_REPEATS.search(attributes)
            times = int(repeated[1]) if repeated else 1
            if tag == b"table":
                title, row = b"".join(re.findall(rb':name="([^"]*)"', attributes)[:1]), 0
            elif tag == b"table-row":
                row, column = row + times, 0
            else:
                column += times
                if b"value-type" in attributes:
                    yield title.decode(errors="replace"), row, column, 1


def _sheets_xml(archive: ZipFile, name: str) -> Iterator[tuple[str, bytes]]:
    """An xlsx file's sheets in pieces, each with its sheet's title."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        for attribute, link in sheet.items():
            if attribute.endswith("}id") and link in targets:
                part = "xl/" + targets[link].lstrip("/").removeprefix("xl/")
                yield from ((sheet.attrib["name"], xml) for xml in _xml(archive, part, name))


def _xml(archive: ZipFile, part: str, name: str) -> Iterator[bytes]:
    """A member in pieces, none of which ends inside a tag."""
    rest = b""
    with archive.open(part) as file:
        while block := file.read(1 << 20):
            whole, opening, unfinished = (rest + block).rpartition(b"<")
            rest = opening + unfinished
            if len(rest) > MAX_LINE:
                raise InputError(f"{name} has a cell of over {MAX_LINE:,} characters, the limit.")
            yield whole
    yield rest


def check_replaceable(path: Path) -> None:
    """Refuse to write over an xlsx file that is more than one sheet of values."""
    lost, used = [], []
    with suppress(*_NOT_A_WORKBOOK, OSError), ZipFile(path) as archive:
        for title, xml in _sheets_xml(archive, str(path)):
            if _XLSX_FORMULA.search(xml):
                lost.append(f'formulas in the sheet "{title}"')
            if title not in used and _XLSX_CELL.search(xml):
                used.append(title)
        if len(used) > 1:
            lost.append(f"several sheets ({', '.join(used)})")
        members = " ".join(archive.namelist())
        lost += [extra for start, extra in _XLSX_EXTRAS.items() if start in members]
    if lost:
        raise InputError(
            f"{path} has {lost[0]}, which writing one sheet of values over it would destroy. "
            "Choose another name for the output."
        )


def check_size(rows: int, columns: int) -> None:
    if rows > _MAX_ROWS or columns > MAX_COLUMNS:
        raise InputError(
            f"an xlsx sheet holds {_MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns at most, and this "
            f"table may have {rows:,} rows of {columns:,}. Write a .csv or a .parquet file."
        )


def write_xlsx(file: IO[bytes], columns: Sequence[str]) -> Generator[None, Any, None]:
    """Write the rows that are sent, until None is."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # Zipped in memory: after a failed write to disk, the library prints a traceback at exit.
    zipped = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = Workbook(zipped, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        style = cache(lambda pattern: book.add_format({"num_format": pattern}))
        cells, row = columns, 0
        with sheet.row_data_fh:
            while cells is not None:
                check_size(row, len(columns))
                for column, cell in enumerate(cells):
                    _write_cell(sheet, row, column, cell, style)
                cells, row = (yield), row + 1
            try:
                book.close()
            except FileCreateError as error:
                # Let go of its half-made archive now, while `zipped` is still open.
                traceback.clear_frames(error.args[0].__traceback__)
                raise error.args[0] from None
    file.write(zipped.getvalue())


class _InFull(float):
    """A number that is written with all of its digits. XlsxWriter would round the 17th."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


def _write_cell(sheet: Any, row: int, column: int, cell: Any, style: Callable[[str], Any]) -> None:
    """Write a cell in its own type if a spreadsheet holds it exactly, else as text."""
    cell = cell if isinstance(cell, Formatted | str) else in_a_sheet(cell)
    if isinstance(cell, Formatted) and math.isfinite(cell.value):
        value = _InFull(cell.value) if isinstance(cell.value, float) else cell.value
        sheet.write(row, column, value, style(cell.format))
        # In a column of the usual width, a date shows as ####.
        if max(len(cell.text), len(cell.format)) > _USUAL_WIDTH:
            sheet.set_column(column, column, _WIDE)
    elif text := str(cell).encode(errors="backslashreplace").decode():
        if len(text.encode("utf-16-le")) // 2 > _MAX_CHARACTERS:
            raise InputError(
                f"an xlsx cell holds {_MAX_CHARACTERS:,} characters at most, and row {row + 1}, "
                f"column {column + 1} has more. Write a .csv or a .parquet file."
            )
        sheet.write_string(row, column, text)
