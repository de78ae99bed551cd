"""Grouping a table's rows."""

from collections.abc import Iterator

from skelsim.jobs.columns import extended
from skelsim.jobs.group.grouping import Grouping
from skelsim.tables import Column, Table

GROUP_COLUMNS = (Column("group", "d"), Column("group_size", "d"), "group_example")


def with_groups(table: Table, texts: list[str], found: Grouping) -> Table:
    """Every row, plus group (from 1), group_size and group_example.

    texts: the table's `column_texts`. `found` is for those that are not empty.
    """

    def cells() -> Iterator[tuple[object, ...]]:
        own = ((n + 1, found.groups[n].size, found.groups[n].example) for n in found.labels)
        return (next(own) if text else () for text in texts)

    return extended(table, GROUP_COLUMNS, cells)
