"""The program that reads one upload, given an `Order` as JSON on its standard input.

It prints JSON objects, one a line, which together make its answer: what it read and the warnings,
or a status and a message. A workbook's sheets come first, since reading one may end the process.
"""

import json
import sys
import warnings
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from skelsim.errors import InputError, SkelsimError, SkelsimWarning
from skelsim.results import to_json
from skelsim.tables import Table, cell_text, open_table
from skelsim.tables.cells import is_blank
from skelsim.tables.formatted import formatted_rows
from skelsim.tables.names import numbered
from skelsim.tables.source import Source

_TOP_ROWS = 20


@dataclass(frozen=True)
class Order:
    """What to read, and within what limits.

    wanted: "texts", a table's cells as text; "cells", with their types; "preview", as text and
        with the rows that may be the header; or "document", prose.
    header: the number of the row that names the columns; 0 for none, None to find out.
    """

    path: str
    wanted: str
    most_bytes: int
    most_rows: int
    sheet: str | None = None
    sheet_number: int | None = None
    header: int | None = None
    encoding: str | None = None


class _TooLargeError(SkelsimError):
    pass


def _check_size(size: int, order: Order) -> None:
    if size > order.most_bytes:
        raise _TooLargeError(f"unpacked, the file is over {order.most_bytes:,} bytes, the limit.")


def _read(order: Order) -> dict[str, Any]:
    with Source(Path(order.path), order.path).bytes() as file:
        _check_size(len(file.read(order.most_bytes + 1)), order)
    if order.wanted == "document":
        from skelsim.documents import read_document

        return asdict(replace(read_document(order.path, encoding=order.encoding), package=None))
    sheets = _sheets(order.path)
    print(json.dumps({"sheets": sheets}), flush=True)
    if order.sheet_number:
        if order.sheet_number > len(sheets):
            raise InputError(f"the file has no sheet {order.sheet_number}; it has {len(sheets)}.")
        order = replace(order, sheet=sheets[order.sheet_number - 1])
    guessed = None if order.header is None else False
    with open_table(
        order.path, sheet=order.sheet, encoding=order.encoding, header=guessed
    ) as opened:
        table = _below(opened, order.header) if order.header else opened
        found = {"columns": table.columns, "rows": _rows(table, order)}
        if table.sheet in sheets:
            found["sheet"] = sheets.index(table.sheet) + 1
        return found | _header_choices(table, order) if order.wanted == "preview" else found


def _sheets(path: str) -> list[str]:
    """The sheets that a user can see. None for another kind of file, or a damaged one."""
    with Source(Path(path), path).bytes() as file:
        if not file.read(4).startswith((b"PK", b"\xd0\xcf")):
            return []
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    with (
        suppress(CalamineError),
        Source(Path(path), path).bytes() as file,
        CalamineWorkbook.from_filelike(file) as book,
    ):
        return [about.name for about in book.sheets_metadata if (about.typ, about.visible) == shown]
    return []


def _below(table: Table, header: int) -> Table:
    """A table that was read with no header, with row `header` as one."""
    for skipped, row in enumerate(table, 1):
        if row.number == header:
            return replace(
                table,
                columns=list(map(cell_text, row.cells)),
                total=table.total - skipped,
                rows=lambda start=skipped: islice(table, start, None),  # type: ignore[misc]
            )
    raise InputError(f"{table.name} has no row {header} to take for its header. Choose another.")


def _rows(table: Table, order: Order) -> list[tuple[int, list[Any]]]:
    if table.total > order.most_rows:
        where = f'the sheet "{table.sheet}"' if table.sheet else "the file"
        raise _TooLargeError(
            f"{where} has {table.total:,} rows; the limit is {order.most_rows:,}. "
            "Split it into smaller files."
        )
    rows, size = [], sum(map(len, table.columns))
    for number, cells in table:
        texts = list(map(cell_text, cells))
        size += len(texts) + sum(map(len, texts))
        _check_size(size, order)
        rows.append((number, texts))
    return list(formatted_rows(table, Path(order.path))) if order.wanted == "cells" else rows


def _header_choices(table: Table, order: Order) -> dict[str, Any]:
    """The file's first rows, and which of them is the header. None, if the format has names."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with open_table(
            order.path, sheet=table.sheet, encoding=order.encoding, header=False
        ) as bare:
            top = list(islice(bare, _TOP_ROWS))
            is_lines = bare.columns == ["text"] and ".txt" in order.path
            if bare.columns[0] != numbered(0) and not is_lines:
                return {}
    # The rows that the table lacks are its header and any titles above that.
    left_out = bare.total - table.total
    choices = [(row.number, list(map(cell_text, row.cells))) for row in top]
    return {
        "top": [choice for choice in choices if not is_blank(choice[1])],
        "header": top[left_out - 1].number if 0 < left_out <= len(top) else 0,
    }


def _main(order: Order) -> None:
    if sys.platform == "linux":
        import resource

        memory = (1 << 29) + 32 * order.most_bytes
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        with warnings.catch_warnings(record=True) as caught:
            answer = _read(order)
        answer["warnings"] = [str(w.message) for w in caught if w.category is SkelsimWarning]
    except SkelsimError as error:
        status = 413 if isinstance(error, _TooLargeError) else 400
        answer = {"status": status, "message": str(error)}
    print(to_json(answer))


if __name__ == "__main__":
    _main(Order(**json.loads(sys.stdin.read())))
