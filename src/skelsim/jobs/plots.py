"""A picture of an evaluation."""

from pathlib import Path

from skelsim.errors import InputError, require_extra
from skelsim.jobs.evaluate.agreement import Evaluation, curve
from skelsim.saving import whole_file

_FORMATS = (".png", ".svg", ".pdf")


def check_plot(path: str | Path) -> None:
    """Refuse, before any work, a plot that can't be drawn."""
    require_extra("plot", "matplotlib")
    if Path(path).suffix.lower() not in _FORMATS:
        raise InputError(f"can't draw {path}. End its name with one of: {', '.join(_FORMATS)}.")


def plot_evaluation(found: Evaluation, path: str | Path) -> None:
    """Draw the scores against graded labels, or the precision-recall curve."""
    check_plot(path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 5), dpi=150, layout="constrained")
    axes = figure.subplots()
    if found.scale:
        axes.plot(found.scale, found.scale, color="grey", linewidth=1)
        alpha = min(1, max(0.1, 300 / found.pairs))
        axes.scatter(found.labels, found.predictions, s=12, alpha=alpha, linewidths=0)
        title = f"Pearson {found.pearson:.3f}, Spearman {found.spearman:.3f}"
        axes.set(xlabel="label", ylabel="score, on the labels' scale")
    else:
        _, precisions, recalls = curve(found.predictions, found.labels > 0)
        axes.step([0, *recalls], [precisions[0], *precisions], where="pre")
        axes.axhline(found.labels.mean(), color="grey", linewidth=1, label="chance")
        if found.recall is not None and found.precision is not None:
            label = f"{found.measure} ≥ {found.threshold:.3g}"
            axes.plot(found.recall, found.precision, "o", label=label)
        axes.legend(loc="lower left")
        title = f"AUC {found.auc:.3f}"
        axes.set(xlabel="recall", ylabel="precision", xlim=(0, 1.02), ylim=(0, 1.02))
    axes.set_title(f"{found.pairs:,} pairs: {title}")
    with whole_file(Path(path)) as file:
        figure.savefig(file, format=Path(path).suffix.lower()[1:])
