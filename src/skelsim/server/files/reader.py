"""The program that reads one upload, by the `Order` that lies beside it as JSON.

It prints JSON objects, one a line, which together make its answer: what it read and the warnings,
or a status and a message. A workbook's sheets come first, since reading one may end the process.
"""

import io
import json
import re
import sys
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from skelsim.errors import InputError, SkelsimError, hushed
from skelsim.results import to_json
from skelsim.tables import Row, Table, cell_text, open_table, pair_columns, text_column
from skelsim.tables.cells import is_blank
from skelsim.tables.choice import is_explanation, is_identifier
from skelsim.tables.formatted import formatted_rows
from skelsim.tables.source import Source
from skelsim.tables.table import numbered

ORDER = "order"
_PREVIEW_ROWS, _TOP_ROWS, _SAMPLE_ROWS = 5, 20, 200
# Past this many words, a longer text is no likelier to be the one to compare.
_ENOUGH_WORDS = 6
_WORD = re.compile(r"(?<![\w@/.-])[^\W\d_]{2,}(?![\w@/-])")


class Order(NamedTuple):
    """What to read, and within what limits. The last four fields are those of the upload.

    wanted: "texts", a table's cells as text; "cells", with their types; "preview", its first rows
        and the choices to offer; or "document", prose.
    """

    path: str
    wanted: str
    most_bytes: int
    most_rows: int
    sheet: str | None
    sheet_number: int | None
    header: int | None
    encoding: str | None


class _TooLargeError(SkelsimError):
    pass


def _check_size(size: int, order: Order) -> None:
    if size > order.most_bytes:
        raise _TooLargeError(f"unpacked, the file is over {order.most_bytes:,} bytes, the limit.")


def _read(order: Order) -> dict[str, Any]:
    with Source(Path(order.path), order.path).bytes() as file:
        content = file.read(order.most_bytes + 1)
    _check_size(len(content), order)
    if order.wanted == "document":
        from skelsim.documents import read_document

        return asdict(replace(read_document(order.path, encoding=order.encoding), package=None))
    sheets = _sheets(content)
    print(json.dumps({"sheets": sheets}), flush=True)
    if order.sheet_number and order.sheet_number > len(sheets):
        raise InputError(f"the file has no sheet {order.sheet_number}; it has {len(sheets)}.")
    sheet = sheets[order.sheet_number - 1] if order.sheet_number else order.sheet
    guessed = None if order.header is None else False
    with open_table(order.path, sheet=sheet, encoding=order.encoding, header=guessed) as opened:
        table = _below(opened, order.header) if order.header else opened
        rows = _as_text(table, order)
        if order.wanted == "cells":
            rows = list(formatted_rows(table, Path(order.path)))
    if order.wanted != "preview":
        return {"columns": table.columns, "rows": rows}
    return {
        "columns": table.columns,
        "rows": [row.cells for row in rows[:_PREVIEW_ROWS]],
        "total": len(rows),
        "sheet": sheets.index(table.sheet) + 1 if table.sheet in sheets else None,
        **_header_choices(table, order),
        **_column_choices(replace(table, rows=lambda: iter(rows))),
    }


def _sheets(content: bytes) -> list[str]:
    """The sheets that a user can see. None for another kind of file, or a damaged one."""
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    with suppress(CalamineError), CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        return [about.name for about in book.sheets_metadata if (about.typ, about.visible) == shown]
    return []


def _below(table: Table, header: int) -> Table:
    """A table that was read with no header, with row `header` as one."""
    for skipped, (number, cells) in enumerate(table, 1):
        if number == header:
            columns, rows = list(map(cell_text, cells)), partial(islice, table, skipped, None)
            return replace(table, columns=columns, total=table.total - skipped, rows=rows)
    raise InputError(f"{table.name} has no row {header} to take for its header. Choose another.")


def _as_text(table: Table, order: Order) -> list[Row]:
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
        rows.append(Row(number, texts))
    return rows


def _header_choices(table: Table, order: Order) -> dict[str, Any]:
    """The file's first rows, and which of them is the header. None, if the format has names."""
    with (
        hushed(),
        open_table(order.path, sheet=table.sheet, encoding=order.encoding, header=False) as bare,
    ):
        top = [Row(row.number, list(map(cell_text, row.cells))) for row in islice(bare, _TOP_ROWS)]
    is_lines = bare.columns == ["text"] and ".txt" in order.path
    if bare.columns[0] != numbered(0) and not is_lines:
        return {"top": [], "header": None}
    # The rows that the table lacks are its header and any titles above that.
    left_out = bare.total - table.total
    header = top[left_out - 1].number if 0 < left_out <= len(top) else 0
    return {"top": [row for row in top if not is_blank(row.cells)], "header": header}


def _column_choices(table: Table) -> dict[str, Any]:
    """From 1: the obvious `pair` and `text`, if any; and all columns, the `likely` first."""
    pair = text = None
    with suppress(InputError):
        pair = [position + 1 for position in pair_columns(table)]
    with suppress(InputError):
        text = text_column(table) + 1
    rows = [row.cells for row in islice(table, _SAMPLE_ROWS)]

    def unlikelihood(position: int) -> tuple[bool, int]:
        name, cells = table.columns[position], {row[position][:200] for row in rows}
        # Counted over distinct cells, so that a status which repeats counts for little.
        words = sum(min(len(_WORD.findall(cell)), _ENOUGH_WORDS) for cell in cells)
        return not words or is_identifier(name) or is_explanation(name), -words

    likely = sorted(range(len(table.columns)), key=unlikelihood)
    return {"pair": pair, "text": text, "likely": [position + 1 for position in likely]}


def _main(order: Order) -> None:
    if sys.platform == "linux":
        import resource

        memory = (1 << 29) + 32 * order.most_bytes
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        with hushed() as warnings:
            answer = _read(order) | {"warnings": warnings}
    except SkelsimError as error:
        status = 413 if isinstance(error, _TooLargeError) else 400
        answer = {"status": status, "message": str(error)}
    print(to_json(answer))


if __name__ == "__main__":
    _main(Order(*json.loads(Path(ORDER).read_text())))
