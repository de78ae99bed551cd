"""The paper's attention layer."""

import torch
from torch import Tensor, nn


class Attention(nn.Module):
    """A = tanh(O), α = softmax(wᵀA), S = tanh(O αᵀ) (eq. 5-7)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.w = nn.Parameter(torch.randn(width) * width**-0.5)

    def forward(self, states: Tensor, mask: Tensor | None = None) -> Tensor:
        """states: (..., n, width); mask: (..., n). Returns (..., width)."""
        # As a matrix, w costs ONNX Runtime one product, and not one for each row.
        logits = (states.tanh() @ self.w[:, None])[..., 0]
        if mask is not None:
            logits = logits.where(mask, -1e4)
        return (logits.softmax(-1)[..., None] * states).sum(-2).tanh()
