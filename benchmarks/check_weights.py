"""Chooses the weights in `skelsim/jobs/check/weights.py`, and prints them in that file's form.

    python benchmarks/check_weights.py --data $DATA

Each is a logistic regression on the half of the sets that is not held out, under both models.
Phrases are fitted on `answers`. Statements are fitted on `summaries`, which quote their sources,
and on `entailment`, which rewords them. Right and wrong claims weigh the same.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from check_sets import Case, read_cases

import skelsim
from skelsim.jobs.check.matching.source import Source
from skelsim.jobs.check.sentences import inquiries, trials
from skelsim.jobs.check.weights import Signals

# Each set's weight, in rows, and how many of its rows are read.
MIXTURES = {
    "PHRASE": {"answers": (400, 800)},
    "STATEMENT": {"summaries": (200, 200), "entailment": (100, 300)},
}
# A phrase has no order to break; a statement's missing words are in its score and its `quoted`.
UNUSED = {"PHRASE": ("spliced", "entails_reworded", "contradicts"), "STATEMENT": ("near",)}
# On signals of unit variance. Cross-validation within the choosing half preferred it to 0.1 and 5.
RIDGE = 30


def measured(
    cases: list[Case], phrases: bool, model: skelsim.Model
) -> tuple[np.ndarray, np.ndarray]:
    """The signals and the labels of the claims that are one phrase, or one statement."""
    leads, labels = [], []
    for case in cases:
        first, *others = inquiries(Source(case.source, model), case.claim, "", model)
        if not others and first.claim.is_phrase == phrases:
            leads.append((first.claim, first.leads[0]))
            labels.append(case.supported)
    return np.array([trial.signals for trial in trials(leads, model)]), np.array(labels)


def regression(
    signals: np.ndarray, labels: np.ndarray, shares: np.ndarray, ridge: np.ndarray
) -> np.ndarray:
    """A logistic regression's weights, by Newton's method. `ridge` has each one's penalty."""
    weights = np.zeros(signals.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-signals @ weights))
        slope = signals.T @ (shares * (chances - labels)) + ridge * weights
        curve = (signals.T * (shares * chances * (1 - chances))) @ signals + np.diag(ridge + 1e-6)
        weights -= np.linalg.solve(curve, slope)
    return weights


def fitted(signals: np.ndarray, labels: np.ndarray, shares: np.ndarray) -> Signals:
    """Weights that are held small, and so near to equal; then one scale and a bias for them all.

    The last signal is the constant.
    """
    variances = np.cov(signals.T, aweights=shares).diagonal()
    weights = regression(signals, labels, shares, RIDGE * variances)
    summed = np.column_stack([signals[:, :-1] @ weights[:-1], signals[:, -1]])
    scale, bias = regression(summed, labels, shares, np.zeros(2))
    return Signals(*np.append(scale * weights[:-1], bias).round(2).tolist())


def chosen(name: str, data: Path, models: list[skelsim.Model]) -> Signals:
    parts = []
    for set_name, (rows, most) in MIXTURES[name].items():
        cases = [case for case in read_cases(data, set_name) if not case.held_out][:most]
        for model in models:
            signals, labels = measured(cases, name == "PHRASE", model)
            signals[:, np.isin(Signals._fields, UNUSED[name])] = 0
            counts = np.where(labels, labels.sum(), (~labels).sum())
            parts.append((signals, labels, rows / (2 * len(models) * counts)))
    return fitted(*map(np.concatenate, zip(*parts, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", nargs="+", default=["base", "large"])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", skelsim.SkelsimWarning)
    models = [skelsim.load(name) for name in arguments.models]
    for name in MIXTURES:
        print(f"{name} = {chosen(name, arguments.data, models)}")


if __name__ == "__main__":
    main()
