from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from skelsim.jobs.diff.alignment import in_order, segments


@given(st.permutations(range(7)), st.lists(st.integers(1, 9), min_size=7, max_size=7))
def test_the_chain_is_as_heavy_as_the_best_of_all_subsets(order, weights):
    olds, news = [f"old {i}" for i in range(7)], [f"new {j}" for j in range(7)]
    links = {(olds[i], news[j]): weights[i] for i, j in enumerate(order)}

    def weight(chain):
        return sum(links[link] for link in chain)

    def is_ordered(chain):
        return sorted(chain, key=lambda link: link[1]) == sorted(chain) == list(chain)

    chain = in_order(olds, news, links)
    subsets = (subset for size in range(8) for subset in combinations(links, size))
    assert is_ordered(chain)
    assert weight(chain) == max(map(weight, filter(is_ordered, subsets)))


def test_texts_too_long_to_align_keep_their_common_ends():
    middle = "word " * 30_000
    found = segments(f"Start a {middle}b end", f"Start c {middle}d end")
    assert [segment.text for segment in found] == ["Start ", f"a {middle}b", f"c {middle}d", " end"]
