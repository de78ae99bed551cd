"""The report, from results.json's contents alone."""

from pathlib import Path
from typing import Any

from skelsim.reproduce.intervals import Difference
from skelsim.reproduce.tables import TITLES, Rows

_CAPTIONS = {
    "figure6": "Figure 6. Skeleton words against sentence length",
    "figure7": "Figure 7. Validation Pearson by epoch, one line a seed",
}
_NOTES = {
    "table1": "A width in brackets is one network alone. A -dev model also trains on the "
    "validation pairs, for as many epochs as its twin chose. A tuned model has "
    "[our own settings](#where-we-had-to-choose).",
    "table5": "PNet starts from λ, and Rpos holds it near, so these shares are not found from the "
    "similarity loss alone.",
    "table6": "The reference skeletons are model-labelled: they come from a parser's trees.",
    "figure7": "N has the similarity loss alone, L adds Reward_L, P adds Rpos, and A adds both. "
    "Each is AS-LSTM (900) with a PNet that starts untrained.",
    "uses": "Pearson on SICK test, with 95% intervals. All three have the same widths, schedule "
    "and stopping rule. Long pairs have over 13 words on both sides. The passives and role swaps "
    "are model-labelled pairs of `labels/validation.tsv`, scored after training on SICK alone. "
    "Their AUC is the chance that a passive scores above a swap, so 0.5 is a guess.",
    "estimators": "The paper names no baseline and no number of samples. A, our default, is "
    "self-critical. All have the three rewards and the ablation's network. The variance is that "
    "of PNet's gradient over draws of the actions, summed over its weights. Every estimator's is "
    "measured on A's kept network, with its first PNet and with its last.",
}
_JUDGING = (
    "Each difference has a 95% paired bootstrap interval over test pairs and seeds; with one seed, "
    "it leaves out the luck of training. A claim *held* if every interval lies above zero, is "
    "*not held* if any lies below, and is *within noise* otherwise. Differences are of Pearson's r "
    "unless they say otherwise; those of epochs give their range over the seeds, and need two. A "
    "claim is *untested* while runs that could decide it are missing."
)
_EPOCHS = (
    "Epochs count pre-training. A -dev run has no validation pairs left to stop it, so it ends at "
    "the epoch that its twin kept; no claim rests on one."
)


def markdown(results: dict[str, Any], pictures: str = "", summary: str = "") -> str:
    """pictures: what to put before the figures' file names. summary: the first paragraph."""
    parts = [
        "# The paper, reproduced",
        summary,
        f"Made by `skelsim reproduce`. Size: {results['size']}. "
        f"Word vectors: {results['vectors']}. Each run goes on until validation stops improving. "
        "[The runs](#the-runs) lists every row's seeds and epochs.",
    ]
    if results["size"] == "quick":
        parts.append("These networks are tiny and barely trained: they say nothing of the paper.")
    judged = [
        {"claim": claim["claim"], "verdict": claim["verdict"]}
        | {"differences": "<br>".join(map(_difference, claim["differences"]))}
        for claim in results["claims"]
    ]
    if judged:
        parts += ["## The claims", _JUDGING, _table(judged)]
    for name, rows in results["tables"].items():
        parts += [f"## {TITLES[name]}", _table(rows), _NOTES.get(name, "")]
    for name in results["figures"]:
        parts += [f"## {_CAPTIONS[name]}", f"![{_CAPTIONS[name]}]({pictures}{name}.png)"]
    parts += ["## The runs", _EPOCHS, _table(results["runs"])]
    if results["missing"]:
        parts.append(f"Runs not done: {len(results['missing'])}.")
    choices = Path(__file__).with_name("choices.md").read_text(encoding="utf-8")
    return "\n\n".join(filter(None, [*parts, "## Where we had to choose", choices]))


def _difference(gap: dict[str, Any]) -> str:
    return f"{gap['what']}: {Difference(**gap).text}"


def _table(rows: Rows) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(map(_cell, row.values()) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: Any) -> str:
    return f"{value:.4f}" if isinstance(value, float) else "" if value is None else str(value)
