"""Read CSV, TSV and plain lines, and the original files of SICK and the STS tasks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from skelsim.errors import InputError, warn
from skelsim.tables.cells import used_width
from skelsim.tables.formats.dialects import ONE_COLUMN, Dialect, find_dialect, r_dialect
from skelsim.tables.grid import grid_table
from skelsim.tables.names import is_identifier, is_known
from skelsim.tables.source import Source
from skelsim.tables.table import Row, Table

SICK_SCALE, _STS_SCALE = (1, 5), (0, 5)
_SICK = "pair_ID\tsentence_A\tsentence_B\t"
_STSB = re.compile(r"main-\w+\t[^\t]+\t\d{4}\w*\t\d+\t[\d.]+\t[^\t]*\t")
_STSB_COLUMNS = "genre file year id score sentence1 sentence2 source1 source2".split()
_SEPARATORS = {".txt": "\t", ".csv": ",\t;|"}
_WRITTEN = {".csv": ",", ".tsv": "\t"}


def read_separated(source: Source, suffix: str) -> Table:
    """A .csv or .tsv is a table, a .txt is lines unless tabs divide it, the rest may be either."""
    with source.text() as text:
        sample = text.read(1 << 15) + text.readline(1 << 20)
    if sample.count("\0") > len(sample) / 10 + 8:
        raise InputError(f"{source.name} is not text. If it is UTF-16, use --encoding utf-16-le.")
    if benchmark := _benchmark(source, sample):
        return replace(benchmark, lost="the benchmark's own layout")
    if stated := re.match(r'"?sep=([^\w\s"]|\t)"?[,;\t]*(\r\n?|\n)', sample, re.I):
        dialect = find_dialect(source, sample[stated.end() :], stated[1])
    else:
        separators = _SEPARATORS.get(suffix, "\t,;|")
        dialect = r_dialect(sample) or find_dialect(source, sample, separators)
    if dialect is ONE_COLUMN and suffix not in _WRITTEN:
        named = suffix != ".txt" and is_known("".join(sample.splitlines()[:1]))
        if not named:
            return grid_table(source.name, lambda: _lines(source), source.header or ["text"])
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
    if dialect is not ONE_COLUMN and (stated or dialect.separator != _WRITTEN.get(suffix)):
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


def _lines(source: Source) -> Iterator[tuple[int, list[str]]]:
    return enumerate(([line.rstrip("\r\n")] for line in source.lines()), 1)


def _benchmark(source: Source, sample: str) -> Table | None:
    """The table, if the file that starts with `sample` has a benchmark's own layout."""
    tabs = Dialect("\t", quoting=False)
    read = partial(grid_table, source.name, lambda: tabs.records(source.lines(), []))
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
