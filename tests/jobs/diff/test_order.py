from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from skelsim.jobs.diff.order import Pair, in_order


@given(st.permutations(range(7)), st.lists(st.integers(1, 9), min_size=7, max_size=7))
def test_the_chain_is_as_heavy_as_the_best_of_all_subsets(order, weights):
    def weight(chain):
        return sum(weights[pair.old.start] for pair in chain)

    def is_ordered(chain):
        return sorted(chain, key=lambda pair: pair.new.start) == list(chain)

    pairs = [Pair.of(i, j) for i, j in enumerate(order)]
    chain = in_order(pairs, lambda pair: weight([pair]))
    subsets = (subset for size in range(8) for subset in combinations(pairs, size))
    assert is_ordered(chain)
    assert weight(chain) == max(map(weight, filter(is_ordered, subsets)))
