"""The policy starts untrained, and has one reward term to learn from."""

from math import log
from types import SimpleNamespace

import pytest
import torch
from scipy.stats import binom

from skelsim.config import ModelConfig, NetworkConfig
from skelsim.nn.network import Network
from skelsim.nn.tensors import Encoded, Inputs, Judgement
from skelsim.training.inputs.examples import Example, pair_targets
from skelsim.training.recipe import PolicySettings
from skelsim.training.reinforce import reinforce_step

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


def learned(rewards, steps, **curve):
    torch.manual_seed(0)
    shape = NetworkConfig(widths=(4,), policy_width=16, state_noise=0)
    network = Network(ModelConfig(reader="words", network=shape), SimpleNamespace(width=KINDS))
    network.encoder.represent = lambda policy, actions, lengths: Encoded(actions, actions)
    network.comparer = LikesOddWords()
    targets = pair_targets([Example(("a",), ("b",), score=1)] * 16, "cpu")
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(steps):
        loss, _ = reinforce_step(
            network, random_batch(), targets, PolicySettings(rewards=rewards, **curve), 1
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    batch = random_batch()
    return batch.ids, network.encoder.policy(batch).log_policy[..., 1].exp()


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
