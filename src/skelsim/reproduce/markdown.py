"""The report, from results.json's contents alone."""

from pathlib import Path
from typing import Any

from skelsim.reproduce.tables import TITLES, Rows

_CAPTIONS = {
    "figure6": "Figure 6. Skeleton words against sentence length",
    "figure7": "Figure 7. Validation Pearson by epoch, one line a seed",
}
_NOTES = {
    "table1": "A width in brackets is one network alone. A -dev model also trains on the "
    "validation pairs, for as many epochs as its twin chose. A tuned model trains for longer, "
    "with [our own settings](#where-we-had-to-choose).",
    "table6": "The reference skeletons are model-labelled: they come from a parser's trees.",
    "figure7": "N has the similarity loss alone, L adds Reward_L, P adds Rpos, and A adds both.",
}
_JUDGING = (
    "Each difference has a 95% paired bootstrap interval over test pairs and seeds; with one seed, "
    "it leaves out the luck of training. A claim *held* if every interval lies above zero, is "
    "*not held* if any lies below, and is *within noise* otherwise. Differences are of Pearson's r "
    "unless they say otherwise; those of epochs give their range over the seeds."
)


def markdown(results: dict[str, Any], pictures: str = "") -> str:
    """pictures: what to put before the figures' file names."""
    parts = [
        "# The paper, reproduced",
        f"Made by `skelsim reproduce`. Size: {results['size']}. "
        f"Word vectors: {results['vectors']}. Seeds: {results['seeds']}, and 3 at least for the "
        "reward ablation. Epochs count pre-training.",
    ]
    if results["size"] == "quick":
        parts.append("These networks are tiny and barely trained: they say nothing of the paper.")
    if results["missing"]:
        missing = "; ".join(results["missing"])
        parts.append(f"Not run, and left out with the claims that rest on them: {missing}.")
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
    choices = Path(__file__).with_name("choices.md").read_text(encoding="utf-8")
    return "\n\n".join(filter(None, [*parts, "## Where we had to choose", choices]))


def _difference(gap: dict[str, Any]) -> str:
    if gap["low"] == gap["high"]:
        return f"{gap['what']}: {_cell(gap['value'])}"
    return f"{gap['what']}: {_cell(gap['value'])} ({_cell(gap['low'])} to {_cell(gap['high'])})"


def _table(rows: Rows) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(map(_cell, row.values()) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: Any) -> str:
    return f"{value:.4f}" if isinstance(value, float) else "" if value is None else str(value)
