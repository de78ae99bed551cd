"""A table, its rows and its columns, and how large it may be before it would fill the memory."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from skelsim.errors import InputError

MAX_LINE = 16_000_000  # characters in a line or a cell
MAX_COLUMNS = 16_384  # as in a spreadsheet


class Column(str):
    """A column's name that also tells a writer what the column holds.

    `digits` is the format of a column of numbers: ".4f", or "d" for integers.
    `arrow_type` is the type that the column had in a Parquet file.
    """

    digits: str | None
    arrow_type: Any

    def __new__(cls, name: str, digits: str | None = None, arrow_type: Any = None) -> Self:
        column = super().__new__(cls, name)
        column.digits, column.arrow_type = digits, arrow_type
        return column


SCORE = Column("score", ".4f")
SAME = Column("same", ".6g")


class Row(NamedTuple):
    """One cell for each column. `number` is for messages: the row as a spreadsheet shows it."""

    number: int
    cells: list[Any]


@dataclass
class Table(AbstractContextManager["Table"]):
    """A file's columns and its `total` rows, which are streamed anew on each iteration.

    `scale` is the range of the scores in a benchmark's own layout. `sheet` is the title of the
    workbook's sheet that was read. `lost` names what the file holds beside these rows, if anything.
    """

    name: str
    columns: list[str]
    total: int
    rows: Callable[[], Iterator[Row]] = field(repr=False)
    scale: tuple[float, float] | None = None
    sheet: str | None = None
    lost: str | None = None
    resources: ExitStack = field(default_factory=ExitStack, repr=False)

    def __iter__(self) -> Iterator[Row]:
        return self.rows()

    def __exit__(self, *error: object) -> None:
        self.resources.close()


def check_width(name: str, columns: int) -> None:
    """Refuse the table `name` if it has too many columns."""
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has over {MAX_COLUMNS:,} columns, the limit. Keep only those that you need."
        )
