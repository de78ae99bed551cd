"""How well values agree with labels, and the threshold from which a value is a yes."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from skelsim import metrics
from skelsim.errors import warn
from skelsim.results import Reason

_FOLDS = 5
# Below this AUC, the order of the pairs is too near to chance for any threshold to be of use.
_USEFUL_AUC = 0.6
_PRECISION_SLACK = 0.05


@dataclass(frozen=True, slots=True)
class Miss:
    """A pair on which the model and the label disagree. `prediction` is on the label's scale."""

    position: int
    a: str
    b: str
    label: float
    prediction: float
    reasons: tuple[Reason, ...]


@dataclass(frozen=True, slots=True)
class Decisions:
    """How well yes/no decisions agree with the labels. Precision is NaN if there is no yes."""

    precision: float
    recall: float
    f1: float
    accuracy: float


@dataclass(frozen=True)
class Evaluation:
    """The figures for graded labels, or for yes/no labels; the others are None.

    measure: what was held against the labels, "score", "same", "support" or a loose search's
        "confidence".
    scale: the graded labels' range, to which 0-5 was mapped for `mse` and `predictions`.
    threshold: the value of `measure` from which a pair is a yes; None if none meets the
        wanted precision. `f1`, `precision`, `recall` and `accuracy` are its figures on these pairs.
    cross_validated: the same figures with the threshold chosen on other pairs: what to expect.
    """

    pairs: int
    measure: str
    labels: np.ndarray = field(repr=False, compare=False)
    predictions: np.ndarray = field(repr=False, compare=False)
    pearson: float | None = None
    spearman: float | None = None
    mse: float | None = None
    scale: tuple[float, float] | None = None
    auc: float | None = None
    threshold: float | None = None
    f1: float | None = None
    precision: float | None = None
    recall: float | None = None
    accuracy: float | None = None
    cross_validated: Decisions | None = None
    worst: tuple[Miss, ...] = ()


def yes_no(
    measure: str, values: np.ndarray, gold: np.ndarray, precision: float | None
) -> Evaluation:
    # Most answers are faithful, so the best F1 would pass them all.
    labels, aim = gold > 0, precision or ("balanced accuracy" if measure == "support" else "F1")
    threshold = best_threshold(values, labels, aim)
    auc = metrics.auc(values, labels)
    found = Evaluation(len(gold), measure, gold, values, auc=auc, threshold=threshold)
    if threshold is None:
        warn(f"no threshold works: none reaches a precision of {precision:g} on these pairs.")
        return found
    held_out = cross_validated(values, labels, aim)
    if auc < _USEFUL_AUC:
        warn(
            f"no threshold works: the AUC is {auc:.2f}, and chance gives 0.5. Check that a yes "
            "means that the texts are alike, or fine-tune a model on these pairs."
        )
    elif held_out is None:
        warn("the threshold is not cross-validated: that needs two pairs with each label.")
    elif precision is None and threshold <= values.min():
        warn(f"no threshold works: none has a better {aim} than calling every pair a yes.")
    elif precision is not None and not held_out.precision >= precision - _PRECISION_SLACK:
        warn(
            f"no threshold works reliably: a precision of {precision:g} does not hold on pairs "
            "that the threshold was not chosen on. Label more pairs, or ask for less."
        )
    figures = asdict(_decisions(values >= threshold, labels))
    return replace(found, cross_validated=held_out, **figures)


def with_worst(
    found: Evaluation, count: int, explain: Callable[[int], tuple[str, str, tuple[Reason, ...]]]
) -> Evaluation:
    """`explain` gives a pair's two texts and its reasons. With a threshold, only errors count."""
    values, labels = found.predictions, found.labels
    errors = np.abs(values / (5 if found.measure == "score" and not found.scale else 1) - labels)
    if found.threshold is not None:
        errors = (1 + errors) * ((values >= found.threshold) != labels)
    worst = []
    ranked = [i for i in np.argsort(-errors, kind="stable").tolist() if errors[i] > 0]
    for i in ranked[: max(count, 0)]:
        a, b, reasons = explain(i)
        worst.append(Miss(i, a, b, labels[i].item(), values[i].item(), reasons))
    return replace(found, worst=tuple(worst))


def curve(values: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every threshold that decides differently, falling, with its precision and recall.

    Each lies halfway between two values, so that rounding it changes no decision.
    """
    levels, level = np.unique(-values, return_inverse=True)
    hits, said = np.cumsum(np.bincount(level, labels)), np.cumsum(np.bincount(level))
    thresholds = -(levels + np.append(levels[1:], levels[-1])) / 2
    return thresholds, hits / said, hits / hits[-1]


def best_threshold(values: np.ndarray, labels: np.ndarray, aim: str | float) -> float | None:
    """That with the best "F1" or "balanced accuracy", or the best recall at a precision, if any."""
    thresholds, precisions, recalls = curve(values, labels)
    if aim == "balanced accuracy":
        noes = np.sort(values[~labels])
        merit = recalls + np.searchsorted(noes, thresholds) / len(noes)
    elif aim == "F1":
        merit = 2 * precisions * recalls / np.maximum(precisions + recalls, 1e-12)
    else:
        merit = np.where(precisions >= float(aim), recalls, 0)
    return float(thresholds[merit.argmax()]) if merit.any() else None


def cross_validated(values: np.ndarray, labels: np.ndarray, aim: str | float) -> Decisions | None:
    """The figures when each pair is decided by a threshold chosen without its fold.

    The folds are seeded and stratified. None with fewer than two pairs of either label.
    """
    if min(labels.sum(), (~labels).sum()) < 2:
        return None
    shuffled = np.random.default_rng(0).permutation(len(labels))
    fold = np.empty(len(labels), int)
    fold[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % _FOLDS
    decided = np.zeros(len(labels), bool)
    for held in (fold == number for number in range(_FOLDS)):
        if (threshold := best_threshold(values[~held], labels[~held], aim)) is not None:
            decided[held] = values[held] >= threshold
    return _decisions(decided, labels)


def _decisions(decided: np.ndarray, labels: np.ndarray) -> Decisions:
    """The figures for two boolean arrays; `labels` has at least one yes."""
    hits, said, wanted = int((decided & labels).sum()), int(decided.sum()), int(labels.sum())
    precision = hits / said if said else float("nan")
    accuracy = float((decided == labels).mean())
    return Decisions(precision, hits / wanted, 2 * hits / (said + wanted), accuracy)
