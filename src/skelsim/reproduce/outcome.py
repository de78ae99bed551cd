"""What an experiment's runs say: their figures, their differences, and which claims hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from skelsim.metrics import auc, pearson, spearman
from skelsim.reproduce.datasets import role_pairs
from skelsim.reproduce.plan import EXPERIMENTS, PUBLISHED
from skelsim.reproduce.runs import Runner

# Predictions, (seeds, pairs), or a published figure.
Side = np.ndarray | float
Metric = Callable[[np.ndarray, np.ndarray], float]
METRICS: dict[str, Metric] = {"Pearson": pearson, "Spearman": spearman, "AUC": auc}
METRICS["MSE"] = lambda predictions, labels: np.mean((predictions - labels) ** 2)
_RESAMPLES = 1000


@dataclass(frozen=True)
class Difference:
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
    """One experiment. `results` has, by setup, one for each seed. `labels` are by subset."""

    def __init__(self, runner: Runner, experiment: str) -> None:
        self.listed = EXPERIMENTS[experiment]
        self.dataset = runner.dataset(self.listed["dataset"])
        self.published = PUBLISHED.get(self.listed["dataset"], {})
        self.results: dict[str, list[dict]] = {}
        for run in runner.plan.runs(experiment):
            self.results.setdefault(run.setup, []).append(runner.result(run))
        # Pairs are long or short by their words between spaces.
        words = np.array([[len(text.split()) for text in pair[:2]] for pair in self.dataset.test])
        self._kept = {"all": slice(None), "long": words.min(1) > 13, "short": words.max(1) < 6}
        grades = np.array([pair.label for pair in self.dataset.test])
        self.labels = {subset: grades[kept] for subset, kept in self._kept.items()}
        self.labels["roles"] = np.array([pair.label for pair in role_pairs()])

    def predictions(self, setup: str, subset: str) -> np.ndarray:
        """(seeds, pairs)."""
        if subset == "roles":
            return np.array([run["roles"] for run in self.results[setup]])
        return np.array([run["predictions"] for run in self.results[setup]])[:, self._kept[subset]]

    def figures(self, setup: str, metric: str = "Pearson", subset: str = "all") -> np.ndarray:
        """Each seed's."""
        labels = self.labels[subset]
        return np.array([METRICS[metric](y, labels) for y in self.predictions(setup, subset)])

    def difference(
        self, first: str, second: str, metric: str = "Pearson", subset: str = "all"
    ) -> Difference:
        """Between two setups or published models."""
        above, below = (
            self.predictions(name, subset) if name in self.results else self.published[name][metric]
            for name in (first, second)
        )
        what = f"{first} - {second}" + ("" if metric == "Pearson" else f", {metric}")
        return Difference(what, *bootstrap(self.labels[subset], above, below, METRICS[metric]))

    def differences(self, claim: dict[str, Any], table: list[dict]) -> list[Difference]:
        """Those that a claim of experiments.toml has above zero, given the experiment's table."""
        if "above" in claim:
            return [self.difference(*pair, **claim.get("by", {})) for pair in claim["above"]]
        if "sooner" in claim:
            return [self._sooner(*pair) for pair in claim["sooner"]]
        shares = {row["tag"]: row["learned"] for row in table}
        shares |= {"½": 0.5, "nouns": max(shares.get("NN", 0), shares.get("NNS", 0))}
        common = [(a, b) for a, b in claim["tags"] if a in shares and b in shares]
        return [_over_range(f"{a} - {b}", np.array(shares[a] - shares[b])) for a, b in common]

    def _sooner(self, first: str, second: str) -> Difference:
        """With so few seeds, the interval is the whole range of differences."""
        early, late = ([run["best_epoch"] for run in self.results[s]] for s in (first, second))
        what = f"epochs that {first} is ahead of {second}"
        return _over_range(what, np.subtract.outer(late, early))


def verdict(differences: Sequence[Difference]) -> str:
    """Held if every interval is above zero, and not held if any is below it."""
    if any(difference.high < 0 for difference in differences):
        return "not held"
    return "held" if differences and all(each.low > 0 for each in differences) else "within noise"


def _over_range(what: str, gaps: np.ndarray) -> Difference:
    return Difference(what, float(gaps.mean()), float(gaps.min()), float(gaps.max()))


def bootstrap(labels: np.ndarray, first: Side, second: Side, metric: Metric) -> list[float]:
    """metric(first) - metric(second), and the two ends of its interval. The pairs are resampled,
    for both sides alike, and so are each one's seeds.
    """
    rng = np.random.default_rng(0)

    def figure(side: Side, pairs: np.ndarray, draw: bool) -> float:
        if not isinstance(side, np.ndarray):
            return side
        seeds = side[rng.integers(len(side), size=len(side))] if draw else side
        return float(np.mean([metric(y, labels[pairs]) for y in seeds[:, pairs]]))

    every = np.arange(len(labels))
    draws = (rng.choice(every, len(every)) for _ in range(_RESAMPLES))
    gaps = [figure(first, pairs, True) - figure(second, pairs, True) for pairs in draws]
    gap = figure(first, every, False) - figure(second, every, False)
    return [gap, *np.percentile(gaps, [2.5, 97.5]).tolist()]
