import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from skelsim.metrics import auc, pearson, spearman


@given(st.lists(st.integers(-1000, 1000), min_size=2, unique=True), st.floats(0.01, 100))
def test_a_perfect_correlation_is_exactly_one(values, slope):
    line = slope * np.array(values) + 0.1
    assert (pearson(values, line), spearman(values, line)) == (1, 1)
    assert (pearson(values, -line), spearman(values, -line)) == (-1, -1)


def test_what_is_undefined_is_nan():
    assert np.isnan([pearson([], []), pearson([1], [2]), spearman([1, 2], [3, 3])]).all()
    assert np.isnan(auc([0.1, 0.9], [1, 1]))
