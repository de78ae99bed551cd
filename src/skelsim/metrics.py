"""Agreement between predictions and labels. Each is NaN where it is undefined."""

import numpy as np
from numpy.typing import ArrayLike


def pearson(x: ArrayLike, y: ArrayLike) -> float:
    """Rounded, so that a perfect correlation is exactly 1."""
    sides = np.array([x, y], np.float64)
    both_vary = sides.size and np.ptp(sides, 1).all()
    return round(float(np.corrcoef(*sides)[0, 1]), 12) if both_vary else np.nan


def spearman(x: ArrayLike, y: ArrayLike) -> float:
    """Spearman's ρ: Pearson's r of the ranks."""
    return pearson(ranks(x), ranks(y))


def auc(scores: ArrayLike, labels: ArrayLike) -> float:
    """The area under the ROC curve, by the Mann-Whitney U; a tie counts half."""
    positive = np.asarray(labels, bool)
    yes, no = positive.sum(), (~positive).sum()
    if not yes or not no:
        return np.nan
    return float((ranks(scores)[positive].sum() - yes * (yes + 1) / 2) / (yes * no))


def ranks(values: ArrayLike) -> np.ndarray:
    """Ranks from 1; equal values share their mean rank."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[inverse]
