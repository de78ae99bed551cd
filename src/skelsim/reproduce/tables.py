"""The kinds of table that experiments.toml asks for, as rows of named figures."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from skelsim.reproduce.datasets import sentences
from skelsim.reproduce.outcome import Outcome
from skelsim.reproduce.plan import COMPARED
from skelsim.text.tagger import tag
from skelsim.training.inputs.skeletons import reference_skeletons, skeleton_rates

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


def _titled(outcome: Outcome, name: str, measure: dict[str, str]) -> str:
    return name.format(pairs=len(outcome.labels(measure.get("subset", "all"))))


def _bits(strings: list[str]) -> np.ndarray:
    return np.array(list("".join(strings))) == "1"


TABLES = {"scores": scores, "spreads": spreads, "gains": gains, "tags": tags}
