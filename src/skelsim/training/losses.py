"""What training minimises. The rewards grow as things get worse, so they are costs too."""

import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional

from skelsim.nn.relations import as_logits, entailment_log_chances
from skelsim.nn.tensors import ABSENT, Judgement
from skelsim.training.inputs.examples import Targets
from skelsim.training.recipe import PolicySettings

_INSIDE_THE_BAND = 0.3
_SCORE_WEIGHT = 8.0
# Leaving the cosine costs a little, so the score does that only where it gains by it. That keeps
# it sound on domains that training does not cover.
_GATE_COST = 0.05
_ENTAILMENT_WEIGHT = 0.8


def pos_cost(skeleton: Tensor, prior: Tensor, mask: Tensor, delta: float) -> Tensor:
    """Rpos (eq. 2): how far the actions stray from each tag's skeleton rate, λ.

    skeleton: (..., batch, words), 0 or 1; prior, mask: (batch, words). Returns (..., batch).
    """
    return delta * ((skeleton - prior).abs() * mask).sum(-1) / mask.sum(-1)


def length_curve(length: ArrayLike, settings: PolicySettings) -> tuple[Tensor, Tensor, Tensor]:
    """Eq. 3's count of skeleton words among n, ln(α n²) + β n, and the band's two edges."""
    n = torch.as_tensor(length)
    low, high = (slope * n + intercept for slope, intercept in (settings.low, settings.high))
    return (settings.alpha * n**2).log() + settings.beta * n, low, high


def length_cost(count: Tensor, length: Tensor, settings: PolicySettings) -> Tensor:
    """Reward_L (eq. 3): how far the number of skeleton words is from the curve.

    count: (..., batch); length: (batch,). Returns (..., batch).
    """
    usual, low, high = length_curve(length, settings)
    miss = (count - usual).abs()
    return torch.where((low <= count) & (count <= high), _INSIDE_THE_BAND * miss, miss)


def sparse_target(score: Tensor, levels: int) -> Tensor:
    """The distribution over the two nearest levels whose mean is `score` (Tai et al. 2015).

    score: (pairs,), from 0 to 1. Returns (pairs, levels).
    """
    level = torch.arange(levels, device=score.device)
    return (1 - (score[:, None] * (levels - 1) - level).abs()).clamp(min=0)


def similarity_loss(judged: Judgement, targets: Targets) -> Tensor:
    """Each pair's KL to its sparse target (eq. 23), plus the losses of its other heads.

    MaLSTM has no levels, and takes the squared error. Unknown targets cost nothing.
    """
    known, score = _known(targets.score)
    if judged.levels is ABSENT:
        return known * (judged.score - score) ** 2
    target = sparse_target(score, judged.levels.shape[1])
    loss = known * functional.kl_div(judged.levels, target, reduction="none").sum(1)
    if judged.gate is ABSENT:
        return loss
    loss = loss + known * (_SCORE_WEIGHT * (judged.score - score) ** 2 + _GATE_COST * judged.gate)
    return loss + verdict_loss(judged, targets)


def verdict_loss(judged: Judgement, targets: Targets) -> Tensor:
    """Each pair's cross-entropies of `same`, of entailment each way and of contradiction."""
    entails = as_logits(entailment_log_chances(judged))
    return (
        _ENTAILMENT_WEIGHT * _cross_entropy(entails, targets.entails).sum(1)
        + _cross_entropy(entails.amin(1), targets.same)
        + _ENTAILMENT_WEIGHT * _cross_entropy(judged.contradicts, targets.contradicts)
    )


def _cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    known, target = _known(target)
    return known * functional.binary_cross_entropy_with_logits(logits, target, reduction="none")


def _known(target: Tensor) -> tuple[Tensor, Tensor]:
    return ~target.isnan(), target.nan_to_num()
