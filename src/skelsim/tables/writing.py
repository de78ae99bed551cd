"""Write a table in the format that its name asks for, whole or not at all."""

import codecs
import gzip
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from skelsim.errors import InputError
from skelsim.saving import whole_file
from skelsim.tables.cells import cell_number, cell_text
from skelsim.tables.columns import Column, renamed
from skelsim.tables.formats.parquet import write_parquet
from skelsim.tables.formats.text_writers import write_json, write_lines, write_separated
from skelsim.tables.formats.workbooks import check_replaceable, check_size, write_xlsx
from skelsim.text.terminal import printable

Sink = Generator[None, Any, None]
_TEXT_FORMATS: dict[str, Callable[..., Sink]] = {
    ".csv": partial(write_separated, separator=","),
    ".tsv": partial(write_separated, separator="\t"),
    ".json": partial(write_json, lines=False),
    ".jsonl": partial(write_json, lines=True),
    ".ndjson": partial(write_json, lines=True),
    ".txt": write_lines,
}
_FORMATS: dict[str, Callable[..., Sink]] = {
    **_TEXT_FORMATS,
    ".xlsx": write_xlsx,
    ".parquet": write_parquet,
}
_UNTYPED_FORMATS = (".csv", ".tsv", ".txt")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


class TableWriter:
    """Takes a table's rows, batch by batch."""

    def __init__(
        self, sink: Sink, columns: Sequence[Column], numbers_as_text: bool, excel_safe: bool = False
    ) -> None:
        self._sink = sink
        self._excel_safe = excel_safe
        self._width = len(columns)
        self._numbers = [
            (position, column.digits, str if numbers_as_text else _kind(column))
            for position, column in enumerate(columns)
            if column.digits
        ]

    def write(self, rows: Iterable[Sequence[Any]]) -> None:
        """Add rows of one cell for each column. None is an empty cell."""
        batch = [list(row) for row in rows]
        for cells in batch:
            if len(cells) != self._width:
                raise ValueError(f"a row has {len(cells)} cells for {self._width} columns")
            for position, digits, kind in self._numbers:
                value = cells[position]
                missing = value is None or value != value
                cells[position] = None if missing else kind(format(value, digits))
            if self._excel_safe:
                cells[:] = map(_never_a_formula, cells)
        self._sink.send(batch)


@contextmanager
def write_table(
    target: str | Path | None,
    columns: Sequence[str],
    *,
    json: bool = False,
    total: int = 0,
    excel_safe: bool = False,
) -> Iterator[TableWriter]:
    """Write a table in a `with` block. A file appears only once the block ends well.

    Args:
        target: A file, whose extension names the format; None or "-" for standard output.
        columns: The names. A `Column` with `digits`, such as SCORE, holds numbers.
        json: Whether standard output gets JSON, not CSV.
        total: The number of rows to come, so that too many for the format are refused at once.
        excel_safe: Whether CSV, TSV and lines are for a spreadsheet: they get a byte-order mark,
            and a ' before each text that would be a formula. Other formats need neither.

    Raises:
        InputError: The file can't be written, or its format can't hold the table.

    Examples:
        >>> with write_table(None, ["text", Column("length", "d")]) as out:  # doctest: +SKIP
        ...     out.write([["It rains.", 9]])
        text,length
        It rains.,9
    """
    with ExitStack() as stack:
        file: Any
        if target is None or str(target) == "-":
            suffix, file = ".json" if json else ".csv", _standard_output()
            stack.callback(sys.stdout.flush)
        else:
            suffix, packed = _format(Path(target))
            if suffix == ".xlsx":
                check_size(total, len(columns))
                check_replaceable(Path(target))
            file = stack.enter_context(whole_file(Path(target)))
            if packed:
                file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        untyped = suffix in _UNTYPED_FORMATS
        excel_safe = excel_safe and untyped
        if excel_safe:
            file.write(codecs.BOM_UTF8)
        typed = [renamed(name, _never_a_formula(name) if excel_safe else name) for name in columns]
        sink = stack.enter_context(closing(_FORMATS[suffix](file, typed)))
        next(sink)
        yield TableWriter(sink, typed, untyped, excel_safe)
        with suppress(StopIteration):
            sink.send(None)


def _standard_output() -> Any:
    """Where bytes go: on untouched to a pipe or a file, and made harmless for a terminal."""
    if sys.stdout is None:
        raise InputError("standard output is closed. Name a file with -o.")
    sys.stdout.flush()
    if not sys.stdout.isatty():
        return sys.stdout.buffer
    return SimpleNamespace(
        write=lambda rows: sys.stdout.write(printable(rows.decode(), lines=True))
    )


def _never_a_formula(cell: Any) -> str:
    text = cell_text(cell)
    if text.lstrip().startswith(_FORMULA_STARTS) and cell_number(text) is None:
        return f"'{text}"
    return text


def _kind(column: Column) -> type:
    return int if column.digits == "d" else float


def _format(path: Path) -> tuple[str, bool]:
    """The extension that names the format, and whether `.gz` follows it."""
    name = path.name.lower()
    suffix, packed = Path(name.removesuffix(".gz")).suffix, name.endswith(".gz")
    if suffix not in (_TEXT_FORMATS if packed else _FORMATS):
        raise InputError(
            f"can't tell which format to write {path} in. End its name with one of: "
            f"{', '.join(_FORMATS)}. Any but the last two may be followed by .gz."
        )
    return suffix, packed
