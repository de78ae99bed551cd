"""Read a folder of files as one table."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from skelsim.errors import InputError, warn
from skelsim.tables.table import Row, Table

_PART = re.compile(r".*\.(parquet|(csv|tsv|jsonl|ndjson)(\.gz)?)", re.I)


def read_folder(folder: Path, read: Callable[[Path], Table]) -> Table:
    """The parts in name order, their rows numbered from 1. Hidden and empty files are skipped."""
    shown = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_", "~")))
    others = [path for path in shown if not (_PART.fullmatch(path.name) and path.is_file())]
    paths = [path for path in shown if path not in others and path.stat().st_size]
    if not paths:
        raise InputError(f"the folder {folder} has no .parquet, .csv, .tsv or .jsonl files.")
    if others:
        more = f" and {len(others) - 1:,} more" if len(others) > 1 else ""
        warn(
            f"{folder}: leaving out {others[0].name}{more}. Only Parquet, CSV, TSV and JSON Lines "
            "files are read, and no subfolders."
        )
    parts = [read(path) for path in paths]
    first = parts[0]
    columns = list(first.columns)
    orders = []
    for part in parts:
        if sorted(part.columns) != sorted(columns):
            raise InputError(
                f"{part.name} has the columns {', '.join(part.columns)}, but {first.name} has "
                f"{', '.join(columns)}. The files of a folder need the same columns."
            )
        places = dict(zip(_by_name(columns), _by_name(part.columns), strict=True))
        orders.append([places[position] for position in range(len(columns))])
        for position, place in places.items():
            if _type(part.columns[place]) != _type(columns[position]):
                columns[position] = str(columns[position])  # the writer finds a common type

    def rows() -> Iterator[Row]:
        number = 0
        for part, order in zip(parts, orders, strict=True):
            for _, cells in part:
                number += 1
                yield Row(number, [cells[place] for place in order])

    return Table(str(folder), columns, sum(part.total for part in parts), rows)


def _by_name(columns: list[str]) -> list[int]:
    return sorted(range(len(columns)), key=columns.__getitem__)


def _type(column: str) -> object:
    return getattr(column, "arrow_type", None)
