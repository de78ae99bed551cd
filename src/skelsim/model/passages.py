"""Pairing up the sentences of two long texts, so that each part is aligned with its counterpart."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import numpy as np

from skelsim.runtime.arrays import Keys, unit
from skelsim.text.analysis import Text
from skelsim.text.sentences import READ_WHOLE, sentence_ends
from skelsim.text.words import Links, connected

# The positions of a passage's words in text a, and in text b.
Passage = tuple[Sequence[int], Sequence[int]]
Embed = Callable[[Sequence[Keys]], np.ndarray]

# In words.
_SHORTEST_READING, LONGEST_READING, _LONGEST_PASSAGE = 3, 100, 200


def readings(text: Text) -> list[range]:
    """The positions of the words that a network reads at a time. They cover every word, once.

    They are the sentences, with very short ones joined and long ones cut. They are found in the
    keys, so that letter case, Unicode form and the kind of space change nothing.
    """
    count, cuts = len(text.keys), [0]
    if count <= READ_WHOLE:
        return [range(count)]
    words = _spaced_keys(text)
    starts = [0, *accumulate(map(len, words))]
    for end in sentence_ends("".join(words), 0, starts[-1], text.lexicon):
        cut = bisect_left(starts, end)
        if min(cut - cuts[-1], count - cut) >= _SHORTEST_READING:
            cuts.append(cut)
    found: list[range] = []
    for start, end in pairwise([*cuts, count]):
        parts = -(-(end - start) // LONGEST_READING)
        edges = [start + (end - start) * i // parts for i in range(parts + 1)]
        found += map(range, edges, edges[1:])
    return found


def _spaced_keys(text: Text) -> list[str]:
    """Each key, with a space if it had one. No capital shows a stop that lacks its space here, so
    each gets one, but for those of "u.s." and "github.com".
    """
    spans, words = text.spans, list(text.keys)
    endings = text.lexicon.words("values.endings")
    for i, (key, following) in enumerate(pairwise(text.keys)):
        is_stop = key in ".!?" and following.isalpha() and following not in endings
        if spans[i][1] < spans[i + 1][0] or (is_stop and len(following) > 1):
            words[i] += " "
    return words


def passages(a: Text, b: Text, embed: Embed) -> list[Passage]:
    """Pairs of passages that cover both texts.

    A sentence that both texts have pairs with itself. Each other sentence joins the nearest one
    on the other side, so that one sentence can stand against two. Sentences that changed places
    stay in one passage, if it is short enough.
    """
    ranges = readings(a), readings(b)
    if len(ranges[0]) == len(ranges[1]) == 1:
        return [(ranges[0][0], ranges[1][0])]
    left = [a.keys[r.start : r.stop] for r in ranges[0]]
    right = [b.keys[r.start : r.stop] for r in ranges[1]]

    def fitted(links: Links, is_connected: bool) -> list[Passage]:
        words_a = [word for i in sorted({i for i, _ in links}) for word in ranges[0][i]]
        words_b = [word for j in sorted({j for _, j in links}) for word in ranges[1][j]]
        if max(len(words_a), len(words_b)) <= _LONGEST_PASSAGE:
            return [(words_a, words_b)]
        parts = [[link] for link in links] if is_connected else connected(links)
        return [passage for part in parts for passage in fitted(part, True)]

    twins = _twins(left, right)
    stretches = _stretches([*twins, *_nearest_links(left, right, twins, embed)])
    return [passage for links in stretches for passage in fitted(links, False)]


def _twins(left: list[Keys], right: list[Keys]) -> Links:
    waiting = defaultdict(list)
    for j in reversed(range(len(right))):
        waiting[right[j]].append(j)
    return [(i, waiting[keys].pop()) for i, keys in enumerate(left) if waiting[keys]]


def _nearest_links(left: list[Keys], right: list[Keys], twins: Links, embed: Embed) -> Links:
    """Each sentence with no twin, and its nearest: among those with none, if there are any."""
    rest_a = sorted(set(range(len(left))) - {i for i, _ in twins})
    rest_b = sorted(set(range(len(right))) - {j for _, j in twins})
    if not rest_a and not rest_b:
        return []
    pool_a, pool_b = rest_a or range(len(left)), rest_b or range(len(right))
    vectors = unit(embed([*(left[i] for i in pool_a), *(right[j] for j in pool_b)]))
    # Rounded, so that the last bits of a sum can't break a tie.
    cosines = np.round(vectors[: len(pool_a)] @ vectors[len(pool_a) :].T, 4)
    links = {(i, pool_b[j]) for i, j in zip(rest_a, cosines.argmax(1), strict=False)}
    return sorted(links | {(pool_a[i], j) for j, i in zip(rest_b, cosines.argmax(0), strict=False)})


def _stretches(links: Links) -> list[Links]:
    """The links, cut only where all before the cut come first in both texts."""
    links = sorted(links)
    in_a, in_b = np.transpose(links)
    highest, lowest = np.maximum.accumulate(in_b), np.minimum.accumulate(in_b[::-1])[::-1]
    cuts = 1 + np.flatnonzero((in_a[:-1] < in_a[1:]) & (highest[:-1] < lowest[1:]))
    return [links[start:end] for start, end in pairwise([0, *cuts, len(links)])]
