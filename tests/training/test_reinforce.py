"""The policy starts untrained, and has one reward term to learn from."""

from math import exp, log
from types import SimpleNamespace

import pytest
import torch
from scipy.stats import binom

from skelsim.config import ModelConfig, NetworkConfig
from skelsim.errors import InputError
from skelsim.nn.network import Network
from skelsim.nn.tensors import Encoded, Inputs, Judgement
from skelsim.training.inputs.examples import Example, pair_targets
from skelsim.training.losses import reinforce_step, supervised_step
from skelsim.training.recipe import PolicySettings, read_recipe

WORDS, KINDS = 10, 8


class LikesOddWords(torch.nn.Module):
    """The similarity loss falls as the skeleton becomes the odd words."""

    def forward(self, inputs, encoded):
        right = ((encoded.actions > 0) == (inputs.ids % 2 == 1)).float().mean(1)
        return Judgement(right.view(-1, 2).mean(1))


def random_batch():
    words = torch.randint(KINDS, (32, WORDS))
    vectors, prior = 3 * torch.eye(KINDS)[words], torch.where(words < 2, 0.9, 0.1)
    return Inputs(vectors, torch.full((32,), WORDS), prior, ids=words)


TARGETS = pair_targets([Example(("a",), ("b",), score=1)] * 16, "cpu")


def toy_network():
    torch.manual_seed(0)
    shape = NetworkConfig(widths=(4,), policy_width=16, state_noise=0)
    network = Network(ModelConfig(reader="words", network=shape), SimpleNamespace(width=KINDS))
    network.encoder.represent = lambda policy, actions, lengths: Encoded(actions, actions)
    network.comparer = LikesOddWords()
    return network


def trained(step, steps):
    network = toy_network()
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(steps):
        loss = step(network, random_batch(), TARGETS).loss
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    batch = random_batch()
    return batch.ids, network.encoder.policy(batch).log_policy[..., 1].exp()


def learned(rewards, steps, **more):
    settings = PolicySettings(rewards=rewards, **more)
    return trained(lambda *batch: reinforce_step(*batch, settings, 1), steps)


def test_warming_up_teaches_each_words_lambda():
    words, chance = trained(lambda *batch: supervised_step(*batch, True, warm_policy=True), 80)
    assert chance[words < 2].mean().item() == pytest.approx(0.9, abs=0.03)
    assert chance[words >= 2].mean().item() == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize(
    "estimator",
    [
        {"baseline": "none", "samples": 1},
        {"baseline": "greedy", "scored_samples": 3},
        {"baseline": "others", "scored_samples": 3},
    ],
)
def test_each_estimators_mean_is_the_true_gradient(estimator):
    """With every word odd and a chance p of each, a pair's loss is the square of the share of its
    20 words that are left out: (1 - p)² + p(1 - p) / 20. Its slope by the logit, at p = ½, is -¼.
    The policy's loss is a mean over sentences, which halves that.
    """
    network, sides = toy_network(), 8000
    output = network.encoder.pnet.output
    for weight in output.parameters():
        torch.nn.init.zeros_(weight)
    odd = torch.ones(sides, WORDS)
    inputs = Inputs(torch.zeros(sides, WORDS, KINDS), torch.full((sides,), WORDS), odd, ids=odd)
    targets = pair_targets([Example(("a",), ("b",), score=1)] * (sides // 2), "cpu")
    settings = PolicySettings(rewards=("loss",), **({"samples": 3} | estimator))
    reinforce_step(network, inputs, targets, settings, 1)[0].backward()
    assert output.bias.grad.item() == pytest.approx(-1 / 8, abs=0.02)


def test_the_entropy_term_keeps_the_policy_undecided():
    """The least of |a - λ| - w H, with λ = 0.1, is at the logit -0.8 / w."""
    words, chance = learned(("pos",), 100, entropy=0.8)
    assert chance[words >= 2].mean().item() == pytest.approx(1 / (1 + exp(1)), abs=0.03)


@pytest.mark.parametrize(
    "setting, message",
    [
        ("baseline=others", "scored_samples of 2"),
        ("samples=1", "2 or more"),
        ("scored_samples=40", "40 or more"),
    ],
)
def test_a_baseline_without_enough_samples_is_refused(setting, message):
    with pytest.raises(InputError, match=message):
        read_recipe("paper-as-lstm", [f"policy.{setting}"])


def test_rpos_alone_teaches_the_tags_with_a_high_lambda():
    words, chance = learned(("pos",), 60)
    assert ((chance > 0.5) == (words < 2)).float().mean() > 0.97


def test_the_similarity_loss_alone_teaches_the_words_that_lower_it():
    words, chance = learned(("loss",), 150)
    assert ((chance > 0.5) == (words % 2 == 1)).float().mean() > 0.95


@pytest.mark.parametrize("beta", [-0.07, 0.33])
def test_reward_l_alone_teaches_the_number_of_skeleton_words(beta):
    """An untrained policy draws five of the ten words; the curves are at three and at seven."""

    def expected_cost(rate):
        misses = [abs(k - log(0.4 * WORDS**2) - beta * WORDS) for k in range(WORDS + 1)]
        costs = [0.3 * miss if 2.4 <= k <= 7.6 else miss for k, miss in enumerate(misses)]
        return binom.pmf(range(WORDS + 1), WORDS, rate) @ costs

    best = WORDS * min((percent / 100 for percent in range(100)), key=expected_cost)
    _, chance = learned(("length",), 60, beta=beta)
    assert abs(best - 5) > 1
    assert chance.sum(1).mean().item() == pytest.approx(best, abs=0.2)


def test_the_baseline_meets_the_samples_dropout_and_initial_states():
    """A BiLSTM ignores the actions, so only other draws could make a sample better or worse."""
    torch.manual_seed(0)
    shape = NetworkConfig(encoder="bilstm", widths=(4,), policy_width=4, state_noise=1)
    config = ModelConfig(reader="words", network=shape)
    network = Network(config, SimpleNamespace(width=KINDS), 0.5, 0.5)
    settings = PolicySettings(rewards=("loss",))
    reinforce_step(network, random_batch(), TARGETS, settings, 1).loss.backward()
    assert network.encoder.pnet.output.weight.grad.abs().max() < 1e-5
