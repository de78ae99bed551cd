"""`dedupe`."""

import sys
from typing import Annotated

from typer import Option

import skelsim
from skelsim.cli import files
from skelsim.cli.options import Details, Json, ModelName, Threads
from skelsim.errors import InputError


def dedupe(
    file: files.File,
    column: files.TextColumn = None,
    output: files.Output = None,
    excel_safe: files.ExcelSafe = False,
    raw_csv: files.RawCsv = False,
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
    details: Details = False,
    model: ModelName = "base",
    threads: Threads = None,
    as_json: Json = False,
    ray: files.Ray = None,
    sheet: files.Sheet = None,
    encoding: files.Encoding = None,
    header: files.Header = None,
) -> None:
    """Find the rows that mean the same as an earlier one: adds duplicate_of, score and same."""
    from skelsim.jobs.columns import require_relation
    from skelsim.jobs.dedupe.table import DUPLICATE_COLUMNS, dedupe_table
    from skelsim.tables import open_table, text_column
    from skelsim.tables.texts import column_texts
    from skelsim.tables.writing import check_output, save_table

    if against is None and against_column:
        raise InputError("--against-column goes with --against FILE.")
    if drop and details:
        raise InputError("--drop adds no columns, so it does not go with --details.")
    # The path now, before a long read; the columns, once they are known.
    check_output(output, ["text"])
    others = None
    if against is not None:
        with open_table(against, encoding=encoding, header=header) as other:
            position = text_column(other, against_column or column, "--against-column")
            others = column_texts(other, position)
    with open_table(file, sheet=sheet, encoding=encoding, header=header) as table:
        check_output(output, [*table.columns, *(() if drop else DUPLICATE_COLUMNS)], table.total)
        loaded = skelsim.load(model, threads=threads)
        if details:
            require_relation(loaded)
        with files.running(ray) as run:
            found = dedupe_table(
                table,
                loaded,
                column=column,
                against=others,
                threshold=threshold,
                cache=cache,
                run=run,
            )
        result = found.kept() if drop else found.marked(details=details)
        save_table(result, output, json=as_json, excel_safe=excel_safe, raw_csv=raw_csv)
    share = f"{table.total - len(found.duplicates.kept):,} of {table.total:,} rows"
    print(f"Duplicates: {share}, at a threshold of {threshold:g}.", file=sys.stderr)
