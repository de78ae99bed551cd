"""A table, its rows and its columns: how many it may have, and their names where they clash."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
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
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has over {MAX_COLUMNS:,} columns, the limit. Keep only those that you need."
        )


def renamed(column: str, name: str) -> Column:
    """`name`, with whatever type `column` carries."""
    return Column(name, getattr(column, "digits", None), getattr(column, "arrow_type", None))


def numbered(position: int) -> str:
    """The name of a column that has none."""
    return f"column{position + 1}"


def with_added(columns: Sequence[str], added: Sequence[str]) -> list[str]:
    """`columns`, then `added`. An input column that clashes becomes `input_score` and so on."""
    ours = {name.casefold() for name in added}
    taken = ours | {name.strip().casefold() for name in columns}
    kept = []
    copies = Counter[str]()
    for column in columns:
        name = column.strip()
        if name.casefold() in ours:
            copies[name.casefold()] += 1
            # Numbered from the third on: a thousand copies would need a thousand prefixes.
            if copies[name.casefold()] > 2:
                name = f"input_{name}_{copies[name.casefold()]}"
            while name.casefold() in taken:
                name = f"input_{name}"
            taken.add(name.casefold())
            column = renamed(column, name)
        kept.append(column)
    return [*kept, *added]


def distinct(columns: Sequence[str]) -> list[str]:
    """Names for formats that look cells up by name: a second `note` becomes `note_2`."""
    given = set(columns)
    names: dict[str, None] = {}
    last_copy: dict[str, int] = {}
    for position, column in enumerate(columns):
        name = stem = str(column) or numbered(position)
        while name in names or (name != column and name in given):
            last_copy[stem] = last_copy.get(stem, 1) + 1
            name = f"{stem}_{last_copy[stem]}"
        names[name] = None
    return list(names)
