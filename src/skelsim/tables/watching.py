"""Notice a file that changes while a job goes over it, pass after pass."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from skelsim.errors import InputError
from skelsim.tables.table import Row, Table

_ROWS_BETWEEN_CHECKS = 256


def watched(path: Path, name: str, read: Callable[[], Table]) -> Table:
    """The table that `read` gives. Its rows end in an error once `path` is no longer as it was."""
    opened = _state(path)

    def check() -> None:
        if _state(path) != opened:
            raise InputError(
                f"{name} was changed or replaced while it was being read. "
                "Run this again, on a copy if it keeps changing."
            )

    def rows() -> Iterator[Row]:
        try:
            for count, row in enumerate(table, 1):
                # Before the last row too, since a caller that has all rows may ask no further.
                if count % _ROWS_BETWEEN_CHECKS == 1 or count >= table.total:
                    check()
                yield row
        except Exception:
            check()
            raise
        check()

    table = read()
    check()
    return replace(table, rows=rows)


def _state(path: Path) -> tuple[int, int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns
