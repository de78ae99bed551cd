"""What an experiment's runs say: their figures, and the differences between them."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from skelsim.metrics import auc, pearson, spearman
from skelsim.reproduce.datasets import role_pairs
from skelsim.reproduce.plan import EXPERIMENTS, PUBLISHED
from skelsim.reproduce.runs import Runner

Metric = Callable[[np.ndarray, np.ndarray], float]
METRICS: dict[str, Metric] = {"Pearson": pearson, "Spearman": spearman, "AUC": auc}
METRICS["MSE"] = lambda predictions, labels: np.mean((predictions - labels) ** 2)
_RESAMPLES = 1000


class Difference(NamedTuple):
    """A difference with its 95% interval, which is a point for a plain count."""

    what: str
    value: float
    low: float
    high: float

    @property
    def text(self) -> str:
        interval = "" if self.low == self.high else f" ({self.low:.4f} to {self.high:.4f})"
        return f"{self.value:.4f}{interval}"


class Outcome:
    """One experiment. `results` has, by setup, one for each seed that is done."""

    def __init__(self, runner: Runner, experiment: str) -> None:
        self.listed = EXPERIMENTS[experiment]
        self.dataset = runner.dataset(self.listed["dataset"])
        self.published = PUBLISHED.get(self.listed["dataset"], {})
        self.results: dict[str, list[dict]] = {}
        for run in filter(runner.is_done, runner.plan.runs(experiment)):
            self.results.setdefault(run.setup, []).append(runner.result(run))

    @cached_property
    def _subsets(self) -> dict[str, np.ndarray]:
        """Which test pairs are long and which short, by words between spaces."""
        words = np.array([[len(text.split()) for text in pair[:2]] for pair in self.dataset.test])
        return {"all": words.min(1) > 0, "long": words.min(1) > 13, "short": words.max(1) < 6}

    def labels(self, subset: str) -> np.ndarray:
        if subset == "roles":
            return np.array([pair.label for pair in role_pairs()])
        return np.array([pair.label for pair in self.dataset.test])[self._subsets[subset]]

    def predictions(self, setup: str, subset: str) -> np.ndarray:
        """(seeds, pairs)."""
        if subset == "roles":
            return np.array([run["roles"] for run in self.results[setup]])
        return np.array([run["predictions"] for run in self.results[setup]])[
            :, self._subsets[subset]
        ]

    def figures(self, setup: str, metric: str = "Pearson", subset: str = "all") -> np.ndarray:
        """Each seed's."""
        labels = self.labels(subset)
        return np.array([METRICS[metric](y, labels) for y in self.predictions(setup, subset)])

    def difference(
        self, first: str, second: str, metric: str = "Pearson", subset: str = "all"
    ) -> Difference | None:
        """Between two setups or published models. None unless each has a figure."""
        if not all(name in self.results or name in self.published for name in (first, second)):
            return None
        above, below = (
            self.predictions(name, subset) if name in self.results else self.published[name][metric]
            for name in (first, second)
        )
        what = f"{first} - {second}" + ("" if metric == "Pearson" else f", {metric}")
        return bootstrap(what, self.labels(subset), above, below, METRICS[metric])


def bootstrap(
    what: str,
    labels: np.ndarray,
    first: np.ndarray | float,
    second: np.ndarray | float,
    metric: Metric = pearson,
) -> Difference:
    """metric(first) - metric(second), resampling the pairs, for both alike, and each one's seeds.

    Each side is predictions, (seeds, pairs), or a published figure.
    """
    rng = np.random.default_rng(0)

    def figure(side: np.ndarray | float, pairs: np.ndarray, draw: bool) -> float:
        if not isinstance(side, np.ndarray):
            return side
        seeds = side[rng.integers(len(side), size=len(side))] if draw else side
        return float(np.mean([metric(y, labels[pairs]) for y in seeds[:, pairs]]))

    every = np.arange(len(labels))
    draws = (rng.choice(every, len(every)) for _ in range(_RESAMPLES))
    gaps = [figure(first, pairs, True) - figure(second, pairs, True) for pairs in draws]
    low, high = np.percentile(gaps, [2.5, 97.5]).tolist()
    return Difference(what, figure(first, every, False) - figure(second, every, False), low, high)
