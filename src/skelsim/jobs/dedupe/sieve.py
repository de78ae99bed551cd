"""One way through the texts, at one threshold.

Texts are taken in order. Each is compared with the kept texts nearest to it, the nearest first,
and is a duplicate of the first that the model calls the same. Otherwise it is kept.
"""

from collections.abc import Iterator

import numpy as np

from skelsim.jobs.dedupe.cache import PairCache
from skelsim.jobs.dedupe.swaps import Refusals, one_word_apart, swap_between
from skelsim.jobs.dedupe.templates import Templates
from skelsim.jobs.nearest import Vectors, products
from skelsim.jobs.run import Run

# The cosine that the nearest kept text needs in order to be compared, then the second nearest,
# and so on. A paraphrase with a low cosine is nearly always the nearest.
COSINE_FLOORS = (0.65, 0.75, 0.8, 0.85)
# With few texts there is time for a longer shortlist.
FEW_TEXTS = 5000
FEW_TEXTS_FLOORS = (0.4, *(0.55,) * 7)
# In a short text, one synonym can halve the cosine, so texts one word apart have their own tries.
SWAP_FLOORS = (0.25, 0.35)
# Past this many kept texts, a graph is quicker than comparing every vector.
EXACT_ROWS = 200_000
_STEP_ROWS = 2048

Pair = tuple[int, int]
Neighbours = tuple[np.ndarray, np.ndarray]


class Sieve:
    """`rows`: the distinct texts' positions in the cache. Here, they are numbered from 0."""

    def __init__(self, cache: PairCache, rows: np.ndarray, threshold: float) -> None:
        self._cache, self._rows, self._threshold = cache, rows.tolist(), threshold
        self._texts = [cache.texts[row] for row in self._rows]
        self._within = cache.start is None
        self._given = int(np.searchsorted(rows, cache.start or 0))
        few = len(cache.texts) - (cache.start or 0) <= FEW_TEXTS
        self._floors = FEW_TEXTS_FLOORS if few else COSINE_FLOORS
        self._templates, self._refusals = Templates(self._texts), Refusals()
        self._kept = Vectors(cache.model.threads)
        # For each text that is decided, the one that it repeats, or itself.
        self._repeats = {text: text for text in range(self._given)}

    def duplicates(self, run: Run) -> dict[int, int]:
        """For each duplicate's position in the cache, that of the kept text which it repeats."""
        self._cache.encode(self._texts, run)
        count, swaps = len(self._texts), self._swaps()
        self._keep(np.arange(self._given))
        for begin in range(self._given, count, _STEP_ROWS):
            self._decide(np.arange(begin, min(begin + _STEP_ROWS, count)), swaps)
            run.report("comparing", len(self._repeats) - self._given, count - self._given)
        return {self._rows[a]: self._rows[b] for a, b in self._repeats.items() if a != b}

    def _swaps(self) -> dict[int, Neighbours]:
        """For a text, the earlier ones that are one word apart, and their cosines."""
        later, earlier = one_word_apart(self._texts)
        possible = ~self._templates.clash(later, earlier)
        if not self._within:
            possible &= earlier < self._given
        order = np.argsort(later[possible], kind="stable")
        later, earlier = later[possible][order], earlier[possible][order]
        texts, starts = np.unique(later, return_index=True)
        vectors = self._cache.vectors
        mates = zip(texts.tolist(), np.split(earlier, starts[1:]), strict=False)
        return {text: (others, vectors[others] @ vectors[text]) for text, others in mates}

    def _keep(self, texts: np.ndarray) -> None:
        self._kept.add(texts, self._cache.vectors[texts])
        while self._kept.blocks and (self._kept.graph or self._kept.unlinked > EXACT_ROWS):
            self._kept.link()

    def _decide(self, step: np.ndarray, swaps: dict[int, Neighbours]) -> None:
        """Decide a step's texts in rounds, so that the model gets its pairs in batches."""
        neighbours = zip(step.tolist(), self._neighbours(step), strict=True)
        waiting = [self._turns(text, near, swaps.get(text)) for text, near in neighbours]
        while waiting:
            asked = [(turns, next(turns, None)) for turns in waiting]
            waiting = [turns for turns, pairs in asked if pairs is not None]
            self._cache.judge([pair for _, pairs in asked for pair in pairs or ()])
        if self._within:
            self._keep(step[[self._repeats[text] == text for text in step.tolist()]])

    def _neighbours(self, step: np.ndarray) -> Iterator[Neighbours]:
        """The nearest kept texts, and all near ones of this step, as those may yet be dropped."""
        vectors, floor = self._cache.vectors[step], np.float32(min(self._floors))

        def barred(others: np.ndarray) -> np.ndarray:
            return self._templates.clash(step[:, None], others)

        others, cosines = self._kept.nearest(vectors, len(self._floors), float(floor), barred)
        if self._within:
            own = np.tril(products(vectors, vectors, self._kept.threads), -1)
            own[barred(step[None])] = 0
            others = np.hstack([others, np.broadcast_to(step, own.shape)])
            cosines = np.hstack([cosines, own])
        for other, cosine in zip(others, cosines, strict=True):
            near = np.flatnonzero(cosine > floor)
            yield other[near], cosine[near]

    def _turns(
        self, text: int, near: Neighbours, swapped: Neighbours | None
    ) -> Iterator[list[Pair]]:
        """Decide one text. It pauses with a pair to judge, or with none for an undecided text."""
        tried: set[int] = set()
        for neighbours, floors in ((near, self._floors), (swapped, SWAP_FLOORS)):
            used = 0
            for other, cosine in _nearest_first(neighbours):
                if used == len(floors) or cosine <= floors[used]:
                    break
                while other not in self._repeats:
                    yield []
                if self._repeats[other] != other:
                    continue
                used += 1
                swap = swap_between(self._texts[text], self._texts[other])
                if other in tried or self._refusals.settle(swap, self._threshold):
                    continue
                tried.add(other)
                pair = self._rows[text], self._rows[other]
                yield [pair]
                _, same = self._cache.judged[pair]
                self._refusals.note(swap, same)
                if same >= self._threshold:
                    self._repeats[text] = other
                    return
        self._repeats[text] = text


def _nearest_first(neighbours: Neighbours | None) -> Iterator[tuple[int, float]]:
    if neighbours is not None and len(neighbours[0]):
        others, cosines = neighbours
        for place in np.argsort(-cosines, kind="stable"):
            yield int(others[place]), float(cosines[place])
