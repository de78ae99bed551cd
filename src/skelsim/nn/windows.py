"""LSTMs over many short windows of each sentence at once.

A row's windows are laid end to end, with a reset between them, and read in one pass: that wastes
far less than padding each to the longest.
"""

import torch
from torch import Tensor

from skelsim.nn.indexing import count_up_to, positions, take
from skelsim.nn.lstm import BiLstm, Lstm


def read_windows(lstm: Lstm, x: Tensor, first: Tensor, last: Tensor, live: Tensor) -> Tensor:
    """The last state over the words from first[b, i] to last[b, i]. The windows may overlap.

    x: (batch, words, inputs); first, last, live: (batch, windows). Returns (batch, windows, width).
    """
    sizes = (last - first + 2) * live
    ends = sizes.cumsum(1)
    steps = torch.arange(ends.max() - 1, device=x.device)  # type: ignore[call-overload]
    window = count_up_to(ends[:, :-1], steps)
    source = (first - ends + sizes).gather(1, window) + steps
    is_word = steps < (ends - 1).gather(1, window)
    laid_out = take(x, (source * is_word)[..., None])
    return take(lstm(laid_out, ~is_word[..., None] * 1.0), ends[..., None] - 2)


def read_stretches(lstm: BiLstm, x: Tensor, stretch: Tensor, count: Tensor) -> Tensor:
    """The last state of each direction, over each of a row's first `count` stretches.

    x: (batch, words, inputs). stretch: (batch, words), the ascending number of each word's one.
    Returns (batch, count, width).
    """
    stretch = stretch[:, None]
    steps = torch.arange(x.shape[1] + count, device=x.device)  # type: ignore[call-overload]
    placed = (steps[:, None] == stretch + positions(x)).float()
    states = lstm.between_resets(placed @ x, 1 - placed.sum(2, keepdim=True))
    # Each direction's last step follows from the words and resets before the stretch, or up to it.
    numbers = torch.arange(count, device=x.device).view(-1, 1, 1)  # type: ignore[call-overload]
    numbers = numbers + stretch.new_tensor([[0], [-1]])
    passed = (stretch[:, None] <= numbers).sum(3, keepdim=True) + numbers
    lasts = take(states, passed + stretch.new_tensor([[-1], [1]]))
    own_half = torch.block_diag(torch.ones(lstm.ahead.width), torch.ones(lstm.back.width))
    return (lasts * own_half.to(x.device)).sum(2)
