"""The nearest vectors by cosine: exactly among few, and through k-means cells among many."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache
from math import isqrt
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from skelsim.jobs.run import HERE, Run
from skelsim.runtime.arrays import unit

# A query looks into this many cells of about this size.
_PROBES, _CELL_ROWS = 12, 256
# Each query is compared with every cell's centre. So past this many, the cells grow as fast as
# their number does, and a query looks into fewer.
_MANY_CELLS, _FEWEST_PROBES = 800, 8
# Up to here, comparing every vector costs little more.
EXACT_ROWS = 8192
# k-means sees this many vectors for each cell, this often.
_SAMPLE_A_CELL, _ROUNDS = 40, 3
# A tile of cosines stays in the processor's cache.
_TILE_QUERIES, _TILE_ROWS = 512, 1024
_libraries = cache(ThreadpoolController)

# Given (queries, 1) and (rows,) positions, the rows that each query must not find.
Barred = Callable[[np.ndarray, np.ndarray], np.ndarray]
Tile = tuple[np.ndarray, np.ndarray]


class Nearest(NamedTuple):
    """Each (queries, k), the nearest first. Row -1 fills up."""

    rows: np.ndarray
    cosines: np.ndarray


def nearest(
    queries: np.ndarray,
    vectors: np.ndarray,
    k: int,
    threads: int,
    *,
    floor: float = -2,
    earlier: bool = False,
    barred: Barred | None = None,
    run: Run = HERE,
) -> Nearest:
    """For each query, the `k` nearest of the unit vectors whose cosine is above `floor`.

    The result does not depend on the number of threads.

    earlier: the queries are the vectors, and each finds only those before it.
    """

    def search(tile: Tile) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        asking, rows = tile
        cosines = queries[asking] @ vectors[rows].T
        if earlier:
            np.putmask(cosines, rows >= asking[:, None], -np.inf)
        # `found` may lag behind, which only leaves more hopeful and changes no result.
        hopeful = cosines.max(1) > found.cosines[asking, -1]
        asking, cosines = asking[hopeful], cosines[hopeful]
        if barred:
            np.putmask(cosines, barred(asking[:, None], rows), -np.inf)
        places, best = _highest(cosines, k)
        return asking, rows[places], best

    found = Nearest(np.full((len(queries), k), -1), np.full((len(queries), k), floor, np.float32))
    # Each thread multiplies on one core, since BLAS would share only the products.
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
        tiles = list(_tiles(_cells(queries, vectors, pool), earlier))
        for done, (asking, rows, cosines) in enumerate(pool.map(search, tiles), 1):
            rows = np.hstack([found.rows[asking], rows])
            places, found.cosines[asking] = _highest(np.hstack([found.cosines[asking], cosines]), k)
            found.rows[asking] = np.take_along_axis(rows, places, 1)
            run.report("finding neighbours", len(queries) * done // len(tiles), len(queries))
    return found


def sums(labels: np.ndarray, vectors: np.ndarray, count: int = 0) -> np.ndarray:
    """(labels, dimensions): the sum of each label's vectors."""
    return np.array([vectors[rows].sum(0) for rows in positions(labels, count)])


def positions(labels: np.ndarray, count: int = 0) -> list[np.ndarray]:
    """For each label from 0, the rising positions at which it stands."""
    ends = np.bincount(labels, minlength=count).cumsum()
    return np.split(np.argsort(labels, kind="stable"), ends[:-1])


def _highest(values: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The places and values of each row's `k` highest, the first of equals first."""
    every = np.arange(len(values))
    places, highest = np.empty((k, len(values)), int), np.empty((k, len(values)), np.float32)
    for rank in range(k):
        places[rank] = values.argmax(1)
        highest[rank] = values[every, places[rank]]
        values[every, places[rank]] = -np.inf
    return places.T, highest.T


def _cells(queries: np.ndarray, vectors: np.ndarray, pool: Executor) -> list[Tile]:
    """For each cell, the queries that look into it and the vectors that lie in it."""
    count = len(vectors) // _CELL_ROWS
    if count <= _PROBES or min(len(queries), len(vectors)) <= EXACT_ROWS:
        return [(np.arange(len(queries)), np.arange(len(vectors)))]
    count = min(count, isqrt(count * _MANY_CELLS))
    probes = max(_PROBES * _CELL_ROWS * (count + 1) // len(vectors), _FEWEST_PROBES)
    sample = vectors[np.random.default_rng(0).permutation(len(vectors))[: count * _SAMPLE_A_CELL]]
    centres = sample[:count]
    for _ in range(_ROUNDS):
        centres = unit(sums(_nearest_centres(sample, centres, 1, pool)[:, 0], sample, count))
    probed = _nearest_centres(queries, centres, probes, pool)
    homes = probed if queries is vectors else _nearest_centres(vectors, centres, 1, pool)
    asking = (places // probes for places in positions(probed.ravel(), count))
    return list(zip(asking, positions(homes[:, 0], count), strict=True))


def _nearest_centres(points: np.ndarray, centres: np.ndarray, k: int, pool: Executor) -> np.ndarray:
    parts = np.split(points, range(_TILE_QUERIES, len(points), _TILE_QUERIES))
    return np.vstack(list(pool.map(lambda part: _highest(part @ centres.T, k)[0], parts)))


def _tiles(cells: list[Tile], earlier: bool) -> Iterator[Tile]:
    for all_asking, all_rows in cells:
        for start in range(0, len(all_asking), _TILE_QUERIES):
            asking = all_asking[start : start + _TILE_QUERIES]
            rows = all_rows[: np.searchsorted(all_rows, asking[-1])] if earlier else all_rows
            for first in range(0, len(rows), _TILE_ROWS):
                yield asking, rows[first : first + _TILE_ROWS]
