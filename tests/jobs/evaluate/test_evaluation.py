import numpy as np
import pytest
from pytest import approx
from scipy import stats

from skelsim import SkelsimWarning, evaluate
from skelsim.errors import InputError
from skelsim.jobs.plots import plot_evaluation

# Their scores are 1, 2, 3, 4 and 5.
A = ["a b c d e"] * 5
B = ["a", "a b", "a b c", "a b c d", "a b c d e"]


def test_graded_figures_agree_with_scipy(model):
    labels = [0.5, 2, 1, 4, 4.5]
    found = evaluate(A, B, labels, model, worst=2)
    assert found.pearson == approx(stats.pearsonr(range(5), labels)[0])
    assert found.spearman == approx(stats.spearmanr(range(5), labels)[0])
    assert found.mse == approx((0.25 + 4 + 0.25) / 5)
    assert [miss.position for miss in found.worst] == [2, 0]
    assert found.worst[1].reasons[0].a == "b c d e"
    assert found.auc is None


def test_scores_are_mapped_to_the_labels_range(model):
    assert evaluate(A, B, [20, 40, 60, 80, 100], model, scale=(0, 100)).mse == approx(0)
    found = evaluate(A, B, [1.8, 2.6, 3.4, 4.2, 5], model)
    assert (found.scale, found.mse) == ((1, 5), approx(0))


@pytest.mark.parametrize(("verdict", "threshold"), [(True, 0.5), (False, 2.5)])
def test_the_threshold_is_on_same_or_else_on_the_score(make_model, verdict, threshold):
    labels = np.array([False, False, True, True, True] * 4)
    found = evaluate(A * 4, B * 4, labels, make_model(has_verdict=verdict))
    assert (found.auc, found.f1, found.threshold) == approx((1, 1, threshold))
    assert found.measure == ("same" if verdict else "score")
    assert (found.cross_validated.f1, found.worst, found.pearson) == (1, (), None)


def test_a_wanted_precision_costs_recall(model):
    labels = [0, 1, 0, 1, 1] * 10
    best, sure = (evaluate(A * 10, B * 10, labels, model, precision=p) for p in (None, 0.9))
    assert (best.threshold, best.precision, best.recall) == approx((0.3, 0.75, 1))
    assert (sure.threshold, sure.precision, sure.recall) == approx((0.7, 1, 2 / 3))
    assert {miss.b for miss in best.worst} == {"a b c"}


def test_reversed_labels_get_a_warning(model):
    with pytest.warns(SkelsimWarning, match="no threshold works: the AUC is 0.00"):
        evaluate(A, B, [1, 1, 0, 0, 0], model)


def test_a_precision_out_of_reach_gets_no_threshold(model):
    with pytest.warns(SkelsimWarning, match="none reaches a precision of 0.9"):
        assert evaluate(A, B, [0, 0, 1, 1, 0], model, precision=0.9).threshold is None


@pytest.mark.parametrize(
    ("labels", "settings", "message"),
    [
        ([1, 2, 3], {}, "5 pairs and 3 labels"),
        ([1, 2, None, 4, 5], {}, r"labels\[2\] is None"),
        ([1, 2, 3, np.nan, 5], {}, r"labels\[3\] is nan"),
        (dict.fromkeys(range(5), 1), {}, "labels is .* Give a sequence"),
        ("00111", {}, "labels is '00111'"),
        ([1] * 5, {}, "every label is 1"),
        ([1, 2, 3, 4, 9], {"scale": (0, 5)}, "run from 1 to 9"),
        ([1, 2, 3, 4, 5], {"precision": 0.9}, "needs yes/no"),
        ([0, 0, 1, 1, 1], {"precision": 95}, "not 95"),
    ],
)
def test_bad_labels_are_refused_before_any_work(model, labels, settings, message):
    with pytest.raises(InputError, match=message):
        evaluate(A, B, labels, model, **settings)
    assert not model.compared


@pytest.mark.parametrize(
    ("labels", "title"), [([1, 2, 3, 4, 5], "Pearson 1.000"), ([0, 0, 1, 1, 1], "AUC 1.000")]
)
def test_the_plot_suits_the_labels(model, tmp_path, labels, title):
    plot_evaluation(evaluate(A, B, labels, model), tmp_path / "plot.svg")
    assert title in (tmp_path / "plot.svg").read_text("utf-8")
