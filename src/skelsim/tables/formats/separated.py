"""Read CSV, TSV and plain lines, and the original files of SICK and the STS tasks.

The dialect is found here, since `csv.Sniffer` would split lines of prose at their commas.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from skelsim.errors import InputError, warn
from skelsim.tables.cells import used_width
from skelsim.tables.choice import is_identifier, is_known
from skelsim.tables.grid import grid_table, is_sentence
from skelsim.tables.source import Source
from skelsim.tables.table import MAX_LINE, Row, Table

SICK_SCALE, _STS_SCALE = (1, 5), (0, 5)
_SICK = "pair_ID\tsentence_A\tsentence_B\t"
_STSB = re.compile(r"main-\w+\t[^\t]+\t\d{4}\w*\t\d+\t[\d.]+\t[^\t]*\t")
_STSB_COLUMNS = "genre file year id score sentence1 sentence2 source1 source2".split()
_SEPARATORS = {".txt": "\t", ".csv": ",\t;|"}
_WRITTEN = {".csv": ",", ".tsv": "\t"}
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

        new_reader = partial(csv.reader, delimiter=separator, strict=True, skipinitialspace=spaced)
        reader, number = new_reader(lines()), 0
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
                    cells, stray, reader = [], True, new_reader(lines())
                if stray and cells and len(cells) == self.width:
                    doubted[:] = doubted or [number]
                elif stray:
                    unread.extend(reversed(taken[1:]))
                    cells = self._split(line.rstrip("\r\n"))
            # In a file of one column, a blank line is an empty cell.
            if len(cells) > 1 or self.width == 1 or "".join(cells).strip():
                yield number, cells

    def table(self, source: Source, header: bool | list[str]) -> Table:
        return grid_table(source.name, lambda: self.records(source.lines(), []), header)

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


_ONE_COLUMN = Dialect("\ud800", width=1)  # no decoded text holds a lone surrogate


def read_separated(source: Source, suffix: str) -> Table:
    """A .csv or .tsv is a table, a .txt is lines unless tabs divide it, the rest may be either."""
    with source.text() as text:
        sample = text.read(1 << 15) + text.readline(1 << 20)
    if sample.count("\0") > len(sample) / 10 + 8:
        raise InputError(f"{source.name} is not text. If it is UTF-16, use --encoding utf-16-le.")
    if benchmark := _benchmark(source, sample):
        return replace(benchmark, lost="the benchmark's own layout")
    if stated := re.match(r'"?sep=([^\w\s"]|\t)"?[,;\t]*(\r\n?|\n)', sample, re.I):
        dialect = _find_dialect(source, sample[stated.end() :], stated[1])
    else:
        separators = _SEPARATORS.get(suffix, "\t,;|")
        dialect = _r_dialect(sample) or _find_dialect(source, sample, separators)
    named = suffix != ".txt" and is_known("".join(sample.splitlines()[:1]))
    if dialect is _ONE_COLUMN and suffix not in _WRITTEN and not named:
        lines = replace(dialect, quoting=False).table(source, source.header or ["text"])
        return replace(lines, lost="its header" if source.header else None)
    row_names = source.header is not False and not stated and _has_row_names(sample, dialect)
    if row_names and not dialect.backslashed:
        warn(f"{source.name}: the header is one short, so the first column is row names.")
    doubted: list[int] = []

    def grid() -> Iterator[tuple[int, list[str]]]:
        rows = dialect.records(source.lines(), doubted)
        if row_names:
            number, names = next(rows)
            yield number, ["", *names]
        yield from islice(rows, bool(stated), None)

    table = grid_table(source.name, grid, row_names or source.header)
    if doubted:
        warn(
            f"{source.name}: row {doubted[0]} has a quoted text of several lines that look "
            'like rows of their own. If they are, put that text in quotes and write its " as "".'
        )
    if dialect is not _ONE_COLUMN and (stated or dialect.separator != _WRITTEN.get(suffix)):
        table.lost = "the way its cells are separated"
    return table


def _has_row_names(sample: str, dialect: Dialect) -> bool:
    """Whether the header is one short because the first column, R's row names, has no name."""
    names, *rows = dialect.first_rows(sample, 50) or [[]]
    if set(map(len, rows)) != {len(names) + 1}:
        return False
    if dialect.backslashed:
        return True
    # Without quotes, the extra cell may as well come from a last separator or a comma in a text.
    numbers = {row[0] for row in rows if row[0].isdecimal()}
    reach_the_end = any(used_width(row) == len(row) for row in rows)
    are_ids = is_identifier(names[0]) and any(" " in row[1] for row in rows)
    return len(numbers) == len(rows) and reach_the_end and not are_ids and not names[0].isdecimal()


def _r_dialect(sample: str) -> Dialect | None:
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


def _find_dialect(source: Source, sample: str, separators: str) -> Dialect:
    """The first of `separators` that splits `sample` most evenly, or _ONE_COLUMN."""
    fits = (_fit(sample, separator) for separator in separators if separator in sample)
    _, dialect = max(filter(None, fits), key=lambda fit: fit[0], default=(None, _ONE_COLUMN))
    if dialect.separator == "\t" and _quotes_are_text(source, dialect.width):
        return replace(dialect, quoting=False)
    return dialect


def _fit(sample: str, separator: str) -> tuple[tuple[bool, float], Dialect] | None:
    """How well the separator does: whether it lays bare known names, and its share of even rows."""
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


def _benchmark(source: Source, sample: str) -> Table | None:
    """The table, if the file that starts with `sample` has a benchmark's own layout."""
    read = partial(Dialect("\t", quoting=False).table, source)
    if sample.startswith(_SICK):
        return replace(read(True), scale=SICK_SCALE)
    if _STSB.match(sample):
        table = read(_STSB_COLUMNS[:7])
        table.columns[7:9] = _STSB_COLUMNS[7 : len(table.columns)]
        return replace(table, scale=_STS_SCALE)
    if not (source.path.name.startswith("STS.input.") and "\t" in sample):
        return None
    pairs = read(["sentence1", "sentence2"])
    gold = source.path.with_name(source.path.name.replace(".input.", ".gs.", 1))
    if not gold.exists():
        return pairs
    scores = [line.strip() for line in Source(gold, str(gold)).lines()]
    last = max(row.number for row in pairs)
    if len(scores) < last or any(scores[last:]):
        raise InputError(
            f"{gold} has {len(scores):,} lines, but {pairs.name} has {last:,}. "
            "Each pair needs its score on the same line."
        )
    rows = [Row(number, [*cells, scores[number - 1]]) for number, cells in pairs]
    return Table(pairs.name, [*pairs.columns, "score"], len(rows), rows.__iter__, _STS_SCALE)
