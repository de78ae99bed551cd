"""Aligning a claim with a passage, and measuring how much of the claim that covers."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz

from skelsim.jobs.check.claims import Claim
from skelsim.jobs.check.matching.likeness import Terms, likeness, respelled
from skelsim.jobs.check.matching.source import Passage
from skelsim.jobs.check.matching.wording import Wording

# Costs are in units of a word's weight, which is about 1 for a noun. Leaving a word out costs its
# weight; a jump costs _SKIP times the log of the weight that it passes over.
_SKIP = 0.3
_BACKWARDS = 0.6
_OTHER_SENTENCE = 1.0
# Words that are less alike than this are not aligned.
_ALIKE = 0.6


@dataclass(frozen=True)
class Coverage:
    """How much of a claim a passage has. Shares are of the claim's weight, from 0 to 1.

    found: the share whose words the passage has, in any spelling.
    near: the same, with part credit for words that are alike.
    pairs: the share of the claim's pairs of neighbouring words that are neighbours there too.
    scatter: the cost of reading those words off the passage in the claim's order.
    letters: how well the claim's letters match the best run of the passage's.
    missing: the positions of the claim's words that the passage lacks.
    links: for each position of the claim that has one, its partner in the passage.
    """

    found: float
    near: float
    pairs: float
    scatter: float
    letters: float
    missing: list[int]
    links: dict[int, int]


def coverage(sought: Claim, passage: Passage, evidence: Terms) -> Coverage:
    """`evidence` holds the passage's words."""
    claim, terms = sought.wording, sought.terms
    firm, soft = likeness(claim, passage.wording, (terms, evidence))
    weights = terms.weights / terms.weights.sum()
    # A word that is there itself can't settle for one like it, or "tenant" would for "landlord".
    alike = np.where(firm.any(1, keepdims=True), firm, soft * (soft >= _ALIKE))
    jumps = _jump_costs(passage, evidence.weights)
    cost, path = _cheapest_path(terms.weights, alike, jumps)
    unavoidable = terms.weights @ (1 - alike.max(1))
    links = {}
    for row, column in enumerate(path):
        if column < 0 and firm[row].any() and claim.is_content(claim.words[row]):
            column = firm[row].argmax()
        if column >= 0:
            links[claim.words[row]] = passage.wording.words[column]
    follows = (firm[:-1, :-1] & firm[1:, 1:]).any(1)
    spelled = Wording(respelled(passage.wording, claim)) if claim.values else passage.wording
    return Coverage(
        found=float(weights @ firm.any(1)),
        near=float(weights @ soft.max(1)),
        pairs=float(follows.mean() if len(follows) else firm.any()),
        scatter=float(max(cost - unavoidable, 0) / terms.weights.sum()),
        letters=fuzz.partial_ratio("".join(terms.keys), "".join(spelled.word_keys)) / 100,
        missing=[claim.words[row] for row in np.flatnonzero(~firm.any(1))],
        links=links,
    )


def _jump_costs(passage: Passage, weights: np.ndarray) -> np.ndarray:
    """(words, words): the cost of reading the column's word right after the row's."""
    words = passage.wording.words
    before = weights.cumsum() - weights
    ahead = before[None, :] - (before + weights)[:, None]
    forwards = np.triu(np.ones_like(ahead, bool), 1)
    passed = np.where(forwards, ahead, ahead.T).clip(0)
    costs = _SKIP * np.log1p(passed) + _BACKWARDS * ~forwards
    # Both words of "5 kg" stand for the one of "5000g".
    np.fill_diagonal(costs, 0)
    subject = np.array([passage.subject_at(position) for position in words])
    return costs + _OTHER_SENTENCE * (subject[:, None] != subject[None, :])


def _cheapest_path(
    weights: np.ndarray, alike: np.ndarray, jumps: np.ndarray
) -> tuple[float, list[int]]:
    """Viterbi's algorithm: the least cost, and each claim word's column, or -1 for none.

    The state is the column that was read last; the extra one is the start, from which any is free.
    """
    jumps = np.vstack([jumps, np.zeros(len(jumps))])
    costs = np.append(np.full(jumps.shape[1], np.inf), 0)
    came_from = np.full((len(weights), len(costs)), -1)
    for row, weight in enumerate(weights):
        columns = np.flatnonzero(alike[row])
        arrivals = costs[:, None] + jumps[:, columns]
        linked = arrivals.min(0) + weight * (1 - alike[row, columns])
        costs = costs + weight
        better = linked <= costs[columns]
        costs[columns[better]] = linked[better]
        came_from[row, columns[better]] = arrivals.argmin(0)[better]
    state, path = int(costs.argmin()), []
    for steps in came_from[::-1]:
        path.append(state if steps[state] >= 0 else -1)
        state = int(steps[state]) if steps[state] >= 0 else state
    return float(costs.min()), path[::-1]
