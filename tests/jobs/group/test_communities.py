from itertools import combinations

import numpy as np

from skelsim.jobs.group.communities import Links, louvain


def communities(pairs, count, resolution=1):
    a, b = np.array(pairs, int).reshape(-1, 2).T
    labels = louvain(Links(np.r_[a, b], np.r_[b, a], np.ones(2 * len(a))), count, resolution)
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}


def ring_of_cliques(count):
    cliques = [range(5 * i, 5 * i + 5) for i in range(count)]
    inner = [pair for clique in cliques for pair in combinations(clique, 2)]
    return inner + [(5 * i, (5 * i + 6) % (5 * count)) for i in range(count)], cliques


def test_each_clique_of_a_ring_is_a_community():
    pairs, cliques = ring_of_cliques(10)
    assert communities(pairs, 50) == set(map(frozenset, cliques))


def test_a_long_ring_needs_a_higher_resolution():
    # Fortunato and Barthélemy (2007): past 22 such cliques, plain modularity joins neighbours.
    pairs, cliques = ring_of_cliques(30)
    assert len(communities(pairs, 150)) < 30
    assert communities(pairs, 150, resolution=2) == set(map(frozenset, cliques))


def test_a_node_with_no_edge_stays_alone():
    assert communities([(0, 2)], 3) == {frozenset({0, 2}), frozenset({1})}
    assert communities([], 2) == {frozenset({0}), frozenset({1})}
