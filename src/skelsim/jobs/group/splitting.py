"""Splitting the groups that hold opposites, which a cosine takes for near copies."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from skelsim.jobs.group.communities import Links
from skelsim.jobs.opposites import are_opposites, word_set
from skelsim.jobs.run import Run, compared
from skelsim.model import Model

Pair = tuple[int, int]

# The comparisons that a job gets: a few for any job, more for each text, and a limit.
_FIRST_COMPARISONS, _COMPARISONS_A_TEXT, _MOST_COMPARISONS = 300, 1, 30_000
# How far a text must lean to the opposite that leaves a group, to go with it: -1 to 1.
_LEANING = 0.6


def opposite_pairs(
    texts: Sequence[str], labels: np.ndarray, links: Links, model: Model, run: Run
) -> list[Pair]:
    """The neighbours within a group that are opposites.

    Pairs that differ in the same words share one comparison. Those that differ least come first.
    """
    inside = labels[links.a] == labels[links.b]
    pairs = np.unique(np.sort([links.a[inside], links.b[inside]], axis=0), axis=1)
    words = [word_set(text) for text in texts]
    differing = [len(words[a] ^ words[b]) for a, b in zip(*pairs.tolist(), strict=True)]
    allowed = min(_FIRST_COMPARISONS + _COMPARISONS_A_TEXT * len(texts), _MOST_COMPARISONS)
    by_difference: dict[tuple[int, frozenset[str]], list[Pair]] = defaultdict(list)
    for a, b in zip(*pairs[:, np.argsort(differing, kind="stable")].tolist(), strict=True):
        # Texts that differ only in their words' order share a comparison if their words are equal.
        by_difference[labels[a], words[a] ^ words[b] or words[a]].append((a, b))
        if len(by_difference) == allowed:
            break
    alike = list(by_difference.values())
    asked = [(texts[a], texts[b]) for (a, b), *_ in alike]
    verdicts = []
    for pair, comparison in zip(asked, compared(asked, model), strict=True):
        verdicts.append(are_opposites(*pair, comparison, model))
        run.report("comparing", len(verdicts), len(asked))
    return [pair for same, found in zip(alike, verdicts, strict=True) if found for pair in same]


def split(labels: np.ndarray, vectors: np.ndarray, opposites: Sequence[Pair]) -> np.ndarray:
    """Of two opposites in a group, the less central leaves, with the texts that lean to it."""
    labels, unused = labels.copy(), labels.max() + 1
    for stays, leaves in opposites:
        if labels[stays] != labels[leaves]:
            continue
        members = np.flatnonzero(labels == labels[stays])
        leaning = vectors[members] @ (vectors[leaves] - vectors[stays])
        if leaning.sum() > 0:
            stays, leaves, leaning = leaves, stays, -leaning
        apart = max(1 - vectors[stays] @ vectors[leaves], 1e-4)
        labels[members[leaning > _LEANING * apart]] = labels[leaves] = unused
        unused += 1
    return labels
