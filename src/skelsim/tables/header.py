"""Find the header among the first rows of a sheet or a separated file."""

import re
from collections.abc import Sequence
from typing import Any

from skelsim.tables.cells import cell_answer, cell_text, filled
from skelsim.tables.names import is_known

_MAX_TITLE_ROWS = 20
_VALUE = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*")

Cells = Sequence[Any]


def header_position(rows: Sequence[Cells]) -> int:
    """Where the table starts, below any title or export details. `rows[0]` is not blank."""
    most_filled, most_known = len(filled(rows[0])), _known(rows[0])
    for position, row in enumerate(rows[1:_MAX_TITLE_ROWS], 1):
        if most_known > 1:
            break
        width, known = len(filled(row)), _known(row)
        set_apart = not filled(rows[position - 1]) or (most_filled == 1 and width > 1)
        if width >= most_filled and known > 1:
            return position
        if width > most_filled and known > most_known:
            return position
        if width > most_filled and set_apart and not most_known and is_header(rows[position:]):
            return position
        most_filled, most_known = max(most_filled, width), max(most_known, known)
    return 0


def is_header(rows: Sequence[Cells]) -> bool:
    """Whether `rows[0]` names the columns, rather than being like the rows below it."""
    first = [cell_text(cell).strip() for cell in rows[0]]
    sentences = sum(map(is_sentence, first))
    if _known(first) > sentences:
        return True
    above_values = [
        name
        for position, name in enumerate(first)
        if name
        and (below := filled([row[position] for row in rows[1:] if position < len(row)]))
        and all(map(_is_value, below))
    ]
    if not all(map(_is_value, above_values)):
        return True
    if first == [str(position) for position in range(len(first))]:  # unnamed in pandas
        return True
    if above_values:
        return False
    return not sentences or 2 * sentences < len(filled(first)) - sum(map(_has_digit, first))


def is_sentence(text: str) -> bool:
    words = len(text.split())
    return words > 3 or (words > 1 and text.rstrip().endswith((".", "!", "?")))


def _known(row: Cells) -> int:
    return sum(map(is_known, filled(row)))


def _is_value(text: str) -> bool:
    return bool(_VALUE.fullmatch(text)) or cell_answer(text) is not None


def _has_digit(text: str) -> bool:
    return not is_sentence(text) and any(map(str.isdigit, text))
