"""Finding the texts that repeat an earlier one."""

from dataclasses import dataclass

from skelsim.jobs.dedupe.cache import PairCache
from skelsim.jobs.dedupe.shortlist import Shortlist, shortlist
from skelsim.jobs.dedupe.sieve import Sieve
from skelsim.jobs.run import HERE, Run, require_verdict
from skelsim.model import ModelLike, as_model
from skelsim.model.texts import Texts, checked_texts

# Above the verdict's 0.5, because a wrong merge loses a row.
DEFAULT_THRESHOLD = 0.7


@dataclass(frozen=True, slots=True)
class Duplicate:
    """The position of the kept text that this one repeats, and how they compare. None if kept."""

    duplicate_of: int | None = None
    score: float | None = None
    same: float | None = None


_KEPT = Duplicate()


class Duplicates(list[Duplicate]):
    """One `Duplicate` for each text, in order."""

    def __init__(
        self, cache: PairCache, threshold: float, run: Run, listed: Shortlist | None = None
    ) -> None:
        require_verdict(cache.model, "dedupe", threshold)
        self.threshold, self._cache = threshold, cache
        self._listed = listed or shortlist(cache, run)
        sieve = Sieve(cache, self._listed, threshold, run)
        self._closest = sieve.closest
        # To the model, a copy is its first occurrence, so it matches whatever that matches.
        for position, first in enumerate(self._listed.firsts[cache.start :], cache.start):
            if first in sieve.repeats:
                kept = sieve.repeats[first]
                self.append(Duplicate(kept, *cache.judged[first, kept]))
            elif first is not None and first < (position if cache.within else cache.start):
                self.append(Duplicate(first, 5.0, 1.0))
            else:
                self.append(_KEPT)

    def __repr__(self) -> str:
        return f"<skelsim.Duplicates: {len(self.kept):,} of {len(self):,} texts kept>"

    @property
    def kept(self) -> list[int]:
        """The positions of the texts that are nobody's duplicate."""
        return [i for i, found in enumerate(self) if found.duplicate_of is None]

    @property
    def near_misses(self) -> dict[int, Duplicate]:
        """For each kept text that the model was asked about, the text that came closest."""
        start, judged = self._cache.start, self._cache.judged
        return {
            text - start: Duplicate(other, *judged[text, other])
            for text, other in self._closest.items()
            if self[text - start] == _KEPT
        }

    def with_threshold(self, threshold: float, run: Run = HERE) -> "Duplicates":
        """The result at another threshold. No text is encoded again, and no pair judged twice."""
        return Duplicates(self._cache, threshold, run, self._listed)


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

    Examples:
        >>> dedupe(["How do I pay?", "Where is my parcel?", "How can I pay?"]).kept
        [0, 1]
    """
    others = None if against is None else checked_texts(against, "against")
    return Duplicates(PairCache(checked_texts(texts), others, as_model(model)), threshold, run)
