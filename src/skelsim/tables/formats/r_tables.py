r"""What R's `write.table` does its own way: spaces between cells, \" in them, and row names."""

import io
import re
from itertools import islice

from skelsim.tables.cells import used_width
from skelsim.tables.formats.records import QUOTED, Dialect, records
from skelsim.tables.names import is_identifier


def r_dialect(sample: str) -> Dialect | None:
    """The dialect, if all names are in quotes, and spaces follow them or rows have one more."""
    header, *lines = sample.splitlines()[:2] or [""]
    for separator in " \t,;":
        if not (lines and re.fullmatch(f"{QUOTED}({separator}{QUOTED})*", header)):
            continue
        names, *rows = _first_rows(sample, Dialect(separator, backslashed=True))
        widths = set(map(len, rows))
        if widths == {len(names) + 1} and re.match(QUOTED + separator, lines[0]):
            return Dialect(separator, len(names) + 1, backslashed=True)
        if widths == {len(names)} and len(names) > 1 and separator == " ":
            return Dialect(separator, len(names), backslashed=True)
    return None


def has_row_names(sample: str, dialect: Dialect) -> bool:
    """Whether the header is one short because the first column, of row names, has no name."""
    names, *rows = _first_rows(sample, dialect) or [[]]
    if not rows or set(map(len, rows)) != {len(names) + 1}:
        return False
    if dialect.backslashed:
        return True
    # Without quotes, the extra cell may as well come from a last separator or a comma in a text.
    numbers = {row[0] for row in rows if row[0].isdecimal()}
    reach_the_end = any(used_width(row) == len(row) for row in rows)
    are_ids = is_identifier(names[0]) and any(" " in row[1] for row in rows)
    return len(numbers) == len(rows) and reach_the_end and not are_ids and not names[0].isdecimal()


def _first_rows(sample: str, dialect: Dialect) -> list[list[str]]:
    return [cells for _, cells in islice(records(io.StringIO(sample, newline=""), dialect), 50)]
