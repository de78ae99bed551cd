"""Write a table in the format that its name asks for, whole or not at all."""

import codecs
import gzip
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from skelsim.errors import InputError, require_extra, warn
from skelsim.saving import whole_file
from skelsim.tables.cells import cell_json, cell_text, is_formula
from skelsim.tables.formats.workbooks import check_replaceable, check_size, write_xlsx
from skelsim.tables.source import check_not_protected
from skelsim.tables.table import Column, Table, distinct, renamed
from skelsim.text.terminal import printable

# A format's writer. It takes the rows that are sent to it, until None is.
Sink = Generator[None, Any, None]
_UNTYPED_FORMATS = (".csv", ".tsv", ".txt")


class TableWriter:
    """Takes a table's rows. `marked` counts the cells that got a ' in front."""

    def __init__(self, file: IO[bytes], suffix: str, columns: Sequence[str], marks: bool) -> None:
        self.marked, self._marks, self._width = 0, marks, len(columns)
        typed = [renamed(name, self._as_text(name) if marks else name) for name in columns]
        self.sink = _SINKS[suffix](file, typed)
        untyped = suffix in _UNTYPED_FORMATS
        self._numbers = [
            (position, column.digits, str if untyped else int if column.digits == "d" else float)
            for position, column in enumerate(typed)
            if column.digits
        ]

    def write(self, rows: Iterable[Sequence[Any]]) -> None:
        """Add rows of one cell for each column. None is an empty cell."""
        for cells in map(list, rows):
            if len(cells) != self._width:
                raise ValueError(f"a row has {len(cells)} cells for {self._width} columns")
            for position, digits, kind in self._numbers:
                value = cells[position]
                missing = value is None or value != value
                cells[position] = None if missing else kind(format(value, digits))
            self.sink.send(list(map(self._as_text, cells)) if self._marks else cells)

    def _as_text(self, cell: Any) -> str:
        text = cell_text(cell)
        if not is_formula(text):
            return text
        self.marked += 1
        return f"'{text}"


@contextmanager
def write_table(
    target: str | Path | None,
    columns: Sequence[str],
    *,
    json: bool = False,
    total: int = 0,
    excel_safe: bool = False,
    raw_csv: bool = False,
) -> Iterator[TableWriter]:
    """Write a table in a `with` block. A file appears only once the block ends well.

    Args:
        target: A file, whose extension names the format; None or "-" for standard output.
        columns: The names. A `Column` with `digits`, such as SCORE, holds numbers.
        json: Whether standard output gets JSON, not CSV.
        total: The number of rows to come, so that too many for the format are refused at once.
        excel_safe: Whether CSV, TSV and lines start with a byte-order mark, for Excel.
        raw_csv: Whether to write every cell as it is. Otherwise CSV and TSV get a ' before each
            text that a spreadsheet would run as a formula, and a warning counts those.

    Raises:
        InputError: The file can't be written, its format can't hold the table, or it is an open
            table's own file and holds more than that table.

    Examples:
        >>> with write_table(None, ["text", Column("length", "d")]) as out:  # doctest: +SKIP
        ...     out.write([["It rains.", 9]])
        text,length
        It rains.,9
    """
    with ExitStack() as stack:
        if target is None or str(target) == "-":
            suffix, file = ".json" if json else ".csv", _standard_output()
            stack.callback(sys.stdout.flush)
        else:
            suffix, packed = _format(path := Path(target))
            file = stack.enter_context(whole_file(path))
            if suffix == ".xlsx":
                check_size(total, len(columns))
                check_replaceable(path)
            check_not_protected(path)
            if packed:
                file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        if excel_safe and suffix in _UNTYPED_FORMATS:
            file.write(codecs.BOM_UTF8)
        marks = suffix in _UNTYPED_FORMATS and not raw_csv and (excel_safe or suffix != ".txt")
        writer = TableWriter(file, suffix, columns, marks)
        next(stack.enter_context(closing(writer.sink)))
        yield writer
        with suppress(StopIteration):
            writer.sink.send(None)
    if writer.marked:
        cells = "1 cell starts" if writer.marked == 1 else f"{writer.marked:,} cells start"
        warn(f"{cells} like a formula, and got a ' in front to stay text. --raw-csv adds none.")


