"""`group`."""

import sys
from typing import Annotated

from typer import Option

import skelsim
from skelsim.cli import files
from skelsim.cli.options import Json, ModelName, Threads

_SHOWN_GROUPS = 10
_SHOWN_CHARACTERS = 90


def group(
    file: files.File,
    column: files.TextColumn = None,
    output: files.Output = None,
    excel_safe: files.ExcelSafe = False,
    raw_csv: files.RawCsv = False,
    threshold: Annotated[
        float, Option(metavar="COSINE", help="What links two rows. Higher gives tighter groups.")
    ] = 0.3,
    model: ModelName = "base",
    threads: Threads = None,
    as_json: Json = False,
    ray: files.Ray = None,
    sheet: files.Sheet = None,
    encoding: files.Encoding = None,
    header: files.Header = None,
) -> None:
    """Sort rows by what they are about: adds group, group_size and group_example."""
    from skelsim.jobs.group.table import GROUP_COLUMNS, with_groups
    from skelsim.tables import open_table, text_column
    from skelsim.tables.texts import column_texts
    from skelsim.tables.writing import check_output, save_table

    # The path now, before a long read; the columns, once they are known.
    check_output(output, ["text"])
    with open_table(file, sheet=sheet, encoding=encoding, header=header) as table:
        check_output(output, [*table.columns, *GROUP_COLUMNS], table.total)
        texts = column_texts(table, text_column(table, column))
        with files.running(ray) as run:
            loaded = skelsim.load(model, threads=threads)
            found = skelsim.group(filter(None, texts), loaded, threshold=threshold, run=run)
        grouped = with_groups(table, texts, found)
        save_table(grouped, output, json=as_json, excel_safe=excel_safe, raw_csv=raw_csv)
    _print_largest(found)


def _print_largest(found: "skelsim.Grouping") -> None:
    several = [one for one in found.groups if one.size > 1]
    alone = len(found.groups) - len(several)
    lines = [f"Groups: {len(several):,}. Rows on their own: {alone:,} of {len(found.labels):,}."]
    for one in several[:_SHOWN_GROUPS]:
        lines.append(f"{one.size:>7,}  {files.printable(one.example[:_SHOWN_CHARACTERS])}")
    print("\n".join(lines), file=sys.stderr)
