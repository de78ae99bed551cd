"""Pairing the sentences that both versions have word for word. No model takes part."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence

from rapidfuzz.distance import Indel

from skelsim.jobs.diff.order import Pair, gaps
from skelsim.jobs.diff.version import Version
from skelsim.text.words import word_keys

# A sentence that stays in its place and keeps this share of its words was edited there.
_EDITED_IN_PLACE = 0.7
_LONGEST_RUN_IN_PLACE = 3


def twins(old: Version, new: Version) -> list[Pair]:
    """Equal sentences: first those in order, then those that moved.

    A sentence that was edited where it stands pairs there, even if it now equals one elsewhere:
    when two fees change places, two clauses changed, and none moved.
    """
    whole = Pair(range(len(old)), range(len(new)))
    placed_old, placed_new = (list(zip(v.headings, v.wordings, strict=True)) for v in (old, new))
    found = _common(placed_old, placed_new, whole)
    for gap in list(gaps(found, whole)):
        found += _common(old.wordings, new.wordings, gap)
    found.sort(key=lambda pair: pair.old.start)
    open_gaps = []
    shared = set(old.wordings) & set(new.wordings)
    for gap in list(gaps(found, whole)):
        if old.text(gap.old) == new.text(gap.new):
            # Only the line breaks differ.
            found.append(gap)
        elif _has_twins(old, new, gap, shared) and _edited_in_place(old, new, gap):
            found += map(Pair.of, gap.old, gap.new)
        else:
            open_gaps.append(gap)
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for j in (j for gap in open_gaps for j in gap.new):
        waiting[new.wordings[j]].append(j)
    for i in (i for gap in open_gaps for i in gap.old):
        if waiting[old.wordings[i]]:
            found.append(Pair.of(i, waiting[old.wordings[i]].popleft()))
    return found


def _common(old: Sequence[Hashable], new: Sequence[Hashable], within: Pair) -> list[Pair]:
    """A longest common subsequence."""
    # Numbered, since rapidfuzz compares other items by their hashes.
    numbers: dict[Hashable, int] = {}
    a = [numbers.setdefault(old[i], len(numbers)) for i in within.old]
    b = [numbers.setdefault(new[j], len(numbers)) for j in within.new]
    return [
        Pair.of(within.old[run.a + step], within.new[run.b + step])
        for run in Indel.opcodes(a, b).as_matching_blocks()
        for step in range(run.size)
    ]


def _has_twins(old: Version, new: Version, gap: Pair, shared: set[str]) -> bool:
    wordings = [old.wordings[i] for i in gap.old] + [new.wordings[j] for j in gap.new]
    return not shared.isdisjoint(wordings)


def _edited_in_place(old: Version, new: Version, gap: Pair) -> bool:
    if not len(gap.old) == len(gap.new) <= _LONGEST_RUN_IN_PLACE:
        return False
    return all(
        Indel.normalized_similarity(word_keys(old.wordings[i]), word_keys(new.wordings[j]))
        >= _EDITED_IN_PLACE
        for i, j in zip(gap.old, gap.new, strict=True)
    )
