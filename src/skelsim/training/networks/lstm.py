"""LSTMs over padded batches, and over many short windows at once."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence

from skelsim.training.networks.indexing import count_up_to, positions, take

# Added to a gate's input, this shuts the gate completely.
_SHUT = -1e4
# From this width, steps spent on resets and padding cost training more than fused kernels save.
_PACK_FROM = 64


class Lstm(nn.Module):
    """One direction. Its initial hidden state is random in training, and their mean after.

    size: how large the input's entries are expected to be, which scales the first weights.
    """

    mean_state: Tensor
    draws: Tensor

    def __init__(self, inputs: int, width: int, noise: float = 0.0, size: float = 1.0) -> None:
        super().__init__()
        self.width, self.noise = width, noise
        bound = width**-0.5
        # Gates in torch's order: input, forget, cell, output.
        self.input_weight = nn.Parameter(torch.randn(4 * width, inputs) * inputs**-0.5 / size)
        self.state_weight = nn.Parameter(torch.empty(4 * width, width).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.tensor([0.0, 1, 0, 0]).repeat_interleave(width))
        self.register_buffer("mean_state", torch.zeros(width))
        self.register_buffer("draws", torch.zeros((), dtype=torch.long))

    def forward(self, x: Tensor, reset: Tensor | None = None) -> Tensor:
        """x: (batch, steps, inputs) → (batch, steps, width).

        At a step where `reset` (batch, steps) is true, the state becomes zero.
        """
        weight: Tensor = self.input_weight
        if reset is not None:
            shut = weight.new_tensor([_SHUT, _SHUT, 0, 0]).repeat_interleave(self.width)
            weight = torch.cat([weight, shut[:, None]], 1)
            x = torch.cat([x, reset[..., None].float()], 2)
        state = self._initial_state(x)
        weights = [weight, self.state_weight, self.bias, torch.zeros_like(self.bias)]
        # The functional form takes the widened weight, and still runs the fused kernels.
        options = True, 1, 0.0, torch.is_grad_enabled(), False, True
        return torch.lstm(x, (state, torch.zeros_like(state)), weights, *options)[0]

    def last_states(self, x: Tensor, places: PackedSequence) -> Tensor:
        """The last state over each sequence of rows of x (words, inputs), starting from zero."""
        zeros = x.new_zeros(1, int(places.batch_sizes[0]), self.width)
        weights = [self.input_weight, self.state_weight, self.bias, torch.zeros_like(self.bias)]
        inputs = x.index_select(0, places.data), places.batch_sizes, (zeros, zeros), weights
        return torch.lstm(*inputs, True, 1, 0.0, True, False)[1][0, places.unsorted_indices]

    def _initial_state(self, x: Tensor) -> Tensor:
        if not (self.training and self.noise):
            return self.mean_state + x.new_zeros(1, x.shape[0], self.width)
        state = self.noise * torch.randn(1, x.shape[0], self.width, device=x.device)
        self.draws += len(x)
        self.mean_state += (state[0] - self.mean_state).sum(0) / self.draws
        return state


class BiLstm(nn.Module):
    """Two LSTMs, each of half the width; the backward one starts at each row's last word."""

    def __init__(self, inputs: int, width: int, noise: float = 0.0, size: float = 1.0) -> None:
        super().__init__()
        self.ahead = Lstm(inputs, width // 2, noise, size)
        self.back = Lstm(inputs, width - width // 2, noise, size)

    def forward(self, x: Tensor, lengths: Tensor) -> Tensor:
        """x: (batch, words, inputs) → (batch, words, width)."""
        mirror = (lengths[:, None] - 1 - positions(x)).clamp(min=0)
        return torch.cat([self.ahead(x), take(self.back(take(x, mirror)), mirror)], 2)


def read_windows(
    lstms: Sequence[Lstm], x: Tensor, first: Tensor, last: Tensor, live: Tensor
) -> Tensor:
    """An LSTM's last state over the words from first[b, i] to last[b, i]. A second LSTM reads the
    same words backwards, and its last state is appended.

    A row's windows are laid end to end, with a reset between them, and read in one pass: that
    wastes far less than padding each to the longest.

    x: (batch, words, inputs); first, last, live: (batch, windows). Returns (batch, windows, width).
    """
    if lstms[0].training and lstms[0].width >= _PACK_FROM:
        return _read_packed(lstms, x, first, last, live)
    sizes = (last - first + 2) * live
    ends = sizes.cumsum(1)
    steps = torch.arange(ends.max() - 1, device=x.device)  # type: ignore[call-overload]
    window = count_up_to(ends, steps).clamp(max=ends.shape[1] - 1)
    left = ends.gather(1, window) - 2 - steps
    reset = left < 0
    sources = last.gather(1, window) - left, first.gather(1, window) + left
    states = [
        lstm(take(x, source * ~reset), reset) for lstm, source in zip(lstms, sources, strict=False)
    ]
    return take(torch.cat(states, 2), (ends - 2).clamp(min=0))


def _read_packed(
    lstms: Sequence[Lstm], x: Tensor, first: Tensor, last: Tensor, live: Tensor
) -> Tensor:
    """`read_windows` with no wasted step, in a form that ONNX can't take."""
    rows = live.nonzero()[:, :1] * x.shape[1]
    first, last = rows + first[live][:, None], rows + last[live][:, None]
    sizes = (last - first + 1)[:, 0].cpu()
    steps = torch.arange(int(sizes.max()), device=x.device)
    states = [
        lstm.last_states(x.flatten(0, 1), pack_padded_sequence(places, sizes, True, False))
        for lstm, places in zip(lstms, (first + steps, last - steps), strict=False)
    ]
    found = torch.cat(states, 1)
    return found.new_zeros(*live.shape, found.shape[1]).index_put((live,), found)
