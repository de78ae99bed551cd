"""Column names: those that carry a type, and those that clash."""

from collections.abc import Sequence
from typing import Any, Self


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


def renamed(column: str, name: str) -> Column:
    """`name`, with whatever type `column` carries."""
    if isinstance(column, Column):
        return Column(name, column.digits, column.arrow_type)
    return Column(name)


def numbered(position: int) -> str:
    """The name of a column that has none."""
    return f"column{position + 1}"


def with_added(columns: Sequence[str], added: Sequence[str]) -> list[str]:
    """`columns`, then `added`. An input column that clashes becomes `input_score` and so on."""
    ours = {name.casefold() for name in added}
    taken = ours | {name.strip().casefold() for name in columns}
    kept = []
    for column in columns:
        name = column.strip()
        if name.casefold() in ours:
            while name.casefold() in taken:
                name = f"input_{name}"
            taken.add(name.casefold())
            column = renamed(column, name)
        kept.append(column)
    return [*kept, *added]


def distinct(columns: Sequence[str]) -> list[str]:
    """Names for formats that look cells up by name: a second `note` becomes `note_2`."""
    names: dict[str, None] = {}
    for position, column in enumerate(columns):
        name = stem = str(column) or numbered(position)
        copy = 1
        while name in names or (name != column and name in columns):
            copy += 1
            name = f"{stem}_{copy}"
        names[name] = None
    return list(names)
