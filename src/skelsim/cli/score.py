"""`score`."""

import skelsim
from skelsim.cli import files
from skelsim.cli.options import ColumnA, ColumnB, Details, Json, ModelName, Threads


def score(
    file: files.File,
    a: ColumnA = None,
    b: ColumnB = None,
    output: files.Output = None,
    excel_safe: files.ExcelSafe = False,
    raw_csv: files.RawCsv = False,
    details: Details = False,
    model: ModelName = "base",
    threads: Threads = None,
    as_json: Json = False,
    ray: files.Ray = None,
    sheet: files.Sheet = None,
    encoding: files.Encoding = None,
    header: files.Header = None,
) -> None:
    """Score a file of pairs: every row and column, plus score, same, verdict and reasons."""
    from skelsim.jobs.score.table import score_table
    from skelsim.tables import open_table
    from skelsim.tables.writing import save_table

    with (
        open_table(file, sheet=sheet, encoding=encoding, header=header) as table,
        files.running(ray, bar=not files.streams_to_terminal(output)) as run,
    ):
        loaded = skelsim.load(model, threads=threads)
        scored = score_table(table, loaded, a=a, b=b, details=details, run=run)
        save_table(scored, output, json=as_json, excel_safe=excel_safe, raw_csv=raw_csv)
