"""The numbers that turn what was measured into `support`.

`benchmarks/check_weights.py` chooses PHRASE and STATEMENT, and prints them in this form.
"""

from math import log, sqrt, tanh
from typing import NamedTuple

from skelsim.jobs.check.coverage import Coverage
from skelsim.results import Comparison

# A model's certainty counts up to this chance, so that it can't outweigh all else.
_SUREST = 0.99


class Signals(NamedTuple):
    """What `support` is weighed from, or the weight of each.

    near: the share of the claim's words that the evidence has, with part credit for like ones.
    quoted: 1 if the claim's letters are one run of the evidence's, and 0 if it is far from that.
    spliced: high if the claim joins quotations from places that lie apart.
    score: the model's similarity, 0-1.
    entails, contradicts: the model's log-odds.
    entails_reworded: those of entailment, times the share of the claim that is not quoted.
    """

    near: float
    quoted: float
    spliced: float
    score: float
    entails: float
    entails_reworded: float
    contradicts: float
    bias: float = 1.0


PHRASE = Signals(
    near=3.15,
    quoted=1.28,
    spliced=0.0,
    score=2.33,
    entails=0.21,
    entails_reworded=0.0,
    contradicts=0.0,
    bias=-1.6,
)
STATEMENT = Signals(
    near=0.0,
    quoted=0.95,
    spliced=-6.55,
    score=3.18,
    entails=0.32,
    entails_reworded=0.56,
    contradicts=-0.22,
    bias=-2.0,
)

# The least `entails` for a claim in the evidence's own words and order; for one in other words or
# another order; and for one that the words speak against, as a dropped "if" does.
ENTAILS_QUOTED = 0.1
ENTAILS_REWORDED = 0.5
ENTAILS_DOUBTED = 0.9
# A phrase of which the evidence has a smaller share than this counts as reworded.
LEAST_FOUND = 0.4


def signals(covered: Coverage, comparison: Comparison) -> Signals:
    entails = _log_odds(comparison.entails)
    return Signals(
        near=covered.near,
        # Any two texts match in about half their letters.
        quoted=max(2 * covered.letters - 1, 0) ** 2,
        spliced=sqrt(covered.scatter) * covered.pairs,
        score=comparison.score / 5,
        entails=entails,
        entails_reworded=entails * (1 - covered.pairs),
        contradicts=_log_odds(comparison.contradicts),
    )


def weighed(measured: Signals, weights: Signals) -> float:
    """The logistic function of the weighted sum: from 0 to 1."""
    total = sum(signal * weight for signal, weight in zip(measured, weights, strict=True))
    return 0.5 + 0.5 * tanh(total / 2)


def _log_odds(chance: float | None) -> float:
    chance = min(max(chance or 0, 1 - _SUREST), _SUREST)
    return log(chance / (1 - chance))
