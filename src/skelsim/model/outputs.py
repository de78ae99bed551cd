"""From a batch of the network's outputs to each pair's Outcome."""

from collections.abc import Sequence

import numpy as np

from skelsim.config import Decisions
from skelsim.model.marks import Differences
from skelsim.model.outcome import SAME_FROM, Chances, Outcome
from skelsim.runtime.arrays import Keys
from skelsim.runtime.folder import Arrays


def read_outcomes(
    outputs: Arrays, sides: Sequence[Keys], decisions: Decisions, explain: bool
) -> list[Outcome]:
    """One outcome for each pair; with marks and links only if asked to `explain`."""
    outcomes = _figures(outputs, decisions)
    if not explain or "links" not in outputs:
        return outcomes
    differences = Differences(outputs, sides, decisions)
    explained = []
    for pair, (score, same, chances, _, _) in enumerate(outcomes):
        ahead, back = differences.partners[2 * pair : 2 * pair + 2]
        links = [(i, j) for i, j in enumerate(ahead) if j >= 0 and back[j] == i]
        marks = differences.marks(pair, score) if (same or 0) < SAME_FROM else []
        explained.append(Outcome(score, same, chances, marks, links))
    return explained


def _figures(outputs: Arrays, decisions: Decisions) -> list[Outcome]:
    scores = (5 * outputs["score"].astype(float)).clip(0, 5).tolist()
    if "same" in outputs:
        return list(map(Outcome, scores, _chance(outputs["same"]).tolist()))
    if "entails" not in outputs:
        return list(map(Outcome, scores))
    contradicts = _chance(outputs["contradicts"])
    # Two unequal values in one place can't be the same, whatever the network says.
    left = (1 - contradicts) * np.where(outputs["values_clash"], decisions.overruled_share, 1)
    entails = _chance(outputs["entails"]) * left[:, None]
    chances = map(Chances, *entails.T.tolist(), contradicts.tolist())
    return list(map(Outcome, scores, entails.min(1).tolist(), chances))


def _chance(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits.astype(float) / 2)
