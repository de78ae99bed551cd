"""`index` and `search`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Argument, Option

import skelsim
from skelsim import tables
from skelsim.cli import options
from skelsim.errors import InputError
from skelsim.results import describe
from skelsim.text.terminal import printable


def index(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The index's folder.")],
    file: Annotated[
        str | None, Argument(help="A table, a folder of them, or - for standard input.")
    ] = None,
    column: options.TextColumn = None,
    add: Annotated[bool, Option("--add", help="Add to the index in DIR.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the index in DIR.")] = False,
    delete: Annotated[
        list[int] | None,
        Option(metavar="ROW", min=1, help="Delete this row, as `search` numbers it. Repeatable."),
    ] = None,
    model: options.IndexModel = None,
    threads: options.Threads = None,
    as_json: options.Json = False,
    ray: options.Ray = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    header: options.Header = None,
) -> None:
    """Store a file's rows for `search`, or change a stored index."""
    if not (file or delete):
        raise InputError("give a FILE to store, or --delete ROW.")
    if overwrite and (add or delete):
        raise InputError("--overwrite starts a new index, so it can't go with --add or --delete.")
    if file and delete and not add:
        raise InputError("to add a FILE's rows while deleting others, give --add.")
    from skelsim.jobs.search.store import check_folder, is_index

    changing = add or bool(delete)
    check_folder(output, overwrite=overwrite or changing)
    verb = "Replaced" if overwrite and is_index(output) else "Wrote"
    verb = "Changed" if delete else "Added to" if add else verb
    with options.running(ray) as run:
        built = options.open_index(output if changing else None, model, threads, run)
        for row in delete or ():
            try:
                built.delete(row - 1)
            except InputError:
                raise InputError(f"the index {output} has no row {row}.") from None
        kept = len(built)
        if file:
            with tables.open_table(file, sheet=sheet, encoding=encoding, header=header) as table:
                built.add_table(table, column, run=run)
        built.save(output, overwrite=overwrite, run=run)
    if as_json:
        options.print_json({"index": str(output), "added": len(built) - kept, "rows": len(built)})
    else:
        print(f"{verb} the index {output}. Rows: {len(built):,}.")


def search(
    source: Annotated[
        str, Option("--in", metavar="FILE_OR_INDEX", help="A table, or an index's folder.")
    ],
    query: Annotated[str | None, Argument(help="A text, or - for standard input.")] = None,
    k: Annotated[
        int | None, Option("-k", min=1, help="How many matches [default: 5; 1 with --queries].")
    ] = None,
    match: Annotated[
        str | None,
        Option(metavar="KIND", help="same: the same meaning. loose: the same need, by confidence."),
    ] = None,
    where: Annotated[
        list[str] | None, Option(metavar="COL=VALUE", help="Only rows with this cell. Repeatable.")
    ] = None,
    group_by: options.GroupBy = None,
    same_only: Annotated[
        bool, Option("--same-only", help="Only rows that mean the same; perhaps none.")
    ] = False,
    threshold: Annotated[
        float | None, Option(metavar="P", help="The least `same`, or confidence [if loose: 0.5].")
    ] = None,
    shortlist: Annotated[
        int | None, Option(min=1, metavar="N", help="How many of the nearest texts to rescore.")
    ] = None,
    column: options.TextColumn = None,
    queries: Annotated[
        str | None, Option(metavar="FILE", help="Match every row of this file.")
    ] = None,
    query_column: Annotated[str | None, Option(metavar="COL", help="That file's texts.")] = None,
    output: options.Output = None,
    excel_safe: options.ExcelSafe = False,
    raw_csv: options.RawCsv = False,
    details: options.Details = False,
    model: options.IndexModel = None,
    threads: options.Threads = None,
    as_json: options.Json = False,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    header: options.Header = None,
) -> None:
    """Find the rows that match a text best, or match one file against another."""
    if (query is None) == (queries is None):
        raise InputError("give either a text to search for, or --queries FILE.")
    if queries is None and (output or query_column):
        raise InputError("-o and --query-column go with --queries FILE.")
    conditions = dict(flag.split("=", 1) for flag in where or () if "=" in flag)
    if len(conditions) < len(where or ()):
        raise InputError("--where takes COL=VALUE, such as tenant=acme, and each column once.")
    from skelsim.jobs.columns import RESULT_COLUMNS
    from skelsim.jobs.search.options import SearchOptions
    from skelsim.jobs.search.store import is_index
    from skelsim.jobs.search.table import search_table
    from skelsim.model.texts import checked_text

    opening = partial(tables.open_table, encoding=encoding, header=header)
    k = k or (1 if queries else 5)
    settings = SearchOptions(k, same_only, threshold, shortlist, match, group_by, conditions)
    rows = Searched(source, column, model, threads, partial(opening, sheet=sheet))
    if queries is None:
        text = checked_text(options.given_text(query or ""), "the query")
        with options.running() as run:
            matches = next(rows.open(run, settings, details).search_many([text], settings))
        _print_matches(matches, as_json, details)
        return
    tables.check_output(output, RESULT_COLUMNS)
    with (
        opening(queries, sheet=sheet if is_index(Path(source)) else None) as table,
        options.running(streams=output in (None, "-")) as run,
    ):
        tables.check_output(output, RESULT_COLUMNS, table.total)
        searched = rows.open(run, settings, details)
        tables.check_output(output, RESULT_COLUMNS, table.total * min(k, len(searched)))
        joined = search_table(
            table, searched, settings, column=query_column, details=details, run=run
        )
        tables.save_table(joined, output, json=as_json, excel_safe=excel_safe, raw_csv=raw_csv)


