"""The pairs of a text and an earlier one that are near enough to be worth a comparison."""

from typing import NamedTuple

import numpy as np

from skelsim.jobs.copies import first_copies
from skelsim.jobs.dedupe.cache import PairCache
from skelsim.jobs.dedupe.templates import Templates
from skelsim.jobs.nearest import nearest
from skelsim.jobs.run import Run
from skelsim.text.words import word_keys

# The cosine that the nearest text needs in order to be listed, then the second nearest, and so on.
# A paraphrase with a low cosine is nearly always the nearest.
COSINE_FLOORS = (0.55, 0.75, 0.8, 0.85, 1, 1)
# With few texts there is time for a longer list, and for all of it.
FEW_TEXTS = 5000
FEW_TEXTS_FLOORS = (0.4, *(0.55,) * 7)
# In a short text, one synonym can halve the cosine, so texts one word apart have their own tries.
SWAP_FLOORS, _SWAP_DOUBT = (0.25, 0.35), 0.6
# In a longer text, one word can't take the cosine under the floors.
_SHORT_WORDS = 10
# With more texts than this around one gap, only those nearest in the file are paired.
_MOST_MATES = 12
# The cosine of the last neighbour tells how crowded a text's surroundings are, within these bounds.
_CROWDS = 0.4, 0.8
# A much longer text mostly says more. Up to here, the log of the lengths' ratio is no sign of that.
_LIKE_LENGTHS, _LENGTH_PADDING = 0.15, 10


class Shortlist(NamedTuple):
    """What holds at any threshold. firsts: each text's first copy.

    pairs: (pairs, 2) a text and an earlier one, in the order in which a text tries them.
    doubts: each pair's distance over that of the text's crowd, as in Lowe's ratio test (2004), and
        more for texts of unlike lengths.
    """

    firsts: list[int | None]
    pairs: np.ndarray
    doubts: np.ndarray


def shortlist(cache: PairCache, run: Run) -> Shortlist:
    """Only the distinct texts are encoded and paired."""
    firsts = first_copies(cache.texts)
    rows = np.flatnonzero([i == first for i, first in enumerate(firsts)])
    texts = [cache.texts[row] for row in rows.tolist()]
    cache.encode(texts, run)
    vectors, templates = cache.vectors, Templates(texts, cache.model, run)
    start = int(np.searchsorted(rows, cache.start))
    few = len(texts) - start <= FEW_TEXTS
    floors = FEW_TEXTS_FLOORS if few else COSINE_FLOORS
    asked = vectors[start:]
    others, cosines = nearest(
        asked,
        asked if cache.within else vectors[:start],
        len(floors),
        cache.model.threads,
        floor=min(*floors, _CROWDS[0]),
        earlier=cache.within,
        barred=lambda queries, found: templates.clash(start + queries, found),
        run=run,
    )
    queries, ranks = np.nonzero((cosines > floors) & (others >= 0))
    near = np.stack([start + queries, others[queries, ranks]], axis=1)
    swaps = _one_word_apart(texts)
    swaps = swaps[~templates.clash(*swaps.T)]
    if not cache.within:
        swaps = swaps[(swaps[:, 0] >= start) & (swaps[:, 1] < start)]
    pairs = np.vstack([near, _nearest_swaps(swaps, vectors)])
    crowds = cosines[pairs[:, 0] - start, -1].clip(*_CROWDS)
    doubts = (1 - _cosines(pairs, vectors)) / (1 - crowds)
    doubts[len(near) :] *= _SWAP_DOUBT
    sizes = np.log(np.fromiter(map(len, texts), np.float32) + _LENGTH_PADDING)
    doubts += (abs(sizes[pairs[:, 0]] - sizes[pairs[:, 1]]) - _LIKE_LENGTHS).clip(0)
    return Shortlist(firsts, rows[pairs], doubts * (not few))


def _one_word_apart(texts: list[str]) -> np.ndarray:
    """(pairs, 2): the positions of a short text, and of an earlier one with one other word."""
    gaps, owners = [], []
    for position, text in enumerate(texts):
        if text.count(" ") < _SHORT_WORDS:
            words = tuple(filter(str.isalnum, word_keys(text)))
            for i in range(len(words) if len(words) > 1 else 0):
                gaps.append(hash((words[:i], words[i + 1 :])))
                owners.append(position)
    order = np.argsort(gaps, kind="stable")
    gap, owner = np.array(gaps, np.int64)[order], np.array(owners, int)[order]
    pairs = []
    for back in range(1, _MOST_MATES + 1):
        later = back + np.flatnonzero(gap[back:] == gap[:-back])
        pairs.append(np.stack([owner[later], owner[later - back]], axis=1))
    return np.vstack(pairs)


def _nearest_swaps(swaps: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Each text's nearest swaps, as far as they pass SWAP_FLOORS."""
    cosines = _cosines(swaps, vectors)
    # Of two as near, the later comes first: the order of the hashes differs from run to run.
    order = np.lexsort((-swaps[:, 1], -cosines, swaps[:, 0]))
    ranks = np.arange(len(order)) - np.searchsorted(swaps[order, 0], swaps[order, 0])
    return swaps[order[cosines[order] > np.take((*SWAP_FLOORS, np.inf), ranks, mode="clip")]]


def _cosines(pairs: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    parts = np.array_split(pairs, len(pairs) // 4096 + 1)
    return np.concatenate([np.vecdot(vectors[part[:, 0]], vectors[part[:, 1]]) for part in parts])
