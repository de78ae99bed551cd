"""The columns to offer first."""

import re
from contextlib import suppress
from itertools import islice
from typing import Any

from skelsim.errors import InputError
from skelsim.tables import Table, pair_columns, text_column
from skelsim.tables.names import is_explanation, is_identifier

_SAMPLE_ROWS = 200
# Past this many words, a longer text is no likelier to be the one to compare.
_ENOUGH_WORDS = 6
_WORD = re.compile(r"(?<![\w@/.-])[^\W\d_]{2,}(?![\w@/-])")


def suggested_columns(table: Table) -> dict[str, Any]:
    """From 1: the obvious `pair` and `text`, if any; and all columns, the `likely` first."""
    pair = text = None
    with suppress(InputError):
        pair = [position + 1 for position in pair_columns(table)]
    with suppress(InputError):
        text = text_column(table) + 1
    rows = [row.cells for row in islice(table, _SAMPLE_ROWS)]

    def unlikelihood(position: int) -> tuple[bool, int]:
        name, cells = table.columns[position], {row[position][:200] for row in rows}
        # Counted over distinct cells, so that a status which repeats counts for little.
        words = sum(min(len(_WORD.findall(cell)), _ENOUGH_WORDS) for cell in cells)
        return not words or is_identifier(name) or is_explanation(name), -words

    likely = sorted(range(len(table.columns)), key=unlikelihood)
    return {"pair": pair, "text": text, "likely": [position + 1 for position in likely]}