class Searched(NamedTuple):
    """What `--in` names: an index's folder, or a table, which `opening` reads."""

    source: str
    column: str | None
    model: str | None
    threads: int | None
    opening: Callable[[str], Any]

    def open(self, run: "skelsim.Run", settings: Any, details: bool = False) -> "skelsim.Index":
        """A model that can't serve these `SearchOptions` is refused before a table is encoded."""
        from skelsim.jobs.columns import require_relation
        from skelsim.jobs.search.store import is_index

        folder = Path(self.source) if is_index(Path(self.source)) else None
        if folder and self.column:
            raise InputError(f"{folder} is an index, whose column is chosen already. Leave out -c.")
        found = options.open_index(folder, self.model, self.threads, run)
        settings.check(found.model)
        require_relation(found.model, details)
        if not folder:
            with self.opening(self.source) as table:
                found.add_table(table, self.column, run=run)
        return found


def _print_matches(matches: "skelsim.Matches", as_json: bool, details: bool) -> None:
    if as_json:
        options.print_json([_as_object(match, details) for match in matches])
    elif matches:
        print("\n".join(_lines(match, details) for match in matches))
    if not matches:
        rejected = matches.rejected
        nearest = f". The nearest rejected row:\n{_lines(rejected, details)}" if rejected else ""
        print(f"no match{nearest}", file=sys.stderr if as_json else sys.stdout)


def _as_object(match: "skelsim.Match", details: bool) -> dict[str, Any]:
    from skelsim.jobs.columns import DETAIL_COLUMNS, RESULT_COLUMNS

    names = ["text", *RESULT_COLUMNS, "fields"]
    names += ["confidence"] * (match.confidence is not None) + [*DETAIL_COLUMNS] * details
    return {"row": match.row + 1} | {name: getattr(match, name) for name in names}


def _lines(match: "skelsim.Match", details: bool) -> str:
    verdict = f"  {match.verdict:<9} {match.same:.3f}" if match.verdict else ""
    figures = f"{match.score:.2f}{verdict}"
    if match.confidence is not None:
        figures = f"confidence {match.confidence:.3f}"
    head = f"{figures}  row {match.row + 1}: "
    lines = [match.text, describe(match.reasons)]
    if details:
        lines.append(
            f"{match.relation}: entails {match.entails:.3f}, entailed_by {match.entailed_by:.3f}, "
            f"contradicts {match.contradicts:.3f}"
        )
    return head + f"\n{' ' * len(head)}".join(map(printable, filter(None, lines)))
