"""Column names: those that carry a type, and those that clash."""

from collections import Counter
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
