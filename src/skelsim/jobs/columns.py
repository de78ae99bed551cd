"""The columns that a job adds to a table, and those that a comparison fills."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from skelsim.errors import InputError
from skelsim.model import Model
from skelsim.results import describe
from skelsim.tables import SAME, SCORE, Column, Row, Table, with_added

RESULT_COLUMNS = (SCORE, SAME, "verdict", "reasons")
# Each is also the name of a field of `Comparison` and of `Match`.
DETAIL_COLUMNS = (
    "relation",
    *(Column(name, ".6g") for name in ("entails", "entailed_by", "contradicts")),
)


def extended(
    table: Table, added: Sequence[str], cells: Callable[[], Iterable[Sequence[Any]]]
) -> Table:
    """`table` with more columns. `cells` gives each row's, or none for a row with no result."""

    def rows() -> Iterator[Row]:
        for row, more in zip(table, cells(), strict=True):
            yield Row(row.number, [*row.cells, *(more or [None] * len(added))])

    return Table(table.name, with_added(table.columns, added), table.total, rows)


def result_columns(model: Model, details: bool) -> tuple[str, ...]:
    require_relation(model, details)
    return RESULT_COLUMNS + DETAIL_COLUMNS * details


def result_cells(result: Any, details: bool = False) -> tuple[Any, ...]:
    """The cells of `result_columns`, from a comparison or a match."""
    reasons = describe(result.reasons) if result.verdict else None
    cells = result.score, result.same, result.verdict, reasons
    return cells + detail_cells(result) if details else cells


def detail_cells(result: Any) -> tuple[Any, ...]:
    """The cells of DETAIL_COLUMNS, from a comparison or a match."""
    return tuple(getattr(result, name) for name in DETAIL_COLUMNS)


def require_relation(model: Model, details: bool) -> None:
    """If `details` are wanted, refuse a model that has none to give."""
    if details and not model.has_relation:
        raise InputError(
            f"the details need a relation, and the model {model.name} gives none. "
            "Use base or large, or leave out --details."
        )
