"""One way through the texts, at one threshold.

Texts are taken in order. Each is compared with the kept texts nearest to it, the nearest first,
and is a duplicate of the first that the model calls the same. Otherwise it is kept.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from skelsim.jobs.dedupe.cache import PairCache
from skelsim.jobs.dedupe.shortlist import Shortlist
from skelsim.jobs.run import Run
from skelsim.model import Model

# A pair with more doubt than this is compared only while the ration lasts: so many refusals for
# any job, and so many more for each text. Without one, the pairs would grow faster than the texts.
_PLAIN_DOUBT = 0.45
FIRST_REFUSALS, REFUSALS_A_TEXT = 4000, 0.26
_SAMPLE_EVERY, _SAMPLE_PAIRS = 32, 64
_STEP_ROWS = 4096
# Rows of one template repeat a few swaps, such as "a red shirt" for "a blue shirt", endlessly. One
# that the model has found this clearly different this often, and never doubted, is not asked again.
_CLEARLY_DIFFERENT, _ENOUGH_REFUSALS = 0.05, 3

Pair = tuple[int, int]
Swap = frozenset[tuple[str, ...]]


class Sieve:
    """Texts go by their positions in the cache.

    repeats: for each duplicate, the kept text that it repeats.
    closest: for each text that was compared, the kept text with the highest `same`.
    """

    def __init__(self, cache: PairCache, listed: Shortlist, threshold: float, run: Run) -> None:
        self._cache, self._threshold, self._run = cache, threshold, run
        self.repeats: dict[int, int] = {}
        self.closest: dict[int, int] = {}
        self._refusals, self._undecided = defaultdict[Swap, float](float), set[int]()
        self._done, self._total = 0, len(listed.pairs)
        pairs = listed.pairs[listed.doubts <= self._most_doubt(listed)]
        self._done, self._total = 0, len(pairs)
        in_order = groupby(pairs[np.argsort(pairs[:, 0], kind="stable")].tolist(), itemgetter(0))
        candidates = ((text, [other for _, other in own]) for text, own in in_order)
        while step := dict(islice(candidates, _STEP_ROWS)):
            done = self._done + sum(map(len, step.values()))
            self._decide(step)
            self._done = done
            run.report("comparing", done, self._total)

    def _most_doubt(self, listed: Shortlist) -> float:
        """Where the ration would run out, by a sample of the doubtful pairs in rising order."""
        ration = FIRST_REFUSALS + REFUSALS_A_TEXT * len(self._cache.vectors)
        doubtful = np.flatnonzero(listed.doubts > _PLAIN_DOUBT)
        # The plain pairs are all compared. In a large file, they may take nearly half of it.
        ration -= min(len(listed.doubts) - len(doubtful), max(ration / 2 - FIRST_REFUSALS, 0))
        if len(doubtful) <= ration:
            return np.inf
        sample = doubtful[np.argsort(listed.doubts[doubtful], kind="stable")][::_SAMPLE_EVERY]
        for part in np.split(sample, range(_SAMPLE_PAIRS, len(sample), _SAMPLE_PAIRS)):
            pairs = list(map(tuple, listed.pairs[part].tolist()))
            self._judge(pairs, "sampling")
            for pair, doubt in zip(pairs, listed.doubts[part], strict=True):
                ration -= _SAMPLE_EVERY * (self._cache.judged[pair][1] < self._threshold)
                if ration < 0:
                    return doubt
        return np.inf

    def _decide(self, candidates: dict[int, list[int]]) -> None:
        """Decide a step's texts in rounds, so that the model gets its pairs in batches."""
        self._undecided = set(candidates)
        waiting = [self._turns(text, others) for text, others in candidates.items()]
        while waiting:
            asked = [(turns, next(turns, None)) for turns in waiting]
            waiting = [turns for turns, pairs in asked if pairs is not None]
            self._judge([pair for _, pairs in asked for pair in pairs or ()], "comparing")

    def _turns(self, text: int, others: list[int]) -> Iterator[list[Pair]]:
        """Decide one text. It pauses with a pair to judge, or with none for an undecided text."""
        tried: dict[int, float] = {}
        for other in others:
            while other in self._undecided:
                yield []
            kept = self.repeats.get(other, other)
            swap = _swap_between(self._cache.texts[text], self._cache.texts[kept])
            if kept in tried or self._refusals[swap] >= _ENOUGH_REFUSALS:
                continue
            yield [(text, kept)]
            same = tried[kept] = self._cache.judged[text, kept][1]
            # One doubt outweighs any number of refusals.
            self._refusals[swap] += 1 if same < _CLEARLY_DIFFERENT <= self._threshold else -np.inf
            self.closest[text] = max(tried, key=tried.__getitem__)
            if same >= self._threshold:
                self.repeats[text] = kept
                break
        self._undecided.remove(text)

    def _judge(self, pairs: list[Pair], stage: str) -> None:
        """Compare those of the pairs that the cache lacks."""
        cache = self._cache
        new = [pair for pair in pairs if pair not in cache.judged]
        texts = [(cache.texts[i], cache.texts[j]) for i, j in new]
        for pair, found in zip(new, self._run.shared(_judged, cache.model, texts), strict=True):
            cache.judged[pair] = found
            self._done += 1
            self._run.report(stage, self._done, self._total)


def _judged(model: Model, pairs: list[tuple[str, str]]) -> list[tuple[float, float]]:
    results = model.compare_many(*zip(*pairs, strict=True), explain=False)
    return [(found.score, found.same or 0.0) for found in results]


def _swap_between(a: str, b: str) -> Swap:
    """What is left of each text without their common start and end, but for one word of each."""
    words_a, words_b = a.split(), b.split()
    start = Prefix.similarity(words_a, words_b)
    end = Postfix.similarity(words_a[start:], words_b[start:])
    first, cut = max(start - 1, 0), max(end - 1, 0)
    return frozenset(tuple(words[first : len(words) - cut]) for words in (words_a, words_b))
