"""Finding the texts that repeat an earlier one.

Texts are taken in order. Each is compared with the kept texts nearest to it, the nearest first,
and is a duplicate of the first that the model calls the same. Otherwise it is kept.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, overload

import numpy as np

from skelsim.jobs.nearest import Vectors, products
from skelsim.jobs.running import HERE, Run, batches, encoded, require_verdict
from skelsim.model import Model, ModelLike, as_model
from skelsim.model.texts import Texts, checked_texts
from skelsim.text.words import word_keys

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
class Evidence:
    """What has been computed about some texts, and holds at any threshold.

    texts: those to compare against, then those to de-duplicate, from `start`. "" is no text.
    judged: (score, same) by the positions of a text and an earlier one.
    """

    texts: list[str]
    start: int | None
    model: Model
    vectors: np.ndarray | None = None
    judged: dict[tuple[int, int], tuple[float, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, texts: list[str], against: list[str] | None, model: Model) -> "Evidence":
        if against is None:
            return cls(texts, None, model)
        return cls(against + texts, len(against), model)

    def judge(self, pairs: list[tuple[int, int]]) -> None:
        new = [pair for pair in pairs if pair not in self.judged]
        positions = iter(new)
        for batch in batches((self.texts[i], self.texts[j]) for i, j in new):
            for found in self.model.compare_many(*zip(*batch, strict=True), explain=False):
                self.judged[next(positions)] = found.score, found.same or 0.0


class Duplicates(Sequence[Duplicate]):
    """One `Duplicate` for each text, in order."""

    def __init__(self, evidence: Evidence, threshold: float, run: Run = HERE) -> None:
        require_verdict(evidence.model, "dedupe", threshold)
        self.threshold, self._evidence = threshold, evidence
        self._found = _Pass(evidence, threshold).over_all(run)

    def __len__(self) -> int:
        return len(self._found)

    @overload
    def __getitem__(self, position: int) -> Duplicate: ...
    @overload
    def __getitem__(self, position: slice) -> list[Duplicate]: ...
    def __getitem__(self, position: Any) -> Any:
        return self._found[position]

    def __repr__(self) -> str:
        return f"<skelsim.Duplicates: {len(self.kept):,} of {len(self):,} texts kept>"

    @property
    def kept(self) -> list[int]:
        """The positions of the texts that are nobody's duplicate."""
        return [i for i, found in enumerate(self._found) if found.duplicate_of is None]

    def with_threshold(self, threshold: float) -> "Duplicates":
        """The result at another threshold. No text is encoded again, and no pair judged twice."""
        return Duplicates(self._evidence, threshold)


def dedupe(
    texts: Texts,
    model: ModelLike | None = None,
    *,
    against: Texts | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    run: Run = HERE,
) -> Duplicates:
    """For each text, the earlier, kept text with which its `same` is at least `threshold`.

    against: look among these texts, and not among `texts`; the positions are then theirs.
    """
    others = None if against is None else checked_texts(against, "against")
    return Duplicates(Evidence.of(checked_texts(texts), others, as_model(model)), threshold, run)


class _Pass:
    """One way through the texts, at one threshold."""

    def __init__(self, evidence: Evidence, threshold: float) -> None:
        self._evidence, self._threshold = evidence, threshold
        self._within = evidence.start is None
        few = len(evidence.texts) - (evidence.start or 0) <= FEW_TEXTS
        self._floors = FEW_TEXTS_FLOORS if few else COSINE_FLOORS
        self._kept = Vectors(evidence.model.threads)
        self._found: dict[int, Duplicate] = {}

    def over_all(self, run: Run) -> list[Duplicate]:
        evidence, start = self._evidence, self._evidence.start or 0
        firsts = _first_copies(evidence.texts)
        distinct = np.flatnonzero([i == first for i, first in enumerate(firsts)])
        if evidence.vectors is None:
            texts = [evidence.texts[i] for i in distinct]
            evidence.vectors = encoded(texts, evidence.model, run)
        given = int(np.searchsorted(distinct, start))
        self._keep(distinct[:given], evidence.vectors[:given])
        for begin in range(given, len(distinct), _STEP_ROWS):
            step = slice(begin, begin + _STEP_ROWS)
            self._decide(distinct[step], evidence.vectors[step])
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
        waiting = dict(zip(rows.tolist(), self._candidates(rows, vectors), strict=True))
        begin = int(rows[0])
        while waiting:
            needed = []
            for row, candidates in list(waiting.items()):
                outcome = self._outcome(row, candidates, begin)
                if isinstance(outcome, Duplicate):
                    self._found[row] = outcome
                    del waiting[row]
                elif outcome is not None:
                    needed.append((row, outcome))
            self._evidence.judge(needed)
        if self._within:
            kept = [self._found[row] is _KEPT for row in rows.tolist()]
            self._keep(rows[kept], vectors[kept])

    def _outcome(self, row: int, candidates: "_Candidates", begin: int) -> Duplicate | int | None:
        """The decision; or the text to compare with next; or None while that one is undecided."""
        while (other := candidates.next()) is not None:
            state = self._found.get(other) if other >= begin else _KEPT
            if state is None:
                return None
            if state is _KEPT:
                if (judged := self._evidence.judged.get((row, other))) is None:
                    return other
                if judged[1] >= self._threshold:
                    return Duplicate(other, *judged)
            candidates.advance(compared=state is _KEPT)
        return _KEPT

    def _candidates(self, rows: np.ndarray, vectors: np.ndarray) -> Iterator["_Candidates"]:
        """The nearest kept texts, and all near ones of this step, as those may yet be dropped."""
        floor = min(self._floors)
        others, cosines = self._kept.nearest(vectors, len(self._floors), floor)
        if self._within:
            own = np.tril(products(vectors, vectors, self._kept.threads), -1)
            others = np.hstack([others, np.broadcast_to(rows, own.shape)])
            cosines = np.hstack([cosines, own])
        for other, cosine in zip(others, cosines, strict=True):
            near = np.flatnonzero(cosine > np.float32(floor))
            near = near[np.argsort(-cosine[near], kind="stable")]
            yield _Candidates(other[near], cosine[near], self._floors)


@dataclass(slots=True)
class _Candidates:
    """A text's neighbours, the nearest first, and how far it has got through them."""

    rows: np.ndarray
    cosines: np.ndarray
    floors: tuple[float, ...]
    place: int = 0
    compared: int = 0

    def next(self) -> int | None:
        left = self.place < len(self.rows) and self.compared < len(self.floors)
        if left and self.cosines[self.place] > self.floors[self.compared]:
            return int(self.rows[self.place])
        return None

    def advance(self, *, compared: bool) -> None:
        self.place, self.compared = self.place + 1, self.compared + compared


def _first_copies(texts: list[str]) -> list[int | None]:
    """For each text, the first with the same words, whatever their case, form and spacing."""
    first: dict[str, int] = {}
    return [
        first.setdefault(" ".join(word_keys(text)), i) if text else None
        for i, text in enumerate(texts)
    ]
