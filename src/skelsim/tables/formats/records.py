"""Split separated text into cells, so that a stray quote never swallows the rows after it."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from skelsim.errors import InputError
from skelsim.tables.limits import MAX_LINE

QUOTED = r'"(?:[^"]|"")*+"'


@dataclass(frozen=True)
class Dialect:
    """How a file is split. `width` is its usual number of cells, and 0 while that is unknown."""

    separator: str
    width: int = 0
    quoting: bool = True
    spaced: bool = False  # a space follows each separator
    backslashed: bool = False  # a quote in a cell is \", as R writes it


def records(
    text: Iterator[str], dialect: Dialect, on_doubt: Callable[[int], object] = lambda number: None
) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows. `on_doubt` hears of each well-quoted row that might also be several rows."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    separator, spaced = dialect.separator, dialect.spaced
    if dialect.backslashed:
        text = (line.replace('\\"', '""') for line in text)
    unread: list[str] = []
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := unread.pop() if unread else next(text, ""):
            taken.append(line)
            yield line

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(lines(), delimiter=separator, strict=True, skipinitialspace=spaced)

    reader, number = new_reader(), 0
    while line := unread.pop() if unread else next(text, ""):
        number += 1
        if not (spaced or (dialect.quoting and '"' in line)):
            cells = line.rstrip("\r\n").split(separator)
        else:
            unread.append(line)
            taken.clear()
            try:
                cells = next(reader)
                stray = len(taken) > 1 and _all_are_rows(taken, dialect)
            except csv.Error:
                too_long = sum(map(len, taken)) > MAX_LINE
                if too_long and dialect.width > 1 and not _all_are_rows(taken[1:50], dialect):
                    raise InputError(
                        f"row {number} has a cell of over {MAX_LINE:,} characters, the limit. "
                        "Shorten it, or close its quote."
                    ) from None
                cells, stray, reader = [], True, new_reader()
            if stray and cells and len(cells) == dialect.width:
                on_doubt(number)
            elif stray:
                unread.extend(reversed(taken[1:]))
                cells = _split_line(line.rstrip("\r\n"), separator)
        # In a file of one column, a blank line is an empty cell.
        if len(cells) > 1 or dialect.width == 1 or "".join(cells).strip():
            yield number, cells


def _all_are_rows(lines: list[str], dialect: Dialect) -> bool:
    if dialect.width <= 1 or dialect.backslashed:  # R leaves no stray quote.
        return False
    return all(line.count(dialect.separator) >= dialect.width - 1 for line in lines if line.strip())


def _split_line(line: str, separator: str) -> list[str]:
    """The cells of one line, in which a quote that doesn't enclose a cell is just a character."""
    mark = re.escape(separator)
    cells = re.findall(f"(?:({QUOTED}) *|([^{mark}]*)){mark}", line + separator)
    return [quoted[1:-1].replace('""', '"') if quoted else bare for quoted, bare in cells]
