import numpy as np
import pytest
from threadpoolctl import threadpool_info

from skelsim.jobs import nearest
from skelsim.runtime.arrays import unit


def filled(count):
    points = unit(np.random.default_rng(0).normal(size=(count + 50, 24)).astype(np.float32))
    vectors = nearest.Vectors(threads=1)
    for rows in np.array_split(np.arange(count), 7):
        vectors.add(rows, points[rows])
    return vectors, points[count:], points[count:] @ points[:count].T


@pytest.mark.parametrize(("k", "floor"), [(1, -2), (5, 0.5), (90, -2)])
def test_blocks_find_what_one_sort_finds(monkeypatch, k, floor):
    monkeypatch.setattr(nearest, "_BLOCK_ROWS", 64)
    vectors, queries, cosines = filled(600)
    order = np.argsort(-cosines)[:, :k]
    expected = np.where(np.take_along_axis(cosines, order, 1) > floor, order, -1)
    assert (vectors.nearest(queries, k, floor)[0] == expected).all()


def test_the_graph_and_the_blocks_together_keep_98_in_100(monkeypatch):
    monkeypatch.setattr(nearest, "_BLOCK_ROWS", 1000)
    vectors, queries, cosines = filled(2000)
    vectors.link()
    found, best = vectors.nearest(queries, 12)[0], np.argsort(-cosines)[:, :5]
    assert 0 < vectors.unlinked < 2000
    assert (best[:, :, None] == found[:, None]).any(2).mean() >= 0.98


def test_the_graph_keeps_the_cosines_of_wide_vectors():
    points = unit(np.random.default_rng(0).normal(size=(60, 256)).astype(np.float32))
    vectors = nearest.Vectors(threads=1)
    vectors.add(np.arange(50), points[:50])
    vectors.link()
    rows, cosines = vectors.nearest(points[50:], 12)
    assert cosines == pytest.approx(np.einsum("qd,qkd->qk", points[50:], points[rows]), abs=0.004)


@pytest.mark.parametrize("count", [1, 3])
def test_a_graph_with_too_few_vectors_fills_up(count):
    vectors, queries, _ = filled(7)
    vectors.link()
    rows = vectors.nearest(queries[:count], 9)[0]
    assert np.sort(rows).tolist() == [[-1, -1, *range(7)]] * count


@pytest.mark.parametrize("threads", [1, 2])
def test_products_use_the_threads_that_they_are_given(threads):
    class Spy:
        def __matmul__(self, _):
            return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    assert threads in nearest.products(Spy(), np.eye(1), threads)
