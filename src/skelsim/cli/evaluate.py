"""`evaluate`: the command for labelled pairs, answers and queries."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import skelsim
from skelsim import tables
from skelsim.cli import options
from skelsim.cli.search import Searched
from skelsim.errors import InputError
from skelsim.results import describe
from skelsim.saving import check_writable
from skelsim.text.templates import rendered
from skelsim.text.terminal import printable

_GRADED = ("pearson", "spearman", "mse", "scale")
_YES_NO = ("auc", "threshold", "f1", "precision", "recall", "accuracy", "cross_validated")
_COUNTS = ("queries", "answerable", "answered", "right")


def evaluate(
    file: options.File,
    task: Annotated[
        str, Option(metavar="KIND", help="compare, or check: FILE has --source and --claim.")
    ] = "compare",
    a: options.ColumnA = None,
    b: options.ColumnB = None,
    label: options.LabelColumn = None,
    scale: Annotated[
        tuple[float, float] | None,
        Option("--range", metavar="LOW HIGH", help="The graded labels' range [default: inferred]."),
    ] = None,
    precision: Annotated[
        float | None,
        Option(metavar="P", help="Choose the threshold for this precision, not the best F1."),
    ] = None,
    worst: Annotated[int, Option(min=0, metavar="N", help="How many bad pairs to show.")] = 5,
    plot: Annotated[str | None, Option(metavar="FILE", help="Draw a PNG, SVG or PDF.")] = None,
    source: Annotated[
        str | None,
        Option("--in", metavar="FILE_OR_INDEX", help="FILE holds labelled queries for these rows."),
    ] = None,
    match: Annotated[
        str | None, Option(metavar="KIND", help="With --in: loose or same [default: loose].")
    ] = None,
    group_by: options.GroupBy = None,
    column: options.TextColumn = None,
    query_column: Annotated[str | None, Option(metavar="COL", help="FILE's queries.")] = None,
    context: options.Source = None,
    claim: options.Claim = None,
    question: Annotated[str | None, Option(metavar="COL", help="The questions.")] = None,
    model: options.IndexModel = None,
    threads: options.Threads = None,
    as_json: options.Json = False,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    header: options.Header = None,
) -> None:
    """Hold a model against labelled pairs or answers, or a search against labelled queries."""
    from skelsim.jobs.check.fields import Log
    from skelsim.jobs.evaluate.evaluation import labelled_queries
    from skelsim.jobs.plots import check_plot, plot_evaluation
    from skelsim.jobs.search.options import SearchOptions

    if task not in ("compare", "check"):
        raise InputError(f'--task is compare or check, not "{task}".')
    if (source or scale) if task == "check" else (context or claim or question):
        raise InputError("--task check goes with --source and --claim, and not --in or --range.")
    if source is None and (match or group_by or column or query_column):
        raise InputError("--match, --group-by, -c and --query-column go with --in FILE_OR_INDEX.")
    if source is not None and (a or b or scale):
        raise InputError("-a, -b and --range are for labelled pairs, so they don't go with --in.")
    if plot:
        check_plot(plot)
        check_writable(Path(plot))
    opening = partial(tables.open_table, encoding=encoding, header=header)
    counts: dict[str, int] = {}
    with opening(file, sheet=sheet) as table, options.running() as run:
        choice: dict[str, Any] = {"precision": precision, "worst": worst, "run": run}
        if task == "check":
            rows, tasks, labels = Log(table, context or a, claim or b, question).labelled(label)
            sources, claims = [own.source for own in tasks], [own.claim for own in tasks]
            choice["questions"] = [own.question for own in tasks]
            loaded = skelsim.load(model or "large", threads=threads)
            found = skelsim.evaluate_check(sources, claims, labels, loaded, **choice)
        elif source is None:
            pairs = tables.read_labelled(table, a, b, label, skip_empty=True)
            rows, labelled = pairs.rows, (pairs.texts_a, pairs.texts_b, pairs.labels)
            loaded = skelsim.load(model or "base", threads=threads)
            found = skelsim.evaluate(*labelled, loaded, scale=scale or pairs.scale, **choice)
        else:
            rows, queries, answers = labelled_queries(table, query_column, label, group_by)
            choice |= {"match": match or "loose", "group_by": group_by}
            settings = SearchOptions(match=choice["match"])
            index = Searched(source, column, model, threads, opening).open(run, settings)
            searched = skelsim.evaluate_search(index, queries, answers, **choice)
            found, counts = searched.best_rows, {name: getattr(searched, name) for name in _COUNTS}
    if plot:
        plot_evaluation(found, plot)
    if as_json:
        names = ("pairs", "measure", *(_GRADED if found.scale else _YES_NO))
        misses = [{"row": rows[miss.position], **asdict(miss)} for miss in found.worst]
        figures = {name: getattr(found, name) for name in names}
        options.print_json(counts | figures | {"worst": misses})
    else:
        values = {"found": found, "counts": counts, "rows": rows}
        filters = {"printable": printable, "describe": describe}
        print(rendered(__file__, "evaluation.txt", values, **filters), end="")
