"""Grouping a table's rows."""

from skelsim.jobs.columns import extended
from skelsim.jobs.group.grouping import Grouping
from skelsim.tables import Column, Table

GROUP_COLUMNS = (Column("group", "d"), Column("group_size", "d"), "group_example")


def with_groups(table: Table, texts: list[str], found: Grouping) -> Table:
    """Every row, plus group (from 1), group_size and group_example.

    texts: the table's `column_texts`. `found` is for those that are not empty.
    """
    by_label = [(number, group.size, group.example) for number, group in enumerate(found.groups, 1)]
    labels = iter(found.labels)
    cells = [by_label[next(labels)] if text else () for text in texts]
    return extended(table, GROUP_COLUMNS, lambda: cells)
