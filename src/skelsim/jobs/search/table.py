"""Matching every row of a table against an index."""

from collections.abc import Iterator
from typing import Any

from skelsim.jobs.columns import result_cells, result_columns
from skelsim.jobs.run import HERE, Run
from skelsim.jobs.search.index import Index
from skelsim.jobs.search.matches import Match, Matches
from skelsim.jobs.search.options import SearchOptions
from skelsim.tables import Column, Row, Table, text_column, with_added
from skelsim.tables.texts import check_texts, row_text


def search_table(
    queries: Table,
    index: Index,
    options: SearchOptions,
    *,
    column: str | None = None,
    details: bool = False,
    run: Run = HERE,
) -> Table:
    """A row for each match of each query; one with no match keeps a row.

    Added: match_row (from 1), match_text, the matched row's fields as match_NAME, the results.
    With no match, the results are the nearest rejected row's: rejected_row, rejected_text.
    """
    options.check(index.model)
    options = options.for_columns(index.columns)
    position = text_column(queries, column, "--query-column")
    others = index.columns
    names = with_added(others, ["row", "text"])[:-2]
    matched = [Column("match_row", "d"), "match_text", *(f"match_{name}" for name in names)]
    confidence = [Column("confidence", ".6g")] * options.loose
    added = [*matched, *confidence, *result_columns(index.model, details)]
    added += [Column("rejected_row", "d"), "rejected_text"] * options.filters
    check_texts(queries, position)

    def results(match: Match) -> list[Any]:
        return [*[match.confidence] * options.loose, *result_cells(match, details)]

    def cells(found: Matches) -> Iterator[list[Any]]:
        for match in found:
            yield [match.row + 1, match.text, *map(match.fields.get, others), *results(match)]
        if nearest := found.rejected:
            yield [*[None] * len(matched), *results(nearest), nearest.row + 1, nearest.text]

    def rows() -> Iterator[Row]:
        answers = index.search_many((row_text(row, position) for row in queries), options)
        for done, (row, found) in enumerate(zip(queries, answers, strict=True), 1):
            run.report("searching", done, queries.total)
            for ours in list(cells(found)) or [[]]:
                yield Row(row.number, [*row.cells, *ours, *[None] * (len(added) - len(ours))])

    return Table(queries.name, with_added(queries.columns, added), queries.total, rows)
