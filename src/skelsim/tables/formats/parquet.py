"""Read and write Parquet."""

import pickle
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from skelsim.errors import InputError, require_extra
from skelsim.tables.cells import cell_text
from skelsim.tables.columns import Column, distinct
from skelsim.tables.source import Source
from skelsim.tables.table import Row, Table

_GROUP_ROWS = 16_384


def read_parquet(source: Source) -> Table:
    require_extra("parquet", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    @contextmanager
    def opened() -> Iterator[Any]:
        try:
            with pq.ParquetFile(source.path, buffer_size=1 << 20, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(f"can't read {source.name} as Parquet: {error}") from error

    def rows() -> Iterator[Row]:
        with opened() as file:
            number = 0
            for batch in file.iter_batches(4096, use_threads=False):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield Row(number, list(cells))

    with opened() as file:
        columns: list[str] = [Column(f.name, arrow_type=f.type) for f in file.schema_arrow]
        return Table(source.name, columns, file.metadata.num_rows, rows)


def write_parquet(file: IO[bytes], columns: Sequence[Column]) -> Generator[None, Any, None]:
    """Write the batches of rows that are sent, until None is.

    A column from JSON or a sheet may change its type in the last row, so the rows wait in a
    nameless temporary file until every type is known.
    """
    require_extra("parquet", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = [_declared_type(column) for column in columns]
    undeclared = [position for position, kind in enumerate(types) if kind is None]
    groups, rows, batch = 0, list[Any](), list[Any]()
    with TemporaryFile() as waiting:
        while batch is not None:
            batch = yield
            rows += batch or ()
            if len(rows) >= _GROUP_ROWS or (rows and batch is None):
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
    import pyarrow as pa

    if column.digits:
        return pa.int64() if column.digits == "d" else pa.float64()
    return column.arrow_type


def _common_type(before: Any, cells: Sequence[Any]) -> Any:
    """The type that holds `cells` and those before them; text, if no other does."""
    import pyarrow as pa

    kinds = set(map(type, cells)) - {type(None)}
    # Arrow would cut the times off a mixture of dates and times.
    if kinds == {str} or (len(kinds) > 1 and kinds != {int, float}):
        return pa.string()
    try:
        earlier, these = before or pa.null(), pa.array(cells).type
        schemas = [pa.schema({"cell": earlier}), pa.schema({"cell": these})]
        common = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.string()
    # Parquet has no type for an object without keys.
    return pa.string() if "struct<>" in str(common) else common


def _array(column: str, cells: Sequence[Any], kind: Any) -> Any:
    import pyarrow as pa

    if kind == pa.string():
        cells = [c if c is None else cell_text(c).encode(errors="backslashreplace") for c in cells]
    try:
        return pa.array(cells, kind)
    except (pa.ArrowException, OverflowError) as error:
        raise InputError(
            f'the column "{column}" fits no one Parquet type: {error}. Write a .jsonl file.'
        ) from error
