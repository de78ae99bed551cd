"""Clusters of unit vectors: the communities in the graph of nearest neighbours."""

from typing import NamedTuple

import numpy as np

from skelsim.jobs.nearest import nearest, positions, sums
from skelsim.jobs.run import Run
from skelsim.runtime.arrays import unit

_NEIGHBOURS = 10
# How much of the mean vector is taken out: what all texts are about tells none of them apart.
_CENTRING = 0.7
# The mean of few texts says little about their field, so it counts as if this many were zero.
_CENTRING_PRIOR = 50
# Modularity's communities grow with the graph. Past this many texts, the resolution grows too.
_PLAIN_RESOLUTION_TEXTS = 350
# The nodes move in this many turns. All at once, two neighbours would only change places.
_TURNS = 16
_MOST_SWEEPS = 6


class Links(NamedTuple):
    """A weighted graph. (links,) each: the node that it leaves, and the one that it reaches."""

    a: np.ndarray
    b: np.ndarray
    weights: np.ndarray


def nearest_links(vectors: np.ndarray, threads: int, run: Run) -> Links:
    """A link from each vector to each of its nearest others, weighted by their cosine."""
    centred = unit(vectors - _CENTRING * vectors.sum(0) / (len(vectors) + _CENTRING_PRIOR))
    rows, cosines = nearest(centred, centred, _NEIGHBOURS + 1, threads, floor=0, run=run)
    linked = (rows >= 0) & (rows != np.arange(len(vectors))[:, None])
    return Links(linked.nonzero()[0], rows[linked], cosines[linked])


def communities(links: Links, count: int, floor: float) -> np.ndarray:
    """A label for each of `count` texts, from their links above `floor`."""
    a, b, weights = links.a, links.b, (links.weights - floor) ** 2
    # A crowded topic's links are all strong, and would outweigh those of a sparse one.
    strengths = np.bincount(a, weights, count).clip(0.01)
    weights /= (strengths[a] * strengths[b]) ** 0.25
    resolution = max(count / _PLAIN_RESOLUTION_TEXTS, 1) ** 0.5
    return louvain(Links(np.r_[a, b], np.r_[b, a], np.r_[weights, weights]), count, resolution)


def louvain(links: Links, count: int, resolution: float) -> np.ndarray:
    """A label from 0 for each node, by modularity (Blondel et al. 2008). Links go both ways.

    Communities become the nodes of a smaller graph, and on the way back nodes move again.
    """
    a, b, weights = links = _joined(links, count)
    labels = _moved(links, np.arange(count), resolution) if len(a) else np.arange(count)
    if labels.max() + 1 == count:
        return labels
    coarse = louvain(Links(labels[a], labels[b], weights), labels.max() + 1, resolution)
    return _moved(links, coarse[labels], resolution)


def merged(labels: np.ndarray, vectors: np.ndarray, cosine: float, threads: int) -> np.ndarray:
    """Join the communities whose centres are this near, by average linkage.

    A text links to few others, so the graph alone cuts a large topic into several.
    """
    totals = unit(sums(labels, vectors))
    counts, unsettled = np.ones((len(totals), 1), np.float32), np.arange(len(totals))
    while len(unsettled) > 1:
        means, own = totals[unsettled] / counts[unsettled], np.arange(len(unsettled))
        mates = nearest(means, means, 1, threads, floor=cosine, barred=np.equal).rows[:, 0]
        # Two that are each other's nearest would be joined in any order of merging.
        leaving = (mates >= 0) & (mates < own) & (mates[mates] == own)
        if not leaving.any():
            break
        gone, joined = unsettled[leaving], unsettled[mates[leaving]]
        totals[joined] += totals[gone]
        counts[joined] += counts[gone]
        renamed = np.arange(len(totals))
        renamed[gone] = joined
        labels, unsettled = renamed[labels], unsettled[(mates >= 0) & ~leaving]
    return labels


def without_strays(labels: np.ndarray, vectors: np.ndarray, cosine: float) -> np.ndarray:
    """Give a label of its own to each text that is not this near to the rest of its community."""
    rest = unit(sums(labels, vectors)[labels] - vectors)
    strays = np.einsum("td,td->t", vectors, rest) < cosine
    return np.where(strays, labels.max() + 1 + np.arange(len(labels)), labels)


def _joined(links: Links, count: int) -> Links:
    """One link for all that join the same two nodes, in the order of the nodes."""
    ends, places = np.unique(links.a * count + links.b, return_inverse=True)
    return Links(ends // count, ends % count, np.bincount(places, links.weights))


def _moved(links: Links, labels: np.ndarray, resolution: float) -> np.ndarray:
    """Each node's community, when all have moved to where modularity gains most."""
    (a, b, weights), count = links, len(labels)
    degrees, cost = np.bincount(a, weights, count), resolution / weights.sum()
    # With its own loop at no weight, a node always has its present community to choose.
    nodes = np.arange(count)
    a, b, weights = np.r_[a, nodes], np.r_[b, nodes], np.r_[weights * (a != b), np.zeros(count)]
    turn_of = np.random.default_rng(0).permutation(count) % _TURNS
    turns = [(a[turn], b[turn], weights[turn]) for turn in positions(turn_of[a])]
    for _ in range(_MOST_SWEEPS):
        before = labels.copy()
        for movers, neighbours, ties in turns:
            node, choice, tie = _joined(Links(movers, labels[neighbours], ties), count)
            own = choice == labels[node]
            others = np.bincount(labels, degrees)[choice] - own * degrees[node]
            gains = tie - cost * degrees[node] * others
            _, starts, slots = np.unique(node, return_index=True, return_inverse=True)
            best = gains == np.maximum.reduceat(gains, starts)[slots]
            labels[node[best]] = choice[best]
        if (labels == before).all():
            break
    return np.unique(labels, return_inverse=True)[1]
