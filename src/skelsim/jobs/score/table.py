"""Scoring every pair of a table, in constant memory."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from skelsim.jobs.rows import check_texts, row_text, save_table
from skelsim.jobs.run import HERE, Run, batches
from skelsim.model import Model, ModelLike, as_model
from skelsim.results import describe
from skelsim.tables import SAME, SCORE, Row, Table, open_table, pair_columns, with_added

RESULT_COLUMNS = (SCORE, SAME, "verdict", "reasons")
NO_RESULT = (None,) * len(RESULT_COLUMNS)


def score_file(
    source: str | Path,
    output: str | Path | None,
    model: ModelLike | None = None,
    *,
    a: str | None = None,
    b: str | None = None,
    run: Run = HERE,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    excel_safe: bool = False,
) -> None:
    """Write every row and column of `source` to `output`, plus score, same, verdict and reasons.

    Args:
        source: A table, a folder of them, or "-" for standard input.
        output: The file to write, whole or not at all; None for standard output.
        model: A loaded model, or anything that `load` takes; by default, "base".
        a: The first text's column, if it is not obvious.
        b: The second text's column.
        run: Where the work runs, and who hears of its progress.
        sheet: A spreadsheet's sheet.
        encoding: A text file's encoding, such as "cp1251".
        header: Whether the first row names the columns.
        excel_safe: Whether a CSV is for Excel: a byte-order mark, and formulas as text.

    Raises:
        InputError: The file can't be read, a column is missing, or a text is too long.

    Example:
        `skelsim.score_file("pairs.csv", "scored.xlsx", a="question", b="answer")`
    """
    with open_table(source, sheet=sheet, encoding=encoding, header=header) as table:
        scored = score_table(table, as_model(model), a=a, b=b, run=run)
        save_table(scored, output, excel_safe=excel_safe)


def score_table(
    table: Table, model: Model, *, a: str | None = None, b: str | None = None, run: Run = HERE
) -> Table:
    """`table` with the results' columns. It is checked now, and scored as its rows are read."""
    left, right = pair_columns(table, a, b)
    check_texts(table, left, right)

    def rows() -> Iterator[Row]:
        pairs = ((row_text(row, left), row_text(row, right)) for row in table)
        results = chain.from_iterable(run.backend.map(_score, model, batches(pairs)))
        for done, (row, result) in enumerate(zip(table, results, strict=True), 1):
            run.report("scoring", done, table.total)
            yield Row(row.number, [*row.cells, *result])

    return Table(table.name, with_added(table.columns, RESULT_COLUMNS), table.total, rows)


def result_cells(result: Any) -> tuple[Any, ...]:
    """The cells of RESULT_COLUMNS, from a comparison or a match."""
    reasons = describe(result.reasons) if result.verdict else None
    return result.score, result.same, result.verdict, reasons


def _score(model: Model, pairs: list[tuple[str, str]]) -> list[tuple[Any, ...]]:
    whole = [pair for pair in pairs if all(pair)]
    results = iter(model.compare_many([a for a, _ in whole], [b for _, b in whole]))
    return [result_cells(next(results)) if all(pair) else NO_RESULT for pair in pairs]
