from math import log

import pytest
import torch
from pytest import approx

from skelsim.nn.tensors import Judgement
from skelsim.training.inputs.examples import Example, pair_targets
from skelsim.training.losses import length_cost, pos_cost, similarity_loss, sparse_target
from skelsim.training.recipe import PolicySettings


def test_sparse_target_splits_a_score_between_its_two_levels():
    assert sparse_target(torch.tensor([(3.6 - 1) / 4]), 5)[0] == approx([0, 0, 0.4, 0.6, 0])
    assert sparse_target(torch.tensor([1.0]), 5)[0] == approx([0, 0, 0, 0, 1])


def test_the_loss_is_the_kl_to_the_sparse_target_and_nothing_for_an_unknown_score():
    judged = Judgement(torch.zeros(2), levels=torch.tensor([[0.25, 0.25, 0.5]] * 2).log())
    examples = [Example(("a",), ("b",), score) for score in (0.75, float("nan"))]
    loss = similarity_loss(judged, pair_targets(examples, torch.device("cpu")))
    assert loss == approx([0.5 * log(2), 0])


def test_pos_cost_is_the_mean_distance_from_lambda_times_delta():
    actions, prior = torch.tensor([[1.0, 0, 1]]), torch.tensor([[0.9, 0.3, 0]])
    assert pos_cost(actions, prior, torch.tensor([[1, 1, 0]]), delta=0.5) == approx([0.1])


@pytest.mark.parametrize(("count", "cost"), [(4, 0.1467), (6, 0.4533), (2, 2.4889), (8, 3.5111)])
def test_length_cost_is_gentler_inside_the_band(count, cost):
    # For ten words the curve is at ln 40 + 0.8 = 4.4889, and the band runs from 2.4 to 7.6.
    found = length_cost(torch.tensor([float(count)]), torch.tensor([10.0]), PolicySettings())
    assert found == approx([cost], abs=1e-4)
