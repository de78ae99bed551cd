"""The nearest vectors by cosine: exactly, in blocks, and through a usearch graph."""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from skelsim.runtime.arrays import quantised

# Against a batch of queries, a block's cosines take 32 MB.
_BLOCK_ROWS = 4096
# HNSW's breadth of search, when linking a vector and when answering a query.
_EXPANSION_ADD = 128
_EXPANSION_SEARCH = 512

Found = tuple[np.ndarray, np.ndarray]
# Given rows as (1 or queries, rows), which of them each query must not find: (queries, rows).
Barred = Callable[[np.ndarray], np.ndarray]


class Vectors:
    """Unit vectors, each with its row. They are searched exactly until `link` is called.

    graph: the vectors that are linked, as int8.
    grown: whether any have been linked since it was handed over.
    blocks: the rest, as (rows, vectors).
    """

    def __init__(self, threads: int, graph: Any = None) -> None:
        self.threads, self.graph, self.grown = threads, graph, False
        self.blocks: list[Found] = []
        self._lock = Lock()

    @property
    def unlinked(self) -> int:
        return sum(len(rows) for rows, _ in self.blocks)

    def add(self, rows: np.ndarray, vectors: np.ndarray) -> None:
        """Take on the arrays; large ones are not copied."""
        with self._lock:
            if self.blocks and len(self.blocks[-1][0]) + len(rows) <= _BLOCK_ROWS:
                last = self.blocks.pop()
                rows, vectors = np.concatenate([last[0], rows]), np.concatenate([last[1], vectors])
            for start in range(0, len(rows), _BLOCK_ROWS):
                part = slice(start, start + _BLOCK_ROWS)
                self.blocks.append((rows[part], vectors[part]))

    def unlinked_of(self, rows: np.ndarray) -> dict[int, np.ndarray]:
        """The vectors of those of `rows` that are not in the graph."""
        found: dict[int, np.ndarray] = {}
        for block_rows, vectors in self.blocks:
            wanted = np.isin(block_rows, rows)
            found.update(zip(block_rows[wanted].tolist(), vectors[wanted], strict=True))
        return found

    def link(self) -> None:
        """Move the first block into the graph."""
        rows, vectors = self.blocks.pop(0)
        if self.graph is None:
            self.graph = open_graph(None, vectors.shape[1])
        self.graph.add(rows.astype(np.uint64), _codes(vectors), threads=self.threads)
        self.grown = True

    def nearest(
        self,
        queries: np.ndarray,
        k: int,
        floor: float = -2,
        barred: Barred | None = None,
        *,
        exact: bool = False,
    ) -> Found:
        """The rows and the cosines, each (queries, k), of the nearest vectors above `floor`.

        The nearest comes first, and the earlier row of two as near. Row -1 fills up.
        exact: go through all of the graph. A walk gets lost among many equal vectors.
        """
        rows = np.full((len(queries), k), -1)
        cosines = np.full((len(queries), k), floor, np.float32)

        def merge(which: Any, more_rows: np.ndarray, more_cosines: np.ndarray) -> None:
            all_rows = np.hstack([rows[which], more_rows])
            all_cosines = np.hstack([cosines[which], more_cosines])
            order = np.lexsort((all_rows, -all_cosines))[:, :k]
            rows[which] = np.take_along_axis(all_rows, order, 1)
            cosines[which] = np.take_along_axis(all_cosines, order, 1)

        with self._lock:
            if self.graph is not None:
                walked, near = self._walk(queries, k, exact)
                merge(
                    slice(None), walked, np.where(barred(walked), -np.inf, near) if barred else near
                )
            for block_rows, vectors in self.blocks:
                tile = products(queries, vectors, self.threads)
                better = tile > cosines[:, -1:]
                if barred and better.any():
                    better &= ~barred(block_rows[None])
                which, places, found = _best(tile, better, k)
                merge(which, block_rows[places], found)
        return rows, cosines

    def _walk(self, queries: np.ndarray, k: int, exact: bool) -> Found:
        threads = min(self.threads, len(queries))
        found = self.graph.search(_codes(queries), k, threads=threads, exact=exact)
        rows, distances = np.atleast_2d(found.keys, found.distances)
        counts = np.reshape(getattr(found, "counts", rows.shape[1]), (-1, 1))
        filled = np.arange(rows.shape[1]) < counts
        return rows.astype(np.int64), 1 - np.where(filled, distances, np.inf)


def _best(tile: np.ndarray, better: np.ndarray, k: int) -> tuple[np.ndarray, ...]:
    """The tile's rows that have `better` entries, and the places and values of their best `k`.

    Rows with fewer fill up with minus infinity.
    """
    if np.count_nonzero(better) > k * len(tile):
        tile = np.where(better, tile, -np.inf)
        places = np.argpartition(tile, -min(k, tile.shape[1]))[:, -k:]
        return np.arange(len(tile)), places, np.take_along_axis(tile, places, 1)
    # After the first blocks, few entries beat what has been found; only those are touched.
    queries, columns = np.divmod(np.flatnonzero(better), tile.shape[1])
    order = np.lexsort((-tile[queries, columns], queries))
    queries, columns = queries[order], columns[order]
    which, starts, slots = np.unique(queries, return_index=True, return_inverse=True)
    ranks = np.arange(len(queries)) - starts[slots]
    kept = ranks < k
    places, values = np.zeros((len(which), k), int), np.full((len(which), k), -np.inf, np.float32)
    places[slots[kept], ranks[kept]] = columns[kept]
    values[slots[kept], ranks[kept]] = tile[queries[kept], columns[kept]]
    return which, places, values


def products(a: np.ndarray, b: np.ndarray, threads: int) -> np.ndarray:
    """`a @ b.T` on at most `threads` cores."""
    with _pools().limit(limits=threads, user_api="blas"):
        return a @ b.T


def open_graph(stored: Any, dimensions: int, *, growing: bool = True) -> Any:
    """A new graph, or one from the bytes that it saved: a view of them, or a copy that can grow."""
    from usearch.index import Index

    graph: Any = Index(ndim=dimensions, metric="cos", dtype="i8", enable_key_lookups=False)
    if stored is not None:
        (graph.load if growing else graph.view)(stored)
    graph.expansion_add, graph.expansion_search = _EXPANSION_ADD, _EXPANSION_SEARCH
    return graph


def _codes(vectors: np.ndarray) -> np.ndarray:
    """Each vector over the whole range of int8. usearch's own cast keeps four bits of it."""
    return np.ascontiguousarray(quantised(vectors)["codes"])


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()
