"""What a run leaves beside the model: its figures, its learning curve and a model card."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from matplotlib.figure import Figure

from skelsim.text.templates import rendered
from skelsim.training.recipe import Recipe

REPORT_FILES = "training.json", "learning-curve.png", "README.md"
_COSTS = {"loss": "similarity loss", "pos": "Rpos", "length": "Reward_L"}
_FIGURES = {"pearson": "Pearson", "spearman": "Spearman", "auc": "AUC"}
_FIGURES["entailment"] = "entailment, accuracy"


@dataclass(frozen=True)
class Report:
    """A finished run.

    label_range: the grades that scores of 0 and 5 stand for.
    before, after: the validation figures of the starting model, if any, and of the one written.
    history: each epoch's mean costs, training seconds and validation figures.
    folds: how many parts were held out in turn; 0 if the validation pairs were never trained on.
    general: the verdict's accuracy on a built-in set of general pairs, before and after.
    """

    train_pairs: int
    dev_pairs: int
    label_range: tuple[float, float]
    best_epoch: int
    before: dict[str, float] | None
    after: dict[str, float]
    history: list[dict[str, float]]
    folds: int = 0
    general: tuple[float, float] | None = None


def write_report(path: Path, report: Report, recipe: Recipe, origin: str) -> None:
    figures, curve, readme = (path / name for name in REPORT_FILES)
    record = {"recipe": recipe.model_dump()} | asdict(report)
    figures.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    named = {name: _FIGURES.get(name, name) for name in report.after}
    card = rendered(__file__, "card.md.jinja", record | {"origin": origin, "names": named})
    readme.write_text(card, encoding="utf-8")

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = {"Training": _COSTS, "Validation": named}
    for axes, (title, names) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for name, label in names.items():
            if points := [(r["epoch"], r[name]) for r in report.history if name in r]:
                axes.plot(*zip(*points, strict=True), marker=".", label=label)
        axes.axvline(report.best_epoch, color="grey", linestyle=":", label="chosen")
        axes.set(title=title, xlabel="epoch")
        axes.locator_params("x", integer=True)
        axes.legend()
    figure.savefig(curve, dpi=120)
