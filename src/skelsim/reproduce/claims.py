"""The paper's claims, each as differences that should be above zero."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from skelsim.reproduce.outcome import Difference, Outcome
from skelsim.reproduce.tables import Row

# None stands for a difference whose runs are not done.
Differences = Sequence[Difference | None]


def verdict(differences: Differences) -> str:
    """Held if every interval is above zero, and not held if any is below it."""
    known = [difference for difference in differences if difference]
    if any(difference.high < 0 for difference in known):
        return "not held"
    if len(known) < len(differences):
        return "untested"
    return "held" if all(difference.low > 0 for difference in known) else "within noise"


def differences(claim: dict[str, Any], outcome: Outcome, table: list[Row]) -> Differences:
    """Those of a claim in experiments.toml, given its experiment's runs and table."""
    if "above" in claim:
        return [outcome.difference(*pair, **claim.get("by", {})) for pair in claim["above"]]
    if "sooner" in claim:
        return [_sooner(outcome, *pair) for pair in claim["sooner"]]
    shares = {row["tag"]: row["learned"] for row in table}
    shares |= {"½": 0.5, "nouns": max(shares.get("NN", 0), shares.get("NNS", 0))}
    gaps = {f"{a} - {b}": shares[a] - shares[b] for a, b in claim["tags"] if {a, b} <= set(shares)}
    return [Difference(what, gap, gap, gap) for what, gap in gaps.items()] or [None]


def _sooner(outcome: Outcome, first: str, second: str) -> Difference | None:
    """With so few seeds, the interval is the whole range of differences. One seed gives none."""
    if any(len(outcome.results.get(setup, ())) < 2 for setup in (first, second)):
        return None
    early, late = ([run["best_epoch"] for run in outcome.results[s]] for s in (first, second))
    gaps = np.subtract.outer(late, early)
    what = f"epochs that {first} is ahead of {second}"
    return Difference(what, float(gaps.mean()), float(gaps.min()), float(gaps.max()))
