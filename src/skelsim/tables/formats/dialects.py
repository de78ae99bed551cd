"""How a text is split into cells. `csv.Sniffer` would split lines of prose at their commas."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from skelsim.errors import InputError
from skelsim.tables.grid import is_sentence
from skelsim.tables.names import is_known
from skelsim.tables.source import Source
from skelsim.tables.table import MAX_LINE

_QUOTED = r'"(?:[^"]|"")*+"'


@dataclass(frozen=True)
class Dialect:
    """How a file is split. `width` is its usual number of cells, and 0 while that is unknown."""

    separator: str
    width: int = 0
    quoting: bool = True
    spaced: bool = False  # a space follows each separator
    backslashed: bool = False  # a quote in a cell is \", as R writes it

    def records(self, text: Iterator[str], doubted: list[int]) -> Iterator[tuple[int, list[str]]]:
        """Numbered rows, split so that a stray quote never swallows the rows after it.

        `doubted` is given the first well-quoted row that might also be several rows.
        """
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        separator, spaced = self.separator, self.spaced
        if self.backslashed:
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
            if not (spaced or (self.quoting and '"' in line)):
                cells = line.rstrip("\r\n").split(separator)
            else:
                unread.append(line)
                taken.clear()
                try:
                    cells = next(reader)
                    stray = len(taken) > 1 and self._are_rows(taken)
                except csv.Error:
                    too_long = sum(map(len, taken)) > MAX_LINE
                    if too_long and self.width > 1 and not self._are_rows(taken[1:50]):
                        raise InputError(
                            f"row {number} has a cell of over {MAX_LINE:,} characters, the limit. "
                            "Shorten it, or close its quote."
                        ) from None
                    cells, stray, reader = [], True, new_reader()
                if stray and cells and len(cells) == self.width:
                    doubted[:] = doubted or [number]
                elif stray:
                    unread.extend(reversed(taken[1:]))
                    cells = self._split(line.rstrip("\r\n"))
            # In a file of one column, a blank line is an empty cell.
            if len(cells) > 1 or self.width == 1 or "".join(cells).strip():
                yield number, cells

    def first_rows(self, sample: str, count: int) -> list[list[str]]:
        rows = self.records(io.StringIO(sample, newline=""), [])
        return [cells for _, cells in islice(rows, count)]

    def _are_rows(self, lines: list[str]) -> bool:
        if self.width <= 1 or self.backslashed:  # R leaves no stray quote.
            return False
        return all(line.count(self.separator) >= self.width - 1 for line in lines if line.strip())

    def _split(self, line: str) -> list[str]:
        """The cells of one line, in which a quote that encloses no cell is just a character."""
        mark = re.escape(self.separator)
        cells = re.findall(f"(?:({_QUOTED}) *|([^{mark}]*)){mark}", line + self.separator)
        return [quoted[1:-1].replace('""', '"') if quoted else bare for quoted, bare in cells]


ONE_COLUMN = Dialect("\ud800", width=1)  # no decoded text holds a lone surrogate


def r_dialect(sample: str) -> Dialect | None:
    """`write.table`'s, if all names are in quotes, and spaces follow them or rows have one more."""
    header, *lines = sample.splitlines()[:2] or [""]
    for separator in " \t,;":
        if lines and re.fullmatch(f"{_QUOTED}({separator}{_QUOTED})*", header):
            dialect = Dialect(separator, backslashed=True)
            names, *widths = map(len, dialect.first_rows(sample, 50))
            row_names = set(widths) == {names + 1} and re.match(_QUOTED + separator, lines[0])
            if row_names or (set(widths) == {names} and names > 1 and separator == " "):
                return replace(dialect, width=widths[0])
    return None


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
    bare = re.sub(_QUOTED, "x", sample)
    # In prose, a comma or a semicolon comes before a space or inside a number.
    like_prose = separator != "\t" and not re.search(
        rf"(?<!\d)[{separator}](?! )|[{separator}](?![ \d])", bare
    )
    dialect = Dialect(separator, spaced=like_prose and f"{separator} " in bare)
    rows = dialect.first_rows(sample, 100)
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
    cell = f'(?:{_QUOTED}|[^"\t]*)'
    well_quoted = re.compile(f"{cell}(?:\t{cell})*")
    found = False
    for line in source.lines():
        if '"' in line and not well_quoted.fullmatch(line.rstrip("\r\n")):
            if line.count("\t") < width - 1:
                return False
            found = True
    return found
