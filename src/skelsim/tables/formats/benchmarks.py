"""The original files of SICK, the STS Benchmark and the SemEval STS tasks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skelsim.errors import InputError
from skelsim.tables.formats.records import Dialect, records
from skelsim.tables.grid import grid_table
from skelsim.tables.source import Source
from skelsim.tables.table import Table

SICK_SCALE = (1, 5)
_STS_SCALE = (0, 5)
_SICK = "pair_ID\tsentence_A\tsentence_B\t"
_STSB = re.compile(r"main-\w+\t[^\t]+\t\d{4}\w*\t\d+\t[\d.]+\t[^\t]*\t")
_STSB_COLUMNS = "genre file year id score sentence1 sentence2 source1 source2"
_TABS = Dialect("\t", quoting=False)


def read_benchmark(source: Source, sample: str) -> Table | None:
    """The table, if the file that starts with `sample` has one of these layouts."""

    def grid() -> Iterator[tuple[int, list[str]]]:
        return records(source.lines(), _TABS)

    if sample.startswith(_SICK):
        return replace(grid_table(source.name, grid, True, ""), scale=SICK_SCALE)
    if _STSB.match(sample):
        table = grid_table(source.name, grid, _STSB_COLUMNS.split()[:7], "")
        table.columns[7:9] = _STSB_COLUMNS.split()[7 : len(table.columns)]
        return replace(table, scale=_STS_SCALE)
    if not (source.path.name.startswith("STS.input.") and "\t" in sample):
        return None
    pairs = grid_table(source.name, grid, ["sentence1", "sentence2"], "")
    gold = source.path.with_name(source.path.name.replace(".input.", ".gs.", 1))
    return _with_scores(pairs, Source(gold, str(gold))) if gold.exists() else pairs


def _with_scores(pairs: Table, gold: Source) -> Table:
    scores = [line.strip() for line in gold.lines()]
    last = max(row.number for row in pairs)
    if len(scores) < last or any(scores[last:]):
        raise InputError(
            f"{gold.name} has {len(scores):,} lines, but {pairs.name} has {last:,}. "
            "Each pair needs its score on the same line."
        )
    return replace(
        pairs,
        columns=[*pairs.columns, "score"],
        rows=lambda: (row._replace(cells=[*row.cells, scores[row.number - 1]]) for row in pairs),
        scale=_STS_SCALE,
    )
