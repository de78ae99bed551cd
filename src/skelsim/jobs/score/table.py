"""Scoring every pair of a table, in constant memory."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from skelsim.jobs.columns import extended, result_cells, result_columns
from skelsim.jobs.run import HERE, Run, compared
from skelsim.model import Model, ModelLike, as_model
from skelsim.model.batching import batches
from skelsim.tables import Table, open_table, pair_columns
from skelsim.tables.texts import check_texts, row_text
from skelsim.tables.writing import save_table


def score_file(
    source: str | Path,
    output: str | Path | None,
    model: ModelLike | None = None,
    *,
    a: str | None = None,
    b: str | None = None,
    details: bool = False,
    run: Run = HERE,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    excel_safe: bool = False,
    raw_csv: bool = False,
) -> None:
    """Write every row and column of `source` to `output`, plus score, same, verdict and reasons.

    Args:
        source: A table, a folder of them, or "-" for standard input.
        output: The file to write, whole or not at all; None for standard output.
        model: A loaded model, or anything that `load` takes; by default, "base".
        a: The first text's column, if it is not obvious.
        b: The second text's column.
        details: Also write relation, entails, entailed_by and contradicts.
        run: Where the work runs, and who hears of its progress.
        sheet: A spreadsheet's sheet.
        encoding: A text file's encoding, such as "cp1251".
        header: Whether the first row names the columns.
        excel_safe: Whether a CSV starts with a byte-order mark, for Excel.
        raw_csv: Whether to put no ' before a CSV's cells that a spreadsheet would run.

    Raises:
        InputError: The file can't be read, a column is missing, or a text is too long.

    Examples:
        `skelsim.score_file("pairs.csv", "scored.xlsx", a="question", b="answer")`
    """
    with open_table(source, sheet=sheet, encoding=encoding, header=header) as table:
        scored = score_table(table, as_model(model), a=a, b=b, details=details, run=run)
        save_table(scored, output, excel_safe=excel_safe, raw_csv=raw_csv)


def score_table(
    table: Table,
    model: Model,
    *,
    a: str | None = None,
    b: str | None = None,
    details: bool = False,
    run: Run = HERE,
) -> Table:
    """`table` with the results' columns. It is checked now, and scored as its rows are read."""
    added = result_columns(model, details)
    left, right = pair_columns(table, a, b)
    check_texts(table, left, right)

    def cells() -> Iterator[tuple[Any, ...]]:
        pairs = ((row_text(row, left), row_text(row, right)) for row in table)
        results = run.map(partial(_score, details=details), model, batches(pairs, run._most_pairs))
        for done, result in enumerate(chain.from_iterable(results), 1):
            run.report("scoring", done, table.total)
            yield result

    return extended(table, added, cells)


def _score(model: Model, pairs: list[tuple[str, str]], details: bool) -> list[tuple[Any, ...]]:
    results = compared(filter(all, pairs), model)
    return [result_cells(next(results), details) if all(pair) else () for pair in pairs]
