import numpy as np
import pytest

from skelsim.jobs import nearest
from skelsim.runtime.arrays import unit


def clustered(count):
    chance = np.random.default_rng(0)
    topics = chance.normal(size=(40, 24))[chance.integers(40, size=count)]
    return unit((topics + 0.6 * chance.normal(size=(count, 24))).astype(np.float32))


def by_one_sort(cosines, k, floor):
    order = np.argsort(-cosines, kind="stable")[:, :k]
    return np.where(np.take_along_axis(cosines, order, 1) > floor, order, -1)


@pytest.fixture
def small_tiles(monkeypatch):
    monkeypatch.setattr(nearest, "_TILE_ROWS", 64)
    monkeypatch.setattr(nearest, "_TILE_QUERIES", 48)


@pytest.mark.parametrize(("k", "floor"), [(1, -2), (5, 0.8), (90, -2)])
def test_tiles_find_what_one_sort_finds(small_tiles, k, floor):
    queries, vectors = np.split(clustered(400), [100])
    found = nearest.nearest(queries, vectors, k, 2, floor=floor)
    assert (found.rows == by_one_sort(queries @ vectors.T, k, floor)).all()


def test_later_and_barred_rows_are_not_found(small_tiles):
    vectors, rows = clustered(300), np.arange(300)
    cosines = np.where((rows < rows[:, None]) & (rows % 3 > 0), vectors @ vectors.T, -9)
    found = nearest.nearest(
        vectors, vectors, 4, 1, earlier=True, barred=lambda a, b: (b % 3 == 0) & (a >= 0)
    )
    assert (found.rows == by_one_sort(cosines, 4, -2)).all()


@pytest.mark.parametrize(("apart", "many_cells"), [(False, 800), (True, 800), (False, 25)])
def test_cells_keep_98_in_100_on_any_number_of_threads(monkeypatch, apart, many_cells):
    monkeypatch.setattr(nearest, "_MANY_CELLS", many_cells)
    monkeypatch.setattr(nearest, "EXACT_ROWS", 0)
    monkeypatch.setattr(nearest, "_CELL_ROWS", 20)
    points = clustered(2000)
    queries, vectors = np.split(points, [200]) if apart else (points, points)
    one, three = (nearest.nearest(queries, vectors, 5, threads).rows for threads in (1, 3))
    assert (one == three).all()
    assert (one == by_one_sort(queries @ vectors.T, 5, -2)).mean() >= 0.98


@pytest.mark.parametrize("count", [0, 2])
def test_too_few_vectors_fill_up(count):
    queries, vectors = np.split(clustered(3 + count), [3])
    rows = nearest.nearest(queries, vectors, 4, 1).rows
    assert np.sort(rows).tolist() == [[*[-1] * (4 - count), *range(count)]] * 3
