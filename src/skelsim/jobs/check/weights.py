"""The numbers that turn what was measured into `support`.

`benchmarks/check_weights.py` chooses PHRASE and STATEMENT, and prints them in this form.
"""

from math import log, tanh
from typing import NamedTuple

from skelsim.jobs.check.coverage import Coverage
from skelsim.results import Comparison

# A model's certainty counts up to this chance, so that it can't outweigh all else.
_SUREST = 0.99


class Signals(NamedTuple):
    """What `support` is weighed from, or the weight of each.

    The first four are those of `Coverage`; `entails` and `contradicts` are the model's log-odds.
    """

    near: float
    pairs: float
    scatter: float
    letters: float
    entails: float
    contradicts: float
    bias: float = 1.0


PHRASE = Signals(near=4.3, pairs=0, scatter=0, letters=1.8, entails=0.1, contradicts=0, bias=-3.0)
STATEMENT = Signals(near=3, pairs=2, scatter=-4, letters=2.5, entails=0.5, contradicts=0, bias=-4.0)

# The least `entails` for a claim in the evidence's own words and order, and for any other.
ENTAILS_QUOTED = 0.1
ENTAILS_REWORDED = 0.5
# A phrase of which the evidence has a smaller share than this counts as reworded.
LEAST_FOUND = 0.4


def signals(covered: Coverage, comparison: Comparison) -> Signals:
    entails, contradicts = _log_odds(comparison.entails), _log_odds(comparison.contradicts)
    return Signals(
        covered.near, covered.pairs, covered.scatter, covered.letters, entails, contradicts
    )


def weighed(measured: Signals, weights: Signals) -> float:
    """The logistic function of the weighted sum: from 0 to 1."""
    total = sum(signal * weight for signal, weight in zip(measured, weights, strict=True))
    return 0.5 + 0.5 * tanh(total / 2)


def _log_odds(chance: float | None) -> float:
    chance = min(max(chance or 0, 1 - _SUREST), _SUREST)
    return log(chance / (1 - chance))
