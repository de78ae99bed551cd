"""The terms of the reward (eq. 2-3). They grow as things get worse, so they are costs."""

import torch
from torch import Tensor

from skelsim.training.recipe import PolicySettings

_INSIDE_THE_BAND = 0.3


def pos_cost(skeleton: Tensor, prior: Tensor, mask: Tensor, delta: float) -> Tensor:
    """Rpos (eq. 2): how far the actions stray from each tag's skeleton rate, λ.

    skeleton: (..., batch, words), 0 or 1; prior, mask: (batch, words). Returns (..., batch).
    """
    return delta * ((skeleton - prior).abs() * mask).sum(-1) / mask.sum(-1)


def length_cost(count: Tensor, length: Tensor, curve: PolicySettings) -> Tensor:
    """Reward_L (eq. 3): how far the number of skeleton words is from ln(α n²) + β n.

    count: (..., batch); length: (batch,). Returns (..., batch).
    """
    miss = (count - (curve.alpha * length**2).log() - curve.beta * length).abs()
    low, high = (slope * length + intercept for slope, intercept in (curve.low, curve.high))
    return torch.where((low <= count) & (count <= high), _INSIDE_THE_BAND * miss, miss)
