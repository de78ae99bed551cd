"""The texts in a table's rows: a column's, or labelled pairs for training and evaluation."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

from skelsim.errors import InputError, warn
from skelsim.tables.cells import cell_answer, cell_number, cell_text, is_blank, unmarked
from skelsim.tables.choice import label_column, pair_columns
from skelsim.tables.formats.separated import SICK_SCALE
from skelsim.tables.reading import open_table
from skelsim.tables.table import Row, Table
from skelsim.text import words
from skelsim.text.words import MAX_CHARACTERS

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def row_text(row: Row, column: int) -> str:
    """The row's text; "" if it is missing or has no word."""
    text = unmarked(cell_text(row.cells[column]))
    return "" if words.is_blank(text) else text


def check_texts(table: Table, *columns: int) -> None:
    """Before any work: refuse a text that is too long, and count the rows with an empty one."""
    empty, first = 0, 0
    for row in table:
        if "" in [_checked_text(table, row, column) for column in columns]:
            empty, first = empty + 1, first or row.number
    if empty:
        warn_of_empty_texts(table, empty, first)


def required_text(table: Table, row: Row, column: int) -> str:
    """The row's text, stripped. One that is empty or too long is refused."""
    if not (text := _checked_text(table, row, column)):
        raise _refusal(table, row, column, "is empty. Fill it in, or remove the row")
    return text.strip()


def column_texts(table: Table, column: int) -> list[str]:
    """Every row's text, checked; "" where there is none."""
    check_texts(table, column)
    return [row_text(row, column) for row in table]


def warn_of_empty_texts(table: Table, count: int, first: int) -> None:
    rows = "1 row has" if count == 1 else f"{count:,} rows have"
    warn(f"{table.name}: {rows} an empty text, and so no results. The first is row {first}.")


def _checked_text(table: Table, row: Row, column: int) -> str:
    if len(text := row_text(row, column)) > MAX_CHARACTERS:
        size = f"has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
        raise _refusal(table, row, column, f"{size}. Shorten it, or split it into several rows")
    return text


@dataclass(frozen=True)
class LabelledPairs:
    """Pairs with their labels, which are 0 or 1 when `binary`.

    `rows` are the rows' numbers in the file, `ids` SICK's pair ids, and `scale` the range of a
    benchmark's scores.
    """

    texts_a: list[str]
    texts_b: list[str]
    labels: list[float]
    binary: bool
    rows: list[int]
    ids: list[str] | None = None
    scale: tuple[float, float] | None = None


def read_labelled(
    source: str | Path | Table,
    a: str | None = None,
    b: str | None = None,
    label: str | None = None,
    *,
    skip_empty: bool = False,
) -> LabelledPairs:
    """Every labelled pair of a file, ready for `skelsim.evaluate`.

    Args:
        source: A file, or an open table.
        a: The first text's column: a name, or a number from 1. None finds the obvious one.
        b: The second text's column, likewise.
        label: The labels' column, likewise.
        skip_empty: Whether to leave out the rows with an empty text, with a warning.

    Raises:
        InputError: A text or a label can't be used. It names the first such row.
    """
    if not isinstance(source, Table):
        with open_table(source) as opened:
            return read_labelled(opened, a, b, label, skip_empty=skip_empty)
    table = source
    rows = filled = [row for row in table if not is_blank(row.cells)]
    if not filled:
        raise InputError(f"{table.name} has no rows.")
    left, right = pair_columns(table, a, b)
    column = label_column(table, label)
    if skip_empty:
        rows = [row for row in filled if row_text(row, left) and row_text(row, right)]
        if not rows:
            raise InputError(f"{table.name} has no row with both texts.")
        check_texts(replace(table, rows=filled.__iter__), left, right)
    texts_a, texts_b, labels = [], [], []
    for row in rows:
        texts_a.append(required_text(table, row, left))
        texts_b.append(required_text(table, row, right))
        labels.append(_label(table, row, column))
    scale = table.scale if table.columns[column].endswith("score") else None
    binary = scale is None and set(labels) <= {0, 1}
    if not binary:
        _check_one_notation(table, rows, column)
    ids = [row.cells[0] for row in rows] if table.scale == SICK_SCALE else None
    return LabelledPairs(texts_a, texts_b, labels, binary, [row.number for row in rows], ids, scale)


def _label(table: Table, row: Row, column: int) -> float:
    cell = row.cells[column]
    if (number := cell_number(cell)) is not None and math.isfinite(number):
        return number
    if (answer := cell_answer(cell)) is not None:
        return float(answer)
    found = f'"{cell_text(cell)[:60]}"' if cell_text(cell).strip() else "empty"
    raise _refusal(table, row, column, f"is {found}. A label is a finite number, or yes or no")


def _check_one_notation(table: Table, rows: list[Row], column: int) -> None:
    """Refuse a yes among grades, and a 1,250 whose neighbours say that it may be over 1000."""
    texts = [cell_text(row.cells[column]).strip() for row in rows]
    maybe_grouped = any("." in text or (len(text) == 3 and text.isdigit()) for text in texts)
    for row, text in zip(rows, texts, strict=True):
        if cell_number(text) is None:
            problem = "but other labels are grades. Use one kind of label"
        elif maybe_grouped and _GROUPED.fullmatch(text):
            problem = f"which may be {text.replace(',', '.')} or {text.replace(',', '')}. Write one"
        else:
            continue
        raise _refusal(table, row, column, f'is "{text[:60]}", {problem}')


def _refusal(table: Table, row: Row, column: int, problem: str) -> InputError:
    return InputError(f"{table.name}, row {row.number}: {table.columns[column].strip()} {problem}.")
