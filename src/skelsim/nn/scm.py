"""SCM, the similarity calculation models."""

import torch
from torch import Tensor, nn

from skelsim.nn.alignment import Alignment
from skelsim.nn.tensors import Encoded, Inputs, Judgement
from skelsim.runtime.pairs import UNMATCHED

_ANCHOR_PULL = 14
# The share of the correction that is always taken, and how near 1 `same` must be for the rest.
_TRUST = 0.55
_SURE_POWER = 16
# Off the logit of `same` when each side has a value that the other lacks. The network could learn
# as much, but leans too little on it where the rest is reworded.
_VALUE_CLASH = 3.0
# Negation, antonym and roles, among Alignment's logits: the kinds that a cosine can't see.
_STRUCTURE = slice(1, 4)


class Scm(nn.Module):
    """h = σ(W× (hL * hR) + W+ |hL - hR| + b), p = softmax(W h + b), y = rᵀp (eq. 18-22).

    It starts out scoring by the mean of |hL - hR|. From the usual small weights, the sigmoids are
    flat over such small inputs, and the first epochs go to finding that much.
    """

    def __init__(self, inputs: int, width: int, levels: int, dropout: float = 0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.hidden = nn.Linear(2 * inputs, width)
        self.output = nn.Linear(width, levels)
        # Half of the hidden units rise with the distance, and half fall.
        sign = 1 - 2 * (torch.arange(width) % 2)
        with torch.no_grad():
            self.hidden.weight.mul_(6)[:, inputs:] -= 20 * sign[:, None] / inputs
            self.hidden.bias.add_(1.4 * sign)
            self.output.weight.mul_(3).add_(
                10 * torch.linspace(-1, 1, levels)[:, None] * sign / width
            )
            self.output.bias.sub_(self.output.weight.sum(1) / 2)

    def forward(self, inputs: Inputs, encoded: Encoded) -> Judgement:
        hidden = self.hidden(self.dropout(product_and_difference(encoded.sentence))).sigmoid()
        return scored(self.output(hidden))


class Manhattan(nn.Module):
    """MaLSTM's similarity: exp(-‖hL - hR‖₁)."""

    def forward(self, inputs: Inputs, encoded: Encoded) -> Judgement:
        left, right = encoded.sentence[::2], encoded.sentence[1::2]
        return Judgement((-(left - right).abs().sum(1)).exp())


class AlignedScm(nn.Module):
    """The SCM of format 1, which has a verdict and no relation. It is kept for fine-tuning those.

    The pooled vectors' cosine sets a first score, which the levels only correct. The correction is
    taken in full where the network is sure of the same meaning or of a difference in structure,
    and else in part: that keeps the score sound on domains that training did not cover.
    """

    def __init__(
        self, inputs: int, width: int, levels: int, alignment: Alignment, dropout: float
    ) -> None:
        super().__init__()
        cosines = 1 + alignment.context
        self.alignment = alignment
        self.hidden = nn.Linear(2 * inputs + 2 * alignment.width + cosines, width)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width, levels)
        self.same = nn.Linear(width, 1)
        self.anchor = nn.Parameter(torch.full((cosines,), 1 / cosines))

    def forward(self, inputs: Inputs, encoded: Encoded) -> Judgement:
        sides, _, mask, kinds, links = self.alignment(inputs, encoded.states)
        parts = [
            product_and_difference(encoded.sentence),
            (sides[::2] + sides[1::2]) / 2,
            (sides[::2] - sides[1::2]).abs(),
            inputs.cosines,
        ]
        hidden = self.dropout(self.hidden(torch.cat(parts, 1)).relu())
        logits = self.output(hidden)
        first = _cosine_score((inputs.cosines * self.anchor).sum(1, keepdim=True))
        corrected = scored(logits - _ANCHOR_PULL * (level_values(logits) - first) ** 2)
        unmatched = (inputs.values == UNMATCHED).float().amax(1)
        same = self.same(hidden)[:, 0] - _VALUE_CLASH * unmatched[::2] * unmatched[1::2]

        structure = kinds.softmax(2)[..., _STRUCTURE].sum(2) * mask
        structure = torch.maximum(structure[::2], structure[1::2]).amax(1)
        sure = structure * (1 - same.sigmoid()) + same.sigmoid() ** _SURE_POWER
        plain = _cosine_score(inputs.cosines.mean(1)).clamp(min=0)
        score = plain + (_TRUST + (1 - _TRUST) * sure) * (corrected.score - plain)
        return Judgement(score, corrected.levels, same, kinds, links)


def _cosine_score(cosine: Tensor) -> Tensor:
    return 1.1 * cosine - 0.2


def product_and_difference(sentence: Tensor) -> Tensor:
    """hL * hR ⊕ |hL - hR| (eq. 18-19): (sides, width) → (pairs, 2 * width)."""
    left, right = sentence[::2], sentence[1::2]
    return torch.cat([left * right, (left - right).abs()], 1)


def level_values(logits: Tensor) -> Tensor:
    """The score, from 0 to 1, that each level stands for."""
    return torch.linspace(0, 1, int(logits.shape[1]), device=logits.device)


def scored(logits: Tensor) -> Judgement:
    """p = softmax(logits), y = rᵀp (eq. 21-22)."""
    levels = logits.log_softmax(1)
    return Judgement((levels.exp() * level_values(logits)).sum(1), levels)
