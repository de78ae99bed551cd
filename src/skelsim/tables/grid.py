"""Make a table of bare rows of cells, a sheet's or a separated file's, and find its header."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice, zip_longest
from typing import Any

from skelsim.errors import InputError, warn
from skelsim.tables.cells import cell_answer, cell_text, filled, is_blank, used_width
from skelsim.tables.choice import is_known
from skelsim.tables.table import Row, Table, check_width, numbered

_MAX_TITLE_ROWS = 20
_NUMERIC = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*")

Cells = Sequence[Any]
Grid = Callable[[], Iterable[tuple[int, list[Any]]]]


def grid_table(name: str, grid: Grid, header: bool | list[str] | None, empty: Any = "") -> Table:
    """The table in `grid`, which yields numbered rows; `empty` fills the short ones.

    `header` says whether the first row names the columns, or gives their names; None finds out.
    One pass over all rows comes first, so that the widest has columns for all of its cells.
    """
    numbers, head = [], []
    for number, cells in islice(dropwhile(lambda row: is_blank(row[1]), grid()), 50):
        check_width(name, len(cells))
        numbers.append(number)
        head.append(cells)
    if not head:
        raise InputError(f"{name} is empty.")
    top, header = _guess_header(name, numbers, head) if header is None else (0, header)
    columns, first = header or [], numbers[top]
    if columns is True:
        columns, first = list(map(cell_text, head[top])), first + 1
    named = len(columns)
    width, total, overfull = used_width(columns), 0, 0
    for count, (number, cells) in enumerate(dropwhile(lambda row: row[0] < first, grid()), 1):
        if is_blank(cells):
            continue
        total = count
        if len(cells) > width:
            check_width(name, len(cells))
            width = max(width, used_width(cells))
            overfull = overfull or (number if width > named else 0)
    if overfull and header is True:
        warn(
            f"{name}: row {overfull} is the first with more cells than the header. The extra cells "
            f"are kept, from {numbered(named)} on. A text that holds the separator needs quotes."
        )
    columns = columns[:width] + [numbered(position) for position in range(named, width)]

    def rows() -> Iterator[Row]:
        for number, cells in islice(dropwhile(lambda row: row[0] < first, grid()), total):
            if len(cells) != width:
                cells = cells[:width] + [empty] * (width - len(cells))
            yield Row(number, cells)

    return Table(name, columns, total, rows, lost="the rows above its header" if top else None)


def _guess_header(name: str, numbers: list[int], rows: Sequence[Cells]) -> tuple[int, bool]:
    """Which of the rows is the table's first, and whether it is a header."""
    start = filled(rows[0])[0]
    if top := header_position(rows):
        warn(
            f"{name}: the header is row {numbers[top]}. The rows above it are left out, "
            f'from "{start[:60]}" on. If the first is the header, use --header.'
        )
        return top, True
    found = _is_header(rows)
    if found is None:
        warn(f'{name}: "{start}" is read as a column name. If not, use --no-header.')
    elif not found:
        warn(f"{name} seems to have no header, so its first row is data. If not, use --header.")
    return 0, found is not False


def header_position(rows: Sequence[Cells]) -> int:
    """Where the table starts, below any title or export details. `rows[0]` is not blank."""
    most_filled, most_known = len(filled(rows[0])), count_known(rows[0])
    for position, row in enumerate(rows[1:_MAX_TITLE_ROWS], 1):
        if most_known > 1:
            break
        width, known = len(filled(row)), count_known(row)
        above = filled(rows[position - 1])
        wider, set_apart = width > most_filled, not above or above[0].startswith(("#", "```"))
        better_named = known > most_known and width >= most_filled
        # "Question" and "Duplicate" are also values: a ticket's type and its resolution.
        is_row = used_width(row) <= max(map(used_width, rows[:position])) and _holds_data(row)
        if better_named and not is_row and (known > 1 or wider or set_apart):
            return position
        below_title = most_filled == 1 or (set_apart and not most_known)
        if wider and below_title and _is_header(rows[position:]) is not False:
            return position
        if wider and not most_known and _names_its_columns(rows[position:]):
            return position
        most_filled, most_known = max(most_filled, width), max(most_known, known)
    return 0


def _is_header(rows: Sequence[Cells]) -> bool | None:
    """Whether `rows[0]` names the columns or is like the rows below it; None if it can be both."""
    first = [cell_text(cell).strip() for cell in rows[0]]
    sentences = sum(map(is_sentence, first))
    unnamed_in_pandas = first == [str(position) for position in range(len(first))]
    if count_known(first) > sentences or unnamed_in_pandas:
        return True
    # For each column of numbers, dates or answers: is its first cell one as well?
    alike = []
    for name, below in _named_columns(rows):
        for is_value in (_NUMERIC.fullmatch, lambda text: cell_answer(text) is not None):
            if all(map(is_value, below)):
                alike.append(bool(is_value(name)))
    if alike:
        return not all(alike)
    if sentences:
        return 2 * sentences < len(filled(first)) - sum(map(_has_digit, first))
    return None if all(" " in name for name in first) else True


def _names_its_columns(rows: Sequence[Cells]) -> bool:
    """Whether `rows[0]` is all plain names, one over a column of numbers, dates or sentences."""
    if _holds_data(rows[0]) or used_width(rows[0]) < max(map(used_width, rows)):
        return False
    return any(all(_holds_data([text]) for text in below) for _, below in _named_columns(rows))


def _named_columns(rows: Sequence[Cells]) -> Iterator[tuple[str, list[str]]]:
    """Each name in `rows[0]` that has texts below it, with those."""
    for column in zip_longest(*rows):
        name, below = cell_text(column[0]).strip(), filled(column[1:])
        if name and below:
            yield name, below


def is_sentence(text: str) -> bool:
    words = len(text.split())
    return words > 3 or (words > 1 and text.rstrip().endswith((".", "!", "?")))


def count_known(row: Cells) -> int:
    return sum(map(is_known, filled(row)))


def _holds_data(row: Cells) -> bool:
    return any(is_sentence(text) or _has_digit(text) for text in filled(row) if not is_known(text))


def _has_digit(text: str) -> bool:
    return not is_sentence(text) and any(map(str.isdigit, text))