def save_table(table: Table, target: str | Path | None, **options: bool) -> None:
    """`write_table`, for all of a table's rows."""
    with write_table(target, table.columns, total=table.total, **options) as writer:
        writer.write(row.cells for row in table)


def check_output(target: str | Path | None, columns: Sequence[str] = ("",), total: int = 0) -> None:
    """Refuse, before the work, an output that can't take these columns and up to `total` rows."""
    with suppress(InterruptedError), write_table(target, columns, total=total):
        raise InterruptedError  # so that nothing is printed, and no draft takes a file's place


def _standard_output() -> Any:
    """Where bytes go: on untouched to a pipe or a file, and made harmless for a terminal."""
    if sys.stdout is None:
        raise InputError("standard output is closed. Name a file with -o.")
    sys.stdout.flush()
    if not sys.stdout.isatty():
        return sys.stdout.buffer
    return SimpleNamespace(write=lambda row: sys.stdout.write(printable(row.decode(), lines=True)))


def _format(path: Path) -> tuple[str, bool]:
    """The extension that names the format, and whether `.gz` follows it."""
    name = path.name.lower()
    suffix, packed = Path(name.removesuffix(".gz")).suffix, name.endswith(".gz")
    if suffix not in _SINKS or (packed and suffix in (".xlsx", ".parquet")):
        raise InputError(
            f"can't tell which format to write {path} in. End its name with one of: "
            f"{', '.join(_SINKS)}. Any but the last two may be followed by .gz."
        )
    return suffix, packed


def _text(
    file: IO[bytes], line: Callable[[Any], str], start: str = "", between: str = "", end: str = ""
) -> Sink:
    """Each row's `line`. The start waits for one: a job that fails at once prints nothing."""
    # JSON can hold half of a surrogate pair, which UTF-8 can't.
    encoded = partial(str.encode, errors="backslashreplace")
    before, last = start, start + end.lstrip()
    while (row := (yield)) is not None:
        file.write(encoded(before + line(row)))
        before, last = between, end
    file.write(encoded(last))


def _separated(file: IO[bytes], columns: Sequence[str], separator: str) -> Sink:
    # A spreadsheet may split at all three separators, and would then find a formula after one.
    needs_quotes = re.compile(f'[{separator}"\\r\\n]|[,;\\t][ \\0]*=').search

    def line(row: Sequence[Any]) -> str:
        texts = map(cell_text, row)
        cells = (
            '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text for text in texts
        )
        return (separator.join(cells) or '""') + "\n"

    return _text(file, line, start=line(columns))


def _lines(file: IO[bytes], columns: Sequence[str]) -> Sink:
    if len(columns) != 1:
        raise InputError(
            f"a .txt file holds one column, and this table has {len(columns)}. Write a .csv file."
        )

    def line(row: Sequence[Any]) -> str:
        if "\n" in (text := cell_text(row[0])) or "\r" in text:
            raise InputError(
                f"a .txt file holds one text a line, and {text[:60]!r} has a line break. "
                "Write a .csv file."
            )
        return text + "\n"

    return _text(file, line)


def _json(file: IO[bytes], columns: Sequence[str], one_a_line: bool) -> Sink:
    keys = distinct(columns)

    def item(row: Sequence[Any]) -> str:
        return cell_json(dict(zip(keys, row, strict=True)))

    if one_a_line:
        return _text(file, lambda row: item(row) + "\n")
    return _text(file, lambda row: "\n" + item(row), start="[", between=",", end="\n]\n")


def _parquet(file: IO[bytes], columns: Sequence[Column]) -> Sink:
    require_extra("parquet", "pyarrow")
    from skelsim.tables.formats.parquet import write_parquet

    return write_parquet(file, columns)


_SINKS: dict[str, Callable[..., Sink]] = {
    ".csv": partial(_separated, separator=","),
    ".tsv": partial(_separated, separator="\t"),
    ".json": partial(_json, one_a_line=False),
    ".jsonl": partial(_json, one_a_line=True),
    ".ndjson": partial(_json, one_a_line=True),
    ".txt": _lines,
    ".xlsx": write_xlsx,
    ".parquet": _parquet,
}
