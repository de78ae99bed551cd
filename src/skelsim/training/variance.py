"""How noisy each estimator's gradient is."""

from collections.abc import Sequence

import torch

from skelsim.nn.network import Network
from skelsim.runtime.readers import Reader
from skelsim.training.inputs.examples import Example, pair_batch, pair_targets
from skelsim.training.recipe import PolicySettings
from skelsim.training.reinforce import reinforce_step

_DRAWS = 8


def gradient_variance(
    network: Network,
    reader: Reader,
    batches: Sequence[Sequence[Example]],
    settings: PolicySettings,
    delta: float,
) -> float:
    """The variance of PNet's gradient over draws of the actions: summed over its weights, and
    averaged over the batches. Dropout is off, so nothing else varies.
    """
    network.eval()
    torch.manual_seed(0)
    weights = list(network.get_submodule("encoder.pnet").parameters())
    total = 0.0
    for pairs in batches:
        inputs = pair_batch(reader, pairs, network.device)
        targets = pair_targets(pairs, network.device)
        gradients = []
        for _ in range(_DRAWS):
            loss, _terms = reinforce_step(network, inputs, targets, settings, delta)
            gradients.append(torch.cat([g.flatten() for g in torch.autograd.grad(loss, weights)]))
        total += torch.stack(gradients).var(0).sum().item()
    return total / len(batches)
