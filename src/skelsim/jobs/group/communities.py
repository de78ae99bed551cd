"""Clusters of unit vectors: Leiden's communities in the graph of nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from skelsim.jobs.nearest import Vectors
from skelsim.jobs.run import Run
from skelsim.runtime.arrays import unit

_NEIGHBOURS = 10
# How much of the mean vector is taken out: what all texts are about tells none of them apart.
_CENTRING = 0.7
# The mean of few texts says little about their field, so it counts as if this many were zero.
_CENTRING_PRIOR = 50
# Modularity's communities grow with the graph. Past this many texts, the resolution grows too.
_PLAIN_RESOLUTION_TEXTS = 350
# Only the largest communities are tried for merging, since that takes every pair of them.
_MERGED = 2000
_EXACT_ROWS = 200_000
_STEP_ROWS = 2048


@dataclass(frozen=True)
class Links:
    """Each text's nearest others. `a`, `b`: (links,) positions; `cosines`: (links,)."""

    a: np.ndarray
    b: np.ndarray
    cosines: np.ndarray


def nearest_links(vectors: np.ndarray, floor: float, threads: int, run: Run) -> Links:
    """A link from each vector to each of its nearest others whose cosine is above `floor`."""
    centred = unit(vectors - _CENTRING * vectors.sum(0) / (len(vectors) + _CENTRING_PRIOR))
    searched = Vectors(threads)
    searched.add(np.arange(len(vectors)), centred)
    while len(vectors) > _EXACT_ROWS and searched.blocks:
        searched.link()
        run.report("linking", len(vectors) - searched.unlinked, len(vectors))
    rows = np.empty((len(vectors), _NEIGHBOURS + 1), int)
    cosines = np.empty(rows.shape)
    for start in range(0, len(vectors), _STEP_ROWS):
        step = slice(start, start + _STEP_ROWS)
        rows[step], cosines[step] = searched.nearest(centred[step], _NEIGHBOURS + 1, floor)
        run.report("finding neighbours", min(step.stop, len(vectors)), len(vectors))
    own = np.broadcast_to(np.arange(len(vectors))[:, None], rows.shape)
    linked = (rows >= 0) & (rows != own)
    return Links(own[linked], rows[linked], cosines[linked])


def communities(links: Links, count: int, floor: float) -> np.ndarray:
    """A label for each of `count` texts, by Leiden (Traag et al. 2019) on modularity."""
    from graspologic_native import leiden_csr
    from scipy.sparse import csr_array

    labels = np.arange(count)
    if not len(links.a):
        return labels
    graph = csr_array(((links.cosines - floor) ** 2, (links.a, links.b)), (count, count))
    graph = graph + graph.T
    _, found = leiden_csr(
        graph.indptr.astype(np.int64),
        graph.indices.astype(np.int32),
        graph.data,
        count,
        resolution=max(count / _PLAIN_RESOLUTION_TEXTS, 1) ** 0.5,
        iterations=2,
        seed=0,
    )
    labels[list(found)] = count + np.array(list(found.values()))
    return labels


def merged(labels: np.ndarray, vectors: np.ndarray, cosine: float) -> np.ndarray:
    """Join the communities whose centres are this near, by average linkage.

    A text links to few others, so the graph alone cuts a large topic into several.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    largest = np.argsort(-sizes, kind="stable")[:_MERGED]
    if len(largest) < 2:
        return labels
    # Between unit vectors, half the squared distance is one minus the cosine.
    tree = linkage(unit(sums(labels, vectors)[largest]), "average", "sqeuclidean")
    joined = np.arange(len(sizes))
    joined[largest] = len(sizes) + fcluster(tree, 2 * (1 - cosine), "distance")
    return joined[labels]


def without_strays(labels: np.ndarray, vectors: np.ndarray, cosine: float) -> np.ndarray:
    """Give a label of its own to each text that is not this near to the rest of its community."""
    rest = unit(sums(labels, vectors)[labels] - vectors)
    strays = np.einsum("td,td->t", vectors, rest) < cosine
    return np.where(strays, labels.max() + 1 + np.arange(len(labels)), labels)


def sums(labels: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """(labels, dimensions): the sum of each label's vectors."""
    from scipy.sparse import csr_array

    members = (np.ones(len(labels), np.float32), (labels, np.arange(len(labels))))
    return csr_array(members) @ vectors
