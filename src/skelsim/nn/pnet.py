"""PNet, the policy that gives each word an action. Action 0 is `qualifier`."""

import torch
from torch import Tensor, nn

from skelsim.nn.indexing import positions
from skelsim.nn.lstm import BiLstm


class PNet(nn.Module):
    """π(a | s) = σ(W s + b) (eq. 1) for two actions; for more, the softmax that extends it."""

    def __init__(self, inputs: int, width: int, actions: int, noise: float) -> None:
        super().__init__()
        self.lstm = BiLstm(inputs, width, noise)
        self.output = nn.Linear(width, actions - 1)

    def forward(self, x: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the states (batch, words, width) and log π (batch, words, actions)."""
        states = self.lstm(x, lengths)
        return states, nn.functional.pad(self.output(states), (1, 0)).log_softmax(2)


def with_a_skeleton(actions: Tensor, log_policy: Tensor, mask: Tensor) -> Tensor:
    """`actions` with padding cleared, and the likeliest word promoted where none was chosen.

    actions: (..., batch, words); log_policy: (batch, words, actions); mask: (batch, words).
    """
    actions = actions * mask
    likeliest = log_policy[..., 0].where(mask, 1).argmin(1, keepdim=True)
    promoted = likeliest.where(actions.sum(-1, keepdim=True) == 0, -1)
    return torch.where(positions(mask) == promoted, log_policy[..., 1:].argmax(2) + 1, actions)
