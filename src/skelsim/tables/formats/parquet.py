"""Read and write Parquet."""

import pickle
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from tempfile import TemporaryFile
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from skelsim.errors import InputError
from skelsim.tables.cells import cell_text, duration_text
from skelsim.tables.source import Source
from skelsim.tables.table import MAX_LINE, Column, Row, Table, check_width, distinct

_GROUP_ROWS = 16_384
_MAX_NESTING = 32  # Readers refuse a schema that is much deeper.


def read_parquet(source: Source) -> Table:
    @contextmanager
    def opened() -> Iterator[Any]:
        try:
            with pq.ParquetFile(source.path, buffer_size=1 << 20, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(f"can't read {source.name} as Parquet: {error}") from error

    def rows() -> Iterator[Row]:
        with opened() as file:
            numbers = count(1)
            for batch in file.iter_batches(4096, use_threads=False):
                for cells in zip(*map(_cells, batch.columns), strict=True):
                    yield Row(next(numbers), list(cells))

    with opened() as file:
        check_width(source.name, len(file.schema_arrow))
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            if group.total_byte_size > MAX_LINE * max(group.num_rows, 1):
                raise InputError(f"{source.name} has a row of over {MAX_LINE:,} bytes, the limit.")
        columns: list[str] = [Column(f.name, arrow_type=f.type) for f in file.schema_arrow]
        lost = "its metadata" if set(file.schema_arrow.metadata or ()) - {b"pandas"} else None
        return Table(source.name, columns, file.metadata.num_rows, rows, lost=lost)


@dataclass(frozen=True)
class _ExactTime:
    """A time finer than a microsecond. Arrow takes it as its count; other formats, as its text."""

    nanoseconds: int
    text: str

    def __index__(self) -> int:
        return self.nanoseconds

    def __str__(self) -> str:
        return self.text


def _cells(column: Any) -> list[Any]:
    """The cells of an Arrow array, the same with and without pandas."""
    if "[ns" not in str(column.type):
        return column.to_pylist()
    if getattr(column.type, "unit", None):
        with suppress(pa.ArrowInvalid):  # It would lose digits.
            return column.cast(_in_microseconds(column.type)).to_pylist()
    return list(map(_cell, column))


def _cell(scalar: Any) -> Any:
    kind = scalar.type
    if not scalar.is_valid or "[ns" not in str(kind):
        return scalar.as_py()
    if pa.types.is_struct(kind):
        return {key: _cell(inner) for key, inner in scalar.items()}
    if pa.types.is_map(kind):
        return [tuple(pair.values()) for pair in _cells(scalar.values)]
    if isinstance(scalar, pa.ListScalar):
        return _cells(scalar.values)
    if isinstance(scalar, pa.DictionaryScalar | pa.ExtensionScalar):
        return _cell(scalar.value)
    microseconds, rest = divmod(scalar.value, 1000)
    coarse = pa.scalar(microseconds, _in_microseconds(kind)).as_py()
    if not rest:
        return coarse
    if pa.types.is_duration(kind):
        return _ExactTime(scalar.value, duration_text(scalar.value))
    text = coarse.isoformat(timespec="microseconds")
    return _ExactTime(scalar.value, re.sub(r"\.\d{6}", rf"\g<0>{rest:03}", text, count=1))


def _in_microseconds(kind: Any) -> Any:
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")


def write_parquet(file: IO[bytes], columns: Sequence[Column]) -> Generator[None, Any, None]:
    """Write the rows that are sent, until None is.

    A column from JSON or a sheet may change its type in the last row, so the rows wait in a
    nameless temporary file until every type is known.
    """
    types = [_declared_type(column) for column in columns]
    undeclared = [position for position, kind in enumerate(types) if kind is None]
    groups, rows, row = 0, list[Any](), list[Any]()
    with TemporaryFile() as waiting:
        while row is not None:
            if (row := (yield)) is not None:
                rows.append(row)
            if len(rows) == _GROUP_ROWS or (rows and row is None):
                group = list(zip(*rows, strict=True))
                for position in undeclared:
                    types[position] = _common_type(types[position], group[position])
                pickle.dump(group, waiting)
                groups, rows = groups + 1, []
        for position in undeclared:
            if types[position] in (None, pa.null()):
                types[position] = pa.string()
        schema = pa.schema(zip(distinct(columns), types, strict=True))
        waiting.seek(0)
        with pq.ParquetWriter(file, schema) as writer:
            for _ in range(groups):
                arrays = list(map(_array, columns, pickle.load(waiting), types))
                writer.write_table(pa.table(arrays, schema=schema))


def _declared_type(column: Column) -> Any:
    if column.digits:
        return pa.int64() if column.digits == "d" else pa.float64()
    return column.arrow_type


def _common_type(before: Any, cells: Sequence[Any]) -> Any:
    """The type that holds `cells` and those before them; text, if no other does."""
    if Decimal in map(type, cells):
        cells = list(map(_as_double, cells))
    kinds = set(map(type, cells)) - {type(None)}
    # Arrow would cut the times off a mixture of dates and times.
    if kinds == {str} or (len(kinds) > 1 and kinds != {int, float}):
        return pa.string()
    try:
        earlier, these = before or pa.null(), pa.array(cells).type
        schemas = [pa.schema({"cell": earlier}), pa.schema({"cell": these})]
        common = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        return pa.string()
    # Parquet has no type for an object without keys, and a double would round a decimal.
    rounds = "decimal" in f"{earlier}{these}" and "decimal" not in str(common)
    too_deep = _depth(common) > _MAX_NESTING
    return pa.string() if "struct<>" in str(common) or rounds or too_deep else common


def _depth(kind: Any) -> int:
    return max((1 + _depth(kind.field(i).type) for i in range(kind.num_fields)), default=0)


def _as_double(cell: Any) -> Any:
    """A float for a Decimal that is one, in the 17 digits with which C programs write it."""
    if isinstance(cell, Decimal) and len(cell.as_tuple().digits) == 17:
        return float(cell) if Decimal(f"{float(cell):.17g}") == cell else cell
    return cell


def _array(column: str, cells: Sequence[Any], kind: Any) -> Any:
    if kind == pa.string():
        cells = [c if c is None else cell_text(c).encode(errors="backslashreplace") for c in cells]
    elif kind == pa.float64():
        cells = list(map(_as_double, cells))
    try:
        return pa.array(cells, kind)
    except (pa.ArrowException, OverflowError, TypeError) as error:
        raise InputError(
            f'the column "{column}" fits no one Parquet type: {error}. Write a .jsonl file.'
        ) from error
