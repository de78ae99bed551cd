"""Splitting the groups that hold opposites, which a cosine takes for near copies."""

from collections import defaultdict
from collections.abc import Sequence
from sys import intern

import numpy as np

from skelsim.jobs.group.communities import Links
from skelsim.jobs.opposites import are_opposites
from skelsim.jobs.run import Run
from skelsim.model import Model
from skelsim.text.analysis import Text

Pair = tuple[int, int]

# The comparisons that a job gets, as so many and so many more a text. The lower of the two holds.
_FEW_TEXTS_RATION, _MANY_TEXTS_RATION = (300, 1), (5000, 0.08)
# A text with more distinct words than this takes longer, and so more of the ration.
_SENTENCE_WORDS = 20
# How far a text must lean to the opposite that leaves a group, to go with it: -1 to 1.
_LEANING = 0.6


class Opposites:
    """Which linked texts are opposites. Pairs that differ in the same words share a comparison."""

    def __init__(self, texts: Sequence[str], model: Model) -> None:
        self._texts, self._model = texts, model
        self._words = [frozenset(intern(t.keys[i]) for i in t.words) for t in map(Text, texts)]
        self._verdicts: dict[Pair, bool] = {}

    def within(self, labels: np.ndarray, links: Links, run: Run) -> list[Pair]:
        """Those that share a group. The pairs that differ least are compared first."""
        alike = self._by_difference(labels, links)
        new = [pairs[0] for pairs in alike if pairs[0] not in self._verdicts]
        asked = [(self._texts[a], self._texts[b]) for a, b in new]
        for done, verdict in enumerate(run.shared(_are_opposites, self._model, asked)):
            self._verdicts[new[done]] = verdict
            run.report("comparing", done + 1, len(new))
        return [pair for pairs in alike if self._verdicts[pairs[0]] for pair in pairs]

    def _by_difference(self, labels: np.ndarray, links: Links) -> list[list[Pair]]:
        words, count, inside = self._words, len(labels), labels[links.a] == labels[links.b]
        low, high = np.sort([links.a[inside], links.b[inside]], axis=0)
        pairs = np.stack(np.divmod(np.unique(low * count + high), count))
        differing = [len(words[a] ^ words[b]) for a, b in zip(*pairs.tolist(), strict=True)]
        ration = min(few + more * count for few, more in (_FEW_TEXTS_RATION, _MANY_TEXTS_RATION))
        alike: dict[tuple[int, frozenset[str]], list[Pair]] = defaultdict(list)
        for a, b in zip(*pairs[:, np.argsort(differing, kind="stable")], strict=True):
            # Texts that differ only in their words' order share one if their words are equal.
            sharing = alike[labels[a], words[a] ^ words[b] or words[a]]
            if not sharing:
                ration -= max(1, len(words[a]) / _SENTENCE_WORDS)
            sharing.append((a, b))
            if ration <= 0:
                break
        return list(alike.values())


def _are_opposites(model: Model, pairs: list[tuple[str, str]]) -> list[bool]:
    results = zip(pairs, model.compare_many(*zip(*pairs, strict=True)), strict=True)
    return [are_opposites(a, b, comparison, model) for (a, b), comparison in results]


def split(labels: np.ndarray, vectors: np.ndarray, opposites: Sequence[Pair]) -> np.ndarray:
    """Of two opposites in a group, the less central leaves, with the texts that lean to it."""
    labels, rivals = labels.copy(), defaultdict(list)
    for a, b in opposites:
        rivals[a].append(b)
        rivals[b].append(a)
    for unused, (stays, leaves) in enumerate(opposites, labels.max() + 1):
        if labels[stays] != labels[leaves]:
            continue
        members = np.flatnonzero(labels == labels[stays])
        leaning = vectors[members] @ (vectors[leaves] - vectors[stays])
        if leaning.sum() > 0:
            stays, leaves, leaning = leaves, stays, -leaning
        apart = max(1 - vectors[stays] @ vectors[leaves], 1e-4)
        # Vectors hardly tell the two sides apart, so what is known of each one's opposites counts.
        going = (leaning > _LEANING * apart) | np.isin(members, rivals[stays])
        labels[members[going & ~np.isin(members, rivals[leaves])]] = unused
    return labels
