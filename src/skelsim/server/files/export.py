"""A result's rows, as they come back from the page to be written as a file."""

from typing import Annotated, Any

from pydantic import Field, ValidationError

from skelsim.config import first_problem
from skelsim.errors import InputError
from skelsim.server.calls import Call
from skelsim.server.files.uploads import Upload
from skelsim.server.replies import Refusal, Strict
from skelsim.tables import SAME, SCORE
from skelsim.tables.formatted import Formatted

# Fewer than a workbook can hold, and more than any real one has.
_MOST_FORMATS = 1000

Cell = str | int | float | Formatted | None


class Grid(Strict):
    """A cell may be an object: its `text` goes into a CSV, its `value` and `format` into xlsx."""

    columns: list[str] = Field(
        min_length=1, max_length=16_384, fail_fast=True, examples=[["text", "score"]]
    )
    rows: list[Annotated[list[Cell], Field(fail_fast=True)]] = Field(
        fail_fast=True, examples=[[["Lock the door.", 4.5]]]
    )


class Export(Grid):
    """With a `file`, a row starts with a position there, from 0, in place of that row's cells."""

    file: Upload | None = Field(None, examples=[None])


def checked_grid(call: Call) -> Grid:
    """The `Export` that is the JSON body, with its `file`'s cells in place."""
    # Parsed, the smallest cell takes tens of bytes, so they are counted before that.
    most_cells, most_rows = call.limits.upload // 4, call.limits.rows
    if call.content.count(b",") + call.content.count(b"[") > most_cells:
        raise Refusal(413, f"the table has more cells and commas than the limit, {most_cells:,}.")
    try:
        grid = Export.model_validate_json(call.content)
    except ValidationError as error:
        raise InputError(f"{first_problem(error)}.") from None
    if len(grid.rows) > most_rows:
        raise Refusal(413, f"there are {len(grid.rows):,} rows; the limit is {most_rows:,}.")
    if grid.file:
        own: dict[Any, Any] = dict(enumerate(grid.file.table(call, "cells")))
        for cells in grid.rows:
            if not cells or cells[0] not in own:
                raise InputError("each row must start with the position of another row of `file`.")
            cells[:1] = own.pop(cells[0]).cells
    formats: set[str] = set()
    for position, cells in enumerate(grid.rows):
        if len(cells) != len(grid.columns):
            raise InputError(f"rows[{position}] has {len(cells)} cells, not {len(grid.columns)}.")
        formats.update(cell.format for cell in cells if isinstance(cell, Formatted))
    if len(formats) > _MOST_FORMATS:
        raise Refusal(413, f"there are {len(formats):,} formats; the limit is {_MOST_FORMATS:,}.")
    grid.columns = [_typed(name, grid.rows, position) for position, name in enumerate(grid.columns)]
    return grid


def _typed(name: str, rows: list[list[Any]], position: int) -> str:
    """The jobs' own column of that name, which knows its digits, if the cells suit it."""
    cells = (row[position] for row in rows if row[position] is not None)
    if name in (SCORE, SAME) and all(isinstance(c, int | float) and 0 <= c <= 5 for c in cells):
        return SCORE if name == SCORE else SAME
    return name
