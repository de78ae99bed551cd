"""`score`, `dedupe` and `group`: the commands that add columns to a table's rows."""

import sys
from typing import Annotated

from typer import Option

import skelsim
from skelsim import tables
from skelsim.cli import options
from skelsim.errors import InputError
from skelsim.text.terminal import printable

_SHOWN_GROUPS = 10
_SHOWN_CHARACTERS = 90


def score(
    file: options.File,
    a: options.ColumnA = None,
    b: options.ColumnB = None,
    output: options.Output = None,
    excel_safe: options.ExcelSafe = False,
    raw_csv: options.RawCsv = False,
    details: options.Details = False,
    model: options.ModelName = "base",
    threads: options.Threads = None,
    as_json: options.Json = False,
    ray: options.Ray = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    header: options.Header = None,
) -> None:
    """Score a file of pairs: every row and column, plus score, same, verdict and reasons."""
    from skelsim.jobs.score.table import score_table

    with (
        tables.open_table(file, sheet=sheet, encoding=encoding, header=header) as table,
        options.running(ray, streams=output in (None, "-")) as run,
    ):
        loaded = skelsim.load(model, threads=threads)
        scored = score_table(table, loaded, a=a, b=b, details=details, run=run)
        tables.save_table(scored, output, json=as_json, excel_safe=excel_safe, raw_csv=raw_csv)


def dedupe(
    file: options.File,
    column: options.TextColumn = None,
    output: options.Output = None,
    excel_safe: options.ExcelSafe = False,
    raw_csv: options.RawCsv = False,
    drop: Annotated[bool, Option("--drop", help="Write only the kept rows.")] = False,
    against: Annotated[
        str | None, Option(metavar="FILE", help="Look for each row in this file instead.")
    ] = None,
    against_column: Annotated[
        str | None, Option(metavar="COL", help="That file's texts [default: as -c].")
    ] = None,
    threshold: Annotated[
        float, Option(metavar="P", help="The `same` that makes a duplicate.")
    ] = 0.7,
    cache: Annotated[
        str | None,
        Option(metavar="FILE", help="Keep the work here, to try other thresholds quickly."),
    ] = None,
    details: options.Details = False,
    model: options.ModelName = "base",
    threads: options.Threads = None,
    as_json: options.Json = False,
    ray: options.Ray = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    header: options.Header = None,
) -> None:
    """Find the rows that mean the same as an earlier one: adds duplicate_of, score and same."""
    from skelsim.jobs.columns import require_relation
    from skelsim.jobs.dedupe.table import DUPLICATE_COLUMNS, dedupe_table

    if against is None and against_column:
        raise InputError("--against-column goes with --against FILE.")
    if drop and details:
        raise InputError("--drop adds no columns, so it does not go with --details.")
    # The path now, before a long read; the columns, once they are known.
    tables.check_output(output)
    others = None
    if against is not None:
        with tables.open_table(against, encoding=encoding, header=header) as other:
            position = tables.text_column(other, against_column or column, "--against-column")
            others = tables.column_texts(other, position)
    with tables.open_table(file, sheet=sheet, encoding=encoding, header=header) as table:
        added = () if drop else DUPLICATE_COLUMNS
        tables.check_output(output, [*table.columns, *added], table.total)
        loaded = skelsim.load(model, threads=threads)
        require_relation(loaded, details)
        with options.running(ray) as run:
            found = dedupe_table(
                table, loaded, column, against=others, threshold=threshold, cache=cache, run=run
            )
        result = found.kept() if drop else found.marked(details=details)
        tables.save_table(result, output, json=as_json, excel_safe=excel_safe, raw_csv=raw_csv)
    share = f"{table.total - len(found.duplicates.kept):,} of {table.total:,} rows"
    print(f"Duplicates: {share}, at a threshold of {threshold:g}.", file=sys.stderr)


def group(
    file: options.File,
    column: options.TextColumn = None,
    output: options.Output = None,
    excel_safe: options.ExcelSafe = False,
    raw_csv: options.RawCsv = False,
    threshold: Annotated[
        float, Option(metavar="COSINE", help="What links two rows. Higher gives tighter groups.")
    ] = 0.3,
    model: options.ModelName = "base",
    threads: options.Threads = None,
    as_json: options.Json = False,
    ray: options.Ray = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    header: options.Header = None,
) -> None:
    """Sort rows by what they are about: adds group, group_size and group_example."""
    from skelsim.jobs.group.grouping import GROUP_COLUMNS, with_groups

    # The path now, before a long read; the columns, once they are known.
    tables.check_output(output)
    with tables.open_table(file, sheet=sheet, encoding=encoding, header=header) as table:
        tables.check_output(output, [*table.columns, *GROUP_COLUMNS], table.total)
        texts = tables.column_texts(table, tables.text_column(table, column))
        with options.running(ray) as run:
            loaded = skelsim.load(model, threads=threads)
            found = skelsim.group(filter(None, texts), loaded, threshold=threshold, run=run)
        grouped = with_groups(table, texts, found)
        tables.save_table(grouped, output, json=as_json, excel_safe=excel_safe, raw_csv=raw_csv)
    several = [one for one in found.groups if one.size > 1]
    alone = len(found.groups) - len(several)
    lines = [f"Groups: {len(several):,}. Rows on their own: {alone:,} of {len(found.labels):,}."]
    for one in several[:_SHOWN_GROUPS]:
        lines.append(f"{one.size:>7,}  {printable(one.example[:_SHOWN_CHARACTERS])}")
    print("\n".join(lines), file=sys.stderr)
