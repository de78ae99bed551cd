"""One way through the texts, at one threshold.

Texts are taken in order. Each is compared with the kept texts nearest to it, the nearest first,
and is a duplicate of the first that the model calls the same. Otherwise it is kept.
"""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter

import numpy as np

from skelsim.jobs.dedupe.cache import PairCache
from skelsim.jobs.dedupe.shortlist import Shortlist
from skelsim.jobs.dedupe.swaps import Refusals, swap_between
from skelsim.jobs.run import Run

# A pair with more doubt than this is compared only while the ration lasts: so many refusals for
# any job, and so many more for each text. Without one, the pairs would grow faster than the texts.
_PLAIN_DOUBT = 0.45
FIRST_REFUSALS, REFUSALS_A_TEXT = 4000, 0.26
_SAMPLE_EVERY, _SAMPLE_PAIRS = 32, 64
_STEP_ROWS = 4096

Pair = tuple[int, int]


class Sieve:
    """Texts go by their positions in the cache.

    repeats: for each duplicate, the kept text that it repeats.
    closest: for each text that was compared, the kept text with the highest `same`.
    """

    def __init__(self, cache: PairCache, listed: Shortlist, threshold: float, run: Run) -> None:
        self._cache, self._threshold, self._run = cache, threshold, run
        self.repeats: dict[int, int] = {}
        self.closest: dict[int, int] = {}
        self._refusals, self._undecided = Refusals(), set[int]()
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
        # The plain pairs are all compared, and may take half of it.
        ration -= min(len(listed.doubts) - len(doubtful), ration / 2)
        if len(doubtful) <= ration:
            return np.inf
        sample = doubtful[np.argsort(listed.doubts[doubtful], kind="stable")][::_SAMPLE_EVERY]
        for part in np.split(sample, range(_SAMPLE_PAIRS, len(sample), _SAMPLE_PAIRS)):
            pairs = list(map(tuple, listed.pairs[part].tolist()))
            self._judge(pairs, "sampling")
            for pair, doubt in zip(pairs, listed.doubts[part], strict=True):
                ration -= _SAMPLE_EVERY * (self._same(*pair) < self._threshold)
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
            swap = swap_between(self._cache.texts[text], self._cache.texts[kept])
            if kept in tried or self._refusals.settle(swap, self._threshold):
                continue
            yield [(text, kept)]
            tried[kept] = self._same(text, kept)
            self._refusals.note(swap, tried[kept])
            self.closest[text] = max(tried, key=tried.__getitem__)
            if tried[kept] >= self._threshold:
                self.repeats[text] = kept
                break
        self._undecided.remove(text)

    def _judge(self, pairs: list[Pair], stage: str) -> None:
        for _ in self._cache.judge(pairs, self._run):
            self._done += 1
            self._run.report(stage, self._done, self._total)

    def _same(self, text: int, other: int) -> float:
        return self._cache.judged[text, other][1]
