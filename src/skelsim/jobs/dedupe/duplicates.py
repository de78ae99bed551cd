"""Finding the texts that repeat an earlier one.

Texts are taken in order. Each is compared with the kept texts nearest to it, the nearest first,
and is a duplicate of the first that the model calls the same. Otherwise it is kept.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, repeat

import numpy as np

from skelsim.jobs.copies import first_copies
from skelsim.jobs.nearest import Vectors, products
from skelsim.jobs.run import HERE, Run, batches, encoded, require_verdict
from skelsim.model import Model, ModelLike, as_model
from skelsim.model.texts import Texts, checked_texts

# Above the verdict's 0.5, because a wrong merge loses a row.
DEFAULT_THRESHOLD = 0.7
# The cosine that the nearest kept text needs in order to be compared, then the second nearest,
# and so on. A paraphrase with a low cosine is nearly always the nearest; rows from one template
# have thousands of neighbours, and comparing them all would take hours.
COSINE_FLOORS = (0.65, 0.75, 0.8, 0.85)
# With few texts there is time for a longer shortlist.
FEW_TEXTS = 5000
FEW_TEXTS_FLOORS = (0.55,) * 8
# Past this many kept texts, a graph is quicker than comparing every vector.
EXACT_ROWS = 200_000
_STEP_ROWS = 2048


@dataclass(frozen=True, slots=True)
class Duplicate:
    """The position of the kept text that this one repeats, and how they compare. None if kept."""

    duplicate_of: int | None = None
    score: float | None = None
    same: float | None = None


_KEPT = Duplicate()


@dataclass
class PairCache:
    """What has been computed about some texts, and holds at any threshold.

    texts: those to compare against, if any, then from `start` those to de-duplicate. "" is no text.
    judged: (score, same) by the positions of a text and an earlier one.
    """

    texts: list[str]
    start: int | None
    model: Model
    vectors: np.ndarray | None = None
    judged: dict[tuple[int, int], tuple[float, float]] = field(default_factory=dict)

    def judge(self, pairs: list[tuple[int, int]]) -> None:
        new = [pair for pair in pairs if pair not in self.judged]
        positions = iter(new)
        for batch in batches((self.texts[i], self.texts[j]) for i, j in new):
            for found in self.model.compare_many(*zip(*batch, strict=True), explain=False):
                self.judged[next(positions)] = found.score, found.same or 0.0


class Duplicates(list[Duplicate]):
    """One `Duplicate` for each text, in order."""

    def __init__(self, cache: PairCache, threshold: float, run: Run = HERE) -> None:
        require_verdict(cache.model, "dedupe", threshold)
        self.threshold, self._cache = threshold, cache
        super().__init__(_Pass(cache, threshold).over_all(run))

    def __repr__(self) -> str:
        return f"<skelsim.Duplicates: {len(self.kept):,} of {len(self):,} texts kept>"

    @property
    def kept(self) -> list[int]:
        """The positions of the texts that are nobody's duplicate."""
        return [i for i, found in enumerate(self) if found.duplicate_of is None]

    def with_threshold(self, threshold: float) -> "Duplicates":
        """The result at another threshold. No text is encoded again, and no pair judged twice."""
        return Duplicates(self._cache, threshold)


def dedupe(
    texts: Texts,
    model: ModelLike | None = None,
    *,
    against: Texts | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    run: Run = HERE,
) -> Duplicates:
    """For each text, the earlier, kept text with which its `same` is at least `threshold`.

    Args:
        texts: The texts, in the order in which they are taken.
        model: A loaded model, or anything that `load` takes; by default, "base".
        against: Look among these texts, and not among `texts`; the positions are then theirs.
        threshold: The `same` that makes a duplicate.
        run: Where the texts are encoded, and who hears of the progress.

    Raises:
        InputError: A text is empty or too long, or the model has no verdict.

    Example:
        >>> dedupe(["How do I pay?", "Where is my parcel?", "How can I pay?"]).kept
        [0, 1]
    """
    others = [] if against is None else checked_texts(against, "against")
    start = None if against is None else len(others)
    cache = PairCache(others + checked_texts(texts), start, as_model(model))
    return Duplicates(cache, threshold, run)


