"""LSTMs over padded batches, and over many short windows of each sentence at once.

A row's windows are laid end to end, with a reset between them, and read in one pass: that wastes
far less than padding each to the longest.
"""

import torch
from torch import Tensor, nn

from skelsim.nn.indexing import onnx_node, positions, regrouped, take, word_mask

# Added to a gate's input, this shuts the gate completely.
_SHUT = -1e4


class Lstm(nn.Module):
    """One direction. Its initial hidden state is drawn for each batch in training, and is the
    mean of those draws after.

    size: how large the input's entries are expected to be, which scales the first weights.
    """

    def __init__(self, inputs: int, width: int, noise: float = 0.0, size: float = 1.0) -> None:
        super().__init__()
        self.width, self.noise = width, noise
        bound = width**-0.5
        # Gates in torch's order: input, forget, cell, output.
        self.input_weight = nn.Parameter(torch.randn(4 * width, inputs) * inputs**-0.5 / size)
        self.state_weight = nn.Parameter(torch.empty(4 * width, width).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.tensor([0.0, 1, 0, 0]).repeat_interleave(width))
        self.mean_state: Tensor = nn.Buffer(torch.zeros(width))
        self.draws: Tensor = nn.Buffer(torch.zeros((), dtype=torch.long))

    def forward(self, x: Tensor, reset: Tensor | None = None) -> Tensor:
        """x: (batch, steps, inputs) → (batch, steps, width).

        At a step where `reset` (batch, steps, 1) is 1, the state becomes zero.
        """
        weight = self.input_weight if reset is None else self.resetting_weight()
        x = x if reset is None else torch.cat([x, reset], 2)
        state = self._initial_state() + x.new_zeros(1, x.shape[0], self.width)
        weights = [weight, self.state_weight, self.bias, torch.zeros_like(self.bias)]
        if x.is_cuda:
            # cuDNN wants its weights in one block of memory, and warns when it must copy them.
            block = torch.cat([w.flatten() for w in weights]).split([w.numel() for w in weights])
            weights = [part.view_as(w) for part, w in zip(block, weights, strict=True)]
        # The functional form takes the widened weight, and still runs the fused kernels.
        options = True, 1, 0.0, torch.is_grad_enabled(), False, True
        return torch.lstm(x, (state, torch.zeros_like(state)), weights, *options)[0]

    def resetting_weight(self) -> Tensor:
        """The input weight, with a column for one more input, which clears the state."""
        shut = self.bias.new_tensor([_SHUT, _SHUT, 0, 0]).repeat_interleave(self.width)
        return torch.cat([self.input_weight, shut[:, None]], 1)

    def _initial_state(self) -> Tensor:
        if not (self.training and self.noise):
            return self.mean_state
        state = self.noise * torch.randn_like(self.mean_state)
        self.draws += 1
        self.mean_state += (state - self.mean_state) / self.draws
        return state


class BiLstm(nn.Module):
    """Two LSTMs, each of half the width; the backward one starts at each row's last word."""

    def __init__(self, inputs: int, width: int, noise: float = 0.0, size: float = 1.0) -> None:
        super().__init__()
        self.ahead = Lstm(inputs, width // 2, noise, size)
        self.back = Lstm(inputs, width - width // 2, noise, size)

    def forward(self, x: Tensor, lengths: Tensor) -> Tensor:
        """x: (batch, words, inputs) → (batch, words, width), with zeros at the padding."""
        if self._is_one_node():
            start = torch.stack([self.ahead.mean_state, self.back.mean_state])[:, None]
            starts = [start.expand(-1, x.shape[0], -1)] if self.ahead.noise else []
            weights = self.ahead.input_weight, self.back.input_weight
            return self._as_one_node(x, weights, lengths.int(), *starts)
        mirror = (lengths[:, None] - 1 - positions(x)).clamp(min=0)[..., None]
        back = take(self.back(take(x, mirror)), mirror)
        states = torch.cat([self.ahead(x), back], 2)
        return states * word_mask(x, lengths)[..., None]

    def between_resets(self, x: Tensor, reset: Tensor) -> Tensor:
        """As `forward`, but both states become zero where `reset` (batch, steps, 1) is 1."""
        if self._is_one_node():
            weights = self.ahead.resetting_weight(), self.back.resetting_weight()
            return self._as_one_node(torch.cat([x, reset], 2), weights)
        return torch.cat([self.ahead(x, reset), self.back(x.flip(1), reset.flip(1)).flip(1)], 2)

    def _is_one_node(self) -> bool:
        """Whether it is being traced, and one ONNX node can read both ways."""
        return torch.jit.is_tracing() and self.ahead.width == self.back.width

    def _as_one_node(self, x: Tensor, input_weights: tuple[Tensor, ...], *more: Tensor) -> Tensor:
        """more: the node's last inputs, which are the lengths and the initial state."""
        width = self.ahead.width
        # ONNX has the gates in the order input, output, forget, cell.
        order = torch.arange(4 * width).view(4, width)[[0, 3, 1, 2]].flatten()
        state_weights = self.ahead.state_weight, self.back.state_weight
        parts = input_weights, state_weights, (self.ahead.bias, self.back.bias)
        w, r, b = (torch.stack(part).index_select(1, order) for part in parts)
        inputs = x.transpose(0, 1), w, r, torch.cat([b, 0 * b], 1), *more
        shape = x.shape[1], 2, x.shape[0], width
        states = onnx_node("LSTM", shape, *inputs, direction_s="bidirectional", hidden_size_i=width)
        return regrouped(states.permute(2, 0, 1, 3), -1)


def read_windows(lstm: Lstm, x: Tensor, first: Tensor, last: Tensor, live: Tensor) -> Tensor:
    """The last state over the words from first[b, i] to last[b, i]. The windows may overlap.

    x: (batch, words, inputs); first, last, live: (batch, windows). Returns (batch, windows, width).
    """
    sizes = (last - first + 2) * live
    ends = sizes.cumsum(1)
    steps = torch.arange(ends.max() - 1, device=x.device)  # type: ignore[call-overload]
    window = (ends[:, None, :-1] <= steps[:, None]).sum(2)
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
    passed = (stretch[:, None] <= numbers).float().sum(3, keepdim=True).long() + numbers
    lasts = regrouped(take(states, passed + stretch.new_tensor([[-1], [1]])), -1)
    return torch.cat([lasts[..., : lstm.ahead.width], lasts[..., -lstm.back.width :]], 2)
