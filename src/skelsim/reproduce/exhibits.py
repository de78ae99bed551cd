"""The kinds of table that experiments.toml asks for, as rows of named figures; and the pictures."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from skelsim.reproduce.datasets import reference_skeletons, sentences
from skelsim.reproduce.outcome import Outcome
from skelsim.reproduce.plan import COMPARED
from skelsim.text.tagger import tag
from skelsim.training.inputs.word_input import skeleton_rates
from skelsim.training.losses import length_curve
from skelsim.training.recipe import PolicySettings

Row = dict[str, Any]
_FEWEST_OF_A_TAG = 0.002


def scores(outcome: Outcome) -> Iterator[Row]:
    """Each setup's mean figures, under any published ones."""
    columns = outcome.listed["columns"]
    for name in outcome.listed.get("published", ()):
        yield {"model": name} | dict.fromkeys([*columns, "seeds"]) | outcome.published[name]
    for setup, runs in outcome.results.items():
        row: Row = {"model": setup}
        for name, measure in columns.items():
            row[_titled(outcome, name, measure)] = outcome.figures(setup, **measure).mean()
        yield row | {"seeds": len(runs)}


def spreads(outcome: Outcome) -> Iterator[Row]:
    """Each setup's Pearson over its seeds, after any variances of its gradient."""
    for setup in outcome.results:
        row: Row = {outcome.listed["rows"]: setup}
        for pnet in outcome.listed.get("variances", ()):
            measured = [run["variance"][pnet][setup] for run in outcome.results["A"]]
            row[f"variance, PNet {pnet}"] = f"{np.mean(measured):.2g}"
        each = outcome.figures(setup)
        row["test Pearson"] = each.mean()
        row["standard deviation"] = each.std(ddof=1) if len(each) > 1 else None
        yield row | {"seeds": len(each)}


def gains(outcome: Outcome) -> Iterator[Row]:
    """In each case, the figure of each of COMPARED, and each skeleton model's gain on BiLSTM."""
    for name, case in outcome.listed["cases"].items():
        setups, measure = {m: m + case.get("suffix", "") for m in COMPARED}, case.get("by", {})
        row: Row = {"case": _titled(outcome, name, measure)}
        row |= {model: outcome.figures(setup, **measure).mean() for model, setup in setups.items()}
        for model in COMPARED[1:]:
            gain = outcome.difference(setups[model], setups["BiLSTM"], **measure)
            row[f"{model} - BiLSTM"] = gain.text
        yield row | {"seeds": ", ".join(str(len(outcome.results[s])) for s in setups.values())}


def tags(outcome: Outcome) -> Iterator[Row]:
    """For each common tag, the share of its words in a skeleton, or that have the right bit."""
    references, rates, test = reference_skeletons(), skeleton_rates(), outcome.dataset.test
    tagged = np.array([name for keys in sentences(test) for name in tag(keys)])
    wanted = _bits([bits for pair in test for bits in references[pair.id]])
    learned = np.array([_bits(run["skeletons"]) for run in outcome.results["AS-LSTM"]])
    columns = {"learned": learned.mean(0), "reference": wanted}
    if outcome.listed.get("agreement"):
        rule = np.array([rates.get(name, 0) > 0.5 for name in tagged])
        columns = {"learned": (learned == wanted).mean(0), "rule λ > 0.5": rule == wanted}
    names, counts = np.unique(tagged, return_counts=True)
    common = names[np.argsort(-counts)][: (counts >= _FEWEST_OF_A_TAG * len(tagged)).sum()]
    for name, kept in {"all": tagged != "", **{str(n): tagged == n for n in common}}.items():
        shares = {column: values[kept].mean() for column, values in columns.items()}
        yield {"tag": name, "words": int(kept.sum())} | shares


def skeleton_counts(outcome: Outcome, axes: Axes) -> None:
    """Figure 6: the reference skeletons of SICK's validation sentences, and eq. 3's lines."""
    references = reference_skeletons()
    skeletons = [bits for pair in outcome.dataset.dev for bits in references[pair.id]]
    points = np.array([(len(bits), bits.count("1")) for bits in skeletons], float)
    n = np.linspace(2, points[:, 0].max())
    x, y = (points + np.random.default_rng(0).uniform(-0.5, 0.5, points.shape)).T
    axes.scatter(x, y, s=5, alpha=0.5)
    usual, low, high = length_curve(n, PolicySettings())
    axes.plot(n, usual, "k", label="the curve of eq. 3")
    axes.fill_between(n, low, high, color="grey", alpha=0.15, label="its band")
    axes.set(xlabel="words in the sentence", ylabel="skeleton words")


def learning_curves(outcome: Outcome, axes: Axes) -> None:
    """Figure 7: validation Pearson by epoch after pre-training, one line a seed."""
    for colour, (setup, results) in enumerate(outcome.results.items()):
        for seed, result in enumerate(results):
            joint = result["history"][result["recipe"]["training"]["pretrain_epochs"] :]
            label = None if seed else setup
            curve = np.array([(record["epoch"], record["pearson"]) for record in joint])
            axes.plot(*curve.T, color=f"C{colour}", alpha=0.7, label=label)
    axes.set(xlabel="epoch", ylabel="validation Pearson")
    axes.locator_params("x", integer=True)


def _titled(outcome: Outcome, name: str, measure: dict[str, str]) -> str:
    return name.format(pairs=len(outcome.labels[measure.get("subset", "all")]))


def _bits(strings: list[str]) -> np.ndarray:
    return np.array(list("".join(strings))) == "1"


TABLES = {"scores": scores, "spreads": spreads, "gains": gains, "tags": tags}
FIGURES = {"figure6": skeleton_counts, "figure7": learning_curves}