class _Pass:
    """One way through the texts, at one threshold."""

    def __init__(self, cache: PairCache, threshold: float) -> None:
        self._cache, self._threshold = cache, threshold
        self._within = cache.start is None
        few = len(cache.texts) - (cache.start or 0) <= FEW_TEXTS
        self._floors = FEW_TEXTS_FLOORS if few else COSINE_FLOORS
        self._kept = Vectors(cache.model.threads)
        self._found: dict[int, Duplicate] = {}

    def over_all(self, run: Run) -> list[Duplicate]:
        cache, start = self._cache, self._cache.start or 0
        firsts = first_copies(cache.texts)
        distinct = np.flatnonzero([i == first for i, first in enumerate(firsts)])
        if cache.vectors is None:
            texts = [cache.texts[i] for i in distinct]
            cache.vectors = encoded(texts, cache.model, run)
        given = int(np.searchsorted(distinct, start))
        self._keep(distinct[:given], cache.vectors[:given])
        for begin in range(given, len(distinct), _STEP_ROWS):
            step = slice(begin, begin + _STEP_ROWS)
            self._decide(distinct[step], cache.vectors[step])
            run.report("comparing", len(self._found), len(distinct) - given)
        return [self._answer(i, first) for i, first in islice(enumerate(firsts), start, None)]

    def _answer(self, position: int, first: int | None) -> Duplicate:
        """To the model, a copy is its first occurrence, so it matches whatever that matches."""
        if first is None:
            return _KEPT
        found = self._found.get(first)
        if found is None or (found is _KEPT and self._within and first != position):
            return Duplicate(first, 5.0, 1.0)
        return found

    def _keep(self, rows: np.ndarray, vectors: np.ndarray) -> None:
        self._kept.add(rows, vectors)
        while self._kept.blocks and (self._kept.graph or self._kept.unlinked > EXACT_ROWS):
            self._kept.link()

    def _decide(self, rows: np.ndarray, vectors: np.ndarray) -> None:
        """Decide a step's texts in rounds, so that the model gets its pairs in batches."""
        floor = min(self._floors)
        others, cosines = self._kept.nearest(vectors, len(self._floors), floor)
        if self._within:  # All near texts of this step count too, as they may yet be dropped.
            own = np.tril(products(vectors, vectors, self._kept.threads), -1)
            others = np.hstack([others, np.broadcast_to(rows, own.shape)])
            cosines = np.hstack([cosines, own])
        waiting = list(map(self._turns, rows.tolist(), others, cosines, repeat(rows[0])))
        while waiting:
            asked = [(turns, next(turns, None)) for turns in waiting]
            waiting = [turns for turns, pairs in asked if pairs is not None]
            self._cache.judge([pair for _, pairs in asked for pair in pairs or ()])
        if self._within:
            kept = [self._found[row] is _KEPT for row in rows.tolist()]
            self._keep(rows[kept], vectors[kept])

    def _turns(
        self, row: int, others: np.ndarray, cosines: np.ndarray, begin: int
    ) -> Iterator[list[tuple[int, int]]]:
        """Decide one text. It pauses with a pair to judge, or with none for an undecided text."""
        floors = list(self._floors)
        near = np.flatnonzero(cosines > np.float32(min(floors)))
        for place in near[np.argsort(-cosines[near], kind="stable")]:
            if not floors or cosines[place] <= floors[0]:
                break
            other = int(others[place])
            while other >= begin and other not in self._found:
                yield []
            if other < begin or self._found[other] is _KEPT:
                yield [(row, other)]
                score, same = self._cache.judged[row, other]
                if same >= self._threshold:
                    self._found[row] = Duplicate(other, score, same)
                    return
                floors.pop(0)
        self._found[row] = _KEPT
