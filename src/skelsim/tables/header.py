"""Find the header among the first rows of a sheet or a separated file."""

import re
from collections.abc import Sequence
from typing import Any

from skelsim.tables.cells import cell_answer, cell_text, filled, used_width
from skelsim.tables.names import is_known

_MAX_TITLE_ROWS = 20
_NUMERIC = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*")

Cells = Sequence[Any]


def header_position(rows: Sequence[Cells]) -> int:
    """Where the table starts, below any title or export details. `rows[0]` is not blank."""
    most_filled, most_known = len(filled(rows[0])), _known(rows[0])
    for position, row in enumerate(rows[1:_MAX_TITLE_ROWS], 1):
        if most_known > 1:
            break
        width, known = len(filled(row)), _known(row)
        above = filled(rows[position - 1])
        wider, set_apart = width > most_filled, not above or above[0].startswith(("#", "```"))
        better_named = known > most_known and width >= most_filled
        # "Question" and "Duplicate" are also values: a ticket's type and its resolution.
        is_row = used_width(row) <= max(map(used_width, rows[:position])) and _holds_data(row)
        if better_named and not is_row and (known > 1 or wider or set_apart):
            return position
        below_title = most_filled == 1 or (set_apart and not most_known)
        if wider and below_title and is_header(rows[position:]) is not False:
            return position
        if wider and not most_known and _names_its_columns(rows[position:]):
            return position
        most_filled, most_known = max(most_filled, width), max(most_known, known)
    return 0


def is_header(rows: Sequence[Cells]) -> bool | None:
    """Whether `rows[0]` names the columns or is like the rows below it; None if it can be both."""
    first = [cell_text(cell).strip() for cell in rows[0]]
    sentences = sum(map(is_sentence, first))
    unnamed_in_pandas = first == [str(position) for position in range(len(first))]
    if _known(first) > sentences or unnamed_in_pandas:
        return True
    # For each column of numbers, dates or answers: is its first cell one as well?
    alike = []
    for position, name in enumerate(first):
        below = filled([row[position] for row in rows[1:] if position < len(row)])
        for is_value in (_NUMERIC.fullmatch, _is_answer):
            if name and below and all(map(is_value, below)):
                alike.append(bool(is_value(name)))
    if alike:
        return not all(alike)
    if sentences:
        return 2 * sentences < len(filled(first)) - sum(map(_has_digit, first))
    return None if all(" " in name for name in first) else True


def _names_its_columns(rows: Sequence[Cells]) -> bool:
    """Whether `rows[0]` is all plain names, one over a column of numbers, dates or sentences."""
    names = [cell_text(cell).strip() for cell in rows[0]]
    below = [row for row in rows[1:] if filled(row)]
    if not below or _holds_data(names) or used_width(names) < max(map(used_width, below)):
        return False
    for position, name in enumerate(names):
        cells = filled([row[position] for row in below if position < len(row)])
        if name and cells and all(_holds_data([cell]) for cell in cells):
            return True
    return False


def is_sentence(text: str) -> bool:
    words = len(text.split())
    return words > 3 or (words > 1 and text.rstrip().endswith((".", "!", "?")))


def _known(row: Cells) -> int:
    return sum(map(is_known, filled(row)))


def _holds_data(row: Cells) -> bool:
    return any(is_sentence(text) or _has_digit(text) for text in filled(row) if not is_known(text))


def _is_answer(text: str) -> bool:
    return cell_answer(text) is not None


def _has_digit(text: str) -> bool:
    return not is_sentence(text) and any(map(str.isdigit, text))
