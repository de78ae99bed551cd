"""Aligning two sequences: of sentences, parts or a Word file's blocks, and of an edit's words."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import TypeVar

from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix

from skelsim.jobs.diff.entries import Segment

T = TypeVar("T")
Link = tuple[T, T]
Key = Callable[[T], Hashable]

# Indel finds the longest common subsequence, with a bit for each pair of items. Levenshtein finds
# nearly as long a one, in linear memory.
_MOST_BITS = 10**8
# With more pairs of words, only the ends of two texts are found to be kept.
_MOST_WORD_BITS = 4 * 10**8
# A number such as 1,500.50 is marked whole.
_TOKEN = re.compile(r"\w+(?:[.,:'’]\w+)*|.", re.DOTALL)
# One word this short between two replacements is a coincidence, and reads better as part of them.
_STRAY_WORD = 3


def common(olds: Sequence[T], news: Sequence[T], key: Key[T]) -> Iterator[Link[T]]:
    """Items with equal keys that follow each other in both versions."""
    # Numbered, since rapidfuzz compares other items by their hashes.
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(key(item), len(numbers)) for item in side] for side in (olds, news))
    measure = Indel if len(a) * len(b) < _MOST_BITS else Levenshtein
    for i, j, size in measure.opcodes(a, b).as_matching_blocks():
        yield from zip(olds[i : i + size], news[j : j + size], strict=True)


def matched(olds: Sequence[T], news: Sequence[T], *keys: Key[T]) -> Iterator[Link[T | None]]:
    """Items that agree in the first key, wherever they stand; then in the next; then the rest."""
    rest_old, rest_new = dict(enumerate(olds)), dict(enumerate(news))
    for key in keys:
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for j, new in rest_new.items():
            waiting[key(new)].append(j)
        for i, old in list(rest_old.items()):
            if waiting[key(old)]:
                yield rest_old.pop(i), rest_new.pop(waiting[key(old)].popleft())
    yield from ((old, None) for old in rest_old.values())
    yield from ((None, new) for new in rest_new.values())


def near(olds: Sequence[T], news: Sequence[T], reach: int) -> Iterator[Link[T]]:
    """Each old item with the new ones that stand about as far into their stretch."""
    steps = max(len(olds), len(news)) if olds else 0
    for step in range(steps):
        old, expected = olds[step * len(olds) // steps], step * len(news) // steps
        yield from ((old, new) for new in news[max(0, expected - reach) : expected + reach + 1])


def in_order(olds: list[T], news: list[T], weights: dict[Link[T], int]) -> list[Link[T]]:
    """The heaviest choice of links that follow each other in both versions. The rest moved."""
    places = {item: place for side in (olds, news) for place, item in enumerate(side)}
    # The best chains so far, by where they end in the new version. A later end is heavier.
    ends, totals = [-1], [0]
    lasts: list[Link[T] | None] = [None]
    before = {}
    for link in sorted(weights, key=lambda link: (places[link[0]], -places[link[1]])):
        end = places[link[1]]
        place = bisect_left(ends, end)
        before[link], total = lasts[place - 1], totals[place - 1] + weights[link]
        if ends[place : place + 1] != [end] or totals[place] < total:
            beaten = slice(place, bisect_left(totals, total + 1, lo=place))
            ends[beaten], totals[beaten], lasts[beaten] = [end], [total], [link]
    chain, last = [], lasts[-1]
    while last:
        chain.append(last)
        last = before[last]
    return chain[::-1]


def gaps(olds: list[T], news: list[T], chain: Iterable[Link[T]]) -> Iterator[Link[list[T]]]:
    """What lies before, between and after links that are in order."""
    i = j = 0
    for old, new in chain:
        stop_old, stop_new = olds.index(old, i), news.index(new, j)
        if stop_old > i or stop_new > j:
            yield olds[i:stop_old], news[j:stop_new]
        i, j = stop_old + 1, stop_new + 1
    yield olds[i:], news[j:]


def segments(old: str, new: str) -> tuple[Segment, ...]:
    """The words kept, removed and added. The first two spell `old`; the first and last, `new`."""
    a, b = (re.findall(r"\S+\s*|\s+", text) for text in (old, new))
    # Where each shared run starts on both sides, and its length. The last is empty, at the ends.
    end = len(a), len(b), 0
    is_short = len(a) * len(b) <= _MOST_WORD_BITS
    runs = Indel.opcodes(a, b).as_matching_blocks() if is_short else [end]
    parts: list[Segment] = []
    done_a = done_b = 0
    for (i, j, size), (next_i, next_j, _) in pairwise([*runs, end]):
        between_replacements = done_a < i < next_i - size and done_b < j < next_j - size
        if not (between_replacements and size == 1 and len(a[i].strip()) <= _STRAY_WORD):
            parts += _replacement("".join(a[done_a:i]), "".join(b[done_b:j]))
            parts.append(Segment("kept", "".join(a[i : i + size])))
            done_a, done_b = i + size, j + size
    kinds = groupby((part for part in parts if part.text), key=lambda part: part.kind)
    return tuple(Segment(kind, "".join(part.text for part in run)) for kind, run in kinds)


def _replacement(old: str, new: str) -> Iterator[Segment]:
    """What both start and end with, such as a bracket or a full stop, is kept."""
    tokens_old, tokens_new = _TOKEN.findall(old), _TOKEN.findall(new)
    head = Prefix.similarity(tokens_old, tokens_new)
    tail = Postfix.similarity(tokens_old[head:], tokens_new[head:])
    end_old, end_new = len(tokens_old) - tail, len(tokens_new) - tail
    yield Segment("kept", "".join(tokens_old[:head]))
    yield Segment("removed", "".join(tokens_old[head:end_old]))
    yield Segment("added", "".join(tokens_new[head:end_new]))
    yield Segment("kept", "".join(tokens_old[end_old:]))
