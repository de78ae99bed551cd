"""`evaluate`."""

from dataclasses import asdict
from typing import Annotated, Any

from typer import Option

import skelsim
from skelsim.cli import files
from skelsim.cli.options import ColumnA, ColumnB, Json, LabelColumn, ModelName, Threads, print_json
from skelsim.results import describe

_GRADED = ("pearson", "spearman", "mse", "scale")
_DECISIONS = ("f1", "precision", "recall", "accuracy")
_YES_NO = ("auc", "threshold", *_DECISIONS, "cross_validated")


def evaluate(
    file: files.File,
    a: ColumnA = None,
    b: ColumnB = None,
    label: LabelColumn = None,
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
    model: ModelName = "base",
    threads: Threads = None,
    as_json: Json = False,
    sheet: files.Sheet = None,
    encoding: files.Encoding = None,
    header: files.Header = None,
) -> None:
    """Hold a model against labelled pairs: correlations for grades, a threshold for yes/no."""
    from skelsim.jobs.evaluate.plots import check_plot, plot_evaluation
    from skelsim.tables import open_table, read_labelled

    if plot:
        check_plot(plot)
    with open_table(file, sheet=sheet, encoding=encoding, header=header) as table:
        pairs = read_labelled(table, a, b, label, skip_empty=True)
    with files.running() as run:
        found = skelsim.evaluate(
            pairs.texts_a,
            pairs.texts_b,
            pairs.labels,
            skelsim.load(model, threads=threads),
            scale=scale or pairs.scale,
            precision=precision,
            worst=worst,
            run=run,
        )
    if plot:
        plot_evaluation(found, plot)
    if as_json:
        print_json(_as_object(found, pairs.rows))
    else:
        _print_figures(found)
        _print_worst(found, pairs.rows)


def _as_object(found: "skelsim.Evaluation", rows: list[int]) -> dict[str, Any]:
    names = ("pairs", "measure", *(_GRADED if found.scale else _YES_NO))
    worst = [{"row": rows[miss.position], **asdict(miss)} for miss in found.worst]
    return {name: getattr(found, name) for name in names} | {"worst": worst}


def _print_figures(found: "skelsim.Evaluation") -> None:
    print(f"pairs      {found.pairs:,}")
    if found.scale:
        print(f"pearson    {found.pearson:.4f}\nspearman   {found.spearman:.4f}")
        print(f"mse        {found.mse:.4f}  on a range of {found.scale[0]:g} to {found.scale[1]:g}")
        return
    print(f"auc        {found.auc:.4f}")
    if found.threshold is None:
        print("threshold  none")
        return
    print(f"threshold  {found.threshold:.6g}  a pair is a yes from this value of {found.measure}")
    for name in _DECISIONS:
        held_out = found.cross_validated
        beside = f"  {getattr(held_out, name):.4f} cross-validated" if held_out else ""
        print(f"{name:<11}{getattr(found, name):.4f}{beside}")


def _print_worst(found: "skelsim.Evaluation", rows: list[int]) -> None:
    if found.worst:
        print("\nThe worst pairs:")
    for miss in found.worst:
        label = f"{miss.label:g}" if found.scale else "yes" if miss.label else "no"
        print(f"\nrow {rows[miss.position]}: label {label}, {found.measure} {miss.prediction:.3f}")
        for line in filter(None, (miss.a, miss.b, describe(miss.reasons))):
            print(f"  {files.printable(line)}")
