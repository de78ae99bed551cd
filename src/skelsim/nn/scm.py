"""SCM, the similarity calculation models."""

import torch
from torch import Tensor, nn

from skelsim.nn.tensors import Encoded, Inputs, Judgement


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
        lean = torch.linspace(-1, 1, levels)[:, None]
        with torch.no_grad():
            self.hidden.weight.mul_(6)[:, inputs:] -= 20 * sign[:, None] / inputs
            self.hidden.bias.add_(1.4 * sign)
            self.output.weight.mul_(3).add_(10 * lean * sign / width)
            self.output.bias.sub_(self.output.weight.sum(1) / 2)

    def forward(self, inputs: Inputs, encoded: Encoded) -> Judgement:
        hidden = self.hidden(self.dropout(product_and_difference(encoded.sentence))).sigmoid()
        return scored(self.output(hidden))


class Manhattan(nn.Module):
    """MaLSTM's similarity: exp(-‖hL - hR‖₁)."""

    def forward(self, inputs: Inputs, encoded: Encoded) -> Judgement:
        left, right = encoded.sentence[::2], encoded.sentence[1::2]
        return Judgement((-(left - right).abs().sum(1)).exp())


def product_and_difference(sentence: Tensor) -> Tensor:
    """hL * hR ⊕ |hL - hR| (eq. 18-19): (sides, width) → (pairs, 2 * width)."""
    left, right = sentence[::2], sentence[1::2]
    return torch.cat([left * right, (left - right).abs()], 1)


def level_values(logits: Tensor) -> Tensor:
    """The score, from 0 to 1, that each level stands for."""
    return torch.linspace(0, 1, int(logits.shape[1]), device=logits.device)


def scored(logits: Tensor) -> Judgement:
    """p = softmax(logits), y = rᵀp (eq. 21-22)."""
    return Judgement(logits.softmax(1) @ level_values(logits), logits.log_softmax(1))
