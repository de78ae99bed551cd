"""Pairs of passages, and which of them kept their order."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple


class Pair(NamedTuple):
    """Consecutive sentences of the old version, and of the new one. Either may be none."""

    old: range
    new: range

    @classmethod
    def of(cls, old: int, new: int) -> "Pair":
        return cls(range(old, old + 1), range(new, new + 1))

    def through(self, other: "Pair") -> "Pair":
        """The smallest pair that holds both."""
        return Pair(_cover(self.old, other.old), _cover(self.new, other.new))

    def leads_to(self, other: "Pair") -> bool:
        """Whether the other starts, on both sides, where this one ends."""
        return (self.old.stop, self.new.stop) == (other.old.start, other.new.start)


def in_order(pairs: Iterable[Pair], weight: Callable[[Pair], int]) -> list[Pair]:
    """The heaviest choice of pairs that follow each other in both versions. The rest moved."""
    # The best chains so far, by where they end in the new version. A later end is heavier.
    ends: list[int] = [-1]
    totals: list[int] = [0]
    lasts: list[Pair | None] = [None]
    before: dict[Pair, Pair | None] = {}
    for pair in sorted(pairs, key=lambda pair: pair.old.start):
        place = bisect_left(ends, pair.new.start)
        before[pair] = lasts[place - 1]
        total = totals[place - 1] + weight(pair)
        beaten = slice(place, bisect_left(totals, total + 1, lo=place))
        ends[beaten], totals[beaten], lasts[beaten] = [pair.new.start], [total], [pair]
    chain = []
    last = lasts[-1]
    while last is not None:
        chain.append(last)
        last = before[last]
    return chain[::-1]


def gaps(chain: Sequence[Pair], whole: Pair) -> Iterator[Pair]:
    """What lies before, between and after pairs that are in order."""
    first = Pair.of(whole.old.start - 1, whole.new.start - 1)
    last = Pair.of(whole.old.stop, whole.new.stop)
    for above, below in pairwise([first, *chain, last]):
        if not above.leads_to(below):
            old = range(above.old.stop, below.old.start)
            yield Pair(old, range(above.new.stop, below.new.start))


def _cover(a: range, b: range) -> range:
    return range(min(a.start, b.start), max(a.stop, b.stop)) if a and b else a or b
