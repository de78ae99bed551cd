"""Grouping a table's rows."""

from collections.abc import Iterator

from skelsim.jobs.group.grouping import Grouping
from skelsim.tables import Column, Row, Table, with_added

GROUP_COLUMNS = (Column("group", "d"), Column("group_size", "d"), "group_example")


def with_groups(table: Table, texts: list[str], found: Grouping) -> Table:
    """Every row, plus group (from 1), group_size and group_example.

    texts: the table's `column_texts`. `found` is for those that are not empty.
    """

    def rows() -> Iterator[Row]:
        labels = iter(found.labels)
        for row, text in zip(table, texts, strict=True):
            added: tuple[object, ...] = (None,) * len(GROUP_COLUMNS)
            if text:
                label = next(labels)
                added = label + 1, found.groups[label].size, found.groups[label].example
            yield Row(row.number, [*row.cells, *added])

    return Table(table.name, with_added(table.columns, GROUP_COLUMNS), table.total, rows)
