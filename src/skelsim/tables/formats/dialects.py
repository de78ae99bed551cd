"""Tell a separated file from lines of prose, which `csv.Sniffer` would split at their commas."""

import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from skelsim.tables.formats.records import QUOTED, Dialect, records
from skelsim.tables.header import is_sentence
from skelsim.tables.names import is_known
from skelsim.tables.source import Source

ONE_COLUMN = Dialect("\ud800", width=1)  # no decoded text holds a lone surrogate


def find_dialect(source: Source, sample: str, separators: str) -> Dialect:
    """The first of `separators` that splits `sample` most evenly, or ONE_COLUMN."""
    fits = filter(None, (_fit(sample, separator) for separator in separators))
    _, dialect = max(fits, key=lambda fit: fit[0], default=(None, ONE_COLUMN))
    if dialect.separator == "\t" and _quotes_are_text(source, dialect.width):
        return replace(dialect, quoting=False)
    return dialect


def _fit(sample: str, separator: str) -> tuple[tuple[bool, float], Dialect] | None:
    """How well the separator does: whether it lays bare known names, and its share of even rows."""
    if separator not in sample:
        return None
    bare = re.sub(QUOTED, "x", sample)
    # In prose, a comma or a semicolon comes before a space or inside a number.
    like_prose = separator != "\t" and not re.search(
        rf"(?<!\d)[{separator}](?! )|[{separator}](?![ \d])", bare
    )
    dialect = Dialect(separator, spaced=like_prose and f"{separator} " in bare)
    rows = [cells for _, cells in islice(records(io.StringIO(sample, newline=""), dialect), 100)]
    split = [cells for cells in rows if len(cells) > 1]
    if not split:
        return None
    width, even = Counter(map(len, split)).most_common(1)[0]
    named = any(is_known(cell) for cell in split[0])
    if like_prose and (len(rows[0]) != width or any(map(is_sentence, rows[0]))):
        return None
    if like_prose and not named and even < max(len(rows), 2):
        return None
    if len(rows[0]) == 1 and is_known(rows[0][0]) and not named and even < len(rows) - 1:
        return None
    if not named and 2 * len(split) <= len(rows):
        return None
    return (named, even / len(rows)), replace(dialect, width=width)


def _quotes_are_text(source: Source, width: int) -> bool:
    """Whether a tab-separated file was written without quoting, as most corpora are.

    It was if some quote encloses no cell, and no quoted cell runs over a line's end.
    """
    cell = f'(?:{QUOTED}|[^"\t]*)'
    well_quoted = re.compile(f"{cell}(?:\t{cell})*")
    found = False
    for line in source.lines():
        if '"' in line and not well_quoted.fullmatch(line.rstrip("\r\n")):
            if line.count("\t") < width - 1:
                return False
            found = True
    return found
