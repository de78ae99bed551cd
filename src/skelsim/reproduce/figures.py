"""Figures 6 and 7."""

import numpy as np
from matplotlib.figure import Figure

from skelsim.reproduce.outcome import Outcome
from skelsim.training.inputs.skeletons import reference_skeletons
from skelsim.training.losses import length_curve
from skelsim.training.recipe import PolicySettings


def skeleton_counts(outcome: Outcome) -> Figure:
    """Figure 6: the reference skeletons of SICK's validation sentences, and eq. 3's lines."""
    references = reference_skeletons()
    skeletons = [bits for pair in outcome.dataset.dev for bits in references[pair.id]]
    points = np.array([(len(bits), bits.count("1")) for bits in skeletons], float)
    n = np.linspace(2, points[:, 0].max())
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    x, y = (points + np.random.default_rng(0).uniform(-0.5, 0.5, points.shape)).T
    axes.scatter(x, y, s=5, alpha=0.5)
    usual, low, high = length_curve(n, PolicySettings())
    axes.plot(n, usual, "k", label="the curve of eq. 3")
    axes.fill_between(n, low, high, color="grey", alpha=0.15, label="its band")
    axes.set(xlabel="words in the sentence", ylabel="skeleton words")
    axes.legend()
    return figure


def learning_curves(outcome: Outcome) -> Figure:
    """Figure 7: validation Pearson by epoch after pre-training, one line a seed."""
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for colour, (setup, results) in enumerate(outcome.results.items()):
        for seed, result in enumerate(results):
            joint = result["history"][result["recipe"]["training"]["pretrain_epochs"] :]
            label = None if seed else setup
            curve = np.array([(record["epoch"], record["pearson"]) for record in joint])
            axes.plot(*curve.T, color=f"C{colour}", alpha=0.7, label=label)
    axes.set(xlabel="epoch", ylabel="validation Pearson")
    axes.locator_params("x", integer=True)
    axes.legend()
    return figure


FIGURES = {"figure6": skeleton_counts, "figure7": learning_curves}
