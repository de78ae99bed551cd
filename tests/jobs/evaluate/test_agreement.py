import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from skelsim.jobs.evaluate.agreement import best_threshold, cross_validated

labelled = st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1, max_size=20).filter(
    lambda pairs: any(label for _, label in pairs)
)


def counts(pairs, threshold):
    said = [label for value, label in pairs if value >= threshold]
    return sum(said), len(said), sum(label for _, label in pairs)


def chosen(pairs, aim):
    values, labels = zip(*pairs, strict=True)
    return best_threshold(np.array(values, float), np.array(labels), aim)


@given(labelled)
def test_no_threshold_has_a_better_f1(pairs):
    def f1(threshold):
        hits, said, wanted = counts(pairs, threshold)
        return 2 * hits / (said + wanted)

    assert f1(chosen(pairs, "F1")) == approx(max(map(f1, range(7))))


@given(labelled, st.sampled_from([0.5, 0.75, 1]))
def test_no_threshold_has_a_better_recall_at_the_wanted_precision(pairs, precision):
    tried = [counts(pairs, threshold) for threshold in range(7)]
    best = max((hits for hits, said, _ in tried if hits >= precision * said), default=0)
    threshold = chosen(pairs, precision)
    assert (threshold is None) == (best == 0)
    if best:
        hits, said, _ = counts(pairs, threshold)
        assert hits == best and hits >= precision * said


def test_a_held_out_pair_has_no_say_in_its_threshold():
    # Without the yes at 0.2, the threshold lies halfway between 0.1 and 0.9, and misses it.
    values = np.array([0.1] * 5 + [0.2] + [0.9] * 4)
    held_out = cross_validated(values, values > 0.15, "F1")
    assert (held_out.precision, held_out.recall, held_out.accuracy) == approx((1, 0.8, 0.9))
