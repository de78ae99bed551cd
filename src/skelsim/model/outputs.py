"""From a batch of the network's outputs to each pair's Outcome."""

from collections.abc import Sequence
from math import tanh

from skelsim.config import Decisions
from skelsim.model.marks import find_marks, read_sides
from skelsim.model.outcome import SAME_FROM, Outcome
from skelsim.runtime.folder import Arrays
from skelsim.text.analysis import Text


def read_outcomes(
    outputs: Arrays, texts: Sequence[Text], decisions: Decisions, explain: bool
) -> list[Outcome]:
    """One outcome for each pair; with marks and links only if asked to `explain`."""
    outcomes = _figures(outputs, decisions)
    if not explain or "links" not in outputs:
        return outcomes
    sides = read_sides(outputs, texts)
    explained = []
    for score, same, chances, _, _ in outcomes:
        a, b = next(sides), next(sides)
        links = [(i, j) for i, j in enumerate(a.partners) if j >= 0 and b.partners[j] == i]
        marks = find_marks(a, b, score, decisions) if (same or 0) < SAME_FROM else []
        explained.append(Outcome(score, same, chances, marks, links))
    return explained


def _figures(outputs: Arrays, decisions: Decisions) -> list[Outcome]:
    scores = [min(max(5 * score, 0.0), 5.0) for score in outputs["score"].tolist()]
    if "same" in outputs:
        return list(map(Outcome, scores, map(_chance, outputs["same"].tolist())))
    if "entails" not in outputs:
        return list(map(Outcome, scores))
    found = []
    columns = (outputs[name].tolist() for name in ("entails", "contradicts", "values_clash"))
    for score, (ahead, back), logit, values_clash in zip(scores, *columns, strict=True):
        contradicts = _chance(logit)
        # Two unequal values in one place can't be the same, whatever the network says.
        left = (1 - contradicts) * (decisions.overruled_share if values_clash else 1)
        chances = _chance(ahead) * left, _chance(back) * left, contradicts
        found.append(Outcome(score, min(chances[:2]), chances))
    return found


def _chance(logit: float) -> float:
    return 0.5 + 0.5 * tanh(logit / 2)
